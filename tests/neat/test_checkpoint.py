import shutil
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from neatarena import neat

ROWS = [[0, 0], [0, 1], [1, 0], [1, 1]]
XOR, OR = neat.Examples(ROWS, [0, 1, 1, 0]), neat.Examples(ROWS, [0, 1, 1, 1])
SMALL = {"population": 20}


def function_for(examples):
    return lambda genome: examples.precise_fitness(genome)[0]


class Noisy:
    """Its noise depends on the genome and on how often that was scored, so it goes on where it left off."""

    def __init__(self, spread=0.1):
        self.spread, self.seen = spread, Counter()

    def __call__(self, genome):
        self.seen[genome] += 1
        random = np.random.default_rng([zlib.crc32(genome.parameters.tobytes()), self.seen[genome]])
        return XOR.precise_fitness(genome)[0] + self.spread * random.normal()


def evolve(fitness=XOR, settings=SMALL, inputs=2, **options):
    return neat.evolve(fitness, inputs, 1, neat.Settings(**settings), **{"generations": 25} | options)


def crash_after(number):
    def observer(generation):
        if generation.number == number:
            raise ZeroDivisionError

    return observer


@pytest.mark.parametrize(
    "fitness", [XOR, neat.Batch(XOR.screen), function_for(XOR)], ids=["table", "batch", "function"]
)
@pytest.mark.parametrize("more", [{}, {"freeze": {"plateau": 2, "steps": 2}}], ids=["auto", "classic"])
def test_a_run_that_is_broken_in_every_way_ends_as_an_unbroken_one(tmp_path, fitness, more):
    settings, path, seen = SMALL | more, tmp_path / "run.npz", []
    evolve(fitness, settings, checkpoint=path, stop=lambda _: True)
    with pytest.raises(ZeroDivisionError):
        evolve(fitness, settings, checkpoint=path, observer=crash_after(11))
    evolve(fitness, settings, checkpoint=path, generations=15)
    result = evolve(fitness, settings, checkpoint=path, observer=seen.append)
    assert [generation.number for generation in seen] == list(range(16, 26))
    assert result == evolve(fitness, settings) == evolve(fitness, settings, checkpoint=path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("target", [None, -0.6])
def test_a_noisy_run_goes_on_exactly_and_repeats_its_result_without_scoring(tmp_path, target):
    fitness, path, unbroken = Noisy(), tmp_path / "run.npz", evolve(Noisy(), target=target)
    for number in range(2, unbroken.generations, 4):
        with pytest.raises(ZeroDivisionError):
            evolve(fitness, target=target, checkpoint=path, observer=crash_after(number))
    assert evolve(fitness, target=target, checkpoint=path) == unbroken
    assert evolve(fitness, target=target, checkpoint=path) == unbroken
    assert fitness.seen.total() == unbroken.evaluations


def test_choosing_a_noisy_winner_leaves_no_mark_on_a_longer_run(tmp_path):
    fitness, at_the_end = Noisy(), []
    evolve(fitness, generations=12, checkpoint=tmp_path / "run", observer=lambda _: at_the_end.append(+fitness.seen))
    fitness.seen = at_the_end[-1]
    assert evolve(fitness, checkpoint=tmp_path / "run") == evolve(Noisy())


def test_a_killed_run_goes_on_from_its_last_save(tmp_path, monkeypatch):
    monkeypatch.setattr("neatarena.neat.evolution.checkpoint.PAUSE_SECONDS", 1e9)
    seen, path, copy = [], tmp_path / "run", tmp_path / "copy"
    unbroken = evolve(checkpoint=path, observer=lambda _: shutil.copy(path, copy))
    assert evolve(checkpoint=copy, observer=seen.append) == unbroken and seen[0].number == 2


def test_a_checkpoint_of_version_1_goes_on(tmp_path):
    path, seen = shutil.copy(Path(__file__).with_name("checkpoint-version-1.npz"), tmp_path), []
    result = evolve(settings={"population": 4, "algorithm": "classic"}, checkpoint=path, observer=seen.append)
    assert (seen[0].number, len(result.history)) == (4, 25)
    assert result.fitness == XOR.precise_fitness(result.genome)[0] == max(row["best_fitness"] for row in result.history)


def test_with_no_seed_the_run_keeps_the_one_that_it_drew(tmp_path):
    first = evolve(seed=None, generations=3, checkpoint=tmp_path / "run")
    assert evolve(seed=None, checkpoint=tmp_path / "run") == evolve(seed=first.seed)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ({}, {"seed": 1}, "seed=0, not 1"),
        ({}, {"inputs": 3}, "inputs=2, not 3"),
        ({}, {"target": 0}, "target=None, not 0"),
        ({}, {"settings": {"population": 21}}, "population=20, not 21"),
        ({}, {"settings": SMALL | {"algorithm": "classic"}}, "algorithm=auto, not classic"),
        ({}, {"settings": SMALL | {"network": {"recurrent": True}}}, "network.recurrent=False, not True"),
        ({}, {"generations": 3}, "has done 4 generations"),
        ({}, {"fitness": OR}, "another fitness"),
        ({}, {"fitness": function_for(OR)}, "another fitness"),
        ({"fitness": function_for(XOR)}, {"fitness": function_for(OR)}, "another fitness"),
        ({"fitness": neat.Batch(XOR.screen)}, {"fitness": neat.Batch(OR.screen)}, "another fitness"),
        ({"fitness": function_for(XOR)}, {"fitness": Noisy()}, "another fitness"),
        ({"fitness": Noisy()}, {"fitness": function_for(XOR)}, "another fitness"),
        ({"fitness": Noisy()}, {"fitness": Noisy(0.2)}, "another fitness"),
    ],
)
def test_the_checkpoint_of_another_run_is_refused_and_kept(tmp_path, first, second, cause):
    path = tmp_path / "run"
    evolve(generations=4, checkpoint=path, **first)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=cause):
        evolve(checkpoint=path, **second)
    assert path.read_bytes() == before


