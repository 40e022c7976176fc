"""Finding the robots and pucks near a body, and measuring the way to them.

Among a few bodies, all count as near. A crowd is kept in a grid, as sets of bits with one bit for each body:
`Parts.strips[lane, axis, i]` has the bodies in the first i columns (axis 0) or rows (axis 1). The bodies in any block
of cells then follow from four of these sets, however large the block is.
"""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ..neat.jit.compile import Records, hot, hot_call
from ..neat.jit.simd import LANES, Mask, Quad, any_of, clipped, filled, lesser, pick, quad, root, with_lane
from .geometry.capsules import ray_to_disc
from .geometry.polygons import Polygon, gap_to_line, ray_to_polygon
from .state import BodyLanes, Parts, Scene

FEW_BODIES = 16
STRIPS = 32
"""The number of columns in the grid, and of rows."""
BITS = 64

_ONE = np.uint64(1)


@hot_call
def sort_into_grid(bodies: Records[BodyLanes], parts: Parts, lanes: Mask) -> None:
    strips = parts.strips
    for lane in range(LANES):
        if not lanes[lane]:
            continue
        for word in range(strips.shape[3]):
            for strip in range(STRIPS + 1):
                strips[lane, 0, strip, word] = strips[lane, 1, strip, word] = 0
            for index in range(word * BITS, min(len(bodies), (word + 1) * BITS)):
                column, row = _strip_of(parts, quad(bodies[index].x)), _strip_of(parts, quad(bodies[index].y))
                strips[lane, 0, int(column[lane]) + 1, word] |= _ONE << np.uint64(index % BITS)
                strips[lane, 1, int(row[lane]) + 1, word] |= _ONE << np.uint64(index % BITS)
            for strip in range(STRIPS):
                strips[lane, 0, strip + 1, word] |= strips[lane, 0, strip, word]
                strips[lane, 1, strip + 1, word] |= strips[lane, 1, strip, word]


@hot
def _strip_of(parts: Parts, place: Quad) -> Quad:
    return clipped(place * parts.strips_per_metre, 0.0, STRIPS - 1.0)


@hot
def find_neighbours(bodies: Records[BodyLanes], parts: Parts | None, index: int, reach: Quad, lanes: Mask) -> int:
    """Find at least the other bodies whose edge is within `reach` of this one's in any of the lanes, and count them."""
    if parts is not None and len(bodies) > FEW_BODIES:
        return _search_grid(bodies[index], parts, index, reach + 2.0 * parts.largest, lanes)
    return len(bodies) - 1


@hot
def neighbour(bodies: Records[BodyLanes], parts: Parts | None, index: int, at: int) -> int:
    """The index of one of the bodies that `find_neighbours` has just found."""
    if parts is not None and len(bodies) > FEW_BODIES:
        return parts.found[at]
    return at + (at >= index)


@hot_call
def _search_grid(body: BodyLanes, parts: Parts, index: int, reach: Quad, lanes: Mask) -> int:
    left, right = _strip_of(parts, quad(body.x) - reach), _strip_of(parts, quad(body.x) + reach)
    bottom, top = _strip_of(parts, quad(body.y) - reach), _strip_of(parts, quad(body.y) + reach)
    strips, count = parts.strips, 0
    for word in range(strips.shape[3]):
        near = np.uint64(0)
        for lane in range(LANES):
            if lanes[lane]:
                columns = strips[lane, 0, int(right[lane]) + 1, word] ^ strips[lane, 0, int(left[lane]), word]
                near |= columns & (strips[lane, 1, int(top[lane]) + 1, word] ^ strips[lane, 1, int(bottom[lane]), word])
        while near:
            parts.found[count] = word * BITS + np.int64(trailing_zeros(near))  # pyright: ignore[reportCallIssue]
            count += parts.found[count] != index
            near &= near - _ONE
    return count


@hot
def polygon_of(body: BodyLanes, lane: int) -> Polygon:
    first, corners = int(body.first_corner[lane]), int(body.corners[lane])
    return Polygon(first, corners, body.x[lane], body.y[lane], body.cos[lane], body.sin[lane])


@hot
def gap_between(parts: Parts | None, robot: BodyLanes, other: BodyLanes, most: Quad) -> Quad:
    """From a robot's edge to another body's edge, or NaN if one is not solid. Beyond `most`, it may be too low."""
    dx, dy = quad(robot.x) - quad(other.x), quad(robot.y) - quad(other.y)
    gap = root(dx * dx + dy * dy) - (quad(robot.radius) + quad(other.radius))
    if parts is not None:
        polygons = (quad(other.corners) > 0.0) & (gap <= most)
        if any_of(polygons):
            for lane in range(LANES):
                if polygons[lane]:
                    to_centre = gap_to_line(
                        parts.points, polygon_of(other, lane), robot.x[lane], robot.y[lane], 0.0, 0.0
                    )
                    gap = with_lane(gap, lane, to_centre - robot.radius[lane])
    return gap


@hot
def nearest_gap(bodies: Records[BodyLanes], parts: Parts | None, seat: int, most: Quad, lanes: Mask) -> Quad:
    """The gap from a robot to the nearest other body, up to `most`. The search widens until it has covered that gap."""
    reach = math.inf
    if parts is not None and len(bodies) > FEW_BODIES:
        reach = 2.0 / parts.strips_per_metre
    while any_of(lanes):
        for at in range(find_neighbours(bodies, parts, seat, lesser(most, reach), lanes)):
            most = lesser(gap_between(parts, bodies[seat], bodies[neighbour(bodies, parts, seat, at)], most), most)
        lanes, reach = lanes & (most > reach), 2.0 * reach
    return most


@hot
def ray_to_bodies(
    bodies: Records[BodyLanes], parts: Parts | None, seat: int, cos: Quad, sin: Quad, most: Quad, lanes: Mask
) -> Quad:
    """How far a ray from a robot's centre runs before it meets another body, up to `most`."""
    x, y = quad(bodies[seat].x), quad(bodies[seat].y)
    for at in range(find_neighbours(bodies, parts, seat, most, lanes)):
        other = bodies[neighbour(bodies, parts, seat, at)]
        run = ray_to_disc(quad(other.x) - x, quad(other.y) - y, quad(other.radius), cos, sin)
        if parts is not None:
            polygons = (quad(other.corners) > 0.0) & (run < most)
            if any_of(polygons):
                for lane in range(LANES):
                    if polygons[lane]:
                        exact = ray_to_polygon(
                            parts.points, polygon_of(other, lane), x[lane], y[lane], cos[lane], sin[lane]
                        )
                        run = with_lane(run, lane, exact)
        most = lesser(run, most)
    return most


@hot
def nearest_rival(scene: Scene, seat: int) -> tuple[Quad, Quad, Quad]:
    """The x, y and energy of the nearest robot of the other side. A robot with no rival gets its own."""
    robot, least = scene.bodies[seat], filled(math.inf)
    x, y, energy = quad(robot.x), quad(robot.y), quad(robot.outcome.energy)
    first, end = (scene.first_rival, scene.seats) if seat < scene.first_rival else (0, scene.first_rival)
    for index in range(first, end):
        rival = scene.bodies[index]
        dx, dy = quad(rival.x) - quad(robot.x), quad(rival.y) - quad(robot.y)
        nearer = dx * dx + dy * dy < least
        x, y, least = pick(nearer, quad(rival.x), x), pick(nearer, quad(rival.y), y), lesser(dx * dx + dy * dy, least)
        energy = pick(nearer, quad(rival.outcome.energy), energy)
    return x, y, energy
