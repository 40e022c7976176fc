"""Each kind of sensor: its settings, and the function that reads it."""

import math
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, NamedTuple, get_args

import numpy as np
from pydantic import Field, GetCoreSchemaHandler, GetPydanticSchema
from pydantic_core import CoreSchema, core_schema

from ..neat import plugins
from ..neat.jit.compile import Records, hot
from ..neat.jit.random import between
from ..neat.jit.records import choice_dtype, struct, values_of
from ..neat.jit.simd import LANES, Mask, Quad, any_of, clipped, filled, greater, lesser, pick, quad, with_lane
from ..neat.sections import Positive, Rate, Section
from .geometry import Walls, in_sight, ray_to_disc, ray_to_walls
from .lights import LightLanes
from .plugin_sensor import PluginSensor
from .state import RobotLanes, Scene


class RimSensor(Section):
    """A sensor that sits on the edge of the robot's body and faces outwards."""

    angle: Annotated[float, Field(ge=-360, le=360)] = 0.0
    """Where the sensor sits on the edge of the body, and so which way it faces, in degrees. 0 is straight ahead, 90
    is to the left and -90 is to the right.
    """

    @property
    def cos(self) -> float:
        return math.cos(math.radians(self.angle))

    @property
    def sin(self) -> float:
        return math.sin(math.radians(self.angle))


class IntensitySensor(RimSensor):
    """A `light` sensor sees the lights, and a `robot` sensor sees the other robot. Each one that is in view and not
    behind a wall adds `gain` / max(1, (distance / `near`)²) to the reading, which is at most 1. With the defaults
    and no noise, one light 2 metres away reads 0.3 / 4 = 0.075.
    """

    kind: Literal["light", "robot"]
    view: Annotated[float, Field(gt=0, le=360)] = 180.0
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

    @property
    def edge(self) -> float:
        """cos(view / 2), squared but with its sign kept."""
        cosine = math.sin(math.radians(90 - self.view / 2))  # exactly 0 for a view of 180 degrees
        return cosine * abs(cosine)


class RaySensor(RimSensor):
    """Looks along a straight line for a wall or the other robot, and reads 0 if there is none within `range`.
    Otherwise a `wall_warning` reads 1, and a `range` sensor reads 1 - distance / `range`, which rises to 1 as the
    obstacle comes closer.
    """

    kind: Literal["wall_warning", "range"]
    range: Positive = 0.5
    """How far the sensor sees, in metres from the edge of the robot's body."""


class EnergySensor(Section):
    """Senses energy. `energy` reads energy / `scale`, and `low_energy` reads 1 - energy / `scale`, both kept between
    0 and 1. `energy_lead` reads (own energy - the other robot's) / `scale`, kept between -1 and 1.
    """

    kind: Literal["energy", "low_energy", "energy_lead"]
    scale: Positive = 10.0
    """The amount of energy that changes the reading by 1."""


BuiltInSensor = Annotated[IntensitySensor | RaySensor | EnergySensor, Field(discriminator="kind")]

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
    """The names of a sensor's settings and properties that are floats."""
    members = {name: member for base in model.__mro__ for name, member in vars(base).items()}
    properties = {name: member.fget for name, member in members.items() if isinstance(member, property)}
    derived = [name for name, getter in properties.items() if getter.__annotations__.get("return") is float]
    return derived + [name for name, field in model.model_fields.items() if field.annotation is float]


_NUMBERS = {kind: _numbers_of(model) for kind, model in (SENSOR_MODELS | {"plug-in": PluginSensor}).items()}
_ALL_NUMBERS = list(dict.fromkeys(name for names in _NUMBERS.values() for name in names))
SENSOR = struct([("kind", choice_dtype(_NUMBERS)), *((name, float) for name in _ALL_NUMBERS)])
"""A sensor as compiled code sees it: its kind, and every number of every model. Those that it lacks are 0."""


def sensor_records(sensors: Sequence[Sensor]) -> Records[Sensor]:
    return np.array([_row_of(sensor) for sensor in sensors], SENSOR)


def _row_of(sensor: Sensor) -> tuple[Any, ...]:
    kind = "plug-in" if isinstance(sensor, PluginSensor) else sensor.kind
    numbers = {name: getattr(sensor, name) for name in _NUMBERS[kind]}
    return values_of(kind, SENSOR["kind"]), *(numbers.get(name, 0.0) for name in _ALL_NUMBERS)


def sensor_name(sensor: Sensor) -> str:
    """Such as `light +40°`."""
    angle = getattr(sensor, "angle", 0.0)
    return sensor.kind.replace("_", " ") + (f" {angle:+g}°" if angle and isinstance(angle, int | float) else "")


