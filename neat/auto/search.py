"""One generation of the default search: measure, learn, perhaps start a round, and draw the children."""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from ..breeding.offspring import update_progress
from ..breeding.ranking import rank
from ..breeding.species import SPECIES
from ..generation import Generation
from ..genetics.arrays import Genes, Shape, genes_at, pool_of
from ..genetics.genome import Genome, Genomes
from ..jit.compile import Array
from ..jit.records import copies_of
from ..settings import Settings
from ..state import State
from ..tuning.freeze import Polisher
from .gaussian import Draws
from .lineage import Lineage
from .measuring import MeasuringSearch, blank_species
from .rounds import Direction, Rounds, species_count, starts_a_round
from .scaling import InputScale
from .state import AutoState, LastGeneration, auto_arrays, auto_state_of

BREEDING_SHARES = 0.05, 0.3
"""The share of a species that it learns from when fitness has no noise, and when fitness is mostly noise."""
EVEN_SHARE = 0.75
"""This part of the children is shared evenly among the species, and the rest by how many of the best each has."""
_NOISE_MEMORY = 15
"""The estimate of the noise is a mean over about this many generations."""


class AutoSearch(MeasuringSearch):
    """The first genome of every generation but the first is the last one's best. The others are drawn anew."""

    def __init__(self, shape: Shape, settings: Settings, seed: int, ancestor: Genome | None) -> None:
        super().__init__(shape, settings, seed, ancestor)
        self._rounds = Rounds(descended=ancestor is not None, next_number=self._genes_of_founders)
        self._last, self._whole = LastGeneration(0.0, 0.0, 0.0), blank_species(1)
        self._lineages: list[Lineage] = []
        self._draws: list[Draws] = []

    def breed(
        self, fitness: Array, activity: Array | None, polish: Polisher | None, fitness_range: tuple[float, float]
    ) -> Generation:
        genomes, species, self.generation = self.genomes, self._species, self.generation + 1
        ranking, leaders = rank(fitness, genomes.link_counts, self._membership, species)
        update_progress(species, ranking, fitness, self._records)
        # Squares of the very largest fitness values would overflow.
        bounded, is_noisy, noisiness = fitness.clip(-1e150, 1e150), False, 0.0
        self._measure_inputs(activity)
        if self.generation == 1:
            self._lineages = [Lineage.of(self._first_design(bounded, self._rounds.descended))]
            self._lineages[0].progress.levels.append(float(np.median(bounded)))
        else:
            is_noisy = self._measure_noise(bounded)
            noisiness = min(1.0, 2 * math.sqrt(self._rounds.noise_variance) / (float(bounded.std()) + 1e-300))
            self._learn(bounded, noisiness)
        self._last = LastGeneration(float(bounded[leaders[0]]), float(bounded.mean()), noisiness)

        leader, scheduled = self._rounds.leader(self._lineages), self._scheduled_direction(bounded, self._whole)
        finalists = self._finalists(leader, int(ranking[species["first"][leader]] if is_noisy else leaders[0]))
        scored, elite_species = copies_of(species), int(species["id"][self._membership[leaders[0]]])
        if starts_a_round(self.generation):
            self._start_round(leader, scheduled)
        self._allot_children(elite_species)
        self._draw_children(genes_at(genomes.pool, leaders[0]))
        self._note_children(scored)
        noise = math.sqrt(self._rounds.noise_variance)
        return Generation(self.generation, genomes, fitness, scored, leaders, ranking, len(fitness), noise, finalists)

    def _rescale(self, earlier: InputScale) -> None:
        for lineage in self._lineages:
            lineage.rescale(earlier, self._scale)

    def _measure_noise(self, fitness: Array) -> bool:
        """Any change in the fitness of the genome that was kept is noise. Returns whether there was one.

        Where a whole generation shares its trials, their luck moves all genomes alike, and that part does not count.
        """
        rounds, last = self._rounds, self._last
        change, shift = float(fitness[0]) - last.best_fitness, float(fitness.mean()) - last.mean_fitness
        is_noisy = abs(change) > 1e-12 * abs(last.best_fitness)
        # The best genome was also the luckiest, typically by two deviations.
        deviation = min(abs(change), abs(change - shift)) / 2 if is_noisy else 0.0
        rounds.noise_variance += (deviation**2 - rounds.noise_variance) / min(self.generation - 1, _NOISE_MEMORY)
        return is_noisy

    def _learn(self, fitness: Array, noisiness: float) -> None:
        """The noisier the fitness, the more members each species averages over."""
        share = BREEDING_SHARES[0] + (BREEDING_SHARES[1] - BREEDING_SHARES[0]) * noisiness
        among_best, first = fitness >= np.sort(fitness)[int(len(fitness) * (1 - max(share, 0.1)))], 1
        overall, shares = np.count_nonzero(among_best) / len(fitness), []
        for lineage, draws in zip(self._lineages, self._draws, strict=True):
            members, first = slice(first, first + len(draws.normals)), first + len(draws.normals)
            lineage.learn(draws, fitness[members], share, self.shape.inputs)
            shares.append(np.count_nonzero(among_best[members]) / len(draws.normals) / overall)
        self._species["share"] += (shares - self._species["share"]) / 2
        self._species["age"] += 1

    def _finalists(self, leader: int, best: int) -> tuple[Genome, ...]:
        if self.generation == 1:
            return (self.genomes[best],)
        lineage = self._lineages[leader]
        return self.genomes[best], self._genome_of(lineage.structure, lineage.centre)

    def _start_round(self, winner: int, scheduled: Direction) -> None:
        rounds, lineages, room = self._rounds, self._lineages, species_count(self.settings.population)
        survivor = rounds.survivor(lineages, winner) if room > 2 else None
        others, own_choice = [] if survivor is None else [survivor], rounds.close(lineages, winner, survivor)
        direction = own_choice if self.settings.pruning.strategy == "adaptive" else scheduled
        challengers = rounds.challengers(
            lineages[winner], room - 1 - len(others), direction, self.shape, self.settings, self._random("structure")
        )
        self._lineages = [lineages[winner], *challengers, *(lineages[index] for index in others)]
        parts = self._species[[winner]], self._new_species(len(challengers)), self._species[others]
        self._species = np.concatenate(parts, dtype=SPECIES)
        self._species["share"], (self._species["growing"], self._species["pruning"]) = 1, direction

    def _allot_children(self, elite_species: int) -> None:
        """Every species gets at least one. The best genome stays too, in its own species or else in the first."""
        children = self.settings.population - 1
        self._species, self._lineages = self._species[:children], self._lineages[:children]
        species = self._species
        claims = species["share"] + 1e-9
        shares = EVEN_SHARE / len(species) + (1 - EVEN_SHARE) * claims / claims.sum()
        due = [round(each) for each in (shares.cumsum() * (children - len(species))).tolist()]
        species["offspring"] = [1 + end - start for start, end in pairwise([0, *due])]
        drawn = np.arange(len(species)).repeat(species["offspring"])
        self._membership = np.concatenate([[(species["id"] == elite_species).argmax()], drawn])
        species["size"] = np.bincount(self._membership)
        species["first"] = species["size"].cumsum() - species["size"]

    def _draw_children(self, elite: Genes) -> None:
        random, pools, self._draws = self._random("sampling"), [], []
        for lineage, count in zip(self._lineages, self._species["offspring"].tolist(), strict=True):
            self._draws.append(lineage.draw(count, self._last.noisiness, random))
            pools.append(self._scale.pool_of(lineage.structure, lineage.gaussian.samples(self._draws[-1])))
        self._offer(Genomes(self.shape, pool_of([elite, *pools]), check=False))

    def _note_children(self, scored: Array) -> None:
        """In a scored generation's species, these fields tell of the next one. New species count with their parent."""
        sizes = dict(self._species[["id", "size"]].tolist())
        scored["offspring"] = [sizes.pop(each, 0) for each in scored["id"].tolist()]
        scored["offspring"][scored["id"] == self._species["id"][0]] += sum(sizes.values())
        scored["growing"], scored["pruning"] = self._species[["growing", "pruning"]][0].item()

    def state(self) -> dict[str, Array]:
        own = AutoState(self._rounds, self._last, self._lineages, self._inputs, self._whole)
        return self._shared_state() | auto_arrays(own)

    def restore(self, saved: State, arrays: Mapping[str, Array]) -> None:
        self._rounds, self._last, self._lineages, inputs, self._whole = auto_state_of(arrays, saved)
        self._restore_shared(saved, inputs)
        if self.generation == 0:
            self._offer(saved.genomes)
        else:
            self._draw_children(genes_at(saved.genomes.pool, 0))
