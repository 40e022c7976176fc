"""Each kind of sensor: its settings, and the function that reads it."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import Field

from ..neat.compiling import Array, Record, hot, struct
from ..neat.quads import Quad, filled, greater, pick, quad, total, with_place
from ..neat.settings import Positive, Rate, Section
from ..neat.streams import between
from .geometry import Walls, ray_to_walls, rays_to_discs, shaded
from .state import Scene


class RimSensor(Section):
    angle: Annotated[float, Field(ge=-360, le=360)] = 0.0
    """Where it sits on the rim and faces, in degrees to the left of straight ahead."""


class GlowSensor(RimSensor):
    """min(1, noise × Σ gain / max(1, (distance / near)²)) over the lights, or the robot, in view."""

    kind: Literal["light", "robot"]
    view: Annotated[float, Field(gt=0, le=360)] = 180.0
    """Its field of view in degrees."""
    gain: Positive = 0.3
    """The reading for one source that is near."""
    near: Positive = 1.0
    """Beyond this distance a source fades with its square."""
    noise: Rate = 0.05
    """A reading is off by up to this share."""


class RaySensor(RimSensor):
    """Something solid ahead: a warning reads 1 or 0, a range finder 1 - distance / range."""

    kind: Literal["wall_warning", "range"]
    range: Positive = 0.5
    """How far it reaches from the rim."""


class EnergySensor(Section):
    """energy / scale, 1 - energy / scale, or the lead over the other robot / scale; cut off at 0 or ±1."""

    kind: Literal["energy", "low_energy", "energy_lead"]
    scale: Positive = 10.0
    """The energy that spans the whole reading."""


Sensor = Annotated[GlowSensor | RaySensor | EnergySensor, Field(discriminator="kind")]

SENSOR_MODELS = {
    kind: model for model in get_args(get_args(Sensor)[0]) for kind in get_args(model.model_fields["kind"].annotation)
}
LIGHT, ROBOT, WALL_WARNING, RANGE, ENERGY, LOW_ENERGY, ENERGY_LEAD = range(len(SENSOR_MODELS))

_NUMBERS = ("gain", "near", "noise", "range", "scale")
SENSOR = struct(("kind", np.int64), *((name, np.float64) for name in ("cos", "sin", "edge", *_NUMBERS)))


Mount = tuple[float, float, float, float]
"""A rim sensor's x and y in the arena, and the cosine and sine of its direction."""


def sensor_records(sensors: Sequence[Sensor]) -> Array:
    rows = []
    for sensor in sensors:
        angle = math.radians(getattr(sensor, "angle", 0.0))
        edge = math.sin(math.radians(90 - getattr(sensor, "view", 0.0) / 2))
        numbers = (getattr(sensor, name, 0.0) for name in _NUMBERS)
        rows.append(
            (
                list(SENSOR_MODELS).index(sensor.kind),
                math.cos(angle),
                math.sin(angle),
                edge * abs(edge),
                *numbers,
            )
        )
    return np.array(rows, SENSOR)


def sensor_name(sensor: Sensor) -> str:
    """Such as `light +40°`."""
    angle = getattr(sensor, "angle", 0.0)
    return sensor.kind.replace("_", " ") + (f" {angle:+g}°" if angle else "")


@hot
def read_sensor(sensor: Record, scene: Scene, seat: int) -> float:
    if sensor.kind <= ROBOT:
        return _glow(sensor, scene, seat)
    if sensor.kind <= RANGE:
        run = _free_run(sensor, scene, seat)
        if run >= sensor.range:
            return 0.0
        return 1.0 if sensor.kind == WALL_WARNING else 1.0 - run / sensor.range
    energy = scene.robots[seat].outcome.energy
    if sensor.kind == ENERGY:
        return min(max(energy / sensor.scale, 0.0), 1.0)
    if sensor.kind == LOW_ENERGY:
        return min(max(1.0 - energy / sensor.scale, 0.0), 1.0)
    rival = scene.robots[len(scene.robots) - 1 - seat]
    return min(max((energy - rival.outcome.energy) / sensor.scale, -1.0), 1.0)


@hot
def _mount(sensor: Record, robot: Record, radius: float) -> Mount:
    cos = robot.cos * sensor.cos - robot.sin * sensor.sin
    sin = robot.sin * sensor.cos + robot.cos * sensor.sin
    return robot.x + radius * cos, robot.y + radius * sin, cos, sin


@hot
def _glow(sensor: Record, scene: Scene, seat: int) -> float:
    robot = scene.robots[seat]
    mount, glow = _mount(sensor, robot, scene.body.radius), filled(0.0)
    if sensor.kind == ROBOT:
        if len(scene.robots) == 2:
            xs, ys = with_place(filled(math.nan), 0, scene.robots[1 - seat].x), filled(scene.robots[1 - seat].y)
            glow = _unshaded(_glows(sensor, mount, xs, ys), mount, scene.walls, xs, ys)
    elif len(scene.walls.inner):
        for block in range(len(scene.lights)):
            xs, ys = quad(scene.lights[block].x), quad(scene.lights[block].y)
            glow += _unshaded(_glows(sensor, mount, xs, ys), mount, scene.walls, xs, ys)
    else:
        # Without the test for shadows in it, this loop stays in registers.
        for block in range(len(scene.lights)):
            glow += _glows(sensor, mount, quad(scene.lights[block].x), quad(scene.lights[block].y))
    noise = between(robot.noise, 1.0 - sensor.noise, 1.0 + sensor.noise) if sensor.noise else 1.0
    return min(1.0, noise * sensor.gain * sensor.near * sensor.near * total(glow))


@hot
def _glows(sensor: Record, mount: Mount, xs: Quad, ys: Quad) -> Quad:
    """1 / distance² for each of four sources, or 0 if it is out of view."""
    x, y, cos, sin = mount
    dx, dy = xs - x, ys - y
    squared, ahead = dx * dx + dy * dy, dx * cos + dy * sin
    # Both sides of "ahead > distance × cos(view / 2)" are squared with their signs kept, to save a root.
    in_view = ahead * abs(ahead) > sensor.edge * squared
    return pick(in_view, 1.0 / greater(squared, sensor.near * sensor.near), 0.0)


@hot
def _unshaded(glows: Quad, mount: Mount, walls: Walls, xs: Quad, ys: Quad) -> Quad:
    x, y = mount[0], mount[1]
    for place in range(4 if len(walls.inner) else 0):
        if glows[place] > 0 and shaded(walls, x, y, xs[place] - x, ys[place] - y):
            glows = with_place(glows, place, 0.0)
    return glows


@hot
def _free_run(sensor: Record, scene: Scene, seat: int) -> float:
    """The distance to the first solid thing ahead of a sensor, or at least its range."""
    robot = scene.robots[seat]
    if robot.clearance >= sensor.range:
        return sensor.range
    x, y, cos, sin = _mount(sensor, robot, scene.body.radius)
    run = ray_to_walls(scene.walls, x, y, cos, sin)
    if len(scene.robots) == 2:
        rival = scene.robots[1 - seat]
        run = min(run, rays_to_discs(filled(rival.x - x), filled(rival.y - y), scene.body.radius, cos, sin)[0])
    return run
