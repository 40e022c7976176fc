"""What the mouse does in the world editor."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
import pygame

from ....arenas import Arena
from ....arenas.plan import fixed_outlines
from ....arenas.shapes import Shape
from ....neat.jit.compile import Array
from ...control.editing import Editing
from ...graphics.camera import Camera, Viewport
from ...graphics.canvas import Point
from ...model.editing import world_edits
from ...model.editing.task_draft import TaskDraft
from ...model.editing.world_edits import Thing
from ...widgets.controls import Drag, HitArea
from ..panning import pan, zoom

Tool = Literal["select", "wall", "box", "circle", "polygon", "light", "zone", "puck", "start", "erase"]
TOOLS: dict[Tool, tuple[str, str, str, str]] = {
    "select": ("Select", "1", "near_me", "Click a thing to see its settings, and drag to move it."),
    "wall": ("Wall", "2", "fence", "Drag to draw a wall."),
    "box": ("Box", "3", "crop_square", "Drag from corner to corner to draw a solid box."),
    "circle": ("Circle", "4", "circle", "Drag from the centre to draw a solid circle."),
    "polygon": ("Polygon", "5", "pentagon", "Click each corner, and then the first one again."),
    "light": ("Light", "6", "light_mode", "Click to add a light."),
    "zone": ("Zone", "7", "flag", "Click for a round zone, or drag for a box. Then choose its kind on the right."),
    "puck": ("Puck", "8", "sports_hockey", "Click for a puck that robots can push, or drag for a box."),
    "start": ("Start", "9", "smart_toy", "Click where a robot starts, and drag the way that it faces."),
    "erase": ("Erase", "E", "delete", "Click a thing to remove it."),
}
"""For each tool: its name, its key, its icon and a hint."""
_SLACK = 7
"""How far the pointer may be from a thing and still pick it, in canvas units."""


class WorldTools:
    def __init__(self, editing: Editing) -> None:
        self.tool: Tool = "wall"
        self.snapping = True
        self.camera = Camera()
        self.sketch: Array | None = None
        """The line of what is being drawn or moved. The draft changes only when the button is released."""
        self.corners: list[Point] = []
        """Those of an unfinished polygon."""
        self._editing = editing
        self._selected: Thing | None = None

    @property
    def selected(self) -> Thing | None:
        """It is None once the thing is gone, as after an undo."""
        try:
            if self._selected:
                world_edits.outline_of(self._selected, self._arena, self.robot_radius)
        except (IndexError, TypeError, AttributeError):
            self._selected = None
        return self._selected

    def select(self, thing: Thing | None) -> None:
        self._selected = thing

    def choose(self, tool: Tool) -> None:
        self.tool, self.corners = tool, []

    def delete(self) -> None:
        if thing := self.selected:
            self._commit(world_edits.removed(self._editing.draft, thing), None)

    @property
    def robot_radius(self) -> float:
        return self._editing.draft.robots["robot"].radius

    @property
    def _arena(self) -> Arena:
        return self._editing.draft.arena

    def snapped(self, viewport: Viewport, point: Point) -> Point:
        """The place under the pointer. With snapping, it is the end of a wall nearby, or else a point of the grid."""
        arena, place = self._arena, viewport.place(point)
        if self.snapping and arena.walls:
            ends = np.reshape(arena.walls, (-1, 2))
            gaps = np.hypot(*(ends - place).T)
            if gaps.min() * viewport.scale <= _SLACK:
                return world_edits.on_floor(arena, tuple(ends[gaps.argmin()].tolist()))
        return world_edits.on_floor(arena, place, world_edits.grid_step(arena) if self.snapping else 0)

    def hit_area(self, viewport: Viewport, random_thing_at: Callable[[Point, float], Thing | None]) -> HitArea:
        def press(point: Point, button: int) -> Drag | None:
            place, slack = viewport.place(point), _SLACK / viewport.scale
            if button != pygame.BUTTON_LEFT:
                self.corners = []
                return pan(self.camera, viewport, self._arena.size, point)
            if self.tool not in ("select", "erase"):
                return self._draw(viewport, point)
            self._selected = world_edits.thing_at(self._arena, place, slack, self.robot_radius) or random_thing_at(
                place, slack
            )
            if self.tool == "erase":
                return self.delete()
            if self._selected and not world_edits.is_random(self._selected, self._arena):
                return self._move(viewport, point, self._selected)
            return pan(self.camera, viewport, self._arena.size, point)

        return HitArea(
            viewport.rect,
            press,
            wheel=lambda point, notches: zoom(self.camera, viewport, self._arena.size, point, notches),
        )

    def _commit(self, draft: TaskDraft, selected: Thing | None) -> None:
        self._editing.change(draft)
        self._selected = selected

    def _dragging(
        self,
        viewport: Viewport,
        start: Point,
        sketch: Callable[[Point], Array | None],
        finish: Callable[[Point], object],
    ) -> Drag:
        """Follow the snapped pointer with a sketch, and call `finish` with its last place."""
        place = self.snapped(viewport, start)

        def drag(point: Point) -> None:
            nonlocal place
            if self.sketch is not None or math.dist(point, start) > 3:
                place = self.snapped(viewport, point)
                self.sketch = sketch(place)

        def release() -> None:
            self.sketch = None
            finish(place)

        return Drag(drag, release)

    def _move(self, viewport: Viewport, point: Point, thing: Thing) -> Drag:
        """Drag a whole thing, or one end of a wall."""
        draft, start = self._editing.draft, self.snapped(viewport, point)
        outline = world_edits.outline_of(thing, self._arena, self.robot_radius)
        assert outline is not None
        gaps = np.hypot(*(viewport.points(outline) - point).T)
        if thing.kind == "walls" and gaps.min() <= _SLACK:
            held = (np.arange(2) == gaps.argmin())[:, None]

            def stretched(place: Point) -> Array:
                return np.where(held, place, outline)

            def stretch(place: Point) -> None:
                if place != start:
                    self._editing.change(draft.with_value(thing.key, stretched(place).ravel().tolist()))

            return self._dragging(viewport, point, stretched, stretch)

        def move(place: Point) -> None:
            if place != start:
                self._editing.change(world_edits.moved(draft, thing, (place[0] - start[0], place[1] - start[1])))

        return self._dragging(viewport, point, lambda place: outline + np.subtract(place, start), move)

    def _draw(self, viewport: Viewport, point: Point) -> Drag | None:
        draft, start = self._editing.draft, self.snapped(viewport, point)
        if self.tool == "light":
            return self._commit(*world_edits.with_light(draft, start, self.selected))
        if self.tool == "polygon":
            return self._add_corner(start, _SLACK / viewport.scale)

        def sketch(end: Point) -> Array:
            if self.tool in ("wall", "start"):
                return np.array([start, end])
            ring = fixed_outlines(Shape.model_validate(self._outline(start, end)))[0]
            return np.vstack([ring, ring[:1]])

        return self._dragging(viewport, point, sketch, lambda end: self._add(start, end))

    def _outline(self, start: Point, end: Point) -> dict[str, object]:
        """The settings of the shape that a drag describes. A mere click gives one that suits the robot's size."""
        (width, height), radius = abs(np.subtract(end, start)).round(4).tolist(), self.robot_radius
        if self.tool != "circle" and min(width, height) > 1e-3:
            return {"box": [width, height], "at": np.mean([start, end], axis=0).round(4).tolist()}
        if self.tool == "box":
            return {
                "box": [max(width, 2 * radius), max(height, 2 * radius)],
                "at": np.mean([start, end], axis=0).tolist(),
            }
        usual = radius * {"puck": 0.6, "zone": 2.5}.get(self.tool, 1.5)
        return {"circle": round(max(math.dist(start, end), 1e-3) if end != start else usual, 4), "at": list(start)}

    def _add(self, start: Point, end: Point) -> None:
        draft, config = self._editing.draft, self._editing.config
        if self.tool == "start":
            heading = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
            robots = list(draft.robots.values()) * 2
            seats = sum(robot.count for robot in robots[: config.task.populations])
            self._commit(*world_edits.with_start(draft, start, heading, seats))
        elif self.tool != "wall":
            name = {"zone": "zones", "puck": "pucks"}.get(self.tool, "obstacles")
            last_kind = self._arena.zones[-1].kind if self._arena.zones else "goal"
            kind = {"kind": last_kind} if self.tool == "zone" else {}
            self._commit(*world_edits.with_shape(draft, name, self._outline(start, end) | kind))
        elif end != start:
            self._commit(draft.appended(("arena", "walls"), [*start, *end]), None)

    def _add_corner(self, corner: Point, slack: float) -> None:
        if not any(math.dist(corner, each) <= slack for each in self.corners[:1] + self.corners[-1:]):
            self.corners.append(corner)
        elif len(self.corners) >= 3:
            corners, self.corners = self.corners, []
            self._commit(
                *world_edits.with_shape(self._editing.draft, "obstacles", {"polygon": list(map(list, corners))})
            )
