"""Making a genome a champion, with the score that `evaluate` will repeat."""

from collections.abc import Sequence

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
    task, scorer = config.task.task_of(stored.population), evaluator.of_population(stored.population).scorer
    return tested_champion(stored.genome, task, scorer, origin, config.seed or 0, trials or evaluator.test_trials)


def champion_with_rival(
    sides: Sequence[StoredChampion], config: Config, evaluator: Evaluator, trials: int | None = None
) -> Champion:
    """The first of these as a champion. If there is a second, that is the champion of the other side."""
    own, *rivals = (run_champion(stored, config, evaluator, trials) for stored in sides)
    return own.with_rival(*rivals) if rivals else own
