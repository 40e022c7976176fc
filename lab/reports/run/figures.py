"""The figures of one run."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from ....neat.jit.compile import Array
from ...analysis.tournaments import Tournament
from ...charts.species_bands import species_bands
from ..drawing import BLUE, GREEN, GREY, ORANGE, WIDTH, as_svg, draw_matrix, thinned, whole_numbers

History = dict[str, Array]
"""One population's columns of `history.csv`."""

_AGAINST_DRIVERS = "Champion's points against scripted drivers"
_PANELS = {
    "Fitness": {"best_fitness": "best", "mean_fitness": "mean", "validation_fitness": "champion"},
    "Champion's success": {"success": "on the validation trials"},
    "Hidden nodes": {"best_hidden": "best", "mean_hidden": "mean"},
    "Links": {"best_links": "best", "mean_links": "mean"},
    "Share of the map that is filled": {"coverage": "cells with an elite"},
    _AGAINST_DRIVERS: {},
    "Share of the champion's ticks": {"spinning": "spinning", "idle": "idle"},
}
_GROWING = ("#9ecae1", "#4292c6", "#c6dbef", "#6baed6", "#2171b5")
_PRUNING = ("#fdae6b", "#f16913", "#fdd0a2", "#fd8d3c", "#d94801")
_SLICES = 200


@as_svg
def curves(history: History) -> Figure:
    """Each panel is shaded by the share of the genomes that prune."""
    rivals = {name: name.removeprefix("vs_") for name in history if name.startswith("vs_")}
    shown = {
        title: lines for title, lines in (_PANELS | {_AGAINST_DRIVERS: rivals}).items() if lines.keys() & history.keys()
    }
    rows, at = math.ceil(len(shown) / 3), thinned(len(history["generation"]))
    figure, generations = Figure((WIDTH, 2.7 * rows)), history["generation"][at]
    panels = figure.subplots(rows, math.ceil(len(shown) / rows)).ravel()
    for axes, (title, lines) in zip(panels, shown.items(), strict=False):
        for order, ((name, label), colour) in enumerate(zip(lines.items(), (BLUE, GREY, GREEN, ORANGE), strict=False)):
            if name in history:
                marker = "o" if len(at) == 1 else ""
                axes.plot(generations, history[name][at], color=colour, label=label, marker=marker, zorder=5 - order)
        shade = {"color": ORANGE, "alpha": 0.12, "linewidth": 0, "transform": axes.get_xaxis_transform()}
        axes.fill_between(generations, 0.88 * history["pruning_share"][at], step="mid", **shade)
        low, high = axes.get_ylim()
        axes.set(title=title, xlabel="generation", ylim=(low, high + 0.15 * (high - low)))
        axes.legend(
            fontsize=8,
            loc="upper left",
            ncols=2 if len(lines) > 3 else 3,
            borderaxespad=0,
            handlelength=1,
            columnspacing=1,
        )
        whole_numbers(axes)
    for axes in panels[len(shown) :]:
        axes.set_visible(False)
    return figure


@as_svg
def species(by_generation: Sequence[list[tuple[int, int, bool]]], generations: int) -> Figure:
    """From evenly spaced generations: a band for each species, the oldest lowest, in orange while it prunes."""
    ids, pruning = np.transpose([species_bands(living, _SLICES) for living in by_generation], (1, 2, 0))
    ranks, shades = np.unique(ids, return_inverse=True)[1].reshape(ids.shape), to_rgba_array(_GROWING + _PRUNING)
    figure = Figure((WIDTH, 3))
    axes = figure.subplots()
    image = shades[ranks % len(_GROWING) + len(_GROWING) * pruning]
    axes.imshow(image, origin="lower", extent=(0.5, generations + 0.5, 0, 100), aspect="auto", interpolation="none")
    axes.set(xlabel="generation", ylabel="% of the population")
    whole_numbers(axes)
    return figure


@as_svg
def tournament(result: Tournament) -> Figure:
    figure = Figure((7.6, 6.2))
    axes = draw_matrix(figure, np.array(result.points), [str(generation) for generation in result.generations])
    axes.set(xlabel="against the champion of generation", ylabel="the champion of generation")
    return figure


@as_svg
def tournament_of_sides(result: Tournament) -> Figure:
    """For each side, its champions' fitness against each of the other side's."""
    figure, sides = Figure((WIDTH, 4.6)), result.sides or ()
    ticks = np.arange(len(result.generations))[:: math.ceil(len(result.generations) / 10)]
    labels = [str(result.generations[at]) for at in ticks]
    panels = zip(figure.subplots(1, 2), sides, sides[::-1], result.fitness or (), strict=True)
    for axes, side, other, table in panels:
        figure.colorbar(axes.imshow(table, cmap="Blues", interpolation="none", aspect="auto"))
        axes.set_xticks(ticks, labels)
        axes.set_yticks(ticks, labels)
        axes.set(title=f"Fitness of {side}", xlabel=f"against {other} of generation", ylabel=f"{side} of generation")
    return figure
