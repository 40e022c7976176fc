"""Moving the robots' bodies through pymunk."""

import math

from ..agents.geometry import clearance
from ..agents.state import Status
from ..neat.compiling import Record, hot
from .chipmunk import add_shape, body_at, remove_shape, set_mass, step_space, update_position
from .world import MASS, Stage, State

_ANCHOR_MASS = 2.0**30
"""A robot that is out becomes this heavy, so that it stays where it is."""


@hot
def _handles(state: State, seat: int) -> Record:
    return state.handles[seat ^ state.clock.first_seat]


@hot
def place_bodies(stage: Stage, state: State) -> None:
    """Put each body at its robot's pose, at rest, in a space that remembers no earlier bout."""
    # Removing a shape drops its cached contacts.
    for handles in state.handles:
        remove_shape(handles.space, handles.shape)
    for order in range(len(state.robots)):
        handles, robot = state.handles[order], state.robots[order ^ state.clock.first_seat]
        body = body_at(handles.body, state.body_layout)
        body.x, body.y, body.angle = robot.x, robot.y, robot.heading
        body.vx = body.vy = body.spin = 0.0
        set_mass(handles.body, _mass_of(robot))
        # A step of no time refreshes the transform and clears the push left over from an overlap.
        update_position(handles.body, 0.0)
        add_shape(handles.space, handles.shape)
    read_poses(stage, state)
    state.clock.moved = False


@hot
def _mass_of(robot: Record) -> float:
    return MASS if robot.outcome.status == Status.ACTIVE else _ANCHOR_MASS


@hot
def put_out(state: State, seat: int, status: Status) -> None:
    robot = state.robots[seat]
    robot.outcome.status = status.value
    robot.advance, robot.turn, robot.awake = 0.0, 0.0, False
    set_mass(_handles(state, seat).body, _ANCHOR_MASS)


@hot
def step_physics(stage: Stage, state: State) -> None:
    """Push each body towards the motion that its motors ask for, and let pymunk step.

    Setting the velocity instead would discard the contact impulse, and robots would pass through walls.
    Spin can be set, since no contact turns a frictionless disc. It then acts at once, and the step works out
    the heading's cosine and sine for us.
    """
    for _ in range(stage.substeps):
        for seat in range(len(state.robots)):
            robot = state.robots[seat]
            body = body_at(_handles(state, seat).body, state.body_layout)
            force = robot.advance * stage.top_force
            body.fx, body.fy = force * robot.cos, force * robot.sin
            body.spin = robot.turn * stage.body.turn
        step_space(state.handles[0].space, stage.step)
        read_poses(stage, state)


@hot
def read_poses(stage: Stage, state: State) -> None:
    """pymunk moves a body before it applies force, so a position is taken where the next step will put it."""
    step, radius = stage.step, stage.body.radius
    for seat in range(len(state.robots)):
        robot = state.robots[seat]
        body = body_at(_handles(state, seat).body, state.body_layout)
        robot.x, robot.y = body.x + body.vx * step, body.y + body.vy * step
        robot.heading, robot.cos, robot.sin = body.angle, body.cos, body.sin
        robot.clearance = clearance(stage.walls, robot.x, robot.y) - radius
    if len(state.robots) == 2:
        gap = gap_between(stage, state)
        for robot in state.robots:
            robot.clearance = min(robot.clearance, gap)


@hot
def gap_between(stage: Stage, state: State) -> float:
    """From one robot's rim to the other's."""
    dx, dy = state.robots[0].x - state.robots[1].x, state.robots[0].y - state.robots[1].y
    return math.sqrt(dx * dx + dy * dy) - 2 * stage.body.radius
