"""Who plays whom on which task, from the names that users give."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...agents import Driver
from ...simulator import Bout, trial_seeds
from ..arguments import Count, FitnessFunction, PositiveCount, Seed, TrialCount, checked
from ..champions.file import Champion
from ..config.load import TaskLike, load_config
from ..errors import InputError, NotFound
from ..io.files import CHAMPION_FILE, as_name
from ..plugins.loading import load_installed
from ..problems.base import Problem
from ..problems.fitness_function import BoutFitness
from ..problems.settings import driver_names
from ..runs.lookup import ChampionLike, find_champion, split_side

DEFAULT_TRIALS = 1000


@dataclass(frozen=True)
class Player:
    """One side of a matchup. Its `source` is a champion, or the name of a driver."""

    name: str
    source: Champion | str
    side_is_named: bool = False

    @property
    def side(self) -> str | None:
        return self.champion.side if self.champion else None

    @property
    def champion(self) -> Champion | None:
        return self.source if isinstance(self.source, Champion) else None

    @property
    def driver(self) -> Driver:
        return self.source.brain if isinstance(self.source, Champion) else self.source


@dataclass(frozen=True)
class Matchup:
    """Who plays whom, on which task and on which trials. `matchup` makes one."""

    task: Problem
    """The task, which gives the arena, the rules and the robots' bodies. Each champion brings its own sensors.

    If its sides are unequal, the player's is the first."""
    player: Player
    """The side that is scored. It has a `name`, and a `champion` that is None for a scripted driver."""
    opponent: Player | None
    """The other side, or None if the player is alone."""
    seed: int
    """The seed from which the trials are drawn."""
    trials: int
    """How many trials `evaluate` would play."""

    @property
    def drivers(self) -> list[Driver]:
        """What drives each robot, the player's first: a brain, or the name of a scripted driver."""
        return [player.driver for player in (self.player, self.opponent) if player]

    @property
    def other_bodies(self) -> list[str]:
        """A sentence for each champion that was evolved in another body than the task gives it."""
        sentences = []
        for population, player in enumerate((self.player, self.opponent)):
            if player and player.champion:
                own, body = _body_of(player.champion.task), _body_of(self.task.task_of(population))
                changes = [f"{name} {body[name]} instead of {own[name]}" for name in body if body[name] != own[name]]
                if changes:
                    sentences.append(f"{player.name} plays in another body than its own: {', '.join(changes)}.")
        return sentences

    @checked
    def bout(self, trial: Count = 0) -> Bout:
        """Returns one of the bouts that `evaluate` scores, at its start. Trials are counted from 0.

        Raises InputError if the task has no arena.
        """
        if not self.task.scenario:
            raise InputError(f"the problem {self.task.problem} has no arena, so it has no bouts")
        return Bout(self.task.scenario, self.drivers, int(trial_seeds(1, self.seed, "test")[0]) + trial)

    @checked
    def typical_trial(self, among: PositiveCount = 101) -> int:
        """Returns the number of the trial, of the first `among`, in which the player has its median fitness.

        Any single bout is largely luck, so this is the fairest one to show.
        """
        return self.task.scorer(workers=1).typical_trial(self.drivers, self.seed, min(self.trials, among))


def _body_of(task: Problem) -> dict[str, Any]:
    return task.scenario.robot.model_dump(exclude={"sensors"}) if task.scenario else {}


