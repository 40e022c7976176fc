"""The user's edits to a moment of a bout, such as moving a light. Points are in the arena's units.

Each edit takes the moment and the recording that it is from. It returns a new moment, or the same one if the change is
impossible.
"""

import cmath
import math
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

import numpy as np
import shapely
import yaml

from ....arenas import Arena
from ....arenas.arena import MAX_LIGHTS, MAX_WALLS
from ....arenas.plan import Role, corners_of, fixed_circles, plan_of, solid_area
from ....lab.config.messages import validated
from ....lab.config.parse import Document
from ....neat.jit.compile import Array
from ....simulator import Scenario
from ....simulator.recordings.recording import Moment, Point, Pose, Recording, Wall

Light = tuple[Point, int]
"""A light's place, and its index in the plan. That is -1 for a plain light, which needs none."""
Entry = TypeVar("Entry", Light, Wall)
Kind = Literal["robot", "light", "puck", "wall"]

_ARENA_NOTE = """\
# An arena from the viewer. Use it as in: neatarena evolve light-seeking arena=THIS_FILE
# Without lights.positions each trial draws its own lights, and without starts.poses its own starts.
"""


class ArenaObject(NamedTuple):
    """Something in the arena, with its index in the moment's list of such things."""

    kind: Kind
    number: int


class Edits(NamedTuple):
    """The sum of the user's edits, which can be made again in another bout."""

    added_walls: tuple[Wall, ...] = ()
    removed_walls: tuple[Wall, ...] = ()
    added_lights: tuple[Light, ...] = ()
    removed_lights: tuple[Light, ...] = ()
    placed: tuple[tuple[ArenaObject, Pose], ...] = ()
    """Each robot and puck that the user has put somewhere."""

    def plus(self, before: Moment, after: Moment, recording: Recording) -> "Edits":
        walls = _summed(self.added_walls, self.removed_walls, before.walls, after.walls)
        lights = _summed(self.added_lights, self.removed_lights, _lights(before, recording), _lights(after, recording))
        placed = dict(self.placed)
        lists: dict[Kind, tuple[tuple[Pose, ...], ...]] = {
            "robot": (before.poses, after.poses),
            "puck": (before.items, after.items),
        }
        for kind, (old, new) in lists.items():
            placed |= {ArenaObject(kind, at): pose for at, pose in enumerate(new) if pose != old[at]}
        return Edits(*walls, *lights, tuple(placed.items()))

    def made_in(self, moment: Moment, recording: Recording, at_start: bool = True) -> Moment:
        """A moment with these edits. Robots and pucks are placed only `at_start`, and make way for a new wall."""
        walls = tuple(wall for wall in moment.walls if wall not in self.removed_walls)
        walls += tuple(wall for wall in self.added_walls if wall not in walls)
        replaced = {number for _, number in self.removed_lights} - {-1}
        lights = [
            each for each in _lights(moment, recording) if each not in self.removed_lights and each[1] not in replaced
        ]
        lights += [each for each in self.added_lights if each not in lights and each[1] in (-1, *moment.light_numbers)]
        moment = _clear_of(_with_lights(moment._replace(walls=walls), lights), recording, self.added_walls)
        objects = [ArenaObject("robot", seat) for seat in recording.seats] + _pucks(moment, recording)
        for target, pose in self.placed if at_start else ():
            moment = _placed(moment, target, pose) if target in objects else moment
        for target in objects:
            moment = _stepped_aside(moment, recording, target)
        return moment


def object_at(moment: Moment, recording: Recording, point: Point, slack: float) -> ArenaObject | None:
    """The object within the distance `slack` of a point. Robots come first, then lights, then pucks, then walls."""
    bodies = [ArenaObject("robot", seat) for seat in recording.seats], _pucks(moment, recording)
    robots, pucks = (
        {each: math.dist(_pose_of(moment, each)[:2], point) - _radius(recording, each) for each in group}
        for group in bodies
    )
    lights = {ArenaObject("light", at): math.dist(light, point) - slack / 2 for at, light in enumerate(moment.lights)}
    gaps = _gaps(moment.walls, point) - recording.arena.wall_thickness / 2
    walls = {ArenaObject("wall", int(gaps.argmin())): float(gaps.min())} if moment.walls else {}
    found = (
        min(each, key=each.__getitem__)
        for each in (robots, lights, pucks, walls)
        if each and min(each.values()) <= slack
    )
    return next(found, None)


