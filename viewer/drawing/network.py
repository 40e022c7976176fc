"""A network's links and nodes."""

import math
from functools import lru_cache

from pygame import SRCALPHA, FRect, Surface

from ..model.surgery import Part, is_cut
from . import theme
from .canvas import Canvas, Point, toward
from .wiring import Wire, Wiring

_LEVELS = 16
"""Shades of a node on each side of zero."""


def draw_wires(canvas: Canvas, wiring: Wiring, cuts: frozenset[Part], values: dict[int, float] | None) -> None:
    """Width shows a weight's size, and brightness the signal that the link carries."""
    for wire in wiring.lost_wires:
        canvas.dashes(wire.path, theme.mix(theme.PANEL, theme.PRUNED, 0.8))
    heaviest = max([1.0, *(abs(wire.weight) for wire in wiring.wires)])
    for wire in sorted(wiring.wires, key=lambda wire: abs(wire.weight)):
        share = abs(wire.weight) / heaviest
        if is_cut(wire.pair, cuts):
            canvas.dashes(wire.path, theme.FAINT)
            continue
        width = 1 + 2.6 * share if values else 1
        if wire.pair in wiring.grown:
            canvas.lines(wire.path, theme.mix(theme.PANEL, theme.GROWN, 0.26), width + (5 if values else 1))
        strength = 0.36 + 0.64 * min(abs(values[wire.pair[0]]), 1) ** 0.6 if values else 0.2 + 0.55 * share
        colour = theme.signed(math.copysign(strength, wire.weight), theme.PANEL)
        canvas.lines(wire.path, colour, width)
        if values and len(wire.path) > 2 and wire.pair[0] != wire.pair[1]:
            _draw_arrow(canvas, wire, colour)
    for wire in wiring.wires:
        if wire.pair in cuts:
            _draw_cross(canvas, wire.middle, 5, theme.TEXT)


def _draw_arrow(canvas: Canvas, wire: Wire, colour: theme.Colour) -> None:
    """Straight links run from left to right. Only the others need to say which way they run."""
    across, down = wire.path[-1] - wire.path[0]
    canvas.polygon([toward(wire.middle, math.atan2(-down, across) + turn, 5) for turn in (0, 2.4, -2.4)], colour)


def draw_nodes(canvas: Canvas, wiring: Wiring, cuts: frozenset[Part], values: dict[int, float]) -> None:
    for node in wiring.lost_nodes:
        _draw_cross(canvas, wiring.spots[node], 0.6 * wiring.radii[node] + 1, theme.PRUNED)
    stamps = []
    for node, value in values.items():
        (x, y), radius = canvas.pixel(wiring.spots[node]), round(wiring.radii[node] * canvas.scale)
        level = 0 if node in cuts else round(min(max(value, -1), 1) * _LEVELS)
        stamps.append((_node(radius, level), (round(x) - radius - 1, round(y) - radius - 1)))
    canvas.surface.fblits(stamps)
    for node in values.keys() & wiring.grown:
        canvas.circle(wiring.spots[node], 1.35 * wiring.radii[node] + 2, theme.GROWN, 2)
    for node in values.keys() & cuts:
        _draw_cross(canvas, wiring.spots[node], max(0.6 * wiring.radii[node], 4), theme.TEXT)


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
