import numba
import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from neatarena.neat import Genome, Link, Node, Population, Settings
from neatarena.neat.breeding.members import new_members
from neatarena.neat.breeding.species import Speciation, distance, group_by_representative
from neatarena.neat.genetics.arrays import repeated
from neatarena.neat.jit.random import stream_of
from neatarena.neat.jit.records import as_records
from neatarena.neat.settings import SpeciesSettings


@pytest.mark.parametrize(("normalise", "expected"), [(False, 2 * 1 + 3 * 2 + 0.5 * 3), (True, 8 / 4 + 0.5 * 3)])
def test_distance(worse, better, normalise, expected):
    settings = as_records(SpeciesSettings(excess=2, disjoint=3, weight=0.5, normalise=normalise))[0]
    first, second, compiled = worse.genes.links, better.genes.links, numba.njit(distance)
    assert compiled(first, second, settings) == compiled(second, first, settings) == expected


def grouped(pool, representatives, threshold, records, seed=0):
    """The label of each genome, and the number of labels."""
    size = len(pool.node_starts) - 1
    labels, scratch, members = np.zeros(size, int), np.zeros((2, size + 1), int), new_members(size + 1, size)
    old = np.array(representatives, int)
    speciation = Speciation(pool, pool, old, float(threshold), labels, scratch, stream_of(seed), members)
    count = group_by_representative(speciation, records)
    return labels.tolist(), count


@pytest.mark.parametrize(
    ("normalise", "threshold", "target", "fewest"),
    [(False, 6, None, 4), (True, 0.7, None, 4), (False, 2, 2, 8), (False, 2, None, 65), (True, 0.3, 17, 68)],
)
def test_a_genome_joins_the_first_near_species_or_else_the_nearest(drifting, normalise, threshold, target, fewest):
    pool = list(drifting(12, population=150))[-1].genomes.pool
    links = np.split(pool.links, pool.link_starts[1:-1])
    records = as_records(Settings(species={"normalise": normalise, "target": target, "disjoint": 0.8}))
    founders, expected, compiled = [7], [], numba.njit(distance)
    for genome, own in enumerate(links):
        gaps = np.array([compiled(own, links[founder], records[0]["species"]) for founder in founders])
        if gaps.min() >= threshold and len(founders) < 4 * (target or 100):
            founders, gaps = [*founders, genome], np.append(gaps, 0)
        expected.append(np.maximum(gaps, np.nextafter(threshold, 0)).argmin())
    assert grouped(pool, [7], threshold, records) == (expected, len(founders))
    assert fewest <= len(founders) < 140


@pytest.mark.parametrize("others", [0, 1500])
def test_each_member_is_equally_likely_to_represent_its_species(others):
    """Of the five members, only the second is near the last genome."""
    weights = [9.0] * others + [0.0, 0.5, 9.0, 0.1, 0.2, 9.0, 0.3, 1.4]
    pool = repeated(Genome.build(1, 1, [Node(1, 0, "tanh")], [Link(0, 1, 0)]).genes, len(weights))
    pool.links["weight"] = weights
    records = as_records(Settings(species={"representative": "random", "weight": 1, "target": None}))
    joined = [grouped(pool, [], 1, records, seed)[1] == 2 for seed in range(1000)]
    assert np.mean(joined) == pytest.approx(1 / 5, abs=0.04)


def test_linked_species_are_the_connected_groups():
    settings = Settings(population=80, species={"grouping": "linked", "threshold": 0.06, "target": None})
    population = Population(2, 1, settings)
    weights = np.array([genome.parameters[:2] for genome in population.ask()])
    near = 0.4 * np.abs(weights[:, None] - weights[None]).mean(axis=2) < 0.06
    count, labels = connected_components(near)
    sizes = population.tell(np.zeros(80)).species["size"]
    assert 1 < count < 80
    assert sorted(sizes) == sorted(np.bincount(labels))
