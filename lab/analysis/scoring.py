"""Scoring any genomes on a task, for an optimiser of the user's own."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...agents import Brain
from ...neat import Genome, Genomes
from ...neat.jit.compile import Array
from ...simulator import trial_seeds
from ..arguments import FitnessFunction, PositiveCount, Seed, TrialCount, checked
from ..config.load import TaskLike, load_config
from ..errors import InputError
from ..problems.base import Problem
from ..runs.lookup import ChampionLike
from .matchups import opponents_in


@checked
def score(
    genomes: Genome | Sequence[Genome],
    task: TaskLike | Problem,
    trials: TrialCount | None = None,
    seed: Seed = 0,
    vs: ChampionLike | None = None,
    workers: PositiveCount | None = None,
    fitness: FitnessFunction | None = None,
) -> Array:
    """Return each genome's mean fitness on a task, as an array of shape (genomes,).

    All genomes play the same trials, which are those that `evaluate` plays for the same seed.

    - `genomes` is a list of genomes, a `neat.Genomes`, or one genome. Each needs an input for each of the task's
      inputs, and likewise for its outputs.
    - `task` is a preset's name, a config file, a `Config` or a `Problem`.
    - `trials` is how many bouts each genome plays. With None, it is the task's `fitness.trials`.
    - `seed` decides the trials. Give each generation of your optimiser a new one, or it will fit these few layouts.
    - `vs`, `workers` and `fitness` are as in `evaluate`. With `fitness`, its mean is returned.

    Raises InputError if a genome does not fit the task.

    ```python
    genome = lab.load_champion("light-seeking").genome
    weaker = genome.with_parameters(0.1 * genome.parameters)
    print(lab.score([genome, weaker], "light-seeking", trials=100, seed=1))
    ```
    """
    if not isinstance(task, Problem):
        task = load_config(task).task
    listed = _fitting_genomes(genomes, task)
    scorer: Any = task.scorer(workers, fitness)
    trials = trials or task.fitness.trials
    if not task.scenario:
        if vs is not None:
            raise InputError(f"the problem {task.problem} has no arena, so it has no opponent")
        return np.array([scorer.test([Brain(genome, ())], seed, trials)["fitness"] for genome in listed])
    opponents, means = opponents_in(task, vs), np.zeros(len(listed))
    # One batch of genomes is either recurrent or not.
    for shape in {genome.shape for genome in listed}:
        alike = [at for at, genome in enumerate(listed) if genome.shape == shape]
        brain = Brain(Genomes.of([listed[at] for at in alike]), task.scenario.robot.sensors)
        means[alike] = scorer.play(brain, trial_seeds(trials, seed, "test"), opponents).fitness.mean(axis=1)
    return means


def _fitting_genomes(genomes: Any, task: Problem) -> list[Genome]:
    listed = list(genomes) if isinstance(genomes, Sequence | np.ndarray) else [genomes]
    inputs, outputs = len(task.input_names), len(task.output_names)
    for at, genome in enumerate(listed):
        if not isinstance(genome, Genome):
            raise InputError(f"genomes must hold genomes, such as a champion's .genome, not {genome!r:.40}")
        if genome.shape[:2] != (inputs, outputs):
            raise InputError(
                f"genome {at} has {genome.shape.inputs} inputs and {genome.shape.outputs} outputs, "
                f"but the task needs {inputs} and {outputs}"
            )
    return listed
