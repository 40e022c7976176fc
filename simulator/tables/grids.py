"""The grids of a scenario's walls: one for each arena's fixed walls, and one for each bout's scattered obstacles."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...agents.geometry.grid_filling import fill_grids, grid_layout
from ...agents.geometry.wall_grid import MOST_LISTED, Grid, ListedWall, Rooms, WallGrids, WallPack
from ...arenas import Arena
from ...arenas.plan import Plan, Role, plan_of
from ...neat.jit.compile import Array, Records
from ...neat.jit.records import dtype_of, new_records
from ...neat.jit.simd import LANES


class GridTables(NamedTuple):
    fixed: Records[Grid]
    """One for each arena. Their cells are filled."""
    scattered: Records[Grid]
    """One for each arena. They give only the size of the cells, since each lane has a place of its own for them."""
    outlines: Array
    """Room for the walls of one bout's scattered obstacles, as `fill_grid` takes them."""


def new_wall_grids(arenas: Sequence[Arena], groups: int) -> tuple[WallGrids, GridTables]:
    """`WallGrids.rooms` and `listed` have one more axis here, for the group of lanes."""
    plans, fixed, starts, packs = [plan_of(arena) for arena in arenas], [], [], []
    for arena, plan in zip(arenas, plans, strict=True):
        grid, own_starts, own_packs = _filled(arena.size, plan.solids)
        first_pack = sum(map(len, packs))
        fixed.append(grid | {"first_cell": sum(map(len, starts)), "first_pack": first_pack})
        starts.append(own_starts + first_pack)
        packs.append(own_packs)

    sized = [grid_layout(arena.size, *_scattered_walls(plan)) for arena, plan in zip(arenas, plans, strict=True)]
    scattered = new_records(Grid, (grid for grid, _ in sized))
    cells, capacity = int((scattered["columns"] * scattered["rows"]).max()) + 1, max(most for _, most in sized)
    rooms: Any = np.zeros(groups, dtype_of(Rooms))
    worlds = np.arange(groups * LANES).reshape(groups, LANES)
    rooms["scattered"]["first_cell"] = sum(map(len, starts)) + cells * worlds
    rooms["scattered"]["first_pack"] = sum(map(len, packs)) + capacity * worlds
    starts.append(np.zeros(cells * worlds.size, np.int64))
    packs.append(np.zeros(capacity * worlds.size, dtype_of(WallPack)))

    tables = GridTables(new_records(Grid, fixed), scattered, np.zeros((scattered["walls"].max(), 5)))
    near = np.zeros((tables.fixed["walls"] + scattered["walls"]).max(), dtype_of(WallPack))
    listed = np.zeros((groups, len(near) if len(near) <= MOST_LISTED else 0), dtype_of(ListedWall))
    return WallGrids(rooms, np.concatenate(starts), np.concatenate(packs, dtype=near.dtype), near, listed), tables


def _filled(size: tuple[float, float], solids: Array) -> tuple[dict[str, Any], Array, Array]:
    grid, capacity = grid_layout(size, np.hypot(*(solids[:, 2:4] - solids[:, :2]).T), solids[:, 4])
    starts, packs = np.zeros(int(grid["columns"] * grid["rows"]) + 1, np.int64), np.zeros(capacity, dtype_of(WallPack))
    if len(solids):
        fill_grids(new_records(Grid, [grid]), 0, starts, packs, solids)
    return grid, starts, packs[: starts[-1]]


def _scattered_walls(plan: Plan) -> tuple[Array, Array]:
    """The length and the radius of each."""
    sizes = [np.zeros((0, 2))]
    for item in plan.items[plan.items["role"] == Role.OBSTACLE]:
        corners = plan.points[item.first : item.first + item.corners]
        sides = np.hypot(*(corners - np.roll(corners, 1, axis=0)).T)
        sizes.append(np.column_stack([sides, 0 * sides]) if item.corners else np.array([[0, item.radius]]))
    lengths, radii = np.concatenate(sizes).T
    return lengths, radii
