"""The settings in a study file, as overrides that remember their lines."""

import itertools
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..config.arena_files import with_paths_from
from ..config.parse import Document, Key, dotted, split_key
from ..errors import InputError
from .plan import MAX_ARMS


class Point(NamedTuple):
    """One combination of a grid's values."""

    values: dict[str, str]
    layers: list[Document]

    @property
    def name(self) -> str:
        return ", ".join(text if key == "pruning.strategy" else f"{key}={text}" for key, text in self.values.items())


def layers_of(settings: Document, folder: Path) -> list[Document]:
    """An override for each key, which may be dotted."""
    return [_layer(split_key(name), settings.part((name,)), folder) for name in settings.data or ()]


def points_of(grid: Document, folder: Path) -> list[Point]:
    """Every combination. An empty grid has one, which sets nothing."""
    axes: dict[str, dict[str, Document]] = {}
    for typed, values in leaves(grid):
        key, place = split_key(dotted(typed)), values.place_of(())
        if not isinstance(values.data, list) or not values.data:
            raise InputError(f"{place}: {dotted(key)} in a grid needs a list of values, as in [0.03, 0.1]")
        axis = {label_of(value): _layer(key, values.part((at,)), folder) for at, value in enumerate(values.data)}
        if len(axis) < len(values.data) or dotted(key) in axes:
            raise InputError(f"{place}: the grid repeats {dotted(key)}, or one of its values")
        axes[dotted(key)] = axis
        if math.prod(map(len, axes.values())) > MAX_ARMS:
            raise InputError(f"{place}: the grid has more points than the limit of {MAX_ARMS:,}")
    return [
        Point(dict(zip(axes, labels, strict=True)), [axes[key][label] for key, label in zip(axes, labels, strict=True)])
        for labels in itertools.product(*axes.values())
    ]


def leaves(document: Document, key: Key = ()) -> Iterator[tuple[Key, Document]]:
    """Each value that is not a section, with its whole key."""
    if isinstance(document.data, dict):
        for name in document.data:
            yield from leaves(document.part((name,)), (*key, name))
    else:
        yield key, document


def _layer(key: Key, value: Document, folder: Path) -> Document:
    if key == ("seed",):
        raise InputError(f"{value.place_of(())}: a study gives each run its seed; set `seeds` or `first_seed`")
    return with_paths_from(value.under(key), folder)


def label_of(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False).replace('"', "")
