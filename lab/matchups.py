"""Who plays whom on which task, from the names that users give."""

from dataclasses import dataclass
from pathlib import Path

from ..agents import SCRIPTS, Brain, Driver, Script
from ..simulator import Bout, Simulator, trial_seeds
from . import catalogue
from .arguments import checked
from .champion import Champion, read_champion
from .documents import find_named
from .errors import InputError
from .files import CHAMPION_FILE, STORE_FILE, PathLike, as_name
from .loading import TaskLike, load_config
from .scoring import BoutFitness
from .task import Task

DEFAULT_TRIALS = 1000

ChampionLike = Champion | PathLike
"""A champion, its file, a run folder, `RUN@GENERATION`, or a bundled champion's name."""


@checked
def load_champion(source: ChampionLike, fitness: BoutFitness | None = None) -> Champion:
    """`fitness` is the function that a run was evolved with, in case a champion has yet to be chosen from it."""
    if isinstance(source, Champion):
        return source
    # Imported here because a run, in turn, scores its champion through this module.
    from .reader import RunReader

    source = as_name(source, "champion")
    name, _, generation = source.rpartition("@")
    if generation.isdecimal() and Path(name).is_dir() and not Path(source).exists():
        with RunReader(name, fitness) as run:
            return run.champion_of(int(generation))
    if source.lower() in SCRIPTS:
        raise InputError(f"{source} is a scripted driver, which has no network")
    if Path(source).suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"{source} is a config, not a champion; `neatarena evolve` makes one from it")
    path = find_named(source, catalogue.champions(), "champion", Path(), SCRIPTS)
    if path.is_dir() and ((path / STORE_FILE).exists() or not (path / CHAMPION_FILE).exists()):
        with RunReader(path, fitness) as run:
            return run.champion()
    return read_champion(path / CHAMPION_FILE if path.is_dir() else path)


@dataclass(frozen=True)
class Contender:
    name: str
    source: Champion | Script

    @property
    def champion(self) -> Champion | None:
        return self.source if isinstance(self.source, Champion) else None

    @property
    def driver(self) -> Driver:
        return self.source.brain if isinstance(self.source, Champion) else self.source


@dataclass(frozen=True)
class Matchup:
    """The task gives the arena, the rules and the body. Each brain brings its own sensors."""

    task: Task
    player: Contender
    opponent: Contender | None
    seed: int
    trials: int

    @property
    def drivers(self) -> list[Driver]:
        return [contender.driver for contender in (self.player, self.opponent) if contender]

    @property
    def other_bodies(self) -> list[str]:
        """A sentence for each champion that was evolved in another body than the task gives it."""
        sentences, body = [], self.task.robot.model_dump(exclude={"sensors"})
        for contender in (self.player, self.opponent):
            if contender and contender.champion:
                own = contender.champion.task.robot.model_dump(exclude={"sensors"})
                changes = [f"{name} {body[name]} instead of {own[name]}" for name in body if body[name] != own[name]]
                if changes:
                    sentences.append(f"{contender.name} plays in another body than its own: {', '.join(changes)}.")
        return sentences

    @checked
    def bout(self, trial: int = 0) -> Bout:
        """One of the bouts that `evaluate` scores, counted from 0."""
        return Bout(self.task, self.drivers, int(trial_seeds(1, self.seed, "test")[0]) + trial)

    @checked
    def typical_trial(self, among: int = 101) -> int:
        """Of the first scored bouts, the one with the player's median fitness. Any single one is mostly luck."""
        (player, *opponents), trials = self.drivers, trial_seeds(min(self.trials, among), self.seed, "test")
        outcomes = Simulator(self.task, workers=1).play(player, trials, opponents).own[0]
        return int(self.task.bout_fitness(outcomes).argsort(kind="stable")[len(trials) // 2])


@checked
def matchup(
    player: ChampionLike,
    task: TaskLike | Task | None = None,
    vs: ChampionLike | None = None,
    trials: int | None = None,
    seed: int | None = None,
    fitness: BoutFitness | None = None,
) -> Matchup:
    """What is left out is as it was for the player's stored score. Raises InputError if they cannot play."""
    first, second = _contender(player, fitness), None if vs is None else _contender(vs, fitness)
    if task is None:
        tasks = [each.champion.task for each in (first, second) if each and each.champion]
        task = tasks[0] if tasks else "coevolution" if second else "light-seeking"
    if not isinstance(task, Task):
        task = load_config(task).task
    if second is None and task.problem == "contest":
        second = _contender(task.fitness.yardstick)
    if second and task.problem == "xor":
        raise InputError("XOR has no arena, so it has no opponents")
    for contender in filter(None, (first, second)):
        _check_fit(contender, task)
    if task.problem != "xor":
        check_room(task, 2 if second else 1)
    stored = first.champion.score if first.champion else None
    seed = seed if seed is not None else stored.seed if stored else 0
    trials = trials or (stored.trials if stored else DEFAULT_TRIALS)
    return Matchup(task, first, second, seed, 1 if task.problem == "xor" else trials)


def check_room(task: Task, robots: int) -> None:
    """Raises InputError if a trial cannot be laid out."""
    try:
        Bout(task, ["manual"] * robots, 0)
    except ValueError as error:
        raise InputError(str(error)) from None


def _contender(source: ChampionLike, fitness: BoutFitness | None = None) -> Contender:
    if isinstance(source, Champion):
        return Contender(source.origin.preset or "champion", source)
    for script in SCRIPTS:
        if str(source).lower() == script:
            return Contender(script, script)
    path = Path(as_name(source, "champion"))
    return Contender(
        (path.parent.name if path.name == CHAMPION_FILE else "") or path.name.removesuffix(".json") or "champion",
        load_champion(source, fitness),
    )


def _check_fit(contender: Contender, task: Task) -> None:
    own = contender.champion.task if contender.champion else None
    if (own is not None and own.problem == "xor") != (task.problem == "xor"):
        cause = (
            "drives a robot, and XOR has none" if task.problem == "xor" else "computes XOR, and cannot drive a robot"
        )
        raise InputError(f"{contender.name} {cause}")
    if own and isinstance(contender.driver, Brain) and own.output_names != task.output_names:
        raise InputError(
            f"{contender.name} has the outputs {', '.join(own.output_names)}, "
            f"but this task's robot takes {', '.join(task.output_names)}"
        )
