"""The activation functions and their slopes."""

import math
from typing import Literal, get_args

from .compiling import hot

Activation = Literal["sigmoid", "tanh", "relu", "identity"]
ACTIVATIONS: tuple[Activation, ...] = get_args(Activation)
SIGMOID, TANH, RELU, IDENTITY = range(len(ACTIVATIONS))

SIGMOID_SLOPE = 4.9
VALUE_LIMIT = 1e12
"""Unbounded activations stop here, so that a recurrent loop cannot reach infinity."""


@hot
def activate(activation: int, total: float) -> float:
    if activation == TANH:
        # The C library's tanh takes three times as long as its exp.
        return 1.0 - 2.0 / (math.exp(min(2.0 * total, 60.0)) + 1.0)
    if activation == SIGMOID:
        return 1.0 / (1.0 + math.exp(min(-SIGMOID_SLOPE * total, 60.0)))
    return min(max(total, 0.0 if activation == RELU else -VALUE_LIMIT), VALUE_LIMIT)


@hot
def slope(activation: int, value: float) -> float:
    """The derivative of an activation at the point where it gave `value`."""
    if activation == TANH:
        return 1.0 - value * value
    if activation == SIGMOID:
        return SIGMOID_SLOPE * value * (1.0 - value)
    return 0.0 if activation == RELU and value <= 0.0 else 1.0
