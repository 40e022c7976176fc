"""Balance two poles of different lengths on one cart, a benchmark from Stanley and Miikkulainen (2002).

The network sees the cart's position, the poles' angles and all three velocities. Its output pushes the cart.
Units are metres, kilograms, seconds and radians.
"""

import math

import numba
import numpy as np

from neatarena import neat

STEPS = 100_000
CART_MASS, FORCE, TRACK, FALLEN = 1.0, 10.0, 2.4, math.radians(36)
POLES = ((0.1, 0.5), (0.01, 0.05))  # each pole's mass and half its length
GRAVITY, CART_FRICTION, HINGE_FRICTION = 9.8, 5e-4, 2e-6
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


@numba.njit
def rates(state: np.ndarray, force: float) -> np.ndarray:
    """How fast each number of the state changes, by Wieland's equations.

    The state is the cart's position and velocity, then each pole's angle and angular velocity.
    """
    push, mass = force - CART_FRICTION * np.sign(state[1]), CART_MASS
    for pole, (pole_mass, length) in enumerate(POLES):
        angle, spin = state[2 + 2 * pole], state[3 + 2 * pole]
        pull = HINGE_FRICTION * spin / (pole_mass * length) - GRAVITY * math.sin(angle)
        push += pole_mass * (length * spin**2 * math.sin(angle) + 0.75 * math.cos(angle) * pull)
        mass += pole_mass * (1 - 0.75 * math.cos(angle) ** 2)
    result = np.empty(6)
    result[0], result[1] = state[1], push / mass
    for pole, (pole_mass, length) in enumerate(POLES):
        angle, spin = state[2 + 2 * pole], state[3 + 2 * pole]
        pull = HINGE_FRICTION * spin / (pole_mass * length) - GRAVITY * math.sin(angle)
        result[2 + 2 * pole], result[3 + 2 * pole] = spin, -0.75 * (result[1] * math.cos(angle) + pull) / length
    return result


@numba.njit
def advance(state: np.ndarray, force: float) -> bool:
    """Move on by two Runge-Kutta steps of 0.01 s. Returns False if a pole has fallen or the cart has left the track."""
    for _ in range(2):
        a = rates(state, force)
        b = rates(state + 0.005 * a, force)
        c = rates(state + 0.005 * b, force)
        state += 0.01 / 6 * (a + 2 * b + 2 * c + rates(state + 0.01 * c, force))
    return abs(state[0]) <= TRACK and abs(state[2]) <= FALLEN and abs(state[4]) <= FALLEN


def steps_balanced(genome: neat.Genome, limit: int = STEPS) -> int:
    network, state = genome.network(), np.array([0, 0, math.radians(4), 0, 0, 0])
    for step in range(limit):
        if not advance(state, FORCE * network(state / SCALE)[0]):
            return step
    return limit


def solve(seed: int) -> neat.Result:
    return neat.evolve(steps_balanced, 6, 1, SETTINGS, generations=1000, target=STEPS, seed=seed)


if __name__ == "__main__":
    result = solve(seed=1)
    print(f"balanced for {result.fitness:,.0f} steps after {result.evaluations:,} evaluations: {result.genome}")
