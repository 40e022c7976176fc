"""Scoring a champion or a scripted driver on trials that nothing was chosen on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..agents import Brain, Driver
from ..neat import Genome, Genomes
from ..simulator import Simulator, trial_seeds
from .arguments import checked
from .behaviour import behaviour
from .champion import Champion, Engine, Origin, Score
from .genome_data import GenomeData
from .loading import TaskLike
from .matchups import ChampionLike, matchup
from .task import Task
from .xor import xor_fitness


@dataclass(frozen=True)
class Evaluation:
    """Figures that do not apply are None."""

    fitness: float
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


@checked
def evaluate(
    player: ChampionLike,
    task: TaskLike | Task | None = None,
    vs: ChampionLike | None = None,
    trials: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
) -> Evaluation:
    """With only a champion given, this repeats the trials behind its stored fitness."""
    match = matchup(player, task, vs, trials, seed)
    figures = _figures(match.task, match.drivers, match.seed, match.trials, Simulator(match.task, workers))
    if match.opponent:
        figures["opponent"] = match.opponent.name
    if champion := match.player.champion:
        figures |= {"hidden": champion.genome.hidden_count, "links": champion.genome.link_count}
        score, engine = champion.score, champion.engine
        played = match.task, match.seed, match.trials, match.opponent.source if match.opponent else None
        if played == (champion.task, score.seed, score.trials, score.opponent):
            figures["stored_fitness"] = score.fitness
            if engine != Engine.current():
                figures["stored_engine"] = f"neatarena {engine.neatarena}, pymunk {engine.pymunk}, {engine.platform}"
    return Evaluation(trials=match.trials, seed=match.seed, **figures)


def crowned(genome: Genome, task: Task, origin: Origin, seed: int, trials: int, simulator: Simulator) -> Champion:
    """Make a genome a champion, with the score that `evaluate` will repeat."""
    opponents: list[Driver] = [task.fitness.yardstick] if task.problem == "contest" else []
    trials = 1 if task.problem == "xor" else trials
    figures = _figures(task, [Brain(genome, task.robot.sensors), *opponents], seed, trials, simulator)
    score = Score(
        fitness=figures["fitness"],
        lights=figures.get("lights"),
        seed=seed,
        trials=trials,
        opponent=task.fitness.yardstick if opponents else None,
    )
    return Champion(origin=origin, score=score, task=task, genome=GenomeData.of(genome))


def _figures(task: Task, drivers: Sequence[Driver], seed: int, trials: int, simulator: Simulator) -> dict[str, Any]:
    player, *opponents = drivers
    if task.problem == "xor":
        assert isinstance(player, Brain) and isinstance(player.genome, Genome)
        return {"fitness": float(xor_fitness(Genomes.of([player.genome]), task.fitness.measure)[0])}
    own, rival, _ = simulator.play(player, trial_seeds(trials, seed, "test"), opponents)
    figures: dict[str, Any] = {"fitness": float(task.bout_fitness(own).mean()), **behaviour(own)}
    figures["lights_error"] = float(own["lights"].std() / np.sqrt(trials))
    if opponents:
        losses, draws, wins = np.bincount(own["result"][0] + 1, minlength=3).tolist()
        figures |= {
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "opponent_lights": float(rival["lights"].mean()),
        }
    else:
        del figures["forced_stalls"]
    return figures
