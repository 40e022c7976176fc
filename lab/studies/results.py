"""A study's results, read a seed at a time, and `runs.csv`."""

import itertools
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from ..io.csv import csv_text
from ..runs.store import Row
from .plan import RETESTED, Experiment, Plan, retest_column
from .store import Points, StudyStore, retest_key

RUNS_FILE = "runs.csv"
_WHEN_SOLVED = ("solved_generation", "solved_hidden", "solved_added_links")
_OF_THE_RIVAL = ("rival_fitness", "rival_hidden", "rival_links")
COLUMNS = (
    *("fitness", "hidden", "links", "added_links", "cross_play", "lights", "spinning", "idle", "forced_stalls"),
    *("champion_generation", "generations", "evaluations", "last_fitness", "last_hidden", "last_added_links"),
    *("solved", *_WHEN_SOLVED),
    *("success", *_OF_THE_RIVAL, "evaluations_to_solve"),
)


class SeedResults(NamedTuple):
    seed: int
    runs: list[Row | None]
    """The figures of each arm's run, if it has finished."""
    points: Points | None


def results_of(plan: Plan, store: StudyStore, experiment: Experiment) -> Iterator[SeedResults]:
    numbers, retests = store.numbers_of(experiment), [store.retest_numbers(arm) for arm in experiment.arms]
    for seed in plan.seeds_of(experiment):
        runs, points = [store.figures(number, seed) for number in numbers], None
        for run, own in ((run, own) for run, own in zip(runs, retests, strict=True) if run):
            if not run.get("solved"):
                run.update(dict.fromkeys(_WHEN_SOLVED))
            for (name, number), figure in itertools.product(own.items(), RETESTED):
                run[retest_column(figure, name)] = run.get(retest_key(figure, number))
        if experiment.has_cross_play:
            points = store.points(store.entrants(numbers, seed), seed)
        for run, shares in zip(runs, points or (), strict=False):
            if run:
                run["cross_play"] = round(fmean(share for share in shares if share is not None), 9)
        yield SeedResults(seed, runs, points)


def runs_csv(plan: Plan, store: StudyStore) -> str:
    """A row for each finished run. It holds no time, so equal studies give equal bytes."""
    grid = dict.fromkeys(key for experiment in plan.experiments for key in experiment.arms[0].point)
    # A grid over `generations` would otherwise share its column with the generations that were run.
    headings = {key: f"{key} (set)" if key in COLUMNS else key for key in grid}
    rows = (
        {"task": experiment.task, "arm": arm.name, "seed": seed}
        | {headings[key]: value for key, value in arm.point.items()}
        | run
        for experiment in plan.experiments
        for seed, runs, _ in results_of(plan, store, experiment)
        for arm, run in zip(experiment.arms, runs, strict=True)
        if run
    )
    retested = dict.fromkeys(column for experiment in plan.experiments for column in experiment.retest_columns)
    return csv_text(rows, ["task", "arm", "seed", *headings.values(), *COLUMNS, *retested])
