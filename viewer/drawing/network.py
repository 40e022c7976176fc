"""A network's links and nodes."""

import math
from functools import lru_cache

import numpy as np
from pygame import SRCALPHA, FRect, Surface

from ..model.surgery import Part, is_cut
from . import theme
from .canvas import Canvas, Point, toward
from .wiring import Wire, Wiring

_LEVELS = 16
"""Shades of a node on each side of zero."""
_WIRE_LEVELS = 64
_SHADES = [
    [theme.mix(theme.PANEL, ink, level / _WIRE_LEVELS) for level in range(_WIRE_LEVELS + 1)]
    for ink in (theme.POSITIVE, theme.NEGATIVE)
]
_HALO, _NEW = theme.mix(theme.PANEL, theme.GROWN, 0.26), theme.mix(theme.PANEL, theme.GROWN, 0.7)


def draw_wires(canvas: Canvas, wiring: Wiring, cuts: frozenset[Part], values: dict[int, float]) -> None:
    """Width shows a weight's size, and brightness the signal that the link carries."""
    _draw_missing(canvas, wiring, cuts)
    for wire, share in _whole(wiring, cuts):
        width = 1 + 2.6 * share
        if wire.pair in wiring.grown:
            canvas.lines(wire.path, _HALO, width + 5)
        colour = _colour(wire, 0.36 + 0.64 * min(abs(values[wire.pair[0]]), 1) ** 0.6)
        canvas.lines(wire.path, colour, width)
        if len(wire.path) > 2 and wire.pair[0] != wire.pair[1]:
            _draw_arrow(canvas, wire, colour)


def draw_tangle(canvas: Canvas, wiring: Wiring, cuts: frozenset[Part]) -> None:
    """For many links: all are thin, brightness shows a weight's size, and new ones are green."""
    _draw_missing(canvas, wiring, cuts)
    whole = _whole(wiring, cuts)
    colours = [_NEW if wire.pair in wiring.grown else _colour(wire, 0.2 + 0.55 * share) for wire, share in whole]
    canvas.hairlines([wire.path for wire, _ in whole], colours)


def _whole(wiring: Wiring, cuts: frozenset[Part]) -> list[tuple[Wire, float]]:
    """The wires that are not cut, the weakest first, each with its share of the heaviest weight."""
    heaviest = max([1.0, *(abs(wire.weight) for wire in wiring.wires)])
    return [(wire, abs(wire.weight) / heaviest) for wire in wiring.wires if not is_cut(wire.pair, cuts)]


def _colour(wire: Wire, strength: float) -> theme.Colour:
    return _SHADES[wire.weight < 0][round(strength * _WIRE_LEVELS)]


def _draw_missing(canvas: Canvas, wiring: Wiring, cuts: frozenset[Part]) -> None:
    for wire in wiring.lost_wires:
        canvas.dashes(wire.path, theme.mix(theme.PANEL, theme.PRUNED, 0.8))
    for wire in wiring.wires if cuts else ():
        if is_cut(wire.pair, cuts):
            canvas.dashes(wire.path, theme.FAINT)


def _draw_arrow(canvas: Canvas, wire: Wire, colour: theme.Colour) -> None:
    """Straight links run from left to right. Only the others need to say which way they run."""
    across, down = wire.path[-1] - wire.path[0]
    canvas.polygon([toward(wire.middle, math.atan2(-down, across) + turn, 5) for turn in (0, 2.4, -2.4)], colour)


def draw_nodes(canvas: Canvas, wiring: Wiring, cuts: frozenset[Part], values: dict[int, float]) -> None:
    """With a cross on all that was lost or cut."""
    for node in wiring.lost_nodes:
        _draw_cross(canvas, wiring.spots[node], 0.6 * wiring.radii[node] + 1, theme.PRUNED)
    levels = (np.clip(list(values.values()), -1, 1) * _LEVELS).round().astype(int).tolist()
    images = (
        _node(round(wiring.radii[node] * canvas.scale), 0 if node in cuts else level)
        for node, level in zip(values, levels, strict=True)
    )
    canvas.stamp(images, [wiring.spots[node] for node in values])
    for node in values.keys() & wiring.grown:
        canvas.circle(wiring.spots[node], 1.35 * wiring.radii[node] + 2, theme.GROWN, 2)
    for node in values.keys() & cuts:
        _draw_cross(canvas, wiring.spots[node], max(0.6 * wiring.radii[node], 4), theme.TEXT)
    for wire in wiring.wires if cuts else ():
        if wire.pair in cuts:
            _draw_cross(canvas, wire.middle, 5, theme.TEXT)


@lru_cache(512)
def _node(radius: int, level: int) -> Surface:
    node, rim = Surface((2 * radius + 2, 2 * radius + 2), SRCALPHA), radius // 6
    canvas, box = Canvas(node, 1), FRect(1, 1, 2 * radius, 2 * radius)
    if rim:
        canvas.fill(box, theme.MUTED, radius)
    canvas.fill(box.inflate(-2 * rim, -2 * rim), theme.signed(level / _LEVELS, theme.HOVERED), radius)
    return node


def _draw_cross(canvas: Canvas, at: Point, size: float, colour: theme.Colour) -> None:
    for angle in (math.pi / 4, -math.pi / 4):
        canvas.line(toward(at, angle, -size * 1.3), toward(at, angle, size * 1.3), colour, 2)
