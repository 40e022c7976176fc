"""Making a finished genome as small as it can be without losing fitness."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from ..genetics.activity import Activity
from ..genetics.genome import Genome, Genomes
from ..jit.compile import Array, Records
from .cuts import Cut, possible_cuts, without
from .deletion import importance_of

_MEASURED_CUTS = 150
"""A large genome has only this many cuts tried out in a round: those with the least saliency."""


class Refiner(Protocol):
    """What `shrink` needs to know about a problem. `Examples` is one."""

    repairs: int
    """How many of a round's best cuts to try `repair` on before giving up."""

    def screen(self, genomes: Genomes) -> Array:
        """A quick estimate of each genome's fitness, which is used only to rank them."""
        ...

    def precise_fitness(self, genome: Genome) -> Array:
        """A precise fitness for each score that must be kept, such as one for each opponent, the main one first."""
        ...

    def activity(self, genome: Genome) -> Records[Activity]: ...

    def repair(self, genome: Genome, floor: Array) -> tuple[Genome, Array]:
        """Tune the weights until `precise_fitness` reaches `floor`, or give up. Returns the genome and that fitness."""
        ...


class ShrinkStep(NamedTuple):
    """A point on the curve of fitness against size. `as_fit` says whether it counts as fit enough."""

    genome: Genome
    fitness: float
    as_fit: bool


def shrink(genome: Genome, refiner: Refiner, floor_for: Callable[[Array], Array]) -> Iterator[ShrinkStep]:
    """Yield the genome and then ever smaller ones, down to the smallest possible.

    Those that reach the floor, the lowest acceptable fitness, come first. The rest are not tuned, and only complete the
    curve of fitness against size. `floor_for` computes the floor from the first genome's fitness. A genome is smaller
    if it has fewer hidden nodes, or as many and fewer links.
    """
    fitness = refiner.precise_fitness(genome)
    floor = floor_for(fitness)
    yield ShrinkStep(genome, float(fitness[0]), True)
    while smaller := _next_as_fit(genome, refiner, floor):
        genome, fitness = smaller
        yield ShrinkStep(genome, float(fitness[0]), True)
    while ranked := _ranked_cuts(genome, refiner, activity := refiner.activity(genome)):
        genome = without(genome, ranked[: 1 + len(ranked) // 6], activity)
        yield ShrinkStep(genome, float(refiner.precise_fitness(genome)[0]), False)


def _next_as_fit(genome: Genome, refiner: Refiner, floor: Array) -> tuple[Genome, Array] | None:
    activity = refiner.activity(genome)
    ranked = _ranked_cuts(genome, refiner, activity)
    nodes = [cut for cut in ranked if cut.kind != "link"]
    links = [cut for cut in ranked if cut.kind == "link"]
    # Nodes go first, while there are still links to take over their work.
    for cuts in (nodes, links):
        # Much of a bloated genome can go at once.
        count = len(cuts) // 4
        while count > 1:
            candidate = without(genome, cuts[:count], activity)
            if ((fitness := refiner.precise_fitness(candidate)) >= floor).all():
                return candidate, fitness
            count //= 2
        for cut in cuts[: refiner.repairs]:
            candidate, fitness = refiner.repair(without(genome, [cut], activity), floor)
            if (fitness >= floor).all():
                return candidate, fitness
    return None


def _ranked_cuts(genome: Genome, refiner: Refiner, activity: Records[Activity]) -> list[Cut]:
    """The cuts that make the genome smaller, from the least harmful to the most."""
    cuts = sorted(possible_cuts(genome), key=_saliency(genome, activity))[:_MEASURED_CUTS]
    results = {without(genome, [cut], activity): cut for cut in reversed(cuts)}
    smaller = [result for result in results if _size(result) < _size(genome)]
    if not smaller:
        return []
    batch = Genomes.of(smaller)
    return [results[smaller[index]] for index in np.lexsort((batch.link_counts, -refiner.screen(batch)))]


def _saliency(genome: Genome, activity: Records[Activity]) -> Callable[[Cut], float]:
    nodes, links = genome.genes
    ids, totals = nodes["id"].tolist(), np.asarray(activity).view(np.recarray)
    importances: dict[tuple[int, int], float] = {}
    for link in np.asarray(links[links["enabled"] == 1]).view(np.recarray):
        for key in ((ids[link.source], ids[link.target]), (ids[link.source], -1)):
            importances[key] = importances.get(key, 0.0) + importance_of(link, totals)
    return lambda cut: importances.get((cut.node, cut.target), 0.0)


def _size(genome: Genome) -> tuple[int, int]:
    return genome.hidden_count, genome.link_count
