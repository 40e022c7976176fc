"""The searches for diversity: our own for both objectives, and classic NEAT with novelty in the place of fitness."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import numpy as np

from ..archive.archiving import Archiver, arrays_of_scored, checked, scored_in
from ..archive.behaviours import Behaviours
from ..archive.elites import Archive, Scored
from ..archive.grid import Ranges
from ..auto.scaling import InputScale, InputStatistics
from ..breeding.children import Breeder, Parents
from ..breeding.initial import minimal_genes
from ..breeding.offspring import update_progress
from ..breeding.ranking import rank
from ..breeding.species import SPECIES
from ..classic import ClassicSearch
from ..generation import Generation, Search
from ..genetics.activations import ACTIVATIONS
from ..genetics.activity import NO_ACTIVITY
from ..genetics.arrays import Pool, Shape, pool_of, pool_size, repeated
from ..genetics.genome import Genome, Genomes
from ..genetics.innovations import innovations_of, renumber
from ..jit.compile import Array
from ..jit.random import derive_seed
from ..jit.records import as_records
from ..pruning.schedules import SCHEDULES, Phase, ScheduleInput, scale_rates
from ..settings import Algorithm, Objective, Settings
from ..state import Counters, State, arrays_of, check_innovations, saved_array
from ..tuning.freeze import Plateau, Polisher
from .units import for_raw_inputs, for_standard_inputs

KIND_KEY = "objective"
"""Only a state of these searches has this key. It holds the algorithm and the objective."""

_PARENT_SHARE = 0.4
"""For novelty, there are this many parents for each child."""
_FAVOURED_SHARE = 0.2
"""For MAP-Elites, at most this share of the elites count as the most novel, or as the fittest."""
_PRUNED_SHARE = 0.6
"""With the `adaptive` strategy, this share of the children may lose genes, and the others may gain them. It is over a
half, so that networks grow only where selection favours that."""
_FIRST_INPUTS = 4
"""How many inputs each output of the first random networks reads."""

_STRUCTURE = {"add_node": 0.03, "add_link": 0.3, "new_node": "beside", "link_sigma": 0.5}
_WEIGHTS = {"weights": 1.0, "weight_rate": 0.5, "bias_rate": 0.5, "replace": 0.02, "limit": 1e6}
_STEPS = {"weight_sigma": 0.3, "bias_sigma": 0.3, "sigma_spread": 4.0}
# The fittest brains often need large weights, but saturated neurons make a search for novelty stall.
_BY_OBJECTIVE = {"novelty": {"relative_sigma": 0.1}, "map-elites": {"relative_sigma": 0.3, "difference": 0.3}}


def _own_rates(objective: Objective) -> Settings:
    """How the `auto` algorithm mutates. One set suits any problem, since it applies to standardised inputs."""
    mutation = _STRUCTURE | _WEIGHTS | _STEPS | _BY_OBJECTIVE[objective]
    sections = {"mutation": mutation, "selection": {"crossover": 0.0}, "pruning": {"choose": "magnitude"}}
    return Settings.model_validate(sections)


class ArchiveSearch(Search):
    """A search that keeps an `Archive`. Call `record` before each `breed`."""

    def _start_archive(self) -> None:
        self._archiver = Archiver()
        self._new: Scored

    def forget(self) -> None:
        """Drop all that was learnt from earlier scores."""
        self._start_archive()

    @property
    def archive(self) -> Archive | None:
        return self._archiver.archive

    def record(self, fitness: Array, behaviours: Behaviours | None, ranges: Ranges) -> None:
        number, random = self.generation + 1, self._random("archive")
        self._new = self._archiver.add(self.genomes, fitness, behaviours, number, self.settings, ranges, random)

    def _archive_state(self) -> dict[str, Array]:
        return self._archiver.state() | {
            KIND_KEY: np.array([self.settings.algorithm, self.settings.selection.objective])
        }


def kind_of(state: Mapping[str, Array]) -> tuple[Algorithm, Objective] | None:
    """The algorithm and the objective of a state, or None if it is of a search for fitness alone."""
    if KIND_KEY not in state:
        return None
    match saved_array(state, KIND_KEY).tolist():
        case ["auto" | "classic" as algorithm, "novelty" | "map-elites" as objective]:
            return algorithm, objective
    raise ValueError("the state's objective is damaged")


class ClassicNoveltySearch(ArchiveSearch, ClassicSearch):
    """Lehman and Stanley's method: all of NEAT stays as it is, and only its scores are replaced."""

    def __init__(self, shape: Shape, settings: Settings, seed: int, ancestor: Genome | None) -> None:
        ClassicSearch.__init__(self, shape, settings, seed, ancestor)
        self._start_archive()

    def breed(
        self, fitness: Array, activity: Array | None, polish: Polisher | None, fitness_range: tuple[float, float]
    ) -> Generation:
        membership, scores = self._membership, self._archiver.scores_of(self._new, self.settings)
        bred = super().breed(scores, activity, None, (0.0, max(float(scores.max()), 1.0)))
        species = bred.species.copy()
        ranking, leaders = rank(fitness, bred.genomes.link_counts, membership, species)
        update_progress(species, ranking, fitness, self._records)
        species["stagnant"] = bred.species["stagnant"]
        return replace(bred, fitness=fitness, species=species, leaders=leaders, ranking=ranking, archive=self.archive)

    def state(self) -> dict[str, Array]:
        return super().state() | self._archive_state()

    def restore(self, saved: State, arrays: Mapping[str, Array]) -> None:
        super().restore(saved, arrays)
        self._archiver.restore(arrays, self.shape)


