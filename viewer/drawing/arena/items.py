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


def colour_of(role: int) -> Colour:
    """A depot has the colour of the pucks that belong in it."""
    colours = {
        Role.GOAL: theme.GREEN,
        Role.CHARGER: theme.YELLOW,
        Role.HAZARD: theme.RED,
        Role.DEPOT: theme.PURPLE,
        Role.PUCK: theme.PURPLE,
        Role.CHECKPOINT: theme.FAINT,
        Role.MARK: theme.MUTED,
    }
    return colours.get(Role(role), theme.WALL)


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
    for at in np.flatnonzero(np.isin(np.asarray(plan.items)["role"], list(roles)) & np.isfinite(places[:, 0])).tolist():
        item, place = plan.items[at], places[at].tolist()
        colour, centre, radius = colour_of(item.role), viewport.point(*place[:2]), item.radius * viewport.scale
        if item.role in ZONES:
            _draw_zone(canvas, viewport, plan, item, place)
            continue
        fill = theme.mix(theme.FLOOR, colour, 0.6) if item.role == Role.PUCK else solid_fill()
        if item.corners:
            canvas.polygon(corners := viewport.points(corners_of(plan, item, *place)), fill)
            canvas.ring(corners, colour, 1.5)
        else:
            canvas.circle(centre, max(radius, 2), colour)
            if radius > 3:
                canvas.circle(centre, radius - 1.5, fill)


def draw_item_outline(
    canvas: Canvas, viewport: Viewport, plan: Plan, item: Item, place: list[float], colour: Colour, width: float
) -> None:
    if item.corners:
        canvas.ring(viewport.points(corners_of(plan, item, *place)), colour, width)
    else:
        canvas.circle(viewport.point(*place[:2]), item.radius * viewport.scale, colour, width)


def _draw_zone(canvas: Canvas, viewport: Viewport, plan: Plan, item: Item, place: list[float]) -> None:
    colour, corners = colour_of(item.role), viewport.points(corners_of(plan, item, *place))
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
