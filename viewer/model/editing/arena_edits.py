"""The user's edits to a moment of a bout, such as moving a light. Points are in the arena's units.

Each edit returns a new moment, or the same one if the change is impossible.
"""

import cmath
import math
from typing import Literal, NamedTuple, TypeVar

import numpy as np
import yaml

from ....agents.geometry import clearance, walls_of
from ....arenas.arena import MAX_LIGHTS, MAX_WALLS
from ....lab.config.messages import validated
from ....lab.config.parse import Document
from ....simulator import Scenario
from ....simulator.recordings.recording import Moment, Point, Pose, Recording, Wall

Item = TypeVar("Item", Point, Wall)

_ARENA_NOTE = """\
# An arena from the viewer. Use it as in: neatarena evolve light-seeking arena=THIS_FILE
# Without lights.positions each trial draws its own lights, and without starts.poses its own starts.
"""


class ArenaObject(NamedTuple):
    """A robot, a light or a wall, with its index among those of its kind."""

    kind: Literal["robot", "light", "wall"]
    number: int


class Edits(NamedTuple):
    """The sum of the user's edits, which can be made again in another bout."""

    added_walls: tuple[Wall, ...] = ()
    removed_walls: tuple[Wall, ...] = ()
    added_lights: tuple[Point, ...] = ()
    removed_lights: tuple[Point, ...] = ()
    poses: tuple[tuple[int, Pose], ...] = ()
    """Each robot that the user has placed, as its seat and its pose."""

    def plus(self, before: Moment, after: Moment) -> "Edits":
        walls = _summed(self.added_walls, self.removed_walls, before.walls, after.walls)
        lights = _summed(self.added_lights, self.removed_lights, before.lights, after.lights)
        poses = {seat: pose for seat, pose in enumerate(after.poses) if pose != before.poses[seat]}
        return Edits(*walls, *lights, tuple((dict(self.poses) | poses).items()))

    def made_in(self, moment: Moment, scenario: Scenario, at_start: bool = True) -> Moment:
        """A moment with these edits. Robots are placed only `at_start`, and one that a new wall crosses steps aside."""
        walls = tuple(wall for wall in moment.walls if wall not in self.removed_walls)
        walls += tuple(wall for wall in self.added_walls if wall not in walls)
        lights = tuple(light for light in moment.lights if light not in self.removed_lights)
        lights += tuple(light for light in self.added_lights if light not in lights)
        half = scenario.arena.wall_thickness / 2
        lights = tuple(light for light in lights if all(_gap(wall, light) > half for wall in self.added_walls))
        placed = dict(self.poses) if at_start else {}
        poses = tuple(placed.get(seat, pose) for seat, pose in enumerate(moment.poses))
        moment = moment._replace(walls=walls, lights=lights, poses=poses)
        for seat in range(len(poses)):
            moment = _stepped_aside(moment, scenario, seat)
        return moment


def _summed(
    added: tuple[Item, ...], removed: tuple[Item, ...], before: tuple[Item, ...], after: tuple[Item, ...]
) -> tuple[tuple[Item, ...], tuple[Item, ...]]:
    gone, new = set(before) - set(after), set(after) - set(before)
    kept = tuple(each for each in added if each not in gone)
    return (*kept, *(each for each in after if each in new)), (*removed, *sorted(gone - set(added)))


def _stepped_aside(moment: Moment, scenario: Scenario, seat: int) -> Moment:
    """Move a robot that overlaps something to the first free place on a spiral around it."""
    (x, y, _), radius = moment.poses[seat], scenario.robot.radius
    others = [pose for other, pose in enumerate(moment.poses) if other != seat]
    gaps = [_room(moment.walls, scenario, (x, y)), *(math.dist((x, y), pose[:2]) - radius for pose in others)]
    if min(gaps) >= 0.9 * radius:
        return moment
    for step in range(1, 2000):
        offset = cmath.rect(0.3 * radius * math.sqrt(step), 2.4 * step)
        if (free := moved(moment, scenario, ArenaObject("robot", seat), (x + offset.real, y + offset.imag))) != moment:
            return free
    return moment


def object_at(moment: Moment, scenario: Scenario, point: Point, slack: float) -> ArenaObject | None:
    """The object within the distance `slack` of a point. A robot is preferred to a light, and a light to a wall."""
    gaps: dict[Literal["robot", "light", "wall"], list[float]] = {
        "robot": [math.dist(pose[:2], point) - scenario.robot.radius for pose in moment.poses],
        "light": [math.dist(light, point) - slack / 2 for light in moment.lights],
        "wall": [_gap(wall, point) - scenario.arena.wall_thickness / 2 for wall in moment.walls],
    }
    return next(
        (ArenaObject(kind, int(np.argmin(each))) for kind, each in gaps.items() if each and min(each) <= slack), None
    )


