"""The steps that the paper's presets take from neat-python of 2011, each against its worked probabilities."""

from collections import Counter

import numpy as np
import pytest

from neatarena.neat import Genome, Link, Node, Population, Settings
from neatarena.neat.breeding.offspring import allot_offspring
from neatarena.neat.breeding.species import SPECIES
from neatarena.neat.jit.records import as_records
from neatarena.neat.tuning.gradient import loss_gradient, squared_error

STILL = {"add_node": 0, "add_link": 0, "weights": 1, "weight_rate": 0, "bias_rate": 0}
ONE_SPECIES = {"threshold": 1e6, "target": None}
SPLIT = Genome.build(
    2, 1, [Node(2, 0, "tanh"), Node(3, 0, "tanh")], [Link(0, 2, 5, False), Link(1, 2, 6), Link(0, 3, 1), Link(3, 2, 5)]
)


def breed(population, fitness=None):
    size = len(population.ask())
    population.tell(np.zeros(size) if fitness is None else fitness)
    return population.ask()


def mutants(ancestor, **mutation):
    settings = Settings(
        population=2001, mutation=STILL | mutation, species=ONE_SPECIES, network={"recurrent": ancestor.shape.recurrent}
    )
    return breed(Population(*ancestor.shape[:2], settings, ancestor=ancestor))[1:]


def pairs(genome):
    return {link[:2] for link in genome.links if link.enabled}


def shares(items):
    counts = Counter(items)
    return {item: count / counts.total() for item, count in counts.items()}


def offspring(settings, leader_patience=15, **fields):
    species = np.zeros(4, SPECIES)
    for name, values in ({"mean": 1, "best": 1} | fields).items():
        species[name] = values
    settings = Settings(selection={"offspring": "raw", "keep_best": False}, **settings)
    allot_offspring(species, 0, np.ones(4), 15, leader_patience, as_records(settings))
    return species["offspring"].tolist()


def test_young_species_get_more_children_and_old_ones_fewer():
    settings = {"population": 34, "species": {"young_factor": 1.2, "old_factor": 0.2}}
    assert offspring(settings, age=[9, 10, 30, 31]) == [12, 10, 10, 2]


@pytest.mark.parametrize(("stagnant", "expected"), [(29, [4, 0, 4, 4]), (30, [0, 0, 6, 6])])
def test_the_best_species_has_its_own_stagnation_limit(stagnant, expected):
    assert offspring({"population": 12}, 30, stagnant=[stagnant, 15, 14, 0]) == expected


@pytest.mark.parametrize(
    ("selection", "fitness", "expected"),
    [
        ({}, range(21, 0, -1), [1 / 5] * 5),
        ({"survival_rounding": "nearest"}, range(21, 0, -1), [1 / 4] * 4),
        # Of the 10 pairs among 5, the best is in 4, the second wins 3, and so on.
        ({"tournament": 2}, range(21, 0, -1), [0.4, 0.3, 0.2, 0.1]),
        ({"tournament": 2}, [0] * 21, [1 / 5] * 5),
    ],
)
def test_how_often_each_genome_is_a_parent(selection, fitness, expected):
    settings = Settings(population=21, mutation=STILL, species=ONE_SPECIES, selection=selection | {"crossover": 0})
    population = Population(2, 1, settings)
    parents = list(population.ask())
    population.settings = settings.model_copy(update={"population": 3000})
    chosen = shares(parents.index(child) for child in breed(population, fitness))
    assert chosen == pytest.approx(dict(enumerate(expected)), abs=0.03)


@pytest.mark.parametrize(("prefer_newer", "ranking"), [(False, [1, 3, 0, 2]), (True, [3, 1, 2, 0])])
def test_which_of_two_equals_ranks_first(prefer_newer, ranking):
    population = Population(2, 1, Settings(population=4, species=ONE_SPECIES, selection={"prefer_newer": prefer_newer}))
    genomes, generation = population.ask(), population.tell([0, 1, 0, 1])
    assert generation.ranking.tolist() == ranking
    assert generation.best == genomes[ranking[0]] == population.ask()[0]


def test_a_change_of_slope_scales_all_that_one_neuron_adds_up():
    ancestor = SPLIT.with_parameters([6, 1, 5, 2, 3])
    population = Population(2, 1, Settings(population=2000, mutation=STILL | {"slope_rate": 0.2}), ancestor=ancestor)
    factors = np.array([genome.parameters for genome in population.ask()]) / ancestor.parameters
    output, hidden = factors[:, 3], factors[:, 4]
    assert factors[:, :3] == pytest.approx(np.transpose([output, hidden, output]))
    assert np.mean((output != 1) & (hidden == 1)) == pytest.approx(0.2 * 0.8, abs=0.03)
    assert np.std(output[output != 1]) == pytest.approx(0.1, abs=0.01)


