import io
import itertools
import signal
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from neatarena import neat
from neatarena.neat.evolution import progress

XOR = neat.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def exact(genome):
    return XOR.precise_fitness(genome)[0]


def evolve(fitness=XOR, algorithm="auto", **options):
    settings = neat.Settings(population=20, algorithm=algorithm)
    return neat.evolve(fitness, 2, 1, settings, **{"generations": 12} | options)


def with_ctrl_c(fitness, *at_calls):
    calls = itertools.count(1)

    def interrupted(genome):
        if next(calls) in at_calls:
            signal.raise_signal(signal.SIGINT)
        return fitness(genome)

    return interrupted


@pytest.fixture(autouse=True)
def usual_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, earlier) is signal.default_int_handler


@pytest.mark.parametrize("algorithm", ["auto", "classic"])
def test_the_history_has_each_generations_figures(algorithm):
    seen = []
    result = evolve(algorithm=algorithm, generations=30, observer=seen.append)
    assert (len(result.history), result.stopped) == (30, "generations")
    for number, (row, generation) in enumerate(zip(result.history, seen, strict=True), 1):
        genomes, fitness = list(generation.genomes), XOR.screen(generation.genomes)
        assert row == pytest.approx(
            {
                **{"generation": number, "evaluations": 20 * number, "size": 20, "species": len(generation.species)},
                **{"best_fitness": fitness.max(), "mean_fitness": fitness.mean()},
                **{"best_hidden": generation.best.hidden_count, "best_links": generation.best.link_count},
                "mean_hidden": np.mean([genome.hidden_count for genome in genomes]),
                "mean_links": np.mean([genome.link_count for genome in genomes]),
                **{"pruning_share": generation.pruning_share, "noise": 0},
            }
        )
    assert "history" not in repr(result) and result in {result}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [3, 7, 12, 20])
def test_the_mean_of_the_lowest_number_is_finite(size):
    lowest = np.finfo(float).min
    result = neat.evolve(lambda _: lowest, 1, 1, neat.Settings(population=size), generations=1)
    assert result.history[0]["mean_fitness"] == pytest.approx(lowest)


def test_a_run_stops_on_request_but_not_for_what_an_observer_returns():
    result, short = evolve(stop=lambda generation: generation.number == 5), evolve(generations=5)
    assert (result.stopped, result.genome, result.history) == ("requested", short.genome, short.history)
    assert evolve(observer=lambda _: True).generations == 12
    assert evolve(target=-10, stop=lambda _: True).stopped == "solved"


def test_ctrl_c_gives_the_best_so_far_and_the_run_goes_on_from_there(tmp_path, capsys):
    result = evolve(with_ctrl_c(exact, 110), checkpoint=tmp_path / "run", progress=False)
    short, seen = evolve(generations=5), []
    assert (result.stopped, result.generations, result.fitness) == ("interrupted", 5, short.fitness)
    assert result.genome == short.genome and "Interrupted" in capsys.readouterr().err
    assert evolve(exact, checkpoint=tmp_path / "run", observer=seen.append) == evolve() and seen[0].number == 6


@pytest.mark.parametrize(("presses", "done"), [(1, 3), (2, 2)])
def test_ctrl_c_while_breeding_never_saves_half_a_generation(tmp_path, monkeypatch, presses, done):
    tell = neat.Population.tell

    def interrupted(population, *arguments):
        generation = tell(population, *arguments)
        for _ in range(presses if generation.number == 3 else 0):
            signal.raise_signal(signal.SIGINT)
        return generation

    with monkeypatch.context() as patch:
        patch.setattr(neat.Population, "tell", interrupted)
        assert evolve(checkpoint=tmp_path / "run").generations == done
    assert evolve(checkpoint=tmp_path / "run") == evolve()


@pytest.mark.parametrize(("algorithm", "call"), [("auto", 30), ("auto", 150), ("auto", 245), ("classic", 150)])
def test_the_figure_after_ctrl_c_holds_no_luck(algorithm, call):
    """The best of 20 scores is about 2 too high. A mean of 30 new ones is off by about 0.2."""
    errors = []
    for seed in range(8):
        random = np.random.default_rng(seed)
        noisy = with_ctrl_c(lambda genome, random=random: exact(genome) + random.normal(), call)
        result = evolve(noisy, algorithm, seed=seed)
        assert result.stopped == "interrupted"
        errors.append(result.fitness - exact(result.genome))
    assert abs(np.mean(errors)) < 0.3


@pytest.mark.parametrize("calls", [(5,), (110, 112)], ids=["before any generation", "twice"])
def test_ctrl_c_ends_the_program(calls):
    random = np.random.default_rng(0)
    with pytest.raises(KeyboardInterrupt):
        evolve(with_ctrl_c(lambda _: random.random(), *calls))


def test_a_noisy_winner_is_chosen_although_ctrl_c_broke_the_executor():
    calls, random = itertools.count(), np.random.default_rng(0)

    def map_(function, genomes, chunksize):
        if (call := next(calls)) >= 3:
            raise KeyboardInterrupt if call == 3 else BrokenExecutor
        return map(function, genomes)

    result = evolve(lambda _: random.random(), executor=SimpleNamespace(map=map_))
    assert result.stopped == "interrupted" and result.fitness == pytest.approx(0.5, abs=0.2)


def test_a_run_works_in_another_thread():
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(evolve).result() == evolve()


@pytest.fixture
def clock(monkeypatch):
    """Progress sees each generation take `clock.step` seconds."""
    clock = SimpleNamespace(now=0.0, step=2.0)

    def monotonic():
        clock.now += clock.step
        return clock.now

    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=monotonic))
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    return clock


def test_a_pipe_gets_a_line_every_few_seconds_and_stdout_nothing(clock, capsys):
    result = evolve()
    printed, lines = (captured := capsys.readouterr()).out, captured.err.splitlines()
    assert [line.split(":")[0] for line in lines[:-1]] == [f"generation {number}/12" for number in (1, 4, 7, 10)]
    assert f"best {result.history[3]['best_fitness']:.4g}," in lines[1] and lines[1].endswith("0:00:16 left")
    assert (printed, lines[-1]) == ("", result.summary) and "\r" not in captured.err


@pytest.mark.parametrize(("wanted", "step", "lines"), [(None, 0.01, 0), (False, 9, 0), (True, 0.01, 2)])
def test_a_short_run_is_quiet_unless_asked(clock, capsys, wanted, step, lines):
    clock.step = step
    evolve(progress=wanted)
    assert len(capsys.readouterr().err.splitlines()) == lines


def test_a_terminal_gets_one_line_that_is_redrawn(clock, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    result = evolve()
    _, *drawn, last = terminal.getvalue().split("\r")
    # rich takes an old console of Windows for a column narrower.
    assert [len(line) for line in drawn] in ([39] * 12, [38] * 12) and last == result.summary + "\n"
