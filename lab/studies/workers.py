"""Keeping workers busy, whether they are on this machine or on a cluster."""

import itertools
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Protocol

from .jobs import Failure, Job, Outcome

log = logging.getLogger("neatarena")

_POLL_SECONDS = 0.2


class WorkerDiedError(Exception):
    """A job's worker ended without an answer."""


class Workers(Protocol):
    def capacity(self) -> int:
        """How many jobs should be under way now."""
        ...

    def submit(self, job: Job) -> Future[Outcome]: ...

    def collect(self, future: Future[Outcome]) -> Outcome:
        """The outcome of a future that is done. Raises WorkerDiedError."""
        ...


def run_jobs(workers: Workers, jobs: Iterator[Job], stop: threading.Event) -> Iterator[tuple[Job, Outcome]]:
    """Each job with its outcome, as they finish. A job whose worker dies is tried once more."""
    running: dict[Future[Outcome], tuple[Job, bool]] = {}
    finished: list[tuple[Job, Outcome]] = []
    while True:
        # Workers get new jobs before the last results are handed over, so that they never wait for the disk.
        if not stop.is_set():
            for job in itertools.islice(jobs, max(0, workers.capacity() - len(running))):
                running[workers.submit(job)] = job, False
        yield from finished
        if stop.is_set() or not running:
            return
        finished = []
        for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
            job, retried = running.pop(future)
            try:
                finished.append((job, workers.collect(future)))
            except WorkerDiedError:
                if retried:
                    finished.append((job, Failure("its worker died twice, perhaps for lack of memory")))
                elif not stop.is_set():
                    log.warning("A worker died during %s, seed %d; trying that again.", job.label, job.seed)
                    running[workers.submit(job)] = job, True
