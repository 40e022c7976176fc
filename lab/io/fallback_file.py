"""Bringing a file up to date while another program may hold it open, as Excel does on Windows."""

import itertools
import logging
import os
from pathlib import Path

from .files import write_atomically


def write_or_fall_back(path: Path, content: str) -> Path:
    """If the file cannot be replaced, write `NAME-2` or the next free name beside it. Returns the file written."""
    try:
        write_atomically(path, content)
    except PermissionError:
        others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
        other = next(each for each in others if not os.path.lexists(each))
        write_atomically(other, content)
        logging.getLogger("neatarena").warning("%s is open in another program, so the new one is %s.", path, other.name)
        return other
    return path
