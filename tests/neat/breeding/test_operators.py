"""Worked examples of the operators, from the sources where they give one."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from neatarena.neat import Examples, Genome, Link, Node, Population, Settings
from neatarena.neat.breeding.offspring import allot_offspring, update_progress
from neatarena.neat.breeding.ranking import rank
from neatarena.neat.breeding.species import SPECIES, Speciation, distance, group_by_representative
from neatarena.neat.breeding.weights import cross
from neatarena.neat.genetics.activity import ACTIVITY
from neatarena.neat.jit.compile import as_records
from neatarena.neat.jit.random import stream_of
from neatarena.neat.pruning.cuts import Cut, without
from neatarena.neat.settings import SpeciesSettings


def with_genes(weights):
    """A genome whose link genes have these innovation numbers and weights."""
    links = [Link(number, 9, weight, innovation=number) for number, weight in weights.items()]
    return Genome.build(9, 1, [Node(9, 0, "tanh")], links).genes


# The blog's table: genes 1 and 4 are common, 2 and 3 disjoint, and 5 is excess.
WORSE, BETTER = {1: 1.0, 2: 7.0, 4: -2.0}, {1: 3.0, 3: 5.0, 4: 2.0, 5: 6.0}


def test_the_blogs_crossover_table():
    child = with_genes(BETTER)
    numba.njit(cross)(child, with_genes(WORSE), 0.5, True, stream_of(0))
    assert child.links[["innovation", "weight"]].tolist() == [(1, 2.0), (3, 5.0), (4, 0.0), (5, 6.0)]


def test_classic_crossover_takes_each_common_weight_from_either_parent():
    seen, compiled = set(), numba.njit(cross)
    for seed in range(40):
        child = with_genes(BETTER)
        compiled(child, with_genes(WORSE), 0.5, False, stream_of(seed))
        seen.add(tuple(child.links["weight"]))
    assert seen == {(first, 5, fourth, 6) for first in (1, 3) for fourth in (-2, 2)}


@pytest.mark.parametrize(("normalise", "expected"), [(False, 2 * 1 + 3 * 2 + 0.5 * 3), (True, 8 / 4 + 0.5 * 3)])
def test_distance(normalise, expected):
    settings = as_records(SpeciesSettings(excess=2, disjoint=3, weight=0.5, normalise=normalise))[0]
    first, second, compiled = with_genes(WORSE).links, with_genes(BETTER).links, numba.njit(distance)
    assert compiled(first, second, settings) == compiled(second, first, settings) == expected


@pytest.mark.parametrize(
    ("offspring", "means", "stagnant", "expected"),
    [
        ("raw", [1, 3, 6], [0, 0, 0], [10, 30, 60]),
        ("relative", [1, 3, 7], [0, 0, 0], [0, 25, 75]),
        ("raw", [1, 3, 6], [0, 0, 15], [25, 75, 0]),
        ("potential", [2, 6, 9], [0, 2, 4], [40, 60, 0]),
        ("potential", [1, 3, 6], [0, 0, 0], [10, 30, 60]),
        ("potential", [1, 3, 6], [3, 3, 3], [10, 30, 60]),
        ("raw", [1, 3, 6], [15, 15, 15], [0, 0, 100]),
    ],
)
def test_offspring(offspring, means, stagnant, expected):
    species = np.zeros(3, SPECIES)
    species["mean"], species["best"], species["stagnant"] = means, means, stagnant
    settings = Settings(population=100, selection={"offspring": offspring, "keep_best": False})
    allot_offspring(species, 2, np.array(means, float), 15, 15, as_records(settings))
    assert species["offspring"].tolist() == expected


def test_only_a_gain_of_one_percent_resets_the_blogs_stagnation():
    species, counts = np.zeros(1, SPECIES), []
    species["size"], species["record"] = 1, -np.inf
    for fitness in (100, 100.5, 100.9, 101, 90):
        update_progress(
            species, np.array([0]), np.array([float(fitness)]), as_records(Settings(species={"min_gain": 0.01}))
        )
        counts.append(int(species["stagnant"][0]))
    assert counts == [0, 1, 2, 0, 1]


@given(
    st.lists(st.tuples(st.sampled_from([-1e300, -0.0, 0.0, 0.5, 7]), st.integers(0, 2), st.integers(0, 3)), min_size=1)
)
def test_ranking_is_by_species_fitness_size_and_position(rows):
    fitness, sizes, labels = map(np.array, zip(*rows, strict=True))
    _, membership, counts = np.unique(labels, return_inverse=True, return_counts=True)
    species = np.zeros(len(counts), SPECIES)
    species["first"] = counts.cumsum() - counts
    ranking, leaders = rank(fitness.astype(float), sizes, membership, species)
    assert ranking.tolist() == np.lexsort((sizes, -fitness, membership)).tolist()
    assert leaders.tolist() == sorted(ranking[species["first"]], key=lambda genome: (-fitness[genome], sizes[genome]))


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


def weights_of(genome):
    return {link[:2]: link.weight for link in genome.links if link.enabled}


def cut(genome, *step):
    return without(genome, [Cut(*step)], np.zeros(len(genome.genes.nodes), ACTIVITY))


DIAMOND = Genome.build(
    2,
    2,
    [Node(2, 0, "identity"), Node(3, 0, "identity"), Node(7, 0, "identity")],
    [Link(0, 7, 2), Link(1, 7, 3), Link(7, 2, 5), Link(7, 3, -1), Link(0, 2, 0.5)],
)


def test_deleting_a_node_joins_its_neighbours():
    assert weights_of(cut(DIAMOND, "bridge", 7)) == {(0, 2): 10.5, (1, 2): 15, (0, 3): -2, (1, 3): -3}


def test_deleting_a_link_never_cuts_an_output_off():
    assert weights_of(cut(DIAMOND, "link", 7, 3)) == weights_of(DIAMOND)
    assert weights_of(DIAMOND).keys() - weights_of(cut(DIAMOND, "link", 7, 2)).keys() == {(7, 2)}


def test_a_dead_end_goes_with_its_last_link():
    nodes = [Node(1, 0, "tanh"), Node(4, 1, "tanh"), Node(6, 1, "tanh")]
    genome = Genome.build(1, 1, nodes, [Link(0, 1, 2), Link(0, 4, 1), Link(4, 6, 1), Link(6, 1, 0)])
    smaller = cut(genome, "link", 6, 1)
    assert (smaller.hidden_count, weights_of(smaller)) == (0, {(0, 1): 2})
    assert smaller.predict([[0.3]]) == genome.predict([[0.3]])


def test_the_mean_of_a_deleted_link_goes_into_the_bias():
    genome = Genome.build(2, 1, [Node(2, 1, "identity")], [Link(0, 2, 2), Link(1, 2, 10)])
    examples = Examples([[0, 3], [1, 3], [5, 3]], [0, 0, 0])
    smaller = without(genome, [Cut("link", 1, 2)], examples.activity(genome))
    assert smaller.nodes[0].bias == 31
    assert (smaller.predict(examples.inputs) == genome.predict(examples.inputs)).all()


def children_of(ancestor, rows=None, **pruning):
    """One generation of structural change alone, from copies of one genome."""
    mutation = {"add_node": pruning.pop("add_node", 0), "add_link": 1, "weights": 0, "weight_rate": 0, "bias_rate": 0}
    settings = Settings(population=400, mutation=mutation, pruning={"strategy": "random"} | pruning)
    for seed in range(20):
        population = Population(*ancestor.shape[:2], settings, seed=seed, ancestor=ancestor)
        activity = population.ask().new_activity()
        population.ask().predict(np.zeros((1, ancestor.shape.inputs)) if rows is None else rows, activity)
        if population.tell(np.zeros(400), activity).pruning_share == 1:
            return population.ask()[1:]
    raise AssertionError("the coin never chose to prune")


@pytest.mark.parametrize(
    ("choose", "shares"), [("random", [1 / 3] * 3), ("magnitude", [0, 1, 0]), ("saliency", [0, 0, 1])]
)
def test_which_link_goes(choose, shares):
    ancestor = Genome.build(3, 1, [Node(3, 0, "tanh")], [Link(0, 3, 1), Link(1, 3, 0.01), Link(2, 3, 5)])
    children = children_of(ancestor, [[0, 0, 1], [1, 1, 1]], choose=choose)
    lost = [np.mean([(source, 3) not in weights_of(child) for child in children]) for source in range(3)]
    assert lost == pytest.approx(shares, abs=0.08)


@pytest.mark.parametrize(("delete", "hidden"), [("nodes", {0}), ("links", {1})])
def test_only_what_is_allowed_is_deleted(delete, hidden):
    children = children_of(DIAMOND, delete=delete, add_node=1)
    assert {child.hidden_count for child in children} == hidden
    assert {child.link_count for child in children} <= ({4} if delete == "nodes" else {4, 5})


def test_a_split_keeps_the_old_weight_on_the_way_out():
    ancestor = Genome.build(1, 1, [Node(1, 0, "tanh")], [Link(0, 1, -2.5)])
    mutation = {"add_node": 1, "add_link": 0, "weight_rate": 0, "bias_rate": 0}
    population = Population(1, 1, Settings(population=3, mutation=mutation), ancestor=ancestor)
    population.ask()
    population.tell([0, 0, 0])
    _, first, second = population.ask()
    node = first.nodes[1].id
    assert [link[:4] for link in first.links] == [(0, 1, -2.5, False), (0, node, 1, True), (node, 1, -2.5, True)]
    assert first == second
