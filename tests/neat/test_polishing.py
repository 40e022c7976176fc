import itertools

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from neatarena import neat
from neatarena.neat import Examples, Genome, Link, Node
from neatarena.neat.gradient import loss_gradient, squared_error

XOR = Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


@pytest.mark.parametrize("recurrent", [False, True])
def test_gradients_match_finite_differences(drifting, naive_outputs, recurrent):
    random = np.random.default_rng(1)
    rows, targets = random.normal(size=(5, 3)), random.normal(size=(5, 2))
    for genome in list(drifting(12, network={"recurrent": recurrent}))[-1].genomes[:12]:
        # A bias of exactly 0 would put an unfed relu on its kink.
        genome = genome.with_parameters(random.normal(0, 0.5, len(genome.parameters)))

        def loss(parameters, genome=genome):
            return ((naive_outputs(genome.with_parameters(parameters), rows) - targets) ** 2).sum()

        value, gradient = loss_gradient(genome, rows, squared_error(targets))
        steps = 1e-6 * np.eye(len(gradient))
        numeric = [(loss(genome.parameters + step) - loss(genome.parameters - step)) / 2e-6 for step in steps]
        assert value == pytest.approx(loss(genome.parameters))
        np.testing.assert_allclose(gradient, numeric, rtol=1e-5, atol=1e-6)


def test_descent_finds_the_least_squares_line():
    random = np.random.default_rng(0)
    x, y = random.normal(size=30), random.normal(size=30)
    polished = Examples(x, y).polish(Genome.build(1, 1, [Node(1, 5, "identity")], [Link(0, 1, -5)]))
    np.testing.assert_allclose(polished.genome.parameters, np.polyfit(x, y, 1), atol=1e-5)


def test_descent_is_never_worse_keeps_the_structure_and_counts_both_passes(drifting):
    examples = Examples(np.eye(3), np.eye(3)[:, :2])
    for genome in list(drifting(8))[-1].genomes[:20]:
        polished = examples.polish(genome, steps=3)
        assert polished.fitness >= examples.examine(genome)[0] - 1e-12
        assert [link[:2] for link in polished.genome.links] == [link[:2] for link in genome.links]
        assert polished.evaluations in (2, 4, 6)


def test_search_needs_no_gradient():
    genome = Genome.build(1, 1, [Node(1, 1, "identity")], [Link(0, 1, 1)])
    guesses = neat.search(genome, lambda batch: -abs(batch.predict([[0], [1]])[:, :, 0] - [2, -1]).sum(axis=1), 12, 0)
    np.testing.assert_allclose(list(itertools.islice(guesses, 80))[-1].parameters, [-3, 2], atol=1e-3)


def test_minimize_finds_the_one_input_that_matters():
    rows = np.random.default_rng(0).normal(size=(40, 3))
    nodes = [Node(3, 0, "identity"), Node(4, 0.2, "tanh"), Node(5, 0, "tanh")]
    pairs = [(0, 4), (1, 4), (2, 5), (1, 5), (4, 3), (5, 3), (0, 3)]
    smallest = neat.minimize(
        Genome.build(3, 1, nodes, [Link(*pair, 0.5) for pair in pairs]), Examples(rows, 2 * rows[:, 1]), -1e-4
    )
    assert (smallest.hidden_count, [link[:2] for link in smallest.links]) == (0, [(1, 3)])


def test_freezing_counts_every_gradient():
    settings = neat.Settings(population=20, freeze={"plateau": 0, "steps": 2})
    assert neat.evolve(XOR, 2, 1, settings, generations=1).evaluations == 20 + 2 * 2


def test_a_descent_keeps_blas_to_one_thread_and_then_lets_it_go():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def loss(outputs):
        seen.update(threads())
        return float(outputs.sum()), np.ones_like(outputs)

    genome, seen = neat.Population(1, 1).ask()[0], set()
    neat.descend(genome, [[1.0]], loss, steps=2)  # which loads scipy's BLAS
    with threadpool_limits(2):
        before = threads()
        neat.descend(genome, [[1.0]], loss, steps=2)
        assert seen <= {1} and threads() == before
