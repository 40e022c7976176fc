import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from operator import attrgetter

import pytest

from neatarena import neat

XOR = neat.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def test_every_kind_of_fitness_gives_the_same_run():
    def one(genome):
        return XOR.examine(genome)[0]

    with ThreadPoolExecutor(2) as threads:
        kinds = [(XOR, None), (neat.Batch(XOR.screen), None), (one, None), (one, threads)]
        results = [neat.evolve(kind, 2, 1, generations=300, target=-0.1, executor=pool) for kind, pool in kinds]
    assert results[0].solved
    assert results == [results[0]] * 4


def test_genomes_travel_to_other_processes():
    settings, fitness = neat.Settings(population=20), attrgetter("link_count")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        result = neat.evolve(fitness, 2, 1, settings, generations=10, executor=processes)
    assert result == neat.evolve(fitness, 2, 1, settings, generations=10)
    assert result.fitness > 2


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: neat.evolve(lambda genome: None, 2, 1), "genome 0 of generation 1"),
        (lambda: neat.evolve(XOR, 3, 1), r"\(rows, 3\)"),
        (lambda: neat.evolve(XOR, 2, 2), "1 columns for 2 outputs"),
        (lambda: neat.Examples([[1], [2]], [1]), "2 rows of inputs, but 1"),
        (lambda: neat.Examples([[float("nan")]], [1]), "finite"),
        (lambda: neat.evolve(len, 0, 1), "at least 1 input"),
    ],
)
def test_mistakes_are_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
