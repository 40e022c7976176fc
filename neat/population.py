"""A population, and the steps that lead from one generation to the next."""

import copy
import math
import numbers
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .arguments import checked_number
from .breeding.children import Breeder, Parents
from .breeding.initial import initialise_weights, minimal_genes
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
from .breeding.weights import average_into, clipped
from .genetics.activations import ACTIVATIONS
from .genetics.activity import Activity
from .genetics.arrays import Pool, genes_at, repeated
from .genetics.genome import Genome, Genomes, checked_shape
from .genetics.innovations import innovations_of, renumber
from .jit.compile import Array, Integers, Records, new_integers
from .jit.random import derive_seed, stream_of
from .jit.records import as_records
from .pruning.schedules import SCHEDULES, Phase, ScheduleInput, scale_rates, stagnation_limits
from .settings import Settings
from .state import Counters, State, arrays_of, state_of
from .tuning.freeze import Plateau, Polisher, polish_leaders

MAX_FIRST_LINKS = 50_000_000
MAX_FIRST_NODES = 100_000_000
"""The most links and nodes that a whole population may have when it is made, or when it is enlarged."""

_UNUSED_STREAM = stream_of(0)


@dataclass(frozen=True)
class Generation:
    """A generation that has been scored, as `Population.tell` returns it."""

    number: int
    """Which generation this is. The first is number 1."""
    genomes: Genomes
    """The genomes that were scored."""
    fitness: Array
    """The fitness of each genome, as an array of shape (genomes,)."""
    species: Array
    """A numpy structured array with one row for each species, so `species["size"]` gives all their sizes.

    - `id` is a number that the species keeps for life, and `size` is its number of members.
    - `best` and `mean` are the highest and the mean fitness of its members.
    - `age` counts the generations that it has bred, and `stagnant` those since its last progress.
    - `offspring` is its number of children in the next generation.
    - `growing` and `pruning` say whether those children could gain genes, and whether they could lose them.
    """
    leaders: Array
    """For each species, the index in `genomes` of its fittest member. The fittest of them comes first."""
    ranking: Array
    """The indices of all genomes, species by species, and within a species from the fittest down."""
    evaluations: int
    """The number of times that a genome was scored: once for each, plus those of any gradient descent."""

    @property
    def best(self) -> Genome:
        """The fittest genome of this generation."""
        return self.genomes[self.leaders[0]]

    @property
    def best_fitness(self) -> float:
        """The fitness of `best`."""
        return float(self.fitness[self.leaders[0]])

    def consensus(self, share: float) -> Genome:
        """Return the best genome, with each weight and bias averaged over the fittest members of its species.

        `share` is the fraction of the species to average, from 0 to 1. With 0.25 and 10 members it is the best 3, since
        the count is rounded up. A member that lacks a gene counts with the average of the fitter ones. When fitness is
        noisy, the result often does better than the best genome, which may only have been lucky.
        """
        if not 0 <= checked_number("share", share) <= 1:
            raise ValueError(f"share must be from 0 to 1, not {share}")
        first = int((self.ranking == self.leaders[0]).argmax())
        size = self.species["size"][self.species["first"] == first][0]
        genes = self.best.genes
        average_into(genes, self.genomes.pool, self.ranking[first : first + math.ceil(size * share)], stream_of(0))
        return Genome(self.genomes.shape, genes, check=False)

    @property
    def pruning_share(self) -> float:
        """The fraction of the genomes, from 0 to 1, whose species is pruning."""
        return float(self.species["size"] @ self.species["pruning"]) / len(self.fitness)


