"""Writing files so that none is ever half written, and reading arrays without trusting them."""

import json
import os
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

PathLike = str | os.PathLike[str]

PARSING = threading.RLock()
"""Held while `ast` parses. Before Python 3.11.8, that can raise SystemError if two threads do it at once."""


def checked_file(name: str, value: Any) -> Path:
    """The path of a file, which need not exist yet."""
    if not (isinstance(value, str | os.PathLike) and os.fspath(value)):
        raise ValueError(f"{name} must be the path of a file, not {value!r:.60}")
    path = Path(os.path.expanduser(os.fsdecode(value)))  # noqa: PTH111, since pathlib's raises for an unknown user
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is a folder or a device; name a file")
    return path


def newer_format(path: object, version: int) -> str:
    return f"{path} has format version {version}, from a newer neatarena; upgrade to open it"


def write_atomically(path: Path, content: str | bytes) -> None:
    with atomic_write(path) as temporary, temporary.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Gives a temporary file that then replaces `path` in one step, so that `path` is never half written."""
    temporary = path.with_name(f".{path.name}.part")
    with failure_named(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.unlink(missing_ok=True)
        try:
            yield temporary
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def failure_named(path: Path) -> Iterator[None]:
    """The system's error for a full disk names no file."""
    try:
        yield
    except OSError as error:
        if error.errno:
            error.filename = str(path)
        raise


def readable_json(value: Any, indent: str = "") -> str:
    """JSON with each gene, sensor or small section on one line."""
    line = json.dumps(value)
    if len(indent + line) <= 120 or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, list):
        items = [inner + readable_json(item, inner) for item in value]
    else:
        items = [f"{inner}{json.dumps(name)}: {readable_json(item, inner)}" for name, item in value.items()]
    return line[0] + "\n" + ",\n".join(items) + "\n" + indent + line[-1]


def read_arrays(file: BinaryIO) -> dict[str, np.ndarray[Any, Any]]:
    """The arrays that `numpy.savez` wrote."""
    size = file.seek(0, os.SEEK_END)
    with zipfile.ZipFile(file) as archive:
        # A checkpoint is never compressed, and checksums come first so that numpy parses no damaged header.
        if sum(member.file_size for member in archive.infolist()) > size or archive.testzip():
            raise ValueError("its checkpoint is not as it was written")
    file.seek(0)
    with PARSING, np.load(file, allow_pickle=False) as arrays:  # numpy parses each header with `ast`
        return dict(arrays)
