"""Checks on the library's arguments. A name means the same in every function, so it has one rule."""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from types import NoneType
from typing import Annotated, Any, ParamSpec, TypeVar, get_args

from pydantic import Field, TypeAdapter, ValidationError

from ..neat.sections import Count, PositiveCount, Rate
from .config.model import Seed
from .errors import InputError
from .io.files import PathLike
from .problems.base import MAX_TRIALS

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_KINDS: dict[str, tuple[Any, str]] = {
    "seed": (Seed, "a whole number from 0 to 2**63 - 1"),
    "trials": (Annotated[int, Field(ge=1, le=MAX_TRIALS)], f"from 1 to {MAX_TRIALS:,}, and a whole number"),
    "tolerance": (Rate, "a share, from 0 to 1"),
    "to": (str, "a format's name"),
    "cluster": (str, "a scheduler's address"),
    **dict.fromkeys(("after", "generation", "population", "trial"), (Count, "a whole number from 0 to a billion")),
    **dict.fromkeys(
        ("among", "generations", "sample", "seeds", "steps", "workers"),
        (PositiveCount, "a whole number from 1 to a billion"),
    ),
    **dict.fromkeys(("folder", "out", "path", "run"), (PathLike, "a path")),
    **dict.fromkeys(("fitness", "observer", "progress"), (Callable, "a function")),
}


def checked(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Raise InputError for an argument that does not fit its name. numpy's numbers arrive as Python's."""
    signature = inspect.signature(function)
    optional = {name for name, each in signature.parameters.items() if NoneType in get_args(each.annotation)}

    @wraps(function)
    def checking(*positional: Parameters.args, **named: Parameters.kwargs) -> Result:
        call = signature.bind(*positional, **named)
        for name, value in call.arguments.items():
            if name in _KINDS and not (value is None and name in optional):
                try:
                    call.arguments[name] = _adapter(name).validate_python(value)
                except ValidationError:
                    raise InputError(f"{name} must be {_KINDS[name][1]}, not {value!r:.40}") from None
        return function(*call.args, **call.kwargs)

    return checking


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_KINDS[name][0])
