"""Balance a pole on a cart, in Gymnasium's CartPole environment. It needs `pip install gymnasium`."""

import gymnasium

from neatarena import neat

environment = gymnasium.make("CartPole-v1")


def episode(genome: neat.Genome, seed: int) -> float:
    """The number of steps for which the pole stays up, at most 500."""
    network = genome.network()
    observation, _ = environment.reset(seed=seed)
    total, done = 0.0, False
    while not done:
        push_right = network(observation)[0] > 0.5
        observation, reward, fell, ended, _ = environment.step(int(push_right))
        total, done = total + float(reward), fell or ended
    return total


def fitness(genome: neat.Genome) -> float:
    """The worst of five episodes, so that one lucky start is not enough."""
    return min(episode(genome, seed) for seed in range(5))


result = neat.evolve(fitness, inputs=4, outputs=1, target=500, seed=1)
print(result)
print("mean reward on 20 new episodes:", sum(episode(result.genome, seed) for seed in range(100, 120)) / 20)
