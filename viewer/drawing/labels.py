"""The names and values beside a network's inputs and outputs."""

from itertools import groupby

from ..model.show import Mind
from . import theme
from .canvas import Canvas
from .wiring import Wiring

_LEAST_ROW = 10
"""Inputs that have less height than this are named by kind, and singly only under the pointer."""
_VALUE_WIDTH = 40


def label_widths(canvas: Canvas, labels: tuple[str, ...], inputs: int, height: float) -> tuple[float, float]:
    """The room that they need on the left and on the right."""
    row = height / inputs
    left = max(canvas.text_width(name, _letters(row)) for name in _input_names(labels[:inputs], row).values())
    right = max(canvas.text_width(name, 12) for name in (*labels[inputs:], "−0.00"))
    return left + _VALUE_WIDTH * (row >= _LEAST_ROW), right


def draw_labels(canvas: Canvas, wiring: Wiring, mind: Mind, height: float, values: dict[int, float]) -> None:
    """An output's figure is what its motor gets."""
    assert mind.genome
    labels, inputs, (least, most) = mind.labels, mind.genome.shape.inputs, mind.output_range
    row = height / inputs
    size, free = _letters(row), -1e9
    for nodes, name in _input_names(labels[:inputs], row).items():
        (x, top), (_, bottom) = wiring.spots[nodes[0]], wiring.spots[nodes[-1]]
        x, y = x - wiring.radii[0] - 6, (top + bottom) / 2
        if row >= _LEAST_ROW:
            canvas.text(_figure(values[nodes[0]]), (x, y), theme.TEXT, size, align=1)
            x -= _VALUE_WIDTH
        elif len(nodes) > 1:
            canvas.line((x + 2, top), (x + 2, bottom), theme.FAINT)
            x -= 3
        if y >= free:
            canvas.text(name, (x, y), theme.MUTED, size, align=1)
            free = y + 0.7 * size
    size = min(12, 0.4 * height / (len(labels) - inputs))
    for node, name in enumerate(labels[inputs:], inputs):
        x, y = wiring.spots[node][0] + wiring.radii[node] + 6, wiring.spots[node][1]
        canvas.text(name, (x, y - 0.6 * size), theme.MUTED, size)
        canvas.text(_figure(min(max(values[node], least), most)), (x, y + 0.6 * size), theme.TEXT, size)


def _input_names(labels: tuple[str, ...], row: float) -> dict[tuple[int, ...], str]:
    if row >= _LEAST_ROW:
        return {(node,): label for node, label in enumerate(labels)}
    kinds = groupby(range(len(labels)), lambda node: labels[node].rstrip(" +-.0123456789°"))
    return {tuple(nodes): kind for kind, nodes in kinds}


def _letters(row: float) -> float:
    return min(max(0.9 * row, 10), 12)


def _figure(value: float) -> str:
    """In about four characters. A faint reading can matter, so it does not show as zero."""
    if 0.0005 <= abs(value) < 0.0995:
        return f"{value:.3f}".replace("0.", ".").replace("-", "−")
    return (f"{value:z.2f}" if abs(value) < 100 else f"{value:.0e}").replace("-", "−")
