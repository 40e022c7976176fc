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
_HEADING = 34
_LEAST_CHART = 39
"""A panel that is too low to give each chart this height leaves out the last ones."""
_LEAST_WIDTH_FOR_GUTTER = 420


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
        self.titles: dict[str, FRect] = {}
        """For each chart, the room that holds its title and figures."""
        self._layer = Layer()

    def draw(self, canvas: Canvas, rect: FRect, group: ChartGroup, cursor: float | None) -> None:
        group = group._replace(charts=group.charts[: max(int((rect.height - _AXIS + 6) / _LEAST_CHART), 1)])
        # A narrow panel has each chart's title and figures above it, and a wide one beside it.
        gutter, heading = (0, _HEADING) if rect.width < _LEAST_WIDTH_FOR_GUTTER and rect.height > 400 else (_GUTTER, 0)
        self.plot = plot = FRect(rect.left + gutter, rect.top, rect.width - gutter, max(rect.height - _AXIS, 30))
        height = (plot.height + 6) / len(group.charts)
        tops = [plot.top + row * height + heading for row in range(len(group.charts))]
        boxes = [FRect(plot.left, top, plot.width, height - 6 - heading) for top in tops]
        self._layer.draw(canvas, rect, group.key, lambda canvas: _draw_group(canvas, rect, boxes, group))
        index = group.length - 1 if cursor is None else min(max(cursor - group.first, 0), group.length - 1)
        x = plot.left + (plot.width - 1) * (index / (group.length - 1) if group.length > 1 else 0.5)
        self.titles = {}
        for box, chart in zip(boxes, group.charts, strict=True):
            if cursor is not None:
                canvas.fill(FRect(x, box.top, 1.2, box.height), theme.TEXT)
            if heading:
                room, width = FRect(box.left, box.top - heading, box.width, heading), (box.width + 18) / 2
                rows = [FRect(room.left + at * width, room.top + 16, width - 18, 14) for at in range(2)]
            else:
                room, step = FRect(rect.left, box.top, gutter - 10, box.height), min(16, box.height / 3 + 1.5)
                rows = [FRect(room.left, room.top - 1 + at * step, room.width, 14) for at in (1, 2)]
            self.titles[chart.title] = room
            canvas.text(chart.title, (room.left, room.top + 6), size=12, bold=True)
            for row, curve in zip(rows, chart.curves, strict=False):
                figures = " | ".join(f"{value:z,.{curve.digits}f}" for value in curve.values[int(index)].tolist())
                if heading:
                    row.width = min(row.width, canvas.text_width(f"{curve.name}   {figures}", 11))
                used = canvas.text(figures.replace("-", "−"), row.midright, size=11, align=1)
                canvas.text(curve.name, row.midleft, curve.colour, 11, widest=used.left - row.left - 4)


def draw_pruning(canvas: Canvas, box: FRect, pruning: Array, ground: Colour) -> None:
    shares = pruning[_cells(len(pruning), box.width)][:, None, None]
    canvas.image(
        box, np.add(ground, shares * np.subtract(theme.mix(theme.FLOOR, theme.PRUNED, 0.2), ground)), smooth=False
    )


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
        draw_legend(
            canvas,
            (rect.left - 2 if plot.left > rect.left else plot.centerx - 24, y),
            [("patch", theme.mix(theme.FLOOR, theme.PRUNED, 0.44), "pruning")],
        )


def _draw_limit(canvas: Canvas, limit: float, x: float, y: float) -> None:
    figure = f"{limit:,g}".replace("-", "−")
    canvas.fill(FRect(x, y - 7, canvas.text_width(figure, 10) + 6, 14), theme.FLOOR)
    canvas.text(figure, (x + 3, y), theme.MUTED, 10)


def _round_up(value: float) -> float:
    if value <= 1e-9:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15) if step * power >= value * (1 - 1e-9))
