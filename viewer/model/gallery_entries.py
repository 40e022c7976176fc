"""What the gallery lists: the presets with their champions, and the user's saved work."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import yaml

from ...lab import InputError, Problem, RunReader, catalogue, load_champion, load_config
from ...lab.champions.file import FORMAT
from ...lab.io.files import STORE_FILE
from ...lab.io.folder import RUNS
from ...simulator import Measures
from ...simulator.compiled import uses_parts
from ...simulator.recordings.file import SUFFIX
from .bout_spec import BoutSpec
from .playback import Playback, start_of
from .race import SUBFOLDERS, is_race
from .run_monitor import NO_OPTIONS

Kind = Literal["run", "champion", "world", "recording"]
MOST_SAVED = 200
_KINDS: dict[str, Kind] = {".json": "champion", ".yaml": "world", ".yml": "world", SUFFIX: "recording"}
_LESSONS = Path(__file__).parent.parent / "assets/lessons.yaml"


class TaskEntry(NamedTuple):
    """A card of the gallery. `preset` and `champion` say whether there is a preset or a champion of this name."""

    name: str
    group: str
    about: str
    preset: bool
    champion: bool


class Preview(NamedTuple):
    """A card's picture: a typical bout of its champion, or else the start of a bout, or else only the task."""

    task: Problem
    playback: Playback | None


class Saved(NamedTuple):
    path: Path
    kind: Kind
    about: str


def task_entries() -> list[TaskEntry]:
    """The tasks in the order of the lessons, from first steps to the papers, and then any others."""
    kinds = catalogue.catalogue()
    presets, champions = kinds["presets"], kinds["champions"]
    groups: dict[str, dict[str, str]] = yaml.safe_load(_LESSONS.read_text(encoding="utf-8"))
    taught = {name for lessons in groups.values() for name in lessons}
    groups["More"] = {name: about for name, about in (champions | presets).items() if name not in taught}
    return [
        TaskEntry(name, group, about, name in presets, name in champions)
        for group, lessons in groups.items()
        for name, about in lessons.items()
        if name in presets or name in champions
    ]


def task_of(entry: TaskEntry) -> Problem:
    return load_config(entry.name).task if entry.preset else load_champion(entry.name).task


def is_plain(task: Problem) -> bool:
    """Whether it can be shown without the version of the tick that takes longest to compile."""
    return not (task.scenario and uses_parts(task.scenario, Measures()))


def preview_of(entry: TaskEntry, task: Problem) -> Preview:
    if entry.champion:
        return Preview(task, Playback.of(BoutSpec(NO_OPTIONS.match(entry.name)).in_typical_trial(among=5)).frozen())
    return Preview(task, Playback(None, start_of(task, 0)) if task.scenario else None)


def saved_work() -> list[Saved]:
    """The runs, races, champions, worlds and recordings in the current folder and in runs/, newest first."""
    changed: dict[Path, float] = {}
    for path in (*Path().glob("*"), *RUNS.glob("*")):
        with suppress(OSError):  # it may be gone already
            run = path / SUBFOLDERS[0] if is_race(path) else path
            # A run that is being written changes its store's log, and not the store.
            files = [path] if path.suffix.lower() in _KINDS and path.is_file() else run.glob(f"{STORE_FILE}*")
            if times := [
                file.stat().st_mtime for file in files if file.stat().st_size and not file.name.endswith("-shm")
            ]:
                changed[path] = max(times)
    newest = sorted(changed, key=changed.__getitem__, reverse=True)[:MOST_SAVED]
    return list(filter(None, (_saved(path, path.absolute(), changed[path]) for path in newest)))


@lru_cache(2 * MOST_SAVED)
def _saved(path: Path, absolute: Path, changed: float) -> Saved | None:
    """None for what cannot be read, or is no file of ours. The last two arguments only keep the cache fresh."""
    with suppress(InputError, OSError):
        if path.is_dir():
            return _run(path)
        kind = _KINDS[path.suffix.lower()]
        with path.open("rb") as file:
            start = file.read(20_000).decode("utf-8-sig", "replace")
        is_world = re.search(r"^(arena|preset|problem|robot|walls|lights|size):", start, re.MULTILINE)
        if {"champion": FORMAT in start, "world": is_world, "recording": True}[kind]:
            return Saved(path, kind, kind)
    return None


def _run(folder: Path) -> Saved:
    with RunReader(folder / SUBFOLDERS[0] if is_race(folder) else folder) as run:
        count = run.store.last_generation()
    length = "1 generation" if count == 1 else f"{count:,} generations"
    return Saved(folder, "run", f"{'race' if is_race(folder) else 'run'} · {length}")
