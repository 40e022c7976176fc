"""Drawing a network's links and nodes."""

import math
from functools import lru_cache

import numpy as np
from pygame import SRCALPHA, FRect, Surface

from ...graphics import theme
from ...graphics.canvas import Canvas, Point, toward
from ...model.surgery import Part, is_cut
from .geometry import LinkPath, NetworkGeometry

_LEVELS = 16
"""A node has this many shades for positive values, and as many for negative ones."""
_LINK_LEVELS = 64
_POSITIVE_SHADES, _NEGATIVE_SHADES = [
    [theme.mix(theme.PANEL, ink, level / _LINK_LEVELS) for level in range(_LINK_LEVELS + 1)]
    for ink in (theme.POSITIVE, theme.NEGATIVE)
]
_HALO, _NEW = theme.mix(theme.PANEL, theme.GROWN, 0.26), theme.mix(theme.PANEL, theme.GROWN, 0.7)


def draw_links(canvas: Canvas, geometry: NetworkGeometry, cuts: frozenset[Part], values: dict[int, float]) -> None:
    """Draw the links. A link's width shows the size of its weight, and its brightness the value of its source node."""
    _draw_missing(canvas, geometry, cuts)
    for link, share in _uncut(geometry, cuts):
        width = 1 + 2.6 * share
        if link.pair in geometry.grown:
            canvas.lines(link.path, _HALO, width + 5)
        colour = _colour(link, 0.36 + 0.64 * min(abs(values[link.pair[0]]), 1) ** 0.6)
        canvas.lines(link.path, colour, width)
        if len(link.path) > 2 and link.pair[0] != link.pair[1]:
            _draw_arrow(canvas, link, colour)


def draw_thin_links(canvas: Canvas, geometry: NetworkGeometry, cuts: frozenset[Part]) -> None:
    """Draw the links of a large network. All are thin, brightness shows a weight's size, and new ones are green."""
    _draw_missing(canvas, geometry, cuts)
    whole = _uncut(geometry, cuts)
    colours = [_NEW if link.pair in geometry.grown else _colour(link, 0.2 + 0.55 * share) for link, share in whole]
    canvas.hairlines([link.path for link, _ in whole], colours)


def _uncut(geometry: NetworkGeometry, cuts: frozenset[Part]) -> list[tuple[LinkPath, float]]:
    """The links that are not cut, each with its weight's size as a share of the largest (or of 1, if that is more)."""
    heaviest = max([1.0, *(abs(link.weight) for link in geometry.links)])
    return [(link, abs(link.weight) / heaviest) for link in geometry.links if not is_cut(link.pair, cuts)]


def _colour(link: LinkPath, strength: float) -> theme.Colour:
    shades = _NEGATIVE_SHADES if link.weight < 0 else _POSITIVE_SHADES
    return shades[round(strength * _LINK_LEVELS)]


def _draw_missing(canvas: Canvas, geometry: NetworkGeometry, cuts: frozenset[Part]) -> None:
    for link in geometry.lost_links:
        canvas.dashes(link.path, theme.mix(theme.PANEL, theme.PRUNED, 0.8))
    if not cuts:
        return
    for link in geometry.links:
        if is_cut(link.pair, cuts):
            canvas.dashes(link.path, theme.FAINT)


def _draw_arrow(canvas: Canvas, link: LinkPath, colour: theme.Colour) -> None:
    """Draw an arrow on a curved link. Straight links need none, since they always run from left to right."""
    across, down = link.path[-1] - link.path[0]
    canvas.polygon([toward(link.middle, math.atan2(-down, across) + turn, 5) for turn in (0, 2.4, -2.4)], colour)


def draw_nodes(canvas: Canvas, geometry: NetworkGeometry, cuts: frozenset[Part], values: dict[int, float]) -> None:
    """Draw the nodes, and a cross on each node that was lost and each part that was cut."""
    for node in geometry.lost_nodes:
        _draw_cross(canvas, geometry.positions[node], 0.6 * geometry.radii[node] + 1, theme.PRUNED)
    levels = (np.clip(list(values.values()), -1, 1) * _LEVELS).round().astype(int).tolist()
    images = (
        _node(round(geometry.radii[node] * canvas.scale), 0 if node in cuts else level)
        for node, level in zip(values, levels, strict=True)
    )
    canvas.stamp(images, [geometry.positions[node] for node in values])
    for node in values.keys() & geometry.grown:
        canvas.circle(geometry.positions[node], 1.35 * geometry.radii[node] + 2, theme.GROWN, 2)
    if not cuts:
        return
    for node in values.keys() & cuts:
        _draw_cross(canvas, geometry.positions[node], max(0.6 * geometry.radii[node], 4), theme.TEXT)
    for link in geometry.links:
        if link.pair in cuts:
            _draw_cross(canvas, link.middle, 5, theme.TEXT)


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
