"""What each kind of sensor reads, in all SIMD lanes at once."""

import math
from typing import Any, NamedTuple

from ..arenas import Energy
from ..neat.jit.compile import hot, hot_call
from ..neat.jit.random import between
from ..neat.jit.simd import LANES, Mask, Quad, any_of, clipped, filled, greater, lesser, pick, quad, root, with_lane
from .geometry.polygons import gap_to_line
from .geometry.walls import Walls, faces_wall, has_inner, in_sight, in_view, ray_to_walls
from .neighbours import find_neighbours, gap_between, nearest_rival, neighbour, polygon_of, ray_to_bodies
from .sensors import Bumper, IntensitySensor, NearestSensor, RaySensor, RimSensor
from .state import BodyLanes, Parts, Scene
from .zones import lies_in, vector_to

_BUMPER_GAP = 0.01
"""A bumper is pressed by anything within this share of the robot's radius."""


class Mount(NamedTuple):
    """Where a sensor is in the arena, and which way it faces."""

    x: Quad
    y: Quad
    cos: Quad
    sin: Quad


@hot
def read_sensor(sensor: Any, scene: Scene, parts: Parts | None, seat: int, lanes: Mask, from_plugin: Quad) -> Quad:
    """One sensor's reading in each of the given SIMD lanes.

    `sensor` is a record of `SENSOR`. If it is a plug-in, `from_plugin` is what its function has just returned.
    """
    robot = scene.bodies[seat]
    if sensor.kind == "light" or sensor.kind == "robot":
        intensity = _total_intensity(sensor, scene, parts, seat, lanes)
        noise = noise_factors(robot, sensor.noise, lanes)
        return lesser(noise * sensor.gain * sensor.near * sensor.near * intensity, 1.0)
    if sensor.kind == "plug-in":
        return noise_factors(robot, sensor.noise, lanes) * sensor.gain * from_plugin
    reading, energy = filled(0.0), quad(robot.outcome.energy)
    if sensor.kind == "wall_warning" or sensor.kind == "range":
        reading = _nearness_ahead(sensor, scene, parts, seat, lanes)
    elif sensor.kind == "energy_lead":
        reading = clipped((energy - nearest_rival(scene, seat)[2]) / sensor.scale, -1.0, 1.0)
    elif sensor.kind == "energy" or sensor.kind == "low_energy":
        reading = clipped(energy / sensor.scale if sensor.kind == "energy" else 1.0 - energy / sensor.scale, 0.0, 1.0)
    elif sensor.kind == "battery":
        reading = clipped(energy / full_battery(scene.rules.energy), 0.0, 1.0)
    elif parts is not None:
        reading = _read_parts(sensor, scene, parts, seat, lanes)
    return clipped(noise_factors(robot, sensor.noise, lanes) * reading, -1.0, 1.0) if sensor.noise else reading


@hot
def _read_parts(sensor: Any, scene: Scene, parts: Parts, seat: int, lanes: Mask) -> Quad:
    robot = scene.bodies[seat]
    mount = _at_centre(sensor, robot)
    if sensor.kind == "compass":
        return mount.sin
    if sensor.kind == "bumper":
        return pick(_is_pressed(sensor, scene, parts, seat, mount, lanes), 1.0, 0.0)
    if sensor.kind == "puck" or sensor.kind == "teammate" or sensor.kind == "rival":
        return 1.0 - greater(_nearest_in_view(sensor, scene, parts, seat, mount, lanes), 0.0) / sensor.range
    role = int(sensor.role)
    if sensor.kind == "floor":
        x, y, reading = mount.x + sensor.offset * mount.cos, mount.y + sensor.offset * mount.sin, filled(0.0)
        for lane in range(LANES):
            if lanes[lane] and lies_in(parts, lane, role, robot.checkpoints[lane], x[lane], y[lane]):
                reading = with_lane(reading, lane, 1.0)
        return reading
    dx = dy = filled(0.0)
    for lane in range(LANES):
        way = vector_to(parts, lane, role, robot.checkpoints[lane], robot.x[lane], robot.y[lane])
        dx, dy = with_lane(dx, lane, way[0]), with_lane(dy, lane, way[1])
    distance = root(dx * dx + dy * dy)
    cosine = (dx * mount.cos + dy * mount.sin) / (distance + 1e-300)
    return cosine if sensor.kind == "goal" else pick((distance > 0.0) & (cosine * abs(cosine) > sensor.edge), 1.0, 0.0)


