"""The commands `list`, `init` and `schema`, which help to find or write a config."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from .. import lab
from ..lab.catalogue import catalogue
from .options import Force, Json, TaskName
from .output import command_line, print_json, print_table


def list_everything(as_json: Json = False) -> None:
    """List the built-in tasks, arenas and champions.

    The list also has the studies and the scripted drivers. Other commands accept any of these names. Any plug-ins that
    are loaded come last.
    """
    kinds = catalogue() | _plugins()
    if as_json:
        return print_json(kinds)
    for kind, entries in kinds.items():
        typer.echo(kind.capitalize())
        print_table(entries, indent="  ")
        typer.echo()
    typer.echo(f"Try: {command_line('evolve', 'light-seeking')}")


def _plugins() -> dict[str, dict[str, str]]:
    # Importing the registry takes a while, and it can hold a plug-in only if one has imported it already.
    registry = sys.modules.get("neatarena.neat.plugins")
    loaded = {plugin.label: plugin.place for plugin in registry.loaded()} if registry else {}
    return {"plug-ins": loaded} if loaded else {}


def init(
    task: TaskName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The YAML file to write.")],
    force: Force = False,
) -> None:
    """Write a task's settings to a file to edit.

    The file has a comment that explains each setting. Give it to `neatarena evolve` in place of a preset's name.
    """
    path = lab.init(task, out, overwrite=force)
    typer.echo(f"Wrote {path}. Edit it, then run: {command_line('evolve', path)}")


def schema(
    kind: Annotated[str, typer.Argument(metavar="[KIND]", help="The kind of file: config, arena or study.")] = "config",
) -> None:
    """Print the JSON Schema of a settings file.

    An editor can use the schema to complete and check the keys as you type.
    """
    typer.echo(json.dumps(lab.schema(kind.lower()), indent=2))
