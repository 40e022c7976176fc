"""The values that each column of `runs.csv`, and each curve, can take under a config."""

import math

from ..config import Config
from ..loading import as_of
from ..studies.jobs import first_links
from .estimates import COUNT, SHARE, Limits


def limits_of(config: Config, name: str) -> Limits:
    """They hold in all generations, also where settings change midway."""
    phases = [config, *(as_of(config, change.generation) for change in config.changes)]
    lows, highs = zip(*(_limits_in(phase, name) for phase in phases), strict=True)
    return Limits(min(lows), max(highs))


def _limits_in(config: Config, name: str) -> Limits:
    if name.endswith("fitness"):
        low, high = config.fitness_range
        # Any other output can be more than 1 away from XOR's target, and then the fitness can be negative.
        if config.problem == "xor" and config.network.output_activation != "sigmoid":
            return Limits(-math.inf, high)
        return Limits(low, high)
    if name.endswith("added_links"):
        return Limits(-first_links(config), math.inf)
    if name.endswith(("generation", "generations")):
        return Limits(1, config.generations)
    if name in ("cross_play", "solved", "spinning", "idle", "pruning_share"):
        return SHARE
    if name == "lights":
        return Limits(0, config.arena.lights.total)
    if name == "species":
        return Limits(1, config.population)
    return COUNT
