import numpy as np
import pytest

from neatarena import neat

KINDS = [(algorithm, objective) for algorithm in ("auto", "classic") for objective in ("novelty", "map-elites")]
ROWS = np.array([[1.0, -1], [0, 2], [-1, 0.5]])


def settings_for(algorithm, objective, **more):
    return neat.Settings(algorithm=algorithm, population=40, selection={"objective": objective}, **more)


def trap(genomes):
    """Fitness rises towards the origin, and is higher only in a small, far spot."""
    places = genomes.predict(ROWS)[:, 0]
    return np.where(np.abs(places - [0.7, -0.4]).max(axis=1) < 0.015, 1, -np.hypot(*places.T)), places


def trap_for_one(genome):
    fitness, places = trap(neat.Genomes.of([genome]))
    return fitness[0], {"x": places[0, 0], "y": places[0, 1]}


def test_a_search_for_novelty_still_stops_at_the_target_and_returns_the_fittest():
    settings = settings_for("auto", "novelty", network={"output_activation": "tanh"})
    results = [neat.evolve(neat.Batch(trap), 2, 2, settings, generations=300, target=1, seed=seed) for seed in (1, 2)]
    assert all(result.solved for result in results)
    assert all(result.fitness == trap_for_one(result.genome)[0] for result in results)


@pytest.mark.parametrize("algorithm", ["auto", "classic"])
def test_more_weight_on_fitness_gives_fitter_generations(algorithm):
    def last_generation(weight):
        network, diversity = {"output_activation": "tanh"}, {"fitness_weight": weight}
        settings = settings_for(algorithm, "novelty", network=network, diversity=diversity)
        result = neat.evolve(neat.Batch(trap), 2, 2, settings, generations=30, seed=1)
        return np.mean([row["mean_fitness"] for row in result.history[-10:]])

    assert last_generation(0) < last_generation(0.9) - 0.1


def test_the_units_of_the_inputs_do_not_matter():
    def visited(rows):
        def fitness(genomes):
            outputs = genomes.predict(rows)
            return outputs[:, 1, 0], outputs[:, 0]

        return neat.evolve(neat.Batch(fitness), 2, 2, settings_for("auto", "novelty"), generations=8).archive.visited

    assert visited(ROWS * [1e4, 1e-3] + [5e4, 0]) == pytest.approx(visited(ROWS), abs=1e-6)


def test_brains_stay_small():
    result = neat.evolve(neat.Batch(trap), 2, 2, settings_for("auto", "novelty"), generations=300)
    assert max(row["mean_links"] for row in result.history) < 12


@pytest.mark.parametrize(("algorithm", "objective"), KINDS)
def test_a_checkpoint_resumes_exactly_and_the_figures_are_those_of_fitness(algorithm, objective, tmp_path):
    settings, generations = settings_for(algorithm, objective), []
    whole = neat.evolve(trap_for_one, 2, 2, settings, generations=9, observer=generations.append)
    for count in (1, 4, 9):
        resumed = neat.evolve(trap_for_one, 2, 2, settings, generations=count, checkpoint=tmp_path / "run")
    assert resumed == whole and list(resumed.archive.elites) == list(whole.archive.elites)
    assert np.array_equal(resumed.archive.visited, whole.archive.visited) and whole.archive.names == ("x", "y")
    for generation in generations:
        fitness, _ = trap(generation.genomes)
        assert generation.best_fitness == fitness.max() == generation.species["best"].max()
    assert whole.fitness == whole.archive.fitness.max()


def test_a_damaged_state_is_refused():
    population = neat.Population(2, 2, settings_for("auto", "novelty"))
    for _ in range(3):
        fitness, places = trap(population.ask())
        population.tell(fitness, behaviours=places)
    state = population.state()
    for name in state.keys() - neat.Population(2, 2, {"algorithm": "classic"}).state().keys():
        with pytest.raises(ValueError):
            population.restore(state | {name: np.array([-7, 10**6])})
    with pytest.raises(ValueError, match="objective novelty, not fitness"):
        neat.Population(2, 2).restore(state)


def test_the_objective_suits_both_algorithms_and_chooses_neither():
    assert neat.Settings(selection={"objective": "novelty"}).algorithm == "auto"
    assert neat.Settings(selection={"objective": "novelty", "survival": 0.5}).algorithm == "classic"
    with pytest.raises(ValueError, match="cannot change"):
        neat.Population(2, 2).settings = neat.Settings(selection={"objective": "novelty"})
