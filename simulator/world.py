"""The state of the bouts that are being played, with the pymunk spaces that they are played in."""

import math
from functools import cache
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..agents.geometry.walls import Walls
from ..agents.lights import LIGHTS, LightLanes
from ..agents.neighbours import BITS, FEW_BODIES, STRIPS
from ..agents.state import BODIES, BodyLanes, ItemRows, Parts, PlacedItem, Scene
from ..neat.jit.compile import Array, Records
from ..neat.jit.packed import packed
from ..neat.jit.random import Stream
from ..neat.jit.records import Address, Record, UInt32, dtype_of
from ..neat.jit.simd import LANES, PerLane
from .chipmunk import BODY, SEGMENT, address_of
from .compiled import CompiledScenario, Seat, compile_scenario, seats_of
from .measures import Measures
from .scenario import Scenario
from .spaces import BoutSpace, build_space, most_pucks, pool_size
from .tables.grids import GridTables, new_wall_grids
from .tables.layouts import LayoutTables, layout_tables


class Progress(Record):
    """How far the bout in each SIMD lane has come."""

    tick: PerLane[float]
    lights: PerLane[float]
    """How many lights must still be eaten for the bout to end, or inf if that does not end it."""
    running: PerLane[float]
    timed_out: PerLane[float]
    """Whether the bout is over, and would have gone on but for `rules.max_ticks`."""
    moved: PerLane[float]
    """Whether the bodies were placed anew, and their pymunk bodies have yet to be moved there."""
    unobserved: PerLane[float]
    """Whether the sensors have yet to be read at the robots' present places."""
    due: PerLane[float]
    """Whether `bout` has been given to this lane, and has yet to be set up."""
    new: PerLane[float]
    """Whether the bout has started since the plug-ins' memories were last cleared."""
    hold: PerLane[float]
    """The number of ticks for which the robots are held."""
    met: PerLane[float]
    """The tick in which the two sides first touched, or inf."""
    undelivered: PerLane[float]
    """How many pucks are in no depot."""
    bout: PerLane[UInt32]
    """Its row in the `BoutBatch`."""
    layout: PerLane[int]
    """Its row in the `LayoutTables`."""
    stream: PerLane[Stream]
    """The random numbers for its layout, and for the lights that come back."""
    row: int
    """The row of the queue that these lanes take their bouts from."""
    left_in_row: int
    """How many of that row's bouts have not been started."""


class Handles(Record):
    """The addresses of the C structs behind one of pymunk's bodies."""

    space: Address
    body: Address
    disc: Address
    polygon: Address
    shape: Address
    """Whichever of those two is in the space, or 0."""
    owner: int
    """The index of the robot or puck that it stands for in this bout."""


class PoolSlot(Record):
    shape: Address
    wall: int
    """The number of the wall that the shape stands for, or -1 if it is not in the space."""
    needed: int
    """The last round in which a body touched it."""


class PoolState(Record):
    round: int
    hand: int
    """The next slot to try for a new wall."""


class WallPool(NamedTuple):
    """`physics.wall_pool` explains it. Each array has a row for each lane."""

    slots: Records[PoolSlot]
    states: Records[PoolState]
    slot_of: Array
    """The slot that each wall last had."""
    segment_layout: Array


class Lanes(NamedTuple):
    """All that changes in a group of four bouts, which are played side by side."""

    progress: Progress
    seats: Records[Seat]
    bodies: Records[BodyLanes]
    """A robot for each seat, and then the pucks."""
    lights: Records[LightLanes]
    walls: Any
    """`Walls`: a list without `Parts`, and grids with them."""
    handles: Records[Handles]
    """Of shape (lanes, bodies)."""
    body_layout: Array
    scenes: list[Scene]
    """One for each seat."""


class Group(NamedTuple):
    """`Lanes` with all that goes with them. `LaneGroups` explains the fields."""

    lanes: Lanes
    parts: Parts | None
    pool: WallPool | None
    visited: Array
    floats: Array
    floats_before: Array


class CompiledWorlds(NamedTuple):
    """`Worlds` as compiled code reads them."""

    scenario: CompiledScenario
    tables: LayoutTables
    grids: GridTables | None
    groups: list[Group]
    rows_taken: Array
    active_robots: Array


class LaneGroups(NamedTuple):
    """Any number of `Lanes`, as Python reads them.

    Here and in the tuples inside, an array of theirs has one more axis, for the group.
    """

    progress: Records[Progress]
    seats: Records[Seat]
    bodies: Array
    lights: Array
    walls: Walls
    handles: Array
    body_layout: Array
    parts: Parts | None
    pool: WallPool | None
    visited: Array
    """Whether each robot has been in each cell of the floor, in the shape (groups, seats, lanes, cells)."""
    floats: Array
    """The memory of `bodies`, as floats in the shape (groups, bodies, fields, lanes)."""
    floats_before: Array
    """The same before the last tick. It is kept only for plug-ins, and only for the fields that they can see."""
    rows_taken: Array
    """Its one element is the number of rows of the queue that the groups have taken."""
    active_robots: Array
    """Its one element is the number of robots that were active after the last call of `play`."""

    @property
    def robots(self) -> Array:
        return self.bodies[:, : len(self.seats)]


