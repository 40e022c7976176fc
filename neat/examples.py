"""A problem given as arrays of inputs and the outputs wanted for them."""

from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from .arguments import check_type, checked_array, checked_number
from .genetics.activations import ACTIVATIONS, VALUE_LIMIT, activate
from .genetics.genome import Genome, Genomes
from .genetics.network import INPUT_LIMIT
from .jit.compile import Array
from .jit.random import fill_normal, stream_of
from .jit.simd import Quad
from .jit.sums import sum_squares
from .tuning.gradient import squared_error
from .tuning.optimizers import Polished, descend

_RESTARTS = 20
_OUTPUTS_AT_ONCE = 4_000_000
_BOTH_INFINITIES = cast(Quad, np.array([-np.inf, np.inf]))
_OUTPUT_RANGES = np.array([activate(index, _BOTH_INFINITIES) for index in range(len(ACTIVATIONS))]).round(9)
"""The lowest and highest value of each activation, all of which only ever rise."""
_ROUNDING = 1e-6
"""A target may lie this far outside the range of its output, as rescaled data often does."""


class Examples:
    """A problem that is given as a table of inputs, and the outputs that are wanted for them.

    `inputs` has the shape (rows, inputs) and `targets` has the shape (rows, outputs). A flat list counts as one column.
    A genome's fitness is -Σ (output - target)² over all rows and outputs, so 0 is perfect. A recurrent network reads
    the rows in order, as one sequence.

    Scoring raises a `ValueError` if the output activation cannot reach the targets. The default, `sigmoid`, gives only
    0 to 1, so for other targets `evolve` takes `identity` instead, unless the algorithm is `classic`.

    ```python
    from neatarena import neat

    xor = neat.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    result = neat.evolve(xor, inputs=2, outputs=1, target=-0.1, generations=300, seed=1)
    print(result.genome.predict(xor.inputs).round(1))
    ```
    """

    repairs = 8
    """How many deletions `minimize` tries to make up for by tuning, of nodes and then of links, before it stops."""

    def __init__(self, inputs: ArrayLike, targets: ArrayLike) -> None:
        self.inputs, self.targets = _table("inputs", inputs, INPUT_LIMIT), _table("targets", targets, VALUE_LIMIT)
        if len(self.inputs) != len(self.targets):
            raise ValueError(f"there are {len(self.inputs)} rows of inputs, but {len(self.targets)} of targets")
        lowest, highest = _OUTPUT_RANGES.T[:, :, None]
        too_low, too_high = self.targets.min(0) < lowest - _ROUNDING, self.targets.max(0) > highest + _ROUNDING
        self._out_of_reach = too_low | too_high
        """For each activation and each column of targets."""

    def screen(self, genomes: Genomes, activity: Array | None = None) -> Array:
        """Return the fitness of each genome, as an array of shape (genomes,).

        If `activity` from `genomes.new_activity()` is given, the values of the nodes are added to it.
        """
        check_type("genomes", genomes, Genomes, "neat.Genomes, such as neat.Genomes.of([genome])")
        self._check_outputs(genomes)
        size = max(1, _OUTPUTS_AT_ONCE // self.targets.size)
        if len(genomes) <= size:
            errors = genomes.predict(self.inputs, activity) - self.targets
            sums = np.empty(len(genomes))
            sum_squares(errors.reshape(len(genomes), self.targets.size), sums)
            return -sums
        starts, fitness = genomes.pool.node_starts, []
        for first in range(0, len(genomes), size):
            part = Genomes.of(genomes[first : first + size])
            own = None if activity is None else activity[starts[first] : starts[first + len(part)]]
            fitness.append(self.screen(part, own))
        return np.concatenate(fitness)

    def polish(self, genome: Genome, steps: int = 200, target: float = np.inf, limit: float | None = None) -> Polished:
        """Tune a genome's weights and biases by gradient descent on the squared error, as `descend` does.

        It stops after `steps` steps, or when the fitness reaches `target`. The result has the new `genome`, its
        `fitness`, and the number of `evaluations`. Weights stay within ±`limit`, and if they start within it, the
        fitness never gets worse.
        """
        self._check_outputs(Genomes.of([genome]))
        enough = -checked_number("target", target)
        return descend(genome, self.inputs, squared_error(self.targets), steps, enough, limit)

    def precise_fitness(self, genome: Genome) -> Array:
        """Return the fitness of one genome, as an array of shape (1,)."""
        return self.screen(Genomes.of([genome]))

    def activity(self, genome: Genome) -> Array:
        """Run a genome on all rows, and return the activity of its nodes, as `Genomes.new_activity` describes it."""
        genomes = Genomes.of([genome])
        activity = genomes.new_activity()
        self.screen(genomes, activity)
        return activity

    def repair(self, genome: Genome, floor: Array) -> tuple[Genome, Array]:
        """Tune a genome until its fitness reaches `floor[0]`, and return the best genome found with its fitness.

        If the descent gets stuck below that, it starts again from random weights, up to 20 times.
        """
        best, stream, draws = self.polish(genome, target=floor[0]), stream_of(0), np.empty(len(genome.parameters))
        for _ in range(_RESTARTS):
            if best.fitness >= floor[0]:
                break
            fill_normal(draws, stream)
            fresh = genome.with_parameters(0.5 * draws)
            best = max(best, self.polish(fresh, 100, floor[0]), key=lambda polished: polished.fitness)
        return best.genome, self.precise_fitness(best.genome)

    def _check_outputs(self, genomes: Genomes) -> None:
        inputs, outputs, _ = genomes.shape
        if outputs != self.targets.shape[1]:
            raise ValueError(f"the targets have {self.targets.shape[1]} columns for {outputs} outputs")
        if not self._out_of_reach.any():
            return
        columns = np.arange(outputs)
        activations = genomes.pool.nodes["activation"][genomes.pool.node_starts[:-1, None] + inputs + columns]
        failing = np.argwhere(self._out_of_reach[activations, columns])
        if len(failing):
            genome, column = failing[0]
            activation, targets = activations[genome, column], self.targets[:, column]
            lowest, highest = _OUTPUT_RANGES[activation]
            raise ValueError(
                f"the targets of output {column} run from {targets.min():.7g} to {targets.max():.7g}, but its "
                f"activation, {ACTIVATIONS[activation]}, gives only {lowest:g} to {highest:g}; "
                'set network.output_activation to "identity", or rescale the targets'
            )


def _table(name: str, values: ArrayLike, limit: float) -> Array:
    table = checked_array(name, values, limit)
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or table.size == 0:
        raise ValueError(f"{name} must be a table of finite numbers, with a row for each example")
    table.flags.writeable = False
    return table
