"""Controlling the two runs of a race as one."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from ...lab import Run
from ..model.bout_spec import BoutSpec
from ..model.history import History
from ..model.race import SUBFOLDERS, Contenders, as_contender, names_of
from ..model.run_monitor import RunMonitor
from .jobs import Jobs
from .run_control import RunControl


class RaceControl(RunControl):
    """It controls the left run itself, and passes every request on to `rival`, which controls the right one."""

    def __init__(
        self, jobs: Jobs, monitor: RunMonitor | None, rival: RunMonitor | None, workers: int | None = None
    ) -> None:
        super().__init__(jobs, monitor, workers)
        self.workers = max(1, self.workers // 2)
        self.rival = RunControl(jobs, rival, self.workers)
        self._joined = lru_cache(1)(self._join)
        self._names: tuple[str, ...] = ()

    def start_both(self, contenders: Contenders, folder: Path) -> None:
        for control, config, side in zip((self, self.rival), contenders, SUBFOLDERS, strict=True):
            control.start(partial(Run.create, config, out=folder / side))

    @property
    def monitors(self) -> tuple[RunMonitor, ...]:
        return (self.monitor, self.rival.monitor) if self.monitor and self.rival.monitor else ()

    @property
    def history(self) -> History:
        return self._joined(super().history, self.rival.history)

    def _join(self, left: History, right: History) -> History:
        if self.monitors and not self._names:
            self._names = names_of(*(monitor.config for monitor in self.monitors))
        return left.beside(right, self._names)

    @property
    def started(self) -> bool:
        return super().started or self.rival.started

    def specs(self, generation: int | None) -> list[BoutSpec]:
        return [as_contender(spec, at, self._names[at]) for at, spec in enumerate(super().specs(generation))]

    def go_on_to(self, total: int) -> None:
        super().go_on_to(total)
        self.rival.go_on_to(total)

    def adjust(self, **changes: Any) -> None:
        super().adjust(**changes)
        self.rival.adjust(**changes)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self.rival.update(seconds)

    def close(self) -> None:
        super().close()
        self.rival.close()
