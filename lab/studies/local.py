"""Worker processes on this machine. They talk through pipes, and open no port."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, Self

from ..io.signals import sigint_blocked
from .jobs import Job, Outcome, attempt
from .workers import WorkerDiedError

_SPAWN = multiprocessing.get_context("spawn")
_MOST_DEATHS = 6
"""The study gives up after this many deaths for each worker, if no job finishes between them."""


class LocalWorkers:
    """Each worker has a pool to itself, since a pool that loses one process fails all of its jobs."""

    def __init__(self, count: int) -> None:
        self._count, self._deaths_in_a_row = count, 0
        self._idle: list[ProcessPoolExecutor] = []
        self._busy: dict[Future[Outcome], ProcessPoolExecutor] = {}
        self._worker_end, self._parent_end = _SPAWN.Pipe(duplex=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._parent_end.close()
        for pool in [*self._idle, *self._busy.values()]:
            pool.shutdown()
        self._worker_end.close()

    def capacity(self) -> int:
        return self._count

    def submit(self, job: Job) -> Future[Outcome]:
        while self._idle:
            # A worker may have died while it was idle.
            with suppress(BrokenExecutor):
                return self._send(self._idle.pop(), job)
        pool = ProcessPoolExecutor(1, _SPAWN, _exit_with_parent, (self._worker_end,))
        return self._send(pool, job)

    def _send(self, pool: ProcessPoolExecutor, job: Job) -> Future[Outcome]:
        with sigint_blocked():
            future = pool.submit(attempt, job)
        self._busy[future] = pool
        return future

    def collect(self, future: Future[Outcome]) -> Outcome:
        pool = self._busy.pop(future)
        if isinstance(future.exception(), BrokenExecutor):
            pool.shutdown()
            self._deaths_in_a_row += 1
            if self._deaths_in_a_row > _MOST_DEATHS * self._count:
                raise ChildProcessError(
                    "workers keep dying, and all finished runs are saved; memory may be short, "
                    'or a script may call `study` outside `if __name__ == "__main__":`'
                )
            raise WorkerDiedError
        self._deaths_in_a_row = 0
        self._idle.append(pool)
        return future.result()


def _exit_with_parent(pipe: Any) -> None:
    """End this worker as soon as the study closes the pipe's other end, or is killed."""

    def watch() -> None:
        wait([pipe])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
