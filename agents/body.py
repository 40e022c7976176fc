"""A robot's body and motors."""

from typing import Annotated, Literal

from pydantic import Field

from ..neat.jit.compile import Array, hot
from ..neat.jit.simd import Quad, clipped, quad
from ..neat.sections import Section


class Body(Section):
    """The settings of a `Robot`, apart from its sensors."""

    radius: Annotated[float, Field(ge=1e-3, le=1e4)] = 0.2
    """The radius of the robot's round body, in metres."""
    speed: Annotated[float, Field(gt=0, le=1e5)] = 1.0
    """The robot's top speed, in metres per second."""
    turn: Annotated[float, Field(gt=0, le=100)] = 1.0
    """The robot's fastest rate of turning, in radians per second. One radian is about 57 degrees."""
    drive: Literal["wheels", "steering"] = "wheels"
    """How the network's outputs move the robot. `wheels`: there are two outputs, left and right, each from -1 to 1.
    The robot drives at `speed` × (left + right) / 2 and turns left at `turn` × (right - left) / 2. `steering`: there
    are three outputs, left, right and forward, each from 0 to 1. It drives at `speed` × forward and turns left at
    `turn` × (left - right).
    """


@hot
def motion_from(body: Body, outputs: Array) -> tuple[Quad, Quad]:
    """The advance and turn that a network's outputs ask for, as fractions of the top speed and rate of turning."""
    if body.drive == "wheels":
        left, right = clipped(quad(outputs[0]), -1.0, 1.0), clipped(quad(outputs[1]), -1.0, 1.0)
        return (left + right) / 2.0, (right - left) / 2.0
    left, right = clipped(quad(outputs[0]), 0.0, 1.0), clipped(quad(outputs[1]), 0.0, 1.0)
    return clipped(quad(outputs[2]), 0.0, 1.0), left - right


@hot
def possible_motion(has_wheels: bool, advance: Quad, turn: Quad) -> tuple[Quad, Quad]:
    """The nearest advance and turn that the motors can give. With wheels, turning comes before speed."""
    turn = clipped(turn, -1.0, 1.0)
    if has_wheels:
        return clipped(advance, abs(turn) - 1.0, 1.0 - abs(turn)), turn
    return clipped(advance, 0.0, 1.0), turn
