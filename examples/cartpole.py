"""Gymnasium's CartPole. It needs `pip install gymnasium`."""

import gymnasium

from neatarena import neat

environment = gymnasium.make("CartPole-v1")


def episode(genome: neat.Genome, seed: int) -> float:
    network, (observation, _) = genome.network(), environment.reset(seed=seed)
    total, done = 0.0, False
    while not done:
        observation, reward, fell, ended, _ = environment.step(int(network(observation)[0] > 0.5))
        total, done = total + float(reward), fell or ended
    return total


result = neat.evolve(lambda genome: min(episode(genome, seed) for seed in range(5)), 4, 1, target=500, seed=1)
print(result)
print("mean reward on 20 new episodes:", sum(episode(result.genome, seed) for seed in range(100, 120)) / 20)
