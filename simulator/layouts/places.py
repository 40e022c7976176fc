"""Finding a free place on the floor of one bout."""

from ...agents.geometry.walls import wall_distance
from ...agents.state import Parts
from ...agents.zones import lies_in
from ...arenas.plan import Placing, Role
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.random import Stream, between
from ...neat.jit.simd import filled, only_lane
from ..regions import contains
from ..tables.layouts import LayoutTables
from ..world import Lanes

ATTEMPTS = 200_000


@hot
def anywhere(placing: Placing, stream: Stream) -> tuple[float, float]:
    x = between(stream, placing.left, placing.right)
    return x, between(stream, placing.bottom, placing.top)


@hot_call
def is_free(
    tables: LayoutTables, lanes: Lanes, parts: Parts | None, lane: int, x: float, y: float, needed: float
) -> bool:
    """Whether a place is `needed` from every wall and obstacle, and a robot can get there."""
    if not wall_distance(lanes.walls, filled(x), filled(y), only_lane(lane))[lane] >= needed:
        return False
    if parts is not None and lies_in(parts, lane, Role.OBSTACLE.value, 0.0, x, y):
        return False
    layout = tables.layouts[lanes.progress.layout[lane]]
    if layout.bands == 0:
        return True
    band = layout.first_band + min(max(int(y * layout.bands_per_metre), 0), layout.bands - 1)
    return contains(tables.edges[tables.band_starts[band] : tables.band_starts[band + 1]], x, y)
