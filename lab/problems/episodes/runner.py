"""Playing many episodes. Python code cannot use several cores in one process, so slow work goes to others."""

import itertools
import math
import pickle
import signal
import time
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from ....neat import Genome, Genomes
from ....neat.jit.compile import Array
from ....neat.plugins import Plugin
from ....simulator.batch import available_cores
from ...io.signals import sigint_blocked
from ...plugins.sending import packed, receive
from .recorded_genome import RecordedGenome, add_activity

WORTH_SENDING_SECONDS = 0.03
"""Less work than this is done sooner than it is sent."""
WORTH_STARTING_SECONDS = 2.0
"""The workers take about this long to start, so they are started only once there is more work than that."""
_IDLE_SECONDS = 20
_PARTS_FOR_A_WORKER = 4


class Episode(NamedTuple):
    fitness: float
    steps: int = 0


class HasEpisodes(Protocol):
    @property
    def used_plugins(self) -> list[Plugin]: ...

    def episode(self, genome: Genome, seed: int) -> Episode: ...


class _Job(NamedTuple):
    genome: Genome
    seed: int
    records_activity: bool


class _Outcome(NamedTuple):
    episode: Episode
    activity: Array | None
    seconds: float


class EpisodeRunner:
    """An episode depends only on its genome and its seed, so it makes no difference which process plays it."""

    _seconds_played: ClassVar[float] = 0.0
    """By all runners together, since they share the worker processes."""

    def __init__(self, problem: HasEpisodes, workers: int | None) -> None:
        self._problem, self._workers = problem, workers or available_cores()
        self._seconds_each = 0.0
        self._plugins: bytes | None = None
        self.steps = 0
        """In all of its episodes so far."""

    def play(self, genomes: Genomes, trials: Array, activity: Array | None = None) -> Array:
        """The fitness of each genome in each trial, as (genomes, trials). It also fills any `activity`."""
        seeds = [episode_seed(trial) for trial in trials.tolist()]
        jobs = [_Job(genome, seed, activity is not None) for genome in genomes[:] for seed in seeds]
        outcomes = self._outcomes_of(jobs)
        self.steps += sum(outcome.episode.steps for outcome in outcomes)
        starts = genomes.pool.node_starts
        for index, outcome in enumerate(outcomes):
            if activity is not None and outcome.activity is not None:
                genome = index // len(seeds)
                add_activity(activity[starts[genome] : starts[genome + 1]], outcome.activity)
        return np.reshape([outcome.episode.fitness for outcome in outcomes], (len(genomes), len(seeds)))

    def _outcomes_of(self, jobs: list[_Job]) -> list[_Outcome]:
        outcomes: list[_Outcome] = []
        while len(outcomes) < len(jobs):
            if self._is_worth_sending(len(jobs) - len(outcomes)):
                new = self._outcomes_from_workers(jobs[len(outcomes) :])
            else:
                new = [_outcome_of(self._problem, jobs[len(outcomes)])]
            seconds = sum(outcome.seconds for outcome in new)
            self._seconds_each += (seconds / len(new) - self._seconds_each) / (1 if not outcomes else 4)
            EpisodeRunner._seconds_played += seconds
            outcomes += new
        return outcomes

    def _is_worth_sending(self, count: int) -> bool:
        seconds = count * self._seconds_each
        is_long = seconds >= WORTH_SENDING_SECONDS and self._seconds_played + seconds >= WORTH_STARTING_SECONDS
        return self._workers > 1 and count > 1 and is_long

    def _outcomes_from_workers(self, jobs: list[_Job]) -> list[_Outcome]:
        # Unlike those of `multiprocessing`, its workers do not run the user's script again.
        from loky import get_reusable_executor

        if self._plugins is None:
            self._plugins = packed(self._problem.used_plugins)
        size = math.ceil(len(jobs) / (self._workers * _PARTS_FOR_A_WORKER))
        pool = get_reusable_executor(self._workers, timeout=_IDLE_SECONDS, initializer=_ignore_stop_requests)
        work = _Work(self._plugins, self._problem)
        try:
            with sigint_blocked():
                parts = [pool.submit(work.outcomes_of, jobs[at : at + size]) for at in range(0, len(jobs), size)]
            return list(itertools.chain.from_iterable(part.result() for part in parts))
        except BrokenExecutor:
            raise ChildProcessError("a worker died while it played an episode; try --workers 1 to see why") from None
        except BaseException:
            pool.shutdown(kill_workers=True)
            raise


class _Work:
    """The problem travels as bytes, since it can be unpickled only once its plug-ins have arrived."""

    def __init__(self, plugins: bytes, problem: HasEpisodes) -> None:
        self._plugins, self._problem = plugins, pickle.dumps(problem)

    def outcomes_of(self, jobs: Sequence[_Job]) -> list[_Outcome]:
        receive(self._plugins)
        problem = pickle.loads(self._problem)
        return [_outcome_of(problem, job) for job in jobs]


def episode_seed(trial: int) -> int:
    """Many libraries take no larger seed."""
    return trial % 2**31


def _outcome_of(problem: HasEpisodes, job: _Job) -> _Outcome:
    began = time.perf_counter()
    recorded = RecordedGenome(job.genome) if job.records_activity else None
    episode = problem.episode(recorded or job.genome, job.seed)
    return _Outcome(episode, recorded.activity if recorded else None, time.perf_counter() - began)


def _ignore_stop_requests() -> None:
    """The run finishes its generation after Ctrl-C, for which it needs its workers."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
