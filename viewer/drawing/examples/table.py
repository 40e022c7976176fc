"""A table of examples with a row for each case: its inputs, the wanted outputs, and those that the network gives."""

from typing import NamedTuple

from pygame import FRect

from ....lab import Problem
from ....neat.jit.compile import Array
from ...graphics import theme
from ...graphics.canvas import Canvas

_HEADING = 52
_FOOTER = 24
_LEAST_ROW, _MOST_ROW = 22, 60
_LEAST_COLUMN, _MOST_COLUMN = 46, 100
_MARK_WIDTH = 32


class _Column(NamedTuple):
    group: str
    name: str
    values: Array


def draw_table(canvas: Canvas, rect: FRect, task: Problem, given: Array, right: Array | None, case: int) -> None:
    """Draw the page of the table that holds row number `case`, and highlight that row.

    `given` has the network's outputs, as (cases, outputs). `right` says for each case whether they count as correct,
    and is None if the wanted outputs are not all 0 or 1.
    """
    columns, left_out = _columns(task, given, int((rect.width - _MARK_WIDTH) / _LEAST_COLUMN))
    width = min((rect.width - _MARK_WIDTH) / len(columns), _MOST_COLUMN)
    left = rect.centerx - (width * len(columns) + _MARK_WIDTH) / 2
    room = rect.height - _HEADING - _FOOTER
    per_page = max(1, min(len(given), int(room / _LEAST_ROW)))
    first, height = case - case % per_page, min(room / per_page, _MOST_ROW)
    rows = range(first, min(first + per_page, len(given)))
    size = 16 if height > 32 and width > 60 else 12

    top = rect.top + (room - per_page * height) / 2
    _draw_heading(canvas, FRect(left, top, width * len(columns), _HEADING), columns)
    for place, row in enumerate(rows):
        box = FRect(left, top + _HEADING + place * height, width * len(columns) + _MARK_WIDTH, height - 2)
        canvas.fill(box, theme.HOVERED if row == case else theme.FLOOR, 5)
        for at, column in enumerate(columns):
            value = float(column.values[row])
            text = f"{value:z.0f}" if value.is_integer() and column.group != "Given" else f"{value:z.2f}"
            colour = theme.TEXT if column.group == "Inputs" else theme.signed(2 * value - 1, theme.TEXT)
            centre = left + (at + 0.5) * width, box.centery
            canvas.text(text.replace("-", "−"), centre, colour, size, align=0.5, widest=width - 2)
        if right is not None:
            icon, colour = ("check", theme.GREEN) if right[row] else ("close", theme.PURPLE)
            canvas.icon(icon, (box.right - _MARK_WIDTH / 2, box.centery), colour, 16)

    notes = []
    if per_page < len(given):
        notes.append(f"Cases {first + 1:,} to {rows.stop:,} of {len(given):,}.")
    if left_out:
        notes.append(f"Columns that do not fit: {left_out:,}.")
    canvas.text(" ".join(notes), (rect.centerx, rect.bottom - _FOOTER / 2), theme.MUTED, 12, align=0.5)


def _columns(task: Problem, given: Array, room: int) -> tuple[list[_Column], int]:
    """About `room` columns at most, and how many were left out. Inputs are left out before outputs are."""
    examples = task.examples
    assert examples
    outputs = task.output_names[: max(1, (room - 1) // 2)]
    inputs = task.input_names[: max(1, room - 2 * len(outputs))]
    groups = ("Inputs", inputs, examples.inputs), ("Wanted", outputs, examples.targets), ("Given", outputs, given)
    columns = [_Column(group, name, table[:, at]) for group, names, table in groups for at, name in enumerate(names)]
    return columns, len(task.input_names) + 2 * len(task.output_names) - len(columns)


def _draw_heading(canvas: Canvas, rect: FRect, columns: list[_Column]) -> None:
    width, groups = rect.width / len(columns), [column.group for column in columns]
    for group in dict.fromkeys(groups):
        span = FRect(rect.left + groups.index(group) * width, rect.top + 25, groups.count(group) * width, 1)
        canvas.text(group, (span.centerx, rect.top + 13), size=12, align=0.5, bold=True)
        canvas.fill(span.inflate(-12, 0), theme.FAINT)
    for at, column in enumerate(columns):
        centre = rect.left + (at + 0.5) * width, rect.top + 38
        canvas.text(column.name, centre, theme.MUTED, 12, align=0.5, widest=width - 2)
