"""An XOR network's output for every pair of inputs."""

from functools import lru_cache

import numpy as np
from pygame import FRect

from ...lab.problems.xor import Xor
from ...neat import Genome
from ...neat.jit.compile import Array
from . import theme
from .camera import Lens
from .canvas import Canvas, Layer, Point

MARGIN = 0.15
"""The surface reaches this far past the four cases."""
_SAMPLES = 288
_SHADES = np.array([theme.mix(theme.FLOOR, theme.signed(value, theme.FLOOR), 0.8) for value in np.linspace(-1, 1, 256)])


def decision_lens(rect: FRect) -> Lens:
    scale = max(min(rect.width - 72, rect.height - 48), 1) / (1 + 2 * MARGIN)
    return Lens(rect, (rect.centerx - scale / 2 + 8, rect.centery + scale / 2 - 12), scale)


def draw_decisions(canvas: Canvas, lens: Lens, genome: Genome, inputs: Point, layer: Layer) -> None:
    square = FRect(lens.point(-MARGIN, 1 + MARGIN), (lens.scale * (1 + 2 * MARGIN),) * 2)
    layer.draw(canvas, square, genome, lambda canvas: canvas.image(square, _surface(genome)))
    for value in (0, 1):
        canvas.text(f"a = {value}", (lens.point(value, 0)[0], square.bottom + 14), theme.MUTED, 12, align=0.5)
        canvas.text(f"b = {value}", (square.left - 6, lens.point(0, value)[1]), theme.MUTED, 12, align=1)
    for case, target, output in zip(
        Xor.table.inputs.tolist(), Xor.table.targets[:, 0].tolist(), outputs_of(genome), strict=True
    ):
        x, y = lens.point(*case)
        canvas.circle((x, y), 16, theme.FLOOR)
        canvas.circle((x, y), 13, theme.signed(2 * target - 1))
        canvas.text(f"{target:.0f}", (x, y), theme.FLOOR, 15, align=0.5, bold=True)
        card = FRect(x - 40, y + (24 if case[1] else -46), 80, 22)
        canvas.fill(card, theme.FLOOR, 6)
        canvas.text(f"gives {output:.2f}", card.center, size=12, align=0.5, widest=76)
    canvas.circle(lens.point(*inputs), 20, theme.TEXT, 2)


def draw_verdict(canvas: Canvas, rect: FRect, name: str, genome: Genome) -> None:
    right = int(((np.array(outputs_of(genome)) > 0.5) == Xor.table.targets[:, 0]).sum())
    score = canvas.text(f"{right} of 4 right", (rect.right, rect.top + 18), size=14, align=1, bold=True)
    canvas.text(name, (rect.left, rect.top + 18), size=14, bold=True, widest=score.left - rect.left - 16)
    key = "Output from 0, orange, to 1, blue. Discs show the right answers."
    canvas.text(key, (rect.left, rect.top + 38), theme.MUTED, 12, widest=rect.width)


@lru_cache(8)
def outputs_of(genome: Genome) -> list[float]:
    return genome.predict(Xor.table.inputs)[:, 0].tolist()


def _surface(genome: Genome) -> Array:
    steps = np.linspace(-MARGIN, 1 + MARGIN, _SAMPLES)
    grid = np.stack(np.meshgrid(steps, steps[::-1], indexing="ij"), axis=-1)
    outputs = genome.predict(grid.reshape(-1, 2)).reshape(_SAMPLES, _SAMPLES)
    return _SHADES[(255 * outputs.clip(0, 1)).astype(int)]