class Population:
    """A population that evolves by NEAT, for when you want to write the loop yourself.

    Call `ask` for the genomes, score them, and give their fitness to `tell`, which breeds the next generation.

    - `inputs` and `outputs` are the numbers of input and output nodes of every network.
    - The same `settings`, `seed` and fitness values always give the same genomes. With `seed=None` a new seed is drawn,
      and the attribute `seed` tells which.
    - `fitness_range` is the (lowest, highest) possible fitness. Only `pruning.scale_rates` uses it.
    - With an `ancestor`, the first generation is that genome and copies of it with mutated weights, all kept within
      `mutation.limit`. Without one, every input is linked to every output by a random weight.

    ```python
    from neatarena import neat

    population = neat.Population(inputs=2, outputs=1, seed=1)
    for _ in range(10):
        fitness = [genome.network()([1.0, 0.5])[0] for genome in population.ask()]
        generation = population.tell(fitness)
    print(generation.number, generation.best_fitness)
    ```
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
        """The number of generations that have been scored so far."""
        self._threshold, self._phase, self._next_species = settings.species.threshold, Phase(), 1
        self._plateau, self._asked = Plateau(), False

        genes = ancestor.genes if ancestor else minimal_genes(self.shape, settings.network)
        self._breeder = Breeder(self.shape, innovations_of(renumber(genes, self.shape)))
        pool = repeated(genes_at(clipped(repeated(genes, 1), settings.mutation.limit), 0), settings.population)
        initialise_weights(
            pool, self.shape, ancestor is None, self._records, stream_of(derive_seed(self.seed, "founders"))
        )
        self._speciate(pool, pool, new_integers(0), np.zeros(0, SPECIES))

    @property
    def settings(self) -> Settings:
        """The settings in use. You can assign new ones between generations, but `network.recurrent` cannot change.

        A lower `mutation.limit` cuts down the weights of the present genomes at once.
        """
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
        """Return the genomes that are to be scored. Asking again before `tell` gives the same ones."""
        self._asked = True
        return self._genomes

    def tell(self, fitness: ArrayLike, activity: Array | None = None, polish: Polisher | None = None) -> Generation:
        """Take the fitness of the genomes from `ask`, breed the next generation, and return the scored one.

        - `fitness` has one finite number for each genome, in the same order. Higher is better.
        - `activity` is needed only for `pruning.choose: saliency`. Get it from `genomes.new_activity()`, and fill it
          with `genomes.predict(rows, activity)`.
        - `polish` is a function that tunes one genome's weights, such as `Examples.polish`. The `freeze` settings say
          when it is called.
        """
        parents, leaders = self._rank(self._checked_fitness(fitness), self._checked_activity(activity))
        self.generation, self._asked = self.generation + 1, False
        parents, leaders, tuning_evaluations = self._tune_weights(parents, leaders, polish)
        update_progress(parents.species, parents.ranking, parents.fitness, self._records)
        self._schedule_pruning(parents)
        self._allot_offspring(parents)
        scored = self._scored_generation(parents, leaders, tuning_evaluations)
        children = self._breed(parents)
        self._speciate_children(children, parents)
        return scored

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
            raise ValueError(
                "pruning.choose is saliency, so tell() needs the genomes' activity; see Genomes.new_activity"
            )
        return self._genomes.checked_activity(activity if by_saliency else None)

    def _rank(self, fitness: Array, activity: Records[Activity]) -> tuple[Parents, Array]:
        """The parents, and the best genome of each species, the fittest first."""
        selection = self._settings.selection
        sizes = self._genomes.link_counts if selection.prefer_smaller else self._membership
        ranker = rank_newer_first if selection.prefer_newer else rank
        ranking, leaders = ranker(fitness, sizes, self._membership, self._species)
        leader = self._membership.item(leaders[0])
        return Parents(self._genomes.pool, fitness, ranking, self._species, leader, activity), leaders

    @property
    def _structure_is_frozen(self) -> bool:
        first = self._settings.freeze.generation
        return first is not None and self.generation >= first

    def _tune_weights(self, parents: Parents, leaders: Array, polish: Polisher | None) -> tuple[Parents, Array, int]:
        """Tune the leaders if the `freeze` settings call for it. Returns the new ranking, and the evaluations used."""
        on_a_plateau = self._plateau.reached(float(parents.fitness[leaders[0]]), self._settings.freeze)
        if polish is None or not (on_a_plateau or self._structure_is_frozen):
            return parents, leaders, 0
        self._genomes, evaluations = polish_leaders(self._genomes, parents.fitness, leaders, polish, self._settings)
        return *self._rank(parents.fitness, parents.activity), evaluations

    def _schedule_pruning(self, parents: Parents) -> None:
        """Decide for each species whether its children gain or lose genes, and how often."""
        settings, species, links = self._settings.pruning, self._species, self._genomes.link_counts
        scored = ScheduleInput(self.seed, self.generation, links, parents.fitness, self._membership, species)
        SCHEDULES[settings.strategy](self._phase, scored, settings)
        scale_rates(species, settings, self.fitness_range)
        if self._structure_is_frozen:
            species["rate_scale"] = 0

    def _allot_offspring(self, parents: Parents) -> None:
        settings = self._settings
        limits = stagnation_limits(settings.pruning, settings.species.stagnation, settings.species.best_stagnation)
        allot_offspring(parents.species, parents.leader, parents.fitness, *limits, self._records)

    def _scored_generation(self, parents: Parents, leaders: Array, tuning_evaluations: int) -> Generation:
        fitness, ranking = parents.fitness, np.asarray(parents.ranking)
        evaluations = len(fitness) + tuning_evaluations
        return Generation(self.generation, self._genomes, fitness, self._species, leaders, ranking, evaluations)

    def _breed(self, parents: Parents) -> Pool:
        seed = derive_seed(self.seed, "breeding", self.generation)
        return self._breeder.breed(parents, self._activations, self._records, seed)

    def _speciate_children(self, children: Pool, parents: Parents) -> None:
        settings = self._settings.species
        positions = continuing(parents.species, settings.target)
        old = parents.species.take(positions)
        if settings.representative == "best":
            self._speciate(children, parents.pool, parents.ranking[old["first"]], old)
            return
        # Children are bred species by species.
        first_children = parents.species["offspring"].cumsum()[positions] - old["offspring"]
        draws = np.array([derive_seed(self.seed, "representative", self.generation, each) for each in positions])
        self._speciate(children, children, first_children + draws % old["offspring"], old)

    def _speciate(self, pool: Pool, parents: Pool, representatives: Integers, old: Records[Species]) -> None:
        settings = self._settings.species
        group = group_by_links if settings.grouping == "linked" else group_by_representative
        self._genomes = Genomes(self.shape, pool, check=False)
        self._membership = new_integers(len(self._genomes))
        scratch = new_integers(2, len(old) + len(self._membership))
        at_random = settings.representative == "random"
        stream = stream_of(derive_seed(self.seed, "grouping", self.generation)) if at_random else _UNUSED_STREAM
        speciation = Speciation(pool, parents, representatives, self._threshold, self._membership, scratch, stream)
        living = np.zeros(group(speciation, self._records), SPECIES)
        self._species = living[: update_species(self._membership, old, living, self._next_species)]
        self._next_species = max(self._next_species, int(self._species["id"][-1]) + 1)
        if settings.target:
            self._threshold = adjusted_threshold(self._threshold, len(self._species), settings.target)

    def state(self) -> dict[str, Array]:
        """Return all that is needed to go on later, as a dict of arrays that `numpy.savez` can save.

        It holds the genomes, the species, the seed and the `population` setting, but no other settings.
        """
        counters = Counters(self.generation, self._threshold, self._next_species, self._phase, self._plateau)
        history, size = np.asarray(self._breeder.innovations.history), self._settings.population
        return arrays_of(State(self._genomes, self._membership, self._species, history, counters, self.seed, size))

    def restore(self, state: Mapping[str, Array]) -> Self:
        """Go on from a saved `state`, and return this population.

        The seed and the `population` setting come from the state, and the other settings stay as they are. If the state
        is damaged, or its networks have other inputs or outputs, this raises a `ValueError` and changes nothing.
        """
        saved = state_of(state, self.shape, self.seed, self._settings.population)
        self._adopt(self._settings.model_copy(update={"population": saved.size}))
        self.seed, self._asked = saved.seed, False
        self.generation, self._threshold, self._next_species, self._phase, self._plateau = saved.counters
        self._genomes, self._membership, self._species = saved.genomes, saved.membership, saved.species
        self._breeder = Breeder(self.shape, innovations_of(saved.innovations))
        return self


def _checked_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(32)
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral):
        raise ValueError(f"the seed must be a whole number or None, not {seed!r}")
    return int(seed)


def check_size(population: int, nodes: float, links: float) -> None:
    """Raise ValueError if a population would be too large for memory. `nodes` and `links` are per genome."""
    for name, count, most in (("links", links, MAX_FIRST_LINKS), ("nodes", nodes, MAX_FIRST_NODES)):
        if population * count > most:
            raise ValueError(
                f"a generation of {population:,} genomes would have over {most:,} {name}; lower the population"
            )
