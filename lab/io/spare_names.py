"""Bringing a file up to date while another program may hold it open, as Excel does on Windows."""

import itertools
import logging
import os
from pathlib import Path

from .files import write_whole


def write_or_spare(path: Path, content: str) -> Path:
    """If the file cannot be replaced, write `NAME-2` or the next free name beside it. Returns the file written."""
    try:
        write_whole(path, content)
    except PermissionError:
        spares = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
        spare = next(each for each in spares if not os.path.lexists(each))
        write_whole(spare, content)
        logging.getLogger("neatarena").warning("%s is open in another program, so the new one is %s.", path, spare.name)
        return spare
    return path
