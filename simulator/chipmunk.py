"""All that is private to pymunk: its C functions, and where a body keeps its numbers.

Only functions of pointers and doubles are called, since vectors by value are passed differently on Windows.
"""

import ctypes
from collections.abc import Callable
from typing import Any, cast

import llvmlite.binding
import numpy as np
import pymunk
from numba import types
from numba.extending import intrinsic
from pymunk._chipmunk_cffi import ffi, lib

from ..neat.jit.compile import Array
from ..neat.jit.records import Address, Record, dtype_of

_SEARCHED_DOUBLES = 26


def _external(name: str, *arguments: Any) -> Any:
    llvmlite.binding.add_symbol(name, address_of(ffi.addressof(lib, name)))
    return types.ExternalFunction(name, types.void(*arguments))


def address_of(handle: Any) -> int:
    return int(ffi.cast("intptr_t", handle))


def addresses(space: pymunk.Space, shape: pymunk.Circle) -> tuple[int, int, int]:
    """Of the C structs behind a space, a shape's body, and the shape."""
    assert shape.body is not None
    return address_of(space._space), address_of(shape.body._body), address_of(shape._shape)


step_space = _external("cpSpaceStep", types.intp, types.float64)
add_shape = _external("cpSpaceAddShape", types.intp, types.intp)
remove_shape = _external("cpSpaceRemoveShape", types.intp, types.intp)
set_mass = _external("cpBodySetMass", types.intp, types.float64)
update_position = _external("cpBodyUpdatePosition", types.intp, types.float64)


class ChipmunkBody(Record):
    """The fields of pymunk's C struct that we use. Where each lies is found at import, by `_find_body_layout`."""

    x: float
    y: float
    vx: float
    vy: float
    fx: float
    fy: float
    angle: float
    spin: float
    bias_x: float
    bias_y: float
    cos: float
    sin: float


class Handles(Record):
    """The addresses of the C structs behind one robot."""

    space: Address
    body: Address
    shape: Address


def _find_body_layout() -> np.dtype[Any]:
    """Set markers through the public API, and look for them in the struct."""
    space, body = pymunk.Space(), pymunk.Body(1, 1)
    # The bias velocity, with which pymunk undoes an overlap, has no setter. An overlap of 5 towards (0.6, 0.8)
    # that is undone in 0.25 s makes it (12, 16).
    space.collision_slop = space.collision_bias = 0
    body.position = 3, 4
    space.add(body, pymunk.Circle(body, 5), pymunk.Circle(space.static_body, 5))
    space.step(0.25)
    body.position, body.velocity, body.force = (11.25, 12.25), (13.25, 14.25), (15.25, 16.25)
    body.angle, body.angular_velocity = 17.25, 18.25
    names = ChipmunkBody.__annotations__
    numbers = (*body.position, *body.velocity, *body.force, body.angle, body.angular_velocity, 12, 16)
    markers = dict(zip(names, (*numbers, *(body.local_to_world((1, 0)) - body.position)), strict=True))
    doubles = np.array((ctypes.c_double * _SEARCHED_DOUBLES).from_address(address_of(body._body)))
    with np.errstate(invalid="ignore"):  # some of them are pointers, which may read as NaN
        found = [np.flatnonzero(abs(doubles - marker) < 1e-9) for marker in markers.values()]
    if not all(map(len, found)):
        raise RuntimeError(f"pymunk {pymunk.version} lays out its bodies in an unknown way; install pymunk 7.4")
    offsets = [8 * int(places[0]) for places in found]
    return np.dtype({"names": list(markers), "formats": [np.float64] * len(markers), "offsets": offsets}, align=True)


BODY = _find_body_layout()
HANDLES = dtype_of(Handles)


def _body_at(context: Any, handles: Any, layout: Any) -> Any:
    # The layout is an argument so that it is part of the signature by which compiled code is cached.
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(layout.dtype))

    return layout.dtype(types.intp, layout), emit


body_at = cast(Callable[[int, Array], ChipmunkBody], intrinsic(_body_at))
"""body_at(address, layout) is the body's own memory as a record; `layout` is any array of `BODY`."""
