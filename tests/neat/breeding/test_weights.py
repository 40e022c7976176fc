"""Crossover, the consensus of a species, and difference mutation, each against a plain calculation."""

import itertools
import math

import numba
import numpy as np
import pytest

from neatarena.neat import Genome, Link, Node, Population, Settings
from neatarena.neat.breeding.weights import add_difference, cross
from neatarena.neat.jit.random import stream_of
from neatarena.neat.jit.records import as_records
from neatarena.neat.settings import MutationSettings


def test_the_blogs_crossover_table(worse, better):
    child = better.genes
    numba.njit(cross)(child, worse.genes, 0.5, True, stream_of(0))
    assert child.links[["innovation", "weight"]].tolist() == [(1, 2.0), (3, 5.0), (4, 0.0), (5, 6.0)]


def test_classic_crossover_takes_each_common_weight_from_either_parent(worse, better):
    seen, compiled = set(), numba.njit(cross)
    for seed in range(40):
        child = better.genes
        compiled(child, worse.genes, 0.5, False, stream_of(seed))
        seen.add(tuple(child.links["weight"]))
    assert seen == {(first, 5, fourth, 6) for first in (1, 3) for fourth in (-2, 2)}


def three_parents_and_their_children(selection, mutation):
    """The parameters of the three genomes that may breed, and those of their children, without the elite copy."""
    ancestor = Genome.build(2, 1, [Node(2, 0, "tanh")], [Link(0, 2, 0), Link(1, 2, 0)])
    one_species = {"population": 600, "species": {"threshold": 1e6, "target": None}}
    population = Population(2, 1, Settings(**one_species), seed=3, ancestor=ancestor)
    no_other_change = {"add_node": 0, "add_link": 0, "weights": 1, "weight_rate": 0, "bias_rate": 0}
    population.settings = Settings(
        **one_species, selection={"survival": 3 / 600} | selection, mutation=no_other_change | mutation
    )
    parents = np.array([genome.parameters for genome in population.ask()[-3:]])
    population.tell(np.arange(600))
    return parents, np.array([genome.parameters for genome in population.ask()[1:]])


def assert_same_set_of_rows(actual, expected):
    near = np.abs(actual[:, None] - np.array(expected)[None]).max(axis=2) < 1e-12
    assert near.any(axis=1).all(), "a child is none of the expected ones"
    assert near.any(axis=0).all(), "an expected child never occurs"


@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize("before_crossover", [False, True])
def test_an_averaged_child_is_the_mean_of_its_parents(count, before_crossover):
    selection = {"crossover": 1, "inherit": "average", "parents": count}
    parents, children = three_parents_and_their_children(selection, {"before_crossover": before_crossover})
    means = [np.mean(group, axis=0) for group in itertools.combinations_with_replacement(parents, count)]
    assert_same_set_of_rows(children, means)


@pytest.mark.parametrize(("difference", "limit"), [(0.7, 30), (20, 4)])
def test_difference_mutation_adds_a_multiple_of_the_gap_between_two_parents(difference, limit):
    parents, children = three_parents_and_their_children({"crossover": 0}, {"difference": difference, "limit": limit})
    moved = [own + difference * (first - second) for own, first, second in itertools.product(parents, repeat=3)]
    assert (np.abs(moved).max() > limit) == (limit == 4)
    assert_same_set_of_rows(children, np.clip(moved, -limit, limit))


def values_by_gene(genome):
    weights = {("link", link.innovation): link.weight for link in genome.links}
    return weights | {("node", node.id): node.bias for node in genome.nodes}


def test_in_a_difference_a_missing_gene_counts_as_the_childs_own(drifting):
    genomes, compiled, missing = list(drifting(10))[-1].genomes, numba.njit(add_difference), 0
    mutation = as_records(MutationSettings(difference=0.6))[0]
    for child, first, second in zip(genomes[:20], genomes[20:40], genomes[40:], strict=True):
        own, ahead, behind = map(values_by_gene, (child, first, second))
        expected = {gene: x + 0.6 * (ahead.get(gene, x) - behind.get(gene, x)) for gene, x in own.items()}
        genes = child.genes
        compiled(genes, first.genes, second.genes, mutation)
        assert values_by_gene(Genome(child.shape, genes)) == pytest.approx(expected, abs=1e-12)
        missing += len(own.keys() - ahead.keys())
    assert missing > 20


@pytest.mark.parametrize("share", [0.45, 0.7, 1])
def test_the_consensus_is_the_mean_of_the_best_members_of_the_best_species(drifting, share):
    generation = list(drifting(6, population=200, species={"target": 2, "threshold": 8}))[-1]
    species = np.split(generation.ranking, generation.species["size"].cumsum()[:-1])
    (members,) = (each for each in species if generation.fitness.argmax() in each)
    top = sorted(members, key=lambda index: -generation.fitness[index])[: math.ceil(share * len(members))]
    assert len(species) > 1 and len(top) > 2

    best, *others = (values_by_gene(generation.genomes[index]) for index in top)
    columns = {gene: [value] for gene, value in best.items()}
    for other in others:
        for gene, column in columns.items():
            column.append(other.get(gene, np.mean(column)))
    expected = {gene: np.mean(column) for gene, column in columns.items()}
    assert any(best.keys() - other.keys() for other in others)
    assert values_by_gene(generation.consensus(share)) == pytest.approx(expected, abs=1e-12)
    assert generation.consensus(0) == generation.best


@pytest.mark.parametrize("share", [-0.1, 1.5, math.nan, None])
def test_a_consensus_never_reaches_beyond_its_species(drifting, share):
    with pytest.raises(ValueError, match="share must be"):
        next(drifting(1)).consensus(share)
