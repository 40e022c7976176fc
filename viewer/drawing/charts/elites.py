"""What novelty search or MAP-Elites has found: the behaviours so far, the map of elites, and the best of each size."""

from typing import NamedTuple

import numpy as np
from pygame import FRect

from ....arenas import Arena
from ....arenas.plan import plan_of
from ....lab.charts.elite_map import POSITION, FlatMap, flat_map, main_names, size_names, visited_along
from ....neat import Archive
from ....neat.jit.compile import Array
from ...graphics import theme
from ...graphics.canvas import Canvas, Layer, Point, disc
from ...graphics.view_options import ChartTab

_NOTES = 130
"""The width that is kept for text beside the plot."""
_LEFT, _BOTTOM = 46, 18
_SHADES = 32
_NOTE = {
    "Visited": "Each dot is where a robot ended.",
    "Elites": "Each cell holds the fittest genome with that behaviour. Click one to watch it.",
    "Sizes": "Each bar is the best brain of that size. Click one to watch it.",
}


def archive_tabs(archive: Archive | None) -> list[ChartTab]:
    if not archive:
        return []
    tabs: list[ChartTab] = ["Visited", "Elites"] if len(archive.axes) > 1 else ["Elites"]
    return [*tabs, "Sizes"] if size_names(archive) and len(archive.axes) > 1 else tabs


class _Shown(NamedTuple):
    archive: Archive
    tab: ChartTab
    elites: FlatMap


class ElitesPanel:
    def __init__(self) -> None:
        self.plot = FRect()
        self._shown: _Shown | None = None
        self._layer = Layer()

    def elite_at(self, point: Point | None) -> tuple[Archive, int] | None:
        """The archive that is on show, and the index in it of the elite at a point, if there is one."""
        if not (self._shown and point and self.plot.collidepoint(point)):
            return None
        elites, plot = self._shown.elites.elites, self.plot
        shares = (point[0] - plot.left) / plot.width, (plot.bottom - point[1]) / plot.height
        index = int(
            elites[tuple(min(int(s * count), count - 1) for s, count in zip(shares, elites.shape, strict=False))]
        )
        return (self._shown.archive, index) if index >= 0 else None

    @staticmethod
    def describe(archive: Archive, index: int) -> list[str]:
        behaviour = zip(archive.axes, archive.behaviours[index].tolist(), strict=False)
        links, hidden = archive.elites.link_counts[index], archive.elites.hidden_counts[index]
        return [
            f"Fitness {_figure(archive.fitness[index])}, links {links}, hidden nodes {hidden}",
            ", ".join(f"{axis.name} {_figure(value)}" for axis, value in behaviour),
            "Click to watch it",
        ]

    def draw(
        self,
        canvas: Canvas,
        rect: FRect,
        archive: Archive,
        tab: ChartTab,
        arena: Arena | None,
        playing: tuple[float, ...] | None,
        pointer: Point | None,
    ) -> None:
        """Outline the cell under the pointer, and that of the behaviour `playing`."""
        if not self._shown or self._shown[:2] != (archive, tab):
            names = (size_names(archive)[0],) if tab == "Sizes" else main_names(archive)
            self._shown = _Shown(archive, tab, flat_map(archive, names))
        shown = self._shown
        arena = arena if shown.elites.names == POSITION else None
        self.plot = _plot_in(rect, shown.elites, keeps_shape=arena is not None)
        self._layer.draw(canvas, rect, (archive, tab), lambda canvas: self._paint(canvas, rect, shown, arena))
        hovered = self.elite_at(pointer)
        for behaviour in (playing, archive.behaviours[hovered[1]] if hovered else None):
            if behaviour is not None and len(behaviour) == len(archive.names):
                values = dict(zip(archive.names, behaviour, strict=True))
                box = self._box_of([int(axis.cell_of(np.array(values[axis.name]))) for axis in shown.elites.axes])
                canvas.lines([box.topleft, box.topright, box.bottomright, box.bottomleft, box.topleft], theme.TEXT, 2)

    def _box_of(self, cell: list[int]) -> FRect:
        """With one axis, a cell is a whole column."""
        assert self._shown
        (column, row), (columns, rows) = (*cell, 0)[:2], (*self._shown.elites.elites.shape, 1)[:2]
        width, height = self.plot.width / columns, self.plot.height / rows
        return FRect(self.plot.left + column * width, self.plot.bottom - (row + 1) * height, width, height)

    def _places(self, points: Array, elites: FlatMap) -> Array:
        low, high = np.array([(axis.low, axis.high) for axis in elites.axes]).T
        return (
            np.clip((points - low) / (high - low), 0, 1) * (self.plot.width, -self.plot.height) + self.plot.bottomleft
        )

    def _paint(self, canvas: Canvas, rect: FRect, shown: _Shown, arena: Arena | None) -> None:
        (archive, tab, elites), plot = shown, self.plot
        canvas.fill(plot, theme.FLOOR)
        scale, span = "fitness", (float(np.nanmin(elites.fitness)), float(np.nanmax(elites.fitness)))
        if tab == "Visited":
            scale, span = "generation", (1, int(archive.visited_in.max()))
            # The earliest are drawn last, so that a place shows when it was first reached.
            dots = [disc(max(1, round(1.6 * canvas.scale)), tuple(colour)) for colour in _palette().tolist()]
            shades, places = (
                _shades(archive.visited_in, span),
                self._places(visited_along(archive, elites.names), elites),
            )
            canvas.stamp((dots[shade] for shade in shades[::-1].tolist()), places[::-1])
        elif len(elites.axes) == 2:
            span = elites.colour_span
            colours = np.where(elites.elites[..., None] >= 0, _palette()[_shades(elites.fitness, span)], theme.FLOOR)
            canvas.image(plot, colours[:, ::-1], smooth=False)
        else:
            self._paint_bars(canvas, elites, span)
        if arena:
            self._paint_walls(canvas, arena, elites)
        _label_axes(canvas, plot, elites, span)
        note = _NOTE[tab] if arena or tab != "Visited" else "Each dot is one genome's behaviour."
        _draw_notes(
            canvas, FRect(plot.right + 16, rect.top, rect.right - plot.right - 16, rect.height), scale, span, note
        )

    def _paint_bars(self, canvas: Canvas, elites: FlatMap, span: tuple[float, float]) -> None:
        shades = _shades(elites.fitness, span)
        for cell in np.flatnonzero(elites.elites >= 0).tolist():
            box, share = self._box_of([cell]), (elites.fitness[cell] - span[0]) / ((span[1] - span[0]) or 1)
            height = 3 + (box.height - 3) * share
            bar = FRect(box.left, box.bottom - height, max(box.width - 1, 1), height)
            canvas.fill(bar, tuple(_palette()[shades[cell]].tolist()))

    def _paint_walls(self, canvas: Canvas, arena: Arena, elites: FlatMap) -> None:
        """A task with several arenas has no walls that hold for all its bouts."""
        (layout, *others), across = arena.layouts, elites.axes[0]
        if others:
            return
        solids, scale = plan_of(layout).solids, self.plot.width / (across.high - across.low)
        starts, ends = (self._places(solids[:, at : at + 2], elites).tolist() for at in (0, 2))
        with canvas.clipped(self.plot):
            for start, end, radius in zip(starts, ends, (scale * solids[:, 4]).tolist(), strict=True):
                if start == end:
                    canvas.circle(start, radius, theme.MUTED, 1.5)
                else:
                    canvas.line(start, end, theme.TEXT, 1.5)


