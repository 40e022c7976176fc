import itertools
import math
import random

import pytest

from neatarena.lab.charts.network_layout import node_positions
from neatarena.neat import Genome, Link, Node


def network(hidden, pairs, recurrent=False):
    nodes = [Node(node, 0.0, "tanh") for node in (2, *hidden)]
    return Genome.build(2, 1, nodes, [Link(source, target, 1.0) for source, target in pairs], recurrent)


def test_a_chain_runs_from_the_inputs_to_the_output():
    places = node_positions(network([5, 7, 9], [(0, 9), (9, 5), (5, 7), (7, 2), (0, 7), (1, 2)]))
    across = [places[node][0] for node in (0, 9, 5, 7, 2)]
    assert across == sorted(set(across))
    assert (across[0], across[-1]) == (0, 1)
    assert places[0][1] < places[1][1]


@pytest.mark.parametrize("count", [3, 30, 200])
def test_the_nodes_of_a_tangled_network_stand_apart_in_the_unit_square(count):
    draw, hidden = random.Random(count), range(3, 3 + count)
    pairs = {(draw.randrange(3 + count), draw.randrange(2, 3 + count)) for _ in range(3 * count)}
    places = node_positions(network(hidden, sorted(pairs), recurrent=True))
    assert sorted(places) == list(range(3 + count))
    assert all(0 <= number <= 1 for place in places.values() for number in place)
    assert min(itertools.starmap(math.dist, itertools.combinations(places.values(), 2))) > 0.4 / math.sqrt(count + 9)


def test_nodes_stay_in_place_as_a_network_grows_and_is_pruned():
    first = node_positions(network([3, 4], [(0, 3), (3, 2), (1, 4), (4, 2)]))
    second = node_positions(network([3, 8], [(0, 8), (8, 3), (3, 2)]), first)
    assert second[3] == first[3]
    assert 4 not in second
    assert second[8][0] < second[3][0]


def test_two_nodes_that_once_had_the_same_place_do_not_share_it():
    places = node_positions(network([3, 4], [(0, 3), (3, 2), (1, 4), (4, 2)]), {3: (0.5, 0.5), 4: (0.5, 0.5)})
    assert places[3] == (0.5, 0.5)
    assert math.dist(places[3], places[4]) > 0.1


def test_links_among_the_outputs_do_not_push_hidden_nodes_aside():
    nodes = [Node(node, 0.0, "tanh") for node in (1, 2, 3, 4)]
    links = [Link(*pair, 1.0) for pair in [(0, 4), (4, 1), (1, 2), (2, 3), (3, 1), (4, 2), (4, 3)]]
    assert node_positions(Genome.build(1, 3, nodes, links, recurrent=True))[4][0] == pytest.approx(0.5, abs=0.03)
