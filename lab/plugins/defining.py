"""The decorators that make a user's function a plug-in."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from ...neat import plugins
from ..errors import InputError
from .loading import load_installed

Function = Callable[..., Any]


def sensor(function: Function | None = None, *, name: str | None = None) -> Any:
    """Make a function a sensor, which a config names as `{kind: NAME}` in `robot.sensors`.

    Before each tick it is called with many robots at once, and returns one reading for each. Any further parameter
    becomes a key of the sensor. `name` replaces the function's own name.

    ```python
    @lab.sensor
    def east(robots):
        return robots["x"] / 7
    ```
    """
    return _decorate("sensor", function, name)


def reward(function: Function | None = None, *, name: str | None = None) -> Any:
    """Make a function a reward, which a config gives a weight in `fitness.terms`.

    After each tick it is called with many robots at once, and returns one number for each. A robot's numbers are added
    up over its bout. `name` replaces the function's own name.

    ```python
    @lab.reward
    def eastward(robots):
        return robots["x"] - robots.before["x"]
    ```
    """
    return _decorate("reward", function, name)


def driver(function: Function | None = None, *, name: str | None = None) -> Any:
    """Make a function a driver, whose name can be used wherever that of a scripted driver can.

    In each tick it is given the readings of the task's sensors, in the shape (robots, sensors). It returns what a
    network would, in the shape (robots, outputs). `name` replaces the function's own name.

    ```python
    @lab.driver
    def straight(readings):
        return [[1, 1]] * len(readings)
    ```
    """
    return _decorate("driver", function, name)


def fitness(
    function: Function | None = None,
    *,
    name: str | None = None,
    range: tuple[float, float] | None = None,
    uses: Sequence[str] = (),
) -> Any:
    """Make a function a measure of fitness for robots, which a config names as `fitness.measure`.

    It is given `Results`, and returns a score for each bout in the shape (genomes, bouts).

    - `name` replaces the function's own name.
    - `range` is the lowest and the highest score, if you know them. `pruning.scale_rates` and studies then go by it,
      instead of by the scores that they have seen.
    - `uses` names what `results.own` should have besides its usual fields: rewards of your own, and `area`.

    ```python
    @lab.fitness
    def thrifty(results):
        return results.own["lights"] - 0.01 * results.own["distance"]
    ```
    """
    uses = (uses,) if isinstance(uses, str) else tuple(uses)
    return _decorate("fitness", function, name, range=_checked_range(range), uses=uses)


def schedule(function: Function | None = None, *, name: str | None = None) -> Any:
    """Make a function a pruning schedule, which a config names as `pruning.strategy`.

    After each generation it is given a `ScheduleView`, and returns true to prune or false to grow: one value for the
    whole population, or one for each species. `name` replaces the function's own name.

    ```python
    @lab.schedule
    def late(view):
        return view.generation > 50
    ```
    """
    return _decorate("schedule", function, name)


def add_plugin(plugin: plugins.Plugin) -> None:
    """Register a plug-in that was defined in another process."""
    plugins.add(plugin)


def _decorate(kind: plugins.Kind, function: Function | None, name: str | None, **options: Any) -> Any:
    """A decorator is used bare, with the function, or with keywords alone, and then returns the real decorator."""
    if function is None:
        return lambda later: _decorate(kind, later, name, **options)
    if not callable(function):
        raise InputError(f"lab.{kind} takes a function, not {function!r:.40}; to give a name, write name=...")
    _register(kind, function, name, **options)
    return function


def _register(kind: plugins.Kind, code: Any, name: str | None, **options: Any) -> plugins.Plugin:
    # These come first, so that they never replace what the user defines.
    load_installed()
    try:
        return plugins.register(kind, (name or getattr(code, "__name__", "")).lower(), code, **options)
    except ValueError as error:
        raise InputError(str(error)) from None


def _checked_range(limits: tuple[float, float] | None) -> tuple[float, float]:
    match limits:
        case None:
            return -math.inf, math.inf
        case (int() | float() as low, int() | float() as high) if low < high:
            return float(low), float(high)
    raise InputError(f"range must be the lowest and the highest fitness, as in (0, 1), not {limits!r:.40}")
