"""What all figures share."""

import functools
import io
import math
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any, ParamSpec

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ...neat.jit.compile import Array

Arguments = ParamSpec("Arguments")

WIDTH = 11.0
"""Of the page, in inches."""
GREY, BLUE, ORANGE, GREEN = "#555555", "#0072b2", "#d55e00", "#009e73"
_COLOURS = (GREY, BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9", "#7b3294")
_MOST_POINTS = 500
_STYLE = {
    # Text stays text, and a name with dollar signs is not read as a formula.
    "svg.fonttype": "none",
    "text.parse_math": False,
    # Equal data give equal files.
    "svg.hashsalt": "neatarena",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
}


def as_svg(draw: Callable[Arguments, Figure]) -> Callable[Arguments, str]:
    """Draw in our style, whatever the user's matplotlibrc says."""

    @functools.wraps(draw)
    def drawn(*arguments: Arguments.args, **options: Arguments.kwargs) -> str:
        text = io.StringIO()
        with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
            # The browser's fonts draw the text, so those of matplotlib need not know its letters.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            draw(*arguments, **options).savefig(text, format="svg", metadata={"Date": None, "Creator": None})
        return text.getvalue()

    return drawn


def colours(count: int) -> list[Any]:
    """The first, for the control, is grey."""
    if count <= len(_COLOURS):
        return list(_COLOURS[:count])
    return [GREY, *matplotlib.colormaps["turbo"](np.linspace(0.05, 0.95, count - 1))]


def short(name: str, width: int = 44) -> str:
    return textwrap.fill(name, width)


def legend(figure: Figure, names: Sequence[str]) -> None:
    """Under the figure, which grows to hold it."""
    labels = [short(name) for name in names]
    columns = max(1, min(len(labels), 130 // (min(max(map(len, names)), 44) + 7)))
    lines = sum(label.count("\n") + 1 for label in labels)
    figure.set_figheight(figure.get_figheight() + 0.2 * (lines / columns + 1))
    handles = [Line2D([], [], color=colour, linewidth=3) for colour in colours(len(names))]
    figure.legend(handles, labels, loc="outside lower center", ncols=columns)


def whole_numbers(axes: Any) -> None:
    """On the x axis."""
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def thinned(length: int) -> Array:
    """The positions to draw of a curve, the last included."""
    return np.linspace(0, length - 1, min(length, _MOST_POINTS)).round().astype(int)


def draw_matrix(figure: Figure, shares: Array, labels: Sequence[str]) -> Any:
    """Shares of the points that each row takes from each column. Returns the axes."""
    axes = figure.subplots()
    image = axes.pcolormesh(100 * shares, cmap="RdBu", vmin=0, vmax=100, rasterized=len(labels) > 40)
    step = math.ceil(len(labels) / 25)
    ticks, shown = np.arange(len(labels))[::step] + 0.5, labels[::step]
    slant = {"rotation": 30, "ha": "right"} if max(map(len, labels)) > 12 else {}
    axes.set_xticks(ticks, shown, **slant)
    axes.set_yticks(ticks, shown)
    axes.invert_yaxis()
    if len(labels) <= 20:
        _write_percentages(axes, shares)
    figure.colorbar(image, label="% of the points that the row won")
    return axes


def _write_percentages(axes: Any, shares: Array) -> None:
    for (row, column), share in np.ndenumerate(shares):
        if row != column and np.isfinite(share):
            ink = "white" if abs(share - 0.5) > 0.3 else "black"
            axes.text(column + 0.5, row + 0.5, f"{100 * share:.0f}", ha="center", va="center", color=ink, fontsize=8)
