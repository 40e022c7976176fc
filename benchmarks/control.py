"""Control tasks that score a whole generation in compiled code, so that a study of the search can afford many runs."""

import itertools
import math
import sys
from pathlib import Path

import numba
import numpy as np

from neatarena import neat
from neatarena.neat.genetics.activity import ACTIVITY, add_value
from neatarena.neat.genetics.network import Networks, forward_pass, new_values
from neatarena.neat.jit.simd import filled

sys.path.append(str(Path(__file__).parent.parent / "examples"))
from double_pole import FORCE, STEPS, advance

LEANING = np.array([0, 0, math.radians(4), 0, 0, 0])
_RANGES = 2.16, 1.35, math.radians(3.6), math.radians(8.6)
_TEST_STARTS = [[*shares, 0, 0] for shares in itertools.product((-0.9, -0.5, 0, 0.5, 0.9), repeat=4)] * np.array(
    [*_RANGES, 0, 0]
)


def _parts(genomes: neat.Genomes) -> tuple[Networks, np.ndarray, np.ndarray]:
    """The last counts the inputs while the search measures them, as a `Network` does."""
    seen = genomes.inputs_seen[0] if genomes.inputs_seen else np.zeros(0, ACTIVITY)
    return genomes.networks, new_values(genomes.pool), seen


@numba.njit
def _output(networks: Networks, values: np.ndarray, seen: np.ndarray, index: int) -> float:
    for slot in range(len(seen)):
        add_value(seen[slot], values[slot, 0])
    forward_pass(networks, index, values, filled(1.0) > 0.0)
    return values[networks.headers[index].inputs, 0]


@numba.njit
def _balance(
    networks: Networks, values: np.ndarray, seen: np.ndarray, index: int, steps: int, start: np.ndarray
) -> tuple[int, float]:
    """The steps that it lasted, and how much it moved in the last 100. A network of 3 inputs sees no velocities."""
    state, motion, inputs, values[:] = start.copy(), np.zeros(100), networks.headers[index].inputs, 0
    for step in range(steps):
        for slot in range(inputs):
            values[slot, 0] = state[slot * 6 // inputs]
        if not advance(state, FORCE * (2 * _output(networks, values, seen, index) - 1)):
            return step, motion.sum()
        motion[step % 100] = abs(state[0]) + abs(state[1]) + abs(state[2]) + abs(state[3])
    return steps, motion.sum()


def steps_balanced(genomes: neat.Genomes) -> list[int]:
    parts = _parts(genomes)
    return [_balance(*parts, index, STEPS, LEANING)[0] for index in range(len(genomes))]


def calmness(genomes: neat.Genomes) -> list[float]:
    """Stanley and Miikkulainen's fitness for two poles without velocities."""
    parts = _parts(genomes)
    bouts = (_balance(*parts, index, 1000, LEANING) for index in range(len(genomes)))
    return [0.1 * steps / 1000 + (0.9 * 0.75 / motion if steps >= 100 else 0) for steps, motion in bouts]


def generalises(genome: neat.Genome) -> bool:
    """It lasts 100,000 steps, and also 1,000 steps from at least 200 of 625 other starts."""
    parts = _parts(neat.Genomes.of([genome]))
    if _balance(*parts, 0, STEPS, LEANING)[0] < STEPS:
        return False
    return sum(_balance(*parts, 0, 1000, start)[0] == 1000 for start in _TEST_STARTS) >= 200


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
