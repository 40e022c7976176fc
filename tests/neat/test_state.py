import json
from pathlib import Path

import numpy as np
import pytest

from neatarena.neat import Population, Settings

RELEASED = Path(__file__).with_name("state-version-1.npz")
"""The state of `Population(2, 1, SMALL, seed=3)` after 10 generations, and as `later_*` its genes after 20."""

SMALL = Settings(population=12, mutation={"add_node": 0.2, "add_link": 0.3}, pruning={"strategy": "phased"})


def advanced(population, generations):
    for _ in range(generations):
        population.tell([genome.parameters[0] for genome in population.ask()])
    return population


def test_a_state_of_version_1_goes_on_as_it_did():
    with np.load(RELEASED) as saved:
        assert "arguments" not in saved
        assert "age" not in saved["species"].dtype.names
        restored, unbroken = Population(2, 1, SMALL, seed=3).restore(saved), Population(2, 1, SMALL, seed=3)
        assert restored.ask().pool.links.dtype.isalignedstruct
        for population in (advanced(restored, 10), advanced(unbroken, 20)):
            assert population.state()["links"].tobytes() == saved["later_links"].tobytes()
            assert population.state()["nodes"].tobytes() == saved["later_nodes"].tobytes()


@pytest.mark.parametrize(("seed", "size"), [(4, 12), (None, 12), (3, 50)])
def test_a_state_carries_its_seed_and_size(seed, size):
    first = advanced(Population(2, 1, SMALL, seed=3), 5)
    first.settings = SMALL.model_copy(update={"population": 20})
    second = Population(2, 1, SMALL.model_copy(update={"population": size}), seed=seed).restore(first.state())
    assert (second.seed, second.settings.population, len(second.ask())) == (3, 20, 12)
    assert list(advanced(second, 5).ask()) == list(advanced(first, 5).ask())


def test_a_state_carries_the_ages_of_species():
    species = {"young_age": 3, "young_factor": 3, "old_age": 6, "old_factor": 0.1, "representative": "random"}
    settings = Settings(population=60, species=species)
    first = advanced(Population(2, 1, settings), 8)
    second = Population(2, 1, settings).restore(first.state())
    assert first.state()["species"]["age"].max() > 3
    assert list(advanced(second, 5).ask()) == list(advanced(first, 5).ask())


@pytest.mark.parametrize(("inputs", "outputs", "recurrent"), [(1, 2, False), (2, 2, False), (2, 1, True)])
def test_a_state_of_another_shape_is_refused(inputs, outputs, recurrent):
    with pytest.raises(ValueError, match=r"the state has Shape\(inputs=2, outputs=1, recurrent=False\), but"):
        Population(inputs, outputs, Settings(network={"recurrent": recurrent})).restore(Population(2, 1).state())


def field(name, value):
    def spoil(records):
        records = records.copy()
        records[name] = value
        return records

    return spoil


def item(position, value):
    def spoil(text):
        items = json.loads(str(text))
        items[position] = items[position] | value if isinstance(value, dict) else value
        return np.array(json.dumps(items))

    return spoil


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("link_starts", lambda starts: starts + 1, "genomes"),
        ("node_starts", lambda starts: starts[::-1], "genomes"),
        ("node_starts", lambda starts: starts[:0], "no genomes"),
        ("links", field("target", 99), "missing node|same pair"),
        ("links", field("weight", np.nan), "weights"),
        ("nodes", lambda nodes: nodes["bias"], "nodes are not"),
        ("membership", lambda membership: membership + 10**12, "do not match"),
        ("membership", lambda membership: membership - 1, "do not match"),
        ("membership", lambda membership: membership * np.nan, "membership"),
        ("species", lambda species: species[:0], "do not match"),
        ("species", lambda species: species["size"], "species are not"),
        ("species", field("id", 1), "repeated"),
        *[("species", field(name, np.nan), name) for name in ("best", "mean", "record", "share", "rate_scale")],
        *[("species", field(name, number), name) for name in ("id", "age", "stagnant") for number in (-1, 10**6)],
        ("species", field("record", np.inf), "record"),
        ("innovations", lambda changes: changes[:1], "innovations"),
        ("counters", lambda _: np.array("[1, 2"), "counters"),
        *[("counters", item(0, number), "counters") for number in (-1, 1.5, "6", None)],
        *[("counters", item(1, number), "counters") for number in (0, np.nan, np.inf)],
        ("counters", item(2, 1), "id"),
        *[("counters", item(3, phase), "counters") for phase in ({"floor": np.nan}, {"since": 7}, {"pruning": "no"})],
        *[("counters", item(4, plateau), "counters") for plateau in ({"record": np.nan}, {"length": -1})],
        ("arguments", item(0, 0.5), "arguments"),
        ("arguments", item(1, 10**9), "arguments"),
    ],
)
def test_a_spoilt_state_is_refused_and_changes_nothing(name, spoil, cause):
    state, population = advanced(Population(2, 1, SMALL, seed=3), 6).state(), Population(2, 1)
    with pytest.raises(ValueError, match=cause):
        population.restore(state | {name: spoil(state[name])})
    assert all(np.array_equal(array, population.state()[key]) for key, array in Population(2, 1).state().items())


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("rounds", lambda _: np.array("[1, 2"), "rounds"),
        ("rounds", item(0, {"next_number": 3}), "number of an old one"),
        ("rounds", item(0, {"noise_variance": -1}), "rounds"),
        ("rounds", item(2, []), "do not match"),
        ("inputs", lambda inputs: -1 - inputs, "its inputs"),
        ("species_0_mean", lambda mean: mean * np.nan, "species_0_mean"),
        ("species_1_factor", lambda factor: factor[1:], "species_1_factor"),
        ("species_1_links", field("target", 99), "missing node|same pair"),
    ],
)
def test_a_spoilt_state_of_the_default_search_is_refused(name, spoil, cause):
    state = advanced(Population(2, 1), 6).state()
    with pytest.raises(ValueError, match=cause):
        Population(2, 1).restore(state | {name: spoil(state[name])})


def test_a_state_brings_its_algorithm():
    with np.load(RELEASED) as saved:
        assert advanced(Population(2, 1).restore(saved), 2).settings == Settings(algorithm="classic")
    state = advanced(Population(2, 1), 2).state()
    assert Population(2, 1, Settings(algorithm="classic")).restore(state).settings == Settings()
    with pytest.raises(ValueError, match=r"from the auto algorithm, which has no setting mutation\.add_node"):
        Population(2, 1, SMALL).restore(state)


def test_a_missing_array_is_named():
    state = Population(2, 1).state()
    del state["membership"]
    with pytest.raises(ValueError, match="lacks its membership"):
        Population(2, 1).restore(state)


@pytest.mark.parametrize("signs", [[1], [-1], [-1, 1]])
def test_a_state_is_sound_after_the_largest_fitness(signs):
    population = Population(2, 1, Settings(population=99, pruning={"scale_rates": True}, species={"threshold": 0.3}))
    for _ in range(4):
        population.tell(np.resize(signs, len(population.ask())) * np.finfo(float).max)
        assert Population(2, 1).restore(population.state()).generation == population.generation
