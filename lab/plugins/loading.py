"""Running the Python files that define plug-ins.

Only the user asks for that: by `--plugin`, by `NEATARENA_PLUGINS`, or by installing a package. No config, champion or
other file that neatarena opens can. Without plug-ins, nothing heavy is imported here.
"""

import logging
import os
import re
import sys
import threading
from contextvars import ContextVar
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from ..errors import InputError

VARIABLE = "NEATARENA_PLUGINS"
ENTRY_POINT_GROUP = "neatarena.plugins"

log = logging.getLogger(__name__)
_installed_are_loaded = threading.Event()
_defined_in_file: ContextVar[dict[tuple[str, str, str], str] | None] = ContextVar("defined_in_file", default=None)


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run a Python file that defines plug-ins, as `--plugin FILE` does. Importing the file yourself does the same.

    The file can import other files from its folder. Raises InputError if it is missing or raises an exception.
    """
    from ...neat import plugins
    from ...neat.user_code import failing_line, read_sources, summary

    load_installed()
    file = Path(path).expanduser().absolute()
    if not file.is_file() or file.suffix.lower() != ".py":
        raise InputError(f"the plug-in {path} {'is not a .py file' if file.exists() else 'does not exist'}")
    # Its own name could be that of a module in use, such as random.py.
    module = ModuleType("neatarena_plugin_" + re.sub(r"\W", "_", file.stem))
    module.__file__, sys.modules[module.__name__] = str(file), module
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    before = {plugin.label: plugin for plugin in plugins.loaded()}
    token = _defined_in_file.set({})
    try:
        exec(compile(file.read_bytes(), str(file), "exec", dont_inherit=True), vars(module))
    except SyntaxError as error:
        raise InputError(f"{error.filename or file}, line {error.lineno or 1}: SyntaxError: {error.msg}") from error
    except InputError as error:
        raise InputError(f"{failing_line(error) or file}: {error}") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"{failing_line(error) or file}: {summary(error)}") from error
    finally:
        _defined_in_file.reset(token)
    for plugin in plugins.loaded():
        read_sources(plugin.code)
        if (earlier := before.get(plugin.label)) and earlier.file != plugin.file:
            log.warning("%s defines %s again, which replaces that of %s.", plugin.file, plugin, earlier.file)


def check_not_repeated(kind: str, name: str) -> None:
    """A notebook may define a name again, but in one file the first definition would be lost without a word."""
    from ...neat.user_code import calling_line

    if (defined := _defined_in_file.get()) is not None:
        file, _, line = (calling_line() or "").rpartition(", line ")
        if (first := defined.setdefault((file, kind, name), line)) != line:
            raise InputError(f"the {kind} {name} is already defined in line {first}; rename one of them")


def load_installed() -> None:
    """Load, once, the plug-ins of installed packages and then the files that `NEATARENA_PLUGINS` lists."""
    if _installed_are_loaded.is_set():
        return
    _installed_are_loaded.set()
    for point in entry_points(group=ENTRY_POINT_GROUP):
        try:
            point.load()
        except Exception as error:
            # One broken package must not stop the commands that do not need it.
            log.warning("The installed plug-in %s could not be loaded: %r", point.value, error)
    for path in filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)):
        try:
            load_plugin(path)
        except InputError as error:
            _installed_are_loaded.clear()
            raise InputError(f"{error} (from {VARIABLE})") from error


def skip_installed() -> None:
    """For a process that is sent its plug-ins, which the files must not replace."""
    _installed_are_loaded.set()
