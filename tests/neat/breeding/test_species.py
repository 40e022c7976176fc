import numba
import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from neatarena.neat import Population, Settings
from neatarena.neat.breeding.species import Speciation, distance, group_by_representative
from neatarena.neat.jit.random import stream_of
from neatarena.neat.jit.records import as_records
from neatarena.neat.settings import SpeciesSettings


@pytest.mark.parametrize(("normalise", "expected"), [(False, 2 * 1 + 3 * 2 + 0.5 * 3), (True, 8 / 4 + 0.5 * 3)])
def test_distance(worse, better, normalise, expected):
    settings = as_records(SpeciesSettings(excess=2, disjoint=3, weight=0.5, normalise=normalise))[0]
    first, second, compiled = worse.genes.links, better.genes.links, numba.njit(distance)
    assert compiled(first, second, settings) == compiled(second, first, settings) == expected


@pytest.mark.parametrize(("normalise", "threshold", "target"), [(False, 6, None), (True, 0.7, None), (False, 2, 2)])
def test_a_genome_joins_the_first_near_species_or_else_the_nearest(drifting, normalise, threshold, target):
    pool = list(drifting(12))[-1].genomes.pool
    links = np.split(pool.links, pool.link_starts[1:-1])
    records = as_records(Settings(species={"normalise": normalise, "target": target, "disjoint": 0.8}))
    founders, expected, compiled = [7], [], numba.njit(distance)
    for genome, own in enumerate(links):
        gaps = np.array([compiled(own, links[founder], records[0]["species"]) for founder in founders])
        if gaps.min() >= threshold and len(founders) < 4 * (target or 100):
            founders, gaps = [*founders, genome], np.append(gaps, 0)
        expected.append(np.maximum(gaps, np.nextafter(threshold, 0)).argmin())
    labels, scratch = np.zeros(60, int), np.zeros((2, 61), int)
    speciation = Speciation(pool, pool, np.array([7]), float(threshold), labels, scratch, stream_of(0))
    assert 3 < group_by_representative(speciation, records) == len(founders) < 50
    assert speciation.labels.tolist() == expected


def test_linked_species_are_the_connected_groups():
    settings = Settings(population=80, species={"grouping": "linked", "threshold": 0.06, "target": None})
    population = Population(2, 1, settings)
    weights = np.array([genome.parameters[:2] for genome in population.ask()])
    near = 0.4 * np.abs(weights[:, None] - weights[None]).mean(axis=2) < 0.06
    count, labels = connected_components(near)
    sizes = population.tell(np.zeros(80)).species["size"]
    assert 1 < count < 80
    assert sorted(sizes) == sorted(np.bincount(labels))
