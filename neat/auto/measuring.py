"""What both forms of the default search do alike: the first generation, the scale of the inputs, and the schedule."""

import math
from abc import abstractmethod

import numpy as np

from ..breeding.initial import minimal_genes
from ..breeding.offspring import update_progress
from ..breeding.ranking import rank
from ..breeding.species import SPECIES
from ..generation import Search
from ..genetics.arrays import Genes, Shape, genes_at
from ..genetics.genome import Genome, Genomes
from ..genetics.innovations import INNOVATION
from ..jit.compile import Array
from ..jit.records import as_records
from ..pruning.schedules import SCHEDULES, Phase, ScheduleInput
from ..settings import Settings
from ..state import Counters, State, arrays_of
from ..tuning.freeze import Plateau
from .gaussian import Moments
from .rounds import Direction, measures_inputs
from .scaling import InputScale, InputStatistics
from .structures import Design, first_deviations

CAUTION = 0.5
"""The first species starts with this share of a first deviation, so that its neurons are not saturated."""


class MeasuringSearch(Search):
    """A search that draws its genomes from distributions of parameters, in the measured scale of the inputs."""

    def __init__(self, shape: Shape, settings: Settings, seed: int, ancestor: Genome | None) -> None:
        super().__init__(shape, settings, seed)
        self._records, self._phase, self._next_species = as_records(Settings()), Phase(), 1
        self._adopt_inputs(InputStatistics.unknown(shape.inputs))
        self._species = self._new_species(1)
        self._species["size"], self._membership = settings.population, np.zeros(settings.population, np.int64)
        self._offer(self._founders(ancestor))

    def _founders(self, ancestor: Genome | None) -> Genomes:
        """The units of the inputs are not known yet, so the weights are of many sizes."""
        nodes, links = ancestor.genes if ancestor else minimal_genes(self.shape, self.settings.network)
        genes = Genes(nodes, links[links["enabled"] == 1])
        genes.nodes["id"], genes.links["innovation"] = np.arange(len(nodes)), np.arange(len(genes.links))
        start, random = self._scale.parameters_of(genes), self._random("founders")
        normals = random.standard_normal((self.settings.population, len(start)))
        if ancestor:
            normals[0] = 0
            parameters = start * (1 + 0.1 * normals) + 0.01 * normals
        else:
            parameters = normals * np.array([math.exp(x) for x in random.uniform(-1.5, 1.5, len(normals))])[:, None]
        return Genomes(self.shape, self._scale.pool_of(genes, parameters), check=False)

    @property
    def _genes_of_founders(self) -> int:
        """They are numbered from 0, so this is the first free number."""
        return sum(map(len, genes_at(self.genomes.pool, 0)))

    def _first_design(self, fitness: Array, descended: bool) -> Design:
        """From the scored founders. It is centred on the ancestor, or else on the best of them."""
        genomes, structure = self.genomes, self.genomes[0].genes
        if descended:
            # The founders' own spread. One in the units of the inputs could wreck an ancestor with large weights.
            founders = np.array([self._scale.parameters_of(genome.genes) for genome in genomes])
            return Design(structure, Moments.around(founders[0], founders))
        best = np.argsort(-fitness, kind="stable")[: max(2, len(fitness) // 20)]
        mean = np.mean([self._scale.parameters_of(genes_at(genomes.pool, each)) for each in best], axis=0)
        deviations = CAUTION * first_deviations(structure, self.shape.inputs)
        mean /= max(1.0, math.sqrt(float(np.square(mean / deviations).mean())))
        return Design(structure, Moments.independent(mean, deviations))

    @property
    def wants_activity(self) -> bool:
        return measures_inputs(self.generation + 1)

    def _measure_inputs(self, activity: Array | None) -> None:
        if measures_inputs(self.generation) and (seen := InputStatistics.of_generation(self.genomes, activity)):
            earlier = self._scale
            self._adopt_inputs(seen if self.generation == 1 else self._inputs.mixed_with(seen))
            self._rescale(earlier)

    def _adopt_inputs(self, inputs: InputStatistics) -> None:
        self._inputs, self._scale = inputs, inputs.scale._replace(means=inputs.usual_values)

    @abstractmethod
    def _rescale(self, earlier: InputScale) -> None:
        """Describe the same networks in the present scale of the inputs."""

    def _genome_of(self, structure: Genes, parameters: Array) -> Genome:
        return Genome(self.shape, genes_at(self._scale.pool_of(structure, parameters[None]), 0), check=False)

    def _scheduled_direction(self, fitness: Array, whole: Array) -> Direction:
        """What `pruning.strategy` would do now. It sees the population as the one species `whole`, and updates that."""
        whole["size"], settings = len(fitness), self.settings.pruning
        membership = np.zeros(len(fitness), np.int64)
        update_progress(whole, rank(fitness, membership, membership, whole)[0], fitness, self._records)
        scored = ScheduleInput(self.seed, self.generation, self.genomes.link_counts, fitness, membership, whole)
        SCHEDULES[settings.strategy](self._phase, scored, settings)
        return Direction(bool(whole["growing"][0]), bool(whole["pruning"][0]))

    def _new_species(self, count: int) -> Array:
        species = blank_species(count)
        species["id"] = self._next_species + np.arange(count)
        self._next_species += count
        return species

    def _shared_state(self) -> dict[str, Array]:
        counters = Counters(self.generation, 1.0, self._next_species, self._phase, Plateau())
        shared = self.genomes, self._membership, self._species, np.zeros(0, INNOVATION), counters
        return arrays_of(State(*shared, self.seed, self.settings.population))

    def _restore_shared(self, saved: State, inputs: InputStatistics) -> None:
        self._adopt_inputs(inputs)
        self.generation, _, self._next_species, self._phase, _ = saved.counters
        self._membership, self._species = saved.membership, saved.species


def blank_species(count: int) -> Array:
    species = np.zeros(count, SPECIES)
    species["record"], species["growing"], species["share"], species["rate_scale"] = -np.inf, True, 1, 1
    return species
