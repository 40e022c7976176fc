"""How functions are compiled, and how settings reach them.

Compiled code allocates nothing: Python hands it every array. It then runs without reference counting, which
would cost more than the work itself.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import NoneType
from typing import Any, Literal, TypeAlias, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.extending import register_jitable
from pydantic import BaseModel

Function = TypeVar("Function", bound=Callable[..., Any])
Array: TypeAlias = np.ndarray[Any, Any]
Record: TypeAlias = Any
"""One element of a structured array. Compiled code reads and writes its fields as attributes."""
Records: TypeAlias = Any
"""A structured array."""

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_LAYERS = ("neat", "agents", "simulator")


def entry(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and its machine code is kept on disk."""
    dispatcher = cast(Any, numba.njit)(cache=True, nogil=True, **_OPTIONS)(function)
    # numba watches only the function's own file, and would miss an edit in anything that it calls.
    index = dispatcher._cache._cache_file
    index._source_stamp = (index._source_stamp, _source_digest(Path(function.__code__.co_filename).parent))
    return dispatcher


def hot(function: Function) -> Function:
    """Let compiled code call a function, inlined. Python still sees the plain function."""
    return cast(Any, register_jitable)(**_OPTIONS, forceinline=True)(function)


def expanded(function: Function) -> Function:
    """Copy a function's body into its compiled callers, for a result that numba cannot return."""
    return cast(Any, register_jitable)(**_OPTIONS, inline="always")(function)


@cache
def _source_digest(folder: Path) -> str:
    layers = _LAYERS[: _LAYERS.index(folder.name) + 1]
    files = [file for layer in layers for file in sorted((folder.parent / layer).glob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def struct(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    """The dtype of a `Record`, aligned as a C struct is."""
    return np.dtype(list(fields), align=True)


def as_record(settings: BaseModel) -> Record:
    """Copy the numbers, switches and choices of a settings model into a record.

    Sections nest. A choice becomes one flag for each option, as in `rules.on_stall.bump`, and an unset
    number becomes 0.
    """
    dtype, values = _layout(settings)
    return np.array([values], dtype)[0]


def _is_optional_number(annotation: Any) -> bool:
    options = [(get_args(option) or (option,))[0] for option in get_args(annotation)]
    return options in ([int, NoneType], [float, NoneType])


def _layout(settings: BaseModel) -> tuple[np.dtype[Any], tuple[Any, ...]]:
    fields: dict[str, tuple[Any, Any]] = {}
    for name, field in type(settings).model_fields.items():
        value = getattr(settings, name)
        if isinstance(value, BaseModel):
            fields[name] = _layout(value)
        elif get_origin(field.annotation) is Literal:
            options = get_args(field.annotation)
            flags = struct(*((option, bool) for option in options))
            fields[name] = flags, tuple(option == value for option in options)
        elif field.annotation in (bool, int, float):
            fields[name] = field.annotation, value
        elif _is_optional_number(field.annotation):
            fields[name] = float, value or 0
    dtype = struct(*((name, kind) for name, (kind, _) in fields.items()))
    return dtype, tuple(value for _, value in fields.values())
