"""The figures of one run."""

from collections.abc import Iterable

import numpy as np
from matplotlib.figure import Figure

from ...neat.compiling import Array
from ..tournaments import Tournament
from .drawing import BLUE, GREEN, GREY, WIDTH, as_svg, draw_matrix, thinned, whole_numbers

History = dict[str, Array]
"""One population's columns of `history.csv`."""

_PANELS = {
    "Fitness": {"best_fitness": "best", "mean_fitness": "mean", "validation_fitness": "best, validated"},
    "Hidden nodes": {"best_hidden": "best", "mean_hidden": "mean"},
    "Links": {"best_links": "best", "mean_links": "mean"},
    "Share of genomes pruning": {"pruning_share": ""},
    "Points against the scripts": {f"vs_{name}": name for name in ("braitenberg", "forager", "hunter")},
    "Share of the best robot's ticks": {"spinning": "spinning", "idle": "idle"},
}
_GROWING = ("#9ecae1", "#4292c6", "#c6dbef", "#6baed6", "#2171b5")
_PRUNING = ("#fdae6b", "#f16913", "#fdd0a2", "#fd8d3c", "#d94801")


@as_svg
def curves(history: History) -> Figure:
    shown = {title: lines for title, lines in _PANELS.items() if lines.keys() & history.keys()}
    figure, at = Figure((WIDTH, 5)), thinned(len(history["generation"]))
    panels = figure.subplots(2, -(-len(shown) // 2)).ravel()
    for axes, (title, lines) in zip(panels, shown.items(), strict=False):
        for (name, label), colour in zip(lines.items(), (BLUE, GREY, GREEN), strict=False):
            if name in history:
                style = {"color": colour, "label": label, "marker": "o" if len(at) == 1 else ""}
                axes.plot(history["generation"][at], history[name][at], **style)
        axes.set(title=title, xlabel="generation")
        whole_numbers(axes)
        if len(lines) > 1:
            low, high = axes.get_ylim()
            axes.set_ylim(low, high + 0.15 * (high - low))
            axes.legend(fontsize=8, loc="upper left", ncols=3, borderaxespad=0, handlelength=1, columnspacing=1)
        else:
            axes.fill_between(history["generation"][at], history["pruning_share"][at], color=BLUE, alpha=0.15)
            axes.set_ylim(-0.03, 1.03)
    for axes in panels[len(shown) :]:
        axes.set_visible(False)
    return figure


@as_svg
def species(census: Iterable[tuple[int, list[tuple[int, int, bool]]]]) -> Figure:
    """A band for each species, the oldest lowest, in orange while it prunes."""
    census, spans = list(census), {}
    for column, (_, living) in enumerate(census):
        floor = 0
        for number, size, pruning in sorted(living):
            spans.setdefault(number, []).append((column, floor, floor + size, pruning))
            floor += size
    edges = np.array([generation for generation, _ in census] + [census[-1][0] + 1]) - 0.5
    figure = Figure((WIDTH, 3))
    axes = figure.subplots()
    # With thousands of bands, a bitmap is far smaller, and looks the same.
    axes.set_rasterization_zorder(1.5 if len(spans) > 500 else None)
    for rank, rows in enumerate(spans.values()):
        columns, low, high, pruning = np.array(rows).T
        x, low, high = np.stack([edges[columns], edges[columns + 1]], 1).ravel(), low.repeat(2), high.repeat(2)
        for shades, phase in ((_GROWING, pruning == 0), (_PRUNING, pruning == 1)):
            if phase.any():
                axes.fill_between(x, low, high, where=phase.repeat(2), color=shades[rank % len(shades)], linewidth=0)
    axes.set(xlabel="generation", ylabel="genomes")
    whole_numbers(axes)
    axes.margins(0)
    return figure


@as_svg
def tournament(result: Tournament) -> Figure:
    figure = Figure((7.6, 6.2))
    axes = draw_matrix(figure, np.array(result.points), [str(generation) for generation in result.generations])
    axes.set(xlabel="against the champion of generation", ylabel="the champion of generation")
    return figure
