"""The progress of each species, and how many children it gets."""

import numpy as np

from ..jit.compile import Array, Integers, Records, entry, hot
from ..settings import Settings, SpeciesSettings
from .species import Species

_POTENTIAL, _FITNESS, _EQUAL = range(3)
"""Ways to share out children. Where one gives every species nothing, the next decides."""

_LARGEST = np.finfo(float).max


@entry
def update_progress(
    all_species: Records[Species], ranking: Integers, fitness: Array, records: Records[Settings]
) -> None:
    """Set each species' best and mean fitness, and count its stagnant generations."""
    settings = records[0].species
    for species in all_species:
        species.best, species.mean = fitness[ranking[species.first]], 0.0
        for member in ranking[species.first : species.first + species.size]:
            species.mean += fitness[member] / species.size
        species.mean = min(max(species.mean, -_LARGEST), _LARGEST)  # rounding can carry a sum past it
        reached = species.best if settings.progress == "best" else species.mean
        gain = reached - species.record
        if species.record == -np.inf or (gain > 0 and gain >= settings.min_gain * abs(species.record)):
            species.record, species.stagnant = reached, 0
        else:
            species.stagnant += 1


@entry
def allot_offspring(
    all_species: Records[Species],
    leader: int,
    fitness: Array,
    patience: int,
    leader_patience: int,
    records: Records[Settings],
) -> None:
    """Share exactly `settings.population` children among the species.

    A species that has been stagnant for `patience` generations gets none. `leader` is the index of the species with the
    fittest genome, and its limit is `leader_patience` instead.
    """
    settings, worst = records[0], np.inf
    selection = settings.selection
    for each in fitness:
        worst = min(worst, each)
    floor = worst if selection.offspring == "relative" else min(worst, 0.0)
    longest, survivors = 1, 0
    for species in all_species:
        longest = max(longest, species.stagnant)
        if species.stagnant < patience:
            survivors += 1
    spare_leader = selection.keep_best or survivors == 0 or all_species[leader].stagnant < leader_patience
    spared = leader if spare_leader else -1

    total = 0.0
    for rule in range(_POTENTIAL if selection.offspring == "potential" else _FITNESS, _EQUAL + 1):
        for index in range(len(all_species)):
            species = all_species[index]
            alive = species.stagnant < patience or index == spared
            # Scaled down so that no finite fitness overflows the total.
            share = _unscaled_share(species, rule, floor, longest) / len(all_species) if alive else 0.0
            species.share = share * _age_factor(species.age, settings.species)
            total += species.share
        if total > 0:
            break

    # Rounding the running total, not each share, keeps the sum exact.
    reserved = 1 if selection.keep_best else 0
    running, given = 0.0, 0
    for species in all_species:
        running += species.share
        due = int(running / total * (settings.population - reserved) + 0.500001)
        species.offspring, given = due - given, due
    all_species[leader].offspring += reserved


@hot
def _age_factor(age: int, settings: SpeciesSettings) -> float:
    """The factor for a species' age, divided by the largest factor so that multiplying by it cannot overflow."""
    factor = 1.0
    if age < settings.young_age:
        factor = settings.young_factor
    elif age > settings.old_age:
        factor = settings.old_factor
    return factor / max(1.0, settings.young_factor, settings.old_factor)


@hot
def _unscaled_share(species: Species, rule: int, floor: float, longest_stagnation: int) -> float:
    if rule == _EQUAL:
        return 1.0
    gain = max(species.mean / 4 - floor / 4, 0.0) if species.best > floor else 0.0
    return gain * (1 - species.stagnant / longest_stagnation) if rule == _POTENTIAL else gain
