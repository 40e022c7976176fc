"""SIMD: four numbers as one value, so that compiled code handles four bouts or rows in each instruction.

Each of the four positions is called a lane. Arithmetic and comparisons work lane by lane, as on a numpy array of four,
which is what plain Python sees. The order of every operation is written out, unlike with `fastmath`, so results do not
depend on the processor's vector width. A NaN marks an empty lane, and fails every comparison.

The Python functions here say what each operation does. The second half of the file gives numba their machine code.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from .compile import hot

LANES = 4

Value = TypeVar("Value")


class PerLane(Protocol[Value]):
    """Memory with one value for each lane: a row of an array, or a record's field. `quad` loads it for arithmetic."""

    def __getitem__(self, lane: int, /) -> Value: ...
    def __setitem__(self, lane: int, value: Value, /) -> None: ...


class Mask(Protocol):
    """One truth value for each lane, as a comparison of quads gives it. Use `any_of` to branch on it."""

    def __and__(self, other: "Mask", /) -> "Mask": ...
    def __or__(self, other: "Mask", /) -> "Mask": ...
    def __invert__(self) -> "Mask": ...
    def __getitem__(self, lane: int, /) -> bool: ...


class Quad(Protocol):
    """One float for each lane. A plain float on either side of an operator counts in every lane."""

    def __add__(self, other: "Quad | float", /) -> "Quad": ...
    def __radd__(self, other: float, /) -> "Quad": ...
    def __sub__(self, other: "Quad | float", /) -> "Quad": ...
    def __rsub__(self, other: float, /) -> "Quad": ...
    def __mul__(self, other: "Quad | float", /) -> "Quad": ...
    def __rmul__(self, other: float, /) -> "Quad": ...
    def __truediv__(self, other: "Quad | float", /) -> "Quad": ...
    def __rtruediv__(self, other: float, /) -> "Quad": ...
    def __abs__(self) -> "Quad": ...
    def __lt__(self, other: "Quad | float", /) -> Mask: ...
    def __le__(self, other: "Quad | float", /) -> Mask: ...
    def __gt__(self, other: "Quad | float", /) -> Mask: ...
    def __ge__(self, other: "Quad | float", /) -> Mask: ...
    def __eq__(self, other: "Quad | float", /) -> Mask: ...  # pyright: ignore[reportIncompatibleMethodOverride]
    def __getitem__(self, lane: int, /) -> float: ...


def quad(four: PerLane[float]) -> Quad:
    """Load four floats from memory."""
    return cast(Quad, np.asarray(four))


def store(four: PerLane[float], value: Quad) -> None:
    for lane in range(LANES):
        four[lane] = value[lane]


def with_lane(value: Quad, lane: int, number: float) -> Quad:
    """A copy with `number` in one lane."""
    return pick(cast(Mask, np.arange(LANES) == lane), number, value)


def pick(condition: Mask, chosen: Quad | float, otherwise: Quad | float) -> Quad:
    """`chosen` in the lanes where the condition holds, and `otherwise` in the rest."""
    return cast(Any, np.where)(condition, chosen, otherwise)


def lesser(value: Quad, bound: Quad | float) -> Quad:
    """The minimum in each lane. If either is NaN, it is `bound`."""
    return pick(value < bound, value, bound)


def greater(value: Quad, bound: Quad | float) -> Quad:
    """The maximum in each lane. If either is NaN, it is `bound`."""
    return pick(value > bound, value, bound)


def root(value: Quad) -> Quad:
    """The square root in each lane, which is NaN for a negative number."""
    return cast(Any, np.sqrt)(value)


def total(value: Quad) -> float:
    return (value[0] + value[2]) + (value[1] + value[3])


def any_of(condition: Mask) -> bool:
    return bool(cast(Any, np.any)(condition))


def least(value: Quad) -> float:
    """The smallest of the four, none of which may be NaN."""
    # In the order of the machine code, which decides between 0.0 and -0.0.
    return min(min(value[3], value[1]), min(value[2], value[0]))


def filled(number: float) -> Quad:
    """The same number in every lane."""
    return cast(Quad, np.full(LANES, number))


