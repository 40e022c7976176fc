"""The commands `evolve` and `resume`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from .. import lab
from ..lab.io.paths import shortened
from .options import Generations, Json, Overrides, RunFolder, Seed, TaskName, Workers
from .output import (
    brain_size,
    champion_figures,
    command_line,
    compilation_announced,
    counted,
    print_json,
    print_table,
    resume_command_shown,
)


def evolve(
    task: TaskName,
    overrides: Overrides = None,
    seed: Seed = None,
    generations: Generations = None,
    workers: Workers = None,
    out: RunFolder = None,
    start_from: Annotated[
        str | None,
        typer.Option("--from", metavar="CHAMPION", help="Start from this champion and mutated copies of it."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Evolve a champion without a window.

    The run is saved in a folder as it goes. You can stop it with Ctrl-C, and continue it with `neatarena resume`.

    Example: neatarena evolve light-seeking population=200 --seed 1
    """
    _follow(
        partial(
            lab.evolve,
            task,
            overrides or (),
            seed=seed,
            generations=generations,
            workers=workers,
            out=out,
            start_from=start_from,
        ),
        as_json,
    )


def resume(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The folder of the run.")],
    overrides: Overrides = None,
    generations: Annotated[
        int | None, typer.Option(min=1, metavar="TOTAL", help="Stop at this generation, counting those that are done.")
    ] = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Continue a run that has stopped.

    Unless you change a setting, the result is exactly as if the run had never stopped.

    Example: neatarena resume runs/maze-1 --generations 500
    """
    _follow(partial(lab.resume, run, overrides or (), generations=generations, workers=workers), as_json)


def _follow(start: "Callable[..., lab.Summary]", as_json: bool) -> None:
    from .run_progress import Progress

    show = _print_figures if as_json else _print_summary
    try:
        with resume_command_shown("resume"), compilation_announced(), Progress() as progress:
            summary = start(observer=progress)
    except lab.Interrupted as interruption:
        show(interruption.summary)
        raise typer.Exit(130) from None
    show(summary)


def _print_figures(summary: "lab.Summary") -> None:
    champion = summary.champion
    names = (
        "generations",
        "evaluations",
        "ticks",
        "seconds",
        "solved",
        "stopped",
        "seed",
        "learnt_nothing",
        "outdated_files",
    )
    figures = {name: getattr(summary, name) for name in names} | _figures_of(champion)
    if champion.rival:
        figures["rival"] = _figures_of(champion.rival)
    print_json(figures | {"run": str(shortened(summary.folder))})


def _figures_of(champion: "lab.Champion") -> dict[str, Any]:
    return champion_figures(champion) | ({"side": champion.side} if champion.side else {})


def _score_in_words(champion: "lab.Champion") -> str:
    score, scenario = champion.score, champion.task.scenario
    words = f"fitness {score.fitness:.3f}"
    if scenario and scenario.arena.food:
        words += f", {score.lights:.2f} lights"
    if champion.task.has_trials:
        words += f" on {counted(score.trials, 'new trial')}"
    if scenario and scenario.arena.test_variants:
        words += " in the test arenas"
    return words + (f" against {score.opponent}" if score.opponent else "")


def _brain_in_words(champion: "lab.Champion") -> str:
    size = brain_size(champion.genome.hidden_count, champion.genome.link_count)
    return f"{size}, from generation {champion.origin.generation}"


def _print_summary(summary: "lab.Summary") -> None:
    champion, folder = summary.champion, shortened(summary.folder)
    reason = {
        "solved": f"the target fitness of {champion.task.fitness.target} was reached",
        "generations": "the last generation was reached",
        "interrupted": "interrupted, and saved",
    }[summary.stopped]
    result = _score_in_words(champion)
    if (target := champion.task.fitness.target) is not None and summary.stopped != "solved":
        result += f"; it {'reaches' if summary.solved else 'does not reach'} the target of {target}"
    rows = {
        "Stopped": f"{reason} ({counted(summary.generations, 'generation')}, {summary.seconds:.1f} s)",
    }
    if rival := champion.rival:
        rows[f"Side {champion.side}"] = f"{result}; {_brain_in_words(champion)}"
        rows[f"Side {rival.side}"] = f"{_score_in_words(rival)}; {_brain_in_words(rival)}"
        rows["Watch them"] = command_line("replay", folder, "--vs", folder)
    else:
        rows |= {"Champion": result, "Brain": _brain_in_words(champion), "Watch it": command_line("replay", folder)}
    if summary.stopped == "interrupted":
        rows["Go on"] = command_line("resume", folder)
    if summary.stopped == "solved":
        rows["Go on"] = command_line("resume", folder, "stop_when_solved=false")
    print_table(rows)