def test_a_disabled_link_comes_back_with_its_weight():
    links = shares(child.links[0][:4] for child in mutants(SPLIT, enable_link=0.25))
    assert links == pytest.approx({(0, 2, 5, True): 0.25, (0, 2, 5, False): 0.75}, abs=0.03)


@pytest.mark.parametrize("mutation", [{"enable_link": 1}, {"add_node": 1, "split_disabled": True}])
def test_a_disabled_link_never_makes_a_loop(mutation):
    nodes = [Node(node, 0, "tanh") for node in (1, 2, 3)]
    ancestor = Genome.build(1, 1, nodes, [Link(3, 2, 1, False), Link(0, 2, 1), Link(2, 3, 1), Link(3, 1, 1)])
    for child in set(mutants(ancestor, **mutation)):
        assert not child.checked().links[0].enabled


@pytest.mark.parametrize(("split_disabled", "expected"), [(False, {6: 2 / 3, 5: 1 / 3}), (True, {6: 0.5, 5: 0.5})])
def test_which_link_is_split(split_disabled, expected):
    ancestor = SPLIT.with_parameters([6, 6, 5, 0, 0])
    children = mutants(ancestor, add_node=1, split_disabled=split_disabled)
    leaving = (link.weight for child in children for link in child.links if link.source == child.nodes[-1].id)
    assert shares(leaving) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(("node_ids", "distinct"), [("by_link", 3), ("by_count", 1)])
def test_which_new_nodes_are_the_same_gene(node_ids, distinct):
    assert len({child.nodes[-1].id for child in mutants(SPLIT, add_node=1, node_ids=node_ids)}) == distinct


@pytest.mark.parametrize(
    ("recurrent", "missing"),
    [(False, {(0, 2), (3, 2)}), (True, {(0, 2), (3, 2), (1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (2, 3), (3, 3)})],
)
def test_every_missing_link_is_equally_likely(recurrent, missing):
    nodes = [Node(node, 0, "tanh") for node in (1, 2, 3)]
    ancestor = Genome.build(1, 2, nodes, [Link(0, 1, 1, False), Link(0, 3, 1), Link(3, 1, 1)], recurrent)
    added = [
        pair for child in mutants(ancestor, add_link=1, new_link="missing") for pair in pairs(child) - pairs(ancestor)
    ]
    assert len(added) == 2000
    assert shares(added) == pytest.approx(dict.fromkeys(missing, 1 / len(missing)), abs=0.03)


@pytest.mark.parametrize(
    ("inherit", "expected"), [("either", {(1, True), (2, True)}), ("whole", {(1, True), (2, False)})]
)
def test_a_whole_gene_brings_its_enabled_flag(inherit, expected):
    selection = {"inherit": inherit, "survival": 1, "crossover": 1}
    population = Population(1, 1, Settings(population=2, mutation=STILL, species=ONE_SPECIES, selection=selection))
    state = population.state()
    state["links"]["weight"], state["links"]["enabled"], state["nodes"]["bias"][1::2] = [1, 2], [1, 0], [7, 7]
    population.restore(state).settings = population.settings.model_copy(update={"population": 400})
    genes = shares(child.links[0][2:4] for child in breed(population, [1, 0]))
    # A quarter of the children have the worse parent twice, and half have one of each.
    assert genes.keys() == expected | {(2, False)}
    assert genes[1, True] == pytest.approx(0.5, abs=0.07)
    assert genes[2, False] == pytest.approx(0.5 if inherit == "whole" else 0.25, abs=0.07)


def test_a_random_representative_is_any_member_so_far():
    """The third genome is near just one of the first two, so it joins them half the time."""
    joined = []
    for seed in range(2000):
        species = {"representative": "random", "weight": 1, "threshold": 1, "target": None}
        population = Population(1, 1, Settings(population=3, species=species), seed=seed)
        first, second, third = (genome.parameters[0] for genome in population.ask())
        if abs(first - second) < 1 and (abs(third - first) < 1) != (abs(third - second) < 1):
            joined.append((abs(third - first) < 1, population.state()["membership"][2] == 0))
    assert shares(joined) == pytest.approx({(a, b): 0.25 for a in (False, True) for b in (False, True)}, abs=0.08)


def test_the_steep_tanh_and_its_gradient():
    genome, rows = Genome.build(1, 1, [Node(1, 0, "steep_tanh")], [Link(0, 1, 1)]), np.linspace(-9, 9, 181)[:, None]
    exact = np.tanh(4.9 * rows)
    assert genome.predict(rows) == pytest.approx(exact, abs=1e-11)
    by_total = 2 * (exact - 0.5) * 4.9 / np.cosh(4.9 * rows) ** 2
    _, gradient = loss_gradient(genome, rows, squared_error(np.full_like(rows, 0.5)))
    assert gradient == pytest.approx([(by_total * rows).sum(), by_total.sum()])
