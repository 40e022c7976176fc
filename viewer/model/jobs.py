"""Slow work on other threads, so that the window never waits."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeVar

from .engine import Engine

Result = TypeVar("Result")

FAILURES = (ValueError, OSError, BrokenExecutor)
"""What bad input, a full disk or a killed helper raises. The window says why, and goes on."""


class _Job(NamedTuple):
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]


class Notice(NamedTuple):
    text: str
    bad: bool
    since: float

    @property
    def fresh(self) -> bool:
        return time.monotonic() - self.since < (9 if self.bad else 4.5)


class Jobs:
    """One job of each name runs at a time, and of those that wait only the newest is kept."""

    def __init__(self) -> None:
        self.engine = Engine()
        self.closing = threading.Event()
        self.notice: Notice | None = None
        """What the user was last told."""
        self.saved: list[str] = []
        """A line for each file or run that was written."""
        self._threads = ThreadPoolExecutor(8)
        self._running: dict[str, tuple[Future[Any], _Job]] = {}
        self._waiting: dict[str, _Job] = {}

    def submit(
        self,
        name: str,
        work: Callable[[], Result],
        done: Callable[[Result], object] = lambda _: None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """`deliver` calls `done` or `failed` on the window's thread."""
        self._waiting[name] = _Job(work, done, failed or self.complain)

    def start(self, prefix: str = "") -> None:
        """The window calls this once a frame is drawn, so that jobs take the GIL while it sleeps."""
        for name in [name for name in self._waiting if name.startswith(prefix) and name not in self._running]:
            job = self._waiting.pop(name)
            self._running[name] = self._threads.submit(self.engine.run, job.work), job

    def busy(self, prefix: str = "") -> bool:
        return any(name.startswith(prefix) for name in self._running | self._waiting)

    def wait(self, seconds: float) -> None:
        """For the jobs, but no longer than this."""
        self.start()
        wait([future for future, _ in self._running.values()], seconds)
        self.deliver()

    def deliver(self) -> None:
        for name, (future, job) in list(self._running.items()):
            if not future.done():
                continue
            del self._running[name]
            if isinstance(error := future.exception(), FAILURES):
                job.failed(error)
            else:
                job.done(future.result())

    def tell(self, text: str) -> None:
        self.notice = Notice(text, False, time.monotonic())

    def complain(self, error: Exception, lead: str = "") -> None:
        self.notice = Notice(f"{lead}: " * bool(lead) + _in_words(error), True, time.monotonic())

    def close(self) -> None:
        """Finish what is being saved."""
        self.start("save")
        self.closing.set()
        self.engine.close()
        self._threads.shutdown()
        for name, (future, _) in self._running.items():
            if name.startswith("save") and (error := future.exception()):
                self.saved.append(f"Not saved: {_in_words(error)}")


def _in_words(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
