"""The output map: the output of a network with two inputs, drawn as a colour for every pair of input values."""

import numpy as np
from pygame import FRect

from ....lab import Problem
from ....neat import Examples, Genome
from ....neat.jit.compile import Array
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas, Layer, Point

MARGIN = 0.15
"""The map covers inputs from -MARGIN to 1 + MARGIN, so that the cases do not lie on its edge."""
_SAMPLES = 288


def is_binary(values: Array) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def fits_on_a_map(examples: Examples) -> bool:
    """Whether the table is a truth table of two inputs and one output, whose cases are corners of the map."""
    inputs, targets = examples.inputs, examples.targets
    if (inputs.shape[1], targets.shape[1]) != (2, 1) or len(inputs) > 4:
        return False
    return is_binary(inputs) and is_binary(targets) and len(set(map(tuple, inputs.tolist()))) == len(inputs)


def map_viewport(rect: FRect) -> Viewport:
    """The largest map that fits in `rect`, with room left for the labels of its axes."""
    scale = max(min(rect.width - 72, rect.height - 48), 1) / (1 + 2 * MARGIN)
    return Viewport(rect, (rect.centerx - scale / 2 + 8, rect.centery + scale / 2 - 12), scale)


def draw_output_map(
    canvas: Canvas, viewport: Viewport, task: Problem, genome: Genome, given: Array, layer: Layer
) -> None:
    """Draw the map, and on it each case with its wanted output and the output that the network has `given`."""
    examples, (across, up) = task.examples, task.input_names
    assert examples
    square = FRect(viewport.point(-MARGIN, 1 + MARGIN), (viewport.scale * (1 + 2 * MARGIN),) * 2)
    layer.draw(canvas, square, genome, lambda canvas: canvas.image(square, _colours(genome)))
    room = square.left - viewport.rect.left
    for value in (0, 1):
        canvas.text(
            f"{across} = {value}", (viewport.point(value, 0)[0], square.bottom + 14), theme.MUTED, 12, align=0.5
        )
        at = square.left - 6, viewport.point(0, value)[1]
        canvas.text(f"{up} = {value}", at, theme.MUTED, 12, align=1, widest=room)
    for case, (target,), (output,) in zip(examples.inputs.tolist(), examples.targets, given, strict=True):
        x, y = viewport.point(*case)
        canvas.circle((x, y), 16, theme.FLOOR)
        draw_target(canvas, (x, y), 13, target)
        card = FRect(x - 40, y + (24 if case[1] else -46), 80, 22)
        canvas.fill(card, theme.FLOOR, 6)
        canvas.text(f"gives {output:z.2f}", card.center, size=12, align=0.5, widest=76)


def draw_target(canvas: Canvas, centre: Point, radius: float, target: float) -> None:
    """Draw a disc with a wanted output on it: an orange 0 or a blue 1."""
    canvas.circle(centre, radius, theme.signed(2 * target - 1))
    canvas.text(f"{target:.0f}", centre, theme.FLOOR, 15, align=0.5, bold=True)


def _colours(genome: Genome) -> Array:
    steps = np.linspace(-MARGIN, 1 + MARGIN, _SAMPLES)
    grid = np.stack(np.meshgrid(steps, steps[::-1], indexing="ij"), axis=-1)
    outputs = genome.predict(grid.reshape(-1, 2)).reshape(_SAMPLES, _SAMPLES)
    shades = np.array([theme.signed(value, theme.FLOOR) for value in np.linspace(-0.8, 0.8, 256)])
    return shades[(255 * outputs.clip(0, 1)).astype(int)]
