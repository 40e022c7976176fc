"""The XOR problem."""

import numpy as np

from ..neat import Genomes
from ..neat.compiling import Array

INPUTS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
TARGETS = np.array([[0.0], [1.0], [1.0], [0.0]])


def xor_fitness(genomes: Genomes, measure: str, activity: Array | None = None) -> Array:
    errors = genomes.predict(INPUTS, activity) - TARGETS
    squared = (errors * errors).sum(axis=(1, 2))
    return 4 - squared if measure == "squared_error" else 1 - np.sqrt(squared / 4)
