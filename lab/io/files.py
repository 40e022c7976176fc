"""Reading and writing users' files so that nothing is lost."""

import os
from pathlib import Path

from ...neat.files import PathLike as PathLike
from ...neat.files import atomic_write as atomic_write
from ...neat.files import failure_named as failure_named
from ...neat.files import write_atomically as write_atomically
from ..errors import InputError

STORE_FILE = "run.sqlite"
CONFIG_FILE = "config.yaml"
HISTORY_FILE = "history.csv"
CHAMPION_FILE = "champion.json"
RUN_FILES = STORE_FILE, CONFIG_FILE, HISTORY_FILE, CHAMPION_FILE
STUDY_FILE = "study.sqlite"
STORE_LOG_SUFFIXES = "-wal", "-shm", "-journal"
"""SQLite keeps recent changes beside a store, in files whose names add these."""


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.read(limit + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if max(size, len(data)) > limit:
        raise InputError(f"{path} is larger than the limit of {limit / 1e6:g} MB")
    return data


def as_name(value: object, kind: str) -> str:
    """A name or a path that was passed to the library, as text."""
    if not (isinstance(value, str | os.PathLike) and os.fspath(value)):
        raise InputError(f"expected the name or the path of a {kind}, not {value!r:.40}")
    return os.fsdecode(value)


def check_writable(path: Path) -> None:
    """That a folder can be written to, or else made."""
    nearest = next(folder for folder in (path, *path.parents) if os.path.lexists(folder))
    if not nearest.is_dir():
        raise InputError(f"cannot write in {path}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write in {path}: {nearest.absolute()} is read-only")


def unused_path(path: PathLike, overwrite: bool = False) -> Path:
    """Check before long work that its result can be saved."""
    path = Path(as_name(path, "file"))
    check_writable(path.parent)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device; name a file")
    if path.name == STUDY_FILE or (path.name in RUN_FILES and path.with_name(STORE_FILE).exists()):
        raise InputError(f"{path} is part of a run or a study, which is never overwritten; choose another name")
    if os.path.lexists(path) and not overwrite:
        raise InputError(f"{path} already exists; choose another name, or add --force")
    return path