def moved(moment: Moment, recording: Recording, target: ArenaObject, point: Point) -> Moment:
    """Move a light, a puck or a robot to a point, unless something solid is in the way."""
    at = target.number
    if target.kind == "light":
        lights = (*moment.lights[:at], inside(recording.arena, point, 0), *moment.lights[at + 1 :])
        return moment._replace(lights=lights) if _room(moment, recording, lights[at]) >= 0 else moment
    point = inside(recording.arena, point, 1.01 * _radius(recording, target))
    if _room_for(moment, recording, target, point) < _radius(recording, target):
        return moment
    return _placed(moment, target, (*point, _pose_of(moment, target)[2]))


def turned(moment: Moment, seat: int, point: Point) -> Moment:
    """Turn the robot in a seat to face a point."""
    x, y, _ = moment.poses[seat]
    return _placed(moment, ArenaObject("robot", seat), (x, y, math.atan2(point[1] - y, point[0] - x)))


def with_light(moment: Moment, recording: Recording, point: Point) -> Moment:
    fits = len(moment.lights) < MAX_LIGHTS and _room(moment, recording, point) >= 0
    return (
        moment._replace(lights=(*moment.lights, point), light_numbers=(*moment.light_numbers, -1)) if fits else moment
    )


def with_wall(moment: Moment, recording: Recording, start: Point, end: Point) -> Moment:
    """Add a wall, and remove the lights that it covers. A wall that would cross a robot or a puck is not added."""
    arena = recording.arena
    wall, half = (*inside(arena, start, 0), *inside(arena, end, 0)), arena.wall_thickness / 2
    if len(moment.walls) >= MAX_WALLS or math.dist(wall[:2], wall[2:]) < max(half, 1e-3):
        return moment
    for body in [ArenaObject("robot", seat) for seat in recording.seats] + _pucks(moment, recording):
        if _gaps((wall,), _pose_of(moment, body)[:2])[0] < half + _radius(recording, body):
            return moment
    return _clear_of(moment._replace(walls=(*moment.walls, wall)), recording, (wall,))


def without(moment: Moment, target: ArenaObject) -> Moment:
    at = target.number
    if target.kind == "light":
        lights = list(zip(moment.lights, moment.light_numbers, strict=True))
        return _with_lights(moment, lights[:at] + lights[at + 1 :])
    return moment._replace(walls=moment.walls[:at] + moment.walls[at + 1 :]) if target.kind == "wall" else moment


def inside(arena: Arena, point: Point, margin: float) -> Point:
    """The nearest point that is at least `margin` inside the arena's edges."""
    width, height = arena.size
    return min(max(point[0], margin), width - margin), min(max(point[1], margin), height - margin)


def arena_yaml(recording: Recording) -> str:
    """The text of an arena file for the arena as it was just after the last edit.

    The robots' poses at that moment become the starting poses, unless a robot was touching something. So do the places
    of the lights, unless the arena has other kinds of thing too. Then only added lights are fixed.
    """
    scenario, moment = recording.scenario, recording.moment(recording.segments[-1].tick)
    arena = recording.arena.model_dump(mode="json") | {"walls": np.array(moment.walls).tolist()}
    plain = [list(light) for light, number in _lights(moment, recording) if number < 0]
    if not recording.world:
        arena["lights"] |= {"positions": plain, "count": len(plain)}
    elif plain:
        arena["more_lights"] = [*arena.get("more_lights", ()), {"positions": plain}]
    robots = [ArenaObject("robot", seat) for seat in recording.seats]
    if all(
        _room_for(moment, recording, each, moment.poses[each.number][:2]) >= 1.005 * _radius(recording, each)
        for each in robots
    ):
        arena["starts"]["poses"] = [[x, y, math.degrees(heading) % 360] for x, y, heading in moment.poses]
        arena.pop("rival_starts", None)
    validated(
        Scenario,
        Document(
            {name: getattr(scenario, name) for name in Scenario.model_fields} | {"arena": arena}, {(): "cannot save"}
        ),
    )
    return _ARENA_NOTE + yaml.safe_dump(arena, default_flow_style=None, sort_keys=False)


def _summed(
    added: tuple[Entry, ...], removed: tuple[Entry, ...], before: tuple[Entry, ...], after: tuple[Entry, ...]
) -> tuple[tuple[Entry, ...], tuple[Entry, ...]]:
    gone, new = set(before) - set(after), set(after) - set(before)
    kept = tuple(each for each in added if each not in gone)
    return (*kept, *(each for each in after if each in new)), (*removed, *sorted(gone - set(added)))


