"""A whole evolution in one call, for the user's own problem."""

import itertools
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arguments import check_type, checked_count, checked_number
from .examples import Examples
from .genetics.genome import Genome, Genomes
from .jit.compile import Array
from .loop import GenerationLoop
from .population import Generation, Population
from .pruning.minimize import shrink
from .settings import Settings
from .tuning.freeze import Polisher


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


@dataclass(frozen=True)
class Result:
    """What `evolve` returns: the best genome, and how much work it took to find."""

    genome: Genome
    """The fittest of all the genomes that were scored."""
    fitness: float
    """The fitness of `genome`."""
    generations: int
    """The number of generations that were scored."""
    evaluations: int
    """The number of times that a genome was scored. Each step of a gradient descent counts as two."""
    solved: bool
    """True if `fitness` reached the `target` that was given to `evolve`."""
    seed: int
    """The seed of the run. Pass it to `evolve` to repeat the run exactly."""


def evolve(
    fitness: Fitness,
    inputs: int,
    outputs: int,
    settings: Settings | None = None,
    *,
    generations: int = 100,
    target: float | None = None,
    seed: int | None = 0,
    executor: Executor | None = None,
    observer: Callable[[Generation], None] | None = None,
) -> Result:
    """Evolve networks that maximise a fitness, and return the best one in a `Result`.

    - `fitness` is a function that takes a `Genome` and returns a finite number, where higher is better. It can also be
      a `Batch` or `Examples`.
    - `inputs` and `outputs` are the numbers of input and output nodes of every network.
    - `settings` is a `Settings`. Without it, the defaults are used.
    - The run stops after `generations` generations, or as soon as a fitness reaches `target`.
    - The same `seed` gives the same run. With `seed=None` a new one is drawn, and the result tells which.
    - `executor`, such as a `ProcessPoolExecutor`, scores several genomes at a time. It needs a function of one genome,
      and does not change the result.
    - `observer` is called with each `Generation` once it has been scored, for example to print progress.

    ```python
    from neatarena import neat

    def fitness(genome):
        (output,) = genome.network()([1.0, 0.0])
        return -abs(output - 0.25)

    result = neat.evolve(fitness, inputs=2, outputs=1, target=-0.01, seed=1)
    print(result.solved, result.genome)
    ```
    """
    _check_callers(fitness, executor, observer)
    generations = checked_count("generations", generations)
    goal = np.inf if target is None else checked_number("target", target)
    population = Population(inputs, outputs, settings, seed=seed)
    if population.settings.pruning.choose == "saliency" and not isinstance(fitness, Examples):
        raise ValueError(
            "pruning.choose: saliency must measure what each node does, which it cannot see inside a fitness "
            'function; set pruning.choose to "magnitude" or "random", or give the problem as neat.Examples'
        )
    loop = _FitnessLoop(population, fitness, executor, generations, goal)
    for (generation,) in loop:
        if observer:
            observer(generation)
    return Result(loop.best, loop.best_fitness, population.generation, loop.evaluations, loop.solved, population.seed)


class _FitnessLoop(GenerationLoop[Generation]):
    def __init__(
        self, population: Population, fitness: Fitness, executor: Executor | None, generations: int, target: float
    ) -> None:
        super().__init__([population])
        self._fitness, self._executor, self._generations, self._target = fitness, executor, generations, target
        self.best, self.best_fitness, self.evaluations = population.ask()[0], -np.inf, 0

    @property
    def solved(self) -> bool:
        return self.evaluations > 0 and bool(self.best_fitness >= self._target)

    @property
    def finished(self) -> bool:
        return self.solved or self.populations[0].generation >= self._generations

    def score(self, population: int, genomes: Genomes, activity: Array | None) -> ArrayLike:
        if isinstance(self._fitness, Examples):
            return self._fitness.screen(genomes, activity)
        if isinstance(self._fitness, Batch):
            return self._fitness.fitness(genomes)
        if self._executor:
            return list(self._executor.map(self._fitness, genomes, chunksize=1 + len(genomes) // 32))
        return list(map(self._fitness, genomes))

    def polisher(self, fitness: ArrayLike) -> Polisher | None:
        if isinstance(self._fitness, Examples) and np.max(fitness) < self._target:
            return partial(self._fitness.polish, target=self._target)
        return None

    def record(self, population: int, generation: Generation) -> Generation:
        self.evaluations += generation.evaluations
        if generation.best_fitness > self.best_fitness:
            self.best, self.best_fitness = generation.best, generation.best_fitness
        return generation


def _check_callers(fitness: object, executor: object, observer: object) -> None:
    if not isinstance(fitness, Examples):
        function = fitness.fitness if isinstance(fitness, Batch) else fitness
        check_type("fitness", function, Callable, "a function, a neat.Batch of a function, or neat.Examples")
    if observer is not None:
        check_type("observer", observer, Callable, "a function")
    if executor is not None:
        if isinstance(executor, type) or not hasattr(executor, "map"):
            raise ValueError(f"executor must be an object such as ProcessPoolExecutor(), not {executor!r:.60}")
        if isinstance(fitness, Batch | Examples):
            raise ValueError("an executor needs a function of one genome; a neat.Batch or neat.Examples cannot use one")


def minimize(genome: Genome, examples: Examples, least_fitness: float) -> Genome:
    """Make a genome smaller while its fitness on `examples` stays at `least_fitness` or above.

    It deletes nodes and links, and tunes the remaining weights to make up for them. It returns the smallest genome that
    it finds, or the given one if nothing can go. The fitness of `Examples` is minus the sum of the squared errors, so
    `least_fitness=-0.1` allows a sum of up to 0.1.
    """
    check_type("genome", genome, Genome, "a neat.Genome")
    check_type("examples", examples, Examples, "neat.Examples")
    floor = np.array([checked_number("least_fitness", least_fitness)])
    steps = shrink(genome, examples, lambda _: floor)
    return list(itertools.takewhile(lambda step: step.as_fit, steps))[-1].genome
