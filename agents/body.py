"""A robot's body and motors."""

from typing import Annotated, Literal

from pydantic import Field

from ..neat.jit.compile import Array, hot
from ..neat.jit.simd import Quad, clipped, quad
from ..neat.sections import Rate, Section


class Body(Section):
    """The settings of a `Robot`, apart from its sensors."""

    radius: Annotated[float, Field(ge=1e-3, le=1e4)] = 0.2
    """The radius of the robot's round body, in metres."""
    speed: Annotated[float, Field(gt=0, le=1e5)] = 1.0
    """The robot's top speed, in metres per second."""
    turn: Annotated[float, Field(gt=0, le=100)] = 1.0
    """The robot's fastest rate of turning, in radians per second. One radian is about 57 degrees."""
    drive: Literal["wheels", "steering", "throttle"] = "wheels"
    """How the network's outputs move the robot. `wheels`: there are two outputs, left and right, each from -1 to 1.
    The robot drives at `speed` × (left + right) / 2 and turns left at `turn` × (right - left) / 2. `steering`: there
    are three outputs, left, right and forward, each from 0 to 1. It drives at `speed` × forward and turns left at
    `turn` × (left - right). `throttle`: there are two outputs, each from -1 to 1, which change the speed and the rate
    of turning. With outputs of 0 the robot keeps both.
    """
    ramp_time: Annotated[float, Field(ge=1e-3, le=1e6)] = 0.6
    """With `throttle`, the seconds in which an output of 1 brings the robot from rest to its top speed or top rate of
    turning.
    """
    motor_noise: Rate = 0.0
    """The largest random error of each motor. With 0.05, its speed is multiplied in each tick by a random number from
    0.95 to 1.05, but never passes the top speed.
    """


@hot
def motion_from(body: Body, outputs: Array, advance: Quad, turn: Quad, tick: float) -> tuple[Quad, Quad]:
    """The advance and turn that a network's outputs ask for, as fractions of the top speed and rate of turning.

    `advance` and `turn` are those of the tick before.
    """
    if body.drive == "steering":
        left, right = clipped(quad(outputs[0]), 0.0, 1.0), clipped(quad(outputs[1]), 0.0, 1.0)
        return clipped(quad(outputs[2]), 0.0, 1.0), left - right
    first, second = clipped(quad(outputs[0]), -1.0, 1.0), clipped(quad(outputs[1]), -1.0, 1.0)
    if body.drive == "wheels":
        return (first + second) / 2.0, (second - first) / 2.0
    return possible_motion(body, advance + first * (tick / body.ramp_time), turn + second * (tick / body.ramp_time))


@hot
def possible_motion(body: Body, advance: Quad, turn: Quad) -> tuple[Quad, Quad]:
    """The nearest advance and turn that the motors can give. With wheels, turning comes before speed."""
    turn = clipped(turn, -1.0, 1.0)
    if body.drive == "wheels":
        return clipped(advance, abs(turn) - 1.0, 1.0 - abs(turn)), turn
    return clipped(advance, 0.0 if body.drive == "steering" else -1.0, 1.0), turn


@hot
def motion_with_errors(body: Body, advance: Quad, turn: Quad, first: Quad, second: Quad) -> tuple[Quad, Quad]:
    """What the motors give when each is multiplied by a factor. Without wheels, one motor drives and one turns."""
    if body.drive == "wheels":
        left, right = clipped((advance - turn) * first, -1.0, 1.0), clipped((advance + turn) * second, -1.0, 1.0)
        return (left + right) / 2.0, (right - left) / 2.0
    return clipped(advance * first, -1.0, 1.0), clipped(turn * second, -1.0, 1.0)
