"""The option `--plugin`, which every command has."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..lab.plugins.loading import load_installed, load_plugin

PluginFiles = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE", help="Run this Python file first, to load its plug-ins. You can repeat this."),
]

given_files: list[Path] = []
"""The files of the running command, which a command that it suggests needs too."""


def load(files: Sequence[Path] | None) -> None:
    load_installed()
    for file in files or ():
        load_plugin(file)
        given_files.append(file)


def with_plugin_option(command: Callable[..., None]) -> Callable[..., None]:
    """typer reads a command's options from its signature, so the new one is added to that."""

    @wraps(command)
    def loading_first(plugin_files: list[Path] | None = None, **arguments: Any) -> None:
        load(plugin_files)
        try:
            command(**arguments)
        finally:
            given_files.clear()

    signature = inspect.signature(command)
    option = inspect.Parameter("plugin_files", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=PluginFiles)
    vars(loading_first)["__signature__"] = signature.replace(parameters=[*signature.parameters.values(), option])
    loading_first.__annotations__ = command.__annotations__ | {option.name: PluginFiles}
    return loading_first