def count_bits(number: int) -> int:
    """How many of an integer's 64 bits are set. A loop over many integers compiles to SIMD instructions."""
    return (number % 2**64).bit_count()


@hot
def clipped(value: Quad, lowest: Quad | float, highest: Quad | float) -> Quad:
    return lesser(greater(value, lowest), highest)


@hot
def only_lane(lane: int) -> Mask:
    return with_lane(filled(0.0), lane, 1.0) > 0.0


@hot
def is_set(flags: PerLane[float]) -> Mask:
    """Load a mask. In memory, each of its flags is the float 1 or 0."""
    return quad(flags) > 0.0


@hot
def flag(flags: PerLane[float], condition: Mask) -> None:
    """Store a mask."""
    store(flags, pick(condition, 1.0, 0.0))


@hot
def update(four: PerLane[float], where: Mask, value: Quad | float) -> None:
    """Store a value in some lanes, and leave the others as they are."""
    store(four, pick(where, value, quad(four)))


@hot
def add(four: PerLane[float], where: Mask, amount: Quad | float) -> None:
    """Add an amount in some lanes, and 0 in the others."""
    store(four, quad(four) + pick(where, amount, 0.0))


class _Vector(types.Type):
    def __init__(self, element: Any) -> None:
        self.llvm_type = ir.VectorType(element, 4)
        super().__init__(f"Quad({element})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm_type)


_QUAD, _MASK = _Vector(ir.DoubleType()), _Vector(ir.IntType(1))
_INDEX = ir.IntType(32)


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, 4), order))


def _spread(builder: Any, number: Any) -> Any:
    return _shuffled(builder, builder.insert_element(_QUAD.llvm_type(ir.Undefined), number, _INDEX(0)), [0] * 4)


def _insert(builder: Any, vector: Any, lane: Any, spread: Any) -> Any:
    lanes = ir.Constant(ir.VectorType(lane.type, 4), list(range(4)))
    wanted = _shuffled(builder, builder.insert_element(lanes, lane, _INDEX(0)), [0] * 4)
    return builder.select(builder.icmp_signed("==", lanes, wanted), spread, vector)


