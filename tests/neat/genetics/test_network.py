import copy
import pickle
import sys
from fractions import Fraction

import numpy as np
import pytest

from neatarena.neat import Genome, Genomes, Link, Network, Node
from neatarena.neat.genetics.arrays import pool_of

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
    rows = np.concatenate([np.linspace(-30, 30, 2001), [-1e99, 1e99]])[:, None]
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
    network = adder().network()
    network([2, 0])
    assert (copied(network)([3, 0]), network([1, 0]), network.values.tolist()) == ([5], [3], [1, 0, 3])


def adder():
    """It adds both inputs to its last output."""
    links = [Link(0, 2, 1.0), Link(1, 2, 1.0), Link(2, 2, 1.0)]
    return Genome.build(2, 1, [Node(2, 0.0, "identity")], links, recurrent=True)


@pytest.mark.parametrize("bad", [np.nan, None, np.inf, -np.inf, 1e100, -1e300])
def test_a_bad_input_is_named_and_leaves_the_memory_as_it_was(bad):
    network, shown = adder().network(), str(bad).replace("+", r"\+")
    network([1, 2])
    with pytest.raises(ValueError, match=rf"inputs\[1\] is {shown}, but"):
        network([5, bad])
    assert (network.values.tolist(), network([1, 1])) == ([1, 2, 3], [5])
    for runner in (adder(), Genomes.of([adder()])):
        with pytest.raises(ValueError, match=rf"inputs\[2\]\[1\] is {shown}, but"):
            runner.predict([[0, 0], [0, 0], [0, bad]])


@pytest.mark.parametrize("bad", [None, 3, np.array(3), np.ones((2, 1)), ["a", 1], [1j, 1], [[1, 2], 1], [10**400, 1]])
def test_inputs_that_are_not_numbers_are_refused(bad):
    with pytest.raises(ValueError, match="inputs"):
        adder().network()(bad)
    with pytest.raises(ValueError, match="inputs"):
        adder().predict([bad])


@pytest.mark.parametrize("inputs", [np.array([1, 2 + 1j]), [1, np.complex64(2 + 1j)], (1, np.complex128(2 + 1j))])
def test_an_imaginary_part_is_refused_and_not_dropped(inputs):
    network = adder().network()
    with pytest.raises(ValueError, match=r"inputs\[1\] is \(2\+1j\), but"):
        network(inputs)
    assert network([1, 2]) == [3]


def test_the_largest_inputs_and_weights_cancel_without_overflow():
    genome = Genome.build(2, 1, [Node(2, 0.0, "sigmoid")], [Link(0, 2, 1e12), Link(1, 2, -1e12)])
    genomes, row = Genomes.of([genome]), [9.9e99, 9.9e99]
    activity = genomes.new_activity()
    assert genome.network()(row) == genomes.predict([row], activity).ravel().tolist() == [0.5]
    assert activity["mean_value"].tolist() == [9.9e99, 9.9e99, 0.5]


