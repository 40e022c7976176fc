"""Controlling a run from the window: reading its progress, evolving it, and playing its tournament."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ...lab import Run, Tournament, tournament
from ...lab.io.paths import shortened
from ...simulator.batch import available_cores
from ..model.bout_spec import BoutSpec
from ..model.history import History
from ..model.run_monitor import RunMonitor
from .evolution_process import EvolutionProcess, LiveSettings
from .jobs import FAILURES, Jobs

_POLL_SECONDS = 0.2
_NO_HISTORY = History()


class RunControl:
    def __init__(self, jobs: Jobs, monitor: RunMonitor | None, workers: int | None = None) -> None:
        self.monitor = monitor
        """None until a new run has created its folder."""
        self.settings = LiveSettings()
        self.process: EvolutionProcess | None = None
        """None unless this window is evolving the run."""
        self.workers = workers or max(1, available_cores() - 1)
        self.tournament_progress: float | None = None
        self._jobs = jobs
        self._since_poll = 0.0
        self._written: Path | None = None

    @property
    def generations(self) -> int:
        return self.history.generations

    @property
    def monitors(self) -> tuple[RunMonitor, ...]:
        """One for each run that is shown, or none until all have their folders."""
        return (self.monitor,) if self.monitor else ()

    @property
    def history(self) -> History:
        return self.monitor.history if self.monitor else _NO_HISTORY

    @property
    def has_champion(self) -> bool:
        return bool(self.monitors) and all(monitor.has_champion for monitor in self.monitors)

    @property
    def started(self) -> bool:
        """Whether this window has a process that evolves, or is paused."""
        return self.process is not None

    @property
    def compiling(self) -> bool:
        return bool(self.process and self.process.compiling)

    def specs(self, generation: int | None) -> list[BoutSpec]:
        """For each run, a bout of a generation's champion. None gives the champion of the whole run."""
        return [each.spec(generation) if generation else each.champion_spec() for each in self.monitors]

    @property
    def evolving(self) -> bool:
        return self.started and not self.settings.paused

    @property
    def strategy(self) -> str:
        return self.settings.strategy or (self.monitor.config.pruning.strategy if self.monitor else "")

    def start(self, open_run: Callable[..., Run]) -> None:
        """Evolve in another process. `open_run` takes `workers`, and creates or opens the run."""
        self.settings = self.settings._replace(paused=False)
        self.process = EvolutionProcess(partial(open_run, workers=self.workers), self.settings)

    def start_or_pause(self) -> None:
        """Start, pause or continue evolution. A finished run gets half as many generations again, and at least 10."""
        if self.started:
            self.adjust(paused=not self.settings.paused)
        elif self.monitor:
            total, done = self.monitor.config.generations, self.generations
            self.go_on_to(total if done < total else done + max(10, done // 2))

    def go_on_to(self, total: int) -> None:
        assert self.monitor
        changes = {"stop_when_solved": False} if self.monitor.solved else {}
        total = max(total, self.monitor.history.generations)
        self.start(partial(Run.open, self.monitor.folder, changes, generations=total))

    def adjust(self, **changes: Any) -> None:
        """Change some of the `LiveSettings`. If evolution is stopped, they apply when it starts."""
        self.settings = self.settings._replace(**changes)
        if self.process:
            self.process.adjust(self.settings)

    def update(self, seconds: float) -> None:
        """Look for news of the run. Call this on every frame. It raises the error of a new run that could not start."""
        if self.process:
            self._check_on(self.process)
        self._since_poll += seconds
        if self._since_poll >= _POLL_SECONDS and not self._jobs.busy(job := f"poll {id(self)}"):
            self._since_poll = 0.0
            if self.monitor:
                self._jobs.submit(job, self.monitor.refresh)
            elif self._written:
                self._jobs.submit(job, partial(RunMonitor, self._written), partial(setattr, self, "monitor"))

    def _check_on(self, process: EvolutionProcess) -> None:
        try:
            self.process = process if process.running() else None
        except FAILURES as error:
            self.process = None
            if not self.monitor:
                raise
            self._jobs.report_error(error)
        self._written = process.folder or self._written

    def play_tournament(self) -> None:
        monitor = self.monitor
        assert monitor

        def progress(share: float) -> None:
            if self._jobs.closing.is_set():
                raise InterruptedError("the window was closed")
            self.tournament_progress = share

        def ended(result: Tournament | Exception) -> None:
            self.tournament_progress = None
            if isinstance(result, Exception):
                self._jobs.report_error(result)
            else:
                monitor.tournament = result

        if self.tournament_progress is None:
            self.tournament_progress = 0.0
            work = partial(tournament, monitor.folder, workers=self.workers, progress=progress)
            self._jobs.submit("tournament", work, ended, ended)

    def close(self) -> None:
        if self.process:
            self._jobs.submit(f"save run {id(self)}", self.process.close)
            self.process = None
        if self._written:
            self._jobs.saved.append(f"The run is saved in {shortened(self._written)}")
