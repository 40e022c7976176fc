"""Train a linear policy with pyribs' CMA-ES on the vector environment, until it beats the scripted `braitenberg`.

It needs `pip install gymnasium pettingzoo ribs`.
"""

import gymnasium
import numpy as np
from ribs.archives import GridArchive
from ribs.emitters import EvolutionStrategyEmitter
from ribs.schedulers import Scheduler

from neatarena import lab

POLICIES, TRIALS = 16, 16
env = gymnasium.make_vec("neatarena.lab.envs:neatarena/Arena-v0", num_envs=POLICIES * TRIALS, task="light-seeking")


def play(policies: np.ndarray, seeds: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """One episode in each world, with a policy and a seed for each. Returns their fitness and their last x."""
    weights = policies.reshape(-1, 2, 4)  # for each wheel: a weight for each of the three sensors, and a bias
    readings, _ = env.reset(seed=seeds)
    fitness, last_x, playing = np.zeros(env.num_envs), np.zeros(env.num_envs), np.ones(env.num_envs, bool)
    while playing.any():
        inputs = np.c_[readings * [10, 10, 1], np.ones(env.num_envs)]  # the light sensors read about 0.1
        readings, rewards, terminated, truncated, info = env.step(np.tanh(np.einsum("woi,wi->wo", weights, inputs)))
        fitness[playing] += rewards[playing]
        last_x[playing] = info["x"][playing]
        playing &= ~(terminated | truncated)
    return fitness, last_x


archive = GridArchive(solution_dim=8, dims=[10], ranges=[(0, 7)])
emitter = EvolutionStrategyEmitter(archive, x0=np.zeros(8), sigma0=1, ranker="obj", batch_size=POLICIES, seed=1)
scheduler = Scheduler(archive, [emitter])
to_beat = lab.evaluate("braitenberg", "light-seeking").fitness

for generation in range(1, 101):
    policies = scheduler.ask()
    # All policies of a generation play the same new trials.
    seeds = [generation * TRIALS + trial for trial in range(TRIALS)] * POLICIES
    fitness, last_x = (each.reshape(POLICIES, TRIALS).mean(axis=1) for each in play(policies.repeat(TRIALS, 0), seeds))
    scheduler.tell(fitness, last_x[:, None])

    unseen = [10**6 + world for world in range(env.num_envs)]
    scores, _ = play(np.tile(policies[fitness.argmax()], (env.num_envs, 1)), unseen)
    if scores.mean() - 3 * scores.std() / np.sqrt(len(scores)) > to_beat:
        print(f"generation {generation}: {scores.mean():.2f} on unseen trials beats braitenberg's {to_beat:.2f}")
        break
