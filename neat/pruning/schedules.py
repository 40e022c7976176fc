"""When to prune. A schedule sets each species' direction for the children that it is about to have."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..jit.compile import Array, Records
from ..jit.random import derive_seed
from ..sections import Amount, Count, PositiveCount, Section

Strategy = Literal["none", "threshold", "random", "stagprune", "blended", "phased", "adaptive"]

_SHORTEST_PRUNING = 10


class PruningSettings(Section):
    strategy: Strategy = "none"
    """When genomes prune instead of growing."""
    warmup: Count = 5
    """threshold: generations of growth before the first coin is tossed (alpha)."""
    period: PositiveCount = 5
    """threshold: generations between tosses (beta)."""
    patience: PositiveCount = 7
    """stagprune: a species switches direction after this many stagnant generations, and is removed after twice that."""
    margin: Amount = 5.0
    """phased: pruning starts when mean links pass the last floor by this much."""
    choose: Literal["random", "magnitude", "saliency"] = "random"
    """Which node or link goes: any, one with small weights, or one with little measured effect."""
    delete: Literal["both", "nodes", "links"] = "both"
    """What may be deleted."""
    scale_rates: bool | None = False
    """Slow structural change as mean fitness nears the top of its range; null: on, unless strategy is none."""


@dataclass
class Phase:
    """What a schedule remembers between generations."""

    pruning: bool = False
    since: int = 0
    """The generation in which the direction last changed."""
    floor: float | None = None
    """The fewest mean links of the last pruning phase."""
    floor_generation: int = 0


class Outlook(NamedTuple):
    """What a schedule may look at."""

    seed: int
    generation: int
    """The generation that was just scored, from 1."""
    links: Array
    """Like `fitness` and `membership`, for each genome."""
    fitness: Array
    membership: Array
    species: Records


def _none(phase: Phase, outlook: Outlook, settings: PruningSettings) -> None:
    _direct(outlook.species, pruning=False)


def _threshold(phase: Phase, outlook: Outlook, settings: PruningSettings) -> None:
    _direct(outlook.species, _coin(outlook, settings.warmup, settings.period))


def _random(phase: Phase, outlook: Outlook, settings: PruningSettings) -> None:
    _direct(outlook.species, _coin(outlook, warmup=1, period=1))


def _stagprune(phase: Phase, outlook: Outlook, settings: PruningSettings) -> None:
    stagnant = outlook.species["stagnant"]
    turning = (stagnant > 0) & (stagnant % settings.patience == 0)
    _direct(outlook.species, outlook.species["pruning"] ^ turning)


def _blended(phase: Phase, outlook: Outlook, settings: PruningSettings) -> None:
    outlook.species["growing"] = outlook.species["pruning"] = True


def _phased(phase: Phase, outlook: Outlook, settings: PruningSettings) -> None:
    now, links = outlook.generation, float(outlook.links.mean())
    if phase.floor is None or (phase.pruning and links < phase.floor):
        phase.floor, phase.floor_generation = links, now
    elif not phase.pruning and links > phase.floor + settings.margin:
        phase.pruning, phase.since, phase.floor, phase.floor_generation = True, now, links, now
    elif phase.pruning and now - phase.since >= _SHORTEST_PRUNING and now - phase.floor_generation >= 3:
        phase.pruning, phase.since = False, now
    _direct(outlook.species, phase.pruning)


def _adaptive(phase: Phase, outlook: Outlook, settings: PruningSettings) -> None:
    """A species prunes while it is larger than the fittest genome: its extra links have not paid their way."""
    mean_links = np.bincount(outlook.membership, outlook.links) / outlook.species["size"]
    _direct(outlook.species, mean_links > outlook.links[outlook.fitness.argmax()])


SCHEDULES: dict[Strategy, Callable[[Phase, Outlook, PruningSettings], None]] = {
    "none": _none,
    "threshold": _threshold,
    "random": _random,
    "stagprune": _stagprune,
    "blended": _blended,
    "phased": _phased,
    "adaptive": _adaptive,
}


def _direct(species: Records, pruning: bool | Array) -> None:
    species["pruning"] = pruning
    species["growing"] = ~species["pruning"]


def _coin(outlook: Outlook, warmup: int, period: int) -> bool:
    """One toss for each period after the warm-up."""
    toss = (outlook.generation - warmup) // period
    return toss >= 0 and derive_seed(outlook.seed, "direction", toss) % 2 == 1


def stagnation_limits(settings: PruningSettings, usual: int, best: int | None) -> tuple[int, int]:
    """After how many stagnant generations a species is removed, and after how many the one with the best genome."""
    if settings.strategy == "stagprune":
        return 2 * settings.patience, 2 * settings.patience
    return usual, best or usual


def scale_rates(species: Records, settings: PruningSettings, fitness_range: tuple[float, float]) -> None:
    """Slow structural change where mean fitness is high: each species' own under stagprune, else the whole's."""
    if not (settings.strategy != "none" if settings.scale_rates is None else settings.scale_rates):
        species["rate_scale"] = 1.0
        return
    by_species = settings.strategy == "stagprune"
    # Dividing by a power of two rounds nothing, and keeps the sum of a million fitnesses finite.
    means, (low, high) = species["mean"] / 2**21, np.divide(fitness_range, 2**21)
    mean = means if by_species else np.average(means, weights=species["size"])
    species["rate_scale"] = np.clip(1 - (mean - low) / (high - low), 0.1, 1.0)
