"""The panel of charts that share one time axis, which counts a run's generations or a bout's ticks."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from pygame import FRect

from ....neat.jit.compile import Array
from ...graphics import theme
from ...graphics.canvas import Canvas, Layer
from ...graphics.legend import draw_legend
from ...graphics.theme import Colour

_GUTTER = 128
_AXIS = 20
PRUNING_SHADE = theme.mix(theme.FLOOR, theme.PRUNED, 0.2)


class Curve(NamedTuple):
    name: str
    colour: Colour
    values: Array
    """An array of shape (times, populations). The curve of a second population is drawn darker."""
    digits: int = 2


class Chart(NamedTuple):
    """One chart. If it has `shades`, those are drawn, and its curves only give the figures beside it."""

    title: str
    curves: Sequence[Curve]
    shades: Array | None = None
    """An array of shape (times, rows) of indices into `palette`. An index past its end wraps around."""
    palette: Array | None = None


class ChartGroup(NamedTuple):
    """Charts that are drawn one above the other. Their time axis counts in `unit`, starting from `first`."""

    key: Hashable
    """Identifies the data. The charts are drawn again only when it changes."""
    unit: str
    first: int
    charts: Sequence[Chart]
    pruning: Array | None = None
    """The share of genomes that is pruning at each time."""

    @property
    def length(self) -> int:
        chart = self.charts[0]
        return len(chart.curves[0].values)


class ChartPanel:
    def __init__(self) -> None:
        self.plot = FRect()
        """The rectangle in which the curves are drawn, from the first time on its left to the last on its right."""
        self._layer = Layer()

    def draw(self, canvas: Canvas, rect: FRect, group: ChartGroup, cursor: float | None) -> None:
        self.plot = plot = FRect(rect.left + _GUTTER, rect.top, rect.width - _GUTTER, max(rect.height - _AXIS, 30))
        height = (plot.height + 6) / len(group.charts)
        boxes = [FRect(plot.left, plot.top + row * height, plot.width, height - 6) for row in range(len(group.charts))]
        self._layer.draw(canvas, rect, group.key, lambda canvas: _draw_group(canvas, rect, boxes, group))
        index = group.length - 1 if cursor is None else min(max(cursor - group.first, 0), group.length - 1)
        if cursor is not None:
            x = plot.left + (plot.width - 1) * (index / (group.length - 1) if group.length > 1 else 0.5)
            canvas.fill(FRect(x, plot.top, 1.2, plot.height), theme.TEXT)
        for box, chart in zip(boxes, group.charts, strict=True):
            step = min(16, box.height / 3 + 1.5)
            canvas.text(chart.title, (rect.left, box.top + 6), size=12, bold=True)
            for row, curve in enumerate(chart.curves, 1):
                y = box.top + 6 + row * step
                canvas.text(curve.name, (rect.left, y), curve.colour, 11, widest=_GUTTER - 40)
                figures = " | ".join(f"{value:z,.{curve.digits}f}" for value in curve.values[int(index)].tolist())
                canvas.text(figures.replace("-", "−"), (plot.left - 10, y), size=11, align=1)


def draw_pruning(canvas: Canvas, box: FRect, pruning: Array, ground: Colour) -> None:
    shares = pruning[_cells(len(pruning), box.width)][:, None, None]
    canvas.image(box, np.add(ground, shares * np.subtract(PRUNING_SHADE, ground)), smooth=False)


def draw_curve(canvas: Canvas, box: FRect, values: Array, span: tuple[float, float], colour: Colour) -> None:
    """Draw a curve, with the values `span` at the bottom and the top. Values that share a position are averaged."""
    starts = np.unique(_cells(len(values), box.width / 2))
    means = np.add.reduceat(values, starts) / np.diff(np.r_[starts, len(values)])
    heights = box.bottom - 2 - (means - span[0]) / (span[1] - span[0]) * (box.height - 4)
    if len(starts) == 1:
        canvas.circle((box.centerx, heights[0]), 2.5, colour)
    else:
        canvas.lines(np.c_[box.left + starts / (len(values) - 1) * (box.width - 1), heights], colour, 1.35)


def _cells(count: int, width: float) -> Array:
    """For each unit of `width`, the index of the nearest of `count` evenly spaced values."""
    return np.linspace(0, count - 1, max(int(width), 2)).round().astype(int)


def _draw_group(canvas: Canvas, rect: FRect, boxes: list[FRect], group: ChartGroup) -> None:
    for box, chart in zip(boxes, group.charts, strict=True):
        canvas.fill(box, theme.FLOOR)
        if chart.shades is not None and chart.palette is not None:
            shades = chart.shades[_cells(group.length, box.width)]
            canvas.image(box, chart.palette[shades % len(chart.palette)], smooth=False)
            continue
        if group.pruning is not None:
            draw_pruning(canvas, box, group.pruning, theme.FLOOR)
        low = min(0.0, *(float(curve.values.min()) for curve in chart.curves))
        high = _round_up(max(float(curve.values.max()) for curve in chart.curves))
        # A curve that barely dips below zero would otherwise get a distracting limit, such as -0.005.
        span = -_round_up(max(-low, high / 10)) if low else 0.0, high
        for curve in reversed(chart.curves):
            for side in reversed(range(curve.values.shape[1])):
                draw_curve(canvas, box, curve.values[:, side], span, theme.mix(curve.colour, theme.FLOOR, 0.55 * side))
        if box.height > 44:
            _draw_limit(canvas, span[1], box.left, box.top + 7)
            _draw_limit(canvas, span[0], box.left, box.bottom - 7)
    plot, y = boxes[-1], rect.bottom - _AXIS / 2 + 1
    canvas.text(f"{group.unit} {group.first}", (plot.left, y), theme.MUTED, 11)
    canvas.text(f"{group.first + group.length - 1:,}", (plot.right, y), theme.MUTED, 11, align=1)
    if group.pruning is not None and group.pruning.any():
        draw_legend(canvas, (rect.left - 2, y), [("patch", theme.mix(PRUNING_SHADE, theme.PRUNED, 0.3), "pruning")])


def _draw_limit(canvas: Canvas, limit: float, x: float, y: float) -> None:
    figure = f"{limit:,g}".replace("-", "−")
    canvas.fill(FRect(x, y - 7, canvas.text_width(figure, 10) + 6, 14), theme.FLOOR)
    canvas.text(figure, (x + 3, y), theme.MUTED, 10)


def _round_up(value: float) -> float:
    if value <= 1e-9:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15) if step * power >= value * (1 - 1e-9))
