"""Evolve a network that computes XOR, with a fitness function that scores one genome at a time."""

from neatarena import neat

CASES = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0)]


def fitness(genome: neat.Genome) -> float:
    """4 for a perfect network, minus the squared error in each case."""
    network = genome.network()
    return 4 - sum((network(inputs)[0] - wanted) ** 2 for inputs, wanted in CASES)


result = neat.evolve(fitness, inputs=2, outputs=1, target=3.9, generations=300, seed=1)
print(result)
