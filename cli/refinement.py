"""The commands `minimize` and `polish`, which make a new champion from an existing one."""

from pathlib import Path
from typing import Annotated

import typer

from .. import lab
from .options import ChampionName, Force, Json, Seed, Workers
from .output import (
    brain_size,
    champion_figures,
    command_line,
    compilation_announced,
    print_json,
    print_table,
    progress_bar,
)

Out = Annotated[Path, typer.Option(metavar="FILE", help="The champion file to write.")]

_BAR = 30


def minimize(
    champion: ChampionName,
    out: Out,
    tolerance: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of its fitness that it may lose: 0.05 means 5%.")
    ] = 0.005,
    seed: Seed = None,
    workers: Workers = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Make a champion's network smaller.

    This removes nodes and links for as long as the fitness stays within the tolerance, and writes the result to a new
    file.

    Example: neatarena minimize maze --out small.json
    """
    _unused_path(out, force)
    with compilation_announced(), progress_bar("Cutting") as progress:
        result = lab.minimize(champion, tolerance, seed or 0, workers, progress)
    result.after.save(out, force)
    if not as_json:
        _print_curve(result)
    _report(result, out, as_json)


def polish(
    champion: ChampionName,
    out: Out,
    steps: Annotated[
        int, typer.Option(min=10, metavar="N", help="How many steps of gradient descent or CMA-ES to take.")
    ] = 200,
    seed: Seed = None,
    workers: Workers = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Improve a champion's weights.

    The nodes and links stay as they are, and the result is written to a new file. A table of examples is polished by
    gradient descent, and a robot by the search method CMA-ES.

    Example: neatarena polish maze --out better.json
    """
    _unused_path(out, force)
    with compilation_announced(), progress_bar("Polishing") as progress:
        result = lab.polish(champion, steps, seed or 0, workers, progress)
    result.after.save(out, force)
    _report(result, out, as_json)


def _unused_path(out: Path, force: bool) -> Path:
    from ..lab.io.files import unused_path

    return unused_path(out, force)


def _print_curve(result: "lab.Refinement") -> None:
    values = [point.fitness for point in result.curve]
    bottom = min(0, *values)
    span = max(max(values) - bottom, 1e-9)
    kept = [point for point in result.curve if point.as_fit][-1]
    typer.secho("hidden  links  fitness on the trials that judged the cuts", bold=True)
    for point in result.curve:
        bar = ("#" if point.as_fit else "-") * round(_BAR * (point.fitness - bottom) / span)
        typer.echo(f"{point.hidden:6} {point.links:6}  {point.fitness:7.3f}  {bar}{'  kept' if point is kept else ''}")
    typer.echo()


def _report(result: "lab.Refinement", out: Path, as_json: bool) -> None:
    if as_json:
        figures = champion_figures(result.after) | {"before": champion_figures(result.before)}
        curve = [point._asdict() for point in result.curve]
        return print_json(figures | ({"curve": curve} if curve else {"evaluations": result.evaluations}))
    rows = {}
    for name, champion in (("Before", result.before), ("After", result.after)):
        size = brain_size(champion.genome.hidden_count, champion.genome.link_count)
        rows[name] = f"fitness {champion.score.fitness:.4f}; {size}"
    if result.after.genome == result.before.genome:
        rows["After"] = "unchanged, since nothing better was found"
    print_table(rows | {"Watch it": command_line("replay", out)})
