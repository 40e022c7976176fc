"""Who eats which light in a step of pymunk, in all lanes at once."""

import math

from ...agents.geometry.walls import in_sight
from ...agents.lights import nearest_lights
from ...agents.state import BodyLanes, Parts, offset_from_move
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.simd import LANES, Mask, Quad, any_of, filled, is_set, pick, quad, root, store
from ..compiled import CompiledScenario
from ..world import Lanes


@hot
def eat_lights(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None) -> None:
    """Each active robot eats the nearest light that it can. The nearest robot gets a shared one; in a tie, none."""
    # In most steps no light is near enough to need a closer look.
    for seat in range(len(lanes.seats)):
        if any_of(_is_near_a_light(scenario, lanes, lanes.bodies[seat])):
            _share_out(scenario, lanes, parts)
            return


@hot
def _farthest(scenario: CompiledScenario, robot: BodyLanes) -> Quad:
    moved_x, moved_y = quad(robot.moved_x), quad(robot.moved_y)
    return scenario.rules.reach + root(moved_x * moved_x + moved_y * moved_y)


@hot
def _is_near_a_light(scenario: CompiledScenario, lanes: Lanes, robot: BodyLanes) -> Mask:
    farthest, squared = _farthest(scenario, robot), nearest_lights(lanes.lights, quad(robot.x), quad(robot.y), False)[1]
    return is_set(robot.active) & (squared <= farthest * farthest)


@hot_call
def _share_out(scenario: CompiledScenario, lanes: Lanes, parts: Parts | None) -> None:
    robots = lanes.bodies[: len(lanes.seats)]
    for robot in robots:
        light, squared = _nearest_edible(scenario, lanes, parts, robot)
        store(robot.meal, light)
        store(robot.meal_squared, squared)
    for seat in range(len(robots)):
        light, squared = quad(robots[seat].meal), quad(robots[seat].meal_squared)
        if not any_of(light >= 0.0):
            continue
        for other in range(len(robots)):
            if other != seat:
                beaten = (quad(robots[other].meal) == light) & (quad(robots[other].meal_squared) <= squared)
                light = pick(beaten, math.nan, light)
        for lane in range(LANES):
            if light[lane] >= 0.0:
                _eat(scenario, lanes, parts, robots[seat], lane, int(light[lane]))


@hot
def _nearest_edible(
    scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, robot: BodyLanes
) -> tuple[Quad, Quad]:
    """The index of the light that the robot can eat, or NaN, and its squared distance from the robot's last move.

    The light must be within reach of the line of that move, with no wall between. A robot eats one light in a tick. But
    a light that it is about to leave behind comes first, and is eaten even if the robot has already eaten.
    """
    x, y, moved_x, moved_y = quad(robot.x), quad(robot.y), quad(robot.moved_x), quad(robot.moved_y)
    reach, farthest = scenario.rules.reach, _farthest(scenario, robot)
    nearest, least, best_rank, index = filled(math.nan), filled(math.inf), filled(math.inf), filled(0.0)
    near = is_set(robot.active)
    for light in lanes.lights:
        dx, dy = quad(light.x) - x, quad(light.y) - y
        from_end = dx * dx + dy * dy
        if any_of(near & (from_end <= farthest * farthest)):
            dx, dy, back = offset_from_move(robot, dx, dy)
            squared = dx * dx + dy * dy
            stays_in_reach = from_end <= reach * reach
            rank = squared - pick(stays_in_reach, 0.0, 2 * reach * reach)
            edible = (
                near & (squared <= reach * reach) & (rank < best_rank) & ~(stays_in_reach & is_set(robot.has_eaten))
            )
            if parts is not None:
                edible = edible & is_set(light.edible)
            edible = in_sight(lanes.walls, x + back * moved_x, y + back * moved_y, dx, dy, edible)
            nearest, least = pick(edible, index, nearest), pick(edible, squared, least)
            best_rank = pick(edible, rank, best_rank)
        index += 1.0
    return nearest, least


@hot
def _eat(
    scenario: CompiledScenario, lanes: Lanes, parts: Parts | None, robot: BodyLanes, lane: int, index: int
) -> None:
    light, energy = lanes.lights[index], scenario.rules.energy.per_light
    if parts is not None:
        energy, light.eaten[lane] = light.energy[lane], True
        light.shown_from[lane] = lanes.progress.tick[lane] + light.respawn[lane]
    light.x[lane], robot.has_eaten[lane] = math.nan, True
    robot.outcome.energy[lane] += energy
    if energy < 0.0:
        robot.extras.poison[lane] += 1.0
    else:
        robot.outcome.lights[lane] += 1.0
        lanes.progress.lights[lane] -= 1.0
