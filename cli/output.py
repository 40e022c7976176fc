"""Printing results, progress bars and notices."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import typer

from .. import lab
from ..lab.catalogue import catalogue
from .plugins import given_files


def print_json(figures: Mapping[str, Any]) -> None:
    typer.echo(json.dumps(figures))


def print_table(rows: Mapping[str, str], indent: str = "") -> None:
    width = max(map(len, rows), default=0)
    for name, text in rows.items():
        typer.echo(f"{indent}{typer.style(name.ljust(width), bold=True)}  {text}")


def command_line(*words: object) -> str:
    """A command that can be pasted into this system's shell."""
    plugins = [word for file in given_files for word in ("--plugin", file)]
    return " ".join(_quoted(_as_argument(word)) for word in ("neatarena", *words, *plugins))


def _as_argument(word: object) -> str:
    """A bare `maze` means the built-in one, so a user's own file or folder of that name is written `./maze`.

    Paths have forward slashes, which work in every shell of Windows too. Git Bash would swallow backslashes.
    """
    if not isinstance(word, Path):
        return str(word)
    is_built_in = any(str(word).lower() in names for names in catalogue().values())
    return f"./{word}" if is_built_in else word.as_posix()


def _quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    # cmd and PowerShell both know double quotes, which no name of a file can hold there.
    return word if re.fullmatch(r"[\w./:=+-]+", word) else f'"{word}"'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def brain_size(hidden: int, links: int) -> str:
    return f"{counted(hidden, 'hidden node')}, {counted(links, 'link')}"


def champion_figures(champion: "lab.Champion") -> dict[str, Any]:
    score, genome = champion.score, champion.genome
    return {"fitness": score.fitness, "lights": score.lights, "hidden": genome.hidden_count, "links": genome.link_count}


@contextmanager
def resume_command_shown(verb: str) -> Iterator[None]:
    """If a second Ctrl-C stops the work at once, print the command that continues it. `verb` is that command's name."""
    try:
        yield
    except lab.Abandoned as stop:
        typer.echo(f"Stopped at once. To go on from the last save: {command_line(verb, stop.folder)}", err=True)
        raise typer.Exit(130) from None


@contextmanager
def compilation_announced() -> Iterator[None]:
    """Print a notice the first time that numba has to compile something, to explain the wait."""
    from ..neat.jit.events import before_compiling

    notice = "Compiling a part of the engine. This happens only once, and takes up to a minute."
    with before_compiling(cache(lambda: typer.echo(notice, err=True))):
        yield


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the share that is done, from 0 to 1. The bar is drawn only in a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
