"""Choosing the few bouts that `watch --save` films to show how a run progressed."""

from dataclasses import replace
from pathlib import Path

from ...lab import InputError, Run
from ...lab.runs.run import Observer
from ...lab.runs.store import Row
from ..model.editing.surgery import mean_fitness
from ..model.playback import Playback
from ..model.race import SUBFOLDERS, Contenders, as_contender, names_of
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


def raced(contenders: Contenders, folder: Path, workers: int | None, observer: Observer | None) -> list[RunMonitor]:
    """Evolve the two runs of a race to their ends, one after the other."""
    runs = zip(contenders, SUBFOLDERS, strict=True)
    return [evolved(Run.create(config, out=folder / side, workers=workers), observer) for config, side in runs]


def race_highlights(title: str, left: RunMonitor, right: RunMonitor) -> list[Snapshot]:
    """Snapshots of both runs at the start, halfway, and with their champions."""
    names = names_of(left.config, right.config)
    history = left.history.beside(right.history, names)
    if not history.generations:
        raise InputError(f"{left.folder.parent} has no generation yet; open it with `neatarena watch` to continue it")
    champions = [left.champion_spec(), right.champion_spec()]
    trial, snapshots = champions[1].match.typical_trial(_CANDIDATES), []
    for generation in (*sorted({1, (history.generations + 1) // 2}), None):
        specs = [each.spec(generation) for each in (left, right)] if generation else champions
        specs = [as_contender(replace(spec, trial=trial), at, names[at]) for at, spec in enumerate(specs)]
        playbacks = tuple(Playback.of(spec).frozen() for spec in specs)
        scores = () if generation else tuple(mean_fitness(spec.match) for spec in specs)
        snapshots.append(Snapshot(title, playbacks, max(each.length for each in playbacks), history, scores=scores))
    return snapshots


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
