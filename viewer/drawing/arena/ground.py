"""Drawing what stays in place during a bout: the floor, the zones, the walls and the other solid shapes."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import FRect, Surface

from ....arenas import Arena
from ....arenas.plan import Role, filled_outlines, plan_of
from ....neat.jit.compile import Array
from ....simulator.recordings.recording import Wall
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas
from .items import ZONES, draw_items, solid_fill

OUTER_WALL = 4


def floor_of(viewport: Viewport, arena: Arena) -> FRect:
    width, height = arena.size
    return FRect(*viewport.point(0, height), width * viewport.scale, height * viewport.scale)


def draw_ground(
    canvas: Canvas, viewport: Viewport, arena: Arena, walls: Sequence[Wall], places: Array, grid: float = 0
) -> None:
    """`places` has the x, y and angle of each of the arena's items. `grid` replaces the usual step of the grid."""
    (width, height), floor, plan = arena.size, floor_of(viewport, arena), plan_of(arena)
    outer = floor.inflate(2 * OUTER_WALL, 2 * OUTER_WALL).clip(viewport.rect.inflate(20, 20))
    canvas.fill(outer, theme.mix(theme.WALL, theme.PANEL, 0.35), 5)
    canvas.fill(floor := floor.clip(viewport.rect), theme.FLOOR)
    step = grid or 10.0 ** math.floor(math.log10(max(width, height) / 2.5))
    box, line = canvas.box(floor), max(1, int(canvas.scale))
    with canvas.clipped(floor):
        for x in np.arange(step, width - step / 100, step).tolist():
            left = round(canvas.pixel(viewport.point(x, 0))[0])
            pygame.draw.line(canvas.surface, theme.GRID, (left, box.top), (left, box.bottom), line)
        for y in np.arange(step, height - step / 100, step).tolist():
            top = round(canvas.pixel(viewport.point(0, y))[1])
            pygame.draw.line(canvas.surface, theme.GRID, (box.left, top), (box.right, top), line)
        draw_items(canvas, viewport, plan, places, ZONES)
        _draw_solids(canvas, viewport, floor, filled_outlines(arena))
        draw_items(canvas, viewport, plan, places, (Role.OBSTACLE,))
        draw_walls(canvas, viewport, walls, arena.wall_thickness, theme.WALL)


def draw_walls(
    canvas: Canvas, viewport: Viewport, walls: Sequence[Wall], thickness: float, colour: theme.Colour
) -> None:
    least = 1.7 if viewport.rect.width > 200 else 0.7  # a hairline would look like a sensor's ray
    half, ends = max(thickness * viewport.scale / 2, least), viewport.points(np.array(walls)).reshape(-1, 2, 2)
    seen = viewport.rect.inflate(2 * half, 2 * half)
    ends = ends[(ends.max(axis=1) >= seen.topleft).all(axis=1) & (ends.min(axis=1) <= seen.bottomright).all(axis=1)]
    if half * canvas.scale < 2.5:
        for start, end in ends.tolist():
            canvas.line(start, end, colour, 2 * half)
        return
    spans = ends[:, 1] - ends[:, 0]
    across = (spans[:, ::-1] * (half, -half) / (np.hypot(*spans.T)[:, None] + 1e-9))[:, None]
    for corners in canvas.pixels(np.hstack([ends + across, ends[:, ::-1] - across])).round().tolist():
        pygame.draw.polygon(canvas.surface, colour, corners)
        pygame.draw.aalines(canvas.surface, colour, True, corners)
    for x, y in ends.reshape(-1, 2).tolist():
        canvas.circle((x, y), half, colour)


def _draw_solids(canvas: Canvas, viewport: Viewport, floor: FRect, outlines: list[list[Array]]) -> None:
    """Fill shapes that may have holes. They go on a sheet of their own, so that the floor shows through the holes."""
    if not outlines:
        return
    box = canvas.box(floor)
    sheet = canvas.part(box, Surface(box.size, pygame.SRCALPHA))
    # An island lies inside the hole of a wider shape, so it must be drawn after that.
    for rings in sorted(outlines, key=lambda rings: -np.ptp(rings[0][:, 0])):
        for number, ring in enumerate(rings):
            fill = (0, 0, 0, 0) if number else solid_fill()
            pygame.draw.polygon(sheet.surface, fill, sheet.pixels(viewport.points(ring)).round().tolist())
    canvas.surface.blit(sheet.surface, box)
    for ring in (ring for rings in outlines for ring in rings):
        canvas.ring(viewport.points(ring), theme.WALL)
