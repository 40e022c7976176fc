"""Who eats which light in a step of pymunk, in all lanes at once."""

import math

from ..agents.geometry import in_sight
from ..agents.lights import nearest_lights, remove_lights
from ..agents.state import RobotLanes, offset_from_move
from ..neat.jit.compile import hot
from ..neat.jit.simd import Quad, add, any_of, filled, is_set, pick, quad, root, update
from .world import CompiledScenario, Lanes


@hot
def eat_lights(scenario: CompiledScenario, lanes: Lanes) -> None:
    """Each active robot eats the nearest light that it can. The nearer robot gets a shared one; in a tie, neither."""
    first, last = lanes.robots[0], lanes.robots[len(lanes.robots) - 1]
    light, squared = _nearest_edible(scenario, lanes, first)
    if len(lanes.robots) == 2:
        rival_light, rival_squared = _nearest_edible(scenario, lanes, last)
        shared = light == rival_light
        _eat(scenario, lanes, last, pick(shared & (squared <= rival_squared), math.nan, rival_light))
        light = pick(shared & (rival_squared <= squared), math.nan, light)
    _eat(scenario, lanes, first, light)


@hot
def _nearest_edible(scenario: CompiledScenario, lanes: Lanes, robot: RobotLanes) -> tuple[Quad, Quad]:
    """The index of the light that the robot can eat, or NaN, and its squared distance from the robot's last move.

    The light must be within reach of the line of that move, with no wall between. A robot eats one light in a tick. But
    a light that it is about to leave behind comes first, and is eaten even if the robot has already eaten.
    """
    x, y, moved_x, moved_y = quad(robot.x), quad(robot.y), quad(robot.moved_x), quad(robot.moved_y)
    moved, reach = moved_x * moved_x + moved_y * moved_y, scenario.rules.reach
    farthest = reach + root(moved)
    nearest, least, best_rank, index = filled(math.nan), filled(math.inf), filled(math.inf), filled(0.0)
    # In most steps no light is near enough to need a closer look.
    near = is_set(robot.active) & (nearest_lights(lanes.lights, x, y)[1] <= farthest * farthest)
    if not any_of(near):
        return nearest, least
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
            edible = in_sight(scenario.walls, x + back * moved_x, y + back * moved_y, dx, dy, edible)
            nearest, least = pick(edible, index, nearest), pick(edible, squared, least)
            best_rank = pick(edible, rank, best_rank)
        index += 1.0
    return nearest, least


@hot
def _eat(scenario: CompiledScenario, lanes: Lanes, robot: RobotLanes, light: Quad) -> None:
    eating = light >= 0.0
    if any_of(eating):
        add(robot.outcome.lights, eating, 1.0)
        add(robot.outcome.energy, eating, scenario.rules.energy.per_light)
        add(lanes.progress.lights, eating, -1.0)
        update(robot.has_eaten, eating, 1.0)
        remove_lights(lanes.lights, light)
