import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatarena.neat import Examples, Population, Settings

XOR = Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def run(population, generations, fitness=XOR.screen):
    return [population.tell(fitness(population.ask())) for _ in range(generations)]


@given(
    size=st.integers(2, 260),
    threshold=st.sampled_from([0.01, 0.5, 3, 1000]),
    target=st.sampled_from([None, 1, 10]),
    offspring=st.sampled_from(["relative", "raw", "potential"]),
    grouping=st.sampled_from(["representative", "linked"]),
    keep_best=st.booleans(),
    scale=st.sampled_from([0, 1e-300, 1, -1, 1.7e308]),
)
def test_the_size_is_exact(size, threshold, target, offspring, grouping, keep_best, scale):
    species = {"threshold": threshold, "target": target, "stagnation": 2, "grouping": grouping}
    settings = Settings(population=size, species=species, selection={"offspring": offspring, "keep_best": keep_best})
    random = np.random.default_rng(size)
    for generation in run(Population(2, 1, settings), 6, lambda genomes: scale * random.uniform(-1, 1, len(genomes))):
        assert len(generation.genomes) == generation.species["size"].sum() == size
        assert generation.species["offspring"].min() >= 0


@pytest.mark.parametrize("strategy", ["adaptive", "blended", "random"])
@pytest.mark.parametrize("sizes", [*([size] for size in range(2, 11)), [200, 2, 3, 150, 4]], ids=str)
def test_the_default_search_keeps_its_size_and_its_best_and_can_always_be_restored(sizes, strategy):
    def settings_in(generation):
        return Settings(population=sizes[generation // 7 % len(sizes)], pruning={"strategy": strategy})

    population, best = Population(2, 1, settings_in(0)), []
    for number in range(35):
        population.settings = settings_in(number)
        restored = Population(2, 1, settings_in(number)).restore(population.state())
        (generation,), _ = run(population, 1), run(restored, 1)
        assert list(restored.ask()) == list(population.ask())
        assert len(population.ask()) == generation.species["offspring"].sum() == population.settings.population
        best.append(generation.best_fitness)
    assert best == sorted(best)


def test_new_settings_keep_the_algorithm():
    classic, auto = Population(2, 1, Settings(mutation={"add_node": 0.5})), Population(2, 1)
    classic.settings = Settings(population=20)
    assert classic.settings == Settings(algorithm="classic", population=20)
    for population, settings in ((classic, Settings(algorithm="auto")), (auto, Settings(mutation={"add_node": 0.5}))):
        with pytest.raises(ValueError, match="the settings are for the other"):
            population.settings = settings


@pytest.mark.parametrize("threshold", [0.1, 1, 30])
def test_the_species_count_finds_its_target_from_any_threshold(threshold):
    counts = [
        [len(each.species) for each in run(Population(2, 1, Settings(species={"threshold": threshold}), seed=seed), 40)]
        for seed in range(5)
    ]
    assert 7 <= np.mean(np.array(counts)[:, 29:]) <= 14
    assert np.max(counts) <= 40


@pytest.mark.parametrize("keep_best", [True, False])
def test_constant_fitness_does_not_end_the_run(keep_best):
    settings = Settings(population=30, species={"stagnation": 3}, selection={"keep_best": keep_best})
    last = run(Population(2, 1, settings), 40, lambda genomes: np.zeros(len(genomes)))[-1]
    assert (last.number, len(last.genomes), last.best_fitness) == (40, 30, 0)


@pytest.mark.parametrize("strategy", ["none", "random", "stagprune", "adaptive"])
def test_the_best_fitness_never_falls(strategy):
    settings = Settings(population=25, species={"stagnation": 2}, pruning={"strategy": strategy, "patience": 1})
    best = [generation.best_fitness for generation in run(Population(2, 1, settings), 120)]
    assert best == sorted(best)
    assert best[-1] > best[0]


@pytest.mark.parametrize(("algorithm", "species"), [("classic", 3), ("auto", 1)])
def test_shifting_all_fitness_changes_no_offspring(algorithm, species):
    def coarse(genomes):  # so that the shift itself rounds nothing
        return np.round(XOR.screen(genomes) * 2**20) / 2**20

    settings = Settings(algorithm=algorithm)
    plain = run(Population(2, 1, settings), 40, coarse)
    shifted = run(Population(2, 1, settings), 40, lambda genomes: coarse(genomes) - 1000)
    assert [g.species["offspring"].tolist() for g in plain] == [g.species["offspring"].tolist() for g in shifted]
    assert len(plain[-1].species) > species


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), None])
def test_a_missing_fitness_names_the_genome_and_generation(bad):
    population = Population(2, 1, Settings(population=5))
    run(population, 2)
    population.ask()
    with pytest.raises(ValueError, match="genome 3 of generation 3"):
        population.tell([0, 0, 0, bad, 0])
    assert population.tell(range(5)).number == 3


