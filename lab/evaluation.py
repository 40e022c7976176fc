"""Scoring a champion or a scripted driver on trials that nothing was chosen on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..agents import Brain, Driver
from ..neat import Genome, Genomes
from ..simulator import trial_seeds
from .arguments import checked
from .behaviour import behaviour
from .champion import Champion, Engine, Origin, Score
from .config import Config
from .genome_data import GenomeData
from .loading import TaskLike
from .matchups import ChampionLike, matchup
from .scoring import BoutFitness, Scorer
from .store import Entry
from .task import Task
from .xor import xor_fitness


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
    task: TaskLike | Task | None = None,
    vs: ChampionLike | None = None,
    trials: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    fitness: BoutFitness | None = None,
) -> Evaluation:
    """With only a champion given, this repeats the trials behind its stored fitness."""
    match = matchup(player, task, vs, trials, seed, fitness)
    figures = _figures(Scorer(match.task, workers, fitness), match.drivers, match.seed, match.trials)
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


def run_champion(entry: Entry, config: Config, scorer: Scorer, trials: int | None = None) -> Champion:
    """A run's stored genome as a champion. The config and the scorer give the task that it is scored on."""
    origin = Origin(
        preset=config.preset,
        seed=config.seed,
        generation=entry.generation,
        population=entry.population,
        custom_fitness=config.custom_fitness,
    )
    return crowned(entry.genome, scorer, origin, config.seed or 0, trials or config.champion.test_trials)


def crowned(genome: Genome, scorer: Scorer, origin: Origin, seed: int, trials: int) -> Champion:
    """Make a genome a champion, with the score that `evaluate` will repeat."""
    task = scorer.task
    opponents: list[Driver] = [task.fitness.yardstick] if task.problem == "contest" else []
    trials = 1 if task.problem == "xor" else trials
    figures = _figures(scorer, [Brain(genome, task.robot.sensors), *opponents], seed, trials)
    score = Score(
        fitness=figures["fitness"],
        custom_fitness=figures.get("custom_fitness"),
        lights=figures.get("lights"),
        seed=seed,
        trials=trials,
        opponent=task.fitness.yardstick if opponents else None,
    )
    return Champion(origin=origin, score=score, task=task, genome=GenomeData.of(genome))


def _figures(scorer: Scorer, drivers: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
    task, (player, *opponents) = scorer.task, drivers
    if task.problem == "xor":
        assert isinstance(player, Brain) and isinstance(player.genome, Genome)
        return {"fitness": float(xor_fitness(Genomes.of([player.genome]), task.fitness.measure)[0])}
    own, rival, fitness = scorer.play(player, trial_seeds(trials, seed, "test"), opponents)
    figures: dict[str, Any] = {"fitness": float(task.bout_fitness(own).mean()), **behaviour(own)}
    if scorer.function:
        figures["custom_fitness"] = float(fitness.mean())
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
