"""A run: evolution that is saved in a folder as it goes, and can be stopped and resumed."""

import secrets
import time
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from .ancestry import descended_from
from .champion import Champion
from .config import Config
from .errors import InputError
from .evolution import Evolution
from .files import CHAMPION_FILE, CONFIG_FILE, HISTORY_FILE, RUN_FILES, PathLike, write_whole
from .folder import csv_text, locked, new_folder
from .interrupts import stop_requests
from .judges import BoutFitness
from .loading import Overrides, TaskLike, load_config, with_change
from .matchups import ChampionLike, check_room_for_two
from .store import Row, Store
from .template import config_text

CHECKPOINT_SECONDS = 1.0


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

    @property
    def solved(self) -> bool:
        target = self.champion.task.fitness.target
        return target is not None and self.champion.score.fitness >= target


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run, and all of it was saved."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary


Observer = Callable[["Run", list[Row]], None]
"""Called after each generation with its rows of the history."""


class Run:
    """Use `create` or `open` in a `with` block. `evolve` and `resume` do that, and call `complete`."""

    def __init__(
        self, folder: Path, store: Store, held: ExitStack, workers: int | None, fitness: BoutFitness | None
    ) -> None:
        self.folder, self.store = folder, store
        compile_for(store.config)
        self._clock = self._saved_at = time.perf_counter()
        self._pause = CHECKPOINT_SECONDS
        self.evolution = Evolution(store, workers, fitness)
        self._written = self.evolution.totals.generations
        if self._written:
            store.best_of(self._written)  # so that damage shows before anything is written
        write_whole(folder / HISTORY_FILE, csv_text(store.history(), header=True))
        self._save_config()
        self._held = held.pop_all()

    @classmethod
    def create(
        cls,
        task: TaskLike,
        overrides: Overrides = (),
        *,
        seed: int | None = None,
        generations: int | None = None,
        workers: int | None = None,
        out: PathLike | None = None,
        start_from: ChampionLike | None = None,
        fitness: BoutFitness | None = None,
    ) -> Self:
        config = load_config(task, overrides)
        if start_from is not None:
            config = descended_from(config, start_from)
        if seed is None:
            seed = secrets.randbelow(1_000_000) if config.seed is None else config.seed
        given = {"seed": seed, "generations": generations, "custom_fitness": True if fitness else None}
        config = load_config(config, {key: value for key, value in given.items() if value is not None})
        _check_fitness(config, fitness)
        if config.problem == "contest":
            check_room_for_two(config)
        name = "config" if isinstance(task, Config) else Path(task).stem.lower()
        folder = new_folder(out, (config.preset or "run") if name == "config" else name)
        with ExitStack() as held:
            held.callback(locked(folder).release)
            store = held.enter_context(Store.create(folder, config))
            store.commit()  # so that a run which is stopped while compiling can be resumed
            return cls(folder, store, held, workers, fitness)

    @classmethod
    def open(
        cls,
        folder: PathLike,
        overrides: Overrides = (),
        *,
        generations: int | None = None,
        workers: int | None = None,
        fitness: BoutFitness | None = None,
    ) -> Self:
        """`generations` is the new total. Overrides apply from the next generation on."""
        folder = Path(folder)
        Store.open(folder).close()  # so that no lock file is left in a folder that is not a run
        with ExitStack() as held:
            held.callback(locked(folder).release)
            store = held.enter_context(Store.open(folder))
            _check_unedited(folder / CONFIG_FILE, store)
            done = store.last_generation()
            config = with_change(store.config, done + 1, overrides)
            if generations is not None:
                config = load_config(config, {"generations": generations})
            if config.generations < done:
                raise InputError(f"{folder} already has {done} generations; the number to give is the new total")
            _check_fitness(config, fitness)
            store.set_config(config)
            return cls(folder, store, held, workers, fitness)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._held.close()
        # A first generation that fails, as with a faulty fitness function, leaves the folder free for a retry.
        if isinstance(error, Exception) and not self.evolution.totals.generations:
            for name in (*RUN_FILES, ".lock"):
                (self.folder / name).unlink(missing_ok=True)

    def complete(self, observer: Observer | None = None) -> Summary:
        """Evolve to the end. On Ctrl-C or SIGTERM, save all and raise `Interrupted`."""
        with stop_requests() as stop:
            try:
                while not self.evolution.end:
                    rows = self.step()
                    if observer:
                        observer(self, rows)
                    if stop.is_set():
                        break
            except Exception:
                if self.evolution.whole:
                    self.checkpoint()
                raise
            summary = self.finish()
        if stop.is_set():
            raise Interrupted(summary)
        return summary

    def step(self) -> list[Row]:
        """One generation, and a checkpoint if one is due."""
        rows = self.evolution.step()
        if self._count_time() - self._saved_at >= self._pause:
            self.checkpoint()
        return rows

    def change(self, overrides: Overrides) -> None:
        """Change settings from the next generation on, and record that in `config.yaml`."""
        self.store.set_config(with_change(self.store.config, self.evolution.totals.generations + 1, overrides))
        self.evolution.adopt_settings()
        self.checkpoint()
        self._save_config()

    def checkpoint(self) -> None:
        began = self._count_time()
        self.evolution.checkpoint()
        with (self.folder / HISTORY_FILE).open("a", encoding="utf-8", newline="") as file:
            file.write(csv_text(self.store.history(self._written), header=not self._written))
        self._written, self._saved_at = self.evolution.totals.generations, time.perf_counter()
        # A huge population would otherwise spend most of its time being saved.
        self._pause = max(CHECKPOINT_SECONDS, 10 * (self._saved_at - began))

    def finish(self) -> Summary:
        """Checkpoint, then choose and write the champion. It needs at least one generation."""
        self.checkpoint()
        champion, ticks = self.evolution.crown()
        write_whole(self.folder / CHAMPION_FILE, champion.to_json())
        self._count_time()
        totals, stopped = self.evolution.totals, self.evolution.end or "interrupted"
        counts = totals.generations, totals.evaluations, totals.ticks + ticks, totals.seconds
        return Summary(self.folder, self.store.config.seed or 0, stopped, *counts, champion)

    def _save_config(self) -> None:
        text = config_text(self.store.config)
        # Every text that was ever ours, since a crash may leave an earlier one in the file.
        self.store.set_fact("config texts", sorted({*(self.store.fact("config texts") or ()), _checksum(text)}))
        self.store.commit()
        write_whole(self.folder / CONFIG_FILE, text)

    def _count_time(self) -> float:
        now = time.perf_counter()
        self.evolution.totals.seconds += now - self._clock
        self._clock = now
        return now


