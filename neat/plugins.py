"""Plug-ins: users' own Python functions, which settings refer to by name.

Built-in things are registered here too, so that a name is looked up in one place, whoever defined it.
"""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeVar, get_args

import numpy as np

from .jit.compile import Array
from .user_code import calling_line, digest_of, failing_line, functions_of, read_sources, summary

Kind = Literal["sensor", "reward", "fitness", "driver", "behaviour", "schedule", "problem", "environment"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Value = TypeVar("Value")
_NAME_PATTERN = r"[a-z_][a-z0-9_-]*"
_SETTINGS: dict[Kind, str] = {
    "sensor": "robot.sensors",
    "reward": "fitness.terms",
    "fitness": "fitness.measure",
    "driver": "fitness.yardstick, opponents.drivers or --vs",
    "behaviour": "diversity.behaviour",
    "schedule": "pruning.strategy",
    "problem": "the key problem",
    "environment": "the key env",
}
"""Where a config names each kind."""


class PluginError(ValueError):
    """Raised when a plug-in raises an exception, or returns NaN or the wrong shape. It names the file and the line."""


class MissingPlugin(ValueError):
    """Raised for a name that is neither built in nor a loaded plug-in."""


@dataclass(frozen=True, eq=False)
class Plugin:
    kind: Kind
    name: str
    code: Any
    """The function or class that was registered."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords that its decorator was given."""
    built_in: bool = False
    details: Any = None
    """Whatever else its kind needs. It is no part of the digest."""
    registered_at: str = "a plug-in"
    """The user's file and line that registered it."""
    sent_digest: str | None = None
    """Its digest in the process that sent it here. This one may have no copy of its source."""

    @property
    def label(self) -> str:
        """Its kind and name, as in "sensor north". Files record its digest under this."""
        return f"{self.kind} {self.name}"

    def __str__(self) -> str:
        return f"the {self.label}"

    @property
    def digest(self) -> str:
        """A hash of its code, of the helper functions that it calls, and of the constants and data that they read."""
        return self.sent_digest or digest_of([self.code, self.options], with_data=True)

    @cached_property
    def _digest_before_use(self) -> str:
        """Reading this makes `digest` go by its data as that was before any call could change it."""
        return "" if self.built_in else self.digest

    def for_sending(self) -> Self:
        return replace(self, sent_digest=self.digest)

    def call(self, *arguments: Any, shapes: tuple[tuple[int, ...], ...], **keywords: Any) -> Array:
        """Call it, and return finite floats in one of `shapes`. Raises PluginError for anything else."""
        # This runs in every tick, where `guard` would cost more than a small plug-in does.
        _ = self._digest_before_use
        try:
            returned = self.code(*arguments, **keywords)
        except (Exception, SystemExit) as error:
            raise self._failure(error) from error
        return self.checked(returned, shapes)

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Turn an exception in the block into a PluginError that names the user's line."""
        _ = self._digest_before_use
        try:
            yield
        except (Exception, SystemExit) as error:
            raise self._failure(error) from error

    def _failure(self, error: BaseException) -> PluginError:
        if isinstance(error, PluginError):
            return PluginError(str(error))
        return PluginError(f"{failing_line(error) or self.place}: {self} raised {summary(error)}")

    def checked(self, returned: Any, shapes: tuple[tuple[int, ...], ...]) -> Array:
        """What it returned, as finite floats in one of `shapes`."""
        if self.kind == "driver" and isinstance(returned, tuple):
            # With as many robots as outputs, a tuple of columns would pass for one of rows.
            raise self.error("returned a tuple; join its columns into one array, as in np.column_stack([left, right])")
        try:
            values = np.asarray(returned)
        except ValueError:
            raise self.error("returned rows of different lengths") from None
        if values.dtype.kind not in "biuf":
            raise self.error(f"must return numbers, not {' '.join(repr(returned).split()):.40}")
        if values.shape not in shapes:
            if set(shapes) == {(), (1,)}:
                raise self.error(f"must return one value, not an array of the shape {values.shape}")
            raise self.error(f"must return the shape {' or '.join(map(str, shapes))}, not {values.shape}")
        values = values.astype(np.float64)
        if np.count_nonzero(np.isfinite(values)) < values.size:
            raise self.error(f"returned {values[~np.isfinite(values)][0]}, but every value must be a finite number")
        return values

    def error(self, complaint: str) -> PluginError:
        """An error that points at its definition. `complaint` follows its name, as in "returned nothing"."""
        return PluginError(f"{self.place}: {self} {complaint}")

    @property
    def file(self) -> str:
        return self.place.rpartition(", line ")[0]

    @property
    def place(self) -> str:
        """The file and the line at which it is defined."""
        function = next(functions_of(self.code), None)
        return (
            f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"
            if function
            else self.registered_at
        )


_REGISTRY: dict[Kind, dict[str, Plugin]] = {kind: {} for kind in KINDS}


def register(
    kind: Kind, name: str, code: Any, *, built_in: bool = False, details: Any = None, **options: Any
) -> Plugin:
    """Add a plug-in. It replaces an earlier one of the same name, as when a notebook's cell runs again."""
    # Settings files ignore the case of letters, and a reward's name is a key there, in which - reads as _.
    if not (isinstance(name, str) and re.fullmatch(r"[a-z_][a-z0-9_]*" if kind == "reward" else _NAME_PATTERN, name)):
        raise ValueError(f"{name!r:.40} cannot name a {kind}; give it a name of small letters, digits and _")
    if not built_in and name in names(kind, built_in=True):
        word = "term of fitness" if kind == "reward" else kind
        raise ValueError(f"{name} is the name of a built-in {word}; give yours another name")
    if built_in:
        return add(Plugin(kind, name, code, options, built_in))
    read_sources(code)
    return add(Plugin(kind, name, code, options, built_in, details, calling_line() or "a plug-in"))


def add(plugin: Plugin) -> Plugin:
    """Add a plug-in whose name has been checked, such as one from another process."""
    _REGISTRY[plugin.kind][plugin.name] = plugin
    return plugin


def unregister(kind: Kind, name: str) -> None:
    del _REGISTRY[kind][name]


class Registered(Mapping[str, Value]):
    """All of one kind, built in or not, as they are registered at each moment. `convert` gives the value for each."""

    def __init__(self, kind: Kind, convert: Callable[[Plugin], Value]) -> None:
        self._plugins, self._convert = _REGISTRY[kind], convert

    def __getitem__(self, name: str) -> Value:
        return self._convert(self._plugins[name])

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._plugins))

    def __len__(self) -> int:
        return len(self._plugins)


