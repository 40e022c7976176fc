"""Scoring a champion or a scripted driver on trials that nothing was chosen on."""

from dataclasses import dataclass

from ..arguments import FitnessFunction, PositiveCount, Seed, TrialCount, checked
from ..champions.file import Engine
from ..config.load import TaskLike
from ..problems.base import Problem
from ..runs.lookup import ChampionLike
from .matchups import matchup


@dataclass(frozen=True)
class Evaluation:
    """Figures that do not apply are None."""

    fitness: float
    """By the task's own measure."""
    trials: int
    seed: int
    hidden: int | None = None
    links: int | None = None
    lights: float | None = None
    """Like the four below, a mean for one trial."""
    lights_error: float | None = None
    """The standard error of `lights`."""
    ticks: float | None = None
    stalls: float | None = None
    forced_stalls: float | None = None
    spinning: float | None = None
    """Like `idle`, a share of the ticks in which the robot was active."""
    idle: float | None = None
    opponent: str | None = None
    opponent_lights: float | None = None
    wins: int | None = None
    draws: int | None = None
    losses: int | None = None
    stored_fitness: float | None = None
    """The champion's own record of this score, if these were the trials behind it."""
    stored_engine: str | None = None
    """What stored that score, if it was not this engine."""
    custom_fitness: float | None = None
    """By the function that was passed as `fitness`."""
    stored_custom_fitness: float | None = None
    """The champion's own record of its score by the function that chose it, if these were the trials behind it."""
    chosen_by_function: bool | None = None
    """True if a Python function chose the champion, so that `fitness` is not what it was evolved for."""
    other_body: str | None = None
    """Says which champions played in a body that is not their own, and how it differs."""


@checked
def evaluate(
    player: ChampionLike,
    task: TaskLike | Problem | None = None,
    vs: ChampionLike | None = None,
    trials: TrialCount | None = None,
    seed: Seed | None = None,
    workers: PositiveCount | None = None,
    fitness: FitnessFunction | None = None,
) -> Evaluation:
    """With only a champion given, this repeats the trials behind its stored fitness."""
    match = matchup(player, task, vs, trials, seed, fitness)
    figures = match.task.scorer(workers, fitness).test(match.drivers, match.seed, match.trials)
    figures["other_body"] = " ".join(match.other_bodies) or None
    if match.opponent:
        figures["opponent"] = match.opponent.name
    if champion := match.player.champion:
        figures |= {"hidden": champion.genome.hidden_count, "links": champion.genome.link_count}
        figures["chosen_by_function"] = champion.origin.custom_fitness or None
        score, engine = champion.score, champion.engine
        played = match.task, match.seed, match.trials, match.opponent.source if match.opponent else None
        if played == (champion.task, score.seed, score.trials, score.opponent):
            figures |= {"stored_fitness": score.fitness, "stored_custom_fitness": score.custom_fitness}
            if engine != Engine.current():
                figures["stored_engine"] = f"neatarena {engine.neatarena}, pymunk {engine.pymunk}, {engine.platform}"
    return Evaluation(trials=match.trials, seed=match.seed, **figures)
