import copy
import pickle

import numpy as np
import pytest

from neatarena import neat

XOR = neat.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
CLASSIC = neat.Settings(
    population=20,
    network={"recurrent": True},
    mutation={"add_node": 0.5, "add_link": 0.5},
    pruning={"strategy": "phased", "margin": 1},
    freeze={"plateau": 2, "steps": 2},
)


def pickled_into_read_only_buffers(value):
    """As Dask and Ray send arrays."""
    buffers = []
    data = pickle.dumps(value, 5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer.raw()) for buffer in buffers])


@pytest.fixture(
    params=[copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value)), pickled_into_read_only_buffers],
    ids=["copy", "deepcopy", "pickle", "buffers"],
)
def copied(request):
    return request.param


@pytest.fixture(params=[CLASSIC, neat.Settings(population=20, network={"recurrent": True})], ids=["classic", "auto"])
def settings(request):
    return request.param


def go_on(population, generations):
    return [population.tell(XOR.screen(population.ask()), polish=XOR.polish) for _ in range(generations)]


def genomes_of(generations):
    return [list(generation.genomes) for generation in generations]


@pytest.mark.parametrize("age", [0, 4])
def test_a_population_and_its_copy_each_go_on_as_if_alone(copied, settings, age):
    expected = genomes_of(go_on(neat.Population(2, 1, settings), age + 12))[age:]
    original = neat.Population(2, 1, settings)
    go_on(original, age)
    diverging, twin = copied(original), copied(original)
    for _ in range(12):
        diverging.tell(-np.arange(len(diverging.ask())))
    assert genomes_of(go_on(original, 12)) == expected
    assert genomes_of(go_on(twin, 12)) == expected


def test_genomes_survive_copying_while_their_inputs_are_measured(copied):
    genomes = neat.Population(2, 1).ask()
    twin = copied(genomes)
    assert (twin.predict(XOR.inputs) == genomes.predict(XOR.inputs)).all()
    assert twin[3].network()([1, 0]) == genomes[3].network()([1, 0])


def test_a_generation_and_its_genomes_survive_copying(copied, settings):
    generation = go_on(neat.Population(2, 1, settings), 6)[-1]
    twin, outputs = copied(generation), generation.genomes.predict(XOR.inputs)
    assert (twin.best, twin.consensus(0.5)) == (generation.best, generation.consensus(0.5))
    assert (copied(generation.genomes).predict(XOR.inputs) == outputs).all()
    for genome, expected in zip(generation.genomes, outputs.tolist(), strict=True):
        assert copied(genome) == genome and copied(genome).predict(XOR.inputs).tolist() == expected
        network = genome.network()
        network(XOR.inputs[0])
        for each in (copied(network), network):
            assert [each(row) for row in XOR.inputs[1:]] == expected[1:]


def test_a_result_and_examples_survive_copying(copied, settings):
    result = neat.evolve(XOR, 2, 1, settings, generations=4)
    assert copied(result) == result == neat.evolve(copied(XOR), 2, 1, settings, generations=4)


def test_examples_keep_their_own_unchangeable_tables():
    inputs = np.array([[1.0], [2.0]])
    examples = neat.Examples(inputs, [0, 1])
    inputs[:] = np.nan
    assert examples.inputs.tolist() == [[1], [2]]
    with pytest.raises(ValueError, match="read-only"):
        copy.copy(examples).targets[0] = np.nan
