"""Placing, pushing and reading pymunk's bodies."""

import math
from typing import Any

from ...agents.geometry.walls import wall_distance
from ...agents.neighbours import FEW_BODIES, nearest_gap, sort_into_grid
from ...agents.state import BodyLanes, Parts, Status
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.simd import (
    LANES,
    Mask,
    add,
    any_of,
    filled,
    flag,
    is_set,
    lesser,
    quad,
    root,
    store,
    update,
    with_lane,
)
from .. import chipmunk
from ..chipmunk import body_at
from ..compiled import CompiledScenario, Seat
from ..spaces import MASS
from ..world import Lanes
from .stops import stop_at_contacts
from .wall_pool import add_outer_walls, add_touched_walls, empty_pool

_IMMOVABLE_MASS = 2.0**30
"""A robot that is out becomes this heavy, so that it stays where it is."""


@hot_call
def place_bodies(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, pool: Any, lane: int) -> None:
    """Put a lane's bodies at their poses, at rest, in a space that remembers no earlier bout."""
    space = lanes.handles[lane, 0].space
    # Removing a shape drops its cached contacts.
    for order in range(len(lanes.bodies)):
        _remove_shape(lanes, lane, order)
    # The shapes' numbers decide the order in which pymunk finds their contacts.
    chipmunk.set_shape_counter(space, 0)
    if parts is not None:
        empty_pool(pool, space, lane)
        add_outer_walls(pool, space, lanes.walls, lane, 2 * scenario.robot_radius)
    for order in range(len(lanes.bodies)):
        handles = lanes.handles[lane, order]
        own, body = lanes.bodies[handles.owner], body_at(handles.body, lanes.body_layout)
        own.body[lane], body.x, body.y, body.angle = handles.body, own.x[lane], own.y[lane], own.heading[lane]
        body.vx = body.vy = body.spin = 0.0
        # A step of no time refreshes the transform and clears the push left over from an overlap.
        chipmunk.update_position(handles.body, 0.0)
        if not own.radius[lane] > 0.0:
            continue
        handles.shape, mass = handles.disc, MASS if own.outcome.status[lane] == Status.ACTIVE.value else _IMMOVABLE_MASS
        chipmunk.set_disc_radius(handles.disc, own.radius[lane])
        if parts is not None and order >= len(lanes.seats):
            puck = parts.items[lane, parts.rows[lane].first_puck + order - len(lanes.seats)]
            mass = MASS * puck.mass
            chipmunk.set_moment(handles.body, MASS * puck.moment)
            if puck.corners:
                handles.shape = handles.polygon
                chipmunk.set_corners(handles.polygon, puck.corners, parts.points[puck.first :].ctypes.data)
        chipmunk.set_mass(handles.body, mass)
        chipmunk.add_shape(space, handles.shape)


@hot
def _remove_shape(lanes: Lanes, lane: int, order: int) -> None:
    handles = lanes.handles[lane, order]
    if handles.shape:
        chipmunk.remove_shape(handles.space, handles.shape)
        handles.shape = 0


@hot_call
def make_ghost(lanes: Lanes, index: int, lane: int) -> None:
    """From now on, the other bodies neither touch nor sense this one."""
    lanes.bodies[index].radius[lane] = math.nan
    for order in range(len(lanes.bodies)):
        if lanes.handles[lane, order].owner == index:
            _remove_shape(lanes, lane, order)


@hot
def deactivate(robot: BodyLanes, out: Mask, status: Status) -> None:
    """Take a robot out of the bout, in the lanes of `out`. It stays where it is, as an obstacle."""
    if any_of(out):
        update(robot.outcome.status, out, float(status.value))
        for field in (robot.advance, robot.turn, robot.push, robot.spin, robot.active):
            update(field, out, 0.0)
        for lane in range(LANES):
            if out[lane]:
                chipmunk.set_mass(robot.body[lane], _IMMOVABLE_MASS)


