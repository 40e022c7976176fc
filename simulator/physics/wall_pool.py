"""Giving pymunk only the walls that a body touches.

Unless an arena has the same few walls in every bout, its space holds a small pool of segments. One is moved to a wall
when a body reaches it. So the time of a step, and the memory of a space, do not grow with the walls, and any space
can play any arena.
"""

from ...agents.geometry.wall_grid import WallGrids, WallPack
from ...agents.geometry.walls import gather_near
from ...agents.state import BodyLanes
from ...neat.jit.compile import hot
from ...neat.jit.simd import LANES, Mask, quad
from ..chipmunk import add_shape, remove_shape, segment_at
from ..spaces import OUTER_WALLS
from ..world import Lanes, PoolSlot, WallPool

_OUTER = 2**40
"""The number of an outer wall, which no inner wall has."""


@hot
def empty_pool(pool: WallPool, space: int, lane: int) -> None:
    pool.states[lane].round, pool.states[lane].hand = 1, 0
    for index in range(pool.slots.shape[1]):
        slot = pool.slots[lane, index]
        if slot.wall >= 0:
            remove_shape(space, slot.shape)
        slot.wall, slot.needed = -1, 0


@hot
def add_outer_walls(pool: WallPool, space: int, walls: WallGrids, lane: int, depth: float) -> None:
    """They are thick, and stand outside so that their faces are the arena's edges."""
    x, y, along_x, along_y = -depth, -depth, 1.0, 0.0
    for side in range(min(OUTER_WALLS, pool.slots.shape[1])):
        length = 2 * depth + (walls.rooms.height[lane] if side % 2 else walls.rooms.width[lane])
        _add(pool, space, pool.slots[lane, side], _OUTER, (x, y, along_x, along_y, length, depth))
        x, y, along_x, along_y = x + along_x * length, y + along_y * length, -along_y, along_x


@hot
def add_touched_walls(pool: WallPool, lanes: Lanes, body: BodyLanes, wanted: Mask) -> None:
    near = lanes.walls.near
    for at in range(gather_near(lanes.walls, quad(body.x), quad(body.y), quad(body.radius), wanted)):
        for lane in range(LANES):
            if near[at].x[lane] == near[at].x[lane]:  # which NaN is not
                _need(pool, lanes.handles[lane, 0].space, near[at], lane)


@hot
def _need(pool: WallPool, space: int, wall: WallPack, lane: int) -> None:
    """If every slot is needed, the wall is left out. Nothing can enter it even then, but nothing slides along it."""
    state, number, size = pool.states[lane], wall.number[lane], pool.slots.shape[1] - OUTER_WALLS
    slot = pool.slots[lane, pool.slot_of[lane, number]]
    if slot.wall == number:
        slot.needed = state.round
        return
    for _ in range(size):
        index, state.hand = OUTER_WALLS + state.hand, (state.hand + 1) % size
        slot = pool.slots[lane, index]
        if slot.needed != state.round:
            # pymunk divides by a segment's length, so a circle needs some.
            length = max(wall.length[lane], 1e-6 * wall.radius[lane])
            _add(
                pool,
                space,
                slot,
                number,
                (wall.x[lane], wall.y[lane], wall.along_x[lane], wall.along_y[lane], length, wall.radius[lane]),
            )
            slot.needed, pool.slot_of[lane, number] = state.round, index
            return


@hot
def _add(pool: WallPool, space: int, slot: PoolSlot, number: int, capsule: tuple[float, ...]) -> None:
    if slot.wall >= 0:
        remove_shape(space, slot.shape)
    segment, (x, y, along_x, along_y, length, radius) = segment_at(slot.shape, pool.segment_layout), capsule
    segment.x1, segment.y1, segment.x2, segment.y2 = x, y, x + along_x * length, y + along_y * length
    segment.normal_x, segment.normal_y, segment.radius, slot.wall = along_y, -along_x, radius, number
    add_shape(space, slot.shape)
