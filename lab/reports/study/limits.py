"""The values that each column of `runs.csv`, and each curve, can take in an arm."""

import itertools
import math

from ...config.load import as_of
from ...config.model import Config
from ...studies.jobs import first_links
from ...studies.plan import RETESTED, Arm, retest_column
from .estimates import COUNT, SHARE, Limits


def limits_of(arm: Arm, name: str) -> Limits:
    """They hold in all generations, also where settings change midway."""
    for (retest, changed), figure in itertools.product(arm.retests.items(), RETESTED):
        if name == retest_column(figure, retest):
            return _limits_in(changed, figure)
    config = arm.config
    phases = [config, *(as_of(config, change.generation) for change in config.changes)]
    lows, highs = zip(*(_limits_in(phase, name) for phase in phases), strict=True)
    return Limits(min(lows), max(highs))


def _limits_in(config: Config, name: str) -> Limits:
    task = config.task.task_of(int(name.startswith("rival_")))
    if name.endswith("fitness"):
        return Limits(task.lowest_fitness(config.network.output_activation), task.fitness_range[1])
    if name.endswith("added_links"):
        return Limits(-first_links(config), math.inf)
    if name.endswith(("generation", "generations")):
        return Limits(1, config.generations)
    if name in ("cross_play", "solved", "success", "spinning", "idle", "pruning_share"):
        return SHARE
    if name == "lights" and task.scenario:
        return Limits(0, task.most_lights)
    if name == "species":
        return Limits(1, config.population)
    return COUNT