@checked
def matchup(
    player: ChampionLike,
    task: TaskLike | Problem | None = None,
    vs: ChampionLike | None = None,
    trials: TrialCount | None = None,
    seed: Seed | None = None,
    fitness: FitnessFunction | None = None,
    *,
    training_arenas: bool = False,
) -> Matchup:
    """Set up the bouts that `evaluate` would play, and return them as a `Matchup` so that you can step through one.

    The arguments are those of `evaluate`, except that `fitness` is used only to choose a champion from an unfinished
    run. Raises InputError if a player cannot be found, or does not fit the task.

    ```python
    bout = lab.matchup("maze").bout(0)
    while not bout.over:
        bout.step()
    ```
    """
    first = _player(player, fitness)
    second = None if vs is None else _player(vs, fitness)
    if task is None:
        task = _default_task(first, second)
    if not isinstance(task, Problem):
        task = load_config(task).task
    if task.side_names:
        task, second = _on_their_sides(task, first, second)
    if training_arenas and (scenario := task.scenario):
        task = task.model_copy(update={"arena": scenario.arena.model_copy(update={"test_variants": ()})})
    task = task.for_testing()
    if second is None and task.default_opponent:
        second = _player(task.default_opponent)
    players = [first, second] if second else [first]
    for population, each in enumerate(players):
        _check_fit(each, task.task_of(population))
    task.check_players(len(players))
    stored = first.champion.score if first.champion else None
    if seed is None:
        seed = stored.seed if stored else 0
    trials = trials or (stored.trials if stored else DEFAULT_TRIALS)
    return Matchup(task, first, second, seed, trials if task.has_trials else 1)


def opponents_in(task: Problem, vs: ChampionLike | None) -> list[Driver]:
    """The opponent, if any, that `evaluate` would choose for the task's first side."""
    match = matchup("forager", task, vs)
    if match.task.side_names != task.side_names:
        raise InputError(f"vs must be a champion of the second side, not {vs}")
    return match.drivers[1:]


def _default_task(first: Player, second: Player | None) -> Problem | str:
    """The task of the first player that is a champion. Scripted drivers have none, so they get a preset."""
    for population, player in enumerate((first, second)):
        if player and player.champion:
            return player.champion.task.task_of(population)
    return "coevolution" if second else "light-seeking"


def _on_their_sides(task: Problem, first: Player, second: Player | None) -> tuple[Problem, Player | None]:
    """The task with the player's side first, and an opponent of the other side.

    A champion keeps its side. An opponent that was given without one is taken from the side that is left.
    """
    sides = task.side_names or ()
    if first.side in sides:
        task = task.task_of(sides.index(first.side))
    elif second and second.side_is_named and second.side in sides:
        task = task.task_of(1 - sides.index(second.side))
    taken, left = task.side_names or ("", "")
    if second and second.champion and second.side == taken:
        if second.side_is_named or not second.champion.rival:
            raise InputError(f"{first.name} and {second.name} are both on the side {taken}; one must be {left}")
        second = Player(second.name.replace(f":{taken}", f":{left}"), second.champion.rival)
    return task, second


def _player(source: ChampionLike, fitness: BoutFitness | None = None) -> Player:
    if isinstance(source, Champion):
        return Player(_with_side(source.origin.preset or "champion", source), source)
    load_installed()
    if isinstance(source, str) and source.lower() in driver_names():
        return Player(source.lower(), source.lower())
    without_side, side = split_side(as_name(source, "champion"))
    path = Path(without_side)
    name = path.name.removesuffix(".json")
    if path.name == CHAMPION_FILE and path.parent.name:
        name = path.parent.name
    try:
        champion = find_champion(source, fitness, driver_names())
    except NotFound as error:
        raise InputError(f"{error} (for a driver of your own, add --plugin FILE)") from None
    return Player(_with_side(name or "champion", champion), champion, side is not None)


def _with_side(name: str, champion: Champion) -> str:
    return f"{name}:{champion.side}" if champion.side else name


def _check_fit(player: Player, task: Problem) -> None:
    if not player.champion:
        if not task.scenario:
            raise InputError(f"{player.name} drives a robot, but this task needs one that {task.purpose}")
        return
    own = player.champion.task
    if own.purpose != task.purpose:
        raise InputError(f"{player.name} {own.purpose}, but this task needs one that {task.purpose}")
    if own.output_names != task.output_names:
        raise InputError(
            f"{player.name} has the outputs {', '.join(own.output_names)}, "
            f"but this task needs the outputs {', '.join(task.output_names)}"
        )
    # A robot's brain brings its own sensors. Any other network gets its inputs from the task.
    if not task.scenario and own.input_names != task.input_names:
        raise InputError(
            f"{player.name} has the inputs {', '.join(own.input_names)}, "
            f"but this task gives the inputs {', '.join(task.input_names)}"
        )
