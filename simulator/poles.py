"""Two poles on a cart, by Wieland's equations. Units are metres, kilograms, seconds and radians.

A state is the cart's position and velocity, then each pole's angle and angular velocity.
"""

import math
from typing import Any

from ..neat.genetics.activity import Activity, add_value
from ..neat.genetics.network import Networks, forward_pass
from ..neat.jit.compile import Array, Records, entry, hot, hot_call
from ..neat.jit.random import Stream, between
from ..neat.jit.simd import filled

FORCE, TRACK, FALLEN = 10.0, 2.4, math.radians(36)
"""The strongest push, how far the cart may go either way, and how far a pole may lean."""
LENGTHS = 1.0, 0.1
_CART_MASS, _GRAVITY, _CART_FRICTION, _HINGE_FRICTION = 1.0, 9.8, 5e-4, 2e-6

State = tuple[float, float, float, float, float, float]
Lengths = tuple[float, float]


@hot
def _pole(angle: float, spin: float, length: float) -> tuple[float, float, float, float]:
    """The force and the mass that it adds to the cart's, the pull on itself, and its angle's cosine."""
    mass, half, sin, cos = length / 10, length / 2, math.sin(angle), math.cos(angle)
    pull = _HINGE_FRICTION * spin / (mass * half) - _GRAVITY * sin
    return mass * (half * spin**2 * sin + 0.75 * cos * pull), mass * (1 - 0.75 * cos**2), pull, cos


@hot_call
def _rates(state: State, force: float, lengths: Lengths) -> State:
    _, speed, angle_1, spin_1, angle_2, spin_2 = state
    push_1, mass_1, pull_1, cos_1 = _pole(angle_1, spin_1, lengths[0])
    push_2, mass_2, pull_2, cos_2 = _pole(angle_2, spin_2, lengths[1])
    friction = math.copysign(_CART_FRICTION, speed) if speed else 0.0
    acceleration = (force - friction + push_1 + push_2) / (_CART_MASS + mass_1 + mass_2)
    first = -0.75 * (acceleration * cos_1 + pull_1) / (lengths[0] / 2)
    return speed, acceleration, spin_1, first, spin_2, -0.75 * (acceleration * cos_2 + pull_2) / (lengths[1] / 2)


@hot
def _plus(a: Any, k: float, b: State) -> State:
    return a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2], a[3] + k * b[3], a[4] + k * b[4], a[5] + k * b[5]


@hot
def _step(state: Array, force: float, lengths: Lengths) -> bool:
    for _ in range(2):
        a = _rates((state[0], state[1], state[2], state[3], state[4], state[5]), force, lengths)
        b = _rates(_plus(state, 0.005, a), force, lengths)
        c = _rates(_plus(state, 0.005, b), force, lengths)
        d = _rates(_plus(state, 0.01, c), force, lengths)
        moved = _plus(state, 0.01 / 6, _plus(_plus(_plus(a, 2.0, b), 2.0, c), 1.0, d))
        for at in range(6):
            state[at] = moved[at]
    return abs(state[0]) <= TRACK and abs(state[2]) <= FALLEN and abs(state[4]) <= FALLEN


@entry
def advance(state: Array, force: float, lengths: Lengths) -> bool:
    """Move on by two Runge-Kutta steps of 0.01 s. Returns False if a pole has fallen or the cart has left the track."""
    return _step(state, force, lengths)


@entry
def balance(
    networks: Networks,
    index: int,
    values: Array,
    seen: Records[Activity],
    state: Array,
    steps: int,
    lengths: Lengths,
    noise: float,
    stream: Stream,
    motion: Array,
) -> int:
    """Let a network push the cart, to the left at an output of 0 and to the right at 1. Returns the steps it lasted.

    With 3 inputs, it sees no velocities. `seen` counts the values of as many nodes as it has records.
    `motion` is left with how far the cart and the first pole were from rest in each of the last steps.
    """
    inputs = networks.headers[index].inputs
    for step in range(steps):
        for slot in range(inputs):
            values[slot, 0] = state[slot * 6 // inputs] * (between(stream, 1 - noise, 1 + noise) if noise else 1.0)
        forward_pass(networks, index, values, filled(1.0) > 0.0)
        for slot in range(len(seen)):
            add_value(seen[slot], values[slot, 0])
        if not _step(state, FORCE * (2 * min(max(values[inputs, 0], 0.0), 1.0) - 1), lengths):
            return step
        motion[step % len(motion)] = abs(state[0]) + abs(state[1]) + abs(state[2]) + abs(state[3])
    return steps
