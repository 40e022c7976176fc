"""The lights of a bout, in records of four. One that is eaten has NaN for its x."""

import math

import numpy as np

from ..neat.compiling import Array, Records, hot, struct
from ..neat.quads import FOUR_FLOATS, blocks, filled, least, lesser, quad

LIGHT = struct(("x", np.float64), ("y", np.float64), ("number", np.int64))
"""One light, as users see it."""

LIGHTS = struct(*((name, *FOUR_FLOATS) for name in ("x", "y", "number")))


def packed(lights: Array, capacity: int) -> Records:
    rows = np.full((capacity, 3), np.nan)
    rows[: len(lights)] = np.column_stack([lights[name] for name in ("x", "y", "number")])
    return blocks(rows, LIGHTS)


def uneaten(lights: Records) -> Array:
    left = ~np.isnan(lights["x"])
    result = np.empty(np.count_nonzero(left), LIGHT)
    for name in ("x", "y", "number"):
        result[name] = lights[name][left]
    return result


@hot
def light_at(lights: Records, index: int) -> tuple[float, float]:
    return lights[index >> 2].x[index & 3], lights[index >> 2].y[index & 3]


@hot
def put_light(lights: Records, index: int, x: float, y: float) -> None:
    four, place = lights[index >> 2], index & 3
    four.x[place], four.y[place], four.number[place] = x, y, index


@hot
def remove_light(lights: Records, index: int) -> None:
    lights[index >> 2].x[index & 3] = math.nan


@hot
def nearest_light(lights: Records, x: float, y: float, reach: float) -> tuple[int, float]:
    """The index of the nearest light within reach, or -1, and its squared distance."""
    squares = filled(math.inf)
    for block in range(len(lights)):
        dx, dy = quad(lights[block].x) - x, quad(lights[block].y) - y
        squares = lesser(dx * dx + dy * dy, squares)
    squared = least(squares)
    if squared <= reach * reach:
        for index in range(4 * len(lights)):
            light_x, light_y = light_at(lights, index)
            if (light_x - x) * (light_x - x) + (light_y - y) * (light_y - y) == squared:
                return index, squared
    return -1, squared
