"""Reading a run, also while another process writes it."""

from pathlib import Path
from typing import Self

from ...neat import Archive, Genomes
from ...neat.archive.archiving import Archiver
from ...neat.genetics.arrays import Pool
from ..arguments import AnyPath, Count, FitnessFunction, TrialCount, checked
from ..champions.file import Champion, read_champion
from ..champions.score import champion_with_rival, run_champion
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
    """Reads a run folder without changing it, even while another process is still evolving it.

    Each call sees the run as it was last saved. `folder` is the run folder. `fitness` is the function that the run was
    evolved with, if any, which is needed to choose between its champions. Raises InputError if the folder holds no run,
    or a damaged one.

    ```python
    with lab.RunReader("my-run") as run:
        best = [row["best_fitness"] for row in run.history()]
        early = run.champion_of(5)
    ```
    """

    @checked
    def __init__(self, folder: AnyPath, fitness: FitnessFunction | None = None) -> None:
        self.folder = Path(folder).absolute()
        """The run folder, as an absolute path."""
        self.store = Store(Path(folder))
        self._fitness = fitness if self.config.custom_fitness else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    @property
    def config(self) -> Config:
        """The settings that the run started with. Those that changed later are listed in its `changes`."""
        return self.store.config

    @checked
    def history(self, after: Count = 0) -> list[Row]:
        """Returns the rows of `history.csv` as dicts: one for each population in each generation later than `after`."""
        return list(self.store.history(after))

    @checked
    def genomes(self, population: Count = 0) -> Genomes | None:
        """Returns all the genomes that will be scored next, or None if the run has not been saved yet.

        `population` is 0, or in a contest 0 or 1. Any other raises InputError.
        """
        shape, states = self.config.shape_of(population), self.store.checkpoint()
        if not states:
            return None
        if population >= len(states):
            raise InputError(f"{self.folder} has no population {population}")
        with damage_reported(self.store.path):
            return Genomes(shape, Pool(*(states[population][name] for name in Pool._fields)))

    @checked
    def archive(self, population: Count = 0) -> Archive | None:
        """Returns what novelty search or MAP-Elites had found at the last save, or None for a run without them."""
        states, archiver = self.store.checkpoint(), Archiver()
        if states and population >= len(states):
            raise InputError(f"{self.folder} has no population {population}")
        with damage_reported(self.store.path):
            archiver.restore(states[population] if states else {}, self.config.shape_of(population))
        return archiver.archive

    @checked
    def elite_near(
        self, behaviour: dict[str, float], population: Count = 0, trials: TrialCount | None = None
    ) -> Champion:
        """Returns the best elite in the cell of the map that is nearest to a behaviour, scored as by `champion_of`.

        `behaviour` need not name every axis: `{"links": 8}` gives the best brain with 8 links. Raises InputError if the
        run has no map, or its map has no such axis.
        """
        if not (archive := self.archive(population)):
            raise InputError(f"{self.store.path.parent} has no map of elites; see selection.objective")
        try:
            genome = archive.elites[archive.nearest(behaviour)]
        except ValueError as error:
            raise InputError(str(error)) from None
        last = self.store.last_generation()
        config, stored = as_of(self.config, last), StoredChampion(last, population, genome)
        return run_champion(stored, config, config.evaluator(self.store, None, self._fitness), trials)

    @checked
    def champion_of(
        self, generation: Count, population: Count | None = None, trials: TrialCount | None = None
    ) -> Champion:
        """Returns the champion of one generation, counted from 1, with a score from the run's test trials.

        - `population` is 0 or 1 in a contest. With None, the two populations' champions play, and the winner is
          returned. If the sides are unequal, None means the first side.
        - `trials` is how many test trials it plays. With None, it plays `champion.test_trials`.

        Raises InputError if the run has no such generation or population.
        """
        config = as_of(self.config, generation)
        stored = self.best_of(generation) if population is None else self.store.best_of(generation, population)
        sides = [stored, self.store.best_of(generation, 1 - stored.population)] if config.task.side_names else [stored]
        return champion_with_rival(sides, config, config.evaluator(self.store, None, self._fitness), trials)

    def best_of(self, generation: int, workers: int | None = None) -> StoredChampion:
        """Returns the `generation`, `population` and `genome` of a generation's champion, without testing it.

        In a contest, the two populations' champions play for it, on `workers` threads.
        """
        config = as_of(self.config, generation)
        if config.task.populations > 1 and not config.task.side_names:
            self._require_function()
        return config.evaluator(self.store, workers, self._fitness).champion_of(generation)

    @property
    def has_champion_file(self) -> bool:
        """Whether `champion.json` exists and is up to date, having been chosen from all the saved generations."""
        return not self.store.champion_outdated and (self.folder / CHAMPION_FILE).exists()

    def champion(self) -> Champion:
        """Returns the run's champion so far. If the run is under way or was killed, the final is played now.

        Raises InputError if no generation has been saved yet.
        """
        if self.has_champion_file:
            champion = read_champion(self.folder / CHAMPION_FILE)
            # A file of the first release does not say whether a function chose it.
            origin = champion.origin.model_copy(update={"custom_fitness": self.config.custom_fitness})
            return champion.model_copy(update={"origin": origin})
        if not self.store.last_generation():
            raise InputError(f"{self.store.path.parent} has no champion yet; continue it with `neatarena resume`")
        self._require_function()
        return Evolution(self.store, fitness=self._fitness).choose_champion().champion

    def _repr_html_(self) -> str:
        from ..notebook import run_html

        return run_html(self.folder)

    def _require_function(self) -> None:
        if self.config.custom_fitness and not self._fitness:
            raise function_needed(
                f"a champion must be chosen from {self.store.path.parent}, but that run", "load_champion"
            )
