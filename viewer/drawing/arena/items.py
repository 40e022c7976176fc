"""Drawing zones, pucks and scattered obstacles."""

from collections.abc import Collection

import numpy as np

from ....arenas.plan import Item, Plan, Role, corners_of
from ....neat.jit.compile import Array
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas
from ...graphics.theme import Colour

_ICONS = {
    Role.GOAL: "flag",
    Role.CHARGER: "bolt",
    Role.HAZARD: "warning",
    Role.DEPOT: "inventory_2",
    Role.MARK: "blur_on",
}
ZONES = (*_ICONS, Role.CHECKPOINT)


def _colour_of(role: int) -> Colour:
    """A depot has the colour of the pucks that belong in it."""
    colours = {
        Role.GOAL: theme.GREEN,
        Role.CHARGER: theme.YELLOW,
        Role.HAZARD: theme.RED,
        Role.DEPOT: theme.PURPLE,
        Role.CHECKPOINT: theme.FAINT,
        Role.MARK: theme.MUTED,
    }
    return colours[Role(role)]


def solid_fill() -> Colour:
    return theme.mix(theme.FLOOR, theme.WALL, 0.55)


def fixed_places(plan: Plan) -> Array:
    """The x, y and angle of each item, or NaN for one that is scattered."""
    items = np.asarray(plan.items)
    return np.where(
        items["scattered"][:, None] != 0, np.nan, np.column_stack([items[name] for name in ("x", "y", "angle")])
    )


def draw_items(canvas: Canvas, viewport: Viewport, plan: Plan, places: Array, roles: Collection[int]) -> None:
    """Draw the items that have one of these roles. `places` has the x, y and angle of each, or NaN if it is absent."""
    items = np.asarray(plan.items)
    shown = np.flatnonzero(np.isin(items["role"], [int(role) for role in roles]) & np.isfinite(places[:, 0]))
    columns = (items[name][shown].tolist() for name in ("role", "corners", "radius"))
    looks = {
        Role.PUCK: (theme.PURPLE, theme.mix(theme.FLOOR, theme.PURPLE, 0.6)),
        Role.OBSTACLE: (theme.WALL, solid_fill()),
    }
    for at, place, role, corners, radius in zip(shown.tolist(), places[shown].tolist(), *columns, strict=True):
        if role in ZONES:
            _draw_zone(canvas, viewport, plan, plan.items[at], place)
            continue
        (edge, fill), centre, size = looks[role], viewport.point(*place[:2]), radius * viewport.scale
        if corners:
            canvas.polygon(outline := viewport.points(corners_of(plan, plan.items[at], *place)), fill)
            canvas.ring(outline, edge, 1.5)
        else:
            canvas.circle(centre, max(size, 2), edge)
            if size > 3:
                canvas.circle(centre, size - 1.5, fill)


def draw_item_outline(
    canvas: Canvas, viewport: Viewport, plan: Plan, item: Item, place: list[float], colour: Colour, width: float
) -> None:
    if item.corners:
        canvas.ring(viewport.points(corners_of(plan, item, *place)), colour, width)
    else:
        canvas.circle(viewport.point(*place[:2]), item.radius * viewport.scale, colour, width)


def _draw_zone(canvas: Canvas, viewport: Viewport, plan: Plan, item: Item, place: list[float]) -> None:
    colour, corners = _colour_of(item.role), viewport.points(corners_of(plan, item, *place))
    is_checkpoint = item.role == Role.CHECKPOINT
    canvas.tint(corners, colour, 0.08 if is_checkpoint else 0.2)
    draw_item_outline(
        canvas, viewport, plan, item, place, theme.mix(theme.FLOOR, colour, 0.5 if is_checkpoint else 0.8), 1.4
    )
    # A zone may reach beyond the floor, so its sign goes in the middle of the part that shows.
    seen = canvas.visible(corners)
    size = min(0.55 * min(seen.size), 30)
    if is_checkpoint and max(seen.size) > 24:
        canvas.text(str(item.order + 1), seen.center, theme.MUTED, 11, align=0.5)
    elif item.role in _ICONS and size >= 7:
        canvas.icon(_ICONS[Role(item.role)], seen.center, theme.mix(theme.FLOOR, colour, 0.8), size)
