import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatarena import neat
from neatarena.neat.archive import elites
from neatarena.neat.archive.grid import units_of
from neatarena.neat.archive.novelty import blended, novelty_of


def population_for(objective="map-elites", size=30, seed=1, **diversity):
    settings = neat.Settings(population=size, selection={"objective": objective}, diversity=diversity)
    return neat.Population(2, 2, settings, seed=seed)


def outputs_of(genomes):
    return genomes.predict([[1, -1], [0, 2]])[:, 0]


def test_novelty_is_the_mean_distance_to_the_nearest_in_the_population_and_the_archive():
    population, archive = np.array([[0.0, 0], [3, 4], [0, 0]]), np.array([[0.0, 1], [3, 0]])
    assert novelty_of(population, archive, 2) == pytest.approx([(0 + 1) / 2, (4 + 18**0.5) / 2, (0 + 1) / 2])
    assert novelty_of(population[:2], archive[:0], 15).tolist() == [5, 5]
    assert novelty_of(population[:1], archive[:0], 15).tolist() == [0]


def test_a_blend_goes_by_ranks():
    novelty, fitness = np.array([0.1, 900, 0.2, 0.3]), np.array([4.0, -1e9, 3, 2])
    assert blended(novelty, fitness, 0.25) * 4 == pytest.approx([0.25 * 3, 0.75 * 3, 0.75 + 0.5, 1.5 + 0.25])


def test_each_number_is_measured_by_its_range_and_a_position_keeps_its_shape():
    extent = np.array([[1, 2, 0, 5, 7], [3, 4, 100, 6, 7]], float)
    units = units_of(["x", "y", "ticks", "gait 0", "constant"], extent, {"x": (0, 30), "gait": (0, 9)})
    assert units.tolist() == [30, 30, 100, 9, np.inf]


@given(st.integers(0, 99), st.sampled_from([1e-9, 1, 1e9]), st.sampled_from([{}, {"behaviour": (-0.5, 0.5)}]))
def test_each_cell_holds_the_best_that_ever_fell_in_it_however_the_map_has_grown(seed, unit, ranges):
    population, random, seen = population_for(size=8, cells=5, ranges=ranges), np.random.default_rng(seed), {}
    for generation in range(1, 6):
        genomes = list(population.ask())
        for genome in genomes:
            seen.setdefault(genome, (random.random(), unit * generation**2 * random.normal(size=2)))
        fitness, behaviours = zip(*map(seen.get, genomes), strict=True)
        archive = population.tell(fitness, behaviours=behaviours).archive
    best = {}
    for fitness, behaviour in seen.values():
        edges = [np.linspace(axis.low, axis.high, axis.cells + 1)[1:-1] for axis in archive.axes]
        cell = tuple(map(np.digitize, behaviour, edges))
        best[cell] = max(best.get(cell, 0), fitness)
    assert dict(zip(map(tuple, archive.cells.tolist()), archive.fitness, strict=True)) == best
    assert [seen[genome][0] for genome in archive.elites] == archive.fitness.tolist()
    assert all(axis.cells <= 5 for axis in archive.axes)


def test_a_full_archive_is_a_fair_sample_of_all_generations(monkeypatch):
    monkeypatch.setattr(elites, "MOST_VISITED", 1000)
    population = population_for("novelty", size=201)
    for generation in range(1, 21):
        population.tell(np.zeros(len(population.ask())), behaviours=np.full(201, generation))
    archive = population.archive
    assert archive.visited[:, 0].tolist() == archive.visited_in.tolist()
    assert np.bincount((archive.visited_in - 1) // 5) == pytest.approx([250] * 4, abs=45)


def test_with_links_as_an_axis_it_keeps_the_best_brain_of_each_size():
    population, best = population_for(behaviour=["first", "links"]), {}
    for _ in range(25):
        genomes = population.ask()
        first, second = outputs_of(genomes).T
        for links, fitness in zip(genomes.link_counts.tolist(), second, strict=True):
            best[links] = max(best.get(links, 0), fitness)
        archive = population.tell(second, behaviours=first).archive
    chosen = archive.best_by("links")
    assert list(zip(archive.elites.link_counts[chosen], archive.fitness[chosen], strict=True)) == sorted(best.items())
    assert min(best) == 2 and max(best) > 6
    assert [archive.elites[archive.nearest({"links": links})].link_count for links in (0, 3, 99)] == [2, 3, max(best)]


def test_luck_is_averaged_out_of_the_elites():
    population, random = population_for(size=100, cells=4, ranges={"behaviour": (0, 1)}), np.random.default_rng(0)
    for _ in range(40):
        first, second = outputs_of(population.ask()).T
        archive = population.tell(second + random.normal(0, 0.2, 100), behaviours=first).archive
    true_fitness = outputs_of(archive.elites)[:, 1]
    # The luckiest of a cell's 1,000 scores would be about 0.6 too high.
    assert archive.fitness == pytest.approx(true_fitness, abs=0.25) and true_fitness.min() > 0.9
    assert archive.noise == pytest.approx(0.2, rel=0.3)


@pytest.mark.parametrize(
    ("diversity", "behaviours", "message"),
    [
        ({}, None, r"return \(fitness, behaviour\)"),
        ({"behaviour": ["height"]}, {"width": np.zeros(30)}, "each genome's height"),
        ({"behaviour": ["a", "b", "links"]}, np.zeros((30, 3)), "names 2 numbers, but each behaviour has 3"),
        ({}, np.zeros(29), "each of 30 genomes"),
        ({}, [np.nan] * 30, r"behaviour\[0\] is nan"),
        ({}, np.zeros((30, 9)), "at most 8 axes"),
        ({"cells": 100}, np.random.default_rng(0).random((30, 4)), "lower diversity.cells"),
    ],
)
def test_bad_behaviours_are_refused_and_change_nothing(diversity, behaviours, message):
    population = population_for(**diversity)
    with pytest.raises(ValueError, match=message):
        population.tell(np.zeros(len(population.ask())), behaviours=behaviours)
    assert population.generation == 0 and population.archive is None
