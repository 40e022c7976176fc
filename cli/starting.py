"""Commands for finding a starting point."""

import json
from pathlib import Path
from typing import Annotated

import typer

from .. import lab
from ..lab.catalogue import catalogue
from .options import Force, Json, TaskName
from .output import command_line, print_json, print_table


def list_everything(as_json: Json = False) -> None:
    """List the presets and all else that is built in."""
    kinds = catalogue()
    if as_json:
        return print_json(kinds)
    for kind, entries in kinds.items():
        typer.echo(kind.capitalize())
        print_table(entries, indent="  ")
        typer.echo()
    typer.echo(f"Try: {command_line('evolve', 'light-seeking')}")


def init(
    task: TaskName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The YAML file to write.")],
    force: Force = False,
) -> None:
    """Write a commented config to edit."""
    path = lab.init(task, out, overwrite=force)
    typer.echo(f"Wrote {path}. Edit it, then run: {command_line('evolve', path)}")


def schema(kind: Annotated[str, typer.Argument(metavar="[KIND]", help="config, arena or study.")] = "config") -> None:
    """Print a JSON Schema, for editors."""
    typer.echo(json.dumps(lab.schema(kind.lower()), indent=2))
