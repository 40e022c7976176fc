import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from operator import attrgetter

import numpy as np
import pytest

from neatarena import neat

XOR = neat.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


@pytest.mark.parametrize("algorithm", ["auto", "classic"])
def test_every_kind_of_fitness_gives_the_same_run(algorithm):
    def one(genome):
        return XOR.precise_fitness(genome)[0]

    settings = neat.Settings(algorithm=algorithm)
    with ThreadPoolExecutor(2) as threads:
        kinds = [(XOR, None), (neat.Batch(XOR.screen), None), (one, None), (one, threads)]
        results = [
            neat.evolve(kind, 2, 1, settings, generations=300, target=-0.1, executor=pool) for kind, pool in kinds
        ]
    assert results[0].solved
    assert results == [results[0]] * 4


@pytest.mark.parametrize("algorithm", ["auto", "classic"])
def test_genomes_travel_to_other_processes(algorithm):
    settings, fitness = neat.Settings(algorithm=algorithm, population=20), attrgetter("link_count")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        result = neat.evolve(fitness, 2, 1, settings, generations=10, executor=processes)
    assert result == neat.evolve(fitness, 2, 1, settings, generations=10)
    assert result.fitness > 2


def test_a_noisy_fitness_may_punish_with_the_lowest_number():
    random = np.random.default_rng(0)

    def fitness(genome):
        return random.random() if random.random() < 0.5 else np.finfo(float).min

    result = neat.evolve(fitness, 2, 1, neat.Settings(population=12), generations=5, target=0.5)
    assert not result.solved and -np.inf < result.fitness < -1e200


class CopyingExecutor(ThreadPoolExecutor):
    """As in another process, the function gets a copy of each genome."""

    def submit(self, function, genome):
        return super().submit(function, pickle.loads(pickle.dumps(genome)))


def test_inputs_are_measured_on_copies_of_the_genomes_too():
    def fitness(genome):
        return genome.network()([300.0, -20.0])[0] - genome.predict([[500.0, 10.0]])[0, 0]

    settings, here, there = neat.Settings(population=20), [], []
    neat.evolve(fitness, 2, 1, settings, generations=2, observer=here.append)
    with CopyingExecutor(1) as executor:
        neat.evolve(fitness, 2, 1, settings, generations=2, executor=executor, observer=there.append)
    assert list(here[-1].genomes) == list(there[-1].genomes)
    # The first input varies by 100, so its weights must be about a hundredth.
    assert max(abs(genome.links[0].weight) for genome in there[-1].genomes[1:]) < 0.1


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: neat.evolve(lambda genome: None, 2, 1), "genome 0 of generation 1"),
        (lambda: neat.evolve(XOR, 3, 1), r"\(rows, 3\)"),
        (lambda: neat.evolve(XOR, 2, 2), "1 columns for 2 outputs"),
        (lambda: neat.Examples([[1], [2]], [1]), "2 rows of inputs, but 1"),
        (lambda: neat.Examples([[float("nan")]], [1]), r"inputs\[0\]\[0\] is nan"),
        (lambda: neat.Examples([1, 1e200], [1, 1]), r"inputs\[1\] is 1e\+200"),
        (lambda: neat.Examples([1, 2], [1, 1e200]), r"targets\[1\] is 1e\+200"),
        (lambda: neat.Examples([[1], [1, 2]], [1, 1]), "rows of equal length"),
        (lambda: neat.evolve(XOR, 2, 1, target=float("nan")), "target must be a number"),
        (lambda: neat.evolve(XOR, 2, 1, generations=float("nan")), "generations must be a whole number"),
        (lambda: neat.evolve(XOR, 2, 1, generations=0), "generations must be a whole number of at least 1"),
        (lambda: neat.evolve(XOR, 2, 1, seed=1.5), "seed must be a whole number"),
        (lambda: neat.evolve(XOR, "2", 1), "inputs must be a whole number"),
        (lambda: neat.evolve(XOR, 2, 1, observer=True), "observer must be a function"),
        (lambda: neat.evolve(len, 2, 1, executor=4), "executor must be"),
        (lambda: neat.evolve(len, 2, 1, executor=ThreadPoolExecutor), "executor must be"),
        (lambda: neat.evolve([1, 2], 2, 1), "fitness must be a function"),
        (lambda: neat.evolve(neat.Batch(None), 2, 1), "fitness must be a function"),
        (lambda: neat.minimize(neat.Population(2, 1).ask()[0], XOR, float("nan")), "least_fitness must be"),
        (lambda: neat.minimize(neat.Population(2, 1).ask()[0], len, 0), "examples must be"),
        (lambda: neat.minimize(neat.evolve(XOR, 2, 1, generations=1), XOR, 0), "genome must be a neat.Genome"),
        (lambda: neat.evolve(len, 0, 1), "at least 1 input"),
    ],
)
def test_mistakes_are_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_a_drawn_seed_is_new_and_repeats_the_run():
    first, second = (neat.evolve(XOR, 2, 1, generations=2, seed=None) for _ in range(2))
    assert first.seed != second.seed and first.genome != second.genome
    assert neat.evolve(XOR, 2, 1, generations=2, seed=first.seed) == first
    assert neat.evolve(XOR, 2, 1, generations=1).seed == 0


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("freeze", [{}, {"plateau": 1, "genomes": 3, "steps": 4}])
def test_the_result_is_as_fit_as_every_genome_that_was_scored(seed, freeze):
    forgetful = {"keep_best": False, "elite_size": 1000, "inherit": "average", "survival": 1}
    settings, seen = neat.Settings(population=20, selection=forgetful, freeze=freeze), []
    result = neat.evolve(XOR, 2, 1, settings, generations=25, seed=seed, observer=seen.append)
    bests = [XOR.screen(generation.genomes).max() for generation in seen]
    assert result.fitness == XOR.precise_fitness(result.genome)[0] == max(bests) > bests[-1]