@hot
def step_physics(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, pool: Any) -> None:
    """One step of pymunk in every lane that is running."""
    running, nearest = is_set(lanes.progress.running), filled(math.inf)
    for seat in range(len(lanes.seats)):
        _push(lanes, lanes.seats[seat], lanes.bodies[seat])
        nearest = lesser(quad(lanes.bodies[seat].clearance), nearest)
        if parts is not None:
            update(lanes.bodies[seat].dropped, running, 0.0)
    for lane in range(LANES):
        if running[lane]:
            chipmunk.step_space(lanes.handles[lane, 0].space, scenario.step)
    # Pucks that overlap push each other apart even with no robot near.
    near = running if len(lanes.bodies) > len(lanes.seats) else running & (nearest < scenario.closing)
    if any_of(near):
        stop_at_contacts(scenario, lanes, parts, near)
    read_poses(scenario, lanes, parts, pool, running)
    for seat in range(len(lanes.seats)):
        robot = lanes.bodies[seat]
        dx, dy = quad(robot.moved_x), quad(robot.moved_y)
        add(robot.outcome.distance, is_set(robot.active), root(dx * dx + dy * dy))


@hot
def _push(lanes: Lanes, seat: Seat, robot: BodyLanes) -> None:
    """Push a body towards the motion that its motors give.

    Setting the velocity instead would discard the contact impulse, and robots would pass through walls.
    Spin can be set, since no contact turns a frictionless disc. It then acts at once, and the step works out
    the heading's cosine and sine for us.
    """
    force = quad(robot.push) * seat.top_force
    fx, fy, spin = force * quad(robot.cos), force * quad(robot.sin), quad(robot.spin) * seat.body.turn
    for lane in range(LANES):
        body = body_at(robot.body[lane], lanes.body_layout)
        body.fx, body.fy, body.spin = fx[lane], fy[lane], spin[lane]


@hot
def read_poses(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, pool: Any, moved: Mask) -> None:
    """Follow the bodies to their new places, and find what is near them there."""
    seats, any_at_wall = len(lanes.seats), False
    for index in range(len(lanes.bodies)):
        body = lanes.bodies[index]
        _read_pose(scenario, lanes, parts, body)
        at_wall = is_set(body.near)
        if index < seats:
            gap = wall_distance(lanes.walls, quad(body.x), quad(body.y), moved) - lanes.seats[index].body.radius
            update(body.clearance, moved, gap)
            at_wall = gap <= 0.0
        if parts is not None:
            flag(body.at_wall, at_wall & moved)
            any_at_wall |= any_of(at_wall & moved)
    if parts is not None and scenario.pools_walls and any_at_wall:
        add_touched_walls(pool, lanes)
    if len(lanes.bodies) > 1:
        if parts is not None and len(lanes.bodies) > FEW_BODIES:
            sort_into_grid(lanes.bodies, parts, moved)
        for seat in range(seats):
            clearance = lanes.bodies[seat].clearance
            update(clearance, moved, nearest_gap(lanes.bodies, parts, seat, quad(clearance), moved))


@hot
def _read_pose(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, own: BodyLanes) -> None:
    """pymunk moves a body before it applies force, so a position is taken where the next step will put it."""
    x = y = heading = cos = sin = filled(0.0)
    for lane in range(LANES):
        body = body_at(own.body[lane], lanes.body_layout)
        angle, own_cos, own_sin = body.angle, body.cos, body.sin
        if parts is not None and own.corners[lane] and body.spin:
            angle += body.spin * scenario.step
            own_cos, own_sin = math.cos(angle), math.sin(angle)
        x = with_lane(x, lane, body.x + body.vx * scenario.step)
        y = with_lane(y, lane, body.y + body.vy * scenario.step)
        heading, cos, sin = (
            with_lane(heading, lane, angle),
            with_lane(cos, lane, own_cos),
            with_lane(sin, lane, own_sin),
        )
    store(own.moved_x, x - quad(own.x))
    store(own.moved_y, y - quad(own.y))
    store(own.x, x)
    store(own.y, y)
    store(own.heading, heading)
    store(own.cos, cos)
    store(own.sin, sin)
