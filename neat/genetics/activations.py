"""The activation functions and their derivatives."""

from typing import Literal, get_args

from ..jit.compile import hot
from ..jit.simd import Quad, greater, lesser

Activation = Literal["sigmoid", "tanh", "relu", "identity", "steep_tanh"]
"""Stored genes hold positions in this list, so a new activation goes last."""
ACTIVATIONS: tuple[Activation, ...] = get_args(Activation)
SIGMOID, TANH, RELU, IDENTITY, STEEP_TANH = range(len(ACTIVATIONS))

SIGMOID_SLOPE = 4.9
STEEP_TANH_SLOPE = 4.9
VALUE_LIMIT = 1e12
"""Unbounded activations stop here, so that a recurrent loop cannot reach infinity."""


@hot
def activate(activation: int, totals: Quad) -> Quad:
    """Apply the activation with this index in `ACTIVATIONS` to four weighted sums."""
    if activation == TANH:
        return 2.0 * _logistic(totals, 2.0) - 1.0
    if activation == SIGMOID:
        return _logistic(totals, SIGMOID_SLOPE)
    if activation == STEEP_TANH:
        return 2.0 * _logistic(totals, 2 * STEEP_TANH_SLOPE) - 1.0
    return lesser(greater(totals, 0.0 if activation == RELU else -VALUE_LIMIT), VALUE_LIMIT)


@hot
def _logistic(totals: Quad, steepness: float) -> Quad:
    """1 / (1 + exp(-steepness × total)), to within 1e-12. It avoids the C library's exp, which has no SIMD form."""
    # exp(x) is exp(x / 256) squared eight times, and so near 0 six terms of its series are enough.
    x = lesser(greater(totals * (-steepness / 256), -0.16), 0.16)
    square = x * x
    power = (1.0 + x) + square * ((1 / 2 + x * (1 / 6)) + square * (1 / 24 + x * (1 / 120)))
    for _ in range(8):
        power = power * power
    return 1.0 / (1.0 + power)


@hot
def slope(activation: int, value: float) -> float:
    """The derivative of an activation at the point where it gave `value`."""
    if activation == TANH:
        return 1.0 - value * value
    if activation == SIGMOID:
        return SIGMOID_SLOPE * value * (1.0 - value)
    if activation == STEEP_TANH:
        return STEEP_TANH_SLOPE * (1.0 - value * value)
    return 0.0 if activation == RELU and value <= 0.0 else 1.0
