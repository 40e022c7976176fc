"""The commands `evolve` and `resume`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from .. import lab
from ..lab.io.paths import shortened
from .options import Generations, Json, Overrides, RunFolder, Seed, TaskName, Workers
from .output import (
    brain_size,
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
    print_json(
        {name: getattr(summary, name) for name in names}
        | {"fitness": champion.score.fitness, "lights": champion.score.lights}
        | {
            "hidden": champion.genome.hidden_count,
            "links": champion.genome.link_count,
            "run": str(shortened(summary.folder)),
        }
    )


def _print_summary(summary: "lab.Summary") -> None:
    champion, score, folder = summary.champion, summary.champion.score, shortened(summary.folder)
    reason = {
        "solved": f"the target fitness of {champion.task.fitness.target} was reached",
        "generations": "the last generation was reached",
        "interrupted": "interrupted, and saved",
    }[summary.stopped]
    result = f"fitness {score.fitness:.3f}"
    if (scenario := champion.task.scenario) and scenario.arena.lights.total:
        result += f", {score.lights:.2f} lights"
    if champion.task.has_trials:
        result += f" on {counted(score.trials, 'new trial')}"
    if score.opponent:
        result += f" against {score.opponent}"
    if (target := champion.task.fitness.target) is not None and summary.stopped != "solved":
        result += f"; it {'reaches' if summary.solved else 'does not reach'} the target of {target}"
    rows = {
        "Stopped": f"{reason} ({counted(summary.generations, 'generation')}, {summary.seconds:.1f} s)",
        "Champion": result,
        "Brain": f"{brain_size(champion.genome.hidden_count, champion.genome.link_count)}, "
        f"from generation {champion.origin.generation}",
        "Watch it": command_line("replay", folder),
    }
    if summary.stopped == "interrupted":
        rows["Go on"] = command_line("resume", folder)
    if summary.stopped == "solved":
        rows["Go on"] = command_line("resume", folder, "stop_when_solved=false")
    print_table(rows)
