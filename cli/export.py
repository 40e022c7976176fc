"""The command `export`."""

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
        typer.Option(
            metavar="FORMAT", help="One of neat-python, python, c, svg and dot. By default, the file's suffix decides."
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Save a champion's network as code or a picture.

    The code runs without neatarena. CHAMPION can also be a genome file that `genome.save` wrote.

    Example: neatarena export maze --out brain.py
    """
    with compilation_announced():
        typer.echo(f"Wrote {lab.export(champion, out, to, overwrite=force)}")