@hot
def full_battery(energy: Energy) -> float:
    return energy.capacity if energy.capacity else energy.start


@hot
def noise_factors(robot: BodyLanes, noise: float, lanes: Mask) -> Quad:
    """Random numbers from 1 - `noise` to 1 + `noise`, from the robot's own stream."""
    factors = filled(1.0)
    if noise:
        for lane in range(LANES):
            if lanes[lane]:
                factors = with_lane(factors, lane, between(robot.noise[lane], 1.0 - noise, 1.0 + noise))
    return factors


@hot
def _at_centre(sensor: RimSensor, robot: BodyLanes) -> Mount:
    cos = quad(robot.cos) * sensor.cos - quad(robot.sin) * sensor.sin
    sin = quad(robot.sin) * sensor.cos + quad(robot.cos) * sensor.sin
    return Mount(quad(robot.x), quad(robot.y), cos, sin)


@hot
def _on_rim(sensor: RimSensor, scene: Scene, robot: BodyLanes) -> Mount:
    (x, y, cos, sin), reach = _at_centre(sensor, robot), filled(scene.body.radius)
    if has_inner(scene.walls):
        # If the body overlaps a wall, the sensor moves inwards, or it could see out of a thin wall's far side.
        reach = clipped(reach + 2.0 * quad(robot.clearance), 0.0, reach)
    return Mount(x + reach * cos, y + reach * sin, cos, sin)


@hot
def _total_intensity(sensor: IntensitySensor, scene: Scene, parts: Parts | None, seat: int, lanes: Mask) -> Quad:
    mount = _on_rim(sensor, scene, scene.bodies[seat])
    a = b = c = d = filled(0.0)
    if sensor.kind == "robot":
        # Each side has a sum of its own, so that the rounding is the same when the sides change seats.
        for index in range(scene.seats):
            if index != seat:
                other = scene.bodies[index]
                one = _intensity(
                    sensor, scene.walls, mount, quad(other.x) + 0.0 * quad(other.radius), quad(other.y), lanes
                )
                a, b = (a + one, b) if index < scene.first_rival else (a, b + one)
        return a + b
    # Four partial sums are used in turn, so that an addition need not wait for the one before.
    for light in scene.lights:
        x = quad(light.x)
        if parts is not None and sensor.colour_number >= 0.0:
            x = pick(quad(light.colour) == sensor.colour_number, x, math.nan)
        a, b, c, d = b, c, d, a + _intensity(sensor, scene.walls, mount, x, quad(light.y), lanes)
    return (a + c) + (b + d)


@hot
def _intensity(sensor: IntensitySensor, walls: Walls, mount: Mount, x: Quad, y: Quad, lanes: Mask) -> Quad:
    """1 / distance² of a light or a robot, or 0 if it is out of view, behind a wall, or has NaN for its x."""
    dx, dy = x - mount.x, y - mount.y
    seen = in_view(dx, dy, mount.cos, mount.sin, sensor.edge)
    if has_inner(walls):
        seen = in_sight(walls, mount.x, mount.y, dx, dy, seen & lanes)
    return pick(seen, 1.0 / greater(dx * dx + dy * dy, sensor.near * sensor.near), 0.0)


