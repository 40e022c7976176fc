"""Checks on the arguments of the library's functions. A parameter is checked if its annotation has a `MustBe`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from typing import Annotated, Any, ParamSpec, TypeVar, get_args

from pydantic import Field, TypeAdapter, ValidationError

from ..neat import sections
from .config import model
from .errors import InputError
from .io.files import PathLike
from .problems.base import MAX_TRIALS
from .problems.fitness_function import BoutFitness
from .problems.scorer import Progress

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


@dataclass(frozen=True)
class MustBe:
    """The words for a type in the message "NAME must be ..., not VALUE"."""

    words: str


A_FUNCTION = MustBe("a function")

Seed = Annotated[model.Seed, MustBe("a whole number from 0 to 2**63 - 1")]
Count = Annotated[sections.Count, MustBe("a whole number from 0 to a billion")]
PositiveCount = Annotated[sections.PositiveCount, MustBe("a whole number from 1 to a billion")]
TrialCount = Annotated[int, Field(ge=1, le=MAX_TRIALS), MustBe(f"from 1 to {MAX_TRIALS:,}, and a whole number")]
Share = Annotated[sections.Rate, MustBe("a share, from 0 to 1")]
AnyPath = Annotated[PathLike, MustBe("a path")]
FitnessFunction = Annotated[BoutFitness, A_FUNCTION]
ProgressFunction = Annotated[Progress, A_FUNCTION]


def checked(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Raise InputError for an argument that does not fit its annotation. numpy's numbers arrive as Python's.

    `pydantic.validate_call` would also convert the configs, champions and overrides, which have checks of their own.
    """
    signature = inspect.signature(function)
    rules = {name: rule for name, each in signature.parameters.items() if (rule := _rule_in(each.annotation))}

    @cache
    def adapter(name: str) -> TypeAdapter[Any]:
        return TypeAdapter(signature.parameters[name].annotation)

    @wraps(function)
    def checking(*positional: Parameters.args, **named: Parameters.kwargs) -> Result:
        call = signature.bind(*positional, **named)
        for name, value in call.arguments.items():
            if name in rules and value is not signature.parameters[name].default:
                try:
                    call.arguments[name] = adapter(name).validate_python(value)
                except ValidationError:
                    raise InputError(f"{name} must be {rules[name].words}, not {value!r:.40}") from None
        return function(*call.args, **call.kwargs)

    return checking


def _rule_in(annotation: Any) -> MustBe | None:
    """It also looks inside unions, such as `Seed | None`."""
    if isinstance(annotation, MustBe):
        return annotation
    return next(filter(None, map(_rule_in, get_args(annotation))), None)
