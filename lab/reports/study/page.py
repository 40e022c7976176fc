"""The report of a study: a section for each experiment."""

from pathlib import Path
from typing import Any

import numpy as np

from ...analysis.matchups import matchup
from ...config.write import config_text
from ...exports.drawing import as_svg
from ...io.csv import csv_text
from ...runs.store import Row
from ...studies.engine import engine_name
from ...studies.jobs import CROSS_PLAY_TRIALS
from ...studies.plan import Plan
from ...studies.results import RUNS_FILE, runs_csv
from ...studies.store import StudyStore
from .. import arena_figures
from ..numerals import numeral
from ..page import Page
from . import figures as study_figures
from . import tables as study_tables
from .comparisons import ALL_PAIRS_UP_TO, compare, findings
from .measures import MEASURES
from .samples import Samples


def write_study_page(page: Page, folder: Path) -> tuple[dict[str, list[str]], list[Row]]:
    """Returns the findings, and the comparisons behind them."""
    with StudyStore(folder) as store:
        plan = store.plan()
        sections = [_section(page, plan, store, index) for index in range(len(plan.experiments))]
        files = {RUNS_FILE: page.attach(RUNS_FILE, runs_csv(plan, store))}
    rows = [{"task": each["experiment"].name} | comparison.row() for each in sections for comparison in each["tests"]]
    if rows:
        files["comparisons.csv"] = page.attach("comparisons.csv", csv_text(rows))
    page.write(
        "study.html.jinja",
        title=plan.title,
        plan=plan,
        sections=sections,
        files=files,
        finished=sum(section["finished"] for section in sections),
        engines=sorted(set().union(*(section["engines"] for section in sections))),
        all_pairs_up_to=ALL_PAIRS_UP_TO,
        cross_play_trials=CROSS_PLAY_TRIALS,
        most_dots=study_figures.MOST_DOTS,
    )
    sentences = {each["experiment"].name: [": ".join(finding) for finding in each["findings"]] for each in sections}
    return sentences, rows


def _section(page: Page, plan: Plan, store: StudyStore, index: int) -> dict[str, Any]:
    experiment = plan.experiments[index]
    samples, config = Samples(plan, store, experiment), experiment.arms[0].final_config
    prefix, tested = f"{index + 1} {experiment.name[:60]}", config.task.for_testing()
    tests, finished, drawings = compare(samples), sum(samples.counts), {}
    if finished:
        drawings = {"curves": study_figures.curves(samples), "sizes": study_figures.fitness_against_size(samples)}
    if tests:
        drawings["effects"] = study_figures.effects(tests)
    if samples.has("cross_play"):
        drawings["cross-play"] = study_figures.cross_play(samples)
    if (scenario := config.task.scenario) and scenario.arena.lights.positions:
        drawings["arena"] = arena_figures.fixed_lights(scenario.arena)
    return {
        "experiment": experiment,
        "finished": finished,
        "engines": samples.engines,
        "failures": samples.failures,
        "config": config,
        "key": scenario and arena_figures.key_to(scenario),
        "same_task": all(arm.final_config.task.for_testing().scores_like(tested) for arm in experiment.arms),
        "same_engine": samples.engines == {engine_name()},
        "tests": tests,
        "findings": findings(tests),
        "pictures": {name: page.picture(f"{prefix} {name}", svg) for name, svg in drawings.items()},
        "means": study_tables.means(samples),
        "verdicts": study_tables.verdicts(tests),
        "more_seeds": study_tables.more_seeds(tests),
        "differences": study_tables.differences(experiment),
        "curves_file": page.attach(f"{prefix} curves.csv", study_tables.curves_csv(samples)),
        "arms": [
            _arm(page, store, samples, arm, f"{prefix} {arm + 1} {name[:30]}") for arm, name in enumerate(samples.names)
        ],
    }


def _arm(page: Page, store: StudyStore, samples: Samples, arm: int, prefix: str) -> dict[str, Any]:
    """An arm's config, and the champion of its best run."""
    config, scores = samples.experiment.arms[arm].config, samples.columns[samples.ranking_column][arm]
    card: dict[str, Any] = {"name": samples.names[arm], "config": page.attach(f"{prefix}.yaml", config_text(config))}
    if np.isnan(scores).all():
        return card | {"champion": None}
    best = int(np.nanargmax(scores))
    champion = store.champion(samples.numbers[arm], samples.seeds[best])
    bout = None
    # Another engine may drive this champion along a path that it never took.
    if config.task.scenario and samples.engines == {engine_name()}:
        match = matchup(champion)
        bout = match.bout(match.typical_trial())
    return card | {
        "champion": champion,
        "score": f"{MEASURES[samples.ranking_column].label}: {numeral(scores[best])}",
        "file": page.attach(f"{prefix}.json", champion.to_json()),
        "network": page.picture(f"{prefix} network", as_svg(champion)),
        "path": bout and page.picture(f"{prefix} path", arena_figures.paths(bout)),
    }
