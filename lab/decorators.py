"""The decorators that make a user's function a plug-in."""

import inspect
import math
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

from ..neat import Examples, plugins
from ..neat.genetics.arrays import MAX_NODES
from .errors import InputError
from .plugins.loading import check_not_repeated, load_installed
from .problems.base import Problem
from .problems.episodes.function import function_problem
from .problems.table import examples_problem

Function = Callable[..., Any]

_HINTS: dict[str, str] = dict.fromkeys(
    ("sensor", "reward", "driver"), "; to keep values between ticks, give it a parameter `memory`"
)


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
    return _decorate("fitness", function, name, range=_checked_range(range), uses=_as_tuple(uses))


def behaviour(function: Function | None = None, *, name: str | None = None, uses: Sequence[str] = ()) -> Any:
    """Make a function a behaviour for novelty search and MAP-Elites, which a config names in `diversity.behaviour`.

    It is given `Results`, and returns the shape (genomes, bouts) for one number, or (genomes, bouts, numbers) for
    several. A genome's behaviour is the mean over its bouts. `name` and `uses` are as for `fitness`.

    ```python
    @lab.behaviour
    def wander(results):
        return results.own["distance"] / (1 + results.own["lights"])
    ```
    """
    return _decorate("behaviour", function, name, uses=_as_tuple(uses))


def _as_tuple(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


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


def problem(
    source: Function | Examples | None = None,
    *,
    name: str | None = None,
    inputs: int | Sequence[str] | None = None,
    outputs: int | Sequence[str] | None = None,
    range: tuple[float, float] | None = None,
) -> Any:
    """Make a problem of your own, which a config names as `problem: NAME`. It then works with every command.

    - `source` is a function that is given a `neat.Genome` and returns its fitness. If the fitness involves chance, the
      function must also take a `seed`, and it is then called once for each trial. `source` can also be a
      `neat.Examples`, or a subclass of `Problem`.
    - `name` replaces the function's own name. `neat.Examples` need one.
    - `inputs` and `outputs` are each a count, or a list of names. A function needs both.
    - `range` is the lowest and the highest fitness that a function can return, if you know them.

    ```python
    @lab.problem(inputs=["x"], outputs=["y"])
    def square(genome):
        network = genome.network()
        return -sum((network([x])[0] - x * x) ** 2 for x in (0, 0.5, 1))
    ```
    """
    if source is None:
        return lambda later: problem(later, name=name, inputs=inputs, outputs=outputs, range=range)
    if isinstance(source, type) and issubclass(source, Problem):
        if source.model_fields["problem"].default not in plugins.names("problem", built_in=False):
            raise InputError(f'{source.__name__} needs a name; give it the line `problem: str = "NAME"`')
        return source  # defining it has registered it
    if isinstance(source, Examples):
        counts = source.inputs.shape[1], source.targets.shape[1]
        columns = _names("input", inputs or counts[0]), _names("output", outputs or counts[1])
        if tuple(map(len, columns)) != counts:
            raise InputError(
                f"the examples have {counts[0]} inputs and {counts[1]} outputs, but other numbers of names"
            )
        _register("problem", source, name, details=examples_problem, inputs=columns[0], outputs=columns[1])
        return source
    names = {"inputs": _names("input", inputs), "outputs": _names("output", outputs)}
    has_seed = callable(source) and "seed" in inspect.signature(source).parameters
    options = names | {"range": _checked_range(range), "has_seed": has_seed}
    return _decorate("problem", source, name, details=function_problem, **options)


def _names(word: str, given: int | Sequence[str] | None) -> tuple[str, ...]:
    if isinstance(given, Integral) and 0 < int(given) <= MAX_NODES:
        return tuple(f"{word} {index}" for index in range(int(given)))
    if isinstance(given, list | tuple) and given and all(isinstance(each, str) for each in given):
        return tuple(given)
    raise InputError(f"lab.problem needs {word}s= as a count or a list of names, not {given!r:.40}")


def _decorate(kind: plugins.Kind, function: Function | None, name: str | None, **options: Any) -> Any:
    """A decorator is used bare, with the function, or with keywords alone, and then returns the real decorator."""
    if function is None:
        return lambda later: _decorate(kind, later, name, **options)
    if not callable(function):
        raise InputError(f"lab.{kind} takes a function, not {function!r:.40}; to give a name, write name=...")
    if isinstance(function, type):
        raise InputError(f"lab.{kind} takes a function, not the class {function.__name__}{_HINTS.get(kind, '')}")
    _register(kind, function, name, **options)
    return function


def _register(kind: plugins.Kind, code: Any, name: str | None, **options: Any) -> None:
    # These come first, so that they never replace what the user defines.
    load_installed()
    name = str(name or getattr(code, "__name__", "")).lower()
    check_not_repeated(kind, name)
    try:
        plugins.register(kind, name, code, **options)
    except ValueError as error:
        raise InputError(str(error)) from None


def _checked_range(limits: tuple[float, float] | None) -> tuple[float, float]:
    match limits:
        case None:
            return -math.inf, math.inf
        case (int() | float() as low, int() | float() as high) if low < high:
            return float(low), float(high)
    raise InputError(f"range must be the lowest and the highest fitness, as in (0, 1), not {limits!r:.40}")
