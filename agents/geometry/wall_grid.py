"""Any number of walls, which may differ from bout to bout, sorted into square cells so that only near ones are tested.

The lanes are searched in turn. A cell keeps its walls in packs of four, which are tested against one point at once.
A few dozen walls are also kept in a list with one wall of each lane in a record, which is quicker to go through whole.
"""

import math
from typing import NamedTuple

from numba.cpython.unsafe.numbers import trailing_zeros

from ...neat.jit.compile import Array, Records, hot, hot_call
from ...neat.jit.records import Record
from ...neat.jit.simd import (
    LANES,
    Mask,
    PerLane,
    Quad,
    any_of,
    filled,
    greater,
    least,
    lesser,
    pick,
    quad,
    root,
    store,
    with_lane,
)
from .capsules import Capsule, offset_from, on_line, ray_to_wall

MOST_LISTED = 48


class WallPack(Record):
    """Four `Capsule`s."""

    x: PerLane[float]
    y: PerLane[float]
    along_x: PerLane[float]
    along_y: PerLane[float]
    length: PerLane[float]
    radius: PerLane[float]
    number: PerLane[int]
    """It tells the walls of one bout apart, since a wall may be in many cells."""


class ListedWall(WallPack):
    """One wall of each lane, with a circle that holds it."""

    middle_x: PerLane[float]
    middle_y: PerLane[float]
    reach: PerLane[float]


class Grid(Record):
    walls: int
    columns: int
    rows: int
    cell: float
    """The length of a cell's side."""
    per_metre: float
    """1 / `cell`."""
    first_cell: int
    """Where its cells begin in `WallGrids.starts`. They go row by row."""
    first_pack: int


class Rooms(Record):
    """The size and the walls of the arena in each lane."""

    width: PerLane[float]
    height: PerLane[float]
    fixed: PerLane[Grid]
    """Bouts in the same arena share this grid's cells."""
    scattered: PerLane[Grid]
    """The obstacles that were scattered for this bout."""


class WallGrids(NamedTuple):
    rooms: Rooms
    starts: Array
    """The packs of cell i are those from `starts[i]` up to `starts[i + 1]`."""
    packs: Records[WallPack]
    near: Records[WallPack]
    """What `gather_near` found. Here a record holds one wall of each lane."""
    listed: Records[ListedWall]
    """All walls by their numbers, or none if an arena has over `MOST_LISTED`."""


@hot
def capsules_of(pack: WallPack) -> Capsule:
    along_x, along_y = quad(pack.along_x), quad(pack.along_y)
    return Capsule(quad(pack.x), quad(pack.y), along_x, along_y, quad(pack.length), quad(pack.radius))


@hot
def cell_along(grid: Grid, place: float, cells: int) -> int:
    """The column or row of a coordinate, of which there are `cells`."""
    scaled = place * grid.per_metre
    return int(min(scaled, cells - 1.0)) if scaled > 0.0 else 0


def size_of(walls: WallGrids) -> tuple[Quad, Quad]:
    return quad(walls.rooms.width), quad(walls.rooms.height)


def has_inner(walls: WallGrids) -> bool:
    return len(walls.packs) > 0


def gather_near(walls: WallGrids, x: Quad, y: Quad, reach: Quad, lanes: Mask) -> int:
    return _gather(walls, x, y, reach, lanes) if len(walls.packs) else 0


@hot_call
def _gather(walls: WallGrids, x: Quad, y: Quad, reach: Quad, lanes: Mask) -> int:
    most = 0
    for lane in range(LANES):
        count = 0
        for grid in (walls.rooms.fixed[lane], walls.rooms.scattered[lane]):
            if not (lanes[lane] and grid.walls):
                continue
            first, end, width = _rows_round(grid, x[lane], y[lane], reach[lane])
            for cell in range(first, end, grid.columns):
                for at in range(walls.starts[cell], walls.starts[cell + width]):
                    close = _distances(walls.packs[at], filled(x[lane]), filled(y[lane])) <= reach[lane]
                    if any_of(close):
                        count = _keep(walls.packs[at], close, walls.near, lane, count, max(most, count))
        most = max(most, count)
    return most


