"""Smooth drawing in canvas units, which do not depend on the window's size.

One unit is one pixel in a window of 1280 × 800, and two pixels in a window of twice that size.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice

import numpy as np
import pygame
from pygame import FRect, Surface, draw

from ...neat.jit.compile import Array
from . import theme
from .fonts import ICONS, Face, rendered, wrapped
from .theme import Colour

Point = tuple[float, float]
Points = Sequence[Point] | Array


class Canvas:
    """A pygame surface to draw on, with `scale` pixels for each unit."""

    def __init__(self, surface: Surface, scale: float, origin: Point = (0, 0)) -> None:
        self.surface, self.scale, self._origin = surface, scale, origin

    @classmethod
    def fitting(cls, surface: Surface, size: Point = (1280, 800), least: float = 0.9) -> "Canvas":
        """A canvas that is at least `size` units large.

        On a small surface it has up to a ninth fewer units than that, to keep the scale near `least` and the text
        readable.
        """
        scale = min(surface.width / size[0], surface.height / size[1])
        return cls(surface, max(scale, min(least, scale * 9 / 8)))

    @property
    def area(self) -> FRect:
        return FRect(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    def part(self, box: pygame.Rect, surface: Surface) -> "Canvas":
        """A canvas with the same coordinates, which draws the pixels in `box` on a separate surface."""
        return Canvas(surface, self.scale, (self._origin[0] + box.left, self._origin[1] + box.top))

    def pixel(self, point: Point) -> Point:
        return point[0] * self.scale - self._origin[0], point[1] * self.scale - self._origin[1]

    def pixels(self, points: Points) -> Array:
        return np.asarray(points, float) * self.scale - self._origin

    def box(self, rect: FRect) -> pygame.Rect:
        left, top, right, bottom = map(round, (*self.pixel(rect.topleft), *self.pixel(rect.bottomright)))
        return pygame.Rect(left, top, max(right - left, 0), max(bottom - top, 0))

    def visible(self, points: Array) -> FRect:
        """The part of the rectangle round some points that is not clipped away."""
        low, clip = points.min(axis=0), self.surface.get_clip().move(self._origin)
        return FRect(*low, *(points.max(axis=0) - low)).clip(FRect(*(side / self.scale for side in clip)))

    @contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.box(rect).clip(before))
        yield
        self.surface.set_clip(before)

    def fill(self, rect: FRect, colour: Colour, radius: float = 0) -> None:
        box = self.box(rect)
        corner = min(round(radius * self.scale), box.width // 2, box.height // 2)
        corner = corner if corner > 1 else 0
        if corner:
            # A set, since a disc that is stamped twice in one place loses its soft edge.
            corners = {(x, y) for x in (box.left, box.right - 2 * corner) for y in (box.top, box.bottom - 2 * corner)}
            self.surface.fblits([(disc(corner, colour), at) for at in corners])
            for top in (box.top, box.bottom - corner):
                self._fill_box(pygame.Rect(box.left + corner, top, box.width - 2 * corner, corner), colour)
        self._fill_box(box.inflate(0, -2 * corner), colour)

    def _fill_box(self, box: pygame.Rect, colour: Colour) -> None:
        # pygame moves a box that starts outside the surface, rather than cutting it.
        self.surface.fill(colour, box.clip(self.surface.get_clip()))

    def card(self, rect: FRect, colour: Colour | None = None, edge: Colour | None = None) -> None:
        """Draw a rounded box with an outline, as for a menu or a tooltip."""
        rim = max(1, round(self.scale)) / self.scale
        self.fill(rect.inflate(2 * rim, 2 * rim), edge or theme.HOVERED, 8 + rim)
        self.fill(rect, colour or theme.RAISED, 8)

    def line(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        draw.aaline(self.surface, colour, self.pixel(start), self.pixel(end), max(1, round(width * self.scale)))

    def lines(self, points: Points, colour: Colour, width: float = 1) -> None:
        """Draw a line through the points.

        A thick line is drawn as thin ones side by side, since pygame's thick segments leave bumps where they join.
        """
        pixels, spread = self.pixels(points), max(width * self.scale - 1, 0)
        if len(pixels) == 2:
            draw.aaline(self.surface, colour, pixels[0].tolist(), pixels[1].tolist(), round(spread + 1))
        elif len(pixels) > 2 and spread < 0.2:
            draw.aalines(self.surface, colour, False, pixels.tolist())
        elif len(pixels) > 2:
            along = np.diff(pixels, axis=0, append=pixels[-1:]) + np.diff(pixels, axis=0, prepend=pixels[:1])
            across = along[:, ::-1] * (1, -1) / (np.hypot(*along.T)[:, None] + 1e-9)
            strands = math.ceil(spread / 0.8)
            for strand in range(strands + 1):
                draw.aalines(
                    self.surface, colour, False, (pixels + across * spread * (strand / strands - 0.5)).tolist()
                )

    def ring(self, corners: Points, colour: Colour, width: float = 1) -> None:
        """Draw the sides of a polygon."""
        pixels, thickness = self.pixels(corners).tolist(), max(1, round(width * self.scale))
        if thickness == 1:
            draw.aalines(self.surface, colour, True, pixels)
            return
        if len(pixels) > 12:  # short, thick segments look ragged
            self.lines(np.vstack([corners, corners[:1]]), colour, width)
            return
        for start, end in zip(pixels, pixels[1:] + pixels[:1], strict=True):
            draw.aaline(self.surface, colour, start, end, thickness)

    def hairlines(self, paths: Sequence[Array], colours: Sequence[Colour]) -> None:
        """Draw many lines that are one pixel wide. This is much faster than a call of `lines` for each."""
        pixels = iter(self.pixels(np.concatenate([np.zeros((0, 2)), *paths])).tolist())
        for path, colour in zip(paths, colours, strict=True):
            draw.aalines(self.surface, colour, False, list(islice(pixels, len(path))))

    def stamp(self, images: Iterable[Surface], centres: Points, blend: int = 0) -> None:
        """Draw each image centred on the matching point."""
        pixels = self.pixels(np.reshape(centres, (-1, 2))).round().tolist()
        pairs = zip(images, pixels, strict=False)
        self.surface.fblits([(image, (x - image.width // 2, y - image.height // 2)) for image, (x, y) in pairs], blend)

    def dashes(self, points: Points, colour: Colour) -> None:
        points = np.asarray(points, float)
        along = np.hypot(*np.diff(points, axis=0, prepend=points[:1]).T).cumsum()
        stops = np.linspace(0, along[-1], 2 * min(max(round(along[-1] / 9), 1), 100))
        ends = self.pixels(np.column_stack([np.interp(stops, along, axis) for axis in points.T])).tolist()
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            draw.aaline(self.surface, colour, start, end, max(1, round(self.scale)))

    def circle(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        """Draw a filled circle, or a ring if `width` is given."""
        (x, y), ring = self.pixel(centre), max(1, round(width * self.scale)) if width else 0
        draw.aacircle(self.surface, colour, (round(x), round(y)), max(1, round(radius * self.scale)), ring)

    def polygon(self, points: Points, colour: Colour) -> None:
        pixels = self.pixels(points).round().tolist()
        draw.polygon(self.surface, colour, pixels)
        draw.aalines(self.surface, colour, True, pixels)

    def tint(self, points: Points, colour: Colour, strength: float) -> None:
        """Add a colour to the pixels inside a polygon, so that what is beneath stays visible."""
        pixels = self.pixels(points)
        low, high = np.floor(pixels.min(axis=0)).clip(-1e6, 1e6), np.ceil(pixels.max(axis=0)).clip(-1e6, 1e6)
        box = pygame.Rect(*low, *(high - low + 2)).clip(self.surface.get_clip())
        overlay = Surface(box.size)
        self.part(box, overlay).polygon(points, theme.mix((0, 0, 0), tint_of(colour), strength))
        self.surface.blit(overlay, box, special_flags=tint_blend())

    def image(self, rect: FRect, colours: Array, smooth: bool = True) -> None:
        """Stretch an array of RGB colours, with the shape (width, height, 3), over a rectangle."""
        box, stretch = self.box(rect), pygame.transform.smoothscale if smooth else pygame.transform.scale
        rows = np.ascontiguousarray(colours.transpose(1, 0, 2), np.uint8)
        self.surface.blit(stretch(pygame.image.frombuffer(rows.tobytes(), colours.shape[:2], "RGB"), box.size), box)

    def text(
        self,
        text: str,
        at: Point,
        colour: Colour | None = None,
        size: float = 13,
        *,
        align: float = 0,
        bold: bool = False,
        widest: float | None = None,
    ) -> FRect:
        """Draw a line of text, centred vertically on `at`, and return its rectangle.

        With an `align` of 0 it starts at `at`, with 0.5 it is centred there, and with 1 it ends there. Text that is
        wider than `widest` is cut short.
        """
        limit = None if widest is None else round(widest * self.scale)
        glyphs = rendered(text, _face(bold), round(size * self.scale), colour or theme.TEXT, limit)
        return self._blit_text(glyphs, at, align)

    def text_width(self, text: str, size: float = 13, bold: bool = False) -> float:
        return rendered(text, _face(bold), round(size * self.scale), theme.TEXT, None).width / self.scale

    def wrapped(self, text: str, widest: float, size: float = 13) -> list[str]:
        return list(wrapped(text, round(size * self.scale), round(widest * self.scale)))

    def paragraph(self, text: str, rect: FRect, size: float = 12, colour: Colour | None = None) -> float:
        """Draw wrapped text from the top of `rect`, and return where it ends. An ellipsis marks a cut."""
        lines, room = self.wrapped(text, rect.width, size), max(0, int(rect.height / (size + 5)))
        if len(lines) > room > 0:
            lines[room - 1] += f" {lines[room]}"
        for row, line in enumerate(lines[:room]):
            at = rect.left, rect.top + (row + 0.5) * (size + 5)
            self.text(line, at, colour or theme.MUTED, size, widest=rect.width + 1)
        return rect.top + min(len(lines), room) * (size + 5)

    def icon(self, name: str, centre: Point, colour: Colour, size: float = 20) -> None:
        self._blit_text(rendered(ICONS[name], "MaterialIcons.ttf", round(size * self.scale), colour), centre, 0.5)

    def _blit_text(self, glyphs: Surface, at: Point, align: float) -> FRect:
        x, y = self.pixel(at)
        self.surface.blit(glyphs, (round(x - align * glyphs.width), round(y - glyphs.height / 2)))
        width, height = glyphs.width / self.scale, glyphs.height / self.scale
        return FRect(at[0] - align * width, at[1] - height / 2, width, height)


class Layer:
    """A cached image of a part of a panel. `paint` is called only when `key` or the rectangle changes."""

    def __init__(self) -> None:
        self._key: object = None
        self._surface = Surface((0, 0))

    def draw(self, canvas: Canvas, rect: FRect, key: object, paint: Callable[[Canvas], object]) -> None:
        box = canvas.box(rect)
        if self._key != (key := (key, tuple(box), canvas.scale, theme.NAME)):
            self._key, self._surface = key, Surface(box.size, 0, canvas.surface)
            self._surface.fill(theme.PANEL)
            paint(canvas.part(box, self._surface))
        canvas.surface.blit(self._surface, box)


def tint_blend() -> int:
    """How tints and glows are blended. They add light to a dark floor, and take it from a light one."""
    return pygame.BLEND_RGB_ADD if theme.NAME == "dark" else pygame.BLEND_RGB_SUB


def tint_of(colour: Colour) -> Colour:
    """What `tint_blend` must blend in to move the floor towards a colour."""
    return colour if theme.NAME == "dark" else (255 - colour[0], 255 - colour[1], 255 - colour[2])


def arc(centre: Point, radius: float, start: float, end: float, steps: int = 20) -> Array:
    """Points on an arc. The angles are in radians, anticlockwise as seen on the screen."""
    angles = start + (end - start) / (steps - 1) * np.arange(steps)
    return np.column_stack([centre[0] + radius * np.cos(angles), centre[1] - radius * np.sin(angles)])


def toward(point: Point, angle: float, distance: float) -> Point:
    return point[0] + distance * math.cos(angle), point[1] - distance * math.sin(angle)


def _face(bold: bool) -> Face:
    return "Inter-SemiBold.otf" if bold else "Inter-Regular.otf"


@lru_cache(256)
def disc(radius: int, colour: Colour) -> Surface:
    """An image of a disc that is exactly two radii wide, which pygame's own smooth circles are not."""
    image, offsets = Surface((2 * radius, 2 * radius), pygame.SRCALPHA), np.arange(2 * radius) + 0.5 - radius
    image.fill(colour)
    pygame.surfarray.pixels_alpha(image)[:] = 255 * (radius + 0.5 - np.hypot(offsets[:, None], offsets)).clip(0, 1)
    return image
