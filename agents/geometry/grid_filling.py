"""Sorting walls into the cells of a `Grid`. A wall comes as a row of x1, y1, x2, y2 and its radius."""

import math

import numpy as np

from ...neat.jit.compile import Array, Records, entry, hot, hot_call
from ...neat.jit.simd import LANES, filled, store
from .capsules import LEAST_RADIUS
from .wall_grid import Grid, WallPack, cell_along

_WALLS_IN_A_CELL = 2.0
_ONE_CELL = 8
"""So few walls are all tested sooner than cells are visited."""


def grid_layout(size: tuple[float, float], lengths: Array, radii: Array) -> tuple[dict[str, float], int]:
    """The fields of a `Grid` for walls of these sizes, and the most packs that they can fill wherever they lie."""
    count, cell = len(lengths), max(size)
    if count > _ONE_CELL:
        # Cells that are much smaller than the walls would each hold a copy of the same ones.
        even_spread = math.sqrt(size[0] * size[1] * _WALLS_IN_A_CELL / count)
        cell = max(even_spread, (lengths + 2 * radii).mean() / 8, max(size) / count)
    columns, rows = (math.ceil(length / cell) for length in size)
    # Every cell that gets a wall lies within a rectangle of this area round it.
    covered = (lengths + 2.9 * (radii + cell)) * (2 * radii + 2.9 * cell) / cell**2
    packs = math.ceil(np.minimum(covered, columns * rows).sum() / LANES) + columns * rows if count else 0
    return {"walls": count, "columns": columns, "rows": rows, "cell": cell, "per_metre": 1 / cell}, packs


@entry
def fill_grids(grids: Records[Grid], at: int, starts: Array, packs: Records[WallPack], walls: Array) -> None:
    fill_grid(grids[at], starts, packs, walls, 0)


@hot_call
def fill_grid(grid: Grid, starts: Array, packs: Records[WallPack], walls: Array, first_number: int) -> None:
    """A counting sort of the first `grid.walls` rows: each cell's walls are counted, and then written from its end."""
    first, last = grid.first_cell, grid.first_cell + grid.columns * grid.rows
    for cell in range(first, last + 1):
        starts[cell] = 0
    for writing in (False, True):
        for index in range(grid.walls):
            _enter(grid, starts, packs, walls[index], first_number + index, writing)
        pack = grid.first_pack
        for cell in range(first, last + 1):
            if writing:
                starts[cell] //= LANES
                continue
            count = starts[cell]
            starts[cell], pack = LANES * pack + count, pack + (count + LANES - 1) // LANES
            if count:
                store(packs[pack - 1].x, filled(math.nan))


@hot
def _enter(grid: Grid, starts: Array, packs: Records[WallPack], wall: Array, number: int, writing: bool) -> None:
    x, y, dx, dy, radius = wall[0], wall[1], wall[2] - wall[0], wall[3] - wall[1], max(wall[4], LEAST_RADIUS)
    length = math.sqrt(dx * dx + dy * dy)
    along_x, along_y = (dx / length, dy / length) if length else (1.0, 0.0)
    reach = radius + 1e-6 * grid.cell
    left, right = min(x, wall[2]) - reach, max(x, wall[2]) + reach
    bottom, top = min(y, wall[3]) - reach, max(y, wall[3]) + reach
    widest = reach + grid.cell / 2 * (abs(along_x) + abs(along_y))
    for row in range(cell_along(grid, bottom, grid.rows), cell_along(grid, top, grid.rows) + 1):
        for column in range(cell_along(grid, left, grid.columns), cell_along(grid, right, grid.columns) + 1):
            if abs(((column + 0.5) * grid.cell - x) * along_y - ((row + 0.5) * grid.cell - y) * along_x) > widest:
                continue
            cell = grid.first_cell + row * grid.columns + column
            starts[cell] += -1 if writing else 1
            if writing:
                pack, at = packs[starts[cell] // LANES], starts[cell] % LANES
                pack.x[at], pack.y[at], pack.along_x[at], pack.along_y[at] = x, y, along_x, along_y
                pack.length[at], pack.radius[at], pack.number[at] = length, radius, number
