"""Reading a run, also while another process writes it."""

from pathlib import Path
from typing import Self

from ...neat import Genomes
from ...neat.genetics.arrays import Pool
from ..arguments import AnyPath, Count, FitnessFunction, TrialCount, checked
from ..champions.file import Champion, read_champion
from ..champions.score import run_champion
from ..config.load import as_of
from ..config.model import Config
from ..errors import InputError
from ..io.files import CHAMPION_FILE
from ..io.sqlite import damage_reported
from ..problems.evaluator import StoredChampion
from ..problems.fitness_function import function_needed
from .loop import Evolution
from .store import Row, Store


class RunReader:
    """Each call sees the run as of its latest checkpoint.

    If the run was evolved with a `fitness` function, choosing between its champions needs that function.
    """

    @checked
    def __init__(self, folder: AnyPath, fitness: FitnessFunction | None = None) -> None:
        self.folder = Path(folder).absolute()
        self.store = Store(Path(folder))
        self._fitness = fitness if self.config.custom_fitness else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    @property
    def config(self) -> Config:
        return self.store.config

    @checked
    def history(self, after: Count = 0) -> list[Row]:
        return list(self.store.history(after))

    @checked
    def genomes(self, population: Count = 0) -> Genomes | None:
        """The whole population that is next to be scored, or None before the first checkpoint."""
        shape, states = self.config.shape, self.store.checkpoint()
        if not states:
            return None
        if population >= len(states):
            raise InputError(f"{self.folder} has no population {population}")
        with damage_reported(self.store.path):
            return Genomes(shape, Pool(*(states[population][name] for name in Pool._fields)))

    @checked
    def champion_of(
        self, generation: Count, population: Count | None = None, trials: TrialCount | None = None
    ) -> Champion:
        """A generation's champion, scored on the first of the run's test trials, by default on all.

        In a contest, it is by default the winner of a play-off between the two populations' champions.
        """
        config = as_of(self.config, generation)
        stored = self.best_of(generation) if population is None else self.store.best_of(generation, population)
        return run_champion(stored, config, config.evaluator(self.store, None, self._fitness), trials)

    def best_of(self, generation: int, workers: int | None = None) -> StoredChampion:
        """A generation's best over all populations, judged under that generation's settings."""
        config = as_of(self.config, generation)
        if config.task.populations > 1:
            self._require_function()
        return config.evaluator(self.store, workers, self._fitness).champion_of(generation)

    @property
    def has_champion_file(self) -> bool:
        """Whether `champion.json` exists, and was chosen from all the generations that are saved."""
        return not self.store.champion_outdated and (self.folder / CHAMPION_FILE).exists()

    def champion(self) -> Champion:
        """The champion so far. It is chosen anew if the run is under way or was killed."""
        if self.has_champion_file:
            champion = read_champion(self.folder / CHAMPION_FILE)
            # A file of the first release does not say whether a function chose it.
            origin = champion.origin.model_copy(update={"custom_fitness": self.config.custom_fitness})
            return champion.model_copy(update={"origin": origin})
        if not self.store.last_generation():
            raise InputError(f"{self.store.path.parent} has no champion yet; `neatarena resume` goes on with it")
        self._require_function()
        return Evolution(self.store, fitness=self._fitness).choose_champion().champion

    def _require_function(self) -> None:
        if self.config.custom_fitness and not self._fitness:
            raise function_needed(
                f"a champion must be chosen from {self.store.path.parent}, but that run", "load_champion"
            )
