"""Working out the extra measures that follow from the state of a bout, and so need no work in every tick."""

import math

from ...agents.state import BodyLanes, Parts, Status
from ...agents.zones import rows_of, way_to
from ...arenas.plan import Role
from ...neat.jit.compile import hot, hot_call
from ..compiled import CompiledScenario
from ..world import Lanes


@hot_call
def complete_extras(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, lane: int) -> None:
    rules, tracking = scenario.rules, scenario.tracking
    for robot in lanes.bodies[: len(lanes.seats)]:
        dx, dy = tracking.goal_x - robot.x[lane], tracking.goal_y - robot.y[lane]
        robot.extras.goal_distance[lane] = math.sqrt(dx * dx + dy * dy)
        if not robot.extras.goal_reached[lane]:
            robot.extras.goal_time[lane] = rules.max_ticks * rules.tick
    if parts is not None:
        _complete_world(scenario, lanes, parts, lane)


@hot
def _complete_world(scenario: CompiledScenario, lanes: Lanes, parts: Parts, lane: int) -> None:
    rules, (delivered, puck_progress) = scenario.rules, _puck_shares(lanes, parts, lane)
    evasion = min(lanes.progress.met[lane] / rules.max_ticks, 1.0)
    for seat in range(len(lanes.seats)):
        robot, extras = lanes.bodies[seat], lanes.bodies[seat].extras
        if not scenario.tracking.goal_radius:
            extras.goal_distance[lane] = way_to(parts, lane, Role.GOAL.value, 0.0, robot.x[lane], robot.y[lane])[2]
        extras.avoidance[lane] = robot.avoided[lane] / rules.max_ticks
        extras.roaming[lane] = robot.roamed[lane] / (lanes.seats[seat].body.speed * rules.tick * rules.max_ticks)
        extras.checkpoints[lane], extras.lap_progress[lane] = (
            robot.checkpoints[lane],
            _lap_share(scenario, parts, robot, lane),
        )
        extras.delivered[lane], extras.puck_progress[lane] = delivered, puck_progress
        extras.evasion[lane], extras.pursuit[lane] = evasion, 1.0 - evasion
        succeeded = (scenario.aim == "goal" or scenario.aim == "laps") and robot.finish[lane] > 0.0
        if scenario.aim == "survival":
            succeeded = (
                robot.outcome.status[lane] == Status.ACTIVE.value and lanes.progress.tick[lane] >= rules.max_ticks
            )
        elif scenario.aim == "catch":
            succeeded = robot.outcome.result[lane] > 0.0
        extras.success[lane] = delivered if scenario.aim == "pucks" else 1.0 if succeeded else 0.0


@hot
def _lap_share(scenario: CompiledScenario, parts: Parts, robot: BodyLanes, lane: int) -> float:
    needed = scenario.rules.laps * (parts.rows[lane].first_obstacle - parts.rows[lane].first_checkpoint)
    passed, role = robot.checkpoints[lane], Role.CHECKPOINT.value
    if passed >= needed:
        return 1.0 if needed else 0.0
    whole_way = robot.first_distance[lane]
    if passed:
        last = parts.items[lane, rows_of(parts, lane, role, passed - 1.0)[0]]
        whole_way = way_to(parts, lane, role, passed, last.x, last.y)[2]
    left = way_to(parts, lane, role, passed, robot.x[lane], robot.y[lane])[2]
    return (passed + (1.0 - left / whole_way if left < whole_way else 0.0)) / needed


@hot
def _puck_shares(lanes: Lanes, parts: Parts, lane: int) -> tuple[float, float]:
    """The share of the pucks that are delivered, and their mean progress from -1 to 1."""
    count, delivered, progress = parts.rows[lane].end - parts.rows[lane].first_puck, 0.0, 0.0
    for puck in lanes.bodies[len(lanes.seats) : len(lanes.seats) + count]:
        if puck.delivered[lane]:
            delivered, progress = delivered + 1.0, progress + 1.0
        elif puck.first_distance[lane]:
            left = way_to(parts, lane, Role.DEPOT.value, 0.0, puck.x[lane], puck.y[lane])[2]
            progress += max(1.0 - left / puck.first_distance[lane], -1.0)
    return delivered / max(count, 1), progress / max(count, 1)
