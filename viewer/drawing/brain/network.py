"""Drawing a network's links and nodes."""

import math

import numpy as np
from pygame import SRCALPHA, FRect, Surface

from ...graphics import theme
from ...graphics.canvas import Canvas, Point, toward
from ...model.brain_state import BrainState
from ...model.editing.surgery import Part, is_cut
from .geometry import LinkPath, NetworkGeometry

_LEVELS = 16
"""A node has this many shades for positive values, and as many for negative ones."""


def draw_links(
    canvas: Canvas, geometry: NetworkGeometry, state: BrainState, values: dict[int, float], picked: set[Part] | None
) -> None:
    """Draw the links. A link's width shows its effect in the whole bout, and its brightness what it carries now.

    If some parts are `picked`, all other links are faint.
    """
    _draw_missing(canvas, geometry, state.cuts)
    for link, share in link_effects(geometry, state):
        width = 1 + 4 * share
        if picked is not None and link.pair not in picked:
            canvas.lines(link.path, _colour(link, 0.12), width)
            continue
        if link.pair in geometry.grown:
            canvas.lines(link.path, theme.mix(theme.PANEL, theme.GROWN, 0.26), width + 5)
        slot = geometry.slots[link.pair[0]]
        active = min(abs(values[link.pair[0]]) / (2 * state.mean_sizes[slot] + 1e-9), 1) if state.has_values else 1
        colour = _colour(link, 1 if picked else 0.42 + 0.58 * active**0.6)
        canvas.lines(link.path, colour, width)
        if len(link.path) > 2 and link.pair[0] != link.pair[1]:
            _draw_arrow(canvas, link, colour)


def draw_thin_links(canvas: Canvas, geometry: NetworkGeometry, state: BrainState, picked: set[Part] | None) -> None:
    """Draw the links of a large network. All are thin, brightness shows their effect, and new ones are green."""
    _draw_missing(canvas, geometry, state.cuts)
    shown = [each for each in link_effects(geometry, state) if picked is None or each[0].pair in picked]
    new = theme.mix(theme.PANEL, theme.GROWN, 0.7)
    colours = [new if link.pair in geometry.grown else _colour(link, 0.2 + 0.6 * share) for link, share in shown]
    canvas.hairlines([link.path for link, _ in shown], colours)


def link_effect(geometry: NetworkGeometry, state: BrainState, link: LinkPath) -> float:
    """The mean size of what a link carries. A large weight on a sensor that reads nearly 0 does little."""
    return abs(link.weight) * (state.mean_sizes[geometry.slots[link.pair[0]]] if state.has_values else 1)


def link_effects(geometry: NetworkGeometry, state: BrainState) -> list[tuple[LinkPath, float]]:
    """The links that are not cut, weakest first, each with its effect as a share of the largest."""
    uncut = [link for link in geometry.links if not is_cut(link.pair, state.cuts)]
    effects = [link_effect(geometry, state, link) for link in uncut]
    largest = max([1e-9, *effects])
    return sorted(((link, each / largest) for link, each in zip(uncut, effects, strict=True)), key=lambda it: it[1])


def _colour(link: LinkPath, strength: float) -> theme.Colour:
    return theme.mix(theme.PANEL, theme.NEGATIVE if link.weight < 0 else theme.POSITIVE, strength)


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


@theme.cached(512)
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