def test_a_wrong_order_or_length_is_explained():
    population = Population(2, 1, Settings(population=5))
    with pytest.raises(RuntimeError, match=r"ask\(\) before"):
        population.tell(range(5))
    population.ask()
    with pytest.raises(ValueError, match="each of its 5 genomes"):
        population.tell(range(4))


def test_a_structural_change_keeps_its_number_for_ever(drifting):
    numbers, first_seen, repeats = {}, {}, 0
    for generation in drifting(40, pruning={"strategy": "blended"}):
        present = set()
        for genome in generation.genomes:
            assert [link.innovation for link in genome.links] == sorted({link.innovation for link in genome.links})
            for link in genome.links:
                assert numbers.setdefault(link[:2], link.innovation) == link.innovation
                present.add(link[:2])
        repeats += sum(first_seen.get(pair, generation.number) < generation.number - 1 for pair in present)
        first_seen |= dict.fromkeys(present, generation.number)
    assert len(set(numbers.values())) == len(numbers) > 200
    assert repeats, "some link died out and arose again"


@pytest.mark.parametrize("strategy", ["none", "stagprune", "phased", "adaptive"])
def test_a_restored_population_goes_on_exactly(strategy):
    mutation = {"add_node": 0.9, "add_link": 0.9, "new_node": "beside"}
    settings = Settings(population=40, mutation=mutation, pruning={"strategy": strategy, "patience": 2})

    def fitness(genomes):  # large genomes outgrow the room that a new population starts with
        return XOR.screen(genomes) + genomes.link_counts

    unbroken, first = Population(2, 1, settings, seed=3), Population(2, 1, settings, seed=3)
    run(first, 25, fitness)
    file = io.BytesIO()
    np.savez(file, **first.state())
    file.seek(0)
    second = Population(2, 1, settings, seed=3).restore(np.load(file))
    assert list(run(second, 10, fitness)[-1].genomes) == list(run(unbroken, 35, fitness)[-1].genomes)


@pytest.mark.parametrize("algorithm", ["auto", "classic"])
def test_the_size_can_change_midway(algorithm):
    population = Population(2, 1, Settings(algorithm=algorithm, population=10))
    run(population, 2)
    population.settings = Settings(population=500)
    assert [len(generation.genomes) for generation in run(population, 2)] == [10, 500]


def test_a_drawn_seed_is_new_each_time_and_repeats_the_run():
    populations = [Population(2, 1, seed=None) for _ in range(3)]
    assert len({population.seed for population in populations}) > 1
    again = Population(2, 1, seed=populations[0].seed)
    assert list(run(again, 3)[-1].genomes) == list(run(populations[0], 3)[-1].genomes)


@pytest.mark.parametrize("seed", [1.5, float("nan"), "7", True, [1]])
def test_a_seed_must_be_a_whole_number(seed):
    with pytest.raises(ValueError, match="seed must be a whole number"):
        Population(2, 1, seed=seed)


@pytest.mark.parametrize("fitness_range", [(1, 0), (0, np.inf), (-np.inf, 0), (np.nan, 1)])
def test_a_fitness_range_must_be_finite_and_rising(fitness_range):
    with pytest.raises(ValueError, match="fitness_range"):
        Population(2, 1, fitness_range=fitness_range)
