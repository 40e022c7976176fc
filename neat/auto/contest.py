"""The default search against opponents that evolve too.

A win is mostly luck, and a score means less as the opponents improve. Rounds could not tell a better species from a
luckier one, and would drop new neurons long before they pay. So here the whole population is one species, which grows
and is pruned in place.
"""

from collections.abc import Mapping

import numpy as np

from ..breeding.ranking import rank
from ..generation import Generation
from ..genetics.arrays import Shape
from ..genetics.genome import Genome, Genomes
from ..jit.compile import Array
from ..jit.records import copies_of
from ..settings import Settings
from ..state import State
from ..tuning.freeze import Polisher
from .ascent import Ascent
from .gaussian import Draws
from .growth import Numbers, new_activations
from .measuring import MeasuringSearch
from .rounds import FIRST_GROWTH, ROUND, Direction, starts_a_round
from .scaling import InputScale
from .state import ContestState, contest_arrays, contest_state_of

GRACE = 0.25
"""After growth, `adaptive` waits for this share of the time until the next growth, and then prunes."""


class ContestSearch(MeasuringSearch):
    def __init__(self, shape: Shape, settings: Settings, seed: int, ancestor: Genome | None) -> None:
        super().__init__(shape, settings, seed, ancestor)
        self._descended, self._numbers = ancestor is not None, Numbers(self._genes_of_founders)
        genes = self.genomes[0].genes
        self._ascent = Ascent(genes, *np.zeros((2, len(self._scale.parameters_of(genes)))))
        self._normals = np.zeros(0)

    def breed(
        self, fitness: Array, activity: Array | None, polish: Polisher | None, fitness_range: tuple[float, float]
    ) -> Generation:
        genomes, species, self.generation = self.genomes, self._species, self.generation + 1
        ranking, leaders = rank(fitness, genomes.link_counts, self._membership, species)
        # Differences between the very largest fitness values would overflow.
        bounded = fitness.clip(-1e150, 1e150)
        if self.generation > 1:
            self._ascent.learn(self._normals, bounded, self.shape.inputs, self.generation)
        self._measure_inputs(activity)
        if self.generation == 1:
            structure, moments = self._first_design(bounded, self._descended)
            self._ascent, finalist = Ascent(structure, moments.mean, moments.mean), genomes[leaders[0]]
        else:
            finalist = self._genome_of(self._ascent.structure, self._ascent.centre)
        direction = self._scheduled_direction(fitness, species)
        if self.settings.pruning.strategy == "adaptive":
            direction = species["growing"], species["pruning"] = _adaptive_direction(self.generation)
        if starts_a_round(self.generation):
            self._reshape(direction)
        species["offspring"] = self.settings.population
        scored = copies_of(species)
        species["age"] += 1
        species["size"], self._membership = self.settings.population, np.zeros(self.settings.population, np.int64)
        self._draw_children()
        return Generation(self.generation, genomes, fitness, scored, leaders, ranking, len(fitness), 0.0, (finalist,))

    def _rescale(self, earlier: InputScale) -> None:
        self._ascent.rescale(earlier, self._scale)

    def _reshape(self, direction: Direction) -> None:
        if direction.pruning:
            self._ascent = self._ascent.pruned(self.shape)
        # Growth brings back every link, so in every round it would undo all pruning.
        if direction.growing and (not direction.pruning or _adaptive_direction(self.generation).growing):
            activations = new_activations(self.settings.network)
            self._ascent = self._ascent.grown(self.shape, activations, self._numbers, self._random("structure"))

    def _draw_children(self) -> None:
        ascent = self._ascent
        self._normals = Draws.mirrored(len(self._membership), len(ascent.mean), 0.0, self._random("sampling")).normals
        parameters = ascent.mean + self._normals * ascent.deviations(self.shape.inputs, self.generation)
        self._offer(Genomes(self.shape, self._scale.pool_of(ascent.structure, parameters), check=False))

    def state(self) -> dict[str, Array]:
        own = ContestState(self._descended, self._numbers.next, self._ascent, self._inputs)
        return self._shared_state() | contest_arrays(own)

    def restore(self, saved: State, arrays: Mapping[str, Array]) -> None:
        self._descended, self._numbers.next, self._ascent, inputs = contest_state_of(arrays, saved)
        self._restore_shared(saved, inputs)
        if self.generation == 0:
            self._offer(saved.genomes)
        else:
            self._draw_children()


def _adaptive_direction(generation: int) -> Direction:
    """Growth comes in rounds 1, 2, 4, 8 and so on, so each time the new parts have longer to prove themselves."""
    number = max((generation - FIRST_GROWTH) // ROUND, 0) + 1
    last_growth = 1 << (number.bit_length() - 1)
    return Direction(growing=number == last_growth, pruning=number > (1 + GRACE) * last_growth)
