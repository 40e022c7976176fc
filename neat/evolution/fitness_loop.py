"""The generation loop for a fitness that the user gives as a function or as examples."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import checked_array
from ..examples import Examples
from ..generation import Generation
from ..genetics.activity import ACTIVITY
from ..genetics.genome import Genome, Genomes
from ..jit.compile import Array
from ..loop import GenerationLoop
from ..population import Population
from ..tuning.freeze import Polisher
from .winner import WinnerChoice


class Batch(NamedTuple):
    """Wraps a fitness function that scores a whole generation in one call, which is faster than one call per genome.

    ```python
    from neatarena import neat

    def fitness(genomes):
        outputs = genomes.predict([[0.0], [1.0]])  # shape (genomes, 2 rows, 1 output)
        return outputs[:, 1, 0] - outputs[:, 0, 0]

    result = neat.evolve(neat.Batch(fitness), inputs=1, outputs=1, generations=5)
    ```
    """

    fitness: Callable[[Genomes], ArrayLike]
    """A function that takes `Genomes` and returns one number for each genome, in the same order."""


Fitness = Callable[[Genome], float] | Batch | Examples


def _scored_and_measured(fitness: Callable[[Genome], float], genome: Genome) -> tuple[float, Array]:
    """The inputs that a genome saw come back with its fitness, since it may have run in another process."""
    genome.inputs_seen = seen = np.zeros(genome.shape.inputs, ACTIVITY)
    return fitness(genome), seen


class FitnessLoop(GenerationLoop[Generation]):
    def __init__(
        self, population: Population, fitness: Fitness, executor: Executor | None, generations: int, target: float
    ) -> None:
        super().__init__([population])
        self._fitness, self._executor, self._generations, self._target = fitness, executor, generations, target
        self.evaluations = 0
        self.winner = WinnerChoice(target, self._score_again, may_be_noisy=not isinstance(fitness, Examples))

    @property
    def finished(self) -> bool:
        return self.winner.solved or self.populations[0].generation >= self._generations

    def score(self, population: int, genomes: Genomes, activity: Array | None) -> ArrayLike:
        if isinstance(self._fitness, Examples):
            return self._fitness.screen(genomes, activity)
        if isinstance(self._fitness, Batch):
            return self._fitness.fitness(genomes)
        mapped = partial(self._executor.map, chunksize=1 + len(genomes) // 32) if self._executor else map
        if genomes.inputs_seen is None:
            return list(mapped(self._fitness, genomes))
        scores, seen = zip(*mapped(partial(_scored_and_measured, self._fitness), genomes), strict=True)
        genomes.inputs_seen = list(seen)
        return scores

    def polisher(self, fitness: ArrayLike) -> Polisher | None:
        if isinstance(self._fitness, Examples) and np.max(fitness) < self._target:
            return partial(self._fitness.polish, target=self._target)
        return None

    def record(self, population: int, generation: Generation) -> Generation:
        self.evaluations += generation.evaluations
        self.winner.record(generation)
        return generation

    def _score_again(self, genomes: Sequence[Genome]) -> Array:
        self.evaluations += len(genomes)
        return checked_array("fitness", self.score(0, Genomes.of(genomes), None))
