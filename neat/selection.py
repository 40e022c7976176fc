"""Judging species: their progress, who is removed, and how many children each gets."""

import numpy as np

from .compiling import Array, Record, Records, entry, hot, inner


@entry
def review(all_species: Records, ranking: Array, fitness: Array, settings: Record) -> None:
    """Note each species' best and mean fitness, and how long it has been stagnant."""
    for species in all_species:
        species.best, species.mean = fitness[ranking[species.first]], 0.0
        for member in ranking[species.first : species.first + species.size]:
            species.mean += fitness[member] / species.size
        reached = species.best if settings.progress.best else species.mean
        gain = reached - species.record
        if species.record == -np.inf or (gain > 0 and gain >= settings.min_gain * abs(species.record)):
            species.record, species.stagnant = reached, 0
        else:
            species.stagnant += 1


@entry
def allot_offspring(all_species: Records, leader: int, worst: float, patience: int, settings: Record) -> None:
    """Share out exactly `settings.population` children. `leader` is the species with the best genome."""
    selection = settings.selection
    alive = np.zeros(len(all_species), np.float64)
    for index in range(len(alive)):
        alive[index] = all_species[index].stagnant < patience
    if selection.keep_best or _total(alive) == 0:
        alive[leader] = 1

    shares = _shares(all_species, alive, worst, selection.offspring.potential, selection)
    if _total(shares) == 0:
        shares = _shares(all_species, alive, worst, False, selection)
    if _total(shares) == 0:
        shares = alive

    # Rounding the running total, not each share, keeps the sum exact.
    reserved = 1 if selection.keep_best else 0
    total, running, given = _total(shares), 0.0, 0
    for index in range(len(shares)):
        running += shares[index]
        due = int(running / total * (settings.population - reserved) + 0.500001)
        all_species[index].offspring, given = due - given, due
    all_species[leader].offspring += reserved


@inner
def _shares(all_species: Records, alive: Array, worst: float, by_potential: bool, selection: Record) -> Array:
    floor = worst if selection.offspring.relative else min(worst, 0.0)
    longest = 1
    for species in all_species:
        longest = max(longest, species.stagnant)
    shares = np.zeros(len(alive), np.float64)
    for index in range(len(shares)):
        species = all_species[index]
        # Scaled down first, so that no finite fitness overflows the total.
        scale = 0.25 / len(shares)
        gain = species.mean * scale - floor * scale if species.best > floor else 0.0
        shares[index] = alive[index] * max(gain, 0.0)
        if by_potential:
            shares[index] *= 1 - species.stagnant / longest
    return shares


@hot
def _total(values: Array) -> float:
    total = 0.0
    for value in values:
        total += value
    return total
