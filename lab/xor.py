"""The XOR problem."""

import numpy as np

from ..neat import Examples, Genome, Genomes
from ..neat.compiling import Array
from ..neat.polishing import Polished

XOR = Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
INPUTS, TARGETS = XOR.inputs, XOR.targets


def xor_fitness(genomes: Genomes, measure: str, activity: Array | None = None) -> Array:
    return as_measure(XOR.screen(genomes, activity), measure)


def as_measure(fitness: Array, measure: str) -> Array:
    """From the fitness of `Examples`, minus the squared error, to a task's."""
    return 4 + fitness if measure == "squared_error" else 1 - np.sqrt(-fitness / 4)


def from_measure(fitness: float | None, measure: str) -> float:
    """The reverse, a hair higher so that rounding cannot leave a target just unmet."""
    if fitness is None:
        return np.inf
    return (fitness - 4 if measure == "squared_error" else -4 * float(np.square(max(1 - fitness, 0)))) + 1e-12


def polish_xor(genome: Genome, steps: int, measure: str, target: float | None, limit: float) -> Polished:
    polished = XOR.polish(genome, steps, from_measure(target, measure), limit)
    return polished._replace(fitness=float(as_measure(np.array(polished.fitness), measure)))
