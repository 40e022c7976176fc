"""The settings of each kind of sensor. `readings.py` has the code that reads them."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
from pydantic import Field, GetCoreSchemaHandler, GetPydanticSchema, model_validator
from pydantic_core import CoreSchema, core_schema

from ..arenas.arena import COLOURS, Colour
from ..arenas.plan import Role
from ..arenas.shapes import ZoneKind
from ..neat import plugins
from ..neat.jit.compile import Records
from ..neat.jit.records import choice_dtype, struct, values_of
from ..neat.sections import Amount, Positive, Rate, Section
from .plugin_sensor import PluginSensor

Angle = Annotated[float, Field(ge=-360, le=360)]
View = Annotated[float, Field(gt=0, le=360)]
_Copies = Annotated[int, Field(ge=1, le=256)]


class RimSensor(Section):
    """A sensor that faces one way from the robot's body."""

    angle: Angle = 0.0
    """Where the sensor sits on the edge of the body, and so which way it faces, in degrees. 0 is straight ahead, 90
    is to the left and -90 is to the right.
    """
    ring: _Copies | None = Field(default=None, exclude=True)
    """Makes this many sensors, evenly spaced all round. The first is at `angle`, and the others follow anticlockwise.
    Unless you give a `view`, each sees up to where its neighbour's view begins.
    """
    fan: _Copies | None = Field(default=None, exclude=True)
    """Makes this many sensors, evenly spaced from left to right, with `angle` in the middle. Their `view` is as in a
    ring.
    """
    spread: View = Field(default=180.0, exclude=True)
    """The degrees between the first and the last sensor of a `fan`."""
    angles: Annotated[tuple[Angle, ...], Field(min_length=1, max_length=256)] | None = Field(default=None, exclude=True)
    """Makes one sensor for each of these angles, as in [-90, 0, 90]."""

    @model_validator(mode="after")
    def _is_one_group(self) -> Self:
        if sum(group is not None for group in (self.ring, self.fan, self.angles)) > 1:
            raise ValueError("give just one of ring, fan and angles")
        if self.spread != 180 and not self.fan:
            raise ValueError("spread: this is the width of a fan, so give fan too, as in {fan: 5, spread: 120}")
        if self.angles and self.angle:
            raise ValueError("angle: give either angle or angles")
        return self

    def one_by_one(self) -> list[Self]:
        """Returns the single sensors of a ring, a fan or a list of angles, or else just this one."""
        changes: dict[str, Any] = {"ring": None, "fan": None, "spread": 180.0, "angles": None}
        angles: Sequence[float] = self.angles or [self.angle]
        if count := self.ring or self.fan:
            step = 360 / count if self.ring else self.spread / max(count - 1, 1)
            steps = np.arange(count) if self.ring else (count - 1) / 2 - np.arange(count)
            angles = [round(180 - (180 - angle) % 360, 9) for angle in (self.angle + step * steps).tolist()]
            if "view" in type(self).model_fields.keys() - self.model_fields_set:
                changes["view"] = step
        return [self.model_copy(update=changes | {"angle": angle}) for angle in angles]

    @property
    def cos(self) -> float:
        return math.cos(math.radians(self.angle))

    @property
    def sin(self) -> float:
        return math.sin(math.radians(self.angle))


def _edge_of(view: float) -> float:
    """cos(view / 2), squared but with its sign kept."""
    cosine = math.sin(math.radians(90 - view / 2))  # exactly 0 for a view of 180 degrees
    return cosine * abs(cosine)


class IntensitySensor(RimSensor):
    """A `light` sensor sees the lights, and a `robot` sensor sees all other robots. Each one that is in view and not
    behind a wall adds `gain` / max(1, (distance / `near`)²) to the reading, which is at most 1. With the defaults
    and no noise, one light 2 metres away reads 0.3 / 4 = 0.075.
    """

    kind: Literal["light", "robot"]
    view: View = 180.0
    """The width of the sensor's field of view, in degrees. With 180, it sees 90 degrees to each side of the way that
    it faces.
    """
    gain: Positive = 0.3
    """What one light or robot adds to the reading when it is no further away than `near`."""
    near: Positive = 1.0
    """The distance from the sensor, in metres, up to which a light or robot reads at full strength. At twice this
    distance it reads a quarter as much.
    """
    noise: Rate = 0.05
    """The largest random error of a reading, as a fraction of it. With 0.05, each reading is multiplied by a random
    number from 0.95 to 1.05.
    """
    colour: Colour | None = None
    """The only colour of light that it sees. With null, it sees all."""

    @property
    def edge(self) -> float:
        return _edge_of(self.view)

    @property
    def colour_number(self) -> float:
        """The index of its colour, or -1 for all."""
        return COLOURS.index(self.colour) if self.colour else -1

    @model_validator(mode="after")
    def _uses_its_colour(self) -> Self:
        if self.colour and self.kind == "robot":
            raise ValueError("colour: robots have none; the kinds teammate and rival tell the sides apart")
        return self


