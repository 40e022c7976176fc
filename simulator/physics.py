"""Moving the robots' bodies through pymunk."""

import math

from ..agents.geometry import wall_distance
from ..agents.state import RobotLanes, Status
from ..neat.jit.compile import hot
from ..neat.jit.simd import LANES, Mask, Quad, add, any_of, filled, is_set, lesser, quad, root, store, update, with_lane
from .chipmunk import add_shape, body_at, remove_shape, set_mass, step_space, update_position
from .collisions import share_clear_of_robot, share_clear_of_walls
from .world import MASS, CompiledScenario, Lanes

_IMMOVABLE_MASS = 2.0**30
"""A robot that is out becomes this heavy, so that it stays where it is."""


@hot
def place_bodies(lanes: Lanes, lane: int) -> None:
    """Put a lane's bodies at their robots' poses, at rest, in a space that remembers no earlier bout."""
    # Removing a shape drops its cached contacts.
    for order in range(len(lanes.robots)):
        handles = lanes.handles[lane, order]
        remove_shape(handles.space, handles.shape)
    for order in range(len(lanes.robots)):
        seat = order ^ lanes.progress.first_seat[lane]
        handles, robot = lanes.handles[lane, order], lanes.robots[seat]
        robot.body[lane] = handles.body
        body = body_at(handles.body, lanes.body_layout)
        body.x, body.y, body.angle = robot.x[lane], robot.y[lane], robot.heading[lane]
        body.vx = body.vy = body.spin = 0.0
        set_mass(handles.body, MASS if robot.outcome.status[lane] == Status.ACTIVE.value else _IMMOVABLE_MASS)
        # A step of no time refreshes the transform and clears the push left over from an overlap.
        update_position(handles.body, 0.0)
        add_shape(handles.space, handles.shape)


@hot
def deactivate(lanes: Lanes, seat: int, out: Mask, status: Status) -> None:
    """Take one seat's robot out of the bout, in the lanes of `out`. It stays where it is, as an obstacle."""
    if any_of(out):
        robot = lanes.robots[seat]
        update(robot.outcome.status, out, float(status.value))
        for field in (robot.advance, robot.turn, robot.active):
            update(field, out, 0.0)
        for lane in range(LANES):
            if out[lane]:
                set_mass(robot.body[lane], _IMMOVABLE_MASS)


@hot
def step_physics(scenario: CompiledScenario, lanes: Lanes) -> None:
    """One step of pymunk in every lane that is running."""
    running = is_set(lanes.progress.running)
    for robot in lanes.robots:
        _push(scenario, lanes, robot)
    for lane in range(LANES):
        if running[lane]:
            step_space(lanes.handles[lane, 0].space, scenario.step)
    # Two robots close a gap twice as fast as one.
    within_a_step = len(lanes.robots) * scenario.body.speed * scenario.step
    nearest = lesser(quad(lanes.robots[0].clearance), quad(lanes.robots[len(lanes.robots) - 1].clearance))
    near = running & (nearest < within_a_step)
    if any_of(near):
        _stop_at_contacts(scenario, lanes, near)
    read_poses(scenario, lanes)
    for robot in lanes.robots:
        dx, dy = quad(robot.moved_x), quad(robot.moved_y)
        add(robot.outcome.distance, is_set(robot.active), root(dx * dx + dy * dy))


@hot
def _stop_at_contacts(scenario: CompiledScenario, lanes: Lanes, near: Mask) -> None:
    """Shorten the move that pymunk has just solved, so that it ends at the first thing that pymunk has yet to see."""
    radius = scenario.body.radius
    # In a sharp corner the solver may leave a robot faster than all motors together could make it.
    longest = math.sqrt(len(lanes.robots)) * scenario.body.speed * scenario.step * (1 + 1e-9)
    for robot in lanes.robots:
        dx, dy = _solved_move(scenario, lanes, robot)
        share = share_clear_of_walls(scenario.walls, radius, quad(robot.x), quad(robot.y), dx, dy)
        _scale_move(lanes, robot, near, lesser(longest / root(dx * dx + dy * dy), share))
    if len(lanes.robots) == 2:
        first, last = lanes.robots[0], lanes.robots[1]
        (dx, dy), (rival_dx, rival_dy) = _solved_move(scenario, lanes, first), _solved_move(scenario, lanes, last)
        x, y = quad(last.x) - quad(first.x), quad(last.y) - quad(first.y)
        share = share_clear_of_robot(radius, x, y, dx - rival_dx, dy - rival_dy)
        for robot in lanes.robots:
            _scale_move(lanes, robot, near, share)


