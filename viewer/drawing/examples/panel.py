"""The panel that takes the arena's place when a task is a table of examples."""

from functools import lru_cache

import numpy as np
from pygame import FRect

from ....neat import Examples, Genome
from ....neat.jit.compile import Array
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas, Layer, Point
from ...model.playback import Playback
from .output_map import MARGIN, draw_output_map, fits_on_a_map, is_binary, map_viewport
from .table import draw_table

_HEADING = 50


class ExamplesPanel:
    """It shows the output map where that applies, and otherwise the table itself."""

    def __init__(self) -> None:
        self._viewport: Viewport | None = None
        self._layer = Layer()

    def inputs_at(self, point: Point) -> Point | None:
        """The pair of inputs at a point of the canvas, if the last frame had an output map there."""
        if not self._viewport:
            return None
        inputs = self._viewport.place(point)
        return inputs if all(-MARGIN <= value <= 1 + MARGIN for value in inputs) else None

    def draw(
        self, canvas: Canvas, rect: FRect, playback: Playback, time: float, probe: Point | None
    ) -> Viewport | None:
        """Draw the panel, and return the viewport of its map if it has one. `probe` is from `inputs_at`."""
        spec, examples, genome, case = playback.spec, playback.examples, playback.genome, playback.case_at(time)
        assert spec and examples
        given, right, result = results_on(examples, genome)
        body = FRect(rect.left + 4, rect.top + _HEADING, rect.width - 8, rect.height - _HEADING - 4)
        # A recurrent network's output also depends on the cases before, so it has no single value for a point.
        self._viewport = map_viewport(body) if fits_on_a_map(examples) and not genome.shape.recurrent else None
        if self._viewport:
            draw_output_map(canvas, self._viewport, spec.match.task, genome, given, self._layer)
            canvas.circle(self._viewport.point(*(probe or examples.inputs[case].tolist())), 20, theme.TEXT, 2)
            key = "The output runs from orange (0) to blue (1). Discs show what is wanted."
        else:
            draw_table(canvas, body.inflate(-24, -12), spec.match.task, given, right, case)
            key = "The brain shows the highlighted case."
            if right is not None:
                key += " An output above 0.5 counts as 1."

        left, y = rect.left + 16, rect.top + 18
        used = canvas.text(result, (rect.right - 16, y), size=14, align=1, bold=True)
        canvas.text(spec.drivers_and_names[1][0], (left, y), size=14, bold=True, widest=used.left - left - 16)
        canvas.text(key, (left, y + 20), theme.MUTED, 12, widest=rect.width - 32)
        return self._viewport


@lru_cache(8)
def results_on(examples: Examples, genome: Genome) -> tuple[Array, Array | None, str]:
    """The network's outputs as (cases, outputs), whether each case is right, and a summary such as "3 of 4 right".

    Only wanted outputs of 0 and 1 can be right or wrong. For others the summary is the mean of |given − wanted|.
    """
    given = genome.predict(examples.inputs)
    if not is_binary(examples.targets):
        return given, None, f"mean error {np.abs(given - examples.targets).mean():.3f}"
    right = ((given > 0.5) == examples.targets).all(axis=1)
    return given, right, f"{right.sum():,} of {len(right):,} right"
