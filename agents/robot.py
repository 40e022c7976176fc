"""The robot: a body with a list of sensors."""

from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field

from ..arenas.arena import MAX_ROBOTS
from .body import Body
from .sensors import IntensitySensor, RaySensor, RimSensor, Sensor, sensor_name

MAX_SENSORS = 256
_OUTPUT_NAMES = {
    "wheels": ("left wheel", "right wheel"),
    "steering": ("turn left", "turn right", "forward"),
    "throttle": ("speed up", "turn more left"),
}


@lru_cache
def paper_sensors(radius: float = 0.2) -> tuple[Sensor, ...]:
    """Dolson and Park's sensors: two light sensors and a wall warning. Their distances scale with the radius."""
    return (
        IntensitySensor(kind="light", angle=40, near=5 * radius),
        IntensitySensor(kind="light", angle=-40, near=5 * radius),
        RaySensor(kind="wall_warning", range=2.5 * radius),
    )


def _one_by_one(sensors: tuple[Sensor, ...]) -> tuple[Sensor, ...]:
    """Replace each ring or fan with its sensors."""
    single = [one for each in sensors for one in (each.one_by_one() if isinstance(each, RimSensor) else [each])]
    if len(single) > MAX_SENSORS:
        raise ValueError(f"with the rings and fans there are {len(single):,} sensors, but the limit is {MAX_SENSORS}")
    return tuple(single)


_Sensors = Annotated[tuple[Sensor, ...], Field(min_length=1, max_length=MAX_SENSORS), AfterValidator(_one_by_one)]


class Robot(Body):
    """The robot: a disc with motors and sensors."""

    count: Annotated[int, Field(ge=1, le=MAX_ROBOTS)] = 1
    """The number of robots in a team. They all run the same network, but each has its own sensors and node values."""
    sensors: _Sensors = Field(default_factory=paper_sensors)
    """The robot's sensors. Each gives the network one input, in the order of this list. The default is a light
    sensor 40 degrees to each side, and a wall warning straight ahead.
    """

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(map(sensor_name, self.sensors))

    @property
    def output_names(self) -> tuple[str, ...]:
        return _OUTPUT_NAMES[self.drive]

    @property
    def output_range(self) -> tuple[int, int]:
        """The lowest and highest output that the motors follow. An output beyond them counts as the nearer one."""
        return (0, 1) if self.drive == "steering" else (-1, 1)
