"""The algorithm's one stateful object."""

import copy
import math
import numbers
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .breeding.children import Nursery, Parents
from .breeding.initial import minimal_genes, renumber, vary
from .breeding.offspring import allot_offspring, review
from .breeding.ranking import rank, rank_newer_first
from .breeding.species import (
    SPECIES,
    Sorting,
    continuing,
    group_by_links,
    group_by_representative,
    steered,
    take_census,
)
from .breeding.weights import average_into, clipped
from .genetics.activations import ACTIVATIONS
from .genetics.arrays import Pool, genes_at, repeated
from .genetics.genome import Genome, Genomes, checked_shape
from .genetics.innovations import innovations_of
from .jit.compile import Array, Records, as_records
from .jit.random import derive_seed, stream_of
from .pruning.schedules import SCHEDULES, Outlook, Phase, scale_rates, stagnation_limits
from .settings import Settings
from .state import Counters, State, arrays_of, state_of
from .tuning.freeze import Plateau, Polisher, polish_leaders

MAX_FIRST_LINKS = 50_000_000
MAX_FIRST_NODES = 100_000_000
"""A population may not start with more of either, nor be enlarged to more."""

_UNUSED_STREAM = stream_of(0)


@dataclass(frozen=True)
class Generation:
    """A scored generation, as `Population.tell` returns it."""

    number: int
    genomes: Genomes
    fitness: Array
    species: Records
    """A record for each: `id`, `size`, `age`, `best`, `mean`, `stagnant`, `offspring`, `growing`, `pruning`."""
    leaders: Array
    """The position of each species' best genome, the fittest first."""
    ranking: Array
    """Positions by species, and within a species from the best down."""
    evaluations: int
    """One for each genome, and those of any polishing."""

    @property
    def best(self) -> Genome:
        return self.genomes[self.leaders[0]]

    @property
    def best_fitness(self) -> float:
        return float(self.fitness[self.leaders[0]])

    def consensus(self, share: float) -> Genome:
        """The best genome, with its weights averaged over the top share of its species."""
        first = int((self.ranking == self.leaders[0]).argmax())
        size = self.species["size"][self.species["first"] == first][0]
        genes = self.best.genes
        average_into(genes, self.genomes.pool, self.ranking[first : first + math.ceil(size * share)], stream_of(0))
        return Genome(self.genomes.shape, genes, check=False)

    @property
    def pruning_share(self) -> float:
        """The share of genomes whose species is in a pruning phase."""
        return float(self.species["size"] @ self.species["pruning"]) / len(self.fitness)


