"""Three Gymnasium tasks that played no part in designing the default search, beside neat-python and genoxide.

Each system runs at its defaults for 6,000 evaluations of one episode, and the network that it returns is scored on
100 new episodes. Acrobot and the mountain car evolve on compiled copies of their equations, which are far quicker,
and are scored on the real environments. LunarLander needs `pip install "gymnasium[box2d]"`.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import gymnasium
import neat as neat_python
import numba
import numpy as np
from peer_robots import stock_config

from neatarena import neat

POPULATION, GENERATIONS = 150, 40

Network = Callable[[Sequence[float]], Sequence[float]]
"""Its outputs are from 0 to 1."""
Fitness = Callable[[Network], float]


@numba.njit
def acrobot_rates(state: np.ndarray, torque: float) -> np.ndarray:
    """Sutton and Barto's equations, with Gymnasium's masses and lengths put in."""
    upper, lower, upper_spin, lower_spin = state
    inertia, coupling, swing = 3.5 + math.cos(lower), 1.25 + math.cos(lower) / 2, math.sin(lower) / 2
    lower_pull = 4.9 * math.sin(upper + lower)
    upper_pull = 14.7 * math.sin(upper) + lower_pull - swing * lower_spin * (lower_spin + 2 * upper_spin)
    push = torque + coupling / inertia * upper_pull - swing * upper_spin**2 - lower_pull
    lower_rate = push / (1.25 - coupling**2 / inertia)
    return np.array([upper_spin, lower_spin, -(coupling * lower_rate + upper_pull) / inertia, lower_rate])


@numba.njit
def acrobot_step(state: np.ndarray, torque: float) -> bool:
    """Returns whether the tip is high enough."""
    a = acrobot_rates(state, torque)
    b = acrobot_rates(state + 0.1 * a, torque)
    c = acrobot_rates(state + 0.1 * b, torque)
    state += 0.2 / 6 * (a + 2 * b + 2 * c + acrobot_rates(state + 0.2 * c, torque))
    for index, most in ((2, 4 * math.pi), (3, 9 * math.pi)):
        state[index] = min(max(state[index], -most), most)
    return -math.cos(state[0]) - math.cos(state[0] + state[1]) > 1


def largest(outputs: Sequence[float]) -> int:
    return outputs.index(max(outputs))


def acrobot(network: Network, seed: int) -> float:
    state = np.random.default_rng(seed).uniform(-0.1, 0.1, 4)
    for step in range(500):
        upper, lower, *spins = state.tolist()
        seen = [math.cos(upper), math.sin(upper), math.cos(lower), math.sin(lower), *spins]
        if acrobot_step(state, largest(network(seen)) - 1.0):
            return -step
    return -500


def mountain_car(network: Network, seed: int) -> float:
    place, speed, reward = np.random.default_rng(seed).uniform(-0.6, -0.4), 0.0, 0.0
    for _ in range(999):
        force = 2 * network([place, speed])[0] - 1
        speed = min(max(speed + 0.0015 * force - 0.0025 * math.cos(3 * place), -0.07), 0.07)
        place, reward = place + speed, reward - 0.1 * force**2
        if place <= -1.2:
            place, speed = -1.2, 0.0
        if place >= 0.45:
            return reward + 100
    return reward


environment_of = cache(gymnasium.make)


def episode(name: str, network: Network, seed: int) -> float:
    environment, total, ended = environment_of(name), 0.0, False
    is_discrete, (seen, _) = (
        isinstance(environment.action_space, gymnasium.spaces.Discrete),
        environment.reset(seed=seed),
    )
    while not ended:
        outputs = network(seen.tolist())
        seen, reward, *ends, _ = environment.step(largest(outputs) if is_discrete else 2 * np.float32(outputs) - 1)
        total, ended = total + reward, any(ends)
    return total


class Task(NamedTuple):
    name: str
    inputs: int
    outputs: int
    quick_episode: Callable[[Network, int], float] | None = None


TASKS = {
    "acrobot": Task("Acrobot-v1", 6, 3, acrobot),
    "mountain-car": Task("MountainCarContinuous-v0", 2, 1, mountain_car),
    "lunar-lander": Task("LunarLander-v3", 8, 4),
}


def ours(task: Task, fitness: Fitness, seed: int) -> Network:
    """One generation fewer pays for the scores with which it checks its winner."""
    result = neat.evolve(
        lambda genome: fitness(genome.network()),
        task.inputs,
        task.outputs,
        generations=GENERATIONS - 1,
        seed=seed,
        progress=False,
    )
    assert result.evaluations <= POPULATION * GENERATIONS
    return result.genome.network()


def by_neat_python(task: Task, fitness: Fitness, seed: int) -> Network:
    config = stock_config(POPULATION, task.inputs, task.outputs, False, "sigmoid", seed)

    def score(genomes: list[tuple[int, neat_python.DefaultGenome]], _: object) -> None:
        for _, genome in genomes:
            genome.fitness = fitness(neat_python.nn.FeedForwardNetwork.create(genome, config).activate)

    winner = neat_python.Population(config).run(score, GENERATIONS)
    return neat_python.nn.FeedForwardNetwork.create(winner, config).activate


def by_genoxide(task: Task, fitness: Fitness, seed: int) -> Network:
    import genoxide

    def network_of(genome: genoxide.neat.Network) -> Network:
        activate = genome.feed_forward().activate
        return lambda seen: list(activate(seen))

    search = genoxide.Neat(task.inputs, task.outputs, population_size=POPULATION, seed=seed)
    result = search.run(lambda genome: fitness(network_of(genome)), evaluations=POPULATION * GENERATIONS)
    return network_of(result.best_genome)


SYSTEMS = {"": ours, "-neat-python": by_neat_python, "-genoxide": by_genoxide}


def mean_return(task_name: str, system: str, seed: int) -> dict[str, float]:
    task, episodes = TASKS[task_name], itertools.count(1_000_000 * seed)

    def fitness(network: Network) -> float:
        number = next(episodes)
        return task.quick_episode(network, number) if task.quick_episode else episode(task.name, network, number)

    network = SYSTEMS[system](task, fitness, seed)
    return {"return on new episodes": np.mean([episode(task.name, network, number) for number in range(100)])}