@hot
def _nearness_ahead(sensor: RaySensor, scene: Scene, parts: Parts | None, seat: int, lanes: Mask) -> Quad:
    """The ray starts at the robot's centre, which is always free."""
    robot, start = scene.bodies[seat], 0.0 if sensor.from_centre else scene.body.radius
    lanes = lanes & (quad(robot.clearance) < sensor.range)
    if not any_of(lanes):
        return filled(0.0)
    x, y, cos, sin = _at_centre(sensor, robot)
    run = ray_to_walls(scene.walls, x, y, cos, sin, 1.001 * (start + sensor.range), lanes)
    run = greater(ray_to_bodies(scene.bodies, parts, seat, cos, sin, run, lanes) - start, 0.0)
    return pick(lanes & (run < sensor.range), 1.0 - run / sensor.range if sensor.kind == "range" else filled(1.0), 0.0)


@hot
def _nearest_in_view(sensor: NearestSensor, scene: Scene, parts: Parts, seat: int, mount: Mount, lanes: Mask) -> Quad:
    """The gap to the nearest body of the sensor's kind, up to its range."""
    first, end = scene.seats, len(scene.bodies)
    if sensor.kind != "puck":
        first_side = (seat < scene.first_rival) == (sensor.kind == "teammate")
        first, end = (0, scene.first_rival) if first_side else (scene.first_rival, scene.seats)
    least = filled(sensor.range)
    for at in range(find_neighbours(scene.bodies, parts, seat, least, lanes)):
        index = neighbour(scene.bodies, parts, seat, at)
        if first <= index < end:
            other = scene.bodies[index]
            dx, dy, gap = (
                quad(other.x) - mount.x,
                quad(other.y) - mount.y,
                gap_between(parts, scene.bodies[seat], other, least),
            )
            seen = lanes & (gap < least) & in_view(dx, dy, mount.cos, mount.sin, sensor.edge)
            if has_inner(scene.walls) and any_of(seen):
                seen = in_sight(scene.walls, mount.x, mount.y, dx, dy, seen)
            least = pick(seen, gap, least)
    return least


@hot_call
def _is_pressed(sensor: Bumper, scene: Scene, parts: Parts, seat: int, mount: Mount, lanes: Mask) -> Mask:
    robot, (x, y, cos, sin), slack = scene.bodies[seat], mount, _BUMPER_GAP * scene.body.radius
    # A move that was dropped presses the front or the back, although the robot stays clear of the wall.
    pressed = in_view(
        quad(robot.dropped) * quad(robot.cos), quad(robot.dropped) * quad(robot.sin), cos, sin, sensor.edge
    )
    lanes = lanes & (quad(robot.clearance) <= slack)
    if not any_of(lanes):
        return pressed
    pressed = pressed | faces_wall(scene.walls, x, y, scene.body.radius + slack, cos, sin, sensor.edge, lanes)
    for at in range(find_neighbours(scene.bodies, parts, seat, filled(slack), lanes)):
        other = scene.bodies[neighbour(scene.bodies, parts, seat, at)]
        touching = lanes & (gap_between(parts, robot, other, filled(slack)) <= slack)
        dx, dy = quad(other.x) - x, quad(other.y) - y
        for lane in range(LANES):
            if touching[lane] and other.corners[lane]:
                way_x, way_y = _way_to_polygon(parts, other, lane, x[lane], y[lane], slack)
                dx, dy = with_lane(dx, lane, way_x), with_lane(dy, lane, way_y)
        pressed = pressed | touching & in_view(dx, dy, cos, sin, sensor.edge)
    return pressed


@hot
def _way_to_polygon(parts: Parts, body: BodyLanes, lane: int, x: float, y: float, step: float) -> tuple[float, float]:
    """The direction in which the distance to a polygon falls fastest, which is that of its nearest point."""
    polygon, way_x, way_y = polygon_of(body, lane), 0.0, 0.0
    for dx, dy in ((step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)):
        distance = gap_to_line(parts.points, polygon, x + dx, y + dy, 0.0, 0.0)
        way_x, way_y = way_x - dx * distance, way_y - dy * distance
    return way_x, way_y
