"""Compiling the simulator in another process.

numba holds Python's global interpreter lock (GIL) for many seconds while it compiles, which would freeze the window.
"""

import threading
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ...agents import Brain
from ...neat import Genome, Node
from ...neat.jit.events import before_compiling
from ...simulator import Scenario, Simulator
from ...simulator.recordings.recorder import Recorder
from .evolution_process import SPAWN, become_background_process

Result = TypeVar("Result")


class _NotCompiledError(Exception):
    pass


class BackgroundCompiler:
    """The tick has two versions: one for plain arenas, and one for shapes, zones and teams. Each has its process."""

    def __init__(self) -> None:
        self._processes = [SPAWN.Process(target=_compile, args=(full,), name="compilation") for full in (False, True)]
        self._lock = threading.Lock()
        self._closed = False

    @property
    def compiling(self) -> bool:
        return any(process.is_alive() for process in self._processes)

    def run(self, work: Callable[[], Result]) -> Result:
        """Call `work`. If it needs code that is not yet compiled, wait for another process and then call it again."""
        thread = threading.current_thread()

        def abort_this_thread() -> None:
            if threading.current_thread() is thread:
                raise _NotCompiledError

        for process in self._processes:
            try:
                with before_compiling(abort_this_thread):
                    return work()
            except _NotCompiledError:
                with self._lock:
                    if process.pid is None and not self._closed:
                        process.start()
            if process.pid is not None:
                process.join()
            if self._closed:
                raise InterruptedError("the window was closed")
        return work()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes:
                if process.is_alive():
                    process.terminate()


def _compile(full: bool) -> None:
    """Call the compiled functions that the window uses, so that their machine code is cached on disk."""
    become_background_process()
    scenario = Scenario.model_validate({"arena": {"pucks": [{"circle": 0.1}]}} if full else {})
    inputs = len(scenario.robot.sensors)
    genome = Genome.build(inputs, 2, [Node(inputs + output, 0.0, "tanh") for output in range(2)], [])
    brain = Brain(genome, scenario.robot.sensors)
    genome.predict(np.zeros((1, inputs)))
    genome.network()(np.zeros(inputs))
    recording = Recorder.start(scenario, [brain], [""], 0).finished()
    Recorder.fork(recording, recording.moment(0))
    Simulator(scenario, workers=1).play(brain, np.zeros(1, np.int64), frames=1)
