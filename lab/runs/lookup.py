"""Finding the champion that a user names."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from .. import catalogue
from ..arguments import FitnessFunction, checked
from ..champions.file import Champion, read_champion
from ..config.parse import find_named
from ..errors import InputError, suggestion
from ..io.files import CHAMPION_FILE, STORE_FILE, PathLike, as_name
from ..problems.fitness_function import BoutFitness
from ..problems.settings import SIDE_PATTERN, driver_names
from .reader import RunReader

ChampionLike = Champion | PathLike
"""A champion, its file, a run folder, `RUN@GENERATION`, or a bundled champion's name."""


@checked
def load_champion(source: ChampionLike, fitness: FitnessFunction | None = None) -> Champion:
    """Find a champion, and return it as a `Champion`.

    - `source` is a bundled champion's name such as `"maze"`, a champion file, a run folder, or `"RUN@12"` for the
      champion of generation 12 in the folder RUN. A `Champion` is returned as it is. For a contest with unequal
      sides this is the first side's champion, and `"RUN:prey"` or `"RUN:prey@12"` names that of the side `prey`.
      For a run with a map of elites, `"RUN@x=3,y=5"` is the elite nearest to that behaviour.
    - `fitness` is the function that the run was evolved with, if any. It is needed only when the champion has yet to be
      chosen, as in a run that was killed.

    Raises InputError if there is no such champion, or if its file is damaged.
    """
    return find_champion(source, fitness)


def find_champion(source: ChampionLike, fitness: BoutFitness | None, other_names: Iterable[str] = ()) -> Champion:
    """`other_names` are those that the caller also takes, which may be suggested for a misspelt one."""
    if isinstance(source, Champion):
        return source
    source, side = split_side(as_name(source, "champion"))
    champion = _find(source, side, fitness, other_names)
    if side in (None, champion.side):
        return champion
    if not (names := champion.task.side_names):
        raise InputError(f"{source} is not from a contest with unequal sides, so it has no side {side}")
    if side not in names:
        raise InputError(f"{source} has no side {side}; {suggestion(side, names)}")
    if not champion.rival:
        raise InputError(f"{source} holds only the champion of the side {champion.side}")
    return champion.rival


def split_side(source: str) -> tuple[str, str | None]:
    """`RUN:prey@5` and `RUN@5:prey` both give `RUN@5` and `prey`."""
    drive, rest = os.path.splitdrive(source)
    named = re.fullmatch(rf"(.+):({SIDE_PATTERN})(@[0-9]+|@[^@:]+=[^@:]+)?", rest, re.IGNORECASE)
    if not named or Path(source).exists() or Path(source.removesuffix(named[3] or "")).exists():
        return source, None
    return drive + named[1] + (named[3] or ""), named[2].lower()


def _find(source: str, side: str | None, fitness: BoutFitness | None, other_names: Iterable[str]) -> Champion:
    name, _, generation = source.rpartition("@")
    if generation.isdecimal() and Path(name).is_dir() and not Path(source).exists():
        with RunReader(name, fitness) as run:
            return run.champion_of(int(generation))
    if "=" in generation and Path(name).is_dir() and not Path(source).exists():
        with RunReader(name, fitness) as run:
            sides = run.config.task.side_names or ()
            return run.elite_near(_behaviour_in(generation), sides.index(side) if side in sides else 0)
    if source.lower() in driver_names():
        raise InputError(f"{source} is a scripted driver, which has no network")
    if Path(source).suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"{source} is a config, not a champion; `neatarena evolve` makes one from it")
    if source.lower() in catalogue.presets().keys() - catalogue.champions().keys() and not Path(source).exists():
        raise InputError(f"the preset {source} has no bundled champion; `neatarena evolve {source}` makes one")
    path = find_named(source, catalogue.champions(), "champion", Path(), other_names)
    if path.is_dir() and ((path / STORE_FILE).exists() or not (path / CHAMPION_FILE).exists()):
        with RunReader(path, fitness) as run:
            return run.champion()
    return read_champion(path / CHAMPION_FILE if path.is_dir() else path)


def _behaviour_in(text: str) -> dict[str, float]:
    try:
        return {name.strip().lower(): float(value) for name, value in (part.split("=") for part in text.split(","))}
    except ValueError:
        raise InputError(f"after @, name an elite as in links=8 or x=3,y=5, not {text!r:.40}") from None
