"""When to prune. A schedule decides for each species whether its next children grow, are pruned, or both."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from .. import plugins
from ..jit.compile import Array
from ..jit.random import derive_seed
from ..sections import Amount, Count, PositiveCount, Section

Strategy = Annotated[
    str,
    AfterValidator(lambda name: plugins.find("schedule", name).name),
    Field(json_schema_extra=lambda schema: schema.update(enum=[*plugins.names("schedule")])),
]

_SHORTEST_PRUNING = 10
_GENERATIONS_WITHOUT_NEW_FLOOR = 3


class PruningSettings(Section):
    """Pruning deletes nodes and links during evolution, to keep networks small. With the `auto` algorithm, the
    strategy decides at the start of each round of 10 generations whether larger or smaller networks are tried. With
    `classic`, a species is growing or pruning in each generation, and its children then gain or lose genes at the
    rates `mutation.add_node` and `mutation.add_link`.
    """

    strategy: Strategy = "none"
    """When species prune. `none`: never. `threshold`: after `warmup` generations, a coin toss every `period`
    generations decides for the whole population. `random`: a coin toss decides in every generation. `stagprune`: a
    species switches when it stops improving (see `patience`). `blended`: every child can both gain and lose genes.
    `phased`: the population prunes when its networks have grown by `margin` links. `adaptive`: a species prunes
    while its members have more links, on average, than the fittest genome. With `auto`, the whole population counts
    as one species, and the default is `adaptive`, which there prunes after growth, and for as long as pruning wins.
    This can also be the name of a schedule of your own, which you write as a plug-in.
    """
    warmup: Count = 5
    """For the `threshold` strategy: the generation after which the first coin is tossed, also called alpha. Until
    then, all species grow.
    """
    period: PositiveCount = 5
    """For the `threshold` strategy: the number of generations from one coin toss to the next, also called beta."""
    patience: PositiveCount = 7
    """For the `stagprune` strategy: a species switches between growing and pruning after this many generations
    without progress, and with `classic` it is removed after twice as many.
    """
    margin: Amount = 5.0
    """For the `phased` strategy: pruning starts when the mean number of links in a genome is more than this far
    above its lowest value in the last pruning phase (or, at first, its starting value). Pruning lasts at least 10
    generations, and ends when the mean has reached no new low for 3.
    """
    choose: Literal["random", "magnitude", "saliency"] = "random"
    """For `classic` only: which link or hidden node is deleted. `random`: any one. `magnitude`: most likely a link with
    a small weight. `saliency`: most likely a link with a small effect, measured as abs(weight) × the standard deviation
    of its source's values during scoring. A node counts as the sum of its outgoing links.
    """
    delete: Literal["both", "nodes", "links"] = "both"
    """For `classic` only: what pruning may delete, which is hidden `nodes`, `links`, or `both`. A hidden node that no
    longer leads to any output is always removed as well.
    """
    scale_rates: bool | None = False
    """For `classic` only: if true, nodes and links are added and deleted less often as fitness rises. Both rates are
    multiplied by 1 - (mean fitness - lowest) / (highest - lowest), kept between 0.1 and 1, where lowest and highest
    are the ends of the task's range of fitness. With null this is on, unless `strategy` is `none`.
    """


@dataclass
class Phase:
    """What a schedule remembers between generations."""

    pruning: bool = False
    since: int = 0
    """The generation in which the direction last changed."""
    floor: float | None = None
    """The lowest mean number of links in the last pruning phase, which was reached in `floor_generation`."""
    floor_generation: int = 0


class ScheduleInput(NamedTuple):
    """The generation that was just scored, as a schedule sees it."""

    seed: int
    generation: int
    """Its number, counted from 1."""
    links: Array
    """The number of enabled links of each genome."""
    fitness: Array
    membership: Array
    """The index in `species` of each genome's species."""
    species: Array


@dataclass(frozen=True)
class ScheduleView:
    """The generation that was just scored, as a schedule of your own sees it. Its arrays are copies.

    With the `auto` algorithm, the whole population counts as one species.
    """

    generation: int
    """Its number, counted from 1."""
    seed: int
    """The population's seed. For random choices that repeat, use `np.random.default_rng([seed, generation])`."""
    fitness: Array
    """The fitness of each genome."""
    links: Array
    """The number of enabled links of each genome."""
    membership: Array
    """For each genome, the index of its species in `species`."""
    species: Array
    """A structured array with a row for each species, so `species["size"]` gives their sizes. `best` and `mean` are
    the fitness of its members, `stagnant` counts its generations without progress, and `pruning` is whether it has
    been pruning until now.
    """
    settings: PruningSettings
    """The section `pruning` of the settings, so that a study can vary a key that you read, such as `period`."""


