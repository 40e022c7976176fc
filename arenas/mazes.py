"""The maze files of Lehman and Stanley's experiments on novelty search."""

import json
import math
import re
from typing import Any

GOAL_RADIUS = 5.0

_HEADER = {"a flag": 1, "the number of steps": 1, "the number of walls": 1, "the start": 2, "the heading": 1}
_HEADER |= {"the goal": 2, "a second point": 2}


def maze_settings(content: bytes) -> dict[str, Any]:
    """The settings of an arena for the bytes of a maze file. A `ValueError` starts with the line at fault.

    In the file y points down, so the maze is flipped to look the same here. The arena is the smallest that holds
    everything and (0, 0), so the file's x is kept unless one is negative. The flag, the number of steps and the second
    point say nothing about the arena, and are skipped.
    """
    rows = _rows(content.decode(json.detect_encoding(content), errors="replace"))
    # Some copies of these files have only the number of walls, the start, the heading and the goal.
    short = len(rows) > 1 and len(rows[1][1]) == 2
    header = dict(list(_HEADER.items())[2:6]) if short else _HEADER
    expected = [*header.items(), *[("a wall", 4)] * (len(rows) - len(header))]
    for (line, numbers), (meaning, count) in zip(rows, expected, strict=False):
        if len(numbers) != count:
            raise ValueError(f"{line}: {meaning} should be {count} number{'s' * (count > 1)}, not {len(numbers)}")
    if len(rows) < len(header):
        raise ValueError(f"{rows[-1][0] if rows else 1}: the maze ends before {expected[len(rows)][0]}")
    given = dict(zip(header, rows, strict=False))
    walls = [numbers for _, numbers in rows[len(header) :]]
    line, [count] = given["the number of walls"]
    if count != len(walls):
        raise ValueError(f"{line}: this says that there are {count:g} walls, but the file lists {len(walls)}")
    start, [heading], goal = (given[name][1] for name in ("the start", "the heading", "the goal"))
    xs, ys = zip((0, 0), start, goal, *(end for wall in walls for end in (wall[:2], wall[2:])), strict=True)
    left, bottom = min(xs), max(ys)

    def placed(point: list[float]) -> list[float]:
        return [point[0] - left, bottom - point[1]]

    return {
        "size": [max(xs) - left, bottom - min(ys)],
        "walls": [placed(wall[:2]) + placed(wall[2:]) for wall in walls if wall[:2] != wall[2:]],
        "wall_thickness": 0.0,
        "zones": [{"kind": "goal", "circle": GOAL_RADIUS, "at": placed(goal)}],
        "lights": {"count": 0},
        "starts": {"poses": [[*placed(start), 0.0 - heading]]},
    }


def _rows(text: str) -> list[tuple[int, list[float]]]:
    """The number and the values of each line that has any."""
    rows = []
    for line, content in enumerate(text.splitlines(), 1):
        if words := re.findall(r"[^\s,;\ufeff\u200b\x1a]+", content.partition("#")[0]):
            rows.append((line, [_number(word, line) for word in words]))
    return rows


def _number(word: str, line: int) -> float:
    try:
        number = float(word.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{line}: a maze file holds only numbers, not {word[:20]!r}")
    return number
