"""A run's progress on stderr: a live display in a terminal, plain lines elsewhere."""

import math
import time
from datetime import timedelta
from statistics import fmean
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from ..agents import SCRIPTS
from ..lab import Run
from ..lab.io.paths import shortened
from ..lab.runs.store import Row

_REDRAW_SECONDS = 0.1
_LINE_SECONDS = 1.0


class Progress:
    """Prints a run's progress. Pass it as the `observer` of `lab.evolve` or `lab.resume`."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False)
        self._live = Live(console=self._console, auto_refresh=False, redirect_stdout=False, redirect_stderr=False)
        self._shown_at = -math.inf
        self._mark: tuple[float, int] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def __call__(self, run: Run, rows: list[Row]) -> None:
        now, totals, total = time.monotonic(), run.evolution.totals, run.store.config.generations
        if self._mark is None:
            self._mark = now, totals.generations
            self._console.print(
                f"Evolving in {shortened(run.folder)} with seed {run.store.config.seed}", soft_wrap=True
            )
        live = self._console.is_terminal and not self._console.is_dumb_terminal
        if now - self._shown_at < (_REDRAW_SECONDS if live else _LINE_SECONDS) and not run.evolution.stop_reason:
            return
        self._shown_at = now

        count, unit = (totals.ticks, "ticks/s") if totals.ticks else (totals.evaluations, "genomes/s")
        pace = f"{count / totals.seconds:,.0f} {unit}"
        if (done := totals.generations - self._mark[1]) and not run.evolution.stop_reason:
            pace += f", {timedelta(seconds=round((now - self._mark[0]) / done * (total - totals.generations)))} left"
        task = run.evolution.config.task
        sides, has_lights = task.side_names or "AB", bool(task.scenario and task.scenario.arena.food)
        table_rows = [_cells(row, sides[row["population"]] if len(rows) == 2 else "", has_lights) for row in rows]
        heading = f"generation {totals.generations}/{total}"
        if not live:
            for row in table_rows:
                cells = ", ".join(f"{name} {text}" for name, text in row.items())
                self._console.print(f"{heading}: {cells}, {pace}", soft_wrap=True)
            return
        bar = Table.grid(padding=(0, 2))
        bar.add_row(heading, ProgressBar(total, totals.generations, width=20), pace)
        table = Table(*table_rows[0], box=None, pad_edge=False, header_style="dim")
        for row in table_rows:
            table.add_row(*row.values())
        self._live.start()
        self._live.update(Group(bar, table), refresh=True)


def _cells(row: Row, side: str, has_lights: bool) -> dict[str, str]:
    cells = {"side": side} if side else {}
    cells |= {"best": f"{row['best_fitness']:.3f}", "mean": f"{row['mean_fitness']:.3f}"}
    # A problem adds columns of its own to the history, so each of these may be missing.
    if points := [row[f"vs_{script}"] for script in SCRIPTS if f"vs_{script}" in row]:
        cells["champion vs scripts"] = f"{fmean(points):.0%}"
    if "validation_fitness" in row:
        cells["champion"] = f"{row['validation_fitness']:.3f}"
        if "lights" in row and has_lights:
            cells["its lights"] = f"{row['lights']:.1f}"
        if "success" in row:
            cells["its success"] = f"{row['success']:.0%}"
    return cells | {
        "species": str(row["species"]),
        "hidden": f"{row['mean_hidden']:.1f}",
        "links": f"{row['mean_links']:.1f}",
        "phase": _phase(row["pruning_share"]),
    }


def _phase(pruning_share: float) -> str:
    if pruning_share == 0:
        return "grow"
    return "prune" if pruning_share == 1 else f"{pruning_share:.0%} prune"
