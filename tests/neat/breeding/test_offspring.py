import numpy as np
import pytest

from neatarena.neat import Settings
from neatarena.neat.breeding.offspring import allot_offspring, update_progress
from neatarena.neat.breeding.species import SPECIES
from neatarena.neat.jit.records import as_records


@pytest.mark.parametrize(
    ("offspring", "means", "stagnant", "expected"),
    [
        ("raw", [1, 3, 6], [0, 0, 0], [10, 30, 60]),
        ("relative", [1, 3, 7], [0, 0, 0], [0, 25, 75]),
        ("raw", [1, 3, 6], [0, 0, 15], [25, 75, 0]),
        ("potential", [2, 6, 9], [0, 2, 4], [40, 60, 0]),
        ("potential", [1, 3, 6], [0, 0, 0], [10, 30, 60]),
        ("potential", [1, 3, 6], [3, 3, 3], [10, 30, 60]),
        ("raw", [1, 3, 6], [15, 15, 15], [0, 0, 100]),
    ],
)
def test_offspring(offspring, means, stagnant, expected):
    species = np.zeros(3, SPECIES)
    species["mean"], species["best"], species["stagnant"] = means, means, stagnant
    settings = Settings(population=100, selection={"offspring": offspring, "keep_best": False})
    allot_offspring(species, 2, np.array(means, float), 15, 15, as_records(settings))
    assert species["offspring"].tolist() == expected


def test_only_a_gain_of_one_percent_resets_the_blogs_stagnation():
    species, counts = np.zeros(1, SPECIES), []
    species["size"], species["record"] = 1, -np.inf
    for fitness in (100, 100.5, 100.9, 101, 90):
        update_progress(
            species, np.array([0]), np.array([float(fitness)]), as_records(Settings(species={"min_gain": 0.01}))
        )
        counts.append(int(species["stagnant"][0]))
    assert counts == [0, 1, 2, 0, 1]