def _plot_in(rect: FRect, elites: FlatMap, keeps_shape: bool) -> FRect:
    width, height = max(rect.width - _LEFT - min(_NOTES, rect.width / 3), 10), max(rect.height - _BOTTOM - 4, 10)
    if keeps_shape:
        across, up = (axis.high - axis.low for axis in elites.axes)
        scale = min(width / across, height / up)
        width, height = max(scale * across, 10), max(scale * up, 10)
    return FRect(rect.left + _LEFT, rect.top + 4, width, height)


def _label_axes(canvas: Canvas, plot: FRect, elites: FlatMap, fitness: tuple[float, float]) -> None:
    """Cells of whole numbers are labelled by those numbers, and not by their edges."""
    ends = [
        (axis.name, axis.low + 0.5, axis.high - 0.5)
        if axis.low % 1 == 0.5 and axis.width % 1 == 0
        else (axis.name, axis.low, axis.high)
        for axis in elites.axes
    ]
    (across, left, right), (up, bottom, top) = (*ends, ("fitness", *fitness))[:2]
    for text, align in ((_figure(left), 0), (across, 0.5), (_figure(right), 1)):
        at = plot.left + align * plot.width, plot.bottom + 10
        canvas.text(text, at, theme.MUTED, 10, align=align, widest=plot.width / 3)
    for text, y in ((_figure(top), plot.top + 5), (up, plot.centery), (_figure(bottom), plot.bottom - 5)):
        canvas.text(text, (plot.left - 5, y), theme.MUTED, 10, align=1, widest=_LEFT - 5)


def _draw_notes(canvas: Canvas, room: FRect, scale: str, span: tuple[float, float], note: str) -> None:
    bar = FRect(room.left, room.top + 20, max(min(room.width, _NOTES), 1), 8)
    canvas.text(scale, (bar.left, room.top + 9), size=11, bold=True)
    canvas.image(bar, _palette()[:, None])
    for value, align in zip(span, (0, 1), strict=True):
        canvas.text(_figure(value), (bar.left + align * bar.width, bar.bottom + 9), theme.MUTED, 10, align=align)
    canvas.paragraph(note, FRect(room.left, bar.bottom + 26, room.width, room.bottom - bar.bottom - 26), 11)


def _figure(value: float) -> str:
    return (f"{value:z,.0f}" if 100 <= abs(value) < 1e5 else f"{value:z.3g}").replace("-", "−")


def _shades(values: Array, span: tuple[float, float]) -> Array:
    shares = np.nan_to_num((values - span[0]) / ((span[1] - span[0]) or 1))
    return (shares.clip(0, 1) * (_SHADES - 1)).round().astype(int)


@theme.cached(1)
def _palette() -> Array:
    stops = np.array([theme.mix(theme.FLOOR, theme.BLUE, 0.35), theme.BLUE, theme.GREEN, theme.LIGHT])
    places = np.linspace(0, len(stops) - 1, _SHADES)
    return np.stack([np.interp(places, range(len(stops)), channel) for channel in stops.T], axis=1).astype(np.uint8)
