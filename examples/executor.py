"""Spread a slow fitness function over processes. Any `concurrent.futures` executor will do."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from neatarena import neat


def fitness(genome: neat.Genome) -> float:
    """Steer a drifting value back to 0."""
    network, value, cost = genome.network(), 1.0, 0.0
    for _ in range(50):
        value += 0.1 + network([value])[0] - 0.5
        cost += abs(value)
    return -cost


if __name__ == "__main__":
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        print(neat.evolve(fitness, inputs=1, outputs=1, target=-2, executor=executor, seed=1))