class RaySensor(RimSensor):
    """Looks along a straight line for anything solid, and reads 0 if there is nothing within `range`. Otherwise a
    `wall_warning` reads 1, and a `range` sensor reads 1 - distance / `range`, which rises to 1 as the obstacle comes
    closer.
    """

    kind: Literal["wall_warning", "range"]
    range: Positive = 0.5
    """How far the sensor sees, in metres from the edge of the robot's body."""
    from_centre: bool = False
    """If true, the distance and the range are measured from the robot's centre instead."""
    noise: Rate = 0.0
    """The largest random error of a reading, as a fraction of it."""


class EnergySensor(Section):
    """Senses energy. `energy` reads energy / `scale`, and `low_energy` reads 1 - energy / `scale`, both kept between
    0 and 1. `energy_lead` reads (own energy - the nearest rival's) / `scale`, kept between -1 and 1.
    """

    kind: Literal["energy", "low_energy", "energy_lead"]
    scale: Positive = 10.0
    """The amount of energy that changes the reading by 1."""
    noise: Rate = 0.0
    """The largest random error of a reading, as a fraction of it."""


class BatterySensor(Section):
    """Reads 0 with no energy and 1 with a full battery. Full is `rules.energy.capacity`, or else its `start`."""

    kind: Literal["battery"]
    noise: Rate = 0.0
    """The largest random error of a reading, as a fraction of it."""


class Compass(RimSensor):
    """Reads 1 when it faces north, which is up the y axis, -1 when it faces south, and 0 for east and west. It takes
    two, at the angles 0 and 90, to tell all headings apart.
    """

    kind: Literal["compass"]
    noise: Rate = 0.0
    """The largest random error of a reading, as a fraction of it."""


class GoalSensor(RimSensor):
    """Senses the way from the robot's centre to the centre of the nearest goal, even through walls. `goal` reads the
    cosine of the angle between that way and the way that it faces: 1 straight at it, and -1 straight away. `goal_slice`
    reads 1 if that way is within its view, and 0 if not.
    """

    kind: Literal["goal", "goal_slice"]
    zone: ZoneKind = "goal"
    """The kind of zone that it looks for. With `checkpoint`, it is the next one that the robot must pass."""
    view: View = 90.0
    """The width of a `goal_slice`, in degrees."""
    noise: Rate = 0.0
    """The largest random error of a reading, as a fraction of it."""

    @property
    def edge(self) -> float:
        # A hair wider, so that no direction falls between two slices.
        return _edge_of(self.view) - 1e-12

    @property
    def role(self) -> float:
        return Role[self.zone.upper()]


class FloorSensor(RimSensor):
    """Reads 1 while it is over a zone, and 0 elsewhere."""

    kind: Literal["floor"]
    zone: ZoneKind | None = None
    """The kind of zone that it sees. With null, it sees all but checkpoints. With `checkpoint`, only the next one."""
    offset: Amount = 0.0
    """How far it is from the robot's centre towards `angle`, in metres."""
    noise: Rate = 0.0
    """The largest random error of a reading, as a fraction of it."""

    @property
    def role(self) -> float:
        return Role[self.zone.upper()] if self.zone else -1


class Bumper(RimSensor):
    """Reads 1 while its part of the robot's edge touches anything solid, and 0 otherwise."""

    kind: Literal["bumper"]
    view: View = 180.0
    """How much of the edge it covers, in degrees."""
    noise: Rate = 0.0
    """The largest random error of a reading, as a fraction of it."""

    @property
    def edge(self) -> float:
        return _edge_of(self.view) - 1e-12


