"""A run: evolution that is saved in a folder as it goes, and can be stopped and resumed."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from ...neat import PluginError
from ..arguments import A_FUNCTION, AnyPath, FitnessFunction, PositiveCount, Seed, checked
from ..champions.file import Champion
from ..config.load import Overrides, TaskLike, load_config
from ..config.model import Config
from ..io.files import CONFIG_FILE, RUN_FILES, STORE_FILE, STORE_LOG_SUFFIXES
from ..io.folder import LOCK_FILE, locked, new_folder
from ..io.paths import shortened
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
    """What `evolve` and `resume` return. Its counts cover the whole run, including the part before any resume."""

    folder: Path
    """The run folder, as an absolute path."""
    seed: int
    """The run's seed. The same settings with this seed repeat the run exactly."""
    stopped: str
    """Why it ended: `"solved"` at the target, `"generations"` after its last generation, or `"interrupted"`."""
    generations: int
    """How many generations were scored."""
    evaluations: int
    """How many times a genome was scored or a gradient was worked out."""
    ticks: int
    """How many ticks were simulated, added up over all bouts. It is 0 for a task with no robot."""
    seconds: float
    """How long the run took by the clock, leaving out the time to compile."""
    champion: Champion
    """The best genome that the run found, with its task and its score."""
    learnt_nothing: str | None = None
    """Normally None. If all genomes were equally fit in every generation, this text says so and gives the likely cause.
    """
    outdated_files: tuple[str, ...] = ()
    """The names of files that could not be updated because another program had them open. `resume` writes them later.
    """

    @property
    def solved(self) -> bool:
        """Whether the champion reaches the target on its test trials."""
        return self.champion.solved

    def _repr_html_(self) -> str:
        from ..notebook import summary_html

        return summary_html(self)


class Interrupted(KeyboardInterrupt):
    """Raised by `evolve` and `resume` when Ctrl-C or SIGTERM stops a run. Every finished generation has been saved.

    It is a `KeyboardInterrupt`. Pass the run's folder to `resume` to continue.
    """

    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        """The run so far, with its folder and its present champion."""

    def __str__(self) -> str:
        return f"stopped after generation {self.summary.generations}; lab.resume can continue {self.summary.folder}"

    def __repr__(self) -> str:
        return f"Interrupted({str(self)!r})"


Observer = Annotated[Callable[["Run", list[Row]], None], A_FUNCTION]
"""Called after each generation with its rows of the history."""


class Run:
    """A run that you advance yourself, one generation at a time. `evolve` and `resume` are simpler if you do not need
    that.

    Make one with `Run.create` or `Run.open`, in a `with` block. No other process can write to its folder until the
    block ends.

    ```python
    with lab.Run.create("light-seeking", seed=1) as run:
        for _ in range(5):
            run.step()
        run.change({"pruning.strategy": "random"})
        summary = run.complete()
    ```
    """

    def __init__(self, store: Store, held: ExitStack, workers: int | None, fitness: BoutFitness | None) -> None:
        self.folder = store.path.parent.absolute()
        """The run folder, as an absolute path."""
        self.store = store
        self._fitness, self._sidecars = fitness, Sidecars(store)
        compile_for(store.config)
        self._clock = time.perf_counter()
        self.evolution = Evolution(store, workers, fitness)
        if self.evolution.totals.generations:
            store.best_of(self.evolution.totals.generations)  # so that damage shows before anything is written
        self.evolution.notice_new_function()
        self._sidecars.write_history()
        self._sidecars.write_config()
        self._saved_at, self._pause = time.perf_counter(), CHECKPOINT_SECONDS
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
        """Start a run in a new folder, and return it with no generation scored yet. The arguments are those of
        `evolve`.
        """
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
        """Return the run in a folder, ready to continue from its last save. The arguments are those of `resume`."""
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
        if isinstance(error, PluginError) and (saved := self.evolution.totals.generations):
            folder = shortened(self.folder)
            error.add_note(f"The run is saved in {folder} up to generation {saved}. Fix the plug-in, then resume it.")
        # A first generation that fails, as with a faulty fitness function, leaves the folder free for a retry.
        if isinstance(error, Exception) and not self.evolution.totals.generations:
            for name in (*RUN_FILES, *(STORE_FILE + suffix for suffix in STORE_LOG_SUFFIXES), LOCK_FILE):
                (self.folder / name).unlink(missing_ok=True)

    def complete(self, observer: Observer | None = None) -> Summary:
        """Evolve until the run ends, write its champion, and return a `Summary`. `observer` is as for `evolve`.

        On Ctrl-C or SIGTERM, it finishes the present generation, saves, and raises `Interrupted`.
        """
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
        """Score and breed one generation. Returns its rows of `history.csv` as dicts, one for each population.

        The run is saved if about a second has passed since it was last saved.
        """
        try:
            rows = self.evolution.step()
        except PluginError:
            self.checkpoint()
            raise
        self._checkpoint_if_due()
        return rows

    def _checkpoint_if_due(self) -> None:
        if self._count_time() - self._saved_at >= self._pause:
            self.checkpoint()

    def change(self, overrides: Overrides) -> None:
        """Give settings new values from the next generation on, and record that in `config.yaml`.

        `overrides` is as for `load_config`. Raises InputError for a setting that cannot change during a run, such as
        `seed`.
        """
        self.store.set_config(later_config(self.store, overrides, None, self._fitness))
        self.evolution.adopt_settings()
        self.checkpoint()
        self._sidecars.write_config()

    def checkpoint(self) -> None:
        """Save the run now, so that `resume` would continue from this generation."""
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
        """Save the run, choose its champion, write `champion.json`, and return a `Summary`. It needs at least one
        generation.
        """
        self.checkpoint()
        champion, ticks = self.evolution.choose_champion()
        self._sidecars.write_champion(champion)
        self._count_time()
        totals, stopped = self.evolution.totals, self.evolution.stop_reason or "interrupted"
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
    """Evolve networks for a task, save the run in a new folder, and return a `Summary` with its champion.

    - `task` is a preset's name, the path of a config file, or a `Config`.
    - `overrides` replaces some of its settings, as in `{"population": 200}` or `["population=200"]`.
    - `seed` and `generations` replace the settings with those names.
    - `workers` is how many threads play the bouts. With None, all cores are used. It never changes the results.
    - `out` is the run folder, which must be new or empty. With None, it is the next free `runs/NAME-N`.
    - `start_from` is a champion, in any form that `load_champion` takes. The first generation is bred from it.
    - `fitness` is your own function for scoring a robot's bouts. See `Results`.
    - `observer` is called after each generation as `observer(run, rows)`, with the `Run` and that generation's rows of
      `history.csv` as dicts.

    Raises InputError for a bad setting or argument, and `Interrupted` after Ctrl-C.

    ```python
    summary = lab.evolve("light-seeking", {"population": 50}, seed=1, generations=20)
    print(summary.folder, summary.champion.fitness)
    ```
    """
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
    """Continue a run from its last save, exactly as if it had never stopped, and return a `Summary`.

    - `folder` is the run folder.
    - `overrides` gives settings new values from the next generation on.
    - `generations` is the new total, not the number to add. With None, the run keeps its own.
    - `fitness` must be given if the run was started with a fitness function, and only then.
    - `workers` and `observer` are as for `evolve`.

    Raises InputError if the folder holds no run or another process is writing it, and `Interrupted` after Ctrl-C.

    ```python
    lab.resume("my-run", {"pruning.strategy": "random"}, generations=200)
    ```
    """
    with Run.open(folder, overrides, generations=generations, workers=workers, fitness=fitness) as run:
        return run.complete(observer)
