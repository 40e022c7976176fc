"""The robot: a disc with two wheels and a list of sensors."""

from typing import Annotated, Literal

from pydantic import Field

from ..neat.jit.compile import Array, Record, hot
from ..neat.jit.simd import Quad, clipped, quad
from ..neat.sections import Section
from .sensors import IntensitySensor, RaySensor, Sensor, sensor_name

MAX_SENSORS = 256


def paper_sensors(radius: float = 0.2) -> tuple[Sensor, ...]:
    """Dolson and Park's sensors: two light sensors and a wall warning. Their distances scale with the radius."""
    return (
        IntensitySensor(kind="light", angle=40, near=5 * radius),
        IntensitySensor(kind="light", angle=-40, near=5 * radius),
        RaySensor(kind="wall_warning", range=2.5 * radius),
    )


class Robot(Section):
    """The robot: a disc with motors and sensors. In a contest, both robots have the same body."""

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
    sensors: Annotated[tuple[Sensor, ...], Field(min_length=1, max_length=MAX_SENSORS)] = Field(
        default_factory=paper_sensors
    )
    """The robot's sensors. Each gives the network one input, in the order of this list. The default is a light
    sensor 40 degrees to each side, and a wall warning straight ahead.
    """

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(map(sensor_name, self.sensors))

    @property
    def output_names(self) -> tuple[str, ...]:
        return ("left wheel", "right wheel") if self.drive == "wheels" else ("turn left", "turn right", "forward")

    @property
    def output_range(self) -> tuple[int, int]:
        """The lowest and highest output that the motors follow. An output beyond them counts as the nearer one."""
        return (-1, 1) if self.drive == "wheels" else (0, 1)


@hot
def motion_from(body: Record, outputs: Array) -> tuple[Quad, Quad]:
    """The advance and turn that a network's outputs ask for, as fractions of the top speed and rate of turning."""
    if body.drive.wheels:
        left, right = clipped(quad(outputs[0]), -1.0, 1.0), clipped(quad(outputs[1]), -1.0, 1.0)
        return (left + right) / 2.0, (right - left) / 2.0
    left, right = clipped(quad(outputs[0]), 0.0, 1.0), clipped(quad(outputs[1]), 0.0, 1.0)
    return clipped(quad(outputs[2]), 0.0, 1.0), left - right


@hot
def possible_motion(body: Record, advance: Quad, turn: Quad) -> tuple[Quad, Quad]:
    """The nearest advance and turn that the motors can give. With wheels, turning comes before speed."""
    turn = clipped(turn, -1.0, 1.0)
    if body["drive"]["wheels"]:
        return clipped(advance, abs(turn) - 1.0, 1.0 - abs(turn)), turn
    return clipped(advance, 0.0, 1.0), turn