def find(kind: Kind, name: str) -> Plugin:
    """The plug-in or built-in thing of this name. Look it up for each use, since it may be defined again."""
    if name not in _REGISTRY[kind]:
        raise missing(kind, name, names(kind))
    return _REGISTRY[kind][name]


def missing(kind: Kind, name: str, known: list[str], key: str = "") -> MissingPlugin:
    """The error for an unknown name. `key` is the setting that holds it, if the message should start with that."""
    if other := next((plugin for plugin in loaded() if plugin.name == name and plugin.kind != kind), None):
        message = f"no {kind} is named {name!r}; {other} ({other.place}) belongs in {_SETTINGS[other.kind]}"
    else:
        near = difflib.get_close_matches(name[:100], known, n=1)
        advice = f"did you mean {near[0]}?" if near else f"choose from {', '.join(known)}."
        message = f"no {kind} is named {name!r:.60}; {advice} If it is a plug-in, load it with --plugin FILE"
    return MissingPlugin(f"{key}: {message}" if key else message)


def names(kind: Kind, *, built_in: bool | None = None) -> list[str]:
    """The names of a kind: all of them, or only those that are built in, or only those that are not."""
    return [name for name, plugin in _REGISTRY[kind].items() if built_in in (None, plugin.built_in)]


def loaded() -> list[Plugin]:
    """Every plug-in that is not built in."""
    return [plugin for kind in KINDS for plugin in _REGISTRY[kind].values() if not plugin.built_in]


def of_users(kind: Kind, *used: object) -> list[Plugin]:
    """The plug-ins among these names. Names of built-in things, and anything that is no name, are left out."""
    found = (_REGISTRY[kind].get(name) for name in used if isinstance(name, str))
    return list(dict.fromkeys(plugin for plugin in found if plugin and not plugin.built_in))
