"""A run as the window sees it: its growing history, and the evolution behind it if the window started that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ...lab import Run, Tournament, tournament
from ...lab.io.files import shortened
from ...simulator.batch import available_cores
from .evolver import Evolver, Orders
from .feed import Feed
from .jobs import FAILURES, Jobs

_POLL_SECONDS = 0.2


class Campaign:
    def __init__(self, jobs: Jobs, feed: Feed | None, workers: int | None = None) -> None:
        self.feed = feed
        """None until a new run has its folder."""
        self.orders = Orders()
        self.evolver: Evolver | None = None
        self.workers = workers or max(1, available_cores() - 1)
        self.tournament_progress: float | None = None
        self._jobs = jobs
        self._since_poll = 0.0
        self._written: Path | None = None

    @property
    def generations(self) -> int:
        return self.feed.history.generations if self.feed else 0

    @property
    def evolving(self) -> bool:
        return bool(self.evolver) and not self.orders.paused

    @property
    def strategy(self) -> str:
        return self.orders.strategy or (self.feed.config.pruning.strategy if self.feed else "")

    def start(self, open_run: Callable[..., Run]) -> None:
        self.orders = self.orders._replace(paused=False)
        self.evolver = Evolver(partial(open_run, workers=self.workers), self.orders)

    def start_or_pause(self) -> None:
        """A run that has reached its last generation gets half as many again."""
        if self.evolver:
            self.order(paused=not self.orders.paused)
        elif self.feed:
            total, done = self.feed.config.generations, self.generations
            changes = {"stop_when_solved": False} if self.feed.solved else {}
            total = total if done < total else done + max(10, done // 2)
            self.start(partial(Run.open, self.feed.folder, changes, generations=total))

    def order(self, **orders: Any) -> None:
        """Those that are given while evolution is stopped apply when it starts."""
        self.orders = self.orders._replace(**orders)
        if self.evolver:
            self.evolver.order(self.orders)

    def update(self, seconds: float) -> None:
        """Raises what kept a new run from starting."""
        if self.evolver:
            self._check_on(self.evolver)
        self._since_poll += seconds
        if self._since_poll >= _POLL_SECONDS and not self._jobs.busy("poll"):
            self._since_poll = 0.0
            if self.feed:
                self._jobs.submit("poll", self.feed.refresh)
            elif self._written:
                self._jobs.submit("poll", partial(Feed, self._written), partial(setattr, self, "feed"))

    def _check_on(self, evolver: Evolver) -> None:
        try:
            self.evolver = evolver if evolver.running() else None
        except FAILURES as error:
            self.evolver = None
            if not self.feed:
                raise
            self._jobs.complain(error)
        self._written = evolver.folder or self._written

    def play_tournament(self) -> None:
        feed = self.feed
        assert feed

        def progress(share: float) -> None:
            if self._jobs.closing.is_set():
                raise InterruptedError("the window was closed")
            self.tournament_progress = share

        def ended(result: Tournament | Exception) -> None:
            self.tournament_progress = None
            if isinstance(result, Exception):
                self._jobs.complain(result)
            else:
                feed.tournament = result

        if self.tournament_progress is None:
            self.tournament_progress = 0.0
            work = partial(tournament, feed.folder, workers=self.workers, progress=progress)
            self._jobs.submit("tournament", work, ended, ended)

    def close(self) -> None:
        if self.evolver:
            self._jobs.submit(f"save run {id(self)}", self.evolver.close)
            self.evolver = None
        if self._written:
            self._jobs.saved.append(f"The run is saved in {shortened(self._written)}")