@pytest.mark.parametrize("bad", [np.nan, None, np.inf, -1e13])
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=r"parameters\[2\] is"):
        adder().with_parameters([0, 0, bad, 0])


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [
        ("links", "source", 10**8),
        ("links", "target", -(10**8)),
        ("links", "enabled", 10**8),
        ("links", "source", 1),
        ("links", "weight", np.nan),
        ("nodes", "activation", 9),
    ],
)
def test_edited_genes_are_checked_and_cannot_change_a_genome_afterwards(part, field, value):
    original = Genome.build(1, 1, [Node(1, 0, "identity")], [Link(0, 1, 2)])
    genes, pool = original.genes, Genomes.of([original]).pool
    genome, genomes = Genome(original.shape, genes), Genomes(original.shape, pool)
    getattr(genes, part)[field] = getattr(pool, part)[field] = value
    assert genome.network()([3]) == genomes.predict([[3]]).ravel().tolist() == [6]
    for kind, arrays in ((Genome, genes), (Genomes, pool)):
        with pytest.raises(ValueError, match=r"link|cycle|weights|activation"):
            kind(original.shape, arrays)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda one, many: Genome(one.shape._replace(inputs=500), one.genes), "outputs from 500"),
        (lambda one, many: Genome(one.shape, (one.nodes, one.links)), "Genome.build"),
        (lambda one, many: Genome(one.shape, one.genes._replace(links=np.zeros(3))), "Genome.build"),
        (lambda one, many: Genomes(one.shape, many.pool._replace(link_starts=np.array([0, 99]))), "do not divide"),
        (lambda one, many: Genomes.of([one, None]), "each genome"),
        (lambda one, many: Network(many.networks, 1, one.shape), r"genome.network\(\)"),
        (lambda one, many: Network(many.networks._replace(synapses=np.zeros(1)), 3, one.shape), "do not form"),
        (lambda one, many: Network(many.networks, 2, one.shape._replace(inputs=1)), "do not form"),
        (lambda one, many: Genome.build(1, 1, [(1, 0, "tanh")], []), "neat.Node"),
        (lambda one, many: Genome.build(1, 1, [Node(1.5, 0, "tanh")], []), "whole number as id"),
        (lambda one, many: Genome.build(1, 1, [OUTPUT], [Link(0, 1, None)]), "number as weight"),
        (lambda one, many: Genome.build(1.5, 1, [OUTPUT], []), "inputs must be a whole number"),
    ],
)
def test_parts_that_do_not_fit_are_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make(adder(), Genomes.of([adder()]))


@pytest.mark.parametrize(
    "inputs",
    [
        [1, 2.0],
        (True, np.float32(2)),
        [Fraction(1), 2 + 0j],
        range(1, 3),
        np.array([1, 2], np.int8),
        np.array([2.0, 7.0, 1.0])[::-2],
    ],
)
def test_inputs_may_be_any_sequence_of_real_numbers(inputs):
    assert adder().network()(inputs) == [3]


@pytest.mark.parametrize("dtype", [np.float32, np.int64])
def test_a_long_array_of_inputs_is_read_in_order(dtype):
    genome = Genome.build(99, 1, [Node(99, 0, "identity")], [Link(at, 99, at) for at in range(99)])
    assert genome.network()(np.arange(99, dtype=dtype)) == [sum(at * at for at in range(99))]


@pytest.mark.parametrize("inputs", [[], [1], (1, 2, 3), np.ones(3), np.ones(99)])
def test_a_wrong_number_of_inputs_is_refused(inputs):
    with pytest.raises(ValueError, match=f"takes 2 inputs, not {len(inputs)}"):
        adder().network()(inputs)


def test_a_call_keeps_no_reference_to_its_inputs_or_outputs():
    network, number = adder().network(), float("1.5")
    inputs, plain = [number, number], [float("2.5")]
    before = sys.getrefcount(inputs), sys.getrefcount(number)
    outputs = network(inputs)
    with pytest.raises(ValueError, match="inputs"):
        network([number, None])
    after = sys.getrefcount(inputs), sys.getrefcount(number)
    made, expected = ([sys.getrefcount(each), sys.getrefcount(each[0])] for each in (outputs, plain))
    assert (after, made) == (before, expected)


@pytest.mark.parametrize("length", [3, 100])
def test_a_cycle_is_found_among_sound_genomes_however_deep(length):
    nodes = [OUTPUT, *(Node(2 + at, 0, "tanh") for at in range(length))]
    chain = [Link(0, 2, 1), *(Link(at, at + 1, 1) for at in range(2, length + 1)), Link(length + 1, 1, 1)]
    sound = Genome.build(1, 1, nodes, chain)
    looping = Genome.build(1, 1, nodes, [*chain, Link(length + 1, length, 1)], recurrent=True)
    assert len(Genomes(sound.shape, pool_of([sound.genes, sound.genes]))) == 2
    with pytest.raises(ValueError, match=rf"nodes \[(\d+, )?{length}, {length + 1}(, \d+)?\] form a cycle"):
        Genomes(sound.shape, pool_of([sound.genes, looping.genes, sound.genes]))
