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
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np


def digest_of(value: Any) -> str:
    """A hash of functions, classes and plain values, and of the helper functions and constants that they use."""
    return hashlib.sha256(_description(value, set()).encode()).hexdigest()[:16]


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
    ours = [Path(__file__).parents[1] / folder for folder in ("neat", "agents", "simulator", "lab", "viewer", "cli")]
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


def _description(value: Any, seen: set[int]) -> str:
    """Text that changes when the value does. It is the same in every process, so it holds no addresses."""
    if value is None or isinstance(value, (bool, int, float, complex, str, bytes)):
        return repr(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return f"{value.shape} {hashlib.sha256(value.astype('<f8').tobytes()).hexdigest()}"
    if isinstance(value, (np.ndarray, np.generic)):
        return _description(value.tolist(), seen)
    if _is_ours(value):
        arrays = {name: each for name, each in getattr(value, "__dict__", {}).items() if isinstance(each, np.ndarray)}
        return _description({name: each for name, each in arrays.items() if not name.startswith("_")}, seen)
    if isinstance(value, (tuple, list)):
        return f"[{', '.join(_description(item, seen) for item in value)}]"
    if isinstance(value, (set, frozenset)):
        return repr(sorted(_description(item, seen) for item in value))
    if isinstance(value, Mapping):
        return _description(list(value.items()), seen)
    if isinstance(value, partial):
        return _description([value.func, value.args, value.keywords], seen)
    if id(value) in seen or inspect.ismodule(value):
        return ""
    seen.add(id(value))
    if isinstance(value, FunctionType):
        return _function_description(inspect.unwrap(value), seen)
    attributes = {name: each for name, each in getattr(value, "__dict__", {}).items() if _is_constant(name, each)}
    methods = [_function_description(function, seen) for function in functions_of(value)]
    return _description([methods, attributes], seen)


def _function_description(function: FunctionType, seen: set[int]) -> str:
    instructions = [each for code in _nested_code(function.__code__) for each in dis.get_instructions(code)]
    read = {each.argval for each in instructions if each.opname == "LOAD_GLOBAL"}
    written = {each.argval for each in instructions if each.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    values = {name: function.__globals__[name] for name in read if name in function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # a variable that has no value yet
            values[name] = cell.cell_contents
    used = {
        name: value
        for name, value in sorted(values.items())
        if name not in written and (_is_constant(name, value) or _is_helper(value, function))
    }
    return _description([_source(function), function.__defaults__, function.__kwdefaults__, used], seen)


def _is_constant(name: str, value: Any) -> bool:
    """A list or an array may be changed while a plug-in runs, so it counts only if its name is in capitals."""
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
