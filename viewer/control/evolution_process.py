"""Evolving a run in another process, at a pace that the window sets."""

import math
import multiprocessing
import os
import pickle
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...lab import InputError, Run
from ...lab.plugins.sending import packed, receive
from ...neat import PluginError, plugins
from ...neat.jit.events import before_compiling

PACES = (0.5, 1.0, 2.0, 5.0, 20.0, math.inf)
"""The paces that the user can choose, in generations a second."""
_CHECKPOINT_SECONDS = 0.15

SPAWN = multiprocessing.get_context("spawn")


class LiveSettings(NamedTuple):
    """What the user can change during evolution. A `strategy` of None keeps the run's own pruning strategy."""

    pace: float = PACES[0]
    paused: bool = False
    strategy: str | None = None


class EvolutionProcess:
    """The window's handle on the process. `start` is called in that process, and creates or opens the run."""

    def __init__(self, start: Callable[[], Run], settings: LiveSettings) -> None:
        self.folder: Path | None = None
        """The run's folder. It is None until the run is open and its code is compiled."""
        self.compiling = False
        """Whether it has found that its code is not compiled yet."""
        # `start` may hold a config, which can be unpickled only once the plug-ins have arrived.
        work = packed(plugins.loaded()), pickle.dumps(start), settings
        self._pipe, far_end = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_evolve, args=(far_end, *work), name="evolution")
        # The new process inherits this, so that Ctrl-C cannot end it with a traceback while it is still importing.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        self._process.start()
        signal.signal(signal.SIGINT, handler)
        far_end.close()

    def adjust(self, settings: LiveSettings | None) -> None:
        """Send new settings to the process. None asks it to save the run and stop."""
        with suppress(OSError):  # it has just finished by itself
            self._pipe.send(settings)

    def running(self) -> bool:
        """Whether the process is still alive. If an error stopped the run, this raises that error."""
        alive = self._process.is_alive()
        with suppress(EOFError, ConnectionError):
            while self._pipe.poll():
                message = self._pipe.recv()
                if isinstance(message, Exception):
                    raise message
                self.compiling = message is None
                self.folder = message
        if not alive and self._process.exitcode:
            raise ChildProcessError(
                f"evolution stopped unexpectedly (status {self._process.exitcode}); its last save is intact"
            )
        return alive

    def close(self) -> None:
        """Stop, and wait until the run is saved.

        A process that is still compiling has nothing to save, and is ended.
        """
        with suppress(InputError, PluginError, OSError):
            self.running()
        self.adjust(None)
        if not self.folder:
            self._process.terminate()
        self._process.join()
        if self.folder:
            self.running()


def become_background_process(sent_plugins: bytes = b"") -> None:
    """Ignore Ctrl-C, which the window handles, take a lower priority than the window, and take up its plug-ins."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    receive(sent_plugins)


def _evolve(pipe: Any, sent_plugins: bytes, start: bytes, settings: LiveSettings) -> None:
    become_background_process(sent_plugins)
    try:
        with before_compiling(cache(lambda: pipe.send(None))):
            run = pickle.loads(start)()
        with run:
            # A signal to the whole group reaches the window too, which then asks for a proper stop.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            run.checkpoint()
            with suppress(EOFError, ConnectionError):  # the window died
                pipe.send(run.folder)
                _step_as_asked(pipe, run, settings)
            if run.evolution.totals.generations:
                run.finish()
    except (InputError, PluginError, OSError) as error:
        pipe.send(error)


def _step_as_asked(pipe: Any, run: Run, settings: LiveSettings | None) -> None:
    """Evolve at the pace that the window asks for, until the run ends or the window sends None."""
    # The first generation waits a moment, so that the window can see the population that it starts from.
    stepped, saved = time.monotonic() + 0.4 - 1 / (settings.pace if settings else 1), -math.inf
    while settings and not run.evolution.stop_reason:
        if settings.strategy not in (None, run.evolution.config.pruning.strategy):
            run.change({"pruning.strategy": settings.strategy})
        settings = settings._replace(strategy=None)
        if pipe.poll(None if settings.paused else max(0, stepped + 1 / settings.pace - time.monotonic())):
            settings = pipe.recv()
            run.checkpoint()
            continue
        stepped = time.monotonic()
        run.step()
        if settings.pace < math.inf and stepped - saved >= _CHECKPOINT_SECONDS:
            saved = stepped
            run.checkpoint()
