"""A tournament as a heat map, which shows how each generation's champion does against each of the others."""

import numpy as np
from pygame import FRect

from ....lab import Tournament
from ...graphics import theme
from ...graphics.canvas import Canvas, Layer, Point
from ...graphics.legend import draw_legend

_NOTES = 150
"""The space that is kept for text, beside the matrix or under it."""


class HeatMap:
    def __init__(self) -> None:
        self.grid = FRect()
        self._result: Tournament | None = None
        self._layer = Layer()

    def cell_at(self, point: Point | None) -> tuple[int, int] | None:
        """The row and column of the cell at a point, if there is one."""
        if not (self._result and point and self.grid.collidepoint(point)):
            return None
        count = len(self._result.generations)
        row, column = (point[1] - self.grid.top) / self.grid.height, (point[0] - self.grid.left) / self.grid.width
        return min(int(row * count), count - 1), min(int(column * count), count - 1)

    def describe(self, cell: tuple[int, int]) -> list[str]:
        assert self._result
        (row, column), result = cell, self._result
        first, second = (f" of {side}" for side in result.sides) if result.sides else ("", "")
        return [
            f"Generation {result.generations[row]:,}{first} against {result.generations[column]:,}{second}",
            f"takes {result.points[row][column]:.0%} of the points in {result.trials:,} bouts",
            "Click to watch one",
        ]

    def draw(self, canvas: Canvas, rect: FRect, result: Tournament, playing: list[int], pointer: Point | None) -> None:
        """Draw the matrix, and outline the cell of the two generations that are `playing`."""
        side = max(min(rect.width - _NOTES - 44, rect.height - 22), min(rect.width - 36, rect.height - _NOTES - 44), 10)
        self._result, self.grid = result, FRect(rect.left + 32, rect.top + 2, side, side)
        self._layer.draw(canvas, rect, result, lambda canvas: self._draw_matrix(canvas, rect, result))
        cell = side / len(result.generations)
        playing_cell = [result.generations.index(each) for each in playing if each in result.generations]
        for row, column in filter(None, (self.cell_at(pointer), playing_cell if len(playing_cell) == 2 else None)):
            box = FRect(self.grid.left + column * cell, self.grid.top + row * cell, cell, cell)
            canvas.lines([box.topleft, box.topright, box.bottomright, box.bottomleft, box.topleft], theme.TEXT, 2)

    def _draw_matrix(self, canvas: Canvas, rect: FRect, result: Tournament) -> None:
        grid, count = self.grid, len(result.generations)
        canvas.image(
            grid, theme.signed_shades(101)[(np.array(result.points).T * 100).round().astype(int)], smooth=False
        )
        for at in np.unique(np.linspace(0, count - 1, min(count, max(2, int(grid.width / 44)))).round().astype(int)):
            offset, label = (at + 0.5) * grid.width / count, str(result.generations[at])
            canvas.text(label, (grid.left - 5, grid.top + offset), theme.MUTED, 10, align=1)
            canvas.text(label, (grid.left + offset, grid.bottom + 10), theme.MUTED, 10, align=0.5)
        beside = rect.right - grid.right >= _NOTES
        left, top = (grid.right + 16, grid.top + 7) if beside else (grid.left, grid.bottom + 38)
        draw_legend(canvas, (left - 2, top), [("patch", theme.POSITIVE, "the row wins")])
        draw_legend(canvas, (left - 2, top + 18), [("patch", theme.NEGATIVE, "the column wins")])
        strongest = result.generations[int(np.argmax(result.strengths))]
        notes = f"Each row and column is a generation's champion. The strongest is generation {strongest:,}."
        if result.sides:
            notes = f"The rows are the generations of {result.sides[0]}, and the columns those of {result.sides[1]}."
        room = FRect(left, top + 36, rect.right - left, rect.bottom - top - 36)
        canvas.paragraph(f"{notes} Click a cell to watch that bout.", room, 11)