def evolve(
    task: TaskLike,
    overrides: Overrides = (),
    *,
    seed: int | None = None,
    generations: int | None = None,
    workers: int | None = None,
    out: PathLike | None = None,
    start_from: ChampionLike | None = None,
    fitness: BoutFitness | None = None,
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


def resume(
    folder: PathLike,
    overrides: Overrides = (),
    *,
    generations: int | None = None,
    workers: int | None = None,
    fitness: BoutFitness | None = None,
    observer: Observer | None = None,
) -> Summary:
    """Go on from a run's last checkpoint, exactly as if it had never stopped."""
    with Run.open(folder, overrides, generations=generations, workers=workers, fitness=fitness) as run:
        return run.complete(observer)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _check_unedited(path: Path, store: Store) -> None:
    if path.exists() and _checksum(path.read_text("utf-8", "replace")) not in (store.fact("config texts") or ()):
        raise InputError(
            f"{path} was edited, but a run takes changes only as `neatarena resume RUN KEY=VALUE`; "
            "rename or delete that file to go on"
        )


def _check_fitness(config: Config, fitness: BoutFitness | None) -> None:
    if config.custom_fitness and not fitness:
        raise InputError("this run selects by a Python function; pass it to lab.evolve or lab.resume as `fitness`")
    if fitness and not config.custom_fitness:
        raise InputError("this run began without a fitness function, so it cannot take one")


_compiled: set[tuple[object, ...]] = set()


def compile_for(config: Config) -> None:
    """A tiny generation compiles, or loads, all that a run will call, so that its clock counts work alone."""
    needs = (
        config.problem == "xor",
        config.species.grouping,
        config.freeze.plateau is None and config.freeze.generation is None,
    )
    if needs not in _compiled:
        fitness, champion = (
            config.fitness.model_copy(update={"trials": 1}),
            config.champion.model_copy(update={"validation_trials": 1}),
        )
        freeze = config.freeze if needs[-1] else config.freeze.model_copy(update={"generation": 1, "steps": 1})
        tiny = config.model_copy(
            update={"population": 2, "freeze": freeze, "changes": (), "fitness": fitness, "champion": champion}
        )
        with Store.create(None, tiny) as store:
            Evolution(store, workers=1).step()
        _compiled.add(needs)
