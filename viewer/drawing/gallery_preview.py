"""The small picture on a gallery card, for a task that has no arena."""

import numpy as np
from pygame import FRect

from ...lab import Problem
from ...neat import Examples
from ..graphics import theme
from ..graphics.canvas import Canvas
from .examples.output_map import draw_target, fits_on_a_map

_MOST_CELLS = 8
"""At most this many cases, inputs and outputs are drawn."""


def draw_preview(canvas: Canvas, rect: FRect, task: Problem) -> None:
    """Draw the task's examples, or if it has none, a network with its numbers of inputs and outputs."""
    examples = task.examples
    if not examples:
        _draw_network(canvas, rect, len(task.input_names), len(task.output_names))
    elif fits_on_a_map(examples):
        for (a, b), (target,) in zip(examples.inputs.tolist(), examples.targets.tolist(), strict=True):
            centre = rect.left + rect.width * (0.28 + 0.44 * a), rect.bottom - rect.height * (0.28 + 0.44 * b)
            draw_target(canvas, centre, rect.width / 8, target)
    else:
        _draw_cells(canvas, rect.inflate(-16, -16), examples)


def _draw_cells(canvas: Canvas, rect: FRect, examples: Examples) -> None:
    """Draw a row of cells for each case: grey ones for its inputs, then coloured ones for its wanted outputs."""
    inputs, targets = (table[:_MOST_CELLS, :_MOST_CELLS].tolist() for table in (examples.inputs, examples.targets))
    width, height = rect.width / (len(inputs[0]) + len(targets[0])), rect.height / len(inputs)
    for row, (case, wanted) in enumerate(zip(inputs, targets, strict=True)):
        colours = [theme.mix(theme.RAISED, theme.MUTED, value) for value in case]
        colours += [theme.signed(2 * value - 1) for value in wanted]
        for column, colour in enumerate(colours):
            canvas.fill(FRect(rect.left + column * width, rect.top + row * height, width - 2, height - 2), colour, 2)


def _draw_network(canvas: Canvas, rect: FRect, inputs: int, outputs: int) -> None:
    sources, targets = (
        [(x, y) for y in np.linspace(rect.top, rect.bottom, min(count, _MOST_CELLS) + 2)[1:-1].tolist()]
        for x, count in ((rect.left + 0.22 * rect.width, inputs), (rect.right - 0.22 * rect.width, outputs))
    )
    for source in sources:
        for target in targets:
            canvas.line(source, target, theme.FAINT)
    for node in sources + targets:
        canvas.circle(node, rect.width / 22, theme.ACCENT)