def test_a_target_that_any_genome_meets_still_gives_a_scored_genome():
    result = neat.evolve(XOR, 2, 1, target=-np.inf)
    assert (result.generations, result.fitness) == (1, XOR.precise_fitness(result.genome)[0])


@pytest.mark.parametrize("wrap", [lambda function: function, neat.Batch])
def test_saliency_with_a_function_is_refused_before_any_work(wrap):
    scored = []
    with pytest.raises(ValueError, match=r'set pruning.choose to "magnitude"'):
        neat.evolve(wrap(scored.append), 2, 1, neat.Settings(pruning={"choose": "saliency"}))
    assert not scored


@pytest.mark.parametrize(
    ("activation", "target", "span"),
    [("sigmoid", 200, "0 to 1;"), ("sigmoid", -1, "0 to 1;"), ("tanh", 1.01, "-1 to 1;"), ("relu", -0.1, "0 to 1e")],
)
def test_targets_out_of_reach_are_refused_by_name(activation, target, span):
    examples = neat.Examples([0, 1], [[0, 0], [1, target]])
    settings = neat.Settings(population=4, network={"output_activation": activation})
    genomes = neat.Population(1, 2, settings).ask()
    cause = f"output 1 .*{target}.* {activation}, gives only {span}.*network.output_activation"
    for call in (
        lambda: neat.evolve(examples, 1, 2, settings),
        lambda: neat.minimize(genomes[0], examples, -1),
        lambda: examples.screen(genomes),
        lambda: examples.polish(genomes[0]),
    ):
        with pytest.raises(ValueError, match=cause):
            call()


def test_the_advised_setting_fits_a_target_of_200():
    settings = neat.Settings(population=10, network={"output_activation": "identity"}, freeze={"plateau": 0})
    result = neat.evolve(neat.Examples([0, 5, 10], [0, 100, 200]), 1, 1, settings, target=-1e-6)
    assert result.genome.network()([10]) == pytest.approx([200], abs=1e-3)


def test_each_output_is_held_to_its_own_targets_give_or_take_rounding():
    genome = neat.Genome.build(1, 2, [neat.Node(1, 0, "sigmoid"), neat.Node(2, 0, "identity")], [])
    assert neat.Examples([0], [[1 + 1e-15, 200]]).precise_fitness(genome) == pytest.approx(-(0.5**2) - 200**2)


def test_of_equally_fit_genomes_the_result_is_the_smallest():
    settings, sizes = neat.Settings(population=20, pruning={"strategy": "blended"}, mutation={"add_link": 0.5}), []
    result = neat.evolve(
        lambda genome: 1.0, 4, 2, settings, generations=10, observer=lambda each: sizes.append(each.best.link_count)
    )
    assert result.genome.link_count == min(sizes) < sizes[0]
