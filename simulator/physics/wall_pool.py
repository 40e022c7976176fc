"""Giving pymunk only the walls that a body touches.

Unless an arena has the same few walls in every bout, its space holds a small pool of segments. One is moved to a wall
when a body reaches it. So the time of a step, and the memory of a space, do not grow with the walls, and any space
can play any arena.
"""

from ...agents.geometry.capsules import offset_from
from ...agents.geometry.wall_grid import WallGrids, WallPack
from ...agents.geometry.walls import gather_near, gathered
from ...agents.state import BodyLanes
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.simd import LANES, only_lane, quad, root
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


@hot_call
def add_touched_walls(pool: WallPool, lanes: Lanes) -> None:
    """The bodies are taken in pymunk's order, so that their seats have no say in the order of the contacts."""
    for lane in range(LANES):
        pool.states[lane].round += 1
        for order in range(len(lanes.bodies)):
            space, body = lanes.handles[lane, order].space, lanes.bodies[lanes.handles[lane, order].owner]
            if not body.at_wall[lane]:
                continue
            count = gather_near(lanes.walls, quad(body.x), quad(body.y), quad(body.radius), only_lane(lane))
            for at in range(count):
                if body.corners[lane] or not _is_hidden(lanes.walls, body, at, count, lane):
                    _need(pool, space, lanes.walls.near[at], lane)
                    continue
                number = lanes.walls.near[at].number[lane]
                slot = pool.slots[lane, pool.slot_of[lane, number]]
                if slot.wall == number and slot.needed != pool.states[lane].round:
                    remove_shape(space, slot.shape)
                    slot.wall = -1


@hot
def _is_hidden(walls: WallGrids, disc: BodyLanes, at: int, count: int, lane: int) -> bool:
    """Whether a disc touches a wall only behind the face of a nearer one. It would trip over such a joint."""
    x, y, gap = _way_from(walls, disc, at, lane)
    for other in range(count):
        other_x, other_y, other_gap = _way_from(walls, disc, other, lane)
        if other_gap < gap and other_gap <= gap * (x * other_x + y * other_y + 1e-9):
            return True
    return False


@hot
def _way_from(walls: WallGrids, disc: BodyLanes, at: int, lane: int) -> tuple[float, float, float]:
    """The unit vector from a gathered wall to a disc's centre, and the distance from the wall's surface."""
    dx, dy = offset_from(gathered(walls, at), quad(disc.x), quad(disc.y))
    distance = root(dx * dx + dy * dy)[lane]
    return dx[lane] / distance, dy[lane] / distance, distance - walls.near[at].radius[lane]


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
