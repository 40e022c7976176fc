"""Classic NEAT: each child is crossed from its parents and mutated at fixed rates, and distance decides species."""

from collections.abc import Mapping

import numpy as np

from .breeding.children import Breeder, Parents
from .breeding.initial import initialise_weights, minimal_genes
from .breeding.members import new_members
from .breeding.offspring import allot_offspring, update_progress
from .breeding.ranking import rank, rank_newer_first
from .breeding.species import (
    SPECIES,
    Speciation,
    Species,
    adjusted_threshold,
    continuing,
    group_by_links,
    group_by_representative,
    update_species,
)
from .breeding.weights import clipped
from .generation import Generation, Search
from .genetics.activations import ACTIVATIONS
from .genetics.activity import Activity
from .genetics.arrays import Pool, Shape, genes_at, repeated
from .genetics.genome import Genome, Genomes
from .genetics.innovations import innovations_of, renumber
from .jit.compile import Array, Integers, Records, new_integers
from .jit.random import derive_seed, stream_of
from .jit.records import as_records
from .pruning.schedules import SCHEDULES, Phase, ScheduleInput, scale_rates, stagnation_limits
from .settings import Settings
from .state import Counters, State, arrays_of
from .tuning.freeze import Plateau, Polisher, polish_leaders

_NO_DRAWS = stream_of(0), new_members(0, 0)


