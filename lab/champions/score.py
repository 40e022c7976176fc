"""Making a genome a champion, with the score that `evaluate` will repeat."""

from ...neat import Genome
from ...neat.genetics.genome_data import GenomeData
from ..config.model import Config
from ..plugins.changes import digests_of
from ..problems.base import Problem
from ..problems.evaluator import Evaluator, StoredChampion
from ..problems.scorer import Scorer
from .file import Champion, Origin, Score


def tested_champion(genome: Genome, task: Problem, scorer: Scorer, origin: Origin, seed: int, trials: int) -> Champion:
    opponent, trials = task.default_opponent, trials if task.has_trials else 1
    figures = scorer.test([task.brain(genome), opponent] if opponent else [task.brain(genome)], seed, trials)
    score = Score(
        fitness=figures["fitness"],
        custom_fitness=figures.get("custom_fitness"),
        lights=figures.get("lights"),
        seed=seed,
        trials=trials,
        opponent=opponent,
    )
    plugins = digests_of(task.used_plugins)
    return Champion(plugins=plugins, origin=origin, score=score, task=task, genome=GenomeData.of(genome))


def run_champion(stored: StoredChampion, config: Config, evaluator: Evaluator, trials: int | None = None) -> Champion:
    """A run's stored genome as a champion of the config's task."""
    origin = Origin(
        preset=config.preset,
        seed=config.seed,
        generation=stored.generation,
        population=stored.population,
        custom_fitness=config.custom_fitness,
    )
    trials = trials or evaluator.test_trials
    return tested_champion(stored.genome, config.task, evaluator.scorer, origin, config.seed or 0, trials)
