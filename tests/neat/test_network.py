import copy
import pickle

import numpy as np
import pytest

from neatarena.neat import Genome, Genomes, Link, Node

ROWS = np.random.default_rng(0).normal(size=(6, 3))


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize(
    ("strategy", "choose", "new_node"),
    [("none", "random", "split"), ("threshold", "magnitude", "beside"), ("blended", "saliency", "split")],
)
def test_mutated_genomes_match_a_naive_evaluator(drifting, naive_outputs, recurrent, strategy, choose, new_node):
    pruning = {"strategy": strategy, "choose": choose}
    largest = 0
    for generation in drifting(14, network={"recurrent": recurrent}, pruning=pruning, mutation={"new_node": new_node}):
        for genome, outputs in zip(generation.genomes, generation.genomes.predict(ROWS), strict=True):
            np.testing.assert_allclose(outputs, naive_outputs(genome.checked(), ROWS), atol=1e-9)
            largest = max(largest, genome.hidden_count)
    assert largest >= 3


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu", "identity"])
def test_activations_are_exact_over_their_whole_range(naive_outputs, activation):
    genome = Genome.build(1, 1, [Node(1, 0, activation)], [Link(0, 1, 1)])
    rows = np.concatenate([np.linspace(-30, 30, 2001), [-1e300, 1e300]])[:, None]
    np.testing.assert_allclose(genome.predict(rows), naive_outputs(genome, rows), rtol=0, atol=1e-12)


def test_a_genome_without_links_gives_its_biases():
    genome = Genome.build(2, 2, [Node(2, 0, "sigmoid"), Node(3, -1.5, "identity")], [])
    assert genome.network()([5, 7]) == [0.5, -1.5]


def test_a_recurrent_network_remembers_until_it_is_reset():
    summing = Genome.build(1, 1, [Node(1, 0, "identity")], [Link(0, 1, 1), Link(1, 1, 1)], recurrent=True).network()
    assert [summing([x])[0] for x in (1, 2, 3)] == [1, 3, 6]
    summing.reset()
    assert summing([4]) == [4]


def test_an_exploding_loop_stays_finite():
    genome = Genome.build(1, 1, [Node(1, 1, "relu")], [Link(1, 1, 30)], recurrent=True)
    assert np.isfinite(genome.predict(np.zeros((500, 1)))).all()


def test_single_calls_match_the_batch_and_survive_pickling(drifting):
    genomes = list(drifting(8, network={"recurrent": True}))[-1].genomes
    for genome, outputs in zip(genomes, genomes.predict(ROWS), strict=True):
        for network in (genome.network(), pickle.loads(pickle.dumps(genome)).network()):
            assert [network(row) for row in ROWS] == outputs.tolist()


OUTPUT, HIDDEN = Node(1, 0, "tanh"), Node(5, 0, "tanh")


@pytest.mark.parametrize(
    ("nodes", "links", "cause"),
    [
        ([OUTPUT], [Link(0, 9, 1)], "does not exist"),
        ([OUTPUT], [Link(1, 0, 1)], "into an input"),
        ([OUTPUT, HIDDEN], [Link(1, 5, 1), Link(5, 1, 1)], "cycle"),
        ([OUTPUT], [Link(1, 1, 1)], "cycle"),
        ([OUTPUT], [Link(0, 1, 1), Link(0, 1, 2)], "same pair"),
        ([OUTPUT], [Link(0, 1, float("nan"))], "must be numbers"),
        ([OUTPUT, OUTPUT], [], "distinct"),
        ([HIDDEN], [], "outputs from 1"),
        ([OUTPUT, Node(2**40, 0, "tanh")], [], "between 0"),
        ([Node(1, 0, "gauss")], [], "unknown activation"),
    ],
)
def test_nonsense_is_refused_before_it_can_run(nodes, links, cause):
    with pytest.raises(ValueError, match=cause):
        Genome.build(1, 1, nodes, links)


def test_inputs_of_the_wrong_size_are_refused():
    genome = Genome.build(1, 1, [OUTPUT], [])
    with pytest.raises(ValueError, match="takes 1 inputs, not 2"):
        genome.network()([1, 2])
    with pytest.raises(ValueError, match=r"shape \(rows, 1\)"):
        genome.predict([[1, 2]])
    with pytest.raises(ValueError, match="these very genomes"):
        Genomes.of([genome]).predict([[1]], Genomes.of([genome, genome]).new_activity())


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, lambda network: pickle.loads(pickle.dumps(network))])
def test_a_copy_of_a_network_goes_on_from_its_memory(copied):
    adder = Genome.build(1, 1, [Node(1, 0.0, "identity")], [Link(0, 1, 1.0), Link(1, 1, 1.0)], recurrent=True).network()
    adder([2])
    assert (copied(adder)([3]), adder([1]), adder.values.tolist()) == ([5], [3], [1, 3])
