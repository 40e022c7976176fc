"""Many bouts at once, on several threads. A bout's result never depends on its thread or its batch."""

import math
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from ..agents import Brain, Driver
from ..agents.drivers import DriverTable, all_sensors, driver_count, driver_table, sensors_of
from ..agents.sensors import needs_parts
from ..neat import Genomes
from ..neat.jit.compile import Array
from ..neat.jit.packed import packed
from ..neat.jit.simd import LANES
from .compiled import outcome_fields, uses_parts
from .measures import Measures, of_team
from .scenario import Scenario
from .spaces import most_pucks
from .stepping.calls import has_plugins
from .stepping.stepper import Stepper
from .tick import START, BoutBatch, Work, checked_ticks, new_batch, play, ticks_in_a_call
from .world import Worlds

WORLDS_IN_STEP = 256
"""How many bouts are stepped together for plug-ins. Fewer need more calls of Python, and more outgrow the caches.
With over 16 robots and pucks in each, there are fewer in proportion."""
_IN_STEP = -1
"""The number under which those worlds are kept, beside the workers' own."""


class Results(NamedTuple):
    """What `Simulator.play` returns. Each array has a row for each player and a column for each bout."""

    own: Array
    """What the player did in each bout, as a structured array of shape (players, bouts). Its fields are:

    | field | meaning |
    | --- | --- |
    | `lights` | the number of lights that it ate |
    | `ticks` | the number of ticks for which it was active |
    | `status` | its state at the end: 0 active, 1 out after a stall, 2 out of energy, 3 finished, 4 out in a hazard |
    | `result` | 1 for a win, -1 for a loss, and 0 for a draw or a bout alone |
    | `spinning` | the ticks in which its turn was above 0.1 and above its advance, as fractions of the top rates |
    | `idle` | the ticks in which its advance and its turn were both below 0.1 of the top rates |
    | `stalls` | the number of times that it drove into a wall or another robot |
    | `forced_stalls` | the number of times that another robot stalled against it |
    | `energy` | the energy that it had at the end |
    | `distance` | the length of its path, in metres |
    | `x`, `y` | where its centre was at the end, in metres |
    | `heading` | the way that it faced at the end, in radians anticlockwise from the x axis, counting whole turns |
    | `speed` | its mean speed while it was active, in metres per second |
    | `collisions` | `stalls` + `forced_stalls` |

    `Measures` adds fields for a goal, the area covered, zones, pucks and reward plug-ins.

    For a team, `lights`, `stalls`, `forced_stalls`, `collisions` and `poison` are the sums over its robots, `status` is
    the lowest, and all other fields are the means.
    """
    rival: Array
    """The same for the opponent. In a bout without one, this repeats `own`."""
    paths: Array
    """The player's x and y in metres and heading in radians, as an array of shape (players, bouts, frames, 3).

    Frame 0 is the start, and frame n is after n ticks. Frames after the end of a bout are NaN. For a team, this and the
    next two arrays are those of its first robot.
    """
    readings: Array
    """What the player's sensors read at each frame of `paths`, in the shape (players, bouts, frames, sensors).

    It is NaN once the player is out or the bout is over. It has no frames unless `play` was given `readings=True`.
    """
    motors: Array
    """The advance and the turn that the player then chose, in the shape (players, bouts, frames, 2).

    Both are fractions of the top rates, from -1 to 1, and are NaN once the player is out or the bout is over. It has no
    frames unless `play` was given `motors=True`.
    """
    members: Array
    """What each single robot did, in the shape (players, bouts, robots). The player's robots come first."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _measured(players: Driver, activity: Array | None) -> Array | None:
    if isinstance(players, Brain) and isinstance(players.genome, Genomes):
        return players.genome.checked_activity(activity)
    return None


class Simulator:
    """Plays many bouts of one `Scenario` as fast as possible, without drawing them.

    `workers` is the number of threads, by default one for each core. It never changes the results. `measures`
    asks for extra `Measures`, and by default a task takes those that its fitness needs.

    Bouts that need a sensor, a reward or a driver of your own are played on the calling thread alone, a few hundred
    at a time. Your functions are then called once in each tick, for all of those robots together.

    ```python
    from neatarena.simulator import Scenario, Simulator, trial_seeds

    results = Simulator(Scenario(), workers=1).play("forager", trial_seeds(20, 1, "example"))
    print(results.own["lights"].shape, results.own["lights"].mean())  # (1, 20), which is 1 player and 20 bouts
    ```
    """

    def __init__(self, scenario: Scenario, workers: int | None = None, measures: Measures | None = None) -> None:
        self.scenario = scenario
        self._measures = scenario.extra_measures if measures is None else measures
        self._fields = outcome_fields(scenario, self._measures)
        self._uses_parts = uses_parts(scenario, self._measures)
        self.ticks = 0
        """The number of ticks that have been simulated so far, summed over all bouts."""
        self._workers = min(max(workers or available_cores(), 1), 256)
        self._threads, self._busy = ThreadPoolExecutor(self._workers), threading.Lock()
        self._worlds: dict[tuple[int, int, bool], Worlds] = {}

    def __reduce__(self) -> tuple[type, tuple[Scenario, int, Measures], dict[str, int]]:
        """A copy builds pymunk spaces of its own."""
        return Simulator, (self.scenario, self._workers, self._measures), {"ticks": self.ticks}

    def play(
        self,
        players: Driver,
        trials: Array,
        opponents: Sequence[Driver] = (),
        *,
        activity: Array | None = None,
        frames: int = 0,
        readings: bool = False,
        motors: bool = False,
    ) -> Results:
        """Let each player play every trial, alone or against each opponent, and return the `Results`.

        - `players` is the name of a script or a plug-in, such as "forager", or an `agents.Brain(genome, sensors)`. A
          `Brain` that holds `Genomes` counts as one player for each genome.
        - `trials` is an array of shape (trials,), as `trial_seeds` gives it. With the shape (opponents, trials), each
          opponent has trials of its own.
        - `opponents` is a list of drivers. The results have all bouts against the first, then all against the second,
          and so on.
        - `activity`, from `Genomes.new_activity`, collects the values of the players' nodes in every tick.
        - `frames` is how many positions of each bout to keep in `Results.paths`. With `readings` or `motors`, as many
          frames are kept in `Results.readings` or `Results.motors`.
        """
        everyone, scenario, sides = [players, *opponents], self.scenario, 2 if opponents else 1
        robots = [scenario.robot, *[scenario.robot_of(1)] * len(opponents)]
        table, count, team = driver_table(everyone, robots), driver_count(players), scenario.robot.count
        rivals = np.arange(count, len(table.drivers)) if opponents else np.zeros(1, np.int64)
        rivals, trials = (grid.ravel() for grid in np.broadcast_arrays(rivals[:, None], trials))
        drivers = np.empty((count, len(trials), seats := len(scenario.seat_sides(sides))), np.int64)
        drivers[:, :, :team], drivers[:, :, team:] = np.arange(count)[:, None, None], rivals[:, None]
        shape, total = drivers.shape[:2], count * len(trials)
        batch = new_batch(
            np.tile(trials, count),
            drivers.reshape(total, seats),
            self._fields,
            (frames, frames if readings else 0, frames if motors else 0),
            len(sensors_of(players, self.scenario.robot)),
            _measured(players, activity),
        )
        in_step = has_plugins(everyone, robots, self._fields.rewards)
        kind = sides, self._uses_parts or any(map(needs_parts, all_sensors(everyone, robots)))
        # A player's bouts stay together where they can: lanes then share its network, and no two groups of lanes
        # add to its activity.
        together = len(batch.activity) > 0 or (count >= 8 * self._workers and not in_step)
        queue = np.arange(total).reshape(shape if together else (total, 1))
        with self._busy:
            if total and in_step:
                self._run_in_step(kind, everyone, table, batch, queue)
            elif total:
                self._run_on_workers(kind, table, batch, queue)
        outcomes = self._fields.joined(batch.outcomes, batch.extras, batch.rewards)
        own = of_team(outcomes[:, :team])
        rival = of_team(outcomes[:, team:]) if opponents else own
        arrays = own, rival, batch.paths[:, 0], batch.readings[:, 0], batch.motors[:, 0], outcomes
        return Results(*(array.reshape(shape + array.shape[1:]) for array in arrays))

    def _cleared_worlds(self, worker: int, kind: tuple[int, bool], count: int) -> Worlds:
        """They are kept for the next batch, since building pymunk's spaces takes longer than most bouts.

        `kind` is the number of sides, and whether the bouts need `Parts`.
        """
        key, (sides, with_parts) = (worker, *kind), kind
        if key not in self._worlds or self._worlds[key].count < count:
            self._worlds[key] = Worlds(self.scenario, sides, self._measures, count, with_parts)
        self._worlds[key].clear()
        return self._worlds[key]

    def _run_in_step(
        self, kind: tuple[int, bool], drivers: Sequence[Driver], table: DriverTable, batch: BoutBatch, queue: Array
    ) -> None:
        groups = len(queue) if len(batch.activity) else math.ceil(len(queue) / LANES)
        bodies = batch.drivers.shape[1] + most_pucks(self.scenario.arena)
        most = math.ceil(WORLDS_IN_STEP / LANES / math.ceil(bodies / 16))
        worlds = self._cleared_worlds(_IN_STEP, kind, LANES * min(groups, most))
        self.ticks += Stepper(self.scenario, worlds, drivers, table, batch, self._fields.rewards, queue).finish()

    def _run_on_workers(self, kind: tuple[int, bool], table: DriverTable, batch: BoutBatch, queue: Array) -> None:
        """With n workers, each takes every nth row of bouts, so that long and short bouts even out among them."""
        seats, workers, cancelled = batch.drivers.shape[1], min(self._workers, len(queue)), threading.Event()

        def work(worker: int) -> int:
            worlds, values = self._cleared_worlds(worker, kind, LANES), np.zeros((1, seats, 2 * table.slots, LANES))
            limit = ticks_in_a_call(worlds, table)
            share, ticks = packed(Work(table, values, batch, queue[worker::workers].copy())), 0
            while not cancelled.is_set():
                ticks += checked_ticks(play(worlds.packed, share, limit, START))
                if not worlds.groups.progress["running"].any():
                    break
            return ticks

        others = [self._threads.submit(work, worker) for worker in range(1, workers)]
        try:
            self.ticks += work(0) + sum(other.result() for other in others)
        finally:
            cancelled.set()
            # No world may be reused while a thread is still in it.
            wait(others)
