"""The jobs that a study still needs. They are made one at a time, so that memory stays flat."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..plugins.sending import packed
from .jobs import CrossPlayJob, Job, RetestJob, RunJob
from .plan import Plan
from .store import StudyStore, retest_key


def pending_runs(plan: Plan, store: StudyStore) -> Iterator[RunJob]:
    """All arms advance together, so a study that is stopped early can be read, and its pace is steady."""
    firsts: dict[int, tuple[RunJob, range]] = {}
    plugins = packed(plan.used_plugins)
    for experiment in sorted(plan.experiments, key=lambda experiment: -experiment.seeds):
        for arm, number in zip(experiment.arms, store.numbers_of(experiment), strict=True):
            job = RunJob(f"{experiment.name}, {arm.name}", number, plan.first_seed, arm.config.as_data(), plugins)
            firsts.setdefault(number, (job, plan.seeds_of(experiment)))

    def series(first: RunJob, seeds: range) -> Iterator[tuple[float, RunJob]]:
        for index, seed in enumerate(seeds):
            if not store.has_run(first.number, seed):
                yield index / len(seeds), replace(first, seed=seed)

    merged = heapq.merge(*(series(*first) for first in firsts.values()), key=lambda pair: pair[0])
    return (job for _, job in merged)


def pending_retests(plan: Plan, store: StudyStore) -> Iterator[RetestJob]:
    plugins, wanted = packed(plan.used_plugins), {}
    for experiment in sorted(plan.experiments, key=lambda experiment: -experiment.seeds):
        for arm, number in zip(experiment.arms, store.numbers_of(experiment), strict=True):
            for name, retest in store.retest_numbers(arm).items():
                label = f"{experiment.name}, {arm.name}, {name}"
                wanted.setdefault((number, retest), (label, arm.retests[name].as_data(), plan.seeds_of(experiment)))
    for (number, retest), (label, settings, seeds) in wanted.items():
        for seed in seeds:
            if (figures := store.figures(number, seed)) and retest_key("fitness", retest) not in figures:
                yield RetestJob(label, number, seed, retest, settings, store.champion(number, seed).to_json(), plugins)


def pending_cross_play(plan: Plan, store: StudyStore) -> Iterator[CrossPlayJob]:
    """Champions meet those of the same seed only, which keeps the seeds independent of each other."""
    plugins = packed(plan.used_plugins)
    for experiment in plan.experiments:
        if not experiment.has_cross_play:
            continue
        numbers, settings = store.numbers_of(experiment), experiment.arms[0].final_config.as_data()
        for seed in plan.seeds_of(experiment):
            entrants = store.entrants(numbers, seed)
            finished = {arm: number for arm, number in enumerate(entrants) if number is not None}
            if len(finished) > 1 and store.points(entrants, seed) is None:
                champions = {arm: store.champion(number, seed).to_json() for arm, number in finished.items()}
                yield CrossPlayJob(f"{experiment.name}, cross-play", entrants, seed, settings, champions, plugins)


STAGES: dict[str, Callable[[Plan, StudyStore], Iterator[Job]]] = {
    "runs": pending_runs,
    "retests": pending_retests,
    "cross-play": pending_cross_play,
}
