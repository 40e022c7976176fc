"""Handing many arrays to compiled code through one pointer.

numba unpacks each array of a tuple on every call from Python, and copies all their fields into every helper. That is
slow to run and slower still to compile. So a tuple is written to memory once, and compiled code reads it from there.
"""

import hashlib
import operator
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

from .simd import FourInMemory

Fields = TypeVar("Fields", bound=tuple[Any, ...])


def packed(fields: Fields) -> Fields:
    """A NamedTuple as an argument for an `entry`, which can read its fields by name.

    A field is an int, a float, None, an array, a record, another NamedTuple, or a list of NamedTuples of one kind.
    """
    return cast(Fields, _Packed(fields))


class _Packed:
    def __init__(self, fields: tuple[Any, ...]) -> None:
        self._words: list[int] = []
        self._kept_alive: list[Any] = [fields]
        self._numba_type_ = self._write(fields)
        self._memory = np.array(self._words, np.int64)
        self.address = self._memory.ctypes.data

    def _write(self, value: Any) -> Any:
        """Append a value as numba lays it out, and return its type."""
        words = self._words
        if isinstance(value, np.ndarray):
            words += (0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
            return _array_type(value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable)
        if isinstance(value, tuple):
            first = len(words)
            return _tuple_type(type(value), *[(8 * (len(words) - first), self._write(each)) for each in value])
        if isinstance(value, list):
            items = list(map(_Packed, value))
            addresses = np.array([item.address for item in items], np.int64)
            self._kept_alive += items, addresses
            (kind,) = {item._numba_type_ for item in items}
            return self._write(addresses).copy(dtype=kind)
        if isinstance(value, np.void):
            words.append(np.frombuffer(value.data, np.uint8).ctypes.data)
            return _element_type(value.dtype)
        if isinstance(value, float):
            words.append(np.float64(value).view(np.int64).item())
            return types.float64
        if value is None:
            return types.none
        words.append(operator.index(value))
        return types.int64

    def __reduce__(self) -> Any:
        raise TypeError("a packed tuple cannot be copied, since the copy would point to the original's arrays")


def _short_name(prefix: str, description: object) -> str:
    """numba builds the names of its functions from those of their types, and a record's lists all of its fields."""
    return f"{prefix}_{hashlib.sha256(str(description).encode()).hexdigest()[:16]}"


class _Tuple(types.Type):
    """`members` has the offset and the type of each field."""

    def __init__(self, declaration: Any, members: tuple[tuple[int, Any], ...]) -> None:
        self.instance_class, self.members = declaration, dict(zip(declaration._fields, members, strict=True))
        super().__init__(_short_name(declaration.__name__, self.members))


class _Record(types.Record):
    """Its `PerLane` fields are bare pointers. numba would build a whole array at each mention of one."""

    def __init__(self, plain: Any) -> None:
        vars(self).update(vars(plain), name=_short_name("Record", plain))

    def __repr__(self) -> str:
        return self.name

    def typeof(self, key: str) -> Any:
        return _lean(super().typeof(key))


def _lean(kind: Any) -> Any:
    if isinstance(kind, types.NestedArray):
        return FourInMemory(_lean(kind.dtype))
    return _Record(kind) if isinstance(kind, types.Record) else kind


@cache
def _element_type(dtype: np.dtype[Any]) -> Any:
    return _lean(numba.from_dtype(dtype))


@cache
def _array_type(dtype: np.dtype[Any], axes: int, contiguous: bool, writeable: bool) -> Any:
    return types.Array(_element_type(dtype), axes, "C" if contiguous else "A", readonly=not writeable)


@cache
def _tuple_type(declaration: type, *members: tuple[int, Any]) -> _Tuple:
    return _Tuple(declaration, members)


register_model(_Tuple)(models.OpaqueModel)
register_model(_Record)(models.RecordModel)


@unbox(_Tuple)
def _from_python(kind: _Tuple, value: Any, calling: Any) -> NativeValue:
    address = calling.pyapi.object_getattr_string(value, "address")
    pointer = calling.pyapi.long_as_voidptr(address)
    calling.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _Tuple

    def generic_resolve(self, kind: _Tuple, name: str) -> Any:
        return kind.members[name][1] if name in kind.members else None


@lower_getattr_generic(_Tuple)
def _read_field(context: Any, builder: Any, kind: _Tuple, pointer: Any, name: str) -> Any:
    offset, member = kind.members[name]
    if member == types.none:
        return context.get_dummy_value()
    place = builder.gep(pointer, [cgutils.intp_t(offset)], inbounds=True)
    if isinstance(member, _Tuple):
        return place
    value = builder.load(builder.bitcast(place, context.get_value_type(member).as_pointer()))
    # Otherwise it would be read again after every store.
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value
