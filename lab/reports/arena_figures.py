"""An arena, and the paths that robots take in it."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, PathPatch, Polygon
from matplotlib.path import Path

from ...arenas import COLOURS, Arena
from ...arenas.plan import Role, corners_of, filled_outlines, plan_of
from ...neat.jit.compile import Array
from ...simulator import Bout, Scenario
from .drawing import BLUE, GREEN, ORANGE, as_svg, thinned

_SIDE = 3.1
_SOLID, _PUCK = "#777777", "#7b3294"
_LIGHTS = {"yellow": "#e69f00", "red": "#d7191c", "green": "#1a9641", "blue": "#3a8fe0"}
_ZONES = {
    Role.GOAL: (GREEN, "A green area is a goal."),
    Role.CHARGER: ("#f0d000", "A yellow area is a charger."),
    Role.HAZARD: ("#d7191c", "A red area is a hazard."),
    Role.CHECKPOINT: ("#56b4e9", "The pale blue areas are checkpoints."),
    Role.DEPOT: (_PUCK, "A purple area is a depot."),
    Role.MARK: ("#999999", "A pale grey area is a mark on the floor."),
}
_MOST_NUMBERED = 12


class _Trace(NamedTuple):
    robots: Array
    """Their x and y, in the shape (frames, robots, 2)."""
    first_items: Array
    last_items: Array
    """The x, y and angle of each item when it was last there."""
    gone_lights: list[tuple[int, float, float]]
    """The number and the last place of each light that vanished."""


@as_svg
def fixed_lights(arena: Arena) -> Figure:
    layout = arena.layouts[0]
    figure, axes = _new_axes(layout)
    draw_arena(axes, layout)
    lights = enumerate(plan_of(layout).lights)
    _draw_lights(axes, layout, [(number, each.x, each.y) for number, each in lights if not each.scattered])
    return figure


@as_svg
def paths(bout: Bout) -> Figure:
    """Plays the bout. A dot is a robot's start, and a disc is where it ended. `key_to` explains the rest."""
    figure, axes = _new_axes(bout.arena)
    trace, scenario = _played(bout), bout.scenario
    _draw_floor(axes, bout.arena)
    _draw_items(axes, bout.arena, trace.first_items, trace.last_items)
    _draw_lights(axes, bout.arena, trace.gone_lights, hollow=True)
    _draw_lights(axes, bout.arena, bout.lights[["number", "x", "y"]].tolist())
    crowded = len(bout.sides) > 6
    for path, side in zip(trace.robots.swapaxes(0, 1), bout.sides, strict=True):
        colour, style = (BLUE, ORANGE)[side], {"linewidth": 0.6, "alpha": 0.6, "ms": 2.5} if crowded else {"ms": 4}
        axes.plot(*path[thinned(len(path)) if crowded else ...].T, color=colour, marker="o", markevery=[0], **style)
        axes.add_patch(Circle(path[-1], scenario.robot_of(side).radius, color=colour, alpha=0.55, lw=0, zorder=3))
    if (measures := scenario.extra_measures).goal:
        axes.add_patch(Circle(measures.goal, measures.goal_radius, fill=False, color=GREEN, linestyle="--"))
    axes.set_title(_outcome(bout), fontsize=9)
    axes.set(xticks=[], yticks=[])
    return figure


