"""Deleting nodes and links, from a finished genome and as a mutation."""

import numpy as np
import pytest

from neatarena.neat import Examples, Genome, Link, Node, Population, Settings
from neatarena.neat.genetics.activity import ACTIVITY
from neatarena.neat.pruning.cuts import Cut, without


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
