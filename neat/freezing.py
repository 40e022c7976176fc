"""Freezing the structure during a run, so that the best genomes' weights can descend a gradient."""

from collections.abc import Callable
from dataclasses import dataclass

from .compiling import Array
from .genes import Genes, genes_at
from .genome import Genome, Genomes
from .polishing import Polished
from .settings import FreezeSettings

Polisher = Callable[[Genome, int], Polished]
"""Improves a genome's weights in at most so many steps, and gives its fitness as `tell` takes it."""

_GAIN = 0.01


@dataclass
class Plateau:
    record: float | None = None
    length: int = 0

    def reached(self, best: float, settings: FreezeSettings) -> bool:
        """Note a generation's best fitness. The count starts again after each plateau."""
        if self.record is None or best - self.record > _GAIN * abs(self.record):
            self.record, self.length = best, 0
        else:
            self.length += 1
        if settings.plateau is None or self.length < settings.plateau:
            return False
        self.length = 0
        return True


def polish_leaders(
    genomes: Genomes, fitness: Array, leaders: Array, polish: Polisher, settings: FreezeSettings
) -> tuple[Genomes, int]:
    """New genomes in which the leaders have their polished weights, and the evaluations spent. `fitness` is updated."""
    pool = genomes.pool._replace(nodes=genomes.pool.nodes.copy(), links=genomes.pool.links.copy())
    evaluations = 0
    for leader in leaders[: settings.genomes]:
        polished = polish(genomes[leader], settings.steps)
        evaluations += polished.evaluations
        if polished.fitness > fitness[leader]:
            fitness[leader] = polished.fitness
            nodes, links = genes_at(pool, leader)
            genes: Genes = polished.genome.genes
            nodes["bias"], links["weight"] = genes.nodes["bias"], genes.links["weight"]
    return Genomes(genomes.shape, pool), evaluations
