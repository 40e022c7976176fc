"""How functions are compiled, and how settings reach them.

Compiled code allocates nothing: Python hands it every array. It then runs without reference counting, which
would cost more than the work itself.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import NoneType
from typing import Any, Literal, TypeAlias, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.extending import register_jitable
from pydantic import BaseModel

from .code_cache import CodeCache

Function = TypeVar("Function", bound=Callable[..., Any])
Array: TypeAlias = np.ndarray[Any, Any]
Record: TypeAlias = Any
"""One element of a structured array. Compiled code reads and writes its fields as attributes."""
Records: TypeAlias = Any
"""A structured array."""

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def entry(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and its machine code is kept on disk."""
    dispatcher = cast(Any, numba.njit)(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError, OSError):  # with nowhere to write, each process compiles for itself
        dispatcher._cache = CodeCache(function)
    return dispatcher


def pinned(function: Function, *examples: Any) -> Function:
    """An entry that skips finding its arguments' types, so they must be exactly those of the examples."""
    return cast(Any, function).compile(tuple(map(numba.typeof, examples)))


def hot(function: Function) -> Function:
    """Let compiled code call a function, inlined. Python still sees the plain function."""
    return cast(Any, register_jitable)(**_OPTIONS, forceinline=True)(function)


def struct(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    """The dtype of a `Record`, aligned as a C struct is."""
    return np.dtype(list(fields), align=True)


def as_records(settings: BaseModel) -> Records:
    """Copy the numbers, switches and choices of a settings model into an array of one record.

    Sections nest. A choice becomes one flag for each option, as in `rules.on_stall.bump`, and an unset
    number becomes 0. Pass compiled code the array: a bare record costs a microsecond for every few fields.
    """
    dtype = _dtype_of(type(settings))
    return np.array([_values_of(settings, dtype)], dtype)


def _is_optional_number(annotation: Any) -> bool:
    options = [(get_args(option) or (option,))[0] for option in get_args(annotation)]
    return options in ([int, NoneType], [float, NoneType])


@cache
def _dtype_of(model: type[BaseModel]) -> np.dtype[Any]:
    """Made once, since numba compares a dtype that it has not seen before field by field, on every call."""
    fields = []
    for name, field in model.model_fields.items():
        kind: Any = field.annotation
        if get_origin(kind) is Literal:
            fields.append((name, struct(*((option, bool) for option in get_args(kind)))))
        elif kind in (bool, int, float) or _is_optional_number(kind):
            fields.append((name, kind if kind in (bool, int) else float))
        elif get_origin(kind) is None and issubclass(kind, BaseModel):
            fields.append((name, _dtype_of(kind)))
    return struct(*fields)


def _values_of(value: Any, dtype: np.dtype[Any]) -> Any:
    if dtype.names is None:
        return value or 0
    if isinstance(value, str):
        return tuple(option == value for option in dtype.names)
    return tuple(_values_of(getattr(value, name), dtype[name]) for name in dtype.names)