@hot
def _solved_move(scenario: CompiledScenario, lanes: Lanes, robot: RobotLanes) -> tuple[Quad, Quad]:
    vx = vy = filled(0.0)
    for lane in range(LANES):
        body = body_at(robot.body[lane], lanes.body_layout)
        vx, vy = with_lane(vx, lane, body.vx + body.bias_x), with_lane(vy, lane, body.vy + body.bias_y)
    return vx * scenario.step, vy * scenario.step


@hot
def _scale_move(lanes: Lanes, robot: RobotLanes, where: Mask, share: Quad) -> None:
    """The bias velocity joins the velocity, so that a robot's place is always its position plus one step of that."""
    for lane in range(LANES):
        if where[lane]:
            body = body_at(robot.body[lane], lanes.body_layout)
            body.vx, body.vy = share[lane] * (body.vx + body.bias_x), share[lane] * (body.vy + body.bias_y)
            body.bias_x = body.bias_y = 0.0


@hot
def _push(scenario: CompiledScenario, lanes: Lanes, robot: RobotLanes) -> None:
    """Push a body towards the motion that its motors ask for.

    Setting the velocity instead would discard the contact impulse, and robots would pass through walls.
    Spin can be set, since no contact turns a frictionless disc. It then acts at once, and the step works out
    the heading's cosine and sine for us.
    """
    force = quad(robot.advance) * scenario.top_force
    fx, fy, spin = force * quad(robot.cos), force * quad(robot.sin), quad(robot.turn) * scenario.body.turn
    for lane in range(LANES):
        body = body_at(robot.body[lane], lanes.body_layout)
        body.fx, body.fy, body.spin = fx[lane], fy[lane], spin[lane]


@hot
def read_poses(scenario: CompiledScenario, lanes: Lanes) -> None:
    for robot in lanes.robots:
        _read_pose(scenario, lanes, robot)
    if len(lanes.robots) == 2:
        gap = gap_between(scenario, lanes)
        for robot in lanes.robots:
            store(robot.clearance, lesser(gap, quad(robot.clearance)))


@hot
def _read_pose(scenario: CompiledScenario, lanes: Lanes, robot: RobotLanes) -> None:
    """pymunk moves a body before it applies force, so a position is taken where the next step will put it."""
    x = y = heading = cos = sin = filled(0.0)
    for lane in range(LANES):
        body = body_at(robot.body[lane], lanes.body_layout)
        x, y = (
            with_lane(x, lane, body.x + body.vx * scenario.step),
            with_lane(y, lane, body.y + body.vy * scenario.step),
        )
        heading = with_lane(heading, lane, body.angle)
        cos, sin = with_lane(cos, lane, body.cos), with_lane(sin, lane, body.sin)
    store(robot.moved_x, x - quad(robot.x))
    store(robot.moved_y, y - quad(robot.y))
    store(robot.x, x)
    store(robot.y, y)
    store(robot.heading, heading)
    store(robot.cos, cos)
    store(robot.sin, sin)
    store(robot.clearance, wall_distance(scenario.walls, x, y) - scenario.body.radius)


@hot
def gap_between(scenario: CompiledScenario, lanes: Lanes) -> Quad:
    """The distance from the edge of one robot to the edge of the other."""
    first, last = lanes.robots[0], lanes.robots[len(lanes.robots) - 1]
    dx, dy = quad(first.x) - quad(last.x), quad(first.y) - quad(last.y)
    return root(dx * dx + dy * dy) - 2 * scenario.body.radius
