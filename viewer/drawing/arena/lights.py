"""Drawing the lights, their glow, and the shadows that walls cast in it."""

from itertools import repeat

import numpy as np
import pygame
from pygame import Surface

from ....simulator.recordings.recording import Moment
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas, Points, disc, tint_blend

_GLOWS = {"dark": (120, 96, 30), "light": (0, 50, 190)}
_CORE = (255, 251, 224)
_WIDEST_GLOW = 320
"""The largest radius of a glow, in pixels. The limit keeps drawing fast when the user zooms in."""
_MOST_SHADOWED = 48
"""With more lights or walls than this, the glow is smaller and casts no shadows."""


def draw_glows(canvas: Canvas, viewport: Viewport, moment: Moment, radius: float) -> None:
    """Draw the glow around each light. Its size is in proportion to `radius`, which is the robot's."""
    crowded = max(len(moment.lights), len(moment.walls)) > _MOST_SHADOWED
    unit = viewport.scale * canvas.scale
    reach = max(2, min(round((2 if crowded else 6.5) * radius * unit), _WIDEST_GLOW // (4 if crowded else 1)))
    glows = [_glow(reach)] * len(moment.lights)
    if moment.walls and not crowded:
        ends = (np.reshape(moment.walls, (1, -1, 2)) - np.reshape(moment.lights, (-1, 1, 2))) * (unit, -unit)
        glows = [_shadowed(reach, tuple(each.ravel().tolist())) for each in ends.round()]
    canvas.stamp(glows, viewport.points(moment.lights), tint_blend())


def draw_lights(canvas: Canvas, centres: Points, size: float) -> None:
    for radius, colour in ((size, theme.LIGHT), (0.55 * size, _CORE if theme.NAME == "dark" else theme.YELLOW)):
        canvas.stamp(repeat(disc(max(1, round(radius * canvas.scale)), colour)), centres)


@theme.cached(8)
def _glow(reach: int) -> Surface:
    offsets = np.linspace(-1, 1, 2 * min(reach, 96))
    distance = np.hypot(offsets[:, None], offsets)
    strength = (1 - distance**2).clip(0) ** 2 / (1 + (distance * 5.5) ** 1.7)
    glow = Surface(distance.shape, depth=32)
    pygame.surfarray.blit_array(glow, (strength[..., None] * _GLOWS[theme.NAME]).round().astype(np.uint8))
    return pygame.transform.smoothscale(glow, (2 * reach, 2 * reach))


@theme.cached(_MOST_SHADOWED + 16)
def _shadowed(reach: int, wall_ends: tuple[float, ...]) -> Surface:
    """A glow with shadows. `wall_ends` has x1, y1, x2 and y2 of each wall, in pixels from the light."""
    glow = _glow(reach).copy()
    for start, end in np.array(wall_ends).reshape(-1, 2, 2):
        if (np.minimum(start, end) < reach).all() and (np.maximum(start, end) > -reach).all():
            ways = [point / (np.hypot(*point) + 1e-9) for point in (end, start)]
            ways.insert(1, (ways[0] + ways[1]) / (np.hypot(*(ways[0] + ways[1])) + 1e-9))
            far = 3 * reach + max(np.hypot(*start), np.hypot(*end))
            pygame.draw.polygon(glow, 0, (np.array([start, end, *(way * far for way in ways)]) + reach).tolist())
    return glow
