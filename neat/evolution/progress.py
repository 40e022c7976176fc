"""Showing how `evolve` is getting on, without touching the program's stdout."""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from .history import Figures, named
from .result import Result

if TYPE_CHECKING:
    from rich.console import Console

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.1
LINE_SECONDS = 5.0
QUITTING_SECONDS = 1.0


class Progress:
    """One line that is redrawn in a terminal or a notebook, and a new line every few seconds elsewhere.

    `wanted` is the argument `progress` of `evolve`. If `others_print`, a terminal gets new lines too, since a line that
    is redrawn would get mixed up with theirs.
    """

    def __init__(self, wanted: bool | None, generations: int, others_print: bool) -> None:
        self._generations, self._others_print = generations, others_print
        self._delay = {None: QUIET_SECONDS, True: 0.0, False: float("inf")}[wanted]
        self._due = time.monotonic() + self._delay
        self._first: tuple[float, float] | None = None
        """When the first generation ended, and its number. It may have had to compile, so it does not set the pace."""
        self._shown, self._open_line = bool(wanted), 0
        self._update_notebook: Callable[..., object] | None = None

    @cached_property
    def _console(self) -> "Console":
        from rich.console import Console  # a short run never needs it

        return Console(stderr=True)

    @property
    def _redraws(self) -> bool:
        console = self._console
        return console.is_jupyter or (console.is_interactive and not self._others_print)

    def update(self, figures: Figures) -> None:
        now = time.monotonic()
        self._first = self._first or (now, figures[0])
        if now < self._due:
            return
        row = named(figures)
        text = (
            f"generation {row['generation']}/{self._generations}: best {row['best_fitness']:.4g}, "
            f"mean {row['mean_fitness']:.4g}, hidden {row['best_hidden']}, links {row['best_links']}"
        )
        if done := row["generation"] - self._first[1]:
            seconds = (now - self._first[0]) / done * (self._generations - row["generation"])
            text += f", {timedelta(seconds=round(min(seconds, 1e9)))} left"
        self._show(text)
        self._due = now + (REDRAW_SECONDS if self._redraws else LINE_SECONDS)

    def interrupted(self) -> None:
        """This is shown even if no progress is wanted, since the program goes on after the Ctrl-C."""
        self._show("Interrupted: returning the best genome so far. Press Ctrl-C again to quit.", whole=True)
        if self._console.is_interactive:
            # Without a moment in which to quit, Ctrl-C could never end a program that evolves in a loop.
            time.sleep(QUITTING_SECONDS)

    def finish(self, result: Result) -> None:
        if self._shown:
            self._show(result.summary, whole=True)

    def close(self) -> None:
        """End a line that is being redrawn, so that a traceback starts on a new one."""
        if self._open_line:
            self._write("\n")
            self._open_line = 0

    def _show(self, text: str, whole: bool = False) -> None:
        self._shown = True
        if self._console.is_jupyter:
            self._show_in_notebook({"text/plain": text})
        elif self._redraws:
            # A line that wraps could not be redrawn.
            text = text if whole else text[: self._console.width - 1]
            self._write("\r" + text.ljust(self._open_line) + ("\n" if whole else ""))
            self._open_line = 0 if whole else len(text)
        else:
            self._write(text + "\n")

    def _show_in_notebook(self, content: dict[str, str]) -> None:
        from IPython.display import display  # only a notebook has it

        if self._update_notebook:
            self._update_notebook(content, raw=True)
        elif handle := display(content, raw=True, display_id=True):
            self._update_notebook = handle.update

    def _write(self, text: str) -> None:
        print(text, end="", file=self._console.file, flush=True)
