"""Whatever is passed to the library, it answers or names the argument."""

import numpy as np
import pytest

from neatarena import lab, neat
from neatarena.simulator import Bout

NOT_A_COUNT = [-1, 2.5, float("nan"), 2**70, "many", [3], np.zeros((2, 2)), object()]
NOT_A_NAME = [3, 2.5, "", {"preset": "xor"}, ["xor"], object()]


@pytest.fixture
def calls(small_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return {
        "evolve": lambda **given: lab.evolve(**{"task": "xor"} | given),
        "resume": lambda **given: lab.resume(**{"folder": small_run("xor")} | given),
        "evaluate": lambda **given: lab.evaluate(**{"player": "forager"} | given),
        "polish": lambda **given: lab.polish(**{"source": small_run("xor")} | given),
        "minimize": lambda **given: lab.minimize(small_run("xor"), **given),
        "tournament": lambda **given: lab.tournament(small_run("coevolution"), **given),
        "study": lambda **given: lab.study(**{"source": "paper"} | given),
        "bout": lambda **given: lab.matchup("forager").bout(**given),
    }


@pytest.mark.parametrize(
    ("function", "names", "values"),
    [
        ("evolve", "seed generations workers observer fitness", NOT_A_COUNT),
        ("resume", "generations workers", [0, *NOT_A_COUNT]),
        ("evaluate", "seed trials workers", NOT_A_COUNT),
        ("polish", "steps seed progress", NOT_A_COUNT),
        ("minimize", "tolerance", [None, *NOT_A_COUNT]),
        ("tournament", "sample trials", [0, *NOT_A_COUNT]),
        ("study", "seeds workers out", [0, 2.5, object()]),
        ("bout", "trial", [None, *NOT_A_COUNT]),
        ("evolve", "overrides", [None, 3, [3], {3: 4}]),
    ],
)
def test_a_bad_argument_is_named_before_anything_is_written(function, names, values, calls, tmp_path):
    for name in names.split():
        for value in values:
            with pytest.raises(lab.InputError, match=f"^{name} "):
                calls[function](**{name: value})
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("function", "name"),
    [("evolve", "task"), ("evolve", "start_from"), ("evaluate", "vs"), ("polish", "source"), ("study", "source")],
)
def test_what_is_no_name_or_path_is_refused(function, name, calls):
    for value in NOT_A_NAME:
        with pytest.raises(lab.InputError, match="expected the name or the path"):
            calls[function](**{name: value})


def test_numpys_numbers_are_numbers(small_run, tmp_path):
    summary = lab.evolve("xor", seed=np.int64(1), workers=np.uint8(1), out=tmp_path)
    assert summary.champion == lab.load_champion(small_run("xor"))


def test_a_bout_takes_only_whole_trials_ticks_and_seats():
    task = lab.load_config("light-seeking").task
    bout = Bout(task, ["manual"], 0)
    for call in (lambda: Bout(task, ["manual"], -1), lambda: bout.step(1.5), lambda: bout.steer(1, 0, 0)):
        with pytest.raises(ValueError, match=r"whole number|no seat"):
            call()
    bout.step(2**70)
    assert bout.over


@pytest.mark.parametrize(("size", "scores"), [(0, []), (2**70, []), (4, [1, 2, 3]), (4, [1, 2, 3, np.nan])])
def test_a_search_refuses_a_bad_size_or_fitness(size, scores, small_run):
    with pytest.raises(ValueError, match=r"size must|one number|finite number"):
        next(neat.search(lab.load_champion(small_run("xor")).genome, lambda genomes: scores, size, seed=0))
