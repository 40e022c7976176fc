"""A whole evolution in one call, for the user's own problem."""

import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arguments import check_type, checked_array, checked_count, checked_number
from .auto.retesting import mean_if_it_reaches, winner_of
from .auto.rounds import starts_a_round
from .examples import Examples
from .generation import Generation
from .genetics.activity import ACTIVITY
from .genetics.genome import Genome, Genomes
from .jit.compile import Array
from .loop import GenerationLoop
from .population import Population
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
    """The fittest of all the genomes that were scored. If fitness is noisy, it is the one that did best when the most
    promising ones were scored several times more.
    """
    fitness: float
    """The fitness of `genome`. If fitness is noisy, it is a mean over new scorings, so it holds no luck."""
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
    settings = Settings.model_validate(settings or {})
    population = Population(inputs, outputs, _suited_to(fitness, settings), seed=seed)
    if population.settings.pruning.choose == "saliency" and not isinstance(fitness, Examples):
        raise ValueError(
            "pruning.choose: saliency must measure what each node does, which it cannot see inside a fitness "
            'function; set pruning.choose to "magnitude" or "random", or give the problem as neat.Examples'
        )
    loop = _FitnessLoop(population, fitness, executor, generations, goal)
    for (generation,) in loop:
        if observer:
            observer(generation)
    loop.choose_winner()
    return Result(loop.best, loop.best_fitness, population.generation, loop.evaluations, loop.solved, population.seed)


def _suited_to(fitness: Fitness, settings: Settings) -> Settings:
    """Unless the user chose the outputs, they can reach whatever the examples want."""
    network = settings.network
    is_free = settings.algorithm == "auto" and "output_activation" not in network.model_fields_set
    if is_free and isinstance(fitness, Examples) and (fitness.targets.min() < 0 or fitness.targets.max() > 1):
        return settings.model_copy(update={"network": network.model_copy(update={"output_activation": "identity"})})
    return settings


def _scored_and_measured(fitness: Callable[[Genome], float], genome: Genome) -> tuple[float, Array]:
    """The inputs that a genome saw come back with its fitness, since it may have run in another process."""
    genome.inputs_seen = seen = np.zeros(genome.shape.inputs, ACTIVITY)
    return fitness(genome), seen


class _FitnessLoop(GenerationLoop[Generation]):
    def __init__(
        self, population: Population, fitness: Fitness, executor: Executor | None, generations: int, target: float
    ) -> None:
        super().__init__([population])
        self._fitness, self._executor, self._generations, self._target = fitness, executor, generations, target
        self.best, self.best_fitness, self.evaluations = population.ask()[0], -np.inf, 0
        self._noisy = False
        self._finalists: list[Genome] = []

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
        reached = generation.best_fitness >= self._target
        self._noisy |= generation.noise > 0
        if reached and generation.number == 1 and generation.finalists and not isinstance(self._fitness, Examples):
            # No genome has been scored twice yet, so this may have been luck.
            self._noisy = self._score_again([generation.best])[0] != generation.best_fitness
        if starts_a_round(generation.number):
            self._finalists = [*self._finalists[-2:], *generation.finalists[-1:]]
        self._last = generation
        if not self._noisy:
            if generation.best_fitness > self.best_fitness:
                self.best, self.best_fitness = generation.best, generation.best_fitness
            return generation
        self.best_fitness = -np.inf
        if reached:
            self._try_to_confirm(generation.finalists)
        return generation

    def _try_to_confirm(self, finalists: Sequence[Genome]) -> None:
        for genome in reversed(finalists):
            if (mean := mean_if_it_reaches(self._target, genome, self._score_again)) is not None:
                self.best, self.best_fitness = genome, mean
                return

    def choose_winner(self) -> None:
        """With noisy fitness, the highest score so far was mostly luck, so the finalists are scored again."""
        if self._noisy and not self.solved:
            finalists = list(dict.fromkeys([*self._finalists, *self._last.finalists]))
            self.best, self.best_fitness = winner_of(finalists, self._score_again)

    def _score_again(self, genomes: Sequence[Genome]) -> Array:
        self.evaluations += len(genomes)
        return checked_array("fitness", self.score(0, Genomes.of(genomes), None))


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
