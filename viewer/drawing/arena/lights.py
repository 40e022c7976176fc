"""Drawing the lights, their glow, and the shadows that walls cast in it."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
import pygame
from pygame import Surface

from ....neat.jit.compile import Array
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas, Points, disc, tint_blend, tint_of
from ...graphics.theme import Colour

_CORE = (255, 251, 224)
_WIDEST_GLOW = 320
"""The largest radius of a glow, in pixels. The limit keeps drawing fast when the user zooms in."""
MOST_SHADOWED = 48
"""With more lights or walls than this, the glow is smaller and casts no shadows."""


def light_colour(name: str) -> Colour:
    return {"red": theme.RED, "green": theme.GREEN, "blue": theme.BLUE}.get(name, theme.LIGHT)


def draw_glows(
    canvas: Canvas, viewport: Viewport, lights: Points, colours: Sequence[Colour], walls: Array | None, radius: float
) -> None:
    """Draw the glow around each light. Its size is in proportion to `radius`, which is the robot's.

    `walls` has rows of x1, y1, x2 and y2, which cast shadows. With None, the glows are small and cast none.
    """
    unit, small = viewport.scale * canvas.scale, walls is None or max(len(lights), len(walls)) > MOST_SHADOWED
    reach = max(2, min(round((2.5 if small else 6.5) * radius * unit), _WIDEST_GLOW // (4 if small else 1)))
    glows = [_glow(reach, colour) for colour in colours]
    if walls is not None and len(walls) and not small:
        ends = (np.reshape(walls, (1, -1, 2)) - np.reshape(lights, (-1, 1, 2))) * (unit, -unit)
        glows = [
            _shadowed(reach, colour, tuple(each.ravel().tolist()))
            for each, colour in zip(ends.round(), colours, strict=True)
        ]
    canvas.stamp(glows, viewport.points(lights), tint_blend())


def draw_lights(canvas: Canvas, centres: Points, size: float, colours: Sequence[Colour] = ()) -> None:
    """They are yellow unless `colours` has one for each."""
    outer, inner = (max(1, round(radius * canvas.scale)) for radius in (size, 0.55 * size))
    for radius, share in ((outer, 0), (inner, 0.85 if theme.NAME == "dark" else 0)):
        images = {colour: disc(radius, theme.mix(colour, _CORE, share)) for colour in {*colours, theme.LIGHT}}
        canvas.stamp(map(images.__getitem__, colours or repeat(theme.LIGHT)), centres)


@theme.cached(16)
def _glow(reach: int, colour: Colour) -> Surface:
    offsets = np.linspace(-1, 1, 2 * min(reach, 96))
    distance = np.hypot(offsets[:, None], offsets)
    strength = (1 - distance**2).clip(0) ** 2 / (1 + (distance * 5.5) ** 1.7)
    glow, peak = Surface(distance.shape, depth=32), np.multiply(tint_of(colour), 0.46 if theme.NAME == "dark" else 0.6)
    pygame.surfarray.blit_array(glow, (strength[..., None] * peak).round().astype(np.uint8))
    return pygame.transform.smoothscale(glow, (2 * reach, 2 * reach))


@theme.cached(MOST_SHADOWED + 16)
def _shadowed(reach: int, colour: Colour, wall_ends: tuple[float, ...]) -> Surface:
    """A glow with shadows. `wall_ends` has x1, y1, x2 and y2 of each wall, in pixels from the light."""
    glow = _glow(reach, colour).copy()
    for start, end in np.array(wall_ends).reshape(-1, 2, 2):
        if (np.minimum(start, end) < reach).all() and (np.maximum(start, end) > -reach).all():
            ways = [point / (np.hypot(*point) + 1e-9) for point in (end, start)]
            ways.insert(1, (ways[0] + ways[1]) / (np.hypot(*(ways[0] + ways[1])) + 1e-9))
            far = 3 * reach + max(np.hypot(*start), np.hypot(*end))
            pygame.draw.polygon(glow, 0, (np.array([start, end, *(way * far for way in ways)]) + reach).tolist())
    return glow
