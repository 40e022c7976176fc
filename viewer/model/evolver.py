"""Evolution in a process of its own, at a pace that the window sets."""

import math
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...lab import InputError, Run

PACES = (0.5, 1.0, 2.0, 5.0, 20.0, math.inf)
"""Generations a second."""
_CHECKPOINT_SECONDS = 0.15

SPAWN = multiprocessing.get_context("spawn")


class Orders(NamedTuple):
    pace: float = PACES[0]
    paused: bool = False
    strategy: str | None = None


class Evolver:
    """`start` creates or opens the run, and is called in the other process."""

    def __init__(self, start: Callable[[], Run], orders: Orders) -> None:
        self.folder: Path | None = None
        """Known once the run is open and the engine is compiled."""
        self._pipe, far_end = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_evolve, args=(far_end, start, orders), name="evolution")
        # It inherits this, so that Ctrl-C cannot end it with a traceback while it is still importing.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        self._process.start()
        signal.signal(signal.SIGINT, handler)
        far_end.close()

    def order(self, orders: Orders | None) -> None:
        """None asks it to save all and stop."""
        with suppress(OSError):  # it has just finished by itself
            self._pipe.send(orders)

    def running(self) -> bool:
        """Raises what stopped the run, if anything did."""
        alive = self._process.is_alive()
        with suppress(EOFError, ConnectionError):
            while self._pipe.poll():
                message = self._pipe.recv()
                if isinstance(message, Exception):
                    raise message
                self.folder = message
        if not alive and self._process.exitcode:
            raise ChildProcessError(
                f"evolution died with status {self._process.exitcode}; its last checkpoint is whole"
            )
        return alive

    def close(self) -> None:
        """Wait until the run is saved, or raise why it is not. One that is still compiling has nothing to save."""
        with suppress(InputError, OSError):
            self.running()
        self.order(None)
        if not self.folder:
            self._process.terminate()
        self._process.join()
        if self.folder:
            self.running()


def yield_to_the_window() -> None:
    """For a helper process: the window decides what Ctrl-C does, and has the first claim on the cores."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)


def _evolve(pipe: Any, start: Callable[[], Run], orders: Orders) -> None:
    yield_to_the_window()
    try:
        with start() as run:
            # A signal to the whole group reaches the window too, which then orders a proper stop.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            run.checkpoint()
            with suppress(EOFError, ConnectionError):  # the window died
                pipe.send(run.folder)
                _obey(pipe, run, orders)
            if run.evolution.totals.generations:
                run.finish()
    except (InputError, OSError) as error:
        pipe.send(error)


def _obey(pipe: Any, run: Run, orders: Orders | None) -> None:
    # The first generation waits a moment, so that the window can see the population that it starts from.
    stepped, saved = time.monotonic() + 0.4 - 1 / (orders.pace if orders else 1), -math.inf
    while orders and not run.evolution.end:
        if orders.strategy not in (None, run.evolution.config.pruning.strategy):
            run.change({"pruning.strategy": orders.strategy})
        orders = orders._replace(strategy=None)
        if pipe.poll(None if orders.paused else max(0, stepped + 1 / orders.pace - time.monotonic())):
            orders = pipe.recv()
            run.checkpoint()
            continue
        stepped = time.monotonic()
        run.step()
        if orders.pace < math.inf and stepped - saved >= _CHECKPOINT_SECONDS:
            saved = stepped
            run.checkpoint()
