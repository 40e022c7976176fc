"""Running a study to its end, or until it is stopped."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple, cast

from ..simulator.batch import available_cores
from .arguments import A_FUNCTION, AnyPath, MustBe, PositiveCount, checked
from .config.load import Overrides
from .errors import InputError
from .io.fallback_file import write_or_fall_back
from .io.files import PathLike
from .io.signals import stop_requests
from .reports import Report, report
from .runs.store import Row
from .runs.warm_up import compile_for
from .studies.engine import engine_name
from .studies.folder import locate, writing
from .studies.jobs import CrossPlayJob, Failure, Job, Outcome, RetestJob, RunJob
from .studies.local import LocalWorkers
from .studies.pending_jobs import STAGES
from .studies.plan import Plan
from .studies.results import RUNS_FILE, runs_csv
from .studies.store import Points, RunResult, StudyStore
from .studies.workers import Workers, log, run_jobs


class StudyProgress(NamedTuple):
    """How far a study has got. Its `observer` is given one at the start of each stage, and after each job."""

    stage: str
    """`"runs"`, then any `"retests"`, then in a contest `"cross-play"`, and last `"report"`."""
    done: int
    """How many jobs of this stage have ended in this call. A job is a run, a retest, or one seed's cross-play."""
    total: int
    """How many jobs this stage has in this call. Those that an earlier call finished are not counted."""
    seconds_left: float | None
    """An estimate of the time until this stage ends, or None before its first job has ended."""


@dataclass(frozen=True)
class StudySummary:
    """What `study` returns."""

    folder: Path
    """The study folder, as an absolute path."""
    runs: int
    """How many runs the whole study has: one for each seed of each arm of each task."""
    finished: int
    """How many of those have finished, in this call or an earlier one."""
    failed: int
    """How many jobs failed in this call. The next call tries them again."""
    seconds: float
    """How long this call took by the clock."""
    report: Report | None
    """The study's report, or None if the study was interrupted."""
    data: Path
    """The path of `runs.csv`, which has a row for each run. If another program had that open, it is a new file beside
    it.
    """


class StudyInterrupted(KeyboardInterrupt):
    """Raised by `study` when Ctrl-C or SIGTERM stops it. Every finished run has been saved.

    It is a `KeyboardInterrupt`. Pass the study's folder to `study` to continue.
    """

    def __init__(self, summary: StudySummary) -> None:
        self.summary = summary
        """The study so far, with its folder and its count of finished runs."""

    def __str__(self) -> str:
        summary = self.summary
        saved = f"{summary.finished:,} of {summary.runs:,} runs are saved"
        return f"{saved}; to continue, call lab.study on {summary.folder}"


Observer = Annotated[Callable[[StudyProgress], None], A_FUNCTION]
Address = Annotated[str, MustBe("a scheduler's address")]


@checked
def study(
    source: PathLike,
    overrides: Overrides = (),
    *,
    seeds: PositiveCount | None = None,
    out: AnyPath | None = None,
    workers: PositiveCount | None = None,
    cluster: Address | None = None,
    observer: Observer | None = None,
) -> StudySummary:
    """Compare settings over many seeds, write a report, and return a `StudySummary`.

    Each group of settings is called an arm. Runs that the study's folder already holds are not made again.

    - `source` is a built-in study's name, a study file, or the folder of a study to continue.
    - `overrides` gives settings for every run, as for `load_config`. A study folder takes none.
    - `seeds` is how many runs each arm has. With None, the study's own number is used.
    - `out` is the study folder. With None, it is `studies/NAME`, or `source` if that is a folder.
    - `workers` is how many runs are made at once, each in its own process. With None, there is one for each core.
    - `cluster` is the address of a Dask scheduler, such as `"tcp://HOST:8786"`, to use instead of `workers`.
    - `observer` is called with a `StudyProgress` as the work goes on.

    Raises InputError if the study file has a mistake, and `StudyInterrupted` after Ctrl-C. Each worker imports your
    script anew, so a script must call this under `if __name__ == "__main__":`.

    ```python
    if __name__ == "__main__":
        summary = lab.study("paper", seeds=10)
        print(summary.report.findings)
    ```
    """
    began, observer = time.perf_counter(), observer or (lambda progress: None)
    if cluster is not None and workers is not None:
        raise InputError("give either --workers or --cluster; a cluster has its own workers")
    plan, folder = locate(source, overrides, seeds, out)
    with _workers(plan, workers, cluster) as pool, writing(plan, folder) as store:
        with stop_requests() as stop:
            try:
                failed = _work(plan, store, pool, stop, observer)
            finally:
                data = write_or_fall_back(folder / RUNS_FILE, runs_csv(plan, store))
        finished = sum(
            store.has_run(number, seed)
            for experiment in plan.experiments
            for number in store.numbers_of(experiment)
            for seed in plan.seeds_of(experiment)
        )
        page = None
        if not stop.is_set():
            observer(StudyProgress("report", 0, 1, None))
            page = report(folder)
    summary = StudySummary(folder, plan.runs, finished, failed, time.perf_counter() - began, page, data)
    if stop.is_set():
        raise StudyInterrupted(summary)
    return summary


def _workers(plan: Plan, count: int | None, cluster: str | None) -> AbstractContextManager[Workers]:
    if cluster is not None:
        from .studies.cluster import ClusterWorkers

        return ClusterWorkers(cluster)
    # Compiling here spares every worker from doing so at once. If an arm cannot run, its runs will say why.
    for arm in (arm for experiment in plan.experiments for arm in experiment.arms):
        with suppress(ValueError):
            compile_for(arm.config)
    return LocalWorkers(count or available_cores())


def _work(plan: Plan, store: StudyStore, pool: Workers, stop: threading.Event, observer: Observer) -> int:
    """Returns how many jobs failed."""
    failed = 0
    for stage, pending in STAGES.items():
        if stop.is_set() or not (total := sum(1 for _ in pending(plan, store))):
            continue
        began = time.monotonic()
        observer(StudyProgress(stage, 0, total, None))
        for done, (job, outcome) in enumerate(run_jobs(pool, pending(plan, store), stop), 1):
            _save(store, job, outcome)
            if isinstance(outcome, Failure):
                failed += 1
            observer(StudyProgress(stage, done, total, (time.monotonic() - began) / done * max(total - done, 0)))
    return failed


def _save(store: StudyStore, job: Job, outcome: Outcome) -> None:
    if isinstance(outcome, Failure):
        log.warning("%s, seed %d failed: %s", job.label, job.seed, outcome.message)
        if isinstance(job, RunJob):
            store.add_failure(job.number, job.seed, outcome.message)
    elif isinstance(job, CrossPlayJob):
        store.add_points(job.entrants, job.seed, cast(Points, outcome))
    elif isinstance(job, RetestJob):
        store.add_retest(job.number, job.seed, job.retest, cast(Row, outcome))
    else:
        result = cast(RunResult, outcome)
        if result.figures["engine"] != engine_name():
            raise InputError("neatarena or pymunk was changed while this study ran; start it again in a new process")
        store.add_run(job.number, job.seed, result)
