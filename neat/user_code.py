"""Looking at a user's Python code: where it failed, and whether it has changed."""

import ast
import dis
import hashlib
import inspect
import site
import sysconfig
import textwrap
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from .files import PARSING

_PIECE = 2**20


def digest_of(value: Any, *, with_data: bool = False) -> str:
    """A hash of functions, classes and plain values, and of the helper functions and constants that they use.

    `with_data` adds the other lists, dicts, arrays and dataclasses that they read, as those were in the first hash.
    """
    return hashlib.sha256(_Describer(with_data).text(value).encode()).hexdigest()[:16]


def read_sources(code: Any) -> None:
    """Read its source now, since the file may be edited before a digest is needed."""
    for function in functions_of(code):
        _source(function)


def summary(error: BaseException) -> str:
    """An exception's type and message, on one line."""
    message = " ".join(str(error).split())
    return f"{type(error).__name__}: {message:.300}" if message else type(error).__name__


def failing_line(error: BaseException) -> str | None:
    """The file and the line of the user's own code that was running last when the exception was raised."""
    return _last_users_line(traceback.extract_tb(error.__traceback__))


def calling_line() -> str | None:
    """The file and the line of the user's own code that led to this call."""
    return _last_users_line(traceback.extract_stack())


def _last_users_line(stack: traceback.StackSummary) -> str | None:
    frames = [frame for frame in stack if is_users(frame.filename)]
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else None


def is_users(filename: str) -> bool:
    """False for the files of Python itself, of installed packages, and of neatarena."""
    packages = "neat", "arenas", "agents", "simulator", "lab", "viewer", "cli"
    ours = [Path(__file__).parents[1] / package for package in packages]
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    is_library = any(Path(filename).is_relative_to(folder) for folder in ours + libraries)
    return not (is_library or filename.startswith("<frozen") or filename.endswith(".pyx"))


def functions_of(code: Any) -> Iterator[FunctionType]:
    """The function itself, or the methods of a class or of an object's class."""
    code = inspect.unwrap(code)
    if isinstance(code, FunctionType):
        yield code
    elif isinstance(code, partial):
        yield from functions_of(code.func)
    elif inspect.ismethod(code):
        yield from functions_of(code.__func__)
    elif not _is_ours(code):
        own, *bases = (code if isinstance(code, type) else type(code)).__mro__
        for owner in [own, *(base for base in bases if base.__module__ == own.__module__)]:
            for member in vars(owner).values():
                function = member.fget if isinstance(member, property) else member
                if isinstance(member, (staticmethod, classmethod)):
                    function = member.__func__
                if isinstance(function, FunctionType) and function.__module__ == own.__module__:
                    yield function


class _Describer:
    """Gives text that changes when a value does. It is the same in every process, so it holds no addresses."""

    def __init__(self, with_data: bool) -> None:
        self._with_data = with_data
        self._seen: set[int] = set()

    def text(self, value: Any) -> str:
        if value is None or isinstance(value, (bool, int, float, complex, str, bytes)):
            return repr(value)
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            return f"{value.shape} {_array_digest(value)}"
        if isinstance(value, (np.ndarray, np.generic)):
            return self.text(value.tolist())
        if _is_ours(value):
            fields = getattr(value, "__dict__", {}).items()
            return self.text({name: each for name, each in fields if isinstance(each, np.ndarray) and name[0] != "_"})
        if isinstance(value, (tuple, list)):
            return f"[{', '.join(self.text(item) for item in value)}]"
        if isinstance(value, (set, frozenset)):
            return repr(sorted(self.text(item) for item in value))
        if isinstance(value, Mapping):
            return self.text(list(value.items()))
        if isinstance(value, partial):
            return self.text([value.func, value.args, value.keywords])
        if id(value) in self._seen or inspect.ismodule(value):
            return ""
        self._seen.add(id(value))
        if isinstance(value, FunctionType):
            return self._function(inspect.unwrap(value))
        if inspect.ismethod(value) and self._with_data:
            return self.text([value.__func__, _as_first_seen(value.__self__, "__self__", value.__self__)])
        return self._object(value)

    def _object(self, value: Any) -> str:
        attributes = {}
        for name, each in getattr(value, "__dict__", {}).items():
            if _is_constant(name, each):
                attributes[name] = each
            elif self._counts_as_data(name, each) and not isinstance(value, type):
                attributes[name] = _as_first_seen(value, name, each)
        return self.text([[self._function(function) for function in functions_of(value)], attributes])

    def _function(self, function: FunctionType) -> str:
        instructions = [each for code in _nested_code(function.__code__) for each in dis.get_instructions(code)]
        written = {each.argval for each in instructions if each.opname in ("STORE_GLOBAL", "STORE_DEREF")}
        used = {}
        for owner, name, value in _variables(function, instructions):
            if name in written:
                continue
            if _is_constant(name, value) or _is_helper(value, function):
                used.setdefault(name, []).append(value)
            elif self._counts_as_data(name, value):
                used.setdefault(name, []).append(_as_first_seen(owner, name, value))
        return self.text([_source(function), function.__defaults__, function.__kwdefaults__, sorted(used.items())])

    def _counts_as_data(self, name: str, value: Any) -> bool:
        is_data = isinstance(value, (list, dict, set, np.ndarray, SimpleNamespace)) or is_dataclass(value)
        return self._with_data and is_data and not name.startswith("_") and not isinstance(value, np.memmap)


