"""What the gallery lists: the presets, the bundled champions, and recent runs and recordings."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...lab import InputError, Problem, RunReader, catalogue, load_champion, load_config, matchup
from ...lab.io.files import STORE_FILE
from ...lab.io.folder import RUNS
from ...simulator.recordings.file import SUFFIX
from .bout_spec import BoutSpec
from .playback import Playback

MOST_RECENT = 9
_FEATURED = ("light-seeking", "maze", "coevolution", "duel", "xor")
"""The presets that a newcomer should try first."""


class TaskEntry(NamedTuple):
    """A card of the gallery. `preset` and `champion` say whether there is a preset or a champion of this name."""

    name: str
    about: str
    preset: bool
    champion: bool


class Recent(NamedTuple):
    path: Path
    about: str


def task_entries() -> list[TaskEntry]:
    """The featured presets, and then the others in alphabetical order."""
    kinds = catalogue.catalogue()
    presets, champions = kinds["presets"], kinds["champions"]
    found = [
        TaskEntry(name, about, name in presets, name in champions) for name, about in (champions | presets).items()
    ]
    places = {name: place for place, name in enumerate(_FEATURED)}
    return sorted(found, key=lambda each: (places.get(each.name, len(places)), each.name))


def task_of(entry: TaskEntry) -> Problem:
    return load_config(entry.name).task if entry.preset else load_champion(entry.name).task


def preview_of(entry: TaskEntry) -> Playback:
    return Playback.of(BoutSpec(matchup(entry.name))).frozen()


def recents() -> list[Recent]:
    """The newest runs and recordings in the current folder and in runs/. Runs that cannot be read are left out."""
    files = [
        path
        for folder in (Path(), RUNS)
        for pattern in (f"*/{STORE_FILE}", f"*{SUFFIX}")
        for path in folder.glob(pattern)
    ]
    found: list[Recent] = []
    for path in sorted(filter(Path.is_file, files), key=lambda path: path.stat().st_mtime, reverse=True):
        with suppress(InputError):
            found.append(Recent(path, "recording") if path.suffix == SUFFIX else _run(path.parent))
        if len(found) == MOST_RECENT:
            break
    return found


def _run(folder: Path) -> Recent:
    with RunReader(folder) as run:
        count = run.store.last_generation()
        length = "1 generation" if count == 1 else f"{count:,} generations"
        return Recent(folder, f"{run.config.preset or run.config.problem} · {length}")
