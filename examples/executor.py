"""Spread a slow fitness function over several processes. Any executor from `concurrent.futures` can do this."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from neatarena import neat


def fitness(genome: neat.Genome) -> float:
    """A value drifts upwards, and the network must steer it back to 0. The fitness is minus the total error."""
    network, value, cost = genome.network(), 1.0, 0.0
    for _ in range(50):
        value += 0.1 + network([value])[0] - 0.5
        cost += abs(value)
    return -cost


# Each new process imports this file, and must not start evolving itself.
if __name__ == "__main__":
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        print(neat.evolve(fitness, inputs=1, outputs=1, target=-2, executor=executor, seed=1))
