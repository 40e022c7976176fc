"""Reading a run, also while another process writes it."""

from pathlib import Path
from typing import Self

from ..neat import Genomes
from ..neat.genes import Pool
from ..simulator import Simulator
from .arguments import checked
from .champion import Champion, Origin
from .config import Config
from .contest import play_off
from .database import damage_reported
from .errors import InputError
from .evaluation import crowned
from .evolution import Evolution
from .files import PathLike
from .loading import as_of
from .store import Row, Store


class RunReader:
    """Each call sees the run as of its latest checkpoint."""

    @checked
    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self.store = Store(self.folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    @property
    def config(self) -> Config:
        return self.store.config

    @checked
    def history(self, after: int = 0) -> list[Row]:
        return list(self.store.history(after))

    @checked
    def genomes(self, population: int = 0) -> Genomes | None:
        """The whole population that is next to be scored, or None before the first checkpoint."""
        shape, states = self.config.shape, self.store.checkpoint()
        if not states:
            return None
        if population >= len(states):
            raise InputError(f"{self.folder} has no population {population}")
        with damage_reported(self.store.path):
            return Genomes(shape, Pool(*(states[population][name] for name in Pool._fields))).checked()

    @checked
    def champion_of(self, generation: int, population: int | None = None, trials: int | None = None) -> Champion:
        """A generation's best genome, scored on the first of the run's test trials, by default on all.

        In a contest, it is by default the winner of a play-off between the two populations' best.
        """
        config = as_of(self.config, generation)
        simulator = Simulator(config)
        if population is None:
            population = play_off(self.store, generation, simulator).population if config.problem == "contest" else 0
        origin = Origin(preset=config.preset, seed=config.seed, generation=generation, population=population)
        genome, trials = self.store.best_of(generation, population).genome, trials or config.champion.test_trials
        return crowned(genome, config.task, origin, config.seed or 0, trials, simulator)

    def champion(self) -> Champion:
        """The champion so far, for a run that has not yet written one."""
        if not self.store.last_generation():
            raise InputError(f"{self.folder} has no champion yet; `neatarena resume` goes on with it")
        return Evolution(self.store).crown()[0]
