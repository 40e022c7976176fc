"""The report of one run."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from ....arenas import Arena
from ....neat import Examples
from ...analysis.evaluation import evaluate
from ...analysis.matchups import matchup
from ...analysis.tournaments import read_tournament, tournament
from ...champions.file import Champion
from ...config.load import as_of, plugins_of
from ...config.write import config_text
from ...errors import InputError
from ...exports.drawing import as_svg
from ...io.csv import csv_text
from ...problems.fitness_function import BoutFitness
from ...runs.constant_fitness import why_nothing_was_learnt
from ...runs.reader import RunReader
from .. import arena_figures
from ..drawing import thinned
from ..numerals import numeral
from ..page import Page, Table
from . import figures as run_figures
from .diversity import diversity_section
from .findings import about_champion, about_tests, against_script, progress_in, progress_of_sides

_MOST_CASES = 64
_MOST_ARENAS = 8
"""Of those for training, and of those for testing."""
_ARENA_TRIALS = 200


def write_run_page(page: Page, folder: Path, fitness: BoutFitness | None) -> dict[str, list[str]]:
    """Returns the findings."""
    with RunReader(folder, fitness) as run:
        history, config = run.history(), run.config
        if not history:
            raise InputError(f"{folder} has no generation yet; continue it with `neatarena resume`")
        if fitness and not config.custom_fitness:
            raise InputError(f"{folder} was evolved without a fitness function, so its report cannot take one")
        folder, champion, learnt_nothing = run.folder, run.champion(), why_nothing_was_learnt(run.store)
        populations = [_population(page, run, history, side) for side in range(history[-1]["population"] + 1)]
        archives = [run.archive(side) for side in range(len(populations))]
    task, last = champion.task, history[-1]["generation"]
    findings = [learnt_nothing] if learnt_nothing else []
    files = {"history.csv": page.attach("history.csv", csv_text(history))}
    champions = [_champion(page, each, last, fitness, findings, files) for each in (champion, champion.rival) if each]
    for side, archive in enumerate(archives):
        if archive:
            name = f" {'AB'[side]}" if len(archives) > 1 else ""
            populations[side]["diversity"] = diversity_section(page, archive, task, name, findings, files)
    played = None
    if task.populations == 2 and last > 1:
        if config.custom_fitness and not (fitness or read_tournament(folder)):
            findings.append("No tournament was played, since it needs the fitness function. Pass that to lab.report.")
        else:
            played = _tournament(page, folder, fitness, findings, files)
    page.write(
        "run.html.jinja",
        title=folder.resolve().name,
        config=as_of(config, last),
        settings=config_text(config),
        champion=champion,
        champions=champions,
        truth=_truth_table(champion, task.examples) if task.examples else None,
        populations=populations,
        plugins=[plugin.label for plugin in plugins_of(config) if plugin.kind != "environment"],
        tournament=played,
        findings=findings,
        files=files,
    )
    return {folder.resolve().name: findings}


def _champion(
    page: Page, champion: Champion, last: int, fitness: BoutFitness | None, findings: list[str], files: dict[str, str]
) -> dict[str, Any]:
    findings += about_champion(champion, last)
    return {
        "champion": champion,
        "network": page.picture(_named("network", champion), as_svg(champion)),
        "drivers": _comparison_with_scripts(page, champion, fitness, findings, files)
        if champion.task.scenario
        else None,
    }


def _named(name: str, champion: Champion) -> str:
    """The name of a file, which differs for each side that has a champion."""
    return f"{champion.side}-{name}" if champion.side else name


def _population(page: Page, run: RunReader, history: list[dict[str, Any]], side: int) -> dict[str, Any]:
    rows = [row for row in history if row["population"] == side]
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    figures = {"curves": run_figures.curves(columns)}
    if columns["species"].max() > 1:
        all_species = [living for _, population, living in run.store.species() if population == side][: len(rows)]
        figures["species"] = run_figures.species([all_species[at] for at in thinned(len(rows))], len(rows))
    return {name: page.picture(f"{name} {side + 1}", svg) for name, svg in figures.items()}


def _truth_table(champion: Champion, examples: Examples) -> Table:
    task, given = champion.task, np.hstack([examples.inputs, examples.targets]).tolist()
    cases = list(zip(given, champion.genome.predict(examples.inputs).tolist(), strict=True))[:_MOST_CASES]
    rows = [
        [*(f"{value:g}" for value in values), *(f"{output:.3f}" for output in outputs)] for values, outputs in cases
    ]
    outputs = ["Output"] if len(task.output_names) == 1 else [f"Output for {name}" for name in task.output_names]
    return Table([*task.input_names, *task.output_names, *outputs], rows, words=0)


def _comparison_with_scripts(
    page: Page, champion: Champion, fitness: BoutFitness | None, findings: list[str], files: dict[str, str]
) -> dict[str, Any]:
    """Alone, each driver plays the champion's test trials. In a contest, the champion plays each script."""
    task, seed, trials = champion.task, champion.score.seed, champion.score.trials
    scripts, scenario = task.reference_drivers, task.scenario
    assert scenario
    entries: dict[str, Any]
    if task.default_opponent:
        entries = {f"champion against {script}": (champion, script) for script in scripts}
    else:
        entries = {"champion": (champion, None)} | {script: (script, None) for script in scripts}
    if rival := champion.rival:
        entries[f"champion against the champion of {rival.side}"] = champion, rival
    scores = {name: evaluate(player, task, vs, trials, seed, fitness=fitness) for name, (player, vs) in entries.items()}
    if not champion.side:
        findings += [against_script(script, scores, not task.counts_lights) for script in scripts]
    findings += about_tests(champion, scores, fitness)
    matches = {name: matchup(player, task, vs, trials, seed) for name, (player, vs) in entries.items()}
    # Alone, all drivers are shown on one trial. Against each script, the champion has a typical one of its own.
    shown = {name: matches.get("champion", match).typical_trial() for name, match in matches.items()}
    rows: list[dict[str, Any]] = [{"driver": name} | vars(score) for name, score in scores.items()]
    columns = ["driver", "fitness", "lights", "lights_error", "ticks", "stalls", "spinning", "idle"]
    if rows[0]["success"] is not None:
        columns.insert(2, "success")
    if fitness:
        columns.insert(2, "custom_fitness")
    if task.default_opponent:
        columns += ["wins", "draws", "losses", "forced_stalls"]
    files[_named("drivers.csv", champion)] = page.attach(_named("drivers.csv", champion), csv_text(rows, columns))
    columns.remove("lights_error")
    if not rows[0]["lights_in_arena"]:
        columns.remove("lights")
    cells = [
        [f"{row[name]}" if isinstance(row[name], str | int) else numeral(row[name]) for name in columns] for row in rows
    ]
    return {
        "table": Table([name.replace("_", " ").capitalize() for name in columns], cells),
        "paths": {
            name: page.picture(_named(f"path {name}", champion), arena_figures.paths(match.bout(shown[name])))
            for name, match in matches.items()
        },
        "key": arena_figures.key_to(scenario),
        **_each_arena(page, champion, scenario.arena),
    }


