"""What arms are compared on, and the words for it."""

from typing import NamedTuple

from ...config.model import Config
from ...studies.plan import RETESTED, retest_column
from .samples import Samples


class Measure(NamedTuple):
    column: str
    label: str
    higher: str = ""
    lower: str = ""
    quality: str = ""
    """If two arms can be equivalent in it: the adjective, as in "as fit"."""
    place: str = ""
    """The words that follow "as fit" or "fitness", if it was not measured on the task itself."""


MEASURES = {
    measure.column: measure
    for measure in (
        Measure(
            "cross_play",
            "Points in cross-play",
            "stronger in cross-play",
            "weaker in cross-play",
            "strong",
            " in cross-play",
        ),
        Measure("fitness", "Champion's fitness", "fitter", "less fit", "fit"),
        Measure("rival_fitness", "Second side's fitness", "fitter on the second side", "less fit on the second side"),
        Measure("success", "Success", "succeeds more often", "succeeds less often"),
        Measure("lights", "Lights eaten", "eats more lights", "eats fewer lights"),
        Measure("solved", "Share solved", "solves it more often", "solves it less often"),
        Measure("evaluations", "Evaluations", "takes more evaluations", "takes fewer evaluations"),
        Measure("evaluations_to_solve", "Evaluations to solve", "takes more evaluations", "takes fewer evaluations"),
        Measure("hidden", "Hidden nodes", "more hidden nodes", "fewer hidden nodes"),
        Measure("links", "Links", "more links", "fewer links"),
        Measure(
            "last_hidden", "Hidden nodes at the end", "ends with more hidden nodes", "ends with fewer hidden nodes"
        ),
        Measure("last_added_links", "Added links at the end", "ends with more links", "ends with fewer links"),
        Measure("spinning", "Share spinning", "spins more", "spins less"),
        Measure("idle", "Share idle", "idles more", "idles less"),
        Measure("forced_stalls", "Stalls forced", "forces more stalls", "forces fewer stalls"),
        Measure("rival_hidden", "Second side's hidden nodes"),
        Measure("rival_links", "Second side's links"),
        Measure("last_fitness", "Best fitness at the end"),
        Measure("solved_generation", "Solved in generation"),
        Measure("solved_hidden", "Hidden nodes when solved"),
        Measure("solved_added_links", "Added links when solved"),
    )
}


def compared(samples: Samples) -> list[Measure]:
    """Chosen by the settings, never by the results. Each further test weakens the rest, so none repeats another."""
    configs = [arm.final_config for arm in samples.experiment.arms]
    contest, units = samples.experiment.has_cross_play, {config.fitness.formula for config in configs}
    stops_early = any(config.stop_when_solved and config.fitness.target is not None for config in configs)
    same_target = len({(config.fitness.formula, config.fitness.target) for config in configs}) == 1
    wanted = {
        "fitness": len(units) == 1,
        "rival_fitness": len({config.task.task_of(1).fitness.formula for config in configs}) == 1,
        "success": len(units) > 1,
        "lights": (len(units) > 1 or "wins" in units) and _has_food(configs[0]),
        "evaluations": stops_early,
        "evaluations_to_solve": same_target and not stops_early,
        "solved": same_target,
        **dict.fromkeys(("cross_play", "hidden", "links"), True),
        **dict.fromkeys(("last_hidden", "last_added_links"), not stops_early),
        **dict.fromkeys(("spinning", "idle", "forced_stalls"), contest),
    }
    for retest in samples.experiment.retests:
        alike = len({arm.retests[retest].fitness.formula for arm in samples.experiment.arms}) == 1
        wanted[retest_column("fitness" if alike else "success", retest)] = True
    return [measure for measure in _measures_in(samples) if wanted.get(measure.column)]


def described(samples: Samples) -> list[Measure]:
    """Those that are compared, and others that are only shown."""
    columns = {"fitness", "solved", "solved_generation", *(measure.column for measure in compared(samples))}
    columns |= {"success", "rival_fitness", "rival_hidden", "rival_links", *samples.experiment.retest_columns}
    config = samples.experiment.arms[0].final_config
    if config.fitness.measure != "lights" and _has_food(config):
        columns.add("lights")
    if config.task.has_trials and "evaluations_to_solve" in columns:
        columns.remove("solved_generation")  # it is the champion's, which may come long after the first solution
    if not config.task.has_trials and "last_hidden" in columns:
        columns |= {"last_fitness", "solved_hidden", "solved_added_links"}
    return [measure for measure in _measures_in(samples) if measure.column in columns]


def _measures_in(samples: Samples) -> list[Measure]:
    retested = (_in_retest(MEASURES[figure], retest) for retest in samples.experiment.retests for figure in RETESTED)
    return [measure for measure in (*MEASURES.values(), *retested) if samples.has(measure.column)]


def _in_retest(measure: Measure, retest: str) -> Measure:
    column, place = retest_column(measure.column, retest), f" with {retest}"
    label = measure.column.capitalize() + place
    return Measure(column, label, measure.higher + place, measure.lower + place, measure.quality, place)


def _has_food(config: Config) -> bool:
    return bool(config.task.scenario and config.task.scenario.arena.food)