class ClassicSearch(Search):
    def __init__(self, shape: Shape, settings: Settings, seed: int, ancestor: Genome | None) -> None:
        super().__init__(shape, settings, seed)
        self._compile_settings()
        self._threshold, self._phase, self._next_species = settings.species.threshold, Phase(), 1
        self._plateau = Plateau()

        genes = ancestor.genes if ancestor else minimal_genes(shape, settings.network)
        self._breeder = Breeder(shape, innovations_of(renumber(genes, shape)))
        pool = repeated(genes_at(clipped(repeated(genes, 1), settings.mutation.limit), 0), settings.population)
        initialise_weights(pool, shape, ancestor is None, self._records, stream_of(derive_seed(seed, "founders")))
        self._speciate(pool, pool, new_integers(0), np.zeros(0, SPECIES))

    def adopt(self, settings: Settings) -> None:
        before, self.settings = self.settings, settings
        self._compile_settings()
        if settings.species.threshold != before.species.threshold:
            self._threshold = settings.species.threshold
        if settings.mutation.limit < before.mutation.limit:
            self.genomes = Genomes(self.shape, clipped(self.genomes.pool, settings.mutation.limit), check=False)

    def _compile_settings(self) -> None:
        self._records = as_records(self.settings)
        self._activations = np.array([ACTIVATIONS.index(name) for name in self.settings.network.hidden_activations])

    @property
    def wants_activity(self) -> bool:
        return self.settings.pruning.choose == "saliency"

    def breed(
        self, fitness: Array, activity: Array | None, polish: Polisher | None, fitness_range: tuple[float, float]
    ) -> Generation:
        parents, leaders = self._rank(fitness, self.genomes.checked_activity(activity))
        self.generation += 1
        parents, leaders, tuning_evaluations = self._tune_weights(parents, leaders, polish)
        update_progress(parents.species, parents.ranking, parents.fitness, self._records)
        self._schedule_pruning(parents, fitness_range)
        self._allot_offspring(parents)
        scored = self._scored_generation(parents, leaders, tuning_evaluations)
        self._speciate_children(self._children_of(parents), parents)
        return scored

    def _rank(self, fitness: Array, activity: Records[Activity]) -> tuple[Parents, Array]:
        """The parents, and the best genome of each species, the fittest first."""
        selection = self.settings.selection
        sizes = self.genomes.link_counts if selection.prefer_smaller else self._membership
        ranker = rank_newer_first if selection.prefer_newer else rank
        ranking, leaders = ranker(fitness, sizes, self._membership, self._species)
        leader = self._membership.item(leaders.item(0))
        return Parents(self.genomes.pool, fitness, ranking, self._species, leader, activity), leaders

    @property
    def _structure_is_frozen(self) -> bool:
        first = self.settings.freeze.generation
        return first is not None and self.generation >= first

    def _tune_weights(self, parents: Parents, leaders: Array, polish: Polisher | None) -> tuple[Parents, Array, int]:
        """Tune the leaders if the `freeze` settings call for it. Returns the new ranking, and the evaluations used."""
        on_a_plateau = self._plateau.reached(parents.fitness.item(leaders.item(0)), self.settings.freeze)
        if polish is None or not (on_a_plateau or self._structure_is_frozen):
            return parents, leaders, 0
        self.genomes, evaluations = polish_leaders(self.genomes, parents.fitness, leaders, polish, self.settings)
        return *self._rank(parents.fitness, parents.activity), evaluations

    def _schedule_pruning(self, parents: Parents, fitness_range: tuple[float, float]) -> None:
        """Decide for each species whether its children gain or lose genes, and how often."""
        settings, species, links = self.settings.pruning, self._species, self.genomes.link_counts
        scored = ScheduleInput(self.seed, self.generation, links, parents.fitness, self._membership, species)
        SCHEDULES[settings.strategy](self._phase, scored, settings)
        scale_rates(species, settings, fitness_range)
        if self._structure_is_frozen:
            species["rate_scale"] = 0

    def _allot_offspring(self, parents: Parents) -> None:
        settings = self.settings
        limits = stagnation_limits(settings.pruning, settings.species.stagnation, settings.species.best_stagnation)
        allot_offspring(parents.species, parents.leader, parents.fitness, *limits, self._records)

    def _scored_generation(self, parents: Parents, leaders: Array, tuning_evaluations: int) -> Generation:
        fitness, ranking = parents.fitness, np.asarray(parents.ranking)
        evaluations = len(fitness) + tuning_evaluations
        return Generation(self.generation, self.genomes, fitness, self._species, leaders, ranking, evaluations)

    def _children_of(self, parents: Parents) -> Pool:
        seed = derive_seed(self.seed, "breeding", self.generation)
        return self._breeder.breed(parents, self._activations, self._records, seed)

    def _speciate_children(self, children: Pool, parents: Parents) -> None:
        settings = self.settings.species
        positions = continuing(parents.species, settings.target)
        old = parents.species.take(positions)
        if settings.representative == "best":
            self._speciate(children, parents.pool, parents.ranking[old["first"]], old)
            return
        # Children are bred species by species.
        first_children = parents.species["offspring"].cumsum()[positions] - old["offspring"]
        draws = [derive_seed(self.seed, "representative", self.generation, each) for each in positions.tolist()]
        self._speciate(children, children, first_children + np.array(draws) % old["offspring"], old)

    def _speciate(self, pool: Pool, parents: Pool, representatives: Integers, old: Records[Species]) -> None:
        settings = self.settings.species
        group = group_by_links if settings.grouping == "linked" else group_by_representative
        self.genomes = Genomes(self.shape, pool, check=False)
        self._membership = new_integers(len(self.genomes))
        scratch = new_integers(2, len(old) + len(self._membership))
        draws = _NO_DRAWS
        if settings.representative == "random":
            stream = stream_of(derive_seed(self.seed, "grouping", self.generation))
            draws = stream, new_members(scratch.shape[1], len(self._membership))
        speciation = Speciation(pool, parents, representatives, self._threshold, self._membership, scratch, *draws)
        living = np.zeros(group(speciation, self._records), SPECIES)
        self._species = living[: update_species(self._membership, old, living, self._next_species)]
        self._next_species = max(self._next_species, self._species["id"].item(-1) + 1)
        if settings.target:
            self._threshold = adjusted_threshold(self._threshold, len(self._species), settings.target)

    def state(self) -> dict[str, Array]:
        counters = Counters(self.generation, self._threshold, self._next_species, self._phase, self._plateau)
        history, size = np.asarray(self._breeder.innovations.history), self.settings.population
        return arrays_of(State(self.genomes, self._membership, self._species, history, counters, self.seed, size))

    def restore(self, saved: State, arrays: Mapping[str, Array]) -> None:
        self.generation, self._threshold, self._next_species, self._phase, self._plateau = saved.counters
        self.genomes, self._membership, self._species = saved.genomes, saved.membership, saved.species
        self._breeder = Breeder(self.shape, innovations_of(saved.innovations))
