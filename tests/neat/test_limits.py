"""The limits that the settings' descriptions promise."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatarena.neat import Genome, Link, Node, Population, Settings


def choices(**options):
    return st.fixed_dictionaries({name: st.sampled_from(values) for name, values in options.items()})


SETTINGS = st.fixed_dictionaries(
    {
        "population": st.integers(2, 60),
        "mutation": choices(
            limit=[0.1, 1, 30],
            add_node=[0.5],
            add_link=[0.8],
            bias_sigma=[0.5, 50],
            weights=[0, 0.8],
            slope_rate=[0, 1],
            difference=[0, 5],
            new_node=["split", "beside"],
            new_link=["any", "missing"],
            node_ids=["by_link", "by_count"],
            split_disabled=[False, True],
            enable_link=[0, 0.5],
            before_crossover=[False, True],
        ),
        "species": choices(
            target=[None, 1, 2, 10],
            threshold=[1e-6, 3],
            grouping=["representative", "linked"],
            representative=["best", "random"],
            young_factor=[1, 1e6],
            old_age=[2],
            young_age=[1],
            old_factor=[1e-6, 1],
        ),
        "selection": choices(inherit=["either", "average", "whole"], tournament=[1, 3], prefer_newer=[False, True]),
        "pruning": choices(strategy=["none", "blended"], choose=["random", "saliency"]),
    }
)
ANCESTORS = [
    None,
    Genome.build(2, 2, [Node(2, 0, "tanh"), Node(3, 0, "tanh")], []),
    Genome.build(
        2, 2, [Node(2, -90, "relu"), Node(3, 0, "tanh"), Node(8, 90, "relu")], [Link(0, 8, 50), Link(8, 2, 50)]
    ),
]


@given(first=SETTINGS, second=SETTINGS, ancestor=st.sampled_from(ANCESTORS), seed=st.integers(0, 99))
def test_limits_hold_under_any_settings_and_after_a_change(first, second, ancestor, seed):
    population, random = Population(2, 2, Settings(**first), seed=seed, ancestor=ancestor), np.random.default_rng(seed)
    bred_under = population.settings
    for generation in range(12):
        if generation == 6:
            population.settings = Settings(**second)
        genomes = population.ask().checked()
        activity = genomes.new_activity()
        genomes.predict(random.normal(100, 1, (3, 2)), activity)
        species = population.tell(random.random(len(genomes)), activity).species
        assert max(np.abs(genome.parameters).max() for genome in genomes) <= population.settings.mutation.limit
        assert len(genomes) == species["size"].sum() == bred_under.population
        assert len(species) <= 4 * (bred_under.species.target or len(genomes))
        bred_under = population.settings
    assert list(Population(2, 2).restore(population.state()).ask()) == list(population.ask())


def test_linked_species_beyond_the_limit_join_their_nearest():
    population = Population(1, 1, Settings(species={"grouping": "linked", "threshold": 1e-6, "target": 2}))
    weights, expected = np.array([genome.parameters[0] for genome in population.ask()]), list(range(8))
    for genome in range(8, 150):
        expected.append(expected[np.abs(weights[:genome] - weights[genome]).argmin()])
    assert population.state()["membership"].tolist() == expected


def test_an_ancestor_without_links_evolves():
    population = Population(2, 2, Settings(mutation={"add_link": 0.5}), ancestor=ANCESTORS[1])
    population.tell(population.ask().link_counts)
    assert 50 < population.ask().link_counts.sum() < 100


def test_a_population_too_large_for_memory_is_refused():
    huge = Settings(population=1_000_000)
    with pytest.raises(ValueError, match="over 100,000,000 nodes"):
        Population(999, 1, huge, ancestor=Genome.build(999, 1, [Node(999, 0, "tanh")], []))
    population = Population(100, 100, Settings(population=2))
    with pytest.raises(ValueError, match="over 50,000,000 links"):
        population.settings = huge
    assert population.settings.population == 2
