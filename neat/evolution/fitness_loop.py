"""The generation loop for a fitness that the user gives as a function or as examples."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..archive.behaviours import Behaviours
from ..arguments import checked_array
from ..auto.retesting import winner_of
from ..examples import Examples
from ..generation import Generation
from ..genetics.activity import ACTIVITY
from ..genetics.genome import Genome, Genomes
from ..jit.compile import Array
from ..loop import GenerationLoop
from ..population import Population
from ..tuning.freeze import Polisher
from .ctrl_c import CtrlC
from .history import Figures, figures_of
from .winner import Scored, WinnerChoice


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

    fitness: Callable[[Genomes], ArrayLike | tuple[ArrayLike, Behaviours]]
    """A function that takes `Genomes` and returns one number for each genome, in the same order. For novelty search
    and MAP-Elites it returns a pair: those numbers, and the behaviours in any form that `Population.tell` takes."""


Fitness = Callable[[Genome], float | tuple[float, Any]] | Batch | Examples


def _scored_and_measured(fitness: Callable[[Genome], Any], genome: Genome) -> tuple[Any, Array]:
    """The inputs that a genome saw come back with its fitness, since it may have run in another process."""
    genome.inputs_seen = seen = np.zeros(genome.shape.inputs, ACTIVITY)
    return fitness(genome), seen


def _is_pair(returned: Any) -> bool:
    return isinstance(returned, tuple) and len(returned) == 2


def _split(returned: Sequence[Any]) -> tuple[Sequence[float], Behaviours | None]:
    """What a function returned for each genome, as all the fitness values and any behaviours."""
    if set(map(type, returned)) == {float} or not any(map(_is_pair, returned)):
        return returned, None
    if not all(map(_is_pair, returned)):
        raise ValueError("the fitness function must return (fitness, behaviour) for every genome, or for none")
    scores, behaviours = zip(*returned, strict=True)
    if all(isinstance(each, Mapping) for each in behaviours):
        return scores, {name: [each.get(name) for each in behaviours] for name in behaviours[0]}
    return scores, behaviours


class FitnessLoop(GenerationLoop[Generation]):
    def __init__(
        self, population: Population, fitness: Fitness, executor: Executor | None, generations: int, target: float
    ) -> None:
        super().__init__([population])
        self.population, self.fitness, self.generations, self.target = population, fitness, generations, target
        self._executor, self.ctrl_c = executor, CtrlC()
        self.winner = WinnerChoice(target, self._score_again, may_be_noisy=not isinstance(fitness, Examples))
        self.evaluations = 0
        self._behaviours: Behaviours | None = None
        self.history: list[Figures] = []
        self.last: Generation | None = None
        self.chosen: Scored | None = None
        self.breeding = False
        """True while the population is a generation ahead of the rest, when it must not be saved."""

    @property
    def finished(self) -> bool:
        return self.winner.solved or self.population.generation >= self.generations

    def score(self, population: int, genomes: Genomes, activity: Array | None) -> ArrayLike:
        if isinstance(self.fitness, Examples):
            return self.fitness.screen(genomes, activity)
        if isinstance(self.fitness, Batch):
            returned: Any = self.fitness.fitness(genomes)
            has_behaviours = _is_pair(returned) and np.ndim(returned[0]) > 0
            scores, self._behaviours = returned if has_behaviours else (returned, None)
            return scores
        mapped = partial(self._executor.map, chunksize=1 + len(genomes) // 32) if self._executor else map
        if genomes.inputs_seen is None:
            returned = list(mapped(self.fitness, genomes))
        else:
            returned, seen = zip(*mapped(partial(_scored_and_measured, self.fitness), genomes), strict=True)
            genomes.inputs_seen = list(seen)
        scores, self._behaviours = _split(returned)
        return scores

    def behaviours(self, population: int) -> Behaviours | None:
        return self._behaviours

    def polisher(self, fitness: ArrayLike) -> Polisher | None:
        if isinstance(self.fitness, Examples) and np.max(fitness) < self.target:
            return partial(self.fitness.polish, target=self.target)
        return None

    def breed(self, population: int, fitness: ArrayLike, activity: Array | None) -> Generation:
        self.ctrl_c.hold()
        self.breeding = True
        generation = super().breed(population, fitness, activity)
        self.breeding = False
        self.ctrl_c.release()
        return generation

    def record(self, population: int, generation: Generation) -> Generation:
        self.evaluations += generation.evaluations
        self.winner.record(generation)
        self.history.append(figures_of(generation, self.evaluations))
        self.last = generation
        return generation

    def choose(self) -> Scored:
        self.chosen = self.chosen or self.winner.choose()
        return self.chosen

    def choose_early(self) -> Scored:
        """The best genome of a run that was cut short."""
        try:
            return self._without_luck(self.choose())
        except BrokenExecutor:
            # In a terminal, Ctrl-C also ends the executor's processes.
            self._executor = None
            return self._without_luck(self.choose())

    def _without_luck(self, best: Scored) -> Scored:
        """Classic NEAT never notices noise, and the default search takes two generations to."""
        would_have_noticed = self.population.settings.algorithm == "auto" and len(self.history) > 1
        if would_have_noticed or isinstance(self.fitness, Examples):
            return best
        if self._score_again([best.genome])[0] == best.fitness:
            return best
        return Scored(*winner_of([best.genome], self._score_again))

    def scores_of(self, genomes: Genomes) -> Array:
        """They do not count as evaluations."""
        return checked_array("fitness", self.score(0, genomes, None))

    def _score_again(self, genomes: Sequence[Genome]) -> Array:
        self.evaluations += len(genomes)
        return self.scores_of(Genomes.of(genomes))