class Population:
    """NEAT behind `ask` and `tell`. Equal settings, seed and fitness give equal genomes.

    `fitness_range` matters only to `pruning.scale_rates`. With `ancestor`, the first generation is that
    genome, clipped to `mutation.limit`, and mutations of its weights. With `seed=None` a seed is drawn, and
    the attribute `seed` tells which.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        settings: Settings | None = None,
        *,
        seed: int | None = 0,
        fitness_range: tuple[float, float] = (0.0, 1.0),
        ancestor: Genome | None = None,
    ) -> None:
        settings = Settings.model_validate(settings or {})
        self.shape = checked_shape(inputs, outputs, settings.network.recurrent)
        if ancestor and ancestor.shape != self.shape:
            raise ValueError(f"the ancestor has {ancestor.shape}, but the population has {self.shape}")
        hidden, links = (ancestor.hidden_count, len(ancestor.links)) if ancestor else (0, inputs * outputs)
        check_size(settings.population, inputs + outputs + hidden, links)
        if not -math.inf < fitness_range[0] < fitness_range[1] < math.inf:
            raise ValueError("fitness_range must be two finite numbers, (lowest, highest)")
        self.seed, self.fitness_range = _checked_seed(seed), fitness_range
        self._adopt(settings)
        self.generation = 0
        """How many generations have been scored."""
        self._threshold, self._phase, self._next_species = settings.species.threshold, Phase(), 1
        self._plateau, self._asked = Plateau(), False

        genes = ancestor.genes if ancestor else minimal_genes(self.shape, settings.network)
        self._nursery = Nursery(self.shape, innovations_of(renumber(genes, self.shape)))
        pool = repeated(genes_at(clipped(repeated(genes, 1), settings.mutation.limit), 0), settings.population)
        vary(pool, self.shape, ancestor is None, self._records, stream_of(derive_seed(self.seed, "founders")))
        self._speciate(pool, pool, np.zeros(0, np.int64), np.zeros(0, SPECIES))

    @property
    def settings(self) -> Settings:
        """May be replaced between generations, except for `network.recurrent`. A lower limit clips the genomes."""
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        if settings.network.recurrent != self.shape.recurrent:
            raise ValueError("network.recurrent cannot change once a population exists")
        pool, size = self._genomes.pool, len(self._genomes)
        if settings.population > max(size, self._settings.population):
            check_size(settings.population, len(pool.nodes) / size, len(pool.links) / size)
        before = self._settings
        self._adopt(settings)
        if settings.species.threshold != before.species.threshold:
            self._threshold = settings.species.threshold
        if settings.mutation.limit < before.mutation.limit:
            self._genomes = Genomes(self.shape, clipped(pool, settings.mutation.limit), check=False)

    def _adopt(self, settings: Settings) -> None:
        settings = Settings(**{name: getattr(settings, name) for name in Settings.model_fields})
        self._settings, self._records = settings, as_records(settings)
        self._activations = np.array([ACTIVATIONS.index(name) for name in settings.network.hidden_activations])

    def __setstate__(self, attributes: dict[str, object]) -> None:
        """Even a shallow copy needs its own species and innovations, since `tell` changes them in place."""
        vars(self).update(copy.deepcopy(attributes))

    def ask(self) -> Genomes:
        """The genomes to score. Asking again before `tell` gives the same ones."""
        self._asked = True
        return self._genomes

    def tell(self, fitness: ArrayLike, activity: Array | None = None, polish: Polisher | None = None) -> Generation:
        """Take one finite fitness for each asked genome, higher being better, and breed the next generation.

        `pruning.choose: saliency` also needs the genomes' `activity`, as `Genomes.predict` measures it.
        `polish` is what the `freeze` settings call, such as `Examples.polish`.
        """
        parents, leaders = self._rank(self._checked_fitness(fitness), self._checked_activity(activity))
        self.generation += 1
        self._asked = False
        evaluations, freeze = len(parents.fitness), self._settings.freeze
        frozen = freeze.generation is not None and self.generation >= freeze.generation
        if (self._plateau.reached(float(parents.fitness[leaders[0]]), freeze) or frozen) and polish:
            self._genomes, spent = polish_leaders(self._genomes, parents.fitness, leaders, polish, self._settings)
            (parents, leaders), evaluations = self._rank(parents.fitness, parents.activity), evaluations + spent
        genomes, species, settings = self._genomes, parents.species, self._settings

        review(species, parents.ranking, parents.fitness, self._records)
        outlook = Outlook(self.seed, self.generation, genomes.link_counts, parents.fitness, self._membership, species)
        SCHEDULES[settings.pruning.strategy](self._phase, outlook, settings.pruning)
        scale_rates(species, settings.pruning, self.fitness_range)
        if frozen:
            species["rate_scale"] = 0
        limits = stagnation_limits(settings.pruning, settings.species.stagnation, settings.species.best_stagnation)
        allot_offspring(species, parents.leader, parents.fitness, *limits, self._records)

        seed = derive_seed(self.seed, "breeding", self.generation)
        children = self._nursery.breed(parents, self._activations, self._records, seed)
        self._speciate_children(children, parents)
        return Generation(self.generation, genomes, parents.fitness, species, leaders, parents.ranking, evaluations)

    def _checked_fitness(self, fitness: ArrayLike) -> Array:
        if not self._asked:
            raise RuntimeError("call ask() before each tell()")
        scores = np.array(fitness, np.float64)
        if scores.shape != (len(self._genomes),):
            raise ValueError(
                f"generation {self.generation + 1} needs one fitness for each of its {len(self._genomes)} "
                f"genomes, but got the shape {scores.shape}"
            )
        if not np.isfinite(scores).all():
            genome = int(np.argmin(np.isfinite(scores)))
            raise ValueError(
                f"genome {genome} of generation {self.generation + 1} has no finite fitness ({scores[genome]})"
            )
        return scores

    def _checked_activity(self, activity: Array | None) -> Array:
        by_saliency = self._settings.pruning.choose == "saliency"
        if by_saliency and activity is None:
            raise ValueError("pruning.choose is saliency, so tell() needs the genomes' activity")
        return self._genomes.checked_activity(activity if by_saliency else None)

    def _rank(self, fitness: Array, activity: Array) -> tuple[Parents, Array]:
        """The parents, and the best genome of each species, the fittest first."""
        selection = self._settings.selection
        sizes = self._genomes.link_counts if selection.prefer_smaller else self._membership
        ranker = rank_newer_first if selection.prefer_newer else rank
        ranking, leaders = ranker(fitness, sizes, self._membership, self._species)
        leader = self._membership.item(leaders[0])
        return Parents(self._genomes.pool, fitness, ranking, self._species, leader, activity), leaders

    def _speciate_children(self, children: Pool, parents: Parents) -> None:
        settings = self._settings.species
        positions = continuing(parents.species, settings.target)
        old = parents.species.take(positions)
        if settings.representative == "best":
            self._speciate(children, parents.pool, parents.ranking[old["first"]], old)
            return
        # Children are born species by species.
        first_children = parents.species["offspring"].cumsum()[positions] - old["offspring"]
        draws = np.array([derive_seed(self.seed, "representative", self.generation, each) for each in positions])
        self._speciate(children, children, first_children + draws % old["offspring"], old)

    def _speciate(self, pool: Pool, parents: Pool, representatives: Array, old: Records) -> None:
        settings = self._settings.species
        group = group_by_links if settings.grouping == "linked" else group_by_representative
        self._genomes = Genomes(self.shape, pool, check=False)
        self._membership = np.empty(len(self._genomes), np.int64)
        scratch = np.empty((2, len(old) + len(self._membership)), np.int64)
        at_random = settings.representative == "random"
        stream = stream_of(derive_seed(self.seed, "grouping", self.generation)) if at_random else _UNUSED_STREAM
        sorting = Sorting(pool, parents, representatives, self._threshold, self._membership, scratch, stream)
        living = np.zeros(group(sorting, self._records), SPECIES)
        self._species = living[: take_census(self._membership, old, living, self._next_species)]
        self._next_species = max(self._next_species, int(self._species["id"][-1]) + 1)
        if settings.target:
            self._threshold = steered(self._threshold, len(self._species), settings.target)

    def state(self) -> dict[str, Array]:
        """The seed, the size and all that changes as the population evolves, as plain arrays for `numpy.savez`."""
        counters = Counters(self.generation, self._threshold, self._next_species, self._phase, self._plateau)
        history, size = self._nursery.known.history, self._settings.population
        return arrays_of(State(self._genomes, self._membership, self._species, history, counters, self.seed, size))

    def restore(self, state: Mapping[str, Array]) -> Self:
        """Go on from a `state`, with its seed and its `population` setting. The other settings stay as they are.

        Raises ValueError, and changes nothing, if the state is damaged or its networks have another shape.
        """
        saved = state_of(state, self.shape, self.seed, self._settings.population)
        self._adopt(self._settings.model_copy(update={"population": saved.size}))
        self.seed, self._asked = saved.seed, False
        self.generation, self._threshold, self._next_species, self._phase, self._plateau = saved.counters
        self._genomes, self._membership, self._species = saved.genomes, saved.membership, saved.species
        self._nursery = Nursery(self.shape, innovations_of(saved.innovations))
        return self


def _checked_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(32)
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral):
        raise ValueError(f"the seed must be a whole number or None, not {seed!r}")
    return int(seed)


def check_size(population: int, nodes: float, links: float) -> None:
    """`nodes` and `links` are those of one genome."""
    for name, count, most in (("links", links, MAX_FIRST_LINKS), ("nodes", nodes, MAX_FIRST_NODES)):
        if population * count > most:
            raise ValueError(f"a generation of {population:,} genomes would have over {most:,} {name}")
