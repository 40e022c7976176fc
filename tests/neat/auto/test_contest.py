import io

import numpy as np
import pytest

from neatarena import neat
from neatarena.neat.auto.ascent import NEURONS

ROWS = np.random.default_rng(0).uniform(-1, 1, (100, 6))
CHOICE = np.where(ROWS[:, 0] > 0, ROWS[:, 1] > 0, ROWS[:, 2] > 0).astype(float)
"""The first input says which of the next two to follow, which takes hidden neurons. The last three are of no use."""


def errors(genomes, units=1.0):
    return np.square(genomes.predict(ROWS * units)[:, :, 0] - CHOICE).mean(axis=1)


def evolved(generations, units=1.0, seed=0, ancestor=None, **settings):
    """The noise is 40% of a flat answer's whole error, and all scores fall as if the opponents improved."""
    population = neat.Population(6, 1, neat.Settings(**settings), seed=seed, ancestor=ancestor, coevolving=True)
    random, history = np.random.default_rng(seed), []
    for number in range(generations):
        fitness = -errors(population.ask(), units)
        history.append(population.tell(fitness + random.normal(-number, 0.1, len(fitness))))
    return history


def error_of(generation, units=1.0):
    return errors(neat.Genomes.of(generation.finalists), units)[0]


@pytest.mark.parametrize("units", [1.0, np.array([1e4, 1e-3, 1, 50, 1, 1])])
def test_it_beats_any_straight_line_in_heavy_noise_and_any_units(units):
    design = np.column_stack([ROWS, np.ones(len(ROWS))])
    (line,) = np.linalg.lstsq(design, CHOICE, rcond=None)[1] / len(ROWS)
    history = evolved(300, units)
    assert history[0].genomes.hidden_counts.max() == 0
    assert error_of(history[-1], units) < 0.85 * line


def test_links_go_between_rounds_of_growth_unless_pruning_is_off():
    whole = 6 + NEURONS * 7
    links = [each.best.link_count for each in evolved(154)]
    assert links[:4] == [6, 6, 6, whole] and links[73] == links[153] == whole and links[152] < 0.75 * whole
    assert {each.best.link_count for each in evolved(120, pruning={"strategy": "none"})[3:]} == {whole}
    assert evolved(70, pruning={"strategy": "blended"})[-1].best.link_count < 0.75 * whole


def test_a_descendant_starts_as_its_ancestor():
    ancestor = evolved(150)[-1]
    history = evolved(5, ancestor=ancestor.finalists[0])
    assert history[0].genomes[0].parameters == pytest.approx(ancestor.finalists[0].parameters)
    assert error_of(history[-1]) < 1.5 * error_of(ancestor)


def test_an_ancestor_with_no_links_grows_and_learns():
    empty = neat.Genome.build(6, 1, [neat.Node(6, 0.0, "sigmoid")], [])
    assert error_of(evolved(60, ancestor=empty)[-1]) < 0.8 * CHOICE.var()


def saved(population):
    np.savez(file := io.BytesIO(), **population.state())
    file.seek(0)
    return dict(np.load(file))


@pytest.mark.parametrize("size", [2, 3, 20])
@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("scale", [0, 1, 1e308])
def test_any_fitness_gives_valid_genomes_that_resume_exactly(size, recurrent, scale):
    settings = neat.Settings(population=size, network={"recurrent": recurrent}, pruning={"strategy": "random"})
    original, random = neat.Population(3, 2, settings, seed=1, coevolving=True), np.random.default_rng(0)
    for number in range(45):
        if number == 20:
            original.settings = settings.model_copy(update={"population": size + 3})
        twin = neat.Population(3, 2, settings).restore(saved(original)) if number % 10 in (0, 2) else None
        genomes = original.ask().checked()
        fitness = scale * random.uniform(-1, 1, len(genomes))
        species = original.tell(fitness).species
        assert species[["size", "offspring"]].tolist() == [(size + 3 * (number > 20), size + 3 * (number >= 20))]
        if twin:
            assert list(twin.ask()) == list(genomes)
            twin.tell(fitness)
            assert list(twin.ask()) == list(original.ask())


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("species_0_mean", lambda array: array[1:]),
        ("species_0_centre", lambda array: array * np.nan),
        ("inputs", lambda array: array - 1),
        ("contest_counters", lambda array: np.array("[false, 1]")),
    ],
)
def test_a_damaged_state_is_refused(name, damage):
    population = neat.Population(2, 1, coevolving=True)
    population.tell(np.arange(len(population.ask())))
    state = saved(population)
    with pytest.raises(ValueError, match="the state's"):
        population.restore(state | {name: damage(state[name])})