def _lights(moment: Moment, recording: Recording) -> tuple[Light, ...]:
    numbers = moment.light_numbers if recording.world else [-1] * len(moment.lights)
    return tuple(zip(moment.lights, numbers, strict=True))


def _with_lights(moment: Moment, lights: list[Light]) -> Moment:
    return moment._replace(
        lights=tuple(place for place, _ in lights), light_numbers=tuple(number for _, number in lights)
    )


def _clear_of(moment: Moment, recording: Recording, walls: tuple[Wall, ...]) -> Moment:
    """Without the lights that these walls cover."""
    lights, half = zip(moment.lights, moment.light_numbers, strict=True), recording.arena.wall_thickness / 2
    return _with_lights(moment, [each for each in lights if (_gaps(walls, each[0]) > half).all()])


def _pucks(moment: Moment, recording: Recording) -> list[ArenaObject]:
    """Those that are still in the arena."""
    count = recording.world.pucks.shape[1] if recording.world else 0
    return [
        ArenaObject("puck", at)
        for at in range(len(moment.items) - count, len(moment.items))
        if not math.isnan(moment.items[at][0])
    ]


def _pose_of(moment: Moment, body: ArenaObject) -> Pose:
    return (moment.poses if body.kind == "robot" else moment.items)[body.number]


def _radius(recording: Recording, body: ArenaObject) -> float:
    if body.kind == "robot":
        return recording.scenario.robot_of(recording.sides[body.number]).radius
    return _item_radii(recording)[body.number]


@lru_cache(4)
def _item_radii(recording: Recording) -> list[float]:
    return np.asarray(plan_of(recording.arena).items)["radius"].tolist()


def _placed(moment: Moment, body: ArenaObject, pose: Pose) -> Moment:
    poses, at = moment.poses if body.kind == "robot" else moment.items, body.number
    poses = (*poses[:at], pose, *poses[at + 1 :])
    return moment._replace(poses=poses) if body.kind == "robot" else moment._replace(items=poses)


def _stepped_aside(moment: Moment, recording: Recording, body: ArenaObject) -> Moment:
    """Move a robot or a puck that overlaps something to the first free place on a spiral around it."""
    (x, y, _), radius = _pose_of(moment, body), _radius(recording, body)
    if _room_for(moment, recording, body, (x, y)) >= (0.9 if body.kind == "robot" else 0.3) * radius:
        return moment
    for step in range(1, 2000):
        offset = cmath.rect(0.3 * radius * math.sqrt(step), 2.4 * step)
        if (free := moved(moment, recording, body, (x + offset.real, y + offset.imag))) is not moment:
            return free
    return moment


def _room_for(moment: Moment, recording: Recording, body: ArenaObject, point: Point) -> float:
    """Like `_room`, but all other robots and pucks are in the way too."""
    others = [ArenaObject("robot", seat) for seat in recording.seats] + _pucks(moment, recording)
    gaps = (math.dist(_pose_of(moment, each)[:2], point) - _radius(recording, each) for each in others if each != body)
    return min([_room(moment, recording, point), *gaps])


def _room(moment: Moment, recording: Recording, point: Point) -> float:
    """The distance from a point to the nearest wall or obstacle. It is below 0 inside one."""
    arena, plan, (x, y) = recording.arena, plan_of(recording.arena), point
    gaps = [
        x,
        y,
        arena.size[0] - x,
        arena.size[1] - y,
        *(_gaps(moment.walls, point) - arena.wall_thickness / 2).tolist(),
    ]
    gaps += [math.dist(point, circle[:2]) - circle[2] for circle in fixed_circles(arena)]
    obstacles = np.flatnonzero(np.asarray(plan.items)["role"] == Role.OBSTACLE).tolist()
    items = ((plan.items[at], moment.items[at]) for at in obstacles)
    areas = [shapely.Polygon(corners_of(plan, item, *pose)) for item, pose in items if not math.isnan(pose[0])]
    gaps += [
        float(shapely.distance(area, shapely.Point(point))) or -1.0 for area in (*areas, solid_area(arena)) if area
    ]
    return min(gaps)


def _gaps(walls: tuple[Wall, ...], point: Point) -> Array:
    """The distance from a point to each wall's centre line."""
    starts, ends = (np.reshape(walls, (-1, 2, 2)) @ np.array([1, 1j])).T
    spans, offsets = ends - starts, complex(*point) - starts
    return abs(offsets - spans * (offsets / spans).real.clip(0, 1))
