"""Legends, which say what the colours and lines of a panel mean."""

from collections.abc import Sequence

from pygame import FRect

from . import theme
from .canvas import Canvas, Point
from .theme import Colour


def draw_legend(canvas: Canvas, at: Point, keys: Sequence[tuple[str, Colour, str]]) -> None:
    """Draw a row of keys. Each key is a mark (line, dashes, ring or patch), its colour, and its meaning."""
    x, y = at
    for mark, colour, meaning in keys:
        if mark == "ring":
            canvas.circle((x + 7, y), 5, colour, 2)
        elif mark == "patch":
            canvas.fill(FRect(x + 2, y - 5, 10, 10), colour, 2)
        else:
            for start, length in ((0, 5), (8, 5)) if mark == "dashes" else ((1, 12),):
                canvas.fill(FRect(x + start, y - 1, length, 2), colour)
        x = canvas.text(meaning, (x + 18, y), theme.MUTED, 11).right + 14
