import itertools

import numpy as np
import pytest

from neatarena.neat import Population, Settings
from neatarena.neat.breeding.species import SPECIES
from neatarena.neat.pruning.schedules import (
    SCHEDULES,
    Phase,
    PruningSettings,
    ScheduleInput,
    scale_rates,
    stagnation_limits,
)


def directions(strategy, count, seed=0, stagnant=lambda _: 0, links=lambda _: 5, **settings):
    """For each generation, G if its one species grows and P if it prunes."""
    phase, species, result = Phase(), np.zeros(1, SPECIES), ""
    species["size"] = 1
    for generation in range(1, count + 1):
        species["stagnant"] = stagnant(generation)
        scored = ScheduleInput(seed, generation, np.array([links(generation)]), np.zeros(1), np.zeros(1, int), species)
        SCHEDULES[strategy](phase, scored, PruningSettings(**settings))
        assert species["growing"] != species["pruning"]
        result += "P" if species["pruning"][0] else "G"
    return result


def test_none_only_grows():
    assert set(directions("none", 100)) == {"G"}


def test_threshold_grows_first_and_then_tosses_a_fair_coin_each_period():
    runs = [directions("threshold", 99, seed, warmup=30, period=10) for seed in range(60)]
    # The children of generation 30 are the first that may have been pruned.
    assert {run[:29] for run in runs} == {"G" * 29}
    periods = [run[start : start + 10] for run in runs for start in range(29, 99, 10)]
    assert set(periods) == {"G" * 10, "P" * 10}
    assert periods.count("P" * 10) / len(periods) == pytest.approx(0.5, abs=0.07)


def test_random_is_threshold_one_one():
    assert directions("random", 50) == directions("threshold", 50, warmup=1, period=1)


def test_stagprune_turns_at_x_and_keeps_its_direction_after_a_gain():
    stagnant = [0, 1, 2, 3, 4, 0, 1, 2, 3, 0]
    assert directions("stagprune", 10, stagnant=lambda g: stagnant[g - 1], patience=3) == "GGGPPPPPGG"


def test_stagprune_removes_even_the_best_species_at_2x():
    assert stagnation_limits(PruningSettings(strategy="stagprune", patience=3), 15, 30) == (6, 6)
    assert stagnation_limits(PruningSettings(), 15, 30) == (15, 30)
    assert stagnation_limits(PruningSettings(), 15, None) == (15, 15)


def test_phased_prunes_past_the_margin_until_the_mean_stops_falling():
    links = [10, 12, 15, 16, *range(15, 2, -1), 3, 3, 3, 8, 9]
    assert directions("phased", len(links), links=lambda g: links[g - 1], margin=5) == "GGG" + "P" * 16 + "GGP"


def test_phased_prunes_for_at_least_ten_generations():
    assert directions("phased", 13, links=lambda g: 1 if g == 1 else 9, margin=5) == "G" + "P" * 10 + "GG"


def test_adaptive_prunes_the_species_that_are_larger_than_the_fittest_genome():
    species = np.zeros(3, SPECIES)
    species["size"] = 2
    links, fitness = np.array([3, 5, 6, 6, 5, 9]), np.array([1, 2, 3, 0, 2, 2])
    SCHEDULES["adaptive"](
        Phase(), ScheduleInput(0, 1, links, fitness, np.repeat([0, 1, 2], 2), species), PruningSettings()
    )
    assert species[["growing", "pruning"]].tolist() == [(True, False), (True, False), (False, True)]


@pytest.mark.parametrize(
    ("strategy", "scaled", "expected"),
    [
        ("stagprune", None, [0.8, 0.1]),
        ("threshold", None, [0.6, 0.6]),
        ("none", None, [1, 1]),
        ("none", True, [0.6, 0.6]),
        ("stagprune", False, [1, 1]),
    ],
)
def test_rates_scale_with_fitness(strategy, scaled, expected):
    species = np.zeros(2, SPECIES)
    species["mean"], species["size"] = [2, 10], [3, 1]
    scale_rates(species, PruningSettings(strategy=strategy, scale_rates=scaled), (0, 10))
    assert species["rate_scale"] == pytest.approx(expected)


def test_growing_only_adds_and_pruning_only_deletes(drifting):
    generations = list(drifting(40, pruning={"strategy": "threshold", "warmup": 10}))
    assert {generation.pruning_share for generation in generations} == {0, 1}
    for parents, children in itertools.pairwise(generations):
        before, after = parents.genomes.hidden_counts, children.genomes.hidden_counts
        assert after.max() <= before.max() if parents.pruning_share else after.min() >= before.min()


def test_a_frozen_structure_stays_as_it_is():
    settings = Settings(population=30, mutation={"add_node": 1}, freeze={"generation": 3})
    population = Population(2, 1, settings)
    largest = [population.tell(population.ask().hidden_counts).best.hidden_count for _ in range(6)]
    assert largest == [0, 1, 2, 2, 2, 2]
