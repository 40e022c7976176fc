"""Who plays whom on which task, from the names that users give."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...agents import SCRIPTS, Driver, Script
from ...simulator import Bout, trial_seeds
from ..arguments import checked
from ..champions.file import Champion
from ..config.load import TaskLike, load_config
from ..errors import InputError
from ..io.files import CHAMPION_FILE, as_name
from ..problems.base import Problem
from ..problems.fitness_function import BoutFitness
from ..problems.robots import RobotProblem
from ..runs.lookup import ChampionLike, load_champion

DEFAULT_TRIALS = 1000


@dataclass(frozen=True)
class Player:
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

    task: Problem
    player: Player
    opponent: Player | None
    seed: int
    trials: int

    @property
    def drivers(self) -> list[Driver]:
        return [player.driver for player in (self.player, self.opponent) if player]

    @property
    def other_bodies(self) -> list[str]:
        """A sentence for each champion that was evolved in another body than the task gives it."""
        sentences, body = [], _body_of(self.task)
        for player in (self.player, self.opponent):
            if player and player.champion:
                own = _body_of(player.champion.task)
                changes = [f"{name} {body[name]} instead of {own[name]}" for name in body if body[name] != own[name]]
                if changes:
                    sentences.append(f"{player.name} plays in another body than its own: {', '.join(changes)}.")
        return sentences

    @checked
    def bout(self, trial: int = 0) -> Bout:
        """One of the bouts that `evaluate` scores, counted from 0."""
        if not self.task.scenario:
            raise InputError(f"the problem {self.task.problem} has no arena, so it has no bouts")
        return Bout(self.task.scenario, self.drivers, int(trial_seeds(1, self.seed, "test")[0]) + trial)

    @checked
    def typical_trial(self, among: int = 101) -> int:
        """Of the first scored bouts, the one with the player's median fitness. Any single one is mostly luck."""
        return self.task.scorer(workers=1).typical_trial(self.drivers, self.seed, min(self.trials, among))


def _body_of(task: Problem) -> dict[str, Any]:
    return task.scenario.robot.model_dump(exclude={"sensors"}) if task.scenario else {}


@checked
def matchup(
    player: ChampionLike,
    task: TaskLike | Problem | None = None,
    vs: ChampionLike | None = None,
    trials: int | None = None,
    seed: int | None = None,
    fitness: BoutFitness | None = None,
) -> Matchup:
    """What is left out is as it was for the player's stored score. Raises InputError if they cannot play."""
    first, second = _player(player, fitness), None if vs is None else _player(vs, fitness)
    if task is None:
        tasks = [each.champion.task for each in (first, second) if each and each.champion]
        task = tasks[0] if tasks else "coevolution" if second else "light-seeking"
    if not isinstance(task, Problem):
        task = load_config(task).task
    if second is None and task.default_opponent:
        second = _player(task.default_opponent)
    players = [first, second] if second else [first]
    for each in players:
        _check_fit(each, task)
    task.check_players(len(players))
    stored = first.champion.score if first.champion else None
    seed = seed if seed is not None else stored.seed if stored else 0
    trials = trials or (stored.trials if stored else DEFAULT_TRIALS)
    return Matchup(task, first, second, seed, trials if task.has_trials else 1)


def _player(source: ChampionLike, fitness: BoutFitness | None = None) -> Player:
    if isinstance(source, Champion):
        return Player(source.origin.preset or "champion", source)
    for script in SCRIPTS:
        if str(source).lower() == script:
            return Player(script, script)
    path = Path(as_name(source, "champion"))
    return Player(
        (path.parent.name if path.name == CHAMPION_FILE else "") or path.name.removesuffix(".json") or "champion",
        load_champion(source, fitness),
    )


def _check_fit(player: Player, task: Problem) -> None:
    own = player.champion.task if player.champion else None
    purpose = own.purpose if own else RobotProblem.purpose
    if purpose != task.purpose:
        raise InputError(f"{player.name} {purpose}, but this task needs one that {task.purpose}")
    if own and own.output_names != task.output_names:
        raise InputError(
            f"{player.name} has the outputs {', '.join(own.output_names)}, "
            f"but this task's robot takes {', '.join(task.output_names)}"
        )
