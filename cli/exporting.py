"""The command that takes a brain out of neatarena."""

from pathlib import Path
from typing import Annotated

import typer

from .. import lab
from .options import ChampionName, Force
from .output import compilation_announced


def export(
    champion: ChampionName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")],
    to: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help="neat-python, python, c, svg or dot; by default, as the suffix says."),
    ] = None,
    force: Force = False,
) -> None:
    """Write a champion's network as code, JSON or a picture."""
    with compilation_announced():
        typer.echo(f"Wrote {lab.export(champion, out, to, overwrite=force)}")
