import pytest

from neatarena.neat import Genome, Link, Node


def with_genes(weights):
    """A genome whose link genes have these innovation numbers and weights."""
    links = [Link(number, 9, weight, innovation=number) for number, weight in weights.items()]
    return Genome.build(9, 1, [Node(9, 0, "tanh")], links)


# The blog's table: genes 1 and 4 are common, 2 and 3 disjoint, and 5 is excess.
@pytest.fixture
def worse():
    return with_genes({1: 1.0, 2: 7.0, 4: -2.0})


@pytest.fixture
def better():
    return with_genes({1: 3.0, 3: 5.0, 4: 2.0, 5: 6.0})
