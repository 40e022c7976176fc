"""Many bouts at once, on several threads. A bout's result never depends on its thread or its batch."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple, cast

import numpy as np

from ..agents import Brain, Driver
from ..agents.drivers import DriverTable, driver_count, driver_table
from ..agents.state import OUTCOME
from ..neat import Genomes
from ..neat.genetics.activity import ACTIVITY
from ..neat.jit.compile import Array, Integers
from ..neat.jit.simd import LANES
from .scenario import Scenario
from .tick import BoutBatch, checked_ticks, play, ticks_in_a_call
from .world import CompiledScenario, World, compile_scenario


class Results(NamedTuple):
    """What `Simulator.play` returns. Each array has a row for each player and a column for each bout."""

    own: Array
    """What the player did in each bout, as a structured array of shape (players, bouts). Its fields are:

    | field | meaning |
    | --- | --- |
    | `lights` | the number of lights that it ate |
    | `ticks` | the number of ticks for which it was active |
    | `status` | its state at the end: 0 active, 1 out after a stall, 2 out of energy |
    | `result` | 1 for a win, -1 for a loss, and 0 for a draw or a bout alone |
    | `spinning` | the ticks in which its turn was above 0.1 and above its advance, as fractions of the top rates |
    | `idle` | the ticks in which its advance and its turn were both below 0.1 of the top rates |
    | `stalls` | the number of times that it drove into a wall or the other robot |
    | `forced_stalls` | the number of times that the other robot stalled against it |
    | `energy` | the energy that it had at the end |
    | `distance` | the length of its path, in metres |
    """
    rival: Array
    """The same for the opponent. In a bout without one, this repeats `own`."""
    paths: Array
    """The player's x and y in metres and heading in radians, as an array of shape (players, bouts, frames, 3).

    Frame 0 is the start, and frame n is after n ticks. Frames after the end of a bout are NaN.
    """


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _measured(players: Driver, activity: Array | None) -> Array:
    if isinstance(players, Brain) and isinstance(players.genome, Genomes):
        return players.genome.checked_activity(activity)
    return np.zeros(0, ACTIVITY)


class Simulator:
    """Plays many bouts of one `Scenario` as fast as possible, without drawing them.

    `workers` is the number of threads, by default one for each core. It never changes the results.

    ```python
    from neatarena.simulator import Scenario, Simulator, trial_seeds

    results = Simulator(Scenario(), workers=1).play("forager", trial_seeds(20, 1, "example"))
    print(results.own["lights"].shape, results.own["lights"].mean())  # (1, 20), which is 1 player and 20 bouts
    ```
    """

    def __init__(self, scenario: Scenario, workers: int | None = None) -> None:
        self.scenario = scenario
        self.ticks = 0
        """The number of ticks that have been simulated so far, summed over all bouts."""
        self._workers = min(max(workers or available_cores(), 1), 256)
        self._threads, self._busy = ThreadPoolExecutor(self._workers), threading.Lock()
        self._compiled: dict[int, CompiledScenario] = {}
        self._worlds: dict[tuple[int, int], World] = {}

    def __reduce__(self) -> tuple[type, tuple[Scenario, int], dict[str, int]]:
        """A copy builds pymunk spaces of its own."""
        return Simulator, (self.scenario, self._workers), {"ticks": self.ticks}

    def play(
        self,
        players: Driver,
        trials: Array,
        opponents: Sequence[Driver] = (),
        *,
        activity: Array | None = None,
        frames: int = 0,
    ) -> Results:
        """Let each player play every trial, alone or against each opponent, and return the `Results`.

        - `players` is the name of a scripted driver, such as "forager", or an `agents.Brain(genome, sensors)`. A
          `Brain` that holds `Genomes` counts as one player for each genome.
        - `trials` is an array of shape (trials,), as `trial_seeds` gives it. With the shape (opponents, trials), each
          opponent has trials of its own.
        - `opponents` is a list of drivers. The results have all bouts against the first, then all against the second,
          and so on.
        - `activity`, from `Genomes.new_activity`, collects the values of the players' nodes in every tick.
        - `frames` is how many positions of each bout to keep in `Results.paths`.
        """
        table = driver_table([players, *opponents], self.scenario.robot)
        count, seats = driver_count(players), 2 if opponents else 1
        rivals = np.arange(count, len(table.drivers)) if opponents else np.zeros(1, np.int64)
        rivals, trials = (grid.ravel() for grid in np.broadcast_arrays(rivals[:, None], trials))
        drivers = np.empty((count, len(trials), seats), np.int64)
        drivers[:, :, 0] = np.arange(count)[:, None]
        if opponents:
            drivers[:, :, 1] = rivals
        outcomes = np.zeros(drivers.shape, OUTCOME)
        paths = np.full((count, len(trials), frames, 3), np.nan, np.float32)
        total = count * len(trials)
        measured = _measured(players, activity)
        batch = BoutBatch(
            cast(Integers, np.tile(trials.astype(np.int64), count)),
            drivers.reshape(total, seats),
            outcomes.reshape(total, seats),
            paths.reshape(total, frames, 3),
            measured,
        )
        # A player's bouts stay together where they can: lanes then share its network, and no two threads
        # add to its activity.
        together = len(measured) > 0 or count >= 8 * self._workers
        rows = np.arange(total).reshape((count, len(trials)) if together else (total, 1))
        with self._busy:
            self._run_on_workers(table, batch, rows)
        return Results(outcomes[:, :, 0], outcomes[:, :, -1], paths)

    def _run_on_workers(self, table: DriverTable, batch: BoutBatch, rows: Array) -> None:
        """With n workers, each takes every nth row of bouts, so that long and short bouts even out among them."""
        seats, workers, cancelled = batch.drivers.shape[1], min(self._workers, len(rows)), threading.Event()
        if seats not in self._compiled:
            self._compiled[seats] = compile_scenario(self.scenario, seats)
        compiled = self._compiled[seats]
        limit = ticks_in_a_call(compiled, table, self.scenario.arena.lights.total)

        def work(worker: int) -> int:
            if (worker, seats) not in self._worlds:
                self._worlds[worker, seats] = World(self.scenario, seats)
            lanes, values = self._worlds[worker, seats].lanes, np.zeros((seats, 2 * table.slots, LANES))
            # An error or an interruption may have left bouts of an earlier batch in the lanes.
            lanes.progress["begun"] = lanes.progress["running"] = lanes.progress["moved"] = lanes.robots["active"] = 0
            bouts, ticks = rows[worker::workers].ravel(), 0
            while not cancelled.is_set():
                ticks += checked_ticks(play(compiled, table, lanes, values, batch, bouts, limit))
                if not lanes.progress["running"].any():
                    break
            return ticks

        if workers == 0:
            return
        others = [self._threads.submit(work, worker) for worker in range(1, workers)]
        try:
            self.ticks += work(0) + sum(other.result() for other in others)
        finally:
            cancelled.set()
            # No world may be reused while a thread is still in it.
            wait(others)
