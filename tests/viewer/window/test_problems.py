"""The viewer shows problems that it has never heard of."""

import itertools
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from neatarena import lab, viewer
from neatarena.lab import catalogue
from neatarena.lab.problems.base import PROBLEMS
from neatarena.lab.problems.table import TableProblem
from neatarena.neat import Examples, Genome, Link, Node, plugins
from neatarena.viewer.drawing.examples.panel import results_on

PAIRS, TRIPLES = (list(itertools.product((0, 1), repeat=count)) for count in (2, 3))
WIDE = np.random.default_rng(1).random((300, 52))


class Majority(TableProblem):
    problem: str = "test-majority"
    purpose = "votes"
    columns = ("a", "b", "c", "majority")
    table = Examples(TRIPLES, [int(sum(case) >= 2) for case in TRIPLES])


class HalfAdder(TableProblem):
    problem: str = "test-half-adder"
    purpose = "adds two bits"
    columns = ("a", "b", "sum", "carry")
    table = Examples(PAIRS, [(a ^ b, a & b) for a, b in PAIRS])


class Wide(TableProblem):
    problem: str = "test-wide"
    purpose = "fits noise"
    columns = tuple(f"column {number}" for number in range(52))
    table = Examples(WIDE[:, :40], WIDE[:, 40:])


class Opaque(Majority):
    problem: str = "test-opaque"

    @property
    def examples(self):
        return None


# Defining a problem registers it, which the tests of the settings and the schemas must not see.
NEW = {name: PROBLEMS[name] for name in list(PROBLEMS) if name.startswith("test-")}
for name in NEW:
    plugins.unregister("problem", name)


@pytest.fixture(autouse=True)
def new_problems():
    for name, problem in NEW.items():
        plugins.register("problem", name, problem)


def config_of(name, more=""):
    path = Path(f"{name}.yaml").absolute()
    path.write_text(f"# A new task\nproblem: {name}\npopulation: 10\nfitness: {{measure: rmse}}\n{more}")
    return path


def run_of(name, more=""):
    return lab.evolve(config_of(name, more), seed=1, generations=3, workers=1).folder


@pytest.mark.parametrize("name", NEW)
def test_pictures_and_films_are_saved(name):
    viewer.watch(config_of(name), seed=1, generations=3, workers=1, out="run", save="run.png", size=(320, 200))
    viewer.replay("run", save="film.gif", size=(320, 200), speed=50, panels=False)
    viewer.replay("run", beside="run@1", save="pair.png", size=(320, 200))
    for file in ("run.png", "film.gif", "pair.png"):
        with Image.open(file) as image:
            assert image.size == (320, 200) and len(np.unique(image.convert("L"))) > 20
    with pytest.raises(lab.InputError, match="no bout to record"):
        viewer.replay("run", save="a.bout")


@pytest.mark.parametrize("name", NEW)
def test_every_key_that_starts_no_process_works(name, replaying):
    user = replaying(run_of(name), size=(800, 500))
    user.press("Space", "→", "[", "]", "F", "N", "D", "X", "Tab", "H", "H", "C", "+", "C", "?", "Esc")
    assert user.app.jobs.notice is None or not user.app.jobs.notice.bad
    user.press("Ctrl+S")
    assert lab.load_champion(f"{name}-1-1.json").genome == user.spec.player.genome


@pytest.mark.parametrize(
    ("name", "more"), [("test-majority", ""), ("test-half-adder", ""), ("test-majority", "network: {recurrent: true}")]
)
def test_the_timeline_steps_the_brain_through_the_cases(name, more, replaying):
    user = replaying(run_of(name, more))
    inputs = NEW[name].table.inputs
    for case, row in enumerate(np.c_[inputs, user.spec.player.genome.predict(inputs)]):
        user.click(user.hit_area("ticks", 0.02 + 0.96 * (case + 0.5) / len(inputs)))
        assert user.painter.brains[0].state.values[: len(row)] == pytest.approx(row)


def test_a_case_is_right_only_if_all_its_outputs_are():
    # The first output is a or b, which differs from the sum only for 1 + 1. The second is the carry.
    links = [Link(source, target, 20, True, 2 * source + target) for source in (0, 1) for target in (2, 3)]
    genome = Genome.build(2, 2, [Node(2, -10, "sigmoid"), Node(3, -30, "sigmoid")], links)
    _, right, summary = results_on(HalfAdder.table, genome)
    assert (right.tolist(), summary) == ([True, True, True, False], "3 of 4 right")
    assert results_on(Examples(PAIRS[:1], [[0.2, 0.4]]), genome)[1:] == (None, "mean error 0.300")


def test_with_no_arena_and_no_examples_the_brain_and_the_charts_remain(replaying):
    user = replaying(run_of("test-opaque"))
    assert {"brain 0", "chart", "generations"} <= user.app.controls.hit_areas.keys()
    assert not {"ticks", "arena 0"} & user.app.controls.hit_areas.keys()
    user.click(user.painter.brains[0].geometry.positions[3])
    outputs_are_zero = 1 - np.sqrt(4 / 8)
    assert user.session.effect.with_cuts == pytest.approx(outputs_are_zero)


def test_the_gallery_pages_through_any_number_of_presets(window, monkeypatch):
    presets = catalogue.presets() | {name: config_of(name) for name in NEW}
    monkeypatch.setattr(catalogue, "presets", lambda: presets)
    monkeypatch.setattr(catalogue, "champions", dict)
    user, seen = window(), set()
    user.app.show_gallery()
    for _ in presets:
        user.press("↓")
        seen |= user.app.controls.hit_areas.keys()
    assert {f"Evolve {name}" for name in presets} <= seen
    assert user.app.jobs.notice is None


def test_a_gym_run_evolves_in_the_window_and_its_brain_plays_an_episode(window):
    gymnasium = pytest.importorskip("gymnasium")
    user, few = window(), {"population": 10, "champion.test_trials": 3, "champion.final_trials": 3}
    user.app.evolve("gym", partial(lab.Run.create, "gym", few, seed=1, generations=1, out="run"))
    user.wait_for_playback().wait_until(lambda: user.session.monitor.has_champion)
    user.press("F", "N", "Tab", "Home", "Space")
    assert user.spec.trial == 1 and user.painter.chart == "Episode"
    user.playhead.seek(0)
    user.frames(seconds=0)
    first, _ = gymnasium.make("CartPole-v1").reset(seed=user.spec.trial_seed % 2**31)
    assert user.painter.brains[0].state.values[:6] == pytest.approx([*first, *user.playback.genome.network()(first)])
    assert user.app.jobs.notice is None
