"""Improving a genome's weights while its structure stays frozen."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import check_type, checked_array, checked_count, checked_number, checked_seed
from ..genetics.arrays import MAX_WEIGHT
from ..genetics.genome import Genome, Genomes
from ..jit.compile import Array
from .gradient import Loss, loss_gradient
from .lbfgs import visited_points

_WEIGHT_LIMIT = 30.0
_LARGEST_BATCH = 1_000_000
_FULL_COVARIANCE = 100
"""Beyond this many parameters, CMA-ES adapts only a step size for each."""


class Polished(NamedTuple):
    """The result of tuning a genome's weights."""

    genome: Genome
    """The genome with the best weights that were found."""
    fitness: float
    """Its fitness, where higher is better. After `descend`, this is minus the loss."""
    evaluations: int
    """The work that was done. Each step counts as two: one pass forwards and one pass backwards."""


def descend(
    genome: Genome, rows: ArrayLike, loss: Loss, steps: int = 200, enough: float = -np.inf, limit: float | None = None
) -> Polished:
    """Tune a genome's weights and biases by gradient descent (L-BFGS). Its nodes and links stay as they are.

    - `rows` are the inputs, of shape (rows, inputs).
    - `loss` takes the outputs, of shape (rows, outputs). It returns the number to minimise, and the derivative of that
      number by each output, in the same shape as the outputs.
    - The descent stops after `steps` steps, when the loss is `enough` or less, or when it no longer improves.
    - Weights and biases stay within ±`limit`. By default that is 30, or the genome's largest if that is more.

    The result has the best `genome`, its `fitness` (minus the loss), and the number of `evaluations`.

    ```python
    from neatarena import neat

    def loss(outputs):
        errors = outputs - [[1.0], [3.0]]
        return (errors**2).sum(), 2 * errors

    line = neat.Genome.build(1, 1, [neat.Node(1, 0.0, "identity")], [neat.Link(0, 1, 0.0)])
    print(neat.descend(line, [[0.0], [1.0]], loss).genome.parameters.round(3))  # [2. 1.]
    ```
    """
    check_type("genome", genome, Genome, "a neat.Genome")
    check_type("loss", loss, Callable, "a function")
    steps, enough = checked_count("steps", steps), checked_number("enough", enough)
    table, start = Genomes.of([genome]).checked_rows(rows), genome.parameters
    if limit is None:
        # Unbounded weights would buy the last digits of the loss with a knife-edge network.
        limit = max(_WEIGHT_LIMIT, float(np.abs(start).max()))
    if checked_number("limit", limit) <= 0:
        raise ValueError(f"limit must be above 0, not {limit}")

    def objective(parameters: Array) -> tuple[float, Array]:
        return loss_gradient(genome.with_parameters(parameters), table, loss)

    points = visited_points(objective, start, min(limit, MAX_WEIGHT))
    best, evaluations = next(points), 2
    if best.value == math.inf:
        raise ValueError("the loss is inf at the genome's own weights, so it has no gradient to follow")
    while best.value > enough and evaluations < 2 * steps and (point := next(points, None)):
        evaluations += 2
        if point.value < best.value:
            best = point
    return Polished(genome.with_parameters(best.position), -best.value, evaluations)


def search(genome: Genome, fitness: Callable[[Genomes], ArrayLike], size: int, seed: int) -> Iterator[Genome]:
    """Tune a genome's weights and biases by CMA-ES, a random search that needs no gradient.

    In each round, `fitness` gets `size` variations of the genome as `Genomes`, and returns a number for each, where
    higher is better. The search then yields its best guess so far. That is the centre of the search, not the variation
    that scored best, and it has not been scored itself. Take as many rounds as you want; the search ends by itself only
    when it can make no more progress. The same `seed` gives the same guesses.

    ```python
    from itertools import islice
    from neatarena import neat

    examples = neat.Examples([0.0, 1.0], [1.0, 3.0])
    line = neat.Genome.build(1, 1, [neat.Node(1, 0.5, "identity")], [neat.Link(0, 1, 1.0)])
    *_, best = islice(neat.search(line, examples.screen, size=12, seed=1), 50)
    print(best.parameters.round(1))  # [2. 1.]
    ```
    """
    check_type("genome", genome, Genome, "a neat.Genome")
    check_type("fitness", fitness, Callable, "a function")
    return _guesses(genome, fitness, checked_count("size", size, 2, _LARGEST_BATCH), checked_seed(seed))


def _guesses(genome: Genome, fitness: Callable[[Genomes], ArrayLike], size: int, seed: int) -> Iterator[Genome]:
    from cmaes import CMA, SepCMA

    start = genome.parameters
    # Weights of very different sizes each move in proportion.
    scale = np.abs(start) + 0.25 * max(float(np.abs(start).mean()), 0.1)

    def moved(step: Array) -> Genome:
        return genome.with_parameters((start + scale * step).clip(-MAX_WEIGHT, MAX_WEIGHT))

    strategy = CMA if len(start) <= _FULL_COVARIANCE else SepCMA
    optimiser = strategy(np.zeros(len(start)), 0.15, seed=seed % 2**32, population_size=size)
    while True:
        steps = [optimiser.ask() for _ in range(size)]
        scores = checked_array("fitness", fitness(Genomes.of([moved(step) for step in steps])))
        if scores.shape != (size,):
            raise ValueError(f"the fitness function must return one number for each of its {size} genomes")
        optimiser.tell(list(zip(steps, -scores, strict=True)))
        yield moved(optimiser.mean)
        if optimiser.should_stop():
            return
