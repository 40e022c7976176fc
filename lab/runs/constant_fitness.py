"""Finding runs in which all genomes have the same fitness, so that selection has nothing to go by."""

import math

from ..config.load import as_of
from ..config.model import Config
from ..errors import InputError
from .store import Store


def check_fitness_can_vary(config: Config, since: int = 1) -> None:
    """Raises InputError if the settings of any generation from `since` on show that it cannot."""
    for generation in sorted({since, *(change.generation for change in config.changes if change.generation > since)}):
        if not config.custom_fitness and (cause := as_of(config, generation).task.why_fitness_is_constant()):
            raise InputError(cause)


def why_nothing_was_learnt(store: Store) -> str | None:
    """A sentence or two for the user, or None if fitness varied in some generation."""
    row = None
    for row in store.history():
        if not math.isclose(row["best_fitness"], row["mean_fitness"], rel_tol=1e-13):
            return None
    if row is None:
        return None
    config, fitness = as_of(store.config, row["generation"]), row["best_fitness"]
    scenario = config.task.scenario
    if config.custom_fitness or config.task.has_own_fitness:
        cause = "The fitness must give more to the genomes that do better, even by a little."
    elif fitness >= config.task.fitness_range[1]:
        cause = "That is the highest possible, so the task is too easy."
    elif row.get("success") == 0 and not config.task.counts_lights:
        cause = "No robot succeeded. Reward getting part of the way too, as fitness.terms can with goal_distance."
    elif row.get("lights") == 0 and scenario and scenario.rules.reach < scenario.robot.radius and scenario.arena.food:
        cause = "No robot ate a light. Raise rules.reach, which is less than the robot's radius."
    elif row.get("lights") == 0 and config.task.most_lights:
        cause = "No robot ate a light. Put lights nearer to the start, or give the robots more time."
    else:
        cause = "Nothing that the brains did changed their score. Try another fitness.measure, or other rules."
    return (
        "The run learnt nothing, because in each generation all genomes had the same fitness "
        f"({fitness:.4g} in the last). {cause}"
    )
