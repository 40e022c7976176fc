"""The robot: a disc with two wheels and a list of sensors."""

from typing import Annotated, Literal

from pydantic import Field

from ..neat.jit.compile import Array, Record, hot
from ..neat.jit.simd import Quad, clipped, quad
from ..neat.sections import Section
from .sensors import GlowSensor, RaySensor, Sensor, sensor_name

MAX_SENSORS = 256


def paper_sensors(radius: float = 0.2) -> tuple[Sensor, ...]:
    """Two light sensors and a wall warning, their distances in proportion to the body."""
    return (
        GlowSensor(kind="light", angle=40, near=5 * radius),
        GlowSensor(kind="light", angle=-40, near=5 * radius),
        RaySensor(kind="wall_warning", range=2.5 * radius),
    )


class Robot(Section):
    radius: Annotated[float, Field(ge=1e-3, le=1e4)] = 0.2
    """Of the body, a disc."""
    speed: Annotated[float, Field(gt=0, le=1e5)] = 1.0
    """Top speed, in distance a second."""
    turn: Annotated[float, Field(gt=0, le=100)] = 1.0
    """Top rate of turn, in radians a second."""
    drive: Literal["wheels", "steering"] = "wheels"
    """The outputs: left and right wheel in [-1, 1]; or turn left, turn right and forward in [0, 1]."""
    sensors: Annotated[tuple[Sensor, ...], Field(min_length=1, max_length=MAX_SENSORS)] = Field(
        default_factory=paper_sensors
    )
    """The network's inputs, in order."""

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(map(sensor_name, self.sensors))

    @property
    def output_names(self) -> tuple[str, ...]:
        return ("left wheel", "right wheel") if self.drive == "wheels" else ("turn left", "turn right", "forward")

    @property
    def output_range(self) -> tuple[int, int]:
        """What the motors take."""
        return (-1, 1) if self.drive == "wheels" else (0, 1)


@hot
def motion_from(body: Record, outputs: Array) -> tuple[Quad, Quad]:
    """The advance and turn that a network's outputs ask for, as shares of the top rates."""
    if body.drive.wheels:
        left, right = clipped(quad(outputs[0]), -1.0, 1.0), clipped(quad(outputs[1]), -1.0, 1.0)
        return (left + right) / 2.0, (right - left) / 2.0
    left, right = clipped(quad(outputs[0]), 0.0, 1.0), clipped(quad(outputs[1]), 0.0, 1.0)
    return clipped(quad(outputs[2]), 0.0, 1.0), left - right


@hot
def possible_motion(body: Record, advance: Quad, turn: Quad) -> tuple[Quad, Quad]:
    """As near to a wish as the drive allows. With wheels, turning comes before speed."""
    turn = clipped(turn, -1.0, 1.0)
    if body["drive"]["wheels"]:
        return clipped(advance, abs(turn) - 1.0, 1.0 - abs(turn)), turn
    return clipped(advance, 0.0, 1.0), turn
