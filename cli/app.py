"""The list of commands, and the conversion of their errors into a short message and an exit status."""

import io
import os
import sys
from typing import Annotated

import typer

from ..lab.errors import InputError
from . import configs, evaluation, evolution, export, refinement, study, tournament, viewer
from .options import Command

app = typer.Typer(
    help="Evolve robot brains with NEAT and neural pruning, and watch them.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("list")(configs.list_everything)
for command in (
    configs.init,
    configs.schema,
    evolution.evolve,
    evolution.resume,
    viewer.watch,
    viewer.replay,
    evaluation.evaluate,
    refinement.minimize,
    refinement.polish,
    export.export,
    tournament.tournament,
    study.study,
    study.report,
):
    app.command(cls=Command)(command)


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        from importlib.metadata import version as installed

        typer.echo(f"neatarena {installed('neatarena')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        viewer.gallery_or(context.get_help())


def main() -> None:
    # No matrix here is large, and BLAS's idle threads would spin on the cores that the workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe's encoding may lack the letters of a path
    try:
        app(prog_name="neatarena")
    except InputError as error:
        _fail(str(error), 2)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error), 1)
    except MemoryError:
        _fail("out of memory; try a smaller population or fewer trials", 1)


def _fail(message: str, status: int) -> None:
    typer.echo(f"error: {message}", err=True)
    sys.exit(status)
