"""Finding the champion that a user names."""

from collections.abc import Iterable
from pathlib import Path

from .. import catalogue
from ..arguments import FitnessFunction, checked
from ..champions.file import Champion, read_champion
from ..config.parse import find_named
from ..errors import InputError
from ..io.files import CHAMPION_FILE, STORE_FILE, PathLike, as_name
from ..problems.fitness_function import BoutFitness
from ..problems.settings import driver_names
from .reader import RunReader

ChampionLike = Champion | PathLike
"""A champion, its file, a run folder, `RUN@GENERATION`, or a bundled champion's name."""


@checked
def load_champion(source: ChampionLike, fitness: FitnessFunction | None = None) -> Champion:
    """Find a champion, and return it as a `Champion`.

    - `source` is a bundled champion's name such as `"maze"`, a champion file, a run folder, or `"RUN@12"` for the
      champion of generation 12 in the folder RUN. A `Champion` is returned as it is.
    - `fitness` is the function that the run was evolved with, if any. It is needed only when the champion has yet to be
      chosen, as in a run that was killed.

    Raises InputError if there is no such champion, or if its file is damaged.
    """
    return find_champion(source, fitness)


def find_champion(source: ChampionLike, fitness: BoutFitness | None, other_names: Iterable[str] = ()) -> Champion:
    """`other_names` are those that the caller also takes, which may be suggested for a misspelt one."""
    if isinstance(source, Champion):
        return source
    source = as_name(source, "champion")
    name, _, generation = source.rpartition("@")
    if generation.isdecimal() and Path(name).is_dir() and not Path(source).exists():
        with RunReader(name, fitness) as run:
            return run.champion_of(int(generation))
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