def _define(function: Any, result: Any, emit: Callable[..., Any], *signatures: tuple[Any, ...]) -> None:
    """Teach numba a function. Plain numbers among its arguments are spread over all four lanes."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [
            _spread(builder, value) if kind == types.float64 else value
            for kind, value in zip(signature.args, arguments, strict=True)
        ]
        return emit(builder, *values)

    def result_for(*arguments: Any) -> Any:
        return result if tuple(map(types.unliteral, arguments)) in signatures else None

    # numba reads the number of arguments from the typer's own signature.
    typers = (lambda a: result_for(a), lambda a, b: result_for(a, b), lambda a, b, c: result_for(a, b, c))
    type_callable(function)(lambda context: typers[len(signatures[0]) - 1])
    for signature in signatures:
        lower_builtin(function, *signature)(lower)


def _compare(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(symbol, a, b)


def _keep_if(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)


def _call(name: str) -> Callable[..., Any]:
    signature = ir.FunctionType(_QUAD.llvm_type, [_QUAD.llvm_type])
    return lambda builder, a: builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [a])


def _any(builder: Any, mask: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.bitcast(mask, ir.IntType(4)), ir.IntType(4)(0))


def _reduce(combine: Callable[..., Any]) -> Callable[..., Any]:
    def emit(builder: Any, vector: Any) -> Any:
        for order in ([2, 3, 0, 1], [1, 0, 3, 2]):
            vector = combine(builder, vector, _shuffled(builder, vector, order))
        return builder.extract_element(vector, _INDEX(0))

    return emit


_NUMBER, _BUILDER = types.float64, ir.IRBuilder
_PAIRS = (_QUAD, _QUAD), (_QUAD, _NUMBER), (_NUMBER, _QUAD)
_define(operator.add, _QUAD, _BUILDER.fadd, *_PAIRS)
_define(operator.iadd, _QUAD, _BUILDER.fadd, *_PAIRS)
_define(operator.sub, _QUAD, _BUILDER.fsub, *_PAIRS)
_define(operator.mul, _QUAD, _BUILDER.fmul, *_PAIRS)
_define(operator.truediv, _QUAD, _BUILDER.fdiv, *_PAIRS)
_define(operator.lt, _MASK, _compare("<"), *_PAIRS)
_define(operator.le, _MASK, _compare("<="), *_PAIRS)
_define(operator.gt, _MASK, _compare(">"), *_PAIRS)
_define(operator.ge, _MASK, _compare(">="), *_PAIRS)
_define(operator.eq, _MASK, _compare("=="), *_PAIRS)
_define(operator.and_, _MASK, _BUILDER.and_, (_MASK, _MASK))
_define(operator.or_, _MASK, _BUILDER.or_, (_MASK, _MASK))
_define(operator.invert, _MASK, _BUILDER.not_, (_MASK,))
_define(operator.getitem, types.boolean, _BUILDER.extract_element, (_MASK, types.int64))
_define(operator.getitem, _NUMBER, _BUILDER.extract_element, (_QUAD, types.int64))
_define(abs, _QUAD, _call("llvm.fabs.v4f64"), (_QUAD,))
_define(root, _QUAD, _call("llvm.sqrt.v4f64"), (_QUAD,))
_define(pick, _QUAD, _BUILDER.select, *((_MASK, *pair) for pair in (*_PAIRS, (_NUMBER, _NUMBER))))
_define(lesser, _QUAD, _keep_if("<"), *_PAIRS)
_define(greater, _QUAD, _keep_if(">"), *_PAIRS)
_define(total, _NUMBER, _reduce(_BUILDER.fadd), (_QUAD,))
_define(least, _NUMBER, _reduce(_keep_if("<")), (_QUAD,))
_define(any_of, types.boolean, _any, (_MASK,))
_define(filled, _QUAD, lambda builder, spread: spread, (_NUMBER,))
_define(with_lane, _QUAD, _insert, (_QUAD, types.int64, _NUMBER))
_define(count_bits, types.int64, lambda builder, number: builder.ctpop(number), (types.int64,))

type_callable(quad)(lambda context: lambda four: _QUAD)
type_callable(store)(lambda context: lambda four, value: types.none)


class FourInMemory(types.Type):
    """A `PerLane` field, as a pointer to its first lane."""

    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"PerLane({element})")


@register_model(FourInMemory)
class _FourInMemoryModel(models.PrimitiveModel):
    def __init__(self, manager: Any, four: FourInMemory) -> None:
        super().__init__(manager, four, manager.lookup(four.element).get_data_type().as_pointer())

    def get_data_type(self) -> Any:
        return self.be_type.pointee

    def load_from_data_pointer(self, builder: Any, ptr: Any, align: Any = None) -> Any:
        return ptr


def _is_lane(four: Any, lane: Any) -> bool:
    return isinstance(four, FourInMemory) and isinstance(lane, types.Integer)


type_callable(operator.getitem)(lambda context: lambda four, lane: four.element if _is_lane(four, lane) else None)
type_callable(operator.setitem)(lambda context: lambda four, lane, value: types.none if _is_lane(four, lane) else None)


@lower_builtin(operator.getitem, FourInMemory, types.Integer)
def _load_lane(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.unpack_value(builder, signature.return_type, builder.gep(arguments[0], [arguments[1]], True))


@lower_builtin(operator.setitem, FourInMemory, types.Integer, types.Any)
def _store_lane(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    element, (four, lane, value) = signature.args[0].element, arguments
    value = context.cast(builder, value, signature.args[2], element)
    context.pack_value(builder, element, value, builder.gep(four, [lane], True))
    return context.get_dummy_value()


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, data = signature.args[0], arguments[0]
    if isinstance(kind, types.Array):
        data = context.make_array(kind)(context, builder, data).data
    return builder.bitcast(data, _QUAD.llvm_type.as_pointer())


@lower_builtin(quad, types.Any)
def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_address(context, builder, signature, arguments), align=8)


@lower_builtin(store, types.Any, _QUAD)
def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.store(arguments[1], _address(context, builder, signature, arguments), align=8)
    return context.get_dummy_value()
