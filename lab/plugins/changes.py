"""Noticing that a plug-in's code is not what it was when a file was saved."""

import logging
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ...neat import plugins

Digests = dict[Annotated[str, Field(max_length=200)], Annotated[str, Field(max_length=64)]]
"""A hash of each plug-in's code, under its kind and name, as in "sensor north"."""

log = logging.getLogger(__name__)


def digests_of(used: Iterable[plugins.Plugin]) -> Digests:
    return {plugin.label: plugin.digest for plugin in used}


def changed_since(saved: Mapping[str, str]) -> list[str]:
    """The labels of the loaded plug-ins whose code differs from what was recorded."""
    return [each.label for each in plugins.loaded() if each.label in saved and each.digest != saved[each.label]]


def in_words(labels: list[str]) -> str:
    *others, last = (f"the {label}" for label in labels)
    return f"{', '.join(others)} and {last}" if others else last


def warn_of_changes(saved: Mapping[str, str], file: Path) -> None:
    if changed := changed_since(saved):
        versions = tuple(each.digest for each in plugins.loaded() if each.label in changed)
        _warn_once(in_words(changed), file.absolute().parent, versions)


@cache
def _warn_once(names: str, folder: Path, versions: tuple[str, ...]) -> None:
    """One command may read a run and its champion many times."""
    log.warning("The code of %s has changed since the results in %s were saved, so new ones may differ.", names, folder)
