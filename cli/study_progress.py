"""A study's progress on stderr: a bar in a terminal, plain lines elsewhere."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from .. import lab

_LINE_SECONDS = 5.0
_STAGES = {"runs": "Evolving", "retests": "Retesting", "cross-play": "Cross-play", "report": "Writing the report"}


@contextmanager
def study_progress() -> Iterator[Callable[["lab.StudyProgress"], None]]:
    console, printed_at = Console(stderr=True, highlight=False, markup=False), 0.0
    live = console.is_terminal and not console.is_dumb_terminal
    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[count]}")
    with Progress(*columns, console=console, transient=True, disable=not live) as bar:
        task = bar.add_task("Starting", total=None, count="")

        def show(progress: "lab.StudyProgress") -> None:
            nonlocal printed_at
            stage, done, total, seconds_left = progress
            count = "" if stage == "report" else f"{done:,}/{total:,}"
            if seconds_left:
                count += f", {timedelta(seconds=round(seconds_left))} left"
            bar.update(task, description=_STAGES[stage], completed=done, total=total, count=count)
            if not live and (done in (0, total) or time.monotonic() - printed_at >= _LINE_SECONDS):
                printed_at = time.monotonic()
                console.print(f"{_STAGES[stage]} {count}".strip(), soft_wrap=True)

        yield show
