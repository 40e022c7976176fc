"""Charts that share one axis of time: a run's generations, or a bout's ticks."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from pygame import FRect

from ...neat.jit.compile import Array
from . import theme
from .canvas import Canvas, Layer
from .legend import draw_legend
from .theme import Colour

_GUTTER = 128
_AXIS = 20
PRUNING_SHADE = theme.mix(theme.FLOOR, theme.PRUNED, 0.2)


class Curve(NamedTuple):
    name: str
    colour: Colour
    values: Array
    """(times, sides). A second side is drawn darker."""
    digits: int = 2


class Strip(NamedTuple):
    """One chart. It has curves, or else a picture."""

    title: str
    curves: Sequence[Curve]
    shades: Array | None = None
    """(times, rows) of positions in the palette, which repeats."""
    palette: Array | None = None


class Sheet(NamedTuple):
    key: Hashable
    """Equal keys promise equal strips."""
    unit: str
    first: int
    strips: Sequence[Strip]
    pruning: Array | None = None
    """The share of genomes that is pruning at each time."""

    @property
    def length(self) -> int:
        strip = self.strips[0]
        return len(strip.curves[0].values)


class ChartPanel:
    def __init__(self) -> None:
        self.plot = FRect()
        """Where time runs from the first value to the last."""
        self._layer = Layer()

    def draw(self, canvas: Canvas, rect: FRect, sheet: Sheet, cursor: float | None) -> None:
        self.plot = plot = FRect(rect.left + _GUTTER, rect.top, rect.width - _GUTTER, max(rect.height - _AXIS, 30))
        height = (plot.height + 6) / len(sheet.strips)
        boxes = [FRect(plot.left, plot.top + row * height, plot.width, height - 6) for row in range(len(sheet.strips))]
        self._layer.draw(canvas, rect, sheet.key, lambda canvas: _draw_sheet(canvas, rect, boxes, sheet))
        index = sheet.length - 1 if cursor is None else min(max(cursor - sheet.first, 0), sheet.length - 1)
        if cursor is not None:
            x = plot.left + (plot.width - 1) * (index / (sheet.length - 1) if sheet.length > 1 else 0.5)
            canvas.fill(FRect(x, plot.top, 1.2, plot.height), theme.TEXT)
        for box, strip in zip(boxes, sheet.strips, strict=True):
            step = min(16, box.height / 3 + 1.5)
            canvas.text(strip.title, (rect.left, box.top + 6), size=12, bold=True)
            for row, curve in enumerate(strip.curves, 1):
                y = box.top + 6 + row * step
                canvas.text(curve.name, (rect.left, y), curve.colour, 11, widest=_GUTTER - 40)
                figures = " | ".join(f"{value:z,.{curve.digits}f}" for value in curve.values[int(index)].tolist())
                canvas.text(figures.replace("-", "−"), (plot.left - 10, y), size=11, align=1)


def draw_pruning(canvas: Canvas, box: FRect, pruning: Array, ground: Colour) -> None:
    shares = pruning[_cells(len(pruning), box.width)][:, None, None]
    canvas.image(box, np.add(ground, shares * np.subtract(PRUNING_SHADE, ground)), smooth=False)


def draw_curve(canvas: Canvas, box: FRect, values: Array, span: tuple[float, float], colour: Colour) -> None:
    """Where many values fall on one point, it shows their mean."""
    starts = np.unique(_cells(len(values), box.width / 2))
    means = np.add.reduceat(values, starts) / np.diff(np.r_[starts, len(values)])
    heights = box.bottom - 2 - (means - span[0]) / (span[1] - span[0]) * (box.height - 4)
    if len(starts) == 1:
        canvas.circle((box.centerx, heights[0]), 2.5, colour)
    else:
        canvas.lines(np.c_[box.left + starts / (len(values) - 1) * (box.width - 1), heights], colour, 1.35)


def _cells(count: int, width: float) -> Array:
    """The nearest time to each unit of width."""
    return np.linspace(0, count - 1, max(int(width), 2)).round().astype(int)


def _draw_sheet(canvas: Canvas, rect: FRect, boxes: list[FRect], sheet: Sheet) -> None:
    for box, strip in zip(boxes, sheet.strips, strict=True):
        canvas.fill(box, theme.FLOOR)
        if strip.shades is not None and strip.palette is not None:
            shades = strip.shades[_cells(sheet.length, box.width)]
            canvas.image(box, strip.palette[shades % len(strip.palette)], smooth=False)
            continue
        if sheet.pruning is not None:
            draw_pruning(canvas, box, sheet.pruning, theme.FLOOR)
        low = min(0.0, *(float(curve.values.min()) for curve in strip.curves))
        span = -_round_up(-low) if low else 0.0, _round_up(max(float(curve.values.max()) for curve in strip.curves))
        for curve in reversed(strip.curves):
            for side in reversed(range(curve.values.shape[1])):
                draw_curve(canvas, box, curve.values[:, side], span, theme.mix(curve.colour, theme.FLOOR, 0.55 * side))
        for limit, y in ((span[1], box.top + 7), (span[0], box.bottom - 7)) if box.height > 44 else ():
            figure = f"{limit:,g}".replace("-", "−")
            canvas.fill(FRect(box.left, y - 7, canvas.text_width(figure, 10) + 6, 14), theme.FLOOR)
            canvas.text(figure, (box.left + 3, y), theme.MUTED, 10)
    plot, y = boxes[-1], rect.bottom - _AXIS / 2 + 1
    canvas.text(f"{sheet.unit} {sheet.first}", (plot.left, y), theme.MUTED, 11)
    canvas.text(f"{sheet.first + sheet.length - 1:,}", (plot.right, y), theme.MUTED, 11, align=1)
    if sheet.pruning is not None and sheet.pruning.any():
        draw_legend(canvas, (rect.left - 2, y), [("patch", theme.mix(PRUNING_SHADE, theme.PRUNED, 0.3), "pruning")])


def _round_up(value: float) -> float:
    if value <= 1e-9:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15) if step * power >= value * (1 - 1e-9))
