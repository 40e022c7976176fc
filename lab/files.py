"""Reading and writing users' files so that nothing is lost."""

import os
from pathlib import Path

from .errors import InputError

PathLike = str | os.PathLike[str]

RUN_FILES = STORE_FILE, CONFIG_FILE, HISTORY_FILE, CHAMPION_FILE = (
    "run.sqlite",
    "config.yaml",
    "history.csv",
    "champion.json",
)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 1000:,} kB")
    return data


def unused_path(path: PathLike, overwrite: bool = False) -> Path:
    """Check before long work that its result can be saved."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file")
    if path.name in RUN_FILES and (path.parent / STORE_FILE).exists():
        raise InputError(f"{path} is part of a run, which is never overwritten; choose another name")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"cannot write {path}: {nearest} is not a folder that can be written to")
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists; choose another name, or add --force")
    return path


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a reader or a crash never meets half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