def _array_digest(array: np.ndarray) -> str:
    digest = hashlib.sha256()
    # In pieces, since a copy of a large table as floats might not fit in memory.
    for start in range(0, array.size, _PIECE):
        digest.update(array.flat[start : start + _PIECE].astype("<f8").tobytes())
    return digest.hexdigest()


def _variables(function: FunctionType, instructions: list[dis.Instruction]) -> Iterator[tuple[Any, str, Any]]:
    """The owner, name and value of each outer variable that it reads, also as `helpers.GAIN` in a user's module."""
    names = function.__globals__
    read = sorted({each.argval for each in instructions if each.opname == "LOAD_GLOBAL"})
    found: list[tuple[Any, str, Any]] = [(names, name, names[name]) for name in read if name in names]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # a variable that has no value yet
            found.append((cell, name, cell.cell_contents))
    loaded = {each.argval for each in instructions if each.opname in ("LOAD_ATTR", "LOAD_METHOD")}
    attributes = sorted(loaded - {each.argval for each in instructions if each.opname == "STORE_ATTR"})
    opened = set()
    while found:
        owner, name, value = found.pop(0)
        if not inspect.ismodule(value):
            yield owner, name, value
        elif value not in opened and _is_users_module(value):
            opened.add(value)
            found += [(vars(value), each, vars(value)[each]) for each in attributes if each in vars(value)]


def _is_users_module(module: ModuleType) -> bool:
    file = vars(module).get("__file__") or next(iter(vars(module).get("__path__", ())), None)
    return file is not None and is_users(file)


_FIRST_SEEN: dict[tuple[int, str], tuple[Any, str]] = {}


def _as_first_seen(owner: Any, name: str, value: Any) -> str:
    """A digest of a variable that ignores later changes in place, since a plug-in may use it as a log or a cache."""
    key = id(owner), name
    if key not in _FIRST_SEEN or _FIRST_SEEN[key][0] is not value:
        _FIRST_SEEN[key] = value, ""  # for data that leads back to itself
        with suppress(RecursionError):
            _FIRST_SEEN[key] = value, digest_of(value, with_data=True)
    return _FIRST_SEEN[key][1]


def _is_constant(name: str, value: Any) -> bool:
    """A list or an array may be changed while a plug-in runs, so it is a constant only if its name is in capitals."""
    cannot_change = isinstance(value, (int, float, str, tuple, np.generic)) or _is_ours(value)
    return not name.startswith("__") and (name.isupper() or cannot_change)


def _is_ours(value: Any) -> bool:
    """True for an object such as `Examples`, of which only the data is the user's."""
    return type(value).__module__.startswith(f"{__package__}.")


def _is_helper(value: Any, caller: FunctionType) -> bool:
    if not callable(value):
        return False
    return any(
        function.__module__ == caller.__module__ or is_users(function.__code__.co_filename)
        for function in functions_of(value)
    )


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_code(constant)


_SOURCES: dict[CodeType, str] = {}


def _source(function: FunctionType) -> str:
    """Its code without comments, layout, docstring or decorators."""
    code = function.__code__
    if code not in _SOURCES:
        try:
            with PARSING:
                (definition,) = ast.parse(textwrap.dedent(inspect.getsource(code))).body
        except (OSError, SyntaxError, ValueError):
            # A function that was typed at Python's prompt has no source.
            parts = [(each.co_code, each.co_names, _plain_constants(each)) for each in _nested_code(code)]
            _SOURCES[code] = repr(parts)
        else:
            if isinstance(definition, ast.FunctionDef):
                definition.decorator_list = []
                definition.body = definition.body[ast.get_docstring(definition) is not None :]
            _SOURCES[code] = ast.unparse(definition)
    return _SOURCES[code]


def _plain_constants(code: CodeType) -> list[Any]:
    return [constant for constant in code.co_consts if not isinstance(constant, (CodeType, frozenset))]
