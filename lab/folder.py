"""A run's folder: made without overwriting anything, and written by one process at a time."""

import csv
import io
import itertools
import re
from collections.abc import Iterable
from pathlib import Path

import filelock

from .errors import InputError
from .files import STORE_FILE, PathLike
from .store import Row

RUNS = Path("runs")


def new_folder(out: PathLike | None, name: str) -> Path:
    """`out`, which must be new or empty, or else the next free `runs/NAME-N`."""
    if out is not None:
        folder = Path(out)
        if (folder / STORE_FILE).exists():
            raise InputError(f"{folder} already holds a run; use `neatarena resume`, or choose another folder")
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} already exists and is not an empty folder; choose another")
        folder.mkdir(parents=True, exist_ok=True)
        return folder
    RUNS.mkdir(exist_ok=True)
    matches = (re.fullmatch(re.escape(name) + r"-(\d+)", path.name) for path in RUNS.iterdir())
    number = max((int(match[1]) for match in matches if match), default=0)
    while True:
        number += 1
        try:
            (RUNS / f"{name}-{number}").mkdir()
        except FileExistsError:
            continue
        return RUNS / f"{name}-{number}"


def locked(folder: Path) -> filelock.BaseFileLock:
    """Take the folder's lock, which the system frees if its holder dies."""
    lock = filelock.FileLock(folder / ".lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"another process is writing {folder}; stop it first") from None
    return lock


def csv_text(rows: Iterable[Row], header: bool) -> str:
    rows, text = iter(rows), io.StringIO()
    for first in rows:
        writer = csv.writer(text, lineterminator="\n")
        writer.writerows(itertools.chain([first] if header else [], [first.values()], (row.values() for row in rows)))
    return text.getvalue()