class DiversitySearch(ArchiveSearch):
    """Each child is a mutant of a parent. Diversity needs no species, since a new behaviour is protected anyway.

    For novelty, the parents are the most novel of the last parents and their children. For MAP-Elites they are elites.
    Each generation ends with some elites that are scored again, which shows any noise and averages it out.
    """

    def __init__(self, shape: Shape, settings: Settings, seed: int, ancestor: Genome | None) -> None:
        super().__init__(shape, settings, seed)
        self.adopt(settings)
        self._start_archive()
        self._parents: Scored | None = None
        self._scale, self._phase = InputScale(np.zeros(shape.inputs), np.ones(shape.inputs)), Phase()
        self._whole = np.zeros(1, SPECIES)
        self._whole[["id", "record", "growing", "share", "rate_scale"]] = 1, -np.inf, True, 1, 1
        genes = ancestor.genes if ancestor else minimal_genes(shape, settings.network)
        self._breeder = Breeder(shape, innovations_of(renumber(genes, shape)))
        self._descended = ancestor is not None
        self._offer(self._founders(repeated(genes, settings.population)))

    def adopt(self, settings: Settings) -> None:
        self.settings = settings
        rates = _own_rates(settings.selection.objective) if settings.algorithm == "auto" else settings
        # The parents are chosen here, so the breeder must take them all alike, and copy none unchanged.
        alike = {"survival": 1.0, "tournament": 1, "elite_size": 10**9, "keep_best": False, "interspecies": 0.0}
        self._records = as_records(rates.model_copy(update={"selection": rates.selection.model_copy(update=alike)}))
        self._activations = np.array([ACTIVATIONS.index(name) for name in settings.network.hidden_activations])

    def forget(self) -> None:
        super().forget()
        self._parents = None

    def _founders(self, pool: Pool) -> Genomes:
        """They ignore their inputs, or differ from the ancestor in proportion, since no units are known yet."""
        random, inputs = self._random("founders"), self.shape.inputs
        if self._descended:
            first_node, first_link = pool.node_starts[1], pool.link_starts[1]
            for numbers in (pool.nodes["bias"][first_node:], pool.links["weight"][first_link:]):
                numbers *= 1 + 0.1 * random.standard_normal(len(numbers))
        else:
            _draw_biases(pool, inputs, random)
        return Genomes(self.shape, pool, check=False)

    @property
    def wants_activity(self) -> bool:
        return self.generation == 0 and self.settings.algorithm == "auto"

    def breed(
        self, fitness: Array, activity: Array | None, polish: Polisher | None, fitness_range: tuple[float, float]
    ) -> Generation:
        genomes, archive, membership = self.genomes, self.archive, np.zeros(len(fitness), np.int64)
        assert archive
        if self.wants_activity:
            seen = InputStatistics.of_generation(genomes, activity) or InputStatistics.unknown(self.shape.inputs)
            self._scale = seen.scale
        self.generation += 1
        self._whole["size"], self._whole["offspring"] = len(fitness), self.settings.population
        ranking, leaders = rank(fitness, genomes.link_counts, membership, self._whole)
        update_progress(self._whole, ranking, fitness, self._records)
        self._schedule_pruning(fitness, membership, fitness_range)
        repeats = self._archiver.to_score_again(self.settings.population)
        count = self.settings.population - pool_size(repeats)
        if self.generation == 1 and not self._descended:
            children = self._random_networks(count)
        else:
            children = self._children(self._choose_parents(archive, count), count)
        pool = pool_of([for_raw_inputs(children, self._scale), repeats])
        self.genomes, species = Genomes(self.shape, pool, check=False), self._whole.copy()
        self._whole["age"] += 1
        finalists = genomes[leaders[0]], archive.elites[archive.best_by()[0]]
        scored = self.generation, genomes, fitness, species, leaders, ranking, len(fitness)
        return Generation(
            *scored, noise=archive.noise, finalists=finalists if archive.noise else finalists[:1], archive=archive
        )

    @property
    def _is_adaptive(self) -> bool:
        return self.settings.algorithm == "auto" and self.settings.pruning.strategy == "adaptive"

    def _schedule_pruning(self, fitness: Array, membership: Array, fitness_range: tuple[float, float]) -> None:
        settings = self.settings.pruning
        scored = ScheduleInput(self.seed, self.generation, self.genomes.link_counts, fitness, membership, self._whole)
        SCHEDULES["blended" if self._is_adaptive else settings.strategy](self._phase, scored, settings)
        scale_rates(self._whole, settings, fitness_range)

    def _random_networks(self, count: int) -> Pool:
        """Each output reads a few of the inputs, so that brains start small."""
        (inputs, outputs, _), random = self.shape, self._random("networks")
        genes = minimal_genes(self.shape, self.settings.network)
        renumber(genes, self.shape)
        pool, fan_in = repeated(genes, count), min(inputs, _FIRST_INPUTS)
        kept = (random.random((count * outputs, inputs)).argsort(axis=1) < fan_in).ravel()
        pool = pool._replace(links=pool.links[kept], link_starts=np.arange(count + 1) * outputs * fan_in)
        pool.links["weight"] = random.standard_normal(len(pool.links)) / math.sqrt(fan_in)
        _draw_biases(pool, inputs, random)
        return pool

    def _choose_parents(self, archive: Archive, count: int) -> Scored:
        if self.settings.selection.objective == "novelty":
            candidates = self._parents.joined(self._new) if self._parents else self._new
            scores = self._archiver.scores_of(candidates, self.settings)
            order = np.lexsort((candidates.genomes.link_counts, -scores))
            self._parents = candidates.taken(order[: math.ceil(_PARENT_SHARE * count)])
            return self._parents
        elites, random = archive.scored, self._random("parents")
        novelty = self._archiver.scores_of(elites, self.settings)
        # A third each: from the most novel, which fills the map, from the fittest, and from all.
        few = math.ceil(min(_PARENT_SHARE * count, _FAVOURED_SHARE * len(novelty)))
        groups = (
            np.argsort(-novelty, kind="stable")[:few],
            np.argsort(-elites.merit(archive.noise), kind="stable")[:few],
        )
        return elites.taken(np.concatenate([random.choice(group, count) for group in (*groups, len(novelty))]))

    def _children(self, parents: Scored, count: int) -> Pool:
        """They are for standardised inputs."""
        groups = self._whole.repeat(2 if self._is_adaptive else 1)
        groups["size"], groups["offspring"] = len(parents.fitness), count
        if self._is_adaptive:
            pruning = round(_PRUNED_SHARE * count)
            groups[["offspring", "growing", "pruning"]] = [(count - pruning, True, False), (pruning, False, True)]
        self._records["population"] = count
        pool, everyone = for_standard_inputs(parents.genomes.pool, self._scale), np.arange(len(parents.fitness))
        chosen = Parents(pool, parents.fitness, cast(Array, everyone), groups, 0, NO_ACTIVITY)
        seed = derive_seed(self.seed, "breeding", self.generation)
        return self._breeder.breed(chosen, self._activations, self._records, seed)

    def state(self) -> dict[str, Array]:
        species, counters = self._whole.copy(), Counters(self.generation, 1.0, 2, self._phase, Plateau())
        species["size"], membership = len(self.genomes), np.zeros(len(self.genomes), np.int64)
        history, size = np.asarray(self._breeder.innovations.history), self.settings.population
        own = {"scale": np.array(self._scale), "descended": np.array([self._descended])}
        own |= self._archive_state() | (arrays_of_scored("parent", self._parents) if self._parents else {})
        return arrays_of(State(self.genomes, membership, species, history, counters, self.seed, size)) | own

    def restore(self, saved: State, arrays: Mapping[str, Array]) -> None:
        self._archiver.restore(arrays, self.shape)
        self._scale = InputScale(*checked(arrays, "scale", np.float64, 2, self.shape.inputs))
        archive = self.archive
        self._descended = bool(checked(arrays, "descended", np.bool_, 1)[0])
        if len(saved.species) != 1 or (self._scale.deviations <= 0).any():
            raise ValueError("the state's species or its scale is damaged")
        if archive and "parent_nodes" in arrays:
            self._parents = scored_in(arrays, "parent", self.shape, len(archive.names))
        for breeding in filter(None, (archive and archive.scored, self._parents)):
            check_innovations(breeding.genomes, saved.innovations)
        self.generation, _, _, self._phase, _ = saved.counters
        self._whole, self._breeder = saved.species, Breeder(self.shape, innovations_of(saved.innovations))
        self._offer(saved.genomes)


def _draw_biases(pool: Pool, inputs: int, random: np.random.Generator) -> None:
    """For genomes that all have the same nodes."""
    biases = pool.nodes["bias"].reshape(pool_size(pool), -1)[:, inputs:]
    biases[:] = random.standard_normal(biases.shape)