@hot
def _keep(pack: WallPack, wanted: Mask, near: Records[WallPack], lane: int, count: int, in_use: int) -> int:
    """Add walls to the `count` that a lane has, unless they are there already, and return its new count."""
    for at in range(LANES):
        new = wanted[at]
        for earlier in range(count):
            new &= near[earlier].number[lane] != pack.number[at]
        if new:
            kept = near[count]
            if count >= in_use:
                store(kept.x, filled(math.nan))
            _copy(pack, at, kept, lane)
            count += 1
    return count


@hot
def _copy(pack: WallPack, at: int, to: WallPack, lane: int) -> None:
    to.x[lane], to.y[lane], to.number[lane] = pack.x[at], pack.y[at], pack.number[at]
    to.along_x[lane], to.along_y[lane] = pack.along_x[at], pack.along_y[at]
    to.length[lane], to.radius[lane] = pack.length[at], pack.radius[at]


@hot_call
def list_walls(walls: WallGrids, lane: int) -> None:
    """Call it once a lane's grids are filled."""
    for wall in walls.listed:
        wall.x[lane] = math.nan
    for grid in (walls.rooms.fixed[lane], walls.rooms.scattered[lane]):
        if len(walls.listed) and grid.walls:
            for index in range(grid.first_pack, walls.starts[grid.first_cell + grid.columns * grid.rows]):
                pack = walls.packs[index]
                for at in range(LANES):
                    if not math.isnan(pack.x[at]):
                        _copy(pack, at, walls.listed[pack.number[at]], lane)
    for wall in walls.listed:
        half = quad(wall.length) / 2.0
        store(wall.middle_x, quad(wall.x) + half * quad(wall.along_x))
        store(wall.middle_y, quad(wall.y) + half * quad(wall.along_y))
        store(wall.reach, 1.001 * (half + quad(wall.radius)))


def gathered(walls: WallGrids, at: int) -> Capsule:
    return capsules_of(walls.near[at])


@hot
def _rows_round(grid: Grid, x: float, y: float, reach: float) -> tuple[int, int, int]:
    """The cells within `reach` of a point: where their first row begins, a limit for the last, and their width."""
    left, right = cell_along(grid, x - reach, grid.columns), cell_along(grid, x + reach, grid.columns)
    bottom, top = cell_along(grid, y - reach, grid.rows), cell_along(grid, y + reach, grid.rows)
    first = grid.first_cell + left
    return first + bottom * grid.columns, first + top * grid.columns + 1, right - left + 1


@hot
def _distances(pack: WallPack, x: Quad, y: Quad) -> Quad:
    dx, dy = offset_from(capsules_of(pack), x, y)
    return root(dx * dx + dy * dy) - quad(pack.radius)


def inner_distance(walls: WallGrids, x: Quad, y: Quad, most: Quad, lanes: Mask) -> Quad:
    return _nearest_in_lanes(walls, x, y, most, lanes) if len(walls.packs) else most


@hot_call
def _nearest_in_lanes(walls: WallGrids, x: Quad, y: Quad, most: Quad, lanes: Mask) -> Quad:
    if len(walls.listed):
        for wall in walls.listed:
            most = lesser(_distances(wall, x, y), most)
        return most
    for lane in range(LANES):
        for grid in (walls.rooms.fixed[lane], walls.rooms.scattered[lane]):
            if lanes[lane] and grid.walls:
                most = with_lane(most, lane, _nearest(walls, grid, x[lane], y[lane], most[lane]))
    return most


@hot
def _nearest(walls: WallGrids, grid: Grid, x: float, y: float, most: float) -> float:
    """Search ever wider squares, until the nearest wall so far is nearer than anything outside can be."""
    reach = grid.cell / 2
    while True:
        reach, distances = max(min(reach, most), 0.0), filled(most)
        first, end, width = _rows_round(grid, x, y, reach)
        for cell in range(first, end, grid.columns):
            for at in range(walls.starts[cell], walls.starts[cell + width]):
                distances = lesser(_distances(walls.packs[at], filled(x), filled(y)), distances)
        most = least(distances)
        if not most > reach or grid.columns * grid.rows == 1:
            return most
        reach *= 2


