"""Running slow work on other threads, so that the window keeps drawing."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeVar

from ...lab.errors import in_words
from .compiler import BackgroundCompiler

Result = TypeVar("Result")

FAILURES = (ValueError, OSError, BrokenExecutor)
"""The errors from bad input, a full disk or a killed process. The window shows their message and stays open."""


class _Job(NamedTuple):
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]


class Notice(NamedTuple):
    """A message for the user. `bad` marks an error, and `since` is from `time.monotonic`."""

    text: str
    bad: bool
    since: float

    @property
    def fresh(self) -> bool:
        return time.monotonic() - self.since < (9 if self.bad else 4.5)


class Jobs:
    """Named background jobs. Only one job of each name runs at a time, and a new one replaces any that is waiting."""

    def __init__(self) -> None:
        self.compiler = BackgroundCompiler()
        self.closing = threading.Event()
        self.notice: Notice | None = None
        """The latest message for the user."""
        self.saved: list[str] = []
        """A line for each file or run that was written, to print when the window has closed."""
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
        """Queue `work`. When it has ended, `deliver` passes its result to `done`, or its error to `failed`."""
        self._waiting[name] = _Job(work, done, failed or self.report_error)

    def start(self, prefix: str = "") -> None:
        """Start the waiting jobs whose names begin with `prefix`.

        The window calls this after it has drawn a frame, so that the jobs run while it sleeps.
        """
        for name in [name for name in self._waiting if name.startswith(prefix) and name not in self._running]:
            job = self._waiting.pop(name)
            self._running[name] = self._threads.submit(self.compiler.run, job.work), job

    def busy(self, prefix: str = "") -> bool:
        return any(name.startswith(prefix) for name in self._running | self._waiting)

    def wait(self, seconds: float) -> None:
        """Start the waiting jobs, wait for them for at most this many seconds, and deliver the results."""
        self.start()
        wait([future for future, _ in self._running.values()], seconds)
        self.deliver()

    def deliver(self) -> None:
        """Call `done` or `failed` for each job that has ended. Call this on the window's thread."""
        for name, (future, job) in list(self._running.items()):
            if not future.done():
                continue
            del self._running[name]
            if isinstance(error := future.exception(), FAILURES):
                job.failed(error)
            else:
                job.done(future.result())

    def notify(self, text: str) -> None:
        self.notice = Notice(text, False, time.monotonic())

    def report_error(self, error: Exception, lead: str = "") -> None:
        self.notice = Notice(f"{lead}: {in_words(error)}" if lead else in_words(error), True, time.monotonic())

    def close(self) -> None:
        """Wait for the running jobs, and for all saves, to finish."""
        self.start("save")
        self.closing.set()
        self.compiler.close()
        self._threads.shutdown()
        for name, (future, _) in self._running.items():
            if name.startswith("save") and (error := future.exception()):
                self.saved.append(f"Not saved: {in_words(error)}")
