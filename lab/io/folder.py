"""The folder of a run or a study: made without overwriting anything, and written by one process at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from ..errors import InputError
from .files import STORE_FILE, PathLike, check_writable

RUNS = Path("runs")
LOCK_FILE = ".lock"


class Abandoned(KeyboardInterrupt):
    """Raised when Ctrl-C stops a run or a study at once, usually because it was pressed a second time.

    It is a `KeyboardInterrupt`. Only the work since the last save is lost, and `resume` or `study` continues from
    there.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        """The folder of the run or the study."""

    def __str__(self) -> str:
        return f"stopped at once; {self.folder} holds its last save, and can be continued from there"


def is_free(folder: Path) -> bool:
    """Whether it is missing or empty. The files that a run leaves if it is killed as it starts do not count."""
    if not folder.is_dir():
        return not folder.exists()
    return all(path.name == LOCK_FILE or path.match(".*.sqlite.part*") for path in folder.iterdir())


def new_folder(out: PathLike | None, name: str) -> Path:
    """`out`, which must be new or empty, or else the next free `runs/NAME-N`."""
    if out is not None:
        folder = Path(out)
        if (folder / STORE_FILE).exists():
            raise InputError(f"{folder} already holds a run; use `neatarena resume`, or choose another folder")
        if not is_free(folder):
            raise InputError(f"{folder} already exists and is not an empty folder; choose another")
        return folder
    check_writable(RUNS)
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


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and hold its lock, which the system frees if its holder dies."""
    check_writable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder.absolute() / LOCK_FILE, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"another process is writing {folder}; stop it first") from None
    try:
        yield
    except KeyboardInterrupt as interruption:
        if type(interruption) is KeyboardInterrupt:
            raise Abandoned(folder) from None
        raise
    finally:
        lock.release()