@hot
def inner_run(walls: WallGrids, x: Quad, y: Quad, cos: Quad, sin: Quad, most: Quad, lanes: Mask) -> Quad:
    if not (len(walls.packs) and any_of(lanes)):
        return most
    if len(walls.listed):
        return _runs_in_list(walls, x, y, cos, sin, most, lanes)
    return _runs(walls, x, y, cos, sin, most, lanes)


@hot_call
def _runs_in_list(walls: WallGrids, x: Quad, y: Quad, cos: Quad, sin: Quad, most: Quad, lanes: Mask) -> Quad:
    """The walls that a ray may hit are first noted as bits, since a branch for each would often be mispredicted."""
    half, candidates = pick(lanes, most / 2.0, math.nan), 0
    middle_x, middle_y = x + half * cos, y + half * sin
    for wall in walls.listed:
        dx, dy = quad(wall.middle_x) - middle_x, quad(wall.middle_y) - middle_y
        close = greater(abs(dx * cos + dy * sin) - half, abs(dx * sin - dy * cos)) < quad(wall.reach)
        candidates = 2 * candidates + any_of(close)
    while candidates:
        from_end = trailing_zeros(candidates)  # pyright: ignore[reportCallIssue]
        four = capsules_of(walls.listed[len(walls.listed) - 1 - from_end])
        most = lesser(ray_to_wall(four, four.radius, x, y, cos, sin), most)
        candidates &= candidates - 1
    return most


@hot_call
def _runs(walls: WallGrids, x: Quad, y: Quad, cos: Quad, sin: Quad, most: Quad, lanes: Mask) -> Quad:
    for lane in range(LANES):
        for grid in (walls.rooms.fixed[lane], walls.rooms.scattered[lane]):
            if lanes[lane] and grid.walls:
                most = with_lane(most, lane, _run(walls, grid, x[lane], y[lane], cos[lane], sin[lane], most[lane]))
    return most


@hot
def _run(walls: WallGrids, grid: Grid, x: float, y: float, cos: float, sin: float, most: float) -> float:
    """Follow a ray from cell to cell, until it has met a wall before the border of the next."""
    column, row = cell_along(grid, x, grid.columns), cell_along(grid, y, grid.rows)
    per_x, per_y = 1.0 / max(abs(cos), 1e-100), 1.0 / max(abs(sin), 1e-100)
    to_column = abs((column + (cos > 0.0)) * grid.cell - x) * per_x if cos else math.inf
    to_row = abs((row + (sin > 0.0)) * grid.cell - y) * per_y if sin else math.inf
    ray = filled(x), filled(y), filled(cos), filled(sin)
    sideways, upwards = 1 if cos > 0.0 else -1, 1 if sin > 0.0 else -1
    while 0 <= column < grid.columns and 0 <= row < grid.rows:
        cell = grid.first_cell + row * grid.columns + column
        for at in range(walls.starts[cell], walls.starts[cell + 1]):
            four = capsules_of(walls.packs[at])
            if any_of(on_line(four, *ray)):
                most = least(lesser(ray_to_wall(four, four.radius, *ray), most))
        if not most > min(to_column, to_row):
            break
        # Sums stand for a branch here, which would be mispredicted half the time.
        turns = to_column < to_row
        column, to_column = column + turns * sideways, to_column + turns * (grid.cell * per_x)
        row, to_row = row + (not turns) * upwards, to_row + (not turns) * (grid.cell * per_y)
    return most


def runs_free(walls: WallGrids, x: Quad, y: Quad, cos: Quad, sin: Quad, distance: Quad, lanes: Mask) -> Mask:
    return lanes & (inner_run(walls, x, y, cos, sin, distance, lanes) >= distance)
