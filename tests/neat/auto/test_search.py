import io
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pytest

from neatarena import neat
from neatarena.neat.auto.rounds import FIRST_GROWTH

CASES, WANTED = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 0]


def xor(genome, inputs=CASES):
    network = genome.network()
    return 4 - sum((network(row)[0] - wanted) ** 2 for row, wanted in zip(inputs, WANTED, strict=True))


@pytest.mark.parametrize("inputs", [CASES, CASES * 1e-5, CASES * [1000, 0.01] + [5000, -3]])
def test_xor_is_solved_in_any_units(inputs):
    for seed in range(5):
        result = neat.evolve(partial(xor, inputs=inputs), 2, 1, generations=30, target=3.9, seed=seed)
        assert (result.genome.predict(inputs)[:, 0] > 0.5).tolist() == WANTED


def test_inputs_are_measured_in_other_processes_and_through_ask_too():
    fitness, population = partial(xor, inputs=CASES * 1e-5), neat.Population(2, 1, seed=3)
    with ProcessPoolExecutor(1) as executor:
        result = neat.evolve(fitness, 2, 1, generations=4, seed=3, executor=executor)
    for _ in range(4):
        genomes = population.ask()
        generation = population.tell([fitness(genomes[index]) for index in range(len(genomes))])
    assert result.genome == generation.best
    assert np.abs(result.genome.parameters).max() > 1e4


def test_targets_beyond_0_to_1_get_outputs_that_reach_them():
    x = np.linspace(0, 10, 30)[:, None]
    genome = neat.evolve(neat.Examples(x, 50 * x + 200), 1, 1).genome
    assert genome.predict(x) == pytest.approx(50 * x + 200, rel=0.01)
    assert neat.evolve(neat.Examples(x, x / 10), 1, 1, generations=2).genome.nodes[0].activation == "sigmoid"


def noisy_copy_of_first_input(seed, inputs=5):
    """The error of a genome that should repeat its first input, and the same with noise of deviation 0.05."""
    random = np.random.default_rng(seed)
    rows = random.uniform(0, 1, (40, inputs))

    def true(genomes):
        return -np.abs(genomes.predict(rows)[:, :, 0] - rows[:, 0]).mean(axis=1)

    return true, neat.Batch(lambda genomes: true(genomes) + random.normal(0, 0.05, len(genomes)))


@pytest.mark.parametrize("seed", range(3))
def test_with_noise_the_figure_holds_up_and_useless_links_go(seed):
    (true, noisy), generations = noisy_copy_of_first_input(seed), []
    result = neat.evolve(noisy, 5, 1, generations=120, seed=seed, observer=generations.append)
    real = true(neat.Genomes.of([result.genome]))[0]
    # The mean of 30 scores has a standard error of 0.009, and the luckiest score of the run is about 0.15 too high.
    assert result.fitness == pytest.approx(real, abs=0.03) and real > -0.05
    assert generations[-1].noise == pytest.approx(0.05, rel=0.5)
    assert result.genome.link_count <= 3
    assert result.evaluations > 120 * 150


def test_luck_does_not_solve_a_task():
    _, noisy = noisy_copy_of_first_input(0)
    result = neat.evolve(noisy, 5, 1, generations=20, target=0.02)
    assert not result.solved and result.fitness < 0.02
    assert neat.evolve(noisy, 5, 1, generations=50, target=-0.1).solved


def test_without_noise_the_winner_is_the_best_that_was_scored():
    generations = []
    result = neat.evolve(xor, 2, 1, generations=25, observer=generations.append)
    assert result.fitness == xor(result.genome) == max(each.fitness.max() for each in generations)
    assert {each.noise for each in generations} == {0} and result.evaluations == 25 * 150


@pytest.mark.parametrize(
    ("pruning", "phases"),
    [({"strategy": "none"}, {0}), ({"strategy": "blended"}, {1}), ({}, {0, 1}), ({"strategy": "random"}, {0, 1})],
)
def test_a_strategy_directs_whole_rounds(pruning, phases):
    generations, settings = [], neat.Settings(pruning=pruning)
    neat.evolve(noisy_copy_of_first_input(0)[1], 5, 1, settings, observer=generations.append)
    shares = np.reshape([each.pruning_share for each in generations[FIRST_GROWTH - 1 :][:90]], (9, 10))
    assert set(shares.flat) == phases and (shares == shares[:, :1]).all()
    smallest = [each.genomes.link_counts[1:].min() for each in generations]
    assert (min(np.diff(smallest)) >= 0) == (phases == {0})


@pytest.mark.parametrize("population", [2, 3, 5, 9, 30])
@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("scale", [0, 1, 1e308])
def test_any_fitness_gives_valid_bounded_genomes_that_resume_exactly(population, recurrent, scale):
    settings, random = neat.Settings(population=population, network={"recurrent": recurrent}), np.random.default_rng(0)
    original = neat.Population(3, 2, settings, seed=1)
    for number in range(45):
        twin = None
        if number % 11 == 0:
            np.savez(file := io.BytesIO(), **original.state())
            file.seek(0)
            twin = neat.Population(3, 2, neat.Settings(network={"recurrent": recurrent})).restore(np.load(file))
        genomes, fitness = original.ask(), scale * random.uniform(-1, 1, population)
        assert len(genomes.checked()) == population
        assert all(node.activation != "relu" for genome in genomes for node in genome.nodes) or not recurrent
        species = original.tell(fitness).species
        assert species["size"].sum() == species["offspring"].sum() == population
        if twin:
            assert list(twin.ask()) == list(genomes)
            twin.tell(fitness)
            assert list(twin.ask()) == list(original.ask()) == list(pickle.loads(pickle.dumps(twin)).ask())


@pytest.mark.parametrize("recurrent", [False, True])
def test_a_search_with_second_chances_resumes_exactly_from_every_generation(recurrent):
    settings, x = neat.Settings(network={"recurrent": recurrent}), np.linspace(0, 10, 20)[:, None]
    original, second_chances = neat.Population(1, 1, settings, seed=2), 0
    for _ in range(45):
        twin = neat.Population(1, 1, settings).restore(original.state())
        for each in (twin, original):
            generation = each.tell(-np.square(each.ask().predict(x) - (1 + np.sin(x)) / 2).sum(axis=(1, 2)))
        second_chances += (generation.species["age"][1:] > 10).any()
        assert list(twin.ask()) == list(original.ask())
    assert second_chances


@pytest.mark.parametrize("name", ["inputs", "whole", "rounds", "species_0_mean", "species_1_factor", "species_1_links"])
def test_a_damaged_state_is_refused(name):
    population = neat.Population(2, 1)
    for _ in range(FIRST_GROWTH):
        population.tell([xor(genome) for genome in population.ask()])
    state = population.state()
    with pytest.raises(ValueError):
        population.restore(state | {name: state[name][..., None][..., :0]})


def test_a_classic_setting_chooses_the_classic_algorithm_and_cannot_be_ignored():
    assert neat.Settings(population=9, pruning={"strategy": "none"}).algorithm == "auto"
    for given in ({"mutation": {"add_node": 0.03}}, {"pruning": {"choose": "magnitude"}}, {"freeze": {"steps": 3}}):
        assert neat.Settings(**given).algorithm == "classic"
    with pytest.raises(ValueError, match=r"mutation\.add_node: only the classic"):
        neat.Settings(algorithm="auto", mutation={"add_node": 0.5})
