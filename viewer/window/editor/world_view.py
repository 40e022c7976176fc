"""Drawing the world that is being edited, with one trial's random things in it."""

import math
from typing import NamedTuple

import numpy as np
from pygame import FRect

from ....arenas.arena import COLOURS, keyed_starts
from ....arenas.plan import Role, plan_of
from ...control.editing import Editing
from ...drawing.arena.ground import OUTER_WALL, draw_ground, floor_of
from ...drawing.arena.items import ZONES, draw_items, fixed_places
from ...drawing.arena.lights import draw_lights, light_colour
from ...drawing.arena.robots import draw_robot
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas, Layer, Point, arc
from ...model.editing import world_edits
from ...model.editing.world_edits import Thing
from .world_tools import WorldTools


class Drawn(NamedTuple):
    """Where a random thing fell in the trial on show. The angle is in radians."""

    thing: Thing
    x: float
    y: float
    angle: float
    radius: float


class WorldView:
    def __init__(self, editing: Editing, tools: WorldTools) -> None:
        self.viewport = Viewport(FRect(), (0, 0), 1)
        self.random_things: list[Drawn] = []
        self._editing, self._tools, self._layer = editing, tools, Layer()

    def random_thing_at(self, place: Point, slack: float) -> Thing | None:
        near = (each for each in self.random_things if math.dist(place, (each.x, each.y)) <= each.radius + slack)
        return next((each.thing for each in sorted(near, key=lambda each: each.radius)), None)

    def draw(self, canvas: Canvas, rect: FRect, pointer: Point | None) -> None:
        editing, tools = self._editing, self._tools
        self.viewport = viewport = tools.camera.viewport(rect, editing.draft.arena.size, margin=10)
        floor = floor_of(viewport, editing.draft.arena).inflate(2 * OUTER_WALL, 2 * OUTER_WALL).clip(rect)
        self._layer.draw(canvas, floor, (editing.draft, editing.sample, viewport, tools.snapping), self._paint)
        with canvas.clipped(rect):
            if tools.selected:
                self._draw_selection(canvas, tools.selected)
            cursor = [tools.snapped(viewport, pointer)] if pointer and tools.tool not in ("select", "erase") else []
            for line in (tools.sketch, tools.corners + cursor if tools.corners else None):
                if line is not None:
                    canvas.lines(viewport.points(line), theme.ACCENT, 2)
            for corner in tools.corners + cursor:
                canvas.circle(viewport.point(*corner), 4, theme.ACCENT)

    def _paint(self, canvas: Canvas) -> None:
        arena, viewport = self._editing.draft.arena, self.viewport
        plan, size = plan_of(arena), self._size_of(0)
        places = fixed_places(plan)
        draw_ground(
            canvas, viewport, arena, arena.walls, places, world_edits.grid_step(arena) if self._tools.snapping else 0
        )
        if goal := (fitness := self._editing.config.task.fitness).goal:
            canvas.circle(viewport.point(*goal), max(fitness.goal_radius * viewport.scale, 4), theme.GREEN, 1.5)
        self._paint_sample(canvas, size)
        draw_items(canvas, viewport, plan, places, (Role.PUCK,))
        for group in arena.light_groups:
            if group.positions:
                draw_lights(
                    canvas,
                    viewport.points(group.positions),
                    max(0.45 * size, 3),
                    [light_colour(group.colour)] * group.total,
                )
        first_side = self._editing.draft.robots["robot"].count
        shared = self._editing.config.task.populations == 2 and not arena.rival_starts
        for key, starts in keyed_starts(arena):
            for seat, (x, y, heading) in enumerate(starts.poses):
                side = int(key == "rival_starts" or (shared and seat >= first_side))
                draw_robot(canvas, viewport.point(x, y), math.radians(heading), self._size_of(side), theme.SIDES[side])

    def _size_of(self, side: int) -> float:
        """The radius at which a robot of this side is drawn."""
        robots = self._editing.draft.robots
        robot = robots.get("rival_robot", robots["robot"]) if side else robots["robot"]
        return max(robot.radius * self.viewport.scale, 4)

    def _paint_sample(self, canvas: Canvas, size: float) -> None:
        """Draw the random things, each in a dashed ring."""
        self.random_things, sample, viewport = [], self._editing.sample, self.viewport
        if not sample:
            return
        arena, moment, plan = sample.arena, sample.moment(0), plan_of(sample.arena)
        items = np.where(np.asarray(plan.items)["scattered"][:, None] != 0, np.reshape(moment.items, (-1, 3)), np.nan)
        with canvas.clipped(floor_of(viewport, arena)):
            draw_items(canvas, viewport, plan, items, list(Role))
        for item, (x, y, angle) in zip(plan.items, items.tolist(), strict=True):
            if not math.isnan(x):
                name = "zones" if item.role in ZONES else "pucks" if item.role == Role.PUCK else "obstacles"
                self.random_things.append(Drawn(Thing(("arena", name, int(item.setting))), x, y, angle, item.radius))
        for (x, y), number in zip(moment.lights, moment.light_numbers, strict=True):
            if (light := plan.lights[number]).scattered:
                draw_lights(canvas, [viewport.point(x, y)], max(0.3 * size, 2.5), [light_colour(COLOURS[light.colour])])
                group = world_edits.light_groups(arena)[light.group]
                self.random_things.append(Drawn(group, x, y, 0, 0.3 * size / viewport.scale))
        for seat, (x, y, heading) in enumerate(moment.poses):
            side = sample.sides[seat]
            key, starts = keyed_starts(arena)[side if arena.rival_starts else 0]
            if seat - (sample.sides.index(side) if arena.rival_starts else 0) >= len(starts.poses):
                radius = self._size_of(side)
                draw_robot(canvas, viewport.point(x, y), heading, radius, theme.SIDES[side], active=False)
                self.random_things.append(Drawn(Thing(("arena", key)), x, y, heading, radius / viewport.scale))
        for each in self.random_things:
            self._draw_ring(canvas, each, theme.MUTED)

    def _draw_ring(self, canvas: Canvas, each: Drawn, colour: theme.Colour) -> None:
        canvas.dashes(
            arc(self.viewport.point(each.x, each.y), each.radius * self.viewport.scale + 5, 0, math.tau), colour
        )

    def _draw_selection(self, canvas: Canvas, thing: Thing) -> None:
        arena, viewport = self._editing.draft.arena, self.viewport
        if (outline := world_edits.outline_of(thing, arena, self._tools.robot_radius)) is not None:
            canvas.lines(viewport.points(outline), theme.TEXT, 2)
            for end in outline.tolist() if thing.kind == "walls" else ():
                canvas.circle(viewport.point(*end), 6, theme.TEXT)
        for each in self.random_things:
            if each.thing.key == thing.key:
                canvas.circle(viewport.point(each.x, each.y), each.radius * viewport.scale + 5, theme.TEXT, 2)
        if within := getattr(thing.settings(arena), "within", None):
            corners = np.array(within)[[0, 1, 2, 1, 2, 3, 0, 3, 0, 1]]
            canvas.ring(viewport.points(corners), theme.ACCENT)
