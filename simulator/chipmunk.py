"""All that is private to pymunk: its C functions, and where a body and a segment keep their numbers.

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
from ..neat.jit.records import Record

_BODY_DOUBLES, _SEGMENT_DOUBLES = 27, 37
"""How much of each struct is searched."""


def _external(name: str, *arguments: Any) -> Any:
    llvmlite.binding.add_symbol(name, int(ffi.cast("intptr_t", ffi.addressof(lib, name))))
    return types.ExternalFunction(name, types.void(*arguments))


def address_of(thing: Any) -> int:
    """Of the C struct behind a space, a body or a shape."""
    name = "_space" if isinstance(thing, pymunk.Space) else "_body" if isinstance(thing, pymunk.Body) else "_shape"
    return int(ffi.cast("intptr_t", getattr(thing, name)))


step_space = _external("cpSpaceStep", types.intp, types.float64)
add_shape = _external("cpSpaceAddShape", types.intp, types.intp)
remove_shape = _external("cpSpaceRemoveShape", types.intp, types.intp)
set_shape_counter = _external("cpSpaceSetShapeIDCounter", types.intp, types.intp)
set_mass = _external("cpBodySetMass", types.intp, types.float64)
set_moment = _external("cpBodySetMoment", types.intp, types.float64)
update_position = _external("cpBodyUpdatePosition", types.intp, types.float64)
set_disc_radius = _external("cpCircleShapeSetRadius", types.intp, types.float64)
set_corners = _external("cpPolyShapeSetVertsRaw", types.intp, types.intc, types.intp)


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
    bias_spin: float


class ChipmunkSegment(Record):
    """The same for a segment shape: its two ends, its normal, and its radius."""

    x1: float
    y1: float
    x2: float
    y2: float
    normal_x: float
    normal_y: float
    radius: float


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
    *names, last = ChipmunkBody.__annotations__
    numbers = (*body.position, *body.velocity, *body.force, body.angle, body.angular_velocity, 12, 16)
    places = _places(body, _BODY_DOUBLES, names, (*numbers, *(body.local_to_world((1, 0)) - body.position)))
    # The bias spin follows the bias velocity. It is there if a marker in its place turns the body.
    _doubles(body, _BODY_DOUBLES)[places["bias_y"] + 1] = 1
    pymunk.Body.update_position(body, 1)
    if body.angle != 17.25 + 18.25 + 1:
        raise _unknown_layout()
    return _dtype(places | {last: places["bias_y"] + 1})


def _find_segment_layout() -> np.dtype[Any]:
    # The struct also holds the segment's midpoint, which must not equal a marker.
    segment = pymunk.Segment(None, (11.25, 22.5), (14.25, 26.5), 0.375)
    markers = (*segment.a, *segment.b, 0.8, -0.6, segment.radius)
    return _dtype(_places(segment, _SEGMENT_DOUBLES, list(ChipmunkSegment.__annotations__), markers))


def _doubles(thing: Any, count: int) -> Array:
    return np.ctypeslib.as_array((ctypes.c_double * count).from_address(address_of(thing)))


def _places(thing: Any, count: int, names: list[str], markers: tuple[float, ...]) -> dict[str, int]:
    with np.errstate(invalid="ignore"):  # some of the doubles are pointers, which may read as NaN
        found = [np.flatnonzero(abs(_doubles(thing, count) - marker) < 1e-9) for marker in markers]
    if not all(map(len, found)):
        raise _unknown_layout()
    return {name: int(places[0]) for name, places in zip(names, found, strict=True)}


def _unknown_layout() -> RuntimeError:
    return RuntimeError(f"pymunk {pymunk.version} lays out its bodies in an unknown way; install pymunk 7.4")


def _dtype(places: dict[str, int]) -> np.dtype[Any]:
    offsets = [8 * place for place in places.values()]
    return np.dtype({"names": list(places), "formats": [np.float64] * len(places), "offsets": offsets}, align=True)


BODY, SEGMENT = _find_body_layout(), _find_segment_layout()


def _record_at(context: Any, handles: Any, layout: Any) -> Any:
    # The layout is an argument so that it is part of the signature by which compiled code is cached.
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(layout.dtype))

    return layout.dtype(types.intp, layout), emit


body_at = cast(Callable[[int, Array], ChipmunkBody], intrinsic(_record_at))
"""body_at(address, layout) is the body's own memory as a record; `layout` is any array of `BODY`."""
segment_at = cast(Callable[[int, Array], ChipmunkSegment], body_at)
"""The same for a segment, with an array of `SEGMENT`."""
