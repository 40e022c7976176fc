"""Finding, adding, moving and removing the things in a draft's arena. Points are in the arena's units."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from ....arenas import Arena
from ....arenas.arena import keyed_lights, keyed_starts
from ....arenas.plan import fixed_outlines, plan_of
from ....arenas.shapes import Shape
from ....lab.config.parse import Key
from ....neat.jit.compile import Array
from ....simulator.recordings.recording import Point
from .arena_edits import Edits
from .task_draft import TaskDraft

SHAPES = ("zones", "obstacles", "pucks")


class Thing(NamedTuple):
    """Something in an arena that can be selected."""

    key: Key
    """Its settings: a wall, a shape, a group of lights, or the starts."""
    copy: int | None = None
    """Which of the fixed places in those settings is meant, if they have a list of them."""

    @property
    def kind(self) -> str:
        return (
            "lights"
            if self.key[1] == "more_lights"
            else "starts"
            if self.key[1] == "rival_starts"
            else str(self.key[1])
        )

    @property
    def places(self) -> Key:
        return *self.key, {"lights": "positions", "starts": "poses"}.get(self.kind, "at")

    def settings(self, arena: Arena) -> Any:
        value = getattr(arena, str(self.key[1]))
        return value[self.key[2]] if len(self.key) > 2 else value


def light_groups(arena: Arena) -> list[Thing]:
    return [Thing(("arena", "lights")), *(Thing(("arena", "more_lights", at)) for at in range(len(arena.more_lights)))]


def groups(arena: Arena) -> list[Thing]:
    """All that has settings of its own."""
    starts = [Thing(("arena", key)) for key, _ in keyed_starts(arena)]
    shapes = [Thing(("arena", name, at)) for name in SHAPES for at in range(len(getattr(arena, name)))]
    return [*starts, *light_groups(arena), *shapes]


def is_random(thing: Thing, arena: Arena) -> bool:
    settings = thing.settings(arena)
    if thing.kind in SHAPES:
        return settings.scattered
    return settings.positions is None if thing.kind == "lights" else thing.kind == "starts" and not settings.poses


def describe(thing: Thing, arena: Arena) -> str:
    """Such as "10 yellow lights, random"."""
    settings, where = thing.settings(arena), ", random" if is_random(thing, arena) else ""
    if thing.kind == "walls":
        return "Wall"
    if thing.kind == "starts":
        return ("Starts" if thing.key[1] == "starts" else "The rival's starts") + where
    if thing.kind == "lights":
        count, noun = settings.total, f"{settings.colour} light"
    else:
        outline = "round" if settings.circle else "box" if settings.box else "polygon"
        count, noun = (
            settings.copies,
            f"{settings.kind} zone" if thing.kind == "zones" else f"{outline} {thing.kind[:-1]}",
        )
    return f"{count:,} {noun}{'' if count == 1 else 's'}{where if count else ''}"


def outline_of(thing: Thing, arena: Arena, robot_radius: float) -> Array | None:
    """The points of a line round a fixed thing, or along it if it is a wall."""
    settings = thing.settings(arena)
    if thing.kind == "walls":
        return np.reshape(settings, (2, 2))
    if thing.copy is None:
        return None
    if thing.kind in SHAPES:
        ring = fixed_outlines(settings)[thing.copy]
    else:
        x, y = (settings.positions if thing.kind == "lights" else settings.poses)[thing.copy][:2]
        ring = fixed_outlines(Shape(circle=robot_radius * (0.6 if thing.kind == "lights" else 1), at=((x, y),)))[0]
    return np.vstack([ring, ring[:1]])


def thing_at(arena: Arena, point: Point, slack: float, robot_radius: float) -> Thing | None:
    """The fixed thing within `slack` of a point. Small things are preferred to the large ones that lie under them."""
    return next(_things_at(arena, point, slack, robot_radius), None)


def _things_at(arena: Arena, point: Point, slack: float, robot_radius: float) -> Iterator[Thing]:
    for key, starts in keyed_starts(arena):
        near = (at for at, pose in enumerate(starts.poses) if math.dist(pose[:2], point) <= robot_radius + slack / 2)
        yield from (Thing(("arena", key), at) for at in near)
    for thing, (_, group) in zip(light_groups(arena), keyed_lights(arena), strict=True):
        yield from (
            thing._replace(copy=at)
            for at, each in enumerate(group.positions or ())
            if math.dist(each, point) <= 1.5 * slack
        )
    if arena.walls:
        gaps = shapely.distance(shapely.linestrings(np.reshape(arena.walls, (-1, 2, 2))), shapely.Point(point))
        if gaps.min() <= slack + arena.wall_thickness / 2:
            yield Thing(("arena", "walls", int(gaps.argmin())))
    for name in reversed(SHAPES):
        for at, shape in reversed(list(enumerate(getattr(arena, name)))):
            for copy, ring in enumerate([] if shape.scattered else fixed_outlines(shape)):
                if shapely.Polygon(ring).distance(shapely.Point(point)) <= slack / 2:
                    yield Thing(("arena", name, at), copy)


def grid_step(arena: Arena) -> float:
    """A round length that divides the arena into about 30 steps."""
    wanted = max(arena.size) / 30
    power = 10.0 ** math.floor(math.log10(wanted))
    return min((power * each for each in (1, 2.5, 5, 10)), key=lambda step: abs(math.log(step / wanted)))


def on_floor(arena: Arena, point: Point, step: float = 0) -> Point:
    """The nearest point of the floor, on a grid of this `step` unless that is 0."""
    x, y = (
        min(max(round(each / step) * step if step else each, 0), most)
        for each, most in zip(point, arena.size, strict=True)
    )
    return min(round(x, 4), arena.size[0]), min(round(y, 4), arena.size[1])


def moved(draft: TaskDraft, thing: Thing, offset: Point) -> TaskDraft:
    def shifted(point: list[float]) -> list[float]:
        return [*on_floor(draft.arena, (point[0] + offset[0], point[1] + offset[1])), *point[2:]]

    settings = draft.get(thing.key)
    if thing.kind == "walls":
        return draft.with_value(thing.key, shifted(settings[:2]) + shifted(settings[2:]))
    if thing.kind in SHAPES and "at" not in settings:
        return draft.with_value((*thing.key, "polygon"), list(map(shifted, settings["polygon"])))
    key = *thing.places, thing.copy or 0
    return draft.with_value(key, shifted(draft.get(key)))


def removed(draft: TaskDraft, thing: Thing) -> TaskDraft:
    """Without one fixed copy, or else without the whole group. A robot that loses its start gets a random one."""
    settings = thing.settings(draft.arena)
    if thing.copy is not None and (
        thing.kind == "starts" or (settings.total if thing.kind == "lights" else settings.copies) > 1
    ):
        return draft.without((*thing.places, thing.copy))
    if thing.kind == "starts":
        return draft.with_value(thing.places, [])
    if thing.key[1] == "lights":
        return draft.with_value(thing.key, draft.get(thing.key) | {"count": 0, "positions": None})
    return draft.without(thing.key)


def with_shape(draft: TaskDraft, name: str, settings: dict[str, Any]) -> tuple[TaskDraft, Thing]:
    return draft.appended(("arena", name), settings), Thing(("arena", name, len(getattr(draft.arena, name))), 0)


def with_light(draft: TaskDraft, point: Point, group: Thing | None = None) -> tuple[TaskDraft, Thing]:
    """Add a fixed light to `group` if that has fixed lights, and otherwise to the first that has, or to a new one."""
    arena, every = draft.arena, light_groups(draft.arena)
    chosen = [each for each in every if group and each.key == group.key]
    usable = (each for each in chosen + every if not (is_random(each, arena) and each.settings(arena).total))
    if not (found := next(usable, None)):
        key = "arena", "more_lights"
        return draft.appended(key, {"positions": [list(point)]}), Thing((*key, len(arena.more_lights)), 0)
    positions = [*(found.settings(arena).positions or ()), point]
    return draft.with_value(found.places, [list(each) for each in positions]), Thing(found.key, len(positions) - 1)


def with_start(draft: TaskDraft, point: Point, heading: float, seats: int) -> tuple[TaskDraft, Thing]:
    """Give the next robot a fixed start. If all have one, the oldest makes way."""
    poses = [*map(list, draft.arena.starts.poses), [*point, round(heading % 360, 1)]][-seats:]
    return draft.with_value(("arena", "starts", "poses"), poses), Thing(("arena", "starts"), len(poses) - 1)


def scattered(draft: TaskDraft, thing: Thing) -> TaskDraft:
    """Give a fixed group a new random place in each trial."""
    data, settings = draft.get(thing.key), thing.settings(draft.arena)
    if thing.kind == "starts":
        return draft.with_value(thing.places, [])
    if thing.kind == "lights":
        return draft.with_value(thing.key, data | {"count": settings.total, "positions": None})
    return draft.with_value(thing.key, data | {"count": settings.copies, "at": None})


def pinned(draft: TaskDraft, thing: Thing, places: list[list[float]]) -> TaskDraft:
    """Fix a random group at these places, each of which is x, y and an angle in degrees."""
    places = np.round(places, 3).tolist()
    if thing.kind == "starts":
        return draft.with_value(thing.places, places)
    points, data = [place[:2] for place in places], draft.get(thing.key)
    if thing.kind == "lights":
        return draft.with_value(thing.places, points)
    if "polygon" in data:  # its corners are measured from `at`, and its place is that of its centroid
        corners = np.subtract(data["polygon"], shapely.get_coordinates(shapely.Polygon(data["polygon"]).centroid))
        data = data | {"polygon": corners.round(4).tolist()}
    return draft.with_value(thing.key, data | dict.fromkeys(("count", "within", "gap")) | {"at": points})


def with_bout_edits(draft: TaskDraft, edits: Edits) -> TaskDraft:
    """Make what the user changed during a bout part of the task. Random things stay random."""
    walls = [wall for wall in draft.arena.walls if wall not in edits.removed_walls] + list(edits.added_walls)
    draft = draft.with_value(("arena", "walls"), np.round(walls, 4).tolist())
    lights, moved_to = (
        plan_of(draft.arena).lights,
        {number: place for place, number in edits.added_lights if number >= 0},
    )
    gone = {place for place, _ in edits.removed_lights}
    for index, group in enumerate(light_groups(draft.arena)):
        if fixed := group.settings(draft.arena).positions:
            numbers = np.flatnonzero(np.asarray(lights)["group"] == index).tolist()
            kept = [
                moved_to.get(number) or each
                for number, each in zip(numbers, fixed, strict=True)
                if number in moved_to or each not in gone
            ]
            draft = draft.with_value(group.places, [list(on_floor(draft.arena, each)) for each in kept])
    for place, number in edits.added_lights:
        if number < 0:
            draft = with_light(draft, on_floor(draft.arena, place))[0]
    poses = list(map(list, draft.arena.starts.poses))
    for body, (x, y, heading) in sorted(edits.placed):
        if body.kind == "robot" and not draft.arena.rival_starts:
            poses[body.number : body.number + 1] = [
                [*on_floor(draft.arena, (x, y)), round(math.degrees(heading) % 360, 1)]
            ]
    return draft.with_value(("arena", "starts", "poses"), poses)
