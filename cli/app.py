"""The list of commands, and the conversion of their errors into a short message and an exit status."""

import io
import os
import sys
from typing import Annotated

import typer

from ..lab.errors import InputError, in_words
from . import configs, evaluation, evolution, export, plugins, refinement, study, tournament, viewer
from .options import Command

app = typer.Typer(
    help="Evolve robot brains with NEAT and neural pruning, and watch them.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("list")(plugins.with_plugin_option(configs.list_everything))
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
    app.command(cls=Command)(plugins.with_plugin_option(command))


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
    plugin_files: plugins.PluginFiles = None,
) -> None:
    if version:
        from importlib.metadata import version as installed

        typer.echo(f"neatarena {installed('neatarena')}")
        raise typer.Exit
    plugins.load(plugin_files)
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
    except ValueError as error:
        from ..neat import PluginError

        if not isinstance(error, PluginError):
            raise
        _fail("\n".join([str(error), *getattr(error, "__notes__", ())]), 2)
    except OSError as error:
        _fail(in_words(error), 1)
    except MemoryError:
        _fail("out of memory; try a smaller population or fewer trials", 1)


def _fail(message: str, status: int) -> None:
    typer.echo(f"error: {message}", err=True)
    sys.exit(status)
