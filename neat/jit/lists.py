"""Reading and making Python's own lists in compiled code, which must then hold the GIL.

For a few numbers, this is several times as quick as going through a numpy array.
"""

import operator
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import NativeValue, box, lower_builtin, models, register_model, type_callable, unbox

from .compile import Array


class _ListType(types.Opaque):
    """A pointer to the Python object itself."""


LIST = _ListType("python list")
"""The type of an argument that is a list or a tuple. An element reads as a complex number, or as NaN if it is none."""

register_model(_ListType)(models.OpaqueModel)
unbox(_ListType)(lambda kind, pointer, context: NativeValue(pointer))
box(_ListType)(lambda kind, pointer, context: pointer)


def list_of(numbers: Array) -> list[float]:
    """A new list of these floats. Compiled code must return it to Python, since nothing else would free it."""
    return numbers.tolist()


type_callable(list_of)(lambda context: lambda numbers: LIST)
type_callable(len)(lambda context: lambda items: types.intp if items == LIST else None)


@cast(Any, infer_global)(operator.getitem)
class _ElementType(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.complex128(LIST, types.intp) if arguments[0] == LIST else None


@lower_builtin(list_of, types.Array)
def _new_list(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    python, kind = context.get_python_api(builder), signature.args[0]
    array = context.make_array(kind)(context, builder, arguments[0])
    made = python.list_new(array.nitems)
    with builder.if_then(cgutils.is_not_null(builder, made)), cgutils.for_range(builder, array.nitems) as loop:
        number = builder.load(cgutils.get_item_pointer(context, builder, kind, array, [loop.index]))
        python.list_setitem(made, loop.index, python.float_from_double(number))
    return made


@lower_builtin(len, _ListType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _call(builder, "PySequence_Size", cgutils.intp_t, arguments)


@lower_builtin(operator.getitem, _ListType, types.intp)
def _element(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    python, number = context.get_python_api(builder), context.make_complex(builder, types.complex128)
    item = _call(builder, "PySequence_GetItem", python.pyobj, arguments)
    with builder.if_then(cgutils.is_not_null(builder, item)):
        python.complex_adaptor(item, number._getpointer())
        python.decref(item)
    with builder.if_then(python.c_api_error(), likely=False):
        python.err_clear()
        number.real = context.get_constant(types.float64, float("nan"))
    return number._getvalue()


def _call(builder: Any, name: str, result: Any, arguments: Any) -> Any:
    """Call a function of Python's C interface."""
    kind = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)
