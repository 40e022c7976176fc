"""A race: two runs on the same seed that differ in a setting. They are kept side by side in one folder."""

import secrets
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...lab import Config, InputError, load_config
from ...lab.io.files import STORE_FILE
from ...lab.runs.setup import first_config
from .bout_spec import BoutSpec

RACE_TASK = "obstacles"
"""The preset of the gallery's race."""
SUBFOLDERS = ("left", "right")
Contenders = tuple[Config, Config]


def is_race(name: object) -> bool:
    return all((Path(str(name)) / side / STORE_FILE).is_file() for side in SUBFOLDERS)


def pruning_against_none(config: Config) -> Contenders:
    """The task without pruning, and with its own strategy, or `adaptive` if it has none."""
    strategy = "adaptive" if config.pruning.strategy == "none" else config.pruning.strategy
    return load_config(config, {"pruning.strategy": "none"}), load_config(config, {"pruning.strategy": strategy})


def ready_to_race(first: Config, second: Config) -> Contenders:
    """Give both the same seed, unless each names its own, and keep either from stopping early."""
    seed = next((each.seed for each in (first, second) if each.seed is not None), secrets.randbelow(1_000_000))
    first, second = (
        first_config(
            load_config(each, {"stop_when_solved": False}), seed if each.seed is None else None, None, None, None
        )
        for each in (first, second)
    )
    if first.as_data() == second.as_data():
        raise InputError("the two runs of a race must differ in a setting")
    if type(first.task) is not type(second.task):
        raise InputError("the two runs of a race must have the same `problem`")
    return first, second


def names_of(first: Config, second: Config) -> tuple[str, str]:
    """A short name for each run, from the setting in which they differ."""
    if first.pruning.strategy != second.pruning.strategy and first.algorithm == second.algorithm:
        strategies = first.pruning.strategy, second.pruning.strategy
        left, right = (
            "no pruning" if each == "none" else "pruning" if "none" in strategies else each for each in strategies
        )
        return left, right
    key, *values = next(_differences(first.as_data(), second.as_data(), "run"), ("run", "A", "B"))
    if all(isinstance(each, list) for each in values) and len(values[0]) != len(values[1]):
        return f"{len(values[0])} {key}", f"{len(values[1])} {key}"
    if any(isinstance(each, list | dict) for each in values):
        return f"{key} A", f"{key} B"
    left, right = (
        f"{key} {'off' if each is None or each is False else 'on' if each is True else each}" for each in values
    )
    return left, right


def as_contender(spec: BoutSpec, contender: int, name: str) -> BoutSpec:
    match = replace(spec.match, player=replace(spec.match.player, name=name))
    return replace(spec, match=match, contender=contender)


def _differences(first: Any, second: Any, key: str) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(first, dict) and isinstance(second, dict):
        for name in first | second:
            yield from _differences(first.get(name), second.get(name), name.replace("_", " "))
    elif first != second:
        yield key, first, second