class Worlds:
    """Room for `count` bouts at once. `with_parts` is what `uses_parts` says.

    It owns the pymunk spaces whose addresses `groups` holds, so it must outlive every use of them.
    """

    def __init__(self, scenario: Scenario, sides: int, measures: Measures, count: int, with_parts: bool) -> None:
        self.count, self.compiled = count, compile_scenario(scenario, sides, measures)
        self.tables, points = layout_tables(scenario, sides)
        seats, pucks, groups = seats_of(scenario, sides), most_pucks(scenario.arena), math.ceil(count / LANES)
        slots = pool_size(scenario.arena, len(seats) + pucks)
        # The tick reads and pushes bodies in every lane, so unused lanes share a space that is never stepped.
        self._spaces = [build_space(scenario, len(seats), pucks, slots) for _ in range(count)]
        self._spaces += [_spare_space(len(seats), pucks, slots)] * (-count % LANES)
        handles = np.array([_handles_of(space) for space in self._spaces], dtype_of(Handles)).reshape(groups, LANES, -1)
        bodies, lights = np.zeros((groups, len(seats) + pucks), BODIES), self.tables.lights.shape[1]
        bodies["body"] = handles["body"].swapaxes(1, 2)
        floats, tracking = bodies.view(np.float64).reshape(*bodies.shape, -1, LANES), self.compiled["tracking"][0]
        walls, parts, pool = scenario.walls if not with_parts else None, None, None
        grids = None
        if walls is None:
            walls, grids = new_wall_grids(scenario.arena.layouts, groups)
            parts, pool = self._new_parts(scenario, bodies.shape, points), self._new_pool(groups, len(walls.near))
        self.groups = LaneGroups(
            np.zeros(groups, dtype_of(Progress)),
            seats,
            bodies,
            np.full((groups, lights), np.nan, LIGHTS),
            walls,
            handles,
            np.zeros(0, BODY),
            parts,
            pool,
            np.zeros((groups, len(seats), LANES, tracking["columns"] * tracking["rows"]), np.bool_),
            floats,
            floats.copy(),
            np.zeros(1, np.int64),
            np.zeros(1, np.int64),
        )
        each, counts = [self._group(at) for at in range(groups)], (self.groups.rows_taken, self.groups.active_robots)
        self.packed = packed(CompiledWorlds(self.compiled[0], self.tables, grids, each, *counts))

    def _group(self, at: int) -> Group:
        groups: Any = self.groups
        walls, parts, pool, seats = groups.walls, groups.parts, groups.pool, groups.seats
        if parts is not None:
            walls = walls._replace(rooms=walls.rooms[at], listed=walls.listed[at])
            parts = parts._replace(rows=parts.rows[at], items=parts.items[at], strips=parts.strips[at])
            pool = pool._replace(slots=pool.slots[at], states=pool.states[at], slot_of=pool.slot_of[at])
        bodies, lights, scenario = groups.bodies[at], groups.lights[at], self.compiled[0]
        rules, first_rival = scenario["rules"], scenario["first_rival"]
        scenes = [Scene(walls, seat["body"], rules, bodies, first_rival, len(seats), lights) for seat in seats]
        lanes = Lanes(groups.progress[at], seats, bodies, lights, walls, groups.handles[at], groups.body_layout, scenes)
        return Group(lanes, parts, pool, groups.visited[at], groups.floats[at], groups.floats_before[at])

    def _new_parts(self, scenario: Scenario, shape: tuple[int, ...], points: Array) -> Parts:
        (groups, bodies), items = shape, np.asarray(self.tables.items)
        words = math.ceil(bodies / BITS) if bodies > FEW_BODIES else 0
        return Parts(
            np.zeros((groups, LANES), dtype_of(ItemRows)),
            np.zeros((groups, LANES, items.shape[1]), dtype_of(PlacedItem)),
            points,
            np.zeros((groups, LANES, 2, STRIPS + 1, words), np.uint64),
            np.zeros(bodies + 1, np.int64),
            STRIPS / max(scenario.largest_size),
            float(items["radius"][items["mass"] > 0].max(initial=self.compiled["robot_radius"][0])),
        )

    def _new_pool(self, groups: int, walls: int) -> WallPool:
        rows = [[(address_of(shape), -1, 0) for shape in space.pool] for space in self._spaces]
        slots = np.array(rows, dtype_of(PoolSlot)).reshape(groups, LANES, len(rows[0]))
        states, slot_of = np.zeros((groups, LANES), dtype_of(PoolState)), np.zeros((groups, LANES, walls), np.int16)
        return WallPool(slots, states, slot_of, np.zeros(0, SEGMENT))

    def clear(self) -> None:
        """Drop the bouts of an earlier batch, which an error or an interruption may have left in the lanes."""
        progress = self.groups.progress
        for name in ("running", "moved", "unobserved", "due", "left_in_row"):
            progress[name] = 0
        self.groups.bodies["active"] = self.groups.rows_taken[0] = 0

    def __reduce__(self) -> NoReturn:
        raise TypeError("Worlds cannot be copied, since the copy would hold the addresses of the original's bodies")


def _handles_of(built: BoutSpace) -> list[tuple[int, ...]]:
    space, seats = address_of(built.space), len(built.discs) - len(built.polygons)
    polygons = [0] * seats + [address_of(polygon) for polygon in built.polygons]
    return [
        (space, address_of(disc.body), address_of(disc), polygon, 0 if polygon else address_of(disc), index)
        for index, (disc, polygon) in enumerate(zip(built.discs, polygons, strict=True))
    ]


@cache
def _spare_space(seats: int, pucks: int, pool: int) -> BoutSpace:
    return build_space(Scenario(), seats, pucks, pool)
