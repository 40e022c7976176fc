"""The scenario in which a recording goes on after an edit."""

import itertools
import math

from ...arenas import Arena, Lights, Obstacle, Puck, Starts, Zone
from ...arenas.plan import Role, plan_of
from ..scenario import Scenario
from .recording import Moment, Pose, Recording

_NOWHERE = ((0.0, 0.0),)


def edited_scenario(past: Recording, moment: Moment) -> tuple[Scenario, list[int]]:
    """The scenario, and the number that each of the moment's lights has in it.

    It has the moment's walls, obstacles and zones, and as little as possible to draw at random, for which those might
    leave no room. `take_over` then puts the robots, the pucks and the lights in their places.
    """
    arena, start = past.arena, past.moment(0)
    # Only the robots' order matters. An odd trial swaps the sides' starts, and will swap these back.
    first = past.scenario.robot.count if past.trial % 2 and past.scenario.equal_sides else 0
    poses = start.poses[first:] + start.poses[:first]
    changes = {"walls": moment.walls, "starts": Starts().model_copy(update={"poses": poses}), "rival_starts": None}
    if past.world is None:
        numbers, places = list(range(len(moment.lights))), _NOWHERE * max(len(moment.lights), arena.lights.total)
        changes["lights"] = arena.lights.model_copy(update={"positions": places})
    else:
        unused = itertools.count(len(plan_of(arena).lights))
        known = itertools.chain(moment.light_numbers, itertools.repeat(-1))
        numbers = [number if number >= 0 else next(unused) for number, _ in zip(known, moment.lights, strict=False)]
        groups = [_without_draws(group) for group in arena.light_groups]
        added = Lights(positions=_NOWHERE * (next(unused) - len(plan_of(arena).lights)))
        changes |= {"lights": groups[0], "more_lights": (*groups[1:], added)} | _fixed_shapes(arena, start, moment)
    return past.scenario.model_copy(update={"arena": arena.model_copy(update=changes)}), numbers


def _without_draws(group: Lights) -> Lights:
    """A light that comes back must keep its rule for where."""
    return group if group.respawn else group.model_copy(update={"positions": _NOWHERE * group.total})


def _fixed_shapes(arena: Arena, start: Moment, moment: Moment) -> dict[str, tuple[Obstacle | Puck | Zone, ...]]:
    plan = plan_of(arena)
    shapes = {"obstacles": [each for each in arena.obstacles if not each.scattered], "pucks": [], "zones": []}
    for item, first_pose, pose in zip(plan.items, start.items, moment.items, strict=True):
        key = "obstacles" if item.role == Role.OBSTACLE else "pucks" if item.role == Role.PUCK else "zones"
        corners = tuple(map(tuple, plan.points[item.first : item.first + item.corners].tolist()))
        shapes[key].append(_fixed(getattr(arena, key)[item.setting], corners, first_pose if key == "pucks" else pose))
    return {key: tuple(each) for key, each in shapes.items()}


def _fixed(shape: Obstacle, corners: tuple[tuple[float, ...], ...], pose: Pose) -> Obstacle:
    x, y, angle = (0.0 if math.isnan(number) else number for number in pose)
    place = {"at": ((x, y),), "angle": math.degrees(angle), "count": None, "within": None, "gap": None}
    return shape.model_copy(update=place | {"polygon": shape.polygon and corners})