def key_to(scenario: Scenario) -> str:
    """Sentences on what the pictures of its bouts show, apart from the robots and the walls."""
    plans = [plan_of(layout) for _, layout in scenario.arena.keyed_layouts()]
    roles = {role for plan in plans for role in plan.items["role"].tolist()}
    lights = np.concatenate([plan.lights for plan in plans])
    timed = np.isfinite(lights["shown_until"]).any()
    sentences = {
        "Hollow lights were eaten or went out." if timed else "Eaten lights are hollow.": timed
        or lights["edible"].any(),
        "A star is a light that cannot be eaten.": not lights["edible"].all(),
        "A cross is poison.": (lights["energy"] < 0).any(),
        "Pucks are purple, and hollow where they started.": Role.PUCK in roles,
        **{sentence: role in roles for role, (_, sentence) in _ZONES.items()},
        "The dashed ring is the goal.": scenario.extra_measures.goal,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _played(bout: Bout) -> _Trace:
    robots, first_items, items, gone = [bout.robots[["x", "y"]].tolist()], bout.items.copy(), bout.items.copy(), []
    while not bout.over:
        lights = bout.lights.copy()
        bout.step()
        robots.append(bout.robots[["x", "y"]].tolist())
        items = np.where(np.isnan(bout.items), items, bout.items)
        gone += lights[~np.isin(lights["number"], bout.lights["number"])][["number", "x", "y"]].tolist()
    return _Trace(np.array(robots), first_items, items, gone)


def _outcome(bout: Bout) -> str:
    scenario, outcomes, sides = bout.scenario, bout.outcomes, np.array(bout.sides)
    seconds = f"{bout.tick * scenario.rules.tick:.4g} s"
    if scenario.aim == "pucks":
        return f"Pucks delivered: {outcomes['delivered'][0]:.0%}"
    if scenario.aim == "catch":
        return f"Caught after {seconds}" if outcomes["pursuit"][0] else f"Not caught in {seconds}"
    if scenario.aim:
        success = outcomes["success"][sides == 0].mean()
        return f"{({0: 'No success', 1: 'Success'}).get(success, f'{success:.0%} success')} after {seconds}"
    eaten = (str(outcomes["lights"][sides == side].sum()) for side in np.unique(sides))
    return f"Lights eaten: {' to '.join(eaten)}" if bout.arena.food else ""


def _draw_items(axes: Any, arena: Arena, firsts: Array, lasts: Array) -> None:
    """Each item has a first and a last place. One that is at NaN is left out."""
    plan = plan_of(arena)
    is_numbered = (plan.items["order"] >= 0).sum() <= _MOST_NUMBERED
    for item, first, last in zip(plan.items, firsts, lasts, strict=True):
        if np.isnan(first[0]):
            continue
        outline = corners_of(plan, item, *first)
        if item.role == Role.OBSTACLE:
            axes.add_patch(Polygon(outline, color=_SOLID, linewidth=0))
        elif item.role == Role.PUCK:
            axes.add_patch(Polygon(outline, edgecolor=_PUCK, facecolor="white", linewidth=0.7, zorder=2.5))
            axes.add_patch(Polygon(corners_of(plan, item, *last), color=_PUCK, linewidth=0, zorder=2.6))
        else:
            axes.add_patch(Polygon(outline, color=_ZONES[Role(item.role)][0], alpha=0.25, linewidth=0, zorder=0.5))
            if item.order >= 0 and is_numbered:
                axes.text(*first[:2], str(item.order + 1), ha="center", va="center", fontsize=7, color="#1c5a85")


def _draw_lights(axes: Any, arena: Arena, lights: list[tuple[int, float, float]], hollow: bool = False) -> None:
    specs = plan_of(arena).lights
    for group in {specs[int(number)].group for number, _, _ in lights}:
        numbers, x, y = np.transpose([light for light in lights if specs[int(light[0])].group == group])
        spec = specs[int(numbers[0])]
        colour, marker = _LIGHTS[COLOURS[spec.colour]], "*" if not spec.edible else "X" if spec.energy < 0 else "o"
        size = (10 if marker == "*" else 7) * (1 if len(specs) <= 40 else 0.5)
        axes.plot(x, y, marker, color=colour, mfc="white" if hollow else colour, ms=size, zorder=1.5)


def _new_axes(arena: Arena) -> tuple[Figure, Any]:
    width, height = arena.size
    figure = Figure((_SIDE, _SIDE * min(max(height / width, 0.4), 1.5) + 0.15))
    return figure, figure.subplots()


def draw_arena(axes: Any, arena: Arena) -> None:
    """What is the same in every trial, apart from the lights. Of several arenas, it draws the first."""
    layout = arena.layouts[0]
    items = plan_of(layout).items
    places = np.where(items["scattered"], np.nan, [items["x"], items["y"], items["angle"]]).T
    _draw_floor(axes, layout)
    _draw_items(axes, layout, places, places)


def _draw_floor(axes: Any, arena: Arena) -> None:
    width, height = arena.size
    axes.set(xlim=(0, width), ylim=(0, height), aspect="equal", facecolor="#fafafa")
    axes.spines[:].set_visible(True)
    thickness = max(1, 72 * _SIDE * arena.wall_thickness / max(width, height))
    walls = np.reshape(arena.walls, (-1, 2, 2))
    axes.add_collection(LineCollection(list(walls), colors=_SOLID, linewidths=thickness, capstyle="round"))
    for rings in filled_outlines(arena):
        outline = Path.make_compound_path(*(Path(np.vstack([ring, ring[:1]]), closed=True) for ring in rings))
        axes.add_patch(PathPatch(outline, color=_SOLID, linewidth=0))
