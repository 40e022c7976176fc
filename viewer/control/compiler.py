"""Compiling the simulator in another process.

numba holds Python's global interpreter lock (GIL) for many seconds while it compiles, which would freeze the window.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba.core import event

from ...agents import Brain
from ...neat import Genome, Node
from ...simulator import Bout, Scenario, Simulator
from .evolution_process import SPAWN, become_background_process

Result = TypeVar("Result")


class _NotCompiledError(Exception):
    pass


class _AbortOnCompile(event.Listener):
    """Raises an error in the thread that made it, as soon as that thread needs a function that is not yet compiled."""

    def __init__(self) -> None:
        self._thread = threading.current_thread()

    def on_start(self, event: Any) -> None:
        if threading.current_thread() is self._thread:
            raise _NotCompiledError

    def on_end(self, event: Any) -> None:
        pass


class BackgroundCompiler:
    def __init__(self) -> None:
        self._process = SPAWN.Process(target=_compile, name="compilation")
        self._lock = threading.Lock()
        self._closed = False

    @property
    def compiling(self) -> bool:
        return self._process.is_alive()

    def run(self, work: Callable[[], Result]) -> Result:
        """Call `work`. If it needs code that is not yet compiled, wait for the other process and then call it again."""
        try:
            with event.install_listener("numba:compile", _AbortOnCompile()):
                return work()
        except _NotCompiledError:
            with self._lock:
                if self._process.pid is None and not self._closed:
                    self._process.start()
        if self._process.pid is not None:
            self._process.join()
        if self._closed:
            raise InterruptedError("the window was closed")
        return work()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self.compiling:
                self._process.terminate()


def _compile() -> None:
    """Call the compiled functions that the window uses, so that their machine code is cached on disk."""
    become_background_process()
    scenario = Scenario()
    inputs = len(scenario.robot.sensors)
    genome = Genome.build(inputs, 2, [Node(inputs + output, 0.0, "tanh") for output in range(2)], [])
    brain = Brain(genome, scenario.robot.sensors)
    genome.predict(np.zeros((1, inputs)))
    genome.network()(np.zeros(inputs))
    Bout(scenario, [brain], 0).step()
    Simulator(scenario, workers=1).play(brain, np.zeros(1, np.int64), frames=1)
