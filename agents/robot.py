"""The robot: a body with a list of sensors."""

from typing import Annotated

from pydantic import Field

from .body import Body
from .sensors import IntensitySensor, RaySensor, Sensor, sensor_name

MAX_SENSORS = 256


def paper_sensors(radius: float = 0.2) -> tuple[Sensor, ...]:
    """Dolson and Park's sensors: two light sensors and a wall warning. Their distances scale with the radius."""
    return (
        IntensitySensor(kind="light", angle=40, near=5 * radius),
        IntensitySensor(kind="light", angle=-40, near=5 * radius),
        RaySensor(kind="wall_warning", range=2.5 * radius),
    )


class Robot(Body):
    """The robot: a disc with motors and sensors. In a contest, both robots have the same body."""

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
