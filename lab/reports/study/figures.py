"""The figures of one experiment."""

import math

import numpy as np
from matplotlib.figure import Figure

from ..drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    WIDTH,
    as_svg,
    colours,
    draw_matrix,
    legend,
    short,
    thinned,
    whole_numbers,
)
from .comparisons import Comparison, opposite
from .estimates import Estimate
from .measures import MEASURES
from .samples import Samples

MOST_DOTS = 200
"""For each arm."""

_CURVES = {
    "best_fitness": "Best fitness",
    "mean_hidden": "Mean hidden nodes",
    "mean_links": "Mean links",
    "mean_fitness": "Mean fitness",
    "species": "Species",
    "pruning_share": "Share of genomes pruning",
}
_VERDICT_COLOURS = {"higher": BLUE, "lower": ORANGE, "equivalent": GREEN, "no worse": GREEN, "undecided": GREY}


def _bar(estimate: Estimate) -> list[list[float]]:
    """How far the interval reaches below and above the mean, as matplotlib takes it."""
    return [[estimate.mean - estimate.low], [estimate.high - estimate.mean]]


@as_svg
def curves(samples: Samples) -> Figure:
    figure = Figure((WIDTH, 5.2))
    panels = figure.subplots(2, 3, sharex=True)
    for axes, (name, title) in zip(panels.flat, _CURVES.items(), strict=True):
        for bands, colour in zip(samples.bands, colours(len(samples.names)), strict=True):
            if name in bands:
                at = thinned(len(bands[name].mean))
                mean, low, high = (values[at] for values in bands[name])
                axes.fill_between(at + 1, low, high, color=colour, alpha=0.16, linewidth=0)
                axes.plot(at + 1, mean, color=colour, marker="o" if len(at) == 1 else "")
        axes.set_title(title)
    panels[1, 2].set_ylim(-0.03, 1.03)
    for axes in panels[1]:
        axes.set_xlabel("generation")
        whole_numbers(axes)
    legend(figure, samples.names)
    return figure


@as_svg
def fitness_against_size(samples: Samples) -> Figure:
    figure, scores = Figure((WIDTH, 3.4)), samples.columns[samples.ranking_column]
    panels = figure.subplots(1, 2, sharey=True)
    for axes, column in zip(panels, ("hidden", "links"), strict=True):
        sizes = samples.columns[column]
        for arm, colour in enumerate(colours(len(samples.names))):
            # Sizes are whole numbers, so each arm stands a little aside from the others.
            aside = 0.5 * ((arm + 0.5) / len(samples.names) - 0.5)
            axes.plot(
                sizes[arm, :MOST_DOTS] + aside, scores[arm, :MOST_DOTS], ".", color=colour, alpha=0.4, ms=9, mew=0
            )
            x, y = samples.estimate(column, arm), samples.estimate(samples.ranking_column, arm)
            axes.errorbar(x.mean, y.mean, _bar(y), _bar(x), "D", color=colour, mec="white", ms=7, zorder=3)
        axes.set_xlabel(f"{MEASURES[column].label} of the champion")
        whole_numbers(axes)
    panels[0].set_ylabel(MEASURES[samples.ranking_column].label)
    legend(figure, samples.names)
    return figure


@as_svg
def effects(comparisons: list[Comparison]) -> Figure:
    pairs = list(dict.fromkeys((each.arm, each.against) for each in comparisons))
    measures = list(dict.fromkeys(each.measure for each in comparisons))
    labels = [short(f"{arm} − {opposite(against, comparisons)}") for arm, against in pairs]
    rows = math.ceil(len(measures) / 3)
    row_height = 0.08 + 0.15 * max(label.count("\n") + 1 for label in labels)
    figure = Figure((WIDTH, rows * (0.7 + row_height * len(pairs))))
    panels = figure.subplots(rows, math.ceil(len(measures) / rows), sharey=True, squeeze=False).ravel()
    for each in comparisons:
        axes, row = panels[measures.index(each.measure)], pairs.index((each.arm, each.against))
        colour = _VERDICT_COLOURS[each.verdict]
        face = "white" if each.verdict == "undecided" else colour
        axes.errorbar(each.difference.mean, row, xerr=_bar(each.difference), fmt="o", color=colour, mfc=face, ms=5)
    for axes, measure in zip(panels, measures, strict=False):
        axes.set_title(measure.label)
        axes.axvline(0, color="#888888", linewidth=0.8, zorder=0)
        # Without a least width, equal arms would be drawn on a scale of 1e-17.
        axes.update_datalim([(-1e-3, 0), (1e-3, 0)])
        axes.locator_params(axis="x", nbins=5)
        if bound := next(each.bound for each in comparisons if each.measure == measure):
            axes.axvspan(-bound, bound, color=GREEN, alpha=0.1, linewidth=0)
    for axes in panels[len(measures) :]:
        axes.set_visible(False)
    panels[0].set_yticks(np.arange(len(pairs)), labels)
    panels[0].set_ylim(len(pairs) - 0.4, -0.6)
    return figure


@as_svg
def cross_play(samples: Samples) -> Figure:
    side = min(2.4 + 0.3 * len(samples.names), 8) + min(max(map(len, samples.names)), 30) / 30
    figure = Figure((side + 2.5, side - 0.8))
    draw_matrix(figure, samples.points, [short(name, 30) for name in samples.names])
    return figure
