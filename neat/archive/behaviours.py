"""From what a problem says about each genome to a table with a named column for each number."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import checked_array
from ..genetics.genome import Genomes
from ..jit.compile import Array
from ..settings import DiversitySettings

Behaviours = ArrayLike | Mapping[str, ArrayLike]
"""One number or one row of numbers for each genome, or a dict of such arrays by name."""

MOST_NUMBERS = 1000
_LIMIT = 1e100


class BehaviourTable(NamedTuple):
    names: tuple[str, ...]
    values: Array
    """Of the shape (genomes, names)."""


def table_of(given: Behaviours | None, genomes: Genomes, settings: DiversitySettings) -> BehaviourTable:
    """The columns that `settings.behaviour` names, or else all that are given. Raises ValueError if any is missing."""
    parts = _by_name(given, settings.measured_names, len(genomes))
    wanted = settings.behaviour or tuple(parts)
    parts |= {"links": genomes.link_counts[:, None], "hidden": genomes.hidden_counts[:, None]}
    if not wanted or not set(wanted) <= parts.keys():
        lacking = next((name for name in wanted if name not in parts), "behaviour")
        raise ValueError(
            f"this selection.objective needs each genome's {lacking}; let your fitness function return "
            "(fitness, behaviour), or pass `behaviours` to tell()"
        )
    names = [
        name if parts[name].shape[1] == 1 else f"{name} {column}"
        for name in wanted
        for column in range(parts[name].shape[1])
    ]
    if len(names) > MOST_NUMBERS:
        raise ValueError(f"a behaviour can have at most {MOST_NUMBERS:,} numbers, not {len(names):,}")
    return BehaviourTable(tuple(names), np.hstack([parts[name] for name in wanted], dtype=np.float64))


def _by_name(given: Behaviours | None, names: tuple[str, ...], count: int) -> dict[str, Array]:
    if given is None:
        return {}
    if isinstance(given, Mapping):
        return {str(name): _rows(str(name), values, count) for name, values in given.items()}
    rows = _rows("behaviour", given, count)
    if len(names) <= 1:
        return {names[0] if names else "behaviour": rows}
    if rows.shape[1] != len(names):
        raise ValueError(f"diversity.behaviour names {len(names)} numbers, but each behaviour has {rows.shape[1]}")
    return dict(zip(names, np.hsplit(rows, len(names)), strict=True))


def _rows(name: str, values: ArrayLike, count: int) -> Array:
    array = checked_array(name, values, _LIMIT)
    if array.shape[:1] != (count,) or not array.size:
        raise ValueError(f"{name} needs one or more numbers for each of {count} genomes, not the shape {array.shape}")
    return array.reshape(count, -1)