def _each_arena(page: Page, champion: Champion, arena: Arena) -> dict[str, Any]:
    """If the task has several, how the champion does in each."""
    kinds = {"Training arena": arena.layouts, "Test arena": arena.for_testing().layouts if arena.test_variants else ()}
    named = {f"{kind} {at + 1}": each for kind in kinds for at, each in enumerate(kinds[kind][:_MOST_ARENAS])}
    cards, trials = {}, min(champion.score.trials, _ARENA_TRIALS)
    for name, layout in named.items() if len(named) > 1 else ():
        task = champion.task.model_copy(update={"arena": layout})
        result, match = evaluate(champion, task, trials=trials), matchup(champion, task, trials=trials)
        picture = page.picture(_named(name, champion), arena_figures.paths(match.bout(match.typical_trial())))
        success = "" if result.success is None else f", success {result.success:.0%}"
        cards[name] = picture, f"Fitness {numeral(result.fitness)}{success}"
    return {"arenas": cards, "arena_trials": trials, "arenas_left_out": sum(map(len, kinds.values())) > len(named)}


def _tournament(
    page: Page, folder: Path, fitness: BoutFitness | None, findings: list[str], files: dict[str, str]
) -> dict[str, Any]:
    result = read_tournament(folder) or tournament(folder, save=os.access(folder, os.W_OK), fitness=fitness)
    findings += progress_of_sides(result) if result.sides else [progress_in(result)]
    tables = result.fitness
    rows = (
        {"generation": generation, "against": rival, "points": result.points[row][column]}
        | ({"fitness": tables[0][row][column], "rival_fitness": tables[1][column][row]} if tables else {})
        for row, generation in enumerate(result.generations)
        for column, rival in enumerate(result.generations)
    )
    files["tournament.csv"] = page.attach("tournament.csv", csv_text(rows))
    svg = run_figures.tournament_of_sides(result) if result.sides else run_figures.tournament(result)
    return {"picture": page.picture("tournament", svg), "result": result}
