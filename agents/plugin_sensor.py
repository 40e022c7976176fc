"""The settings of a sensor that a plug-in reads."""

import inspect
import math
from contextlib import suppress
from typing import Any

import numpy as np
from pydantic import ConfigDict, model_validator

from ..neat import plugins
from ..neat.sections import Section

_COMMON_SETTINGS = {"gain": 1.0, "noise": 0.0}
_TRUTH_VALUES = {"true": True, "false": False}


class PluginSensor(Section):
    """A sensor of your own, which is a Python function that was marked with `@lab.sensor`.

    `kind` is its name. Every other key is passed to the function's parameter of that name, and may be a number, a
    word, true, false or a list. Two more keys work unless the function has such a parameter itself. `gain` multiplies
    each reading. `noise` is the largest random error: with 0.05, each reading is multiplied by 0.95 to 1.05.
    """

    model_config = ConfigDict(extra="allow")

    kind: str

    @model_validator(mode="before")
    @classmethod
    def _fits_the_function(cls, data: dict[str, Any]) -> dict[str, Any]:
        kind, parameters = data["kind"], _parameters_of(data["kind"])
        known = [*dict.fromkeys([*parameters, *_COMMON_SETTINGS])]
        for name in data:
            if name not in ("kind", *known):
                raise ValueError(f"{name}: the sensor {kind} has no such setting; choose from {', '.join(known)}")
        for name, parameter in parameters.items():
            if name not in data and parameter.default is parameter.empty:
                raise ValueError(f"{name}: is missing, and the sensor {kind} has no default for it")
        defaults = _COMMON_SETTINGS | {name: parameter.default for name, parameter in parameters.items()}
        settings = {name: _setting(name, data[name], defaults[name]) for name in known if name in data}
        for name in _COMMON_SETTINGS.keys() & settings.keys() - parameters.keys():
            lowest, highest = (0, 1) if name == "noise" else (-1_000_000, 1_000_000)
            if not isinstance(settings[name], int | float) or not lowest <= settings[name] <= highest:
                raise ValueError(f"{name}: should be a number from {lowest} to {highest}, not {settings[name]!r:.40}")
        return {"kind": kind, **settings}

    @property
    def keywords(self) -> dict[str, Any]:
        """The settings that are passed to its function."""
        parameters = _parameters_of(self.kind)
        given = self.model_extra or {}
        return {name: value for name, value in given.items() if name in parameters or name not in _COMMON_SETTINGS}

    @property
    def gain(self) -> float:
        return self._common_setting("gain")

    @property
    def noise(self) -> float:
        return self._common_setting("noise")

    def _common_setting(self, name: str) -> float:
        given = {} if name in self.keywords else self.model_extra or {}
        return given.get(name, _COMMON_SETTINGS[name])


def signature_of(plugin: plugins.Plugin) -> dict[str, inspect.Parameter]:
    """The named parameters of a sensor, reward or driver, after the first."""
    if inspect.isclass(plugin.code):
        raise plugin.error("must be a function; to keep values from tick to tick, give it a parameter named memory")
    parameters = list(inspect.signature(plugin.code).parameters.values())[1:]
    return {each.name: each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)}


def _parameters_of(kind: str) -> dict[str, inspect.Parameter]:
    """Those that a config can set."""
    return {name: each for name, each in signature_of(plugins.find("sensor", kind)).items() if name != "memory"}


def _setting(name: str, value: Any, default: Any) -> Any:
    """A config gives every value as text, so it is read as a number or a truth value unless the default is text."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(_setting(name, each, None) for each in value)
    if isinstance(value, str) and not isinstance(default, str):
        value = _from_text(value)
    if isinstance(value, str) and isinstance(default, int | float):
        wanted = "true or false" if isinstance(default, bool) else "a number"
        raise ValueError(f"{name}: should be {wanted}, not {value!r:.40}")
    if not isinstance(value, int | float | str | None) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"{name}: should be a finite number, a word, true, false or a list, not {value!r:.40}")
    return value


def _from_text(text: str) -> Any:
    for number_type in (int, float):
        with suppress(ValueError):
            return number_type(text)
    return _TRUTH_VALUES.get(text, text)
