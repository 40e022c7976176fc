"""Control tasks that score a whole generation in compiled code, so that a study of the search can afford many runs."""

import math

import numba
import numpy as np

from neatarena import neat
from neatarena.lab.problems.poles import LONG_TRIAL, Balancers, Cart
from neatarena.neat.genetics.activity import NO_ACTIVITY, add_value
from neatarena.neat.genetics.network import Networks, forward_pass, new_values
from neatarena.neat.jit.simd import filled


def _parts(genomes: neat.Genomes) -> tuple[Networks, np.ndarray, np.ndarray]:
    """The last counts the inputs while the search measures them, as a `Network` does."""
    seen = genomes.inputs_seen[0] if genomes.inputs_seen else NO_ACTIVITY
    return genomes.networks, new_values(genomes.pool), seen


@numba.njit
def _output(networks: Networks, values: np.ndarray, seen: np.ndarray, index: int) -> float:
    for slot in range(len(seen)):
        add_value(seen[slot], values[slot, 0])
    forward_pass(networks, index, values, filled(1.0) > 0.0)
    return values[networks.headers[index].inputs, 0]


def steps_balanced(genomes: neat.Genomes) -> list[int]:
    balancers, seen = Balancers(Cart(velocities=True), genomes), _parts(genomes)[2]
    return [balancers.trial(index, LONG_TRIAL, seen=seen)[0] for index in range(len(genomes))]


def calmness(genomes: neat.Genomes) -> list[float]:
    balancers, seen = Balancers(Cart(), genomes), _parts(genomes)[2]
    return [balancers.calmness(index, seen) for index in range(len(genomes))]


@numba.njit
def _swing(networks: Networks, values: np.ndarray, seen: np.ndarray, index: int, starts: np.ndarray) -> float:
    cost = 0.0
    for angle, spin in starts:
        for _ in range(200):
            values[0, 0], values[1, 0], values[2, 0] = math.cos(angle), math.sin(angle), spin
            torque = 4 * _output(networks, values, seen, index) - 2
            cost += ((angle + math.pi) % math.tau - math.pi) ** 2 + 0.1 * spin**2 + 0.001 * torque**2
            spin = min(max(spin + (15 * values[1, 0] + 3 * torque) * 0.05, -8), 8)
            angle += spin * 0.05
    return -cost / len(starts)


def pendulum(random: np.random.Generator, genomes: neat.Genomes) -> list[float]:
    """Each genome's mean return in five episodes of its own."""
    parts, starts = _parts(genomes), random.uniform([-math.pi, -1], [math.pi, 1], (len(genomes), 5, 2))
    return [_swing(*parts, index, own) for index, own in enumerate(starts)]
