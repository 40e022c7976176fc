"""Reading a genome from a genome file or a champion file."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..files import PathLike, checked_file, newer_format
from .genome import FILE_FORMAT, FILE_VERSION, MAX_FILE_BYTES, Genome
from .genome_data import GenomeData

CHAMPION_FORMAT, CHAMPION_VERSION = "neatarena champion", 2


def load(path: PathLike) -> Genome:
    """Read the genome in a file that `Genome.save` wrote, or in a champion file such as a run's `champion.json`.

    No code in the file is ever run. Raises a `ValueError` if the file is of another kind, damaged, or larger than
    100 MB, and an `OSError` such as `FileNotFoundError` if it cannot be read.
    """
    path = checked_file("path", path)
    content = _json_in(path)
    if not isinstance(content, dict) or content.get("format") not in (FILE_FORMAT, CHAMPION_FORMAT):
        raise ValueError(f"{path} is neither a genome file nor a champion file")
    version = content.get("version")
    if type(version) is not int or version < 1:
        raise ValueError(f"{path} is damaged: its version must be a whole number from 1 up, not {version!r:.40}")
    if version > (FILE_VERSION if content["format"] == FILE_FORMAT else CHAMPION_VERSION):
        raise ValueError(newer_format(path, version))
    try:
        return genome_from(content.get("genome"))
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def is_genome_file(path: Path) -> bool:
    """Whether a file says that it is one, however damaged its genome may be."""
    try:
        content = _json_in(path) if path.is_file() else None
    except (OSError, ValueError):
        return False
    return isinstance(content, dict) and content.get("format") == FILE_FORMAT


def genome_from(data: Any) -> Genome:
    """The reverse of `Genome.as_dict`. Raises a ValueError that names the key at fault."""
    try:
        # In strict mode, pydantic takes a list for a tuple only if it comes from JSON.
        return GenomeData.model_validate_json(json.dumps(data), strict=True).built
    except ValidationError as failure:
        error = failure.errors()[0]
        key = ".".join(map(str, ("genome", *error["loc"])))
        raise ValueError(f"{key:.80}: {error.get('ctx', {}).get('error', error['msg'])!s:.200}") from None


def _json_in(path: Path) -> Any:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB")
    try:
        return json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise ValueError(f"{path}:{error.lineno}: not a genome file, or a damaged one: {error.msg}") from None
    except (ValueError, RecursionError):
        return None