class NearestSensor(RimSensor):
    """Senses the nearest `puck`, `teammate` or `rival` whose centre is in view from the robot's centre, and not behind
    a wall. It reads 1 - gap / `range`, where the gap is from edge to edge, or 0 if there is none within `range`.
    """

    kind: Literal["puck", "teammate", "rival"]
    view: View = 90.0
    """The width of the sensor's field of view, in degrees."""
    range: Positive = 2.0
    """How far the sensor sees, in metres from the edge of the robot's body."""
    noise: Rate = 0.0
    """The largest random error of a reading, as a fraction of it."""

    @property
    def edge(self) -> float:
        return _edge_of(self.view) - 1e-12


_PlainSensor = IntensitySensor | RaySensor | EnergySensor | BatterySensor
_PartsSensor = Compass | GoalSensor | FloorSensor | Bumper | NearestSensor
BuiltInSensor = Annotated[_PlainSensor | _PartsSensor, Field(discriminator="kind")]

SENSOR_MODELS = {
    kind: model
    for model in get_args(get_args(BuiltInSensor)[0])
    for kind in get_args(model.model_fields["kind"].annotation)
}
for _kind, _model in SENSOR_MODELS.items():
    plugins.register("sensor", _kind, _model, built_in=True)


def _validated(value: Any, as_built_in: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict) and value.get("kind") in plugins.names("sensor", built_in=False):
        return PluginSensor.model_validate(value)
    return value if isinstance(value, PluginSensor) else as_built_in(value)


def _serialized(sensor: Any, as_built_in: Callable[[Any], Any], options: core_schema.SerializationInfo) -> Any:
    return sensor.model_dump(mode=options.mode) if isinstance(sensor, PluginSensor) else as_built_in(sensor)


def _sensor_schema(_: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    """The kinds of plug-ins are known only once they are loaded, so they cannot be members of pydantic's union."""
    built_in = handler.generate_schema(BuiltInSensor)
    serialization = core_schema.wrap_serializer_function_ser_schema(_serialized, schema=built_in, info_arg=True)
    return core_schema.no_info_wrap_validator_function(_validated, built_in, serialization=serialization)


Sensor = Annotated[BuiltInSensor | PluginSensor, GetPydanticSchema(_sensor_schema)]


def _numbers_of(model: type[Section]) -> list[str]:
    """The names of a sensor's settings and properties that are floats or switches."""
    members = {name: member for base in model.__mro__ for name, member in vars(base).items()}
    properties = {name: member.fget for name, member in members.items() if isinstance(member, property)}
    derived = [name for name, getter in properties.items() if getter.__annotations__.get("return") is float]
    return derived + [name for name, field in model.model_fields.items() if field.annotation in (float, bool)]


_NUMBERS = {kind: _numbers_of(model) for kind, model in (SENSOR_MODELS | {"plug-in": PluginSensor}).items()}
_ALL_NUMBERS = list(dict.fromkeys(name for names in _NUMBERS.values() for name in names))
SENSOR = struct([("kind", choice_dtype(_NUMBERS)), *((name, float) for name in _ALL_NUMBERS)])
"""A sensor as compiled code sees it: its kind, and every number of every model. Those that it lacks are 0."""


@lru_cache
def sensor_records(sensors: tuple[Sensor, ...]) -> Records[Sensor]:
    """The array is shared between callers, so do not write to it."""
    return np.array([_row_of(sensor) for sensor in sensors], SENSOR)


def _row_of(sensor: Sensor) -> tuple[Any, ...]:
    kind = "plug-in" if isinstance(sensor, PluginSensor) else sensor.kind
    numbers = {name: getattr(sensor, name) for name in _NUMBERS[kind]}
    return values_of(kind, SENSOR["kind"]), *(numbers.get(name, 0.0) for name in _ALL_NUMBERS)


def needs_parts(sensor: Sensor) -> bool:
    """Whether it can be read only in a world with `Parts`."""
    return isinstance(sensor, _PartsSensor) or (isinstance(sensor, IntensitySensor) and sensor.colour is not None)


def sensor_name(sensor: Sensor) -> str:
    """Such as `light +40°` or `red light`."""
    name, angle = sensor.kind.replace("_", " "), getattr(sensor, "angle", 0.0)
    if isinstance(sensor, IntensitySensor) and sensor.colour:
        name = f"{sensor.colour} {name}"
    elif isinstance(sensor, GoalSensor | FloorSensor) and sensor.zone:
        name = f"{sensor.zone} floor" if sensor.kind == "floor" else name.replace("goal", sensor.zone)
    return name + (f" {angle:+g}°" if angle and isinstance(angle, int | float) else "")
