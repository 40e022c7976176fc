"""The robot: a disc with two wheels and a list of sensors."""

from typing import Annotated, Literal

from pydantic import Field

from ..neat.compiling import Array, Record, hot
from ..neat.settings import Section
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


@hot
def apply_outputs(robot: Record, body: Record, outputs: Array) -> None:
    """Set the motors from a network's outputs."""
    if body.drive.wheels:
        left, right = _within(outputs[0], -1.0), _within(outputs[1], -1.0)
        robot.advance, robot.turn = (left + right) / 2, (right - left) / 2
    else:
        robot.advance = _within(outputs[2], 0.0)
        robot.turn = _within(outputs[0], 0.0) - _within(outputs[1], 0.0)


@hot
def steer(robot: Record, body: Record, advance: float, turn: float) -> None:
    """Set the motors as near to a wish as the drive allows. With wheels, turning comes before speed."""
    robot.turn = _within(turn, -1.0)
    if body.drive.wheels:
        spare = 1.0 - abs(robot.turn)
        robot.advance = min(max(advance, -spare), spare)
    else:
        robot.advance = _within(advance, 0.0)


@hot
def _within(value: float, lowest: float) -> float:
    return min(max(value, lowest), 1.0)