def _from_plugin(plugin: plugins.Plugin, phase: Phase, scored: ScheduleInput, settings: PruningSettings) -> None:
    arrays = (np.array(each) for each in (scored.fitness, scored.links, scored.membership, scored.species))
    view = ScheduleView(scored.generation, scored.seed, *arrays, settings=settings)
    pruning = plugin.call(view, shapes=((), (len(scored.species),)))
    if not np.isin(pruning, (0, 1)).all():
        raise plugin.error("must return true to prune or false to grow, not other numbers")
    _set_direction(scored.species, pruning == 1)


def _none(phase: Phase, scored: ScheduleInput, settings: PruningSettings) -> None:
    _set_direction(scored.species, pruning=False)


def _threshold(phase: Phase, scored: ScheduleInput, settings: PruningSettings) -> None:
    _set_direction(scored.species, _coin_toss(scored, settings.warmup, settings.period))


def _random(phase: Phase, scored: ScheduleInput, settings: PruningSettings) -> None:
    _set_direction(scored.species, _coin_toss(scored, warmup=1, period=1))


def _stagprune(phase: Phase, scored: ScheduleInput, settings: PruningSettings) -> None:
    stagnant = scored.species["stagnant"]
    turning = (stagnant > 0) & (stagnant % settings.patience == 0)
    _set_direction(scored.species, scored.species["pruning"] ^ turning)


def _blended(phase: Phase, scored: ScheduleInput, settings: PruningSettings) -> None:
    scored.species["growing"] = scored.species["pruning"] = True


def _phased(phase: Phase, scored: ScheduleInput, settings: PruningSettings) -> None:
    now, links = scored.generation, float(scored.links.mean())
    if phase.floor is None or (phase.pruning and links < phase.floor):
        phase.floor, phase.floor_generation = links, now
    elif not phase.pruning and links > phase.floor + settings.margin:
        phase.pruning, phase.since, phase.floor, phase.floor_generation = True, now, links, now
    elif (
        phase.pruning
        and now - phase.since >= _SHORTEST_PRUNING
        and now - phase.floor_generation >= _GENERATIONS_WITHOUT_NEW_FLOOR
    ):
        phase.pruning, phase.since = False, now
    _set_direction(scored.species, phase.pruning)


def _adaptive(phase: Phase, scored: ScheduleInput, settings: PruningSettings) -> None:
    """A species prunes while it has more links than the fittest genome, since the extra ones have not helped."""
    mean_links = np.bincount(scored.membership, scored.links) / scored.species["size"]
    _set_direction(scored.species, mean_links > scored.links[scored.fitness.argmax()])


for _schedule in (_none, _threshold, _random, _stagprune, _blended, _phased, _adaptive):
    plugins.register("schedule", _schedule.__name__.removeprefix("_"), _schedule, built_in=True)

Schedule = Callable[[Phase, ScheduleInput, PruningSettings], None]


def _schedule_of(plugin: plugins.Plugin) -> Schedule:
    return plugin.code if plugin.built_in else partial(_from_plugin, plugin)


SCHEDULES = plugins.Registered("schedule", _schedule_of)
"""The built-in schedules and the loaded plug-ins, by name. Each sets the direction of every species."""


def _set_direction(species: Array, pruning: bool | Array) -> None:
    species["pruning"], species["growing"] = pruning, pruning ^ True


def _coin_toss(scored: ScheduleInput, warmup: int, period: int) -> bool:
    """Whether to prune. The answer is False during the warm-up, and then drawn anew for each period."""
    toss = (scored.generation - warmup) // period
    return toss >= 0 and derive_seed(scored.seed, "direction", toss) % 2 == 1


def stagnation_limits(settings: PruningSettings, usual: int, best: int | None) -> tuple[int, int]:
    """The stagnant generations after which a species is removed: the usual limit, and that for the best species."""
    if settings.strategy == "stagprune":
        return 2 * settings.patience, 2 * settings.patience
    return usual, best or usual


def scale_rates(species: Array, settings: PruningSettings, fitness_range: tuple[float, float]) -> None:
    """Set each species' factor on the rates of adding and deleting genes, which falls as mean fitness rises.

    Under `stagprune` each species goes by its own mean fitness. Otherwise all go by the population's.
    """
    enabled = settings.scale_rates
    if enabled is None:
        enabled = settings.strategy != "none"
    if not enabled:
        species["rate_scale"] = 1.0
        return
    by_species = settings.strategy == "stagprune"
    # Dividing by a power of two rounds nothing, and keeps the sum of a million fitnesses finite.
    means, (low, high) = species["mean"] / 2**21, np.divide(fitness_range, 2**21)
    mean = means if by_species else np.average(means, weights=species["size"])
    species["rate_scale"] = np.clip(1 - (mean - low) / (high - low), 0.1, 1.0)
