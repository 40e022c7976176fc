"""A run: evolution that is saved in a folder as it goes, and can be stopped and resumed."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from ..arguments import A_FUNCTION, AnyPath, FitnessFunction, PositiveCount, Seed, checked
from ..champions.file import Champion
from ..config.load import Overrides, TaskLike, load_config
from ..config.model import Config
from ..io.files import CONFIG_FILE, RUN_FILES, STORE_FILE, STORE_LOG_SUFFIXES
from ..io.folder import LOCK_FILE, locked, new_folder
from ..io.signals import stop_requests
from ..problems.fitness_function import BoutFitness
from .constant_fitness import why_nothing_was_learnt
from .lookup import ChampionLike
from .loop import Evolution
from .setup import first_config, later_config
from .sidecars import Sidecars
from .store import Row, Store
from .warm_up import compile_for

CHECKPOINT_SECONDS = 1.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Summary:
    folder: Path
    seed: int
    stopped: str
    """`solved`, `generations` or `interrupted`."""
    generations: int
    evaluations: int
    ticks: int
    seconds: float
    champion: Champion
    learnt_nothing: str | None = None
    """If fitness never varied within a generation, this says so and gives the likely cause."""
    outdated_files: tuple[str, ...] = ()
    """Files of the run that were open in another program. `resume` writes them once they are closed."""

    @property
    def solved(self) -> bool:
        """Whether the champion reaches the target on its test trials."""
        return self.champion.solved


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run, and all of it was saved."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary

    def __str__(self) -> str:
        return f"stopped after generation {self.summary.generations}; lab.resume goes on with {self.summary.folder}"

    def __repr__(self) -> str:
        return f"Interrupted({str(self)!r})"


Observer = Annotated[Callable[["Run", list[Row]], None], A_FUNCTION]
"""Called after each generation with its rows of the history."""


class Run:
    """Use `create` or `open` in a `with` block. `evolve` and `resume` do that, and call `complete`."""

    def __init__(self, store: Store, held: ExitStack, workers: int | None, fitness: BoutFitness | None) -> None:
        self.folder, self.store = store.path.parent.absolute(), store
        self._fitness, self._sidecars = fitness, Sidecars(store)
        compile_for(store.config)
        self._clock = self._saved_at = time.perf_counter()
        self._pause = CHECKPOINT_SECONDS
        self.evolution = Evolution(store, workers, fitness)
        if self.evolution.totals.generations:
            store.best_of(self.evolution.totals.generations)  # so that damage shows before anything is written
        self.evolution.notice_new_function()
        self._sidecars.write_history()
        self._sidecars.write_config()
        self._held = held.pop_all()

    @classmethod
    @checked
    def create(
        cls,
        task: TaskLike,
        overrides: Overrides = (),
        *,
        seed: Seed | None = None,
        generations: PositiveCount | None = None,
        workers: PositiveCount | None = None,
        out: AnyPath | None = None,
        start_from: ChampionLike | None = None,
        fitness: FitnessFunction | None = None,
    ) -> Self:
        config = first_config(load_config(task, overrides), seed, generations, start_from, fitness)
        name = "config" if isinstance(task, Config) else Path(task).stem.lower()
        folder = new_folder(out, (config.preset or "run") if name == "config" else name)
        with ExitStack() as held:
            held.enter_context(locked(folder))
            return cls(held.enter_context(Store.create(folder, config)), held, workers, fitness)

    @classmethod
    @checked
    def open(
        cls,
        folder: AnyPath,
        overrides: Overrides = (),
        *,
        generations: PositiveCount | None = None,
        workers: PositiveCount | None = None,
        fitness: FitnessFunction | None = None,
    ) -> Self:
        """`generations` is the new total. Overrides apply from the next generation on."""
        folder = Path(folder)
        Store.FORMAT.path_in(folder)  # so that no lock file is left in a folder that is not a run
        with ExitStack() as held:
            held.enter_context(locked(folder))
            store = held.enter_context(Store(folder))
            store.check_pages()
            store.set_config(later_config(store, overrides, generations, fitness))
            return cls(store, held, workers, fitness)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._held.__exit__(kind, error, traceback)
        # A first generation that fails, as with a faulty fitness function, leaves the folder free for a retry.
        if isinstance(error, Exception) and not self.evolution.totals.generations:
            for name in (*RUN_FILES, *(STORE_FILE + suffix for suffix in STORE_LOG_SUFFIXES), LOCK_FILE):
                (self.folder / name).unlink(missing_ok=True)

    def complete(self, observer: Observer | None = None) -> Summary:
        """Evolve to the end. On Ctrl-C or SIGTERM, save all and raise `Interrupted`."""
        with stop_requests() as stop:
            try:
                for rows in self.evolution:
                    self._checkpoint_if_due()
                    if observer:
                        observer(self, rows)
                    if stop.is_set():
                        break
            except Exception:
                if self.evolution.can_checkpoint:
                    self.checkpoint()
                raise
            summary = self.finish()
        if stop.is_set():
            raise Interrupted(summary)
        return summary

    def step(self) -> list[Row]:
        """One generation, and a checkpoint if one is due."""
        rows = self.evolution.step()
        self._checkpoint_if_due()
        return rows

    def _checkpoint_if_due(self) -> None:
        if self._count_time() - self._saved_at >= self._pause:
            self.checkpoint()

    def change(self, overrides: Overrides) -> None:
        """Change settings from the next generation on, and record that in `config.yaml`."""
        self.store.set_config(later_config(self.store, overrides, None, self._fitness))
        self.evolution.adopt_settings()
        self.checkpoint()
        self._sidecars.write_config()

    def checkpoint(self) -> None:
        began = self._count_time()
        self.store.set_champion_outdated(True)
        self.evolution.checkpoint()
        self._sidecars.write_history()
        if CONFIG_FILE in self._sidecars.outdated:
            self._sidecars.write_config()
        self._saved_at = time.perf_counter()
        # A huge population would otherwise spend most of its time being saved.
        self._pause = max(CHECKPOINT_SECONDS, 10 * (self._saved_at - began))

    def finish(self) -> Summary:
        """Checkpoint, then choose and write the champion. It needs at least one generation."""
        self.checkpoint()
        champion, ticks = self.evolution.choose_champion()
        self._sidecars.write_champion(champion)
        self._count_time()
        totals, stopped = self.evolution.totals, self.evolution.end or "interrupted"
        counts = totals.generations, totals.evaluations, totals.ticks + ticks, totals.seconds
        learnt_nothing, outdated = why_nothing_was_learnt(self.store), tuple(sorted(self._sidecars.outdated))
        if learnt_nothing:
            log.warning(learnt_nothing)
        for name in outdated:
            log.warning(
                "%s is out of date, since another program has it open. Close it and resume the run.", self.folder / name
            )
        return Summary(self.folder, self.store.config.seed or 0, stopped, *counts, champion, learnt_nothing, outdated)

    def _count_time(self) -> float:
        now = time.perf_counter()
        self.evolution.totals.seconds += now - self._clock
        self._clock = now
        return now


@checked
def evolve(
    task: TaskLike,
    overrides: Overrides = (),
    *,
    seed: Seed | None = None,
    generations: PositiveCount | None = None,
    workers: PositiveCount | None = None,
    out: AnyPath | None = None,
    start_from: ChampionLike | None = None,
    fitness: FitnessFunction | None = None,
    observer: Observer | None = None,
) -> Summary:
    """Evolve a preset or a config file in a new run folder, by default under `runs/`."""
    with Run.create(
        task,
        overrides,
        seed=seed,
        generations=generations,
        workers=workers,
        out=out,
        start_from=start_from,
        fitness=fitness,
    ) as run:
        return run.complete(observer)


@checked
def resume(
    folder: AnyPath,
    overrides: Overrides = (),
    *,
    generations: PositiveCount | None = None,
    workers: PositiveCount | None = None,
    fitness: FitnessFunction | None = None,
    observer: Observer | None = None,
) -> Summary:
    """Go on from a run's last checkpoint, exactly as if it had never stopped."""
    with Run.open(folder, overrides, generations=generations, workers=workers, fitness=fitness) as run:
        return run.complete(observer)