def moved(moment: Moment, scenario: Scenario, target: ArenaObject, point: Point) -> Moment:
    """Move a light or a robot to a point, unless a wall or another robot is in the way."""
    at = target.number
    if target.kind == "light":
        lights = (*moment.lights[:at], inside(scenario, point, 0), *moment.lights[at + 1 :])
        return moment._replace(lights=lights) if _room(moment.walls, scenario, lights[at]) >= 0 else moment
    radius = scenario.robot.radius
    point, others = inside(scenario, point, 1.01 * radius), moment.poses[:at] + moment.poses[at + 1 :]
    if _room(moment.walls, scenario, point) < radius or any(math.dist(point, o[:2]) < 2 * radius for o in others):
        return moment
    return moment._replace(poses=(*moment.poses[:at], (*point, moment.poses[at][2]), *moment.poses[at + 1 :]))


def turned(moment: Moment, seat: int, point: Point) -> Moment:
    """Turn the robot in a seat to face a point."""
    x, y, _ = moment.poses[seat]
    pose = x, y, math.atan2(point[1] - y, point[0] - x)
    return moment._replace(poses=(*moment.poses[:seat], pose, *moment.poses[seat + 1 :]))


def with_light(moment: Moment, scenario: Scenario, point: Point) -> Moment:
    fits = len(moment.lights) < MAX_LIGHTS and _room(moment.walls, scenario, point) >= 0
    return moment._replace(lights=(*moment.lights, point)) if fits else moment


def with_wall(moment: Moment, scenario: Scenario, start: Point, end: Point) -> Moment:
    """Add a wall, and remove the lights that it covers. A wall that would cross a robot is not added."""
    wall, half = (*inside(scenario, start, 0), *inside(scenario, end, 0)), scenario.arena.wall_thickness / 2
    if len(moment.walls) >= MAX_WALLS or math.dist(wall[:2], wall[2:]) < half:
        return moment
    if any(_gap(wall, pose[:2]) < half + scenario.robot.radius for pose in moment.poses):
        return moment
    lights = tuple(light for light in moment.lights if _gap(wall, light) > half)
    return moment._replace(walls=(*moment.walls, wall), lights=lights)


def without(moment: Moment, target: ArenaObject) -> Moment:
    at = target.number
    if target.kind == "light":
        return moment._replace(lights=moment.lights[:at] + moment.lights[at + 1 :])
    return moment._replace(walls=moment.walls[:at] + moment.walls[at + 1 :]) if target.kind == "wall" else moment


def inside(scenario: Scenario, point: Point, margin: float) -> Point:
    """The nearest point that is at least `margin` inside the arena's edges."""
    width, height = scenario.arena.size
    return min(max(point[0], margin), width - margin), min(max(point[1], margin), height - margin)


def arena_yaml(recording: Recording) -> str:
    """The text of an arena file for the arena as it was just after the last edit.

    The robots' poses at that moment become the starting poses, unless a robot was touching something.
    """
    scenario, moment = recording.scenario, recording.moment(recording.segments[-1].tick)
    arena = scenario.arena.model_dump(mode="json")
    arena["walls"], arena["lights"]["positions"] = np.array(moment.walls).tolist(), np.array(moment.lights).tolist()
    arena["lights"]["count"] = len(moment.lights)
    needed = 1.005 * scenario.robot.radius
    apart = len(moment.poses) == 1 or math.dist(moment.poses[0][:2], moment.poses[1][:2]) >= 2 * needed
    free = apart and all(_room(moment.walls, scenario, pose[:2]) >= needed for pose in moment.poses)
    arena["starts"]["poses"] = [[x, y, math.degrees(heading) % 360] for x, y, heading in moment.poses if free]
    validated(
        Scenario, Document({"arena": arena, "robot": scenario.robot, "rules": scenario.rules}, {(): "cannot save"})
    )
    return _ARENA_NOTE + yaml.safe_dump(arena, default_flow_style=None, sort_keys=False)


def _room(walls: tuple[Wall, ...], scenario: Scenario, point: Point) -> float:
    """The distance from a point to the nearest wall's surface."""
    solid = walls_of(scenario.arena.size, walls, scenario.arena.wall_thickness)
    return float(clearance(solid, *point))


def _gap(wall: Wall, point: Point) -> float:
    """The distance from a point to a wall's centre line."""
    span, offset = complex(*wall[2:]) - complex(*wall[:2]), complex(*point) - complex(*wall[:2])
    return abs(offset - span * min(max((offset / span).real, 0), 1))
