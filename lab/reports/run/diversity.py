"""The part of a run's report that shows what novelty search or MAP-Elites found."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ....arenas import Arena
from ....neat import Archive
from ...charts.elite_map import POSITION, FlatMap, flat_map, main_names, size_names, visited_along
from ...io.csv import csv_text
from ...problems.base import Problem
from ..arena_figures import draw_arena
from ..drawing import BLUE, GREY, WIDTH, as_svg, whole_numbers
from ..numerals import numeral
from ..page import Page, Picture

_NEARLY_AS_FIT = 0.05
"""As a share of the distance from the median elite to the best."""
_SIZE_WORDS = {"links": "links", "hidden": "hidden nodes"}


def diversity_section(
    page: Page, archive: Archive, task: Problem, side: str, findings: list[str], files: dict[str, str]
) -> list[tuple[Picture, str, str]]:
    """Returns each figure with its title and its caption. `side` tells the populations of a contest apart."""
    files[f"elites{side}.csv"] = page.attach(f"elites{side}.csv", csv_text(_rows(archive)))
    whose, names = f" of population{side}" if side else "", main_names(archive)
    findings.append(
        f"The map{whose} has an elite in {len(archive.fitness):,} cells, which is {archive.coverage:.0%} of them. "
        f"Its axes are {', '.join(axis.name for axis in archive.axes)}."
    )
    arena = task.scenario.arena if task.scenario and names == POSITION else None
    caption = f"Each dot is a genome's mean over its training trials. There are {len(archive.visited):,} dots. "
    caption += "The map shows the highest fitness that was found for each kind of behaviour."
    if archive.noise:
        caption += " Those are training scores, so a cell that was scored only a few times may have been lucky."
    title = "Where robots ended, and the map of elites" if arena else "Behaviours, and the map of elites"
    figures = [
        (page.picture(f"behaviours{side}", behaviours(archive, flat_map(archive, names), arena)), title, caption)
    ]
    for name in size_names(archive):
        sizes = flat_map(archive, (name,))
        findings.append(_about_sizes(archive, name, whose))
        if names != (name,):
            caption = (
                f"The highest fitness with each number of {_SIZE_WORDS[name]}, whatever the rest of the behaviour."
            )
            figures.append(
                (page.picture(f"{name}{side}", best_of_each_size(sizes)), "The best brain of each size", caption)
            )
    return figures


def _rows(archive: Archive) -> list[dict[str, Any]]:
    sizes = zip(archive.elites.link_counts.tolist(), archive.elites.hidden_counts.tolist(), strict=True)
    return [
        dict(zip(archive.names, behaviour, strict=True)) | {"fitness": fitness, "links": links, "hidden": hidden}
        for behaviour, fitness, (links, hidden) in zip(
            archive.behaviours.tolist(), archive.fitness.tolist(), sizes, strict=True
        )
    ]


def _about_sizes(archive: Archive, name: str, whose: str) -> str:
    best = archive.best_by(name)
    sizes, fitness = archive.behaviours[best, archive.names.index(name)], archive.fitness[best]
    top = fitness.argmax()
    margin = max(_NEARLY_AS_FIT * (fitness[top] - np.median(archive.fitness)), archive.noise)
    small = (fitness >= fitness[top] - margin).argmax()
    sentence = f"The fittest elite{whose} has {sizes[top]:.0f} {_SIZE_WORDS[name]} and scores {numeral(fitness[top])}."
    if small == top:
        return f"{sentence} No smaller one comes close."
    return (
        f"{sentence} The smallest that comes close has {sizes[small]:.0f}, and scores {numeral(float(fitness[small]))}."
    )


@as_svg
def behaviours(archive: Archive, elites: FlatMap, arena: Arena | None) -> Figure:
    tall = min(max(arena.size[1] / arena.size[0], 0.3), 1.2) if arena else 0.7
    figure = Figure((WIDTH, 0.38 * WIDTH * tall + 0.7))
    left, right = figure.subplots(1, 2)
    # The earliest are drawn last, so that a place shows when it was first reached.
    points, generations = visited_along(archive, elites.names)[::-1], archive.visited_in[::-1]
    if len(elites.axes) == 1:
        left.scatter(points[:, 0], generations, s=4, color=BLUE, alpha=0.3, linewidths=0, rasterized=True)
        left.set(xlabel=elites.names[0], ylabel="generation")
        _draw_curve(right, elites)
    else:
        dots = left.scatter(*points.T, c=generations, s=7, cmap="plasma", linewidths=0, rasterized=True, zorder=1.5)
        figure.colorbar(dots, label="generation").locator.set_params(integer=True)  # pyright: ignore
        across, up = elites.axes
        extent = across.low, across.high, up.low, up.high
        image = right.imshow(elites.fitness.T, origin="lower", extent=extent, aspect="auto", interpolation="none")
        image.set_clim(*elites.colour_span)
        figure.colorbar(
            image, label="fitness", extend="max" if np.nanmax(elites.fitness) > image.get_clim()[1] else None
        )
        for axes in (left, right):
            axes.set(xlabel=across.name, ylabel=up.name, xlim=extent[:2], ylim=extent[2:])
            if arena:
                draw_arena(axes, arena)
    left.set_title("Where robots ended" if arena else "Behaviours")
    right.set_title("The map of elites")
    return figure


@as_svg
def best_of_each_size(sizes: FlatMap) -> Figure:
    figure = Figure((WIDTH, 2.8))
    _draw_curve(figure.subplots(), sizes)
    return figure


def _draw_curve(axes: Any, elites: FlatMap) -> None:
    (axis,) = elites.axes
    centres = axis.low + axis.width * (np.arange(axis.cells) + 0.5)
    axes.plot(centres, elites.fitness, color=BLUE, marker="o", ms=4)
    axes.axhline(np.nanmax(elites.fitness), color=GREY, linewidth=0.7, linestyle=":")
    axes.set(xlabel=axis.name, ylabel="fitness")
    if axis.name in _SIZE_WORDS:
        whole_numbers(axes)
