"""How functions are compiled, and the types of the arrays that they take.

Compiled code allocates nothing: Python hands it every array. It then runs without reference counting, which
would cost more than the work itself.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from typing import Any, Protocol, TypeAlias, TypeVar, cast, overload

import numba
import numpy as np
from numba.extending import overload as numba_overload
from numba.extending import register_jitable

from .code_cache import CodeCache
from .pipeline import EntryCompiler, HelperCompiler

Function = TypeVar("Function", bound=Callable[..., Any])
Array: TypeAlias = np.ndarray[Any, Any]
Element = TypeVar("Element", covariant=True)


class Records(Protocol[Element]):
    """A numpy array whose elements have a known type. `Records[LinkGene]` is an array of `dtype_of(LinkGene)`."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Element]: ...
    @overload
    def __getitem__(self, index: int | tuple[int, int], /) -> Element: ...
    @overload
    def __getitem__(self, index: slice | Array, /) -> "Records[Element]": ...
    @overload
    def __getitem__(self, field: str, /) -> Array: ...
    def __setitem__(self, index: Any, value: Any, /) -> None: ...
    def __array__(self) -> Array: ...
    def copy(self) -> "Records[Element]": ...
    def take(self, indices: Any, /) -> "Records[Element]": ...
    def tolist(self) -> Any: ...
    def tobytes(self) -> bytes: ...
    @property
    def data(self) -> memoryview: ...
    @property
    def shape(self) -> tuple[int, ...]: ...


Integers: TypeAlias = Records[int]
"""An array of indices. An element of a plain `Array` has no type, so neither would the record that it looks up."""

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_HOT_OPTIONS = _OPTIONS | {"forceinline": True, "pipeline_class": HelperCompiler}


def new_integers(*shape: int) -> Array:
    """An array of 64-bit integers that are yet to be written."""
    return np.empty(shape, np.int64)


def entry(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and its machine code is kept on disk."""
    return _cached(function, nogil=True)


def entry_with_gil(function: Function) -> Function:
    """An entry that keeps the GIL, so that it may use Python's lists."""
    return _cached(function, nogil=False)


def _cached(function: Function, nogil: bool) -> Function:
    dispatcher = cast(Any, numba.njit)(nogil=nogil, pipeline_class=EntryCompiler, **_OPTIONS)(function)
    with suppress(RuntimeError, OSError):  # with nowhere to write, each process compiles for itself
        dispatcher._cache = CodeCache(function)
    return dispatcher


def pinned(function: Function, *examples: Any) -> Function:
    """An entry that skips finding its arguments' types, so they must be exactly those of the examples.

    A numba type stands for itself.
    """
    kinds = (each if isinstance(each, numba.types.Type) else numba.typeof(each) for each in examples)
    return cast(Any, function).compile(tuple(kinds))


def pinned_entry(function: Function) -> Function:
    """An entry that is pinned to the types of its first call. Finding those of a large tuple takes microseconds."""
    dispatcher, compiled = entry(function), None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        compiled = compiled or pinned(dispatcher, *arguments)
        return compiled(*arguments)

    return cast(Function, call)


def hot(function: Function) -> Function:
    """Let compiled code call a function, inlined. Python still sees the plain function."""
    return cast(Any, register_jitable)(**_HOT_OPTIONS)(function)


def hot_call(function: Function) -> Function:
    """Like `hot`, but not inlined. A large function that is rare, or has many callers, compiles far sooner this way."""
    return cast(Any, register_jitable)(**_HOT_OPTIONS | {"forceinline": False})(function)


def by_type(versions: dict[type, Callable[..., Any]]) -> Callable[..., Any]:
    """One `hot` function with several versions, of which the type of the first argument chooses one.

    That type is a NamedTuple. Only the chosen version is compiled.
    """

    def call(first: Any, *others: Any) -> Any:
        return versions[type(first)](first, *others)

    def choose(*arguments: Any) -> Any:
        return versions[arguments[0].instance_class]

    cast(Any, numba_overload)(call, jit_options=_HOT_OPTIONS, strict=False)(choose)
    return call
