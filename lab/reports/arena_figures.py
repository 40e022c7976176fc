"""An arena, and the paths that robots take in it."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from ...arenas import Arena
from ...simulator import Bout
from .drawing import BLUE, GREEN, ORANGE, as_svg

_SIDE = 3.1
_LIGHT = "#e69f00"


@as_svg
def fixed_lights(arena: Arena) -> Figure:
    figure, axes = _arena_axes(arena)
    axes.plot(*np.reshape(arena.lights.positions or (), (-1, 2)).T, "o", color=_LIGHT, ms=8)
    return figure


@as_svg
def paths(bout: Bout) -> Figure:
    """Plays the bout. Eaten lights are hollow, a dot is a start, and a disc is where a robot ended."""
    figure, axes = _arena_axes(bout.scenario.arena)
    lights, track = bout.lights.copy(), [bout.robots[["x", "y"]].tolist()]
    while not bout.over:
        bout.step()
        track.append(bout.robots[["x", "y"]].tolist())
    axes.plot(lights["x"], lights["y"], "o", color=_LIGHT, mfc="white", ms=7)
    axes.plot(bout.lights["x"], bout.lights["y"], "o", color=_LIGHT, ms=7)
    for path, colour in zip(np.swapaxes(track, 0, 1), (BLUE, ORANGE), strict=False):
        axes.plot(*path.T, color=colour, marker="o", markevery=[0], ms=4)
        axes.add_patch(Circle(path[-1], bout.scenario.robot.radius, color=colour, alpha=0.5, linewidth=0))
    eaten = " to ".join(map(str, bout.robots["outcome"]["lights"].tolist()))
    axes.set_title(f"Lights eaten: {eaten}" if len(lights) else "", fontsize=9)
    if (measures := bout.scenario.extra_measures).goal:
        axes.add_patch(Circle(measures.goal, measures.goal_radius, fill=False, color=GREEN, linestyle="--"))
    axes.set(xticks=[], yticks=[])
    return figure


def _arena_axes(arena: Arena) -> tuple[Figure, Any]:
    width, height = arena.size
    figure = Figure((_SIDE, _SIDE * min(max(height / width, 0.4), 1.5) + 0.15))
    axes = figure.subplots()
    draw_arena(axes, arena)
    return figure, axes


def draw_arena(axes: Any, arena: Arena) -> None:
    width, height = arena.size
    axes.set(xlim=(0, width), ylim=(0, height), aspect="equal", facecolor="#fafafa")
    axes.spines[:].set_visible(True)
    for x1, y1, x2, y2 in arena.walls:
        thickness = max(1, 72 * _SIDE * arena.wall_thickness / max(width, height))
        axes.plot([x1, x2], [y1, y2], color="#666666", linewidth=thickness, solid_capstyle="round")
