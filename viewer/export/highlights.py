"""Choosing the few bouts that `watch --save` films to show how a run progressed."""

from dataclasses import replace

from ...lab import InputError, Run
from ...lab.runs.run import Observer
from ...lab.runs.store import Row
from ..model.playback import Playback
from ..model.run_monitor import RunMonitor
from ..model.snapshot import Snapshot

_CANDIDATES = 15


def evolved(run: Run, observer: Observer | None) -> RunMonitor:
    """Evolve a run to its end, and keep the early populations that `highlights` will show as ghosts."""
    with run:
        run.checkpoint()
        monitor, wanted = RunMonitor(run.folder), _early_generations(run.store.config.generations)

        def observe(run: Run, rows: list[Row]) -> None:
            if rows[0]["generation"] + 1 in wanted:
                run.checkpoint()
                monitor.refresh()
            if observer:
                observer(run, rows)

        run.complete(observe)
    monitor.refresh()
    return monitor


def highlights(monitor: RunMonitor) -> list[Snapshot]:
    """Snapshots of up to two early generations and of the champion, all in a trial that is typical for the champion."""
    if not monitor.history.generations:
        raise InputError(f"{monitor.folder} has no generation yet; use `neatarena resume` to continue it")
    champion = monitor.champion_spec()
    early = [each for each in _early_generations(monitor.history.generations) if each < (champion.generation or 0)]
    trial = champion.match.typical_trial(_CANDIDATES)
    playbacks = [Playback.of(replace(spec, trial=trial)).frozen() for spec in (*map(monitor.spec, early), champion)]
    return [
        Snapshot(monitor.folder.resolve().name, (playback,), playback.length, monitor.history) for playback in playbacks
    ]


def _early_generations(total: int) -> list[int]:
    return sorted({1, round(total ** (1 / 3))})
