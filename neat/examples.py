"""A problem given as arrays of inputs and the outputs wanted for them."""

import numpy as np
from numpy.typing import ArrayLike

from .compiling import Array, Records
from .genome import Genome, Genomes
from .gradient import squared_error
from .polishing import Polished, descend

_RESTARTS = 20
_OUTPUTS_AT_ONCE = 4_000_000


class Examples:
    """Its fitness is minus the sum of the squared errors. A recurrent network reads the rows as a sequence."""

    repairs = 8

    def __init__(self, inputs: ArrayLike, targets: ArrayLike) -> None:
        self.inputs, self.targets = _table(inputs, "inputs"), _table(targets, "targets")
        if len(self.inputs) != len(self.targets):
            raise ValueError(f"there are {len(self.inputs)} rows of inputs, but {len(self.targets)} of targets")

    def screen(self, genomes: Genomes, activity: Records = None) -> Array:
        """The fitness of each genome."""
        if genomes.shape.outputs != self.targets.shape[1]:
            raise ValueError(f"the targets have {self.targets.shape[1]} columns for {genomes.shape.outputs} outputs")
        size = max(1, _OUTPUTS_AT_ONCE // self.targets.size)
        if len(genomes) <= size:
            errors = genomes.predict(self.inputs, activity) - self.targets
            return -(errors * errors).sum(axis=(1, 2))
        starts, fitness = genomes.pool.node_starts, []
        for first in range(0, len(genomes), size):
            part = Genomes.of(genomes[first : first + size])
            own = None if activity is None else activity[starts[first] : starts[first + len(part)]]
            fitness.append(self.screen(part, own))
        return np.concatenate(fitness)

    def polish(self, genome: Genome, steps: int = 200, target: float = np.inf) -> Polished:
        """Descend the exact gradient, until the fitness reaches the target. The result is never worse."""
        return descend(genome, self.inputs, squared_error(self.targets), steps, -target)

    def examine(self, genome: Genome) -> Array:
        return self.screen(Genomes.of([genome]))

    def activity(self, genome: Genome) -> Records:
        genomes = Genomes.of([genome])
        activity = genomes.new_activity()
        self.screen(genomes, activity)
        return activity

    def repair(self, genome: Genome, floor: Array) -> tuple[Genome, Array]:
        """A descent that ends in a local minimum begins again from new weights."""
        best, random = self.polish(genome, target=floor[0]), np.random.default_rng(0)
        for _ in range(_RESTARTS):
            if best.fitness >= floor[0]:
                break
            fresh = genome.with_parameters(random.normal(0, 0.5, len(genome.parameters)))
            best = max(best, self.polish(fresh, 100, floor[0]), key=lambda polished: polished.fitness)
        return best.genome, self.examine(best.genome)


def _table(values: ArrayLike, name: str) -> Array:
    table = np.array(values, np.float64)
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or table.size == 0 or not np.isfinite(table).all():
        raise ValueError(f"{name} must be a table of finite numbers, with a row for each example")
    return table