def test_a_function_may_be_rewritten_if_it_gives_the_same_scores(tmp_path):
    evolve(function_for(XOR), generations=4, checkpoint=tmp_path / "run")
    assert evolve(neat.Batch(XOR.screen), checkpoint=tmp_path / "run") == evolve()


@pytest.mark.parametrize(("more", "generations"), [({"algorithm": "classic"}, 4), ({}, 1)])
def test_noise_that_the_search_has_not_noticed_is_not_taken_for_another_fitness(tmp_path, more, generations):
    fitness = Noisy()
    evolve(fitness, SMALL | more, generations=generations, checkpoint=tmp_path / "run")
    assert evolve(fitness, SMALL | more, generations=6, checkpoint=tmp_path / "run").generations == 6


def test_other_files_and_damaged_ones_are_refused_and_kept(tmp_path):
    path = tmp_path / "run.npz"
    evolve(generations=2, checkpoint=path)
    whole, arrays = path.read_bytes(), dict(np.load(path))

    def archive(**arrays):
        np.savez(path, **arrays)
        return path.read_bytes()

    def edited(old, new):
        return archive(**arrays | {"evolve": np.array(arrays["evolve"].item().replace(old, new))})

    for content, cause in [
        (b"", "not a checkpoint"),
        (b"my thesis", "not a checkpoint"),
        (whole[:-100], "only part of one"),
        (archive(**neat.Population(2, 1).state()), "not a checkpoint"),
        (archive(evolve=np.array([len], object)), "damaged"),
        (archive(**arrays | {"history": arrays["history"][:1]}), "damaged"),
        (whole[:500] + bytes([whole[500] ^ 1]) + whole[501:], "damaged"),
        (edited(b'"version": 1', b'"version": 2'), "newer neatarena"),
        (edited(b'"noisy": false', b'"noisy": 7'), "damaged"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=cause):
            evolve(checkpoint=path)
        assert path.read_bytes() == content


def test_a_file_that_another_program_puts_there_meanwhile_is_kept(tmp_path):
    path = tmp_path / "run"
    with pytest.raises(ValueError, match="another program"):
        evolve(checkpoint=path, observer=lambda _: path.write_text("theirs"))
    assert path.read_text() == "theirs"


@pytest.mark.parametrize("path", [True, "", Path()])
def test_a_path_that_names_no_file_is_refused_before_any_work(path):
    scored = []
    with pytest.raises(ValueError, match="file"):
        evolve(scored.append, checkpoint=path)
    assert not scored
