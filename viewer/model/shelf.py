"""What the gallery offers: tasks, bundled champions, and recent runs and recordings."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...lab import InputError, Problem, RunReader, catalogue, load_champion, load_config, matchup
from ...lab.io.files import STORE_FILE
from ...lab.io.folder import RUNS
from ...simulator.recordings.file import SUFFIX
from .bill import Bill
from .show import Show

MOST_RECENT = 9
_FIRST = ("light-seeking", "maze", "coevolution", "duel", "xor")


class Exhibit(NamedTuple):
    name: str
    about: str
    preset: bool
    champion: bool


class Recent(NamedTuple):
    path: Path
    about: str


def exhibits() -> list[Exhibit]:
    """Robots before XOR, and our settings before those of others."""
    kinds = catalogue.catalogue()
    presets, champions = kinds["presets"], kinds["champions"]
    found = [Exhibit(name, about, name in presets, name in champions) for name, about in (champions | presets).items()]
    return sorted(found, key=lambda each: ("xor" in each.name, (*_FIRST, each.name).index(each.name), each.name))


def task_of(exhibit: Exhibit) -> Problem:
    return load_config(exhibit.name).task if exhibit.preset else load_champion(exhibit.name).task


def preview_of(exhibit: Exhibit) -> Show:
    return Show.of(Bill(matchup(exhibit.name))).frozen()


def recents() -> list[Recent]:
    """From here and from runs/, the newest first. Runs that cannot be read are left out."""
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
        return Recent(folder, f"{run.config.preset or run.config.problem} · {count:,} generation{'s' * (count != 1)}")
