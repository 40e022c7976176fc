"""The command `tournament`."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from .. import lab
from .options import Json, Workers
from .output import compilation_announced, print_json, print_table, progress_bar

_WIDEST_MATRIX = 24
_EXAMPLES = 3


def tournament(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The folder of a two-robot run.")],
    sample: Annotated[
        int, typer.Option(min=2, metavar="N", help="How many generations take part, evenly spaced over the run.")
    ] = 20,
    everyone: Annotated[bool, typer.Option("--all", help="Let every generation take part.")] = False,
    trials: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="How many bouts each pair plays.")] = 288,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Play a run's champions against each other.

    This shows whether the later generations of a two-robot run really beat the earlier ones.

    Example: neatarena tournament runs/duel-1
    """
    with compilation_announced(), progress_bar("Playing") as progress:
        result = lab.tournament(run, None if everyone else sample, trials, workers, progress)
    if as_json:
        names = ("strengths", "dominant", "clearly_dominant", "cycles", "forgetting", "margin")
        names += ("side_fitness",) if result.sides else ()
        return print_json(result.model_dump(exclude_none=True) | {name: getattr(result, name) for name in names})
    # Where the rules never name a winner, every share is a half.
    if len(result.generations) <= _WIDEST_MATRIX and not (result.sides and set(chain(*result.points)) == {0.5}):
        _print_matrix(result)
    if result.sides:
        typer.echo("Mean fitness against all of the other side's champions")
        return print_table({side: _progress(result.generations, each) for side, each in result.side_fitness.items()})
    strength, strongest = max(zip(result.strengths, result.generations, strict=True))
    clear = f"over {0.5 + result.margin:.0%} of the points in {result.trials:,} bouts"
    print_table(
        {
            "Strongest": f"generation {strongest}, with {strength:.0%} of the points",
            "Dominance": _levels(result.dominant),
            "By clear wins": _levels(result.clearly_dominant),
            "Cycles": _some([f"{a} beats {b} beats {c} beats {a}" for a, b, c in result.cycles]),
            "Forgetting": _some([f"{later} loses to {earlier}" for later, earlier in result.forgetting]),
            "Clear win": clear if result.margin < 0.5 else "with so few trials, any win could be chance",
        }
    )


def _print_matrix(result: "lab.Tournament") -> None:
    width = max(4, len(str(result.generations[-1])) + 1)
    own, rivals = (f" of {side}" for side in result.sides) if result.sides else ("", "")
    typer.echo(f"The percentage of the points that the row's generation{own} wins against the column's{rivals}")
    typer.secho("".join(f"{name:>{width}}" for name in ("", *result.generations)), bold=True)
    for generation, row in zip(result.generations, result.points, strict=True):
        cells = [typer.style(f"{generation:>{width}}", bold=True)]
        for rival, share in zip(result.generations, row, strict=True):
            colour = None if abs(share - 0.5) <= result.margin else "cyan" if share > 0.5 else "yellow"
            cells.append(
                typer.style(
                    f"{'·' if rival == generation and not result.sides else round(100 * share):>{width}}", fg=colour
                )
            )
        typer.echo("".join(cells))
    typer.echo()


def _progress(generations: Sequence[int], fitness: list[float]) -> str:
    best = fitness.index(max(fitness))
    first, last, highest = (f"{fitness[at]:.3f} in generation {generations[at]}" for at in (0, -1, best))
    return f"from {first} to {last}; the highest is {highest}"


def _levels(generations: Sequence[int]) -> str:
    return f"level {len(generations)}, by generations {', '.join(map(str, generations))}"


def _some(cases: Sequence[str]) -> str:
    more = f"; and {len(cases) - _EXAMPLES:,} more" if len(cases) > _EXAMPLES else ""
    return "; ".join(cases[:_EXAMPLES]) + more or "none"
