"""What robots did, as the behaviours that novelty search and MAP-Elites compare."""

import numpy as np

from ..neat import Settings, plugins
from ..neat.jit.compile import Array
from ..neat.settings import SIZES
from ..simulator.measures import BUILT_IN_MEASURES, GOAL_MEASURES
from .charts.elite_map import POSITION
from .problems.base import Problem
from .problems.fitness_function import Results, copy_of


def behaviour_names(settings: Settings) -> tuple[str, ...]:
    """Those that bouts must give. There are none in a search for fitness alone."""
    if settings.selection.objective == "fitness":
        return ()
    return settings.diversity.measured_names if settings.diversity.behaviour else POSITION


def check_behaviours(settings: Settings, task: Problem) -> None:
    """Raises ValueError, with the key at fault first, if the task cannot give them."""
    names, rewards = behaviour_names(settings), plugins.names("reward", built_in=False)
    if names and not task.scenario:
        raise ValueError(
            f"diversity.behaviour: the problem {task.problem} has no robot, so its behaviour can only be "
            f"{' or '.join(SIZES)}; give one of those"
        )
    known = [*BUILT_IN_MEASURES, *SIZES, *rewards, *plugins.names("behaviour")]
    for name in names:
        if name not in known:
            raise plugins.missing("behaviour", name, known, key="diversity.behaviour")
        if name in GOAL_MEASURES and not task.has_goal:
            raise ValueError(f"diversity.behaviour: {name} needs a goal zone, or a point as fitness.goal")
    if not settings.diversity.behaviour and (unknown := settings.diversity.ranges.keys() - POSITION):
        raise ValueError(f"diversity.ranges.{min(unknown)}: list it in diversity.behaviour too")


def measures_needed(settings: Settings) -> tuple[str, ...]:
    """The fields that `Results.own` must have for them."""
    own = {plugin.name: plugin.options["uses"] for plugin in plugins.of_users("behaviour", *behaviour_names(settings))}
    return tuple(field for name in behaviour_names(settings) for field in own.get(name, (name,)))


def behaviour_plugins(settings: Settings) -> list[plugins.Plugin]:
    own = plugins.of_users("behaviour", *behaviour_names(settings))
    return own + plugins.of_users("reward", *measures_needed(settings))


def behaviour_ranges(task: Problem) -> dict[str, tuple[float, float]]:
    if not task.scenario:
        return {}
    return {name: (0.0, float(size)) for name, size in zip(POSITION, task.scenario.largest_size, strict=True)}


def behaviours_in(results: Results, names: tuple[str, ...]) -> dict[str, Array]:
    """Each genome's means over its bouts."""
    own = {plugin.name: _from_plugin(plugin, results) for plugin in plugins.of_users("behaviour", *names)}
    return {name: (own[name] if name in own else results.own[name]).mean(axis=1) for name in names}


def _from_plugin(plugin: plugins.Plugin, results: Results) -> Array:
    with plugin.guard():
        returned = np.asarray(plugin.code(copy_of(results)))
    shape = results.own.shape
    if returned.shape[:2] != shape or not returned.size:
        raise plugin.error(f"must return the shape {shape}, or that with one more axis, not {returned.shape}")
    return plugin.checked(returned, (returned.shape,))
