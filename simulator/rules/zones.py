"""What the zones do to the robots and pucks in them. The whole line of a move counts, so none steps over a zone."""

import math

from ...agents.readings import full_battery
from ...agents.state import BodyLanes, Parts, Status
from ...agents.zones import covers, lies_in, rows_of
from ...arenas.plan import Role
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.simd import LANES, add, is_set, only_lane, quad, root
from ..compiled import CompiledScenario
from ..physics.bodies import deactivate, make_ghost
from ..world import Lanes


@hot
def visit_zones(scenario: CompiledScenario, lanes: Lanes, parts: Parts) -> None:
    """Call it after each step of pymunk."""
    for seat in range(len(lanes.seats)):
        robot = lanes.bodies[seat]
        roaming, dx, dy = is_set(robot.active) & (quad(robot.push) > 0.0), quad(robot.moved_x), quad(robot.moved_y)
        for lane in range(LANES if scenario.has_zones else 0):
            if robot.active[lane]:
                status, in_charger = _visit(scenario, lanes, parts, robot, lane)
                if in_charger:
                    roaming = roaming & ~only_lane(lane)
                if status != Status.ACTIVE:
                    deactivate(robot, only_lane(lane), status)
                if status == Status.FINISHED:
                    make_ghost(lanes, seat, lane)
        add(robot.roamed, roaming, root(dx * dx + dy * dy))
    for lane in range(LANES if len(lanes.bodies) > len(lanes.seats) else 0):
        if lanes.progress.running[lane]:
            deliver_pucks(scenario, lanes, parts, lane, False)


@hot_call
def deliver_pucks(scenario: CompiledScenario, lanes: Lanes, parts: Parts, lane: int, resting_too: bool) -> None:
    undelivered = 0.0
    for index in range(len(lanes.seats), len(lanes.bodies)):
        puck = lanes.bodies[index]
        if puck.radius[lane] > 0.0:
            if puck.near[lane] or resting_too:
                puck.delivered[lane] = lies_in(parts, lane, Role.DEPOT.value, 0.0, puck.x[lane], puck.y[lane])
            undelivered += 1.0 - puck.delivered[lane]
            if puck.delivered[lane] and scenario.rules.on_delivery == "remove":
                make_ghost(lanes, index, lane)
    lanes.progress.undelivered[lane] = undelivered


@hot
def _visit(scenario: CompiledScenario, lanes: Lanes, parts: Parts, robot: BodyLanes, lane: int) -> tuple[Status, bool]:
    """Returns the robot's status after its last move, and whether that took it through a charger."""
    x, y, back_x, back_y = robot.x[lane], robot.y[lane], -robot.moved_x[lane], -robot.moved_y[lane]
    at_goal = in_hazard = in_charger = False
    for row in range(parts.rows[lane].first_checkpoint):
        zone = parts.items[lane, row]
        if zone.role != Role.DEPOT.value and covers(parts.points, zone, x, y, back_x, back_y):
            at_goal |= zone.role == Role.GOAL.value
            in_charger |= zone.role == Role.CHARGER.value
            in_hazard |= zone.role == Role.HAZARD.value and math.isnan(zone.energy)
    if in_hazard:
        return Status.IN_HAZARD, in_charger
    tick, lapped = lanes.progress.tick[lane], _ends_last_lap(scenario, parts, robot, lane)
    if at_goal and not scenario.tracking.goal_radius and not robot.extras.goal_reached[lane]:
        robot.extras.goal_reached[lane], robot.extras.goal_time[lane] = 1.0, tick * scenario.rules.tick
    if (lapped if scenario.aim == "laps" else at_goal) and not robot.finish[lane]:
        robot.finish[lane] = scenario.rules.max_ticks + 1 - tick
    if (lapped and scenario.aim != "goal") or (at_goal and scenario.rules.on_goal == "stop"):
        return Status.FINISHED, in_charger
    return Status.ACTIVE, in_charger


@hot
def _ends_last_lap(scenario: CompiledScenario, parts: Parts, robot: BodyLanes, lane: int) -> bool:
    """Count the next checkpoint if the robot has passed it."""
    count, passed = parts.rows[lane].first_obstacle - parts.rows[lane].first_checkpoint, robot.checkpoints[lane]
    if passed >= count * scenario.rules.laps:
        return False
    zone = parts.items[lane, rows_of(parts, lane, Role.CHECKPOINT.value, passed)[0]]
    dx, dy = robot.moved_x[lane], robot.moved_y[lane]
    x, y = robot.x[lane] - dx, robot.y[lane] - dy
    # A single checkpoint must be left before it counts again.
    if covers(parts.points, zone, x, y, dx, dy) and not (
        count == 1 and passed and covers(parts.points, zone, x, y, 0.0, 0.0)
    ):
        robot.checkpoints[lane] += 1.0
    return robot.checkpoints[lane] == count * scenario.rules.laps


@hot_call
def exchange_energy(scenario: CompiledScenario, lanes: Lanes, parts: Parts) -> None:
    """At the end of a tick, chargers give energy and hazards take it. No robot keeps more than its capacity."""
    settings = scenario.rules.energy
    for robot in lanes.bodies[: len(lanes.seats)]:
        for lane in range(LANES):
            energy = robot.outcome.energy[lane]
            for row in range(parts.rows[lane].first_checkpoint if robot.active[lane] else 0):
                zone = parts.items[lane, row]
                gives, takes = zone.role == Role.CHARGER.value, zone.role == Role.HAZARD.value and zone.energy > 0.0
                if (gives or takes) and covers(parts.points, zone, robot.x[lane], robot.y[lane], 0.0, 0.0):
                    room = max(full_battery(settings) - energy, 0.0)
                    energy += -zone.energy if takes else zone.energy if zone.energy < room else room
            robot.outcome.energy[lane] = min(energy, settings.capacity) if settings.capacity else energy
