"""Checks of what users pass to the library. Each raises a ValueError that names the argument."""

import math
from numbers import Integral, Real
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from .jit.compile import Array


def check_type(name: str, value: Any, kind: Any, description: str) -> None:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {description}, not {value!r:.60}")


def checked_count(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    if not (is_whole and least <= (count := int(cast(float, value))) <= most):
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r:.60}")
    return count


def checked_seed(seed: Any) -> int:
    check_type("seed", seed, Integral, "a whole number")
    return int(seed)


def checked_number(name: str, value: Any) -> float:
    """Infinity is allowed, since it serves as a bound that is never reached."""
    if not isinstance(value, Real) or math.isnan(value):
        raise ValueError(f"{name} must be a number, not {value!r:.60}")
    return float(value)


def checked_array(name: str, values: ArrayLike, limit: float = math.inf) -> Array:
    """A copy as floats, all of which lie strictly between -limit and limit."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("some are complex")
        if np.ma.is_masked(values):
            raise TypeError("some are masked as missing")
        array = np.array(values, np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be real numbers, in rows of equal length ({error})") from None
    in_range = np.abs(array) < limit
    if not in_range.all():
        place = tuple(np.argwhere(~in_range)[0].tolist())
        raise bad_number(name + "".join(f"[{index}]" for index in place), np.array(values, object)[place], limit)
    return array


def bad_number(name: str, value: Any, limit: float) -> ValueError:
    wanted = "a finite number" if limit == math.inf else f"a number between {-limit:g} and {limit:g}"
    return ValueError(f"{name} is {value}, but must be {wanted}")
