"""Records: small structs that Python stores in numpy arrays, and whose fields compiled code reads as attributes.

A record is declared once, as a class. pyright checks compiled code against that class, and `dtype_of` derives the numpy
dtype from it. A settings model serves as its own declaration, and `as_records` copies its values into a record.
"""

import inspect
from collections.abc import Iterable
from functools import cache
from operator import eq, ne
from types import NoneType
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args, get_origin

import numpy as np
from numba import types
from numba.core.errors import TypingError
from numba.extending import lower_builtin, type_callable
from pydantic import BaseModel

from .compile import Records
from .simd import LANES, PerLane

Model = TypeVar("Model", bound=BaseModel)

Int32 = Annotated[int, np.int32]
UInt32 = Annotated[int, np.uint32]
Address = Annotated[int, np.intp]

# A record that exists both for one bout and for four is generic in the types of its fields.
Whole = TypeVar("Whole")
Real = TypeVar("Real")


class Record:
    """The base of every record's declaration. No instance is ever made, since numpy holds the values.

    A field is an `int` or `float` (both of 64 bits), a `bool`, an integer of another size such as `Int32`, another
    record, or a `PerLane` of any of these. Fields lie in memory in the order in which they are declared.
    """

    def __getitem__(self, field: str) -> Any:
        """Plain Python reads a field by its name, as in `species["size"]`."""

    def __setitem__(self, field: str, value: Any) -> None: ...


def struct(fields: Iterable[tuple[str, Any]]) -> np.dtype[Any]:
    """A structured dtype with these names and types, aligned as a C struct is."""
    return np.dtype(list(fields), align=True)


def choice_dtype(options: Iterable[str]) -> np.dtype[Any]:
    """A choice among strings is stored as one flag for each. Compiled code tests it as `choice == "option"`."""
    return struct((option, bool) for option in options)


@cache
def dtype_of(kind: Any) -> np.dtype[Any]:
    """The numpy dtype of a `Record` class, of a settings model, or of the type of one of their fields.

    The result is cached, because numba compares a dtype that it has not seen before field by field, on every call.
    """
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin is Annotated:
        return np.dtype(arguments[1])
    if origin is Literal:
        return choice_dtype(arguments)
    if origin is PerLane:
        return np.dtype((dtype_of(arguments[0]), (LANES,)))
    if issubclass(origin, Record):
        return struct((name, dtype_of(field)) for name, field in _record_fields(kind).items())
    if issubclass(origin, BaseModel):
        return struct((name, dtype_of(field)) for name, field in _model_fields(kind).items())
    return np.dtype(kind)


def _record_fields(kind: Any) -> dict[str, Any]:
    """The type of each field, inherited ones first. The arguments of a generic record replace its type variables."""
    declaration = get_origin(kind) or kind
    arguments: dict[Any, Any] = dict(zip(_type_variables(declaration), get_args(kind), strict=True))
    fields = {}
    for base in vars(declaration).get("__orig_bases__", declaration.__bases__):
        if base is not Record and get_origin(base) is not Generic:
            fields |= _record_fields(base)
    for name, field in inspect.get_annotations(declaration).items():
        if isinstance(field, TypeVar):
            fields[name] = arguments[field]
        elif variables := _type_variables(field):
            fields[name] = field[tuple(arguments[variable] for variable in variables)]
        else:
            fields[name] = field
    return fields


def _type_variables(kind: Any) -> tuple[TypeVar, ...]:
    return getattr(kind, "__parameters__", ())


def _model_fields(model: type[BaseModel]) -> dict[str, Any]:
    """The type of each setting that a record can hold. Lists are left out."""
    fields = {}
    for name, field in model.model_fields.items():
        kind: Any = field.annotation
        if _is_optional_number(kind):
            fields[name] = float
        elif kind in (bool, int, float) or get_origin(kind) is Literal or _is_model(kind):
            fields[name] = kind
    return fields


def _is_model(kind: Any) -> bool:
    return get_origin(kind) is None and issubclass(kind, BaseModel)


def _is_optional_number(kind: Any) -> bool:
    options = [get_args(option)[0] if get_origin(option) is Annotated else option for option in get_args(kind)]
    return options in ([int, NoneType], [float, NoneType])


def as_records(settings: Model) -> Records[Model]:
    """Copy the numbers, switches and choices of a settings model into an array of one record.

    Compiled code reads the record just as Python reads the model, with three differences: a number that is None
    becomes 0, lists are missing, and a choice can only be tested as `choice == "option"` or with `!=`. Pass compiled
    code the array, since a bare record costs a microsecond for every few fields.
    """
    dtype = dtype_of(type(settings))
    return np.array([values_of(settings, dtype)], dtype)


def new_records(kind: Any, rows: Iterable[dict[str, Any]]) -> Any:
    """An array of a `Record` class, from the values of each record by name. Fields that are left out are 0."""
    dtype, rows = dtype_of(kind), list(rows)
    records = np.zeros(len(rows), dtype)
    for name in rows[0] if rows else ():
        values = [row[name] for row in rows]
        records[name] = [values_of(each, dtype[name]) if isinstance(each, str | BaseModel) else each for each in values]
    return records


def copies_of(records: Any, count: int = 1) -> Any:
    """`count` copies of an array of records, end to end. numpy would copy field by field, which is far slower."""
    return np.frombuffer(bytearray(records.tobytes()) * count, records.dtype)


def joined(arrays: Iterable[Any], dtype: np.dtype[Any]) -> Any:
    """Arrays of records, end to end. numpy would take longer to compare their dtypes than to copy them."""
    return np.frombuffer(bytearray().join(each.tobytes() for each in arrays), dtype)


def values_of(value: Any, dtype: np.dtype[Any]) -> Any:
    """A settings model, or one of its values, as the nested tuples from which numpy builds this dtype."""
    if dtype.names is None:
        return value or 0
    if isinstance(value, str):
        return tuple(option == value for option in dtype.names)
    return tuple(values_of(getattr(value, name), dtype[name]) for name in dtype.names)


def _type_choice_test(context: Any) -> Any:
    def result_for(a: Any, b: Any) -> Any:
        return types.boolean if isinstance(a, types.Record) and isinstance(b, types.StringLiteral) else None

    return result_for


type_callable(eq)(_type_choice_test)
type_callable(ne)(_type_choice_test)


@lower_builtin(eq, types.Record, types.StringLiteral)
def _is_choice(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """`choice == "option"` compiles to a load of that option's flag."""
    choice, option = signature.args[0], signature.args[1].literal_value
    if option not in choice.fields:  # left to numba, such a comparison would just be false
        raise TypingError(f"{option!r} is not one of the choices {list(choice.fields)}")
    return context.get_getattr(choice, option)(context, builder, choice, arguments[0], option)


@lower_builtin(ne, types.Record, types.StringLiteral)
def _is_not_choice(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.not_(_is_choice(context, builder, signature, arguments))
