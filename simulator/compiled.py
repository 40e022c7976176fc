"""A scenario's settings in the form that compiled code reads."""

import math
from collections.abc import Iterable
from typing import Literal

from ..agents import Sensor
from ..agents.body import Body
from ..agents.sensors import needs_parts
from ..arenas import Arena, Energy, Lights, Rules
from ..neat.jit.compile import Records
from ..neat.jit.records import Record, new_records
from .measures import Measures, OutcomeFields, Tracking, tracking_of
from .scenario import Scenario
from .spaces import MASS, has_few_walls, most_pucks


class CompiledScenario(Record):
    rules: Rules
    tracking: Tracking
    aim: Literal["none", "goal", "laps", "pucks", "survival", "catch"]
    sides: int
    first_rival: int
    """The first seat of the second side, which is the number of robots on the first."""
    swaps_starts: bool
    least_hold: int
    most_hold: int
    changing_lights: bool
    """Whether any light moves, comes back, or shows only for a time."""
    has_zones: bool
    exchanges_energy: bool
    """Whether a zone gives or takes energy, or a robot can hold only so much."""
    pools_walls: bool
    """Whether pymunk gets its walls from `physics.wall_pool`."""
    substeps: int
    step: float
    """Seconds in one step of pymunk."""
    longest_move: float
    """No point of any body moves further than this in a step."""
    closing: float
    """A robot that is further than this from everything cannot touch anything within a step."""
    robot_radius: float
    """That of the largest robot."""
    smallest_radius: float


class Seat(Record):
    body: Body
    top_force: float
    """The force that brings the body to its top speed in one step."""


def compile_scenario(scenario: Scenario, sides: int, measures: Measures) -> Records[CompiledScenario]:
    rules, robots = scenario.rules, [scenario.robot_of(side) for side in range(sides)]
    groups = [group for layout in scenario.arena.layouts for group in layout.light_groups]
    zones = [zone for layout in scenario.arena.layouts for zone in layout.zones]
    alone = sum(robot.count for robot in robots) + most_pucks(scenario.arena) == 1
    step, speed = rules.tick / scenario.substeps, max(robot.speed for robot in robots)
    # In a sharp corner the solver may leave a body faster than two robots' motors together could make it.
    longest_move = math.sqrt(1 if alone else 2) * speed * step * (1 + 1e-9)
    values = {
        "rules": rules,
        "tracking": tracking_of(measures, scenario.largest_size, scenario.robot.radius),
        "aim": scenario.aim or "none",
        "sides": sides,
        "first_rival": scenario.robot.count,
        "swaps_starts": sides == 1 or scenario.equal_sides,
        "least_hold": rules.least_hold,
        "most_hold": rules.most_hold,
        "changing_lights": any(group.speed or group.respawn or group.shown for group in groups),
        "has_zones": bool(zones),
        "exchanges_energy": bool(rules.energy.capacity) or any(zone.kind == "charger" or zone.energy for zone in zones),
        "pools_walls": not has_few_walls(scenario.arena),
        "substeps": scenario.substeps,
        "step": step,
        "longest_move": longest_move,
        "closing": speed * step + (0 if alone else longest_move),
        "robot_radius": max(robot.radius for robot in robots),
        "smallest_radius": scenario.smallest_radius,
    }
    return new_records(CompiledScenario, [values])


def seats_of(scenario: Scenario, sides: int) -> Records[Seat]:
    step, robots = scenario.rules.tick / scenario.substeps, map(scenario.robot_of, scenario.seat_sides(sides))
    return new_records(Seat, ({"body": robot, "top_force": MASS * robot.speed / step} for robot in robots))


def uses_parts(scenario: Scenario, measures: Measures, sensors: Iterable[Sensor] = ()) -> bool:
    """Whether bouts need the tick that is compiled with `Parts`. Where both would do, they give the same results."""
    robots, rules, arena = [scenario.robot, scenario.robot_of(1)], scenario.rules, scenario.arena.layouts[0]
    return (
        measures.world
        or any(robot.count > 1 or robot.motor_noise for robot in robots)
        or any(map(needs_parts, (*sensors, *robots[0].sensors, *robots[1].sensors)))
        or not has_few_walls(scenario.arena)
        or _differs(arena, Arena, "pucks", "zones", "more_lights")
        or _differs(arena.lights, Lights, "colour", "edible", "energy", "speed", "respawn", "shown")
        or _differs(rules, Rules, "slide", "hold")
        or _differs(rules.energy, Energy, "least_start", "capacity")
        or scenario.aim is not None
    )


def outcome_fields(scenario: Scenario, measures: Measures) -> OutcomeFields:
    goal_zones = any(zone.kind == "goal" for layout in scenario.arena.layouts for zone in layout.zones)
    return OutcomeFields(measures, uses_parts(scenario, measures), goal_zones)


def _differs(section: object, model: type[Arena | Lights | Rules | Energy], *names: str) -> bool:
    return any(getattr(section, name) != model.model_fields[name].default for name in names)
