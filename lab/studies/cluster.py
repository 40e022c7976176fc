"""Workers of a Dask cluster. Jobs and results travel through the scheduler, so they need no shared disk."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from typing import Any, Self

from ..errors import InputError
from .engine import PACKAGES, fingerprint
from .jobs import Job, Outcome, attempt
from .workers import WorkerDiedError, log

try:
    import distributed
except ImportError:
    raise InputError('a cluster needs Dask: run `pip install ".[cluster]"` in the neatarena folder') from None

CONNECT_SECONDS = 5
_WORKER_CHECK_SECONDS = 1.0


class ClusterWorkers:
    def __init__(self, address: str) -> None:
        self._address = address
        self._threads: dict[str, int] | None = None
        self._checked_at = 0.0
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise InputError(f"no Dask scheduler answers at {address}; is `dask scheduler` running there?") from None
        except (ValueError, TypeError) as error:
            raise InputError(f"{address} is not a scheduler's address, such as tcp://HOST:8786 ({error})") from None
        self._executor = self._client.get_executor(pure=False)
        try:
            self._check_workers()
        except BaseException:
            self._client.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def capacity(self) -> int:
        """Two jobs for each thread, so that none waits for the network."""
        if time.monotonic() - self._checked_at >= _WORKER_CHECK_SECONDS:
            self._check_workers()
        return max(1, 2 * sum((self._threads or {}).values()))

    def submit(self, job: Job) -> Future[Outcome]:
        with self._loss_reported():
            return self._executor.submit(_attempt_with, fingerprint(), job)

    def collect(self, future: Future[Outcome]) -> Outcome:
        try:
            with self._loss_reported():
                return future.result()
        except distributed.KilledWorker:
            raise WorkerDiedError from None
        except (ImportError, RuntimeError) as error:
            # A job catches its own errors, so these come from unpacking it.
            raise InputError(
                f"the cluster cannot load a job ({str(error).splitlines()[0]}); "
                f"its scheduler and workers all need this same copy of neatarena {version('neatarena')}"
            ) from None

    def _check_workers(self) -> None:
        """Workers may come and go at any time."""
        with self._loss_reported():
            threads, known = self._client.nthreads(), self._threads or {}
            if joined := sorted(threads.keys() - known.keys()):
                self._check_versions(joined)
        for worker in known.keys() - threads.keys():
            log.warning("The worker %s died or left; its unfinished runs go to the others.", worker)
        if not threads and self._threads != {}:
            log.warning("The cluster has no workers; waiting for one (`dask worker %s`).", self._address)
        self._threads, self._checked_at = threads, time.monotonic()

    def _check_versions(self, workers: list[str]) -> None:
        for package in PACKAGES:
            wanted = version(package)
            # The standard library's function, since a worker may lack ours.
            for worker, found in self._client.run(version, package, workers=workers, on_error="return").items():
                if isinstance(found, PackageNotFoundError):
                    raise InputError(f"the worker {worker} has no {package}; install {package} {wanted} there")
                if isinstance(found, str):
                    _check_equal(worker, {package: found}, {package: wanted})
        for worker, found in self._client.run(fingerprint, workers=workers, on_error="return").items():
            # Any other answer is an error. That worker has left, or else it will refuse its first job.
            if isinstance(found, dict):
                _check_equal(worker, found, fingerprint())

    @contextmanager
    def _loss_reported(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise ConnectionError
            yield
        except (OSError, CancelledError):
            raise ConnectionError(f"lost the scheduler at {self._address}; all finished runs are saved") from None


def _attempt_with(wanted: dict[str, str], job: Job) -> Outcome:
    """A worker that has just joined can get a job before its versions have been checked."""
    _check_equal(distributed.get_worker().address, fingerprint(), wanted)
    return attempt(job)


def _check_equal(worker: str, found: dict[str, str], wanted: dict[str, str]) -> None:
    for name, value in wanted.items():
        if found.get(name) != value:
            raise InputError(
                f"the worker {worker} has {name} {found.get(name)}, but this machine has {name} {value}; "
                "their results could differ, so make the two the same"
            )