@hot
def read_sensor(sensor: Any, scene: Scene, seat: int, lanes: Mask, from_plugin: Quad) -> Quad:
    """One sensor's reading in each of the given SIMD lanes. A robot that is alone counts as its own rival.

    `sensor` is a record of `SENSOR`. If it is a plug-in, `from_plugin` is what its function has just returned.
    """
    robot, rival = scene.robots[seat], scene.robots[len(scene.robots) - 1 - seat]
    if sensor.kind == "light" or sensor.kind == "robot":
        intensity = _total_intensity(sensor, scene, _mount(sensor, scene, robot), rival, lanes)
        return lesser(_noise(sensor, robot, lanes) * sensor.gain * sensor.near * sensor.near * intensity, 1.0)
    if sensor.kind == "wall_warning" or sensor.kind == "range":
        if not any_of(lanes & (quad(robot.clearance) < sensor.range)):
            return filled(0.0)
        run = _free_distance(scene, robot, _mount(sensor, scene, robot), rival)
        return pick(run < sensor.range, 1.0 - run / sensor.range if sensor.kind == "range" else filled(1.0), 0.0)
    energy = quad(robot.outcome.energy)
    if sensor.kind == "energy_lead":
        return clipped((energy - quad(rival.outcome.energy)) / sensor.scale, -1.0, 1.0)
    if sensor.kind == "energy" or sensor.kind == "low_energy":
        return clipped(energy / sensor.scale if sensor.kind == "energy" else 1.0 - energy / sensor.scale, 0.0, 1.0)
    return _noise(sensor, robot, lanes) * sensor.gain * from_plugin


class Mount(NamedTuple):
    """Where a rim sensor is in the arena, and which way it faces."""

    x: Quad
    y: Quad
    cos: Quad
    sin: Quad


@hot
def _mount(sensor: RimSensor, scene: Scene, robot: RobotLanes) -> Mount:
    cos = quad(robot.cos) * sensor.cos - quad(robot.sin) * sensor.sin
    sin = quad(robot.sin) * sensor.cos + quad(robot.cos) * sensor.sin
    reach = filled(scene.body.radius)
    if len(scene.walls.inner):
        # If the body overlaps a wall, the sensor moves inwards, or it could see out of a thin wall's far side.
        reach = clipped(reach + 2.0 * quad(robot.clearance), 0.0, reach)
    return Mount(quad(robot.x) + reach * cos, quad(robot.y) + reach * sin, cos, sin)


@hot
def _total_intensity(sensor: IntensitySensor, scene: Scene, mount: Mount, rival: RobotLanes, lanes: Mask) -> Quad:
    if sensor.kind == "robot":
        return _intensity(sensor, scene.walls, mount, rival, lanes) if len(scene.robots) == 2 else filled(0.0)
    # Four partial sums are used in turn, so that an addition need not wait for the one before.
    a = b = c = d = filled(0.0)
    for light in scene.lights:
        a, b, c, d = b, c, d, a + _intensity(sensor, scene.walls, mount, light, lanes)
    return (a + c) + (b + d)


@hot
def _intensity(
    sensor: IntensitySensor, walls: Walls, mount: Mount, source: RobotLanes | LightLanes, lanes: Mask
) -> Quad:
    """1 / distance² of a light or a robot, or 0 if it is out of view or behind a wall."""
    dx, dy = quad(source.x) - mount.x, quad(source.y) - mount.y
    squared, ahead = dx * dx + dy * dy, dx * mount.cos + dy * mount.sin
    # Both sides of "ahead > distance × cos(view / 2)" are squared with their signs kept, to save a root.
    seen = ahead * abs(ahead) > sensor.edge * squared
    if len(walls.inner):
        seen = in_sight(walls, mount.x, mount.y, dx, dy, seen & lanes)
    return pick(seen, 1.0 / greater(squared, sensor.near * sensor.near), 0.0)


@hot
def _noise(sensor: IntensitySensor, robot: RobotLanes, lanes: Mask) -> Quad:
    factors = filled(1.0)
    if sensor.noise:
        for lane in range(LANES):
            if lanes[lane]:
                factors = with_lane(factors, lane, between(robot.noise[lane], 1.0 - sensor.noise, 1.0 + sensor.noise))
    return factors


@hot
def _free_distance(scene: Scene, robot: RobotLanes, mount: Mount, rival: RobotLanes) -> Quad:
    """The distance from the rim to the first solid thing ahead. The ray starts at the centre, which is always free."""
    x, y = quad(robot.x), quad(robot.y)
    run = ray_to_walls(scene.walls, x, y, mount.cos, mount.sin)
    if len(scene.robots) == 2:
        run = lesser(ray_to_disc(quad(rival.x) - x, quad(rival.y) - y, scene.body.radius, mount.cos, mount.sin), run)
    return greater(run - scene.body.radius, 0.0)
