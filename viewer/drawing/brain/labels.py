"""The names and values beside a network's inputs and outputs."""

import re
from itertools import groupby

from ...graphics import theme
from ...graphics.canvas import Canvas
from ...model.brain_state import BrainState
from .geometry import NetworkGeometry

_LEAST_ROW = 10
"""If each input has less height than this, inputs of one kind share a label and their values are left out."""
_VALUE_WIDTH = 40


def label_widths(canvas: Canvas, state: BrainState, height: float) -> tuple[float, float]:
    """The widths that the labels need on the left and on the right of the network."""
    assert state.genome
    labels, inputs = state.labels, state.genome.shape.inputs
    row = height / inputs
    left = max(canvas.text_width(name, _font_size(row)) for name in _input_names(labels[:inputs], row).values())
    right = max(canvas.text_width(name, 12) for name in (*labels[inputs:], "−0.00"))
    if state.has_values and row >= _LEAST_ROW:
        left += _VALUE_WIDTH
    return left, right


def draw_labels(
    canvas: Canvas, geometry: NetworkGeometry, state: BrainState, height: float, values: dict[int, float]
) -> None:
    """Draw the names and values. An output's value is limited to the range that its motor accepts."""
    assert state.genome
    labels, inputs, (least, most) = state.labels, state.genome.shape.inputs, state.output_range
    row = height / inputs
    size, free = _font_size(row), -1e9
    for nodes, name in _input_names(labels[:inputs], row).items():
        (x, top), (_, bottom) = geometry.positions[nodes[0]], geometry.positions[nodes[-1]]
        x, y = x - geometry.radii[0] - 6, (top + bottom) / 2
        if state.has_values and row >= _LEAST_ROW:
            canvas.text(
                "blind" if nodes[0] in state.cuts else _figure(values[nodes[0]]), (x, y), theme.TEXT, size, align=1
            )
            x -= _VALUE_WIDTH
        elif len(nodes) > 1:
            canvas.line((x + 2, top), (x + 2, bottom), theme.FAINT)
            x -= 3
        if y >= free:
            canvas.text(name, (x, y), theme.MUTED, size, align=1)
            free = y + 0.7 * size
    size = min(12, 0.4 * height / (len(labels) - inputs))
    for node, name in enumerate(labels[inputs:], inputs):
        x, y = geometry.positions[node][0] + geometry.radii[node] + 6, geometry.positions[node][1]
        if state.has_values:
            canvas.text(name, (x, y - 0.6 * size), theme.MUTED, size)
            canvas.text(_figure(min(max(values[node], least), most)), (x, y + 0.6 * size), theme.TEXT, size)
        else:
            canvas.text(name, (x, y), theme.MUTED, size)


def _input_names(labels: tuple[str, ...], row: float) -> dict[tuple[int, ...], str]:
    if row >= _LEAST_ROW:
        return {(node,): label for node, label in enumerate(labels)}
    kinds = groupby(range(len(labels)), lambda node: re.sub(r" ([\d.]+° (left|right)|ahead|behind)$", "", labels[node]))
    return {tuple(nodes): kind for kind, nodes in kinds}


def _font_size(row: float) -> float:
    return min(max(0.9 * row, 10), 12)


def _figure(value: float) -> str:
    """A value in about four characters. A small reading can matter, so 0.004 is written as .004 and not as 0.00."""
    if 0.0005 <= abs(value) < 0.0995:
        return f"{value:.3f}".replace("0.", ".").replace("-", "−")
    return (
        f"{value:z.{2 if abs(value) < 10 else 0}f}" if abs(value) < 9999 else f"{value:.0e}".replace("e+0", "e")
    ).replace("-", "−")
