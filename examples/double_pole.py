"""Balance two poles of different lengths on one cart, a benchmark from Stanley and Miikkulainen (2002).

The network sees the cart's position, the poles' angles and all three velocities. Its output pushes the cart.
Units are metres, kilograms, seconds and radians.
"""

import math

import numpy as np

from neatarena import neat
from neatarena.simulator.poles import FALLEN, FORCE, LENGTHS, TRACK, advance

STEPS = 100_000
SCALE = np.array([TRACK, 2.0, FALLEN, 2.0, FALLEN, 2.0])  # dividing by this brings each input to about ±1

# This is classic NEAT, tuned by hand. The default search needs only `population` and `network`, and no SCALE.
SETTINGS = neat.Settings.model_validate(
    {
        "algorithm": "classic",
        "population": 40,
        "network": {"hidden_activations": ["tanh"], "output_activation": "tanh"},
        # The task is symmetric, so biases can only hurt.
        "mutation": {"weights": 1, "weight_sigma": 1, "sigma_spread": 4, "difference": 0.4, "bias_rate": 0}
        | {"replace": 0.15, "initial_sigma": 2.2, "limit": 15, "add_node": 0.005},
        "selection": {"survival": 0.1, "elite_size": 1},
        "species": {"target": 1, "threshold": 100},
    }
)


def steps_balanced(genome: neat.Genome, limit: int = STEPS) -> int:
    network, state = genome.network(), np.array([0, 0, math.radians(4), 0, 0, 0])
    for step in range(limit):
        if not advance(state, FORCE * network(state / SCALE)[0], LENGTHS):
            return step
    return limit


def solve(seed: int) -> neat.Result:
    return neat.evolve(steps_balanced, 6, 1, SETTINGS, generations=1000, target=STEPS, seed=seed)


if __name__ == "__main__":
    result = solve(seed=1)
    print(f"balanced for {result.fitness:,.0f} steps after {result.evaluations:,} evaluations: {result.genome}")
