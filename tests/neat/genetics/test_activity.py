"""The activity that `predict` measures, against node values from an evaluator that shares no code with it."""

import numpy as np
import pytest

from neatarena.neat import Genome, Genomes, Link, Node

# Seven rows fill the four SIMD lanes once, and then only three of them.
ROWS = np.random.default_rng(1).normal(size=(7, 3))


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("batches", [[ROWS], [ROWS[:2], ROWS[2:]]], ids=["one call", "two calls"])
def test_activity_is_the_count_mean_and_spread_of_every_node(drifting, naive_values, recurrent, batches):
    genomes = list(drifting(10, network={"recurrent": recurrent}))[-1].genomes
    activity = genomes.new_activity()
    for rows in batches:
        genomes.predict(rows, activity)
    values = np.hstack([np.vstack([naive_values(genome, rows) for rows in batches]) for genome in genomes])
    assert genomes.hidden_counts.max() >= 3
    assert activity["steps"].tolist() == [len(ROWS)] * values.shape[1]
    np.testing.assert_allclose(activity["mean_value"], values.mean(axis=0), rtol=1e-9, atol=1e-9)
    np.testing.assert_allclose(activity["deviations"] / len(ROWS), values.var(axis=0), rtol=1e-9, atol=1e-9)


def test_a_small_spread_around_a_large_mean_is_not_lost():
    genomes = Genomes.of([Genome.build(1, 1, [Node(1, 0, "identity")], [Link(0, 1, 2)])])
    activity = genomes.new_activity()
    genomes.predict([[1e9 - 1], [1e9], [1e9 + 1]], activity)
    assert activity.tolist() == [(3, 1e9, 2), (3, 2e9, 8)]
