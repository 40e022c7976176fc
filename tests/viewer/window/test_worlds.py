"""Worlds with shapes, zones, pucks, teams and unequal sides in the window."""

import numpy as np
import pytest

from neatarena import lab, viewer
from neatarena.lab.champions import score
from neatarena.lab.champions.file import Origin
from neatarena.neat import Genome, Link, Node
from neatarena.viewer.drawing.arena.items import solid_fill
from neatarena.viewer.graphics import theme
from neatarena.viewer.model.progress import progress_of

WORLD = {
    "arena": {
        "map": "POLYGON ((0.6 0.6, 1 0.6, 1 1, 0.6 1, 0.6 0.6), (0.7 0.7, 0.9 0.7, 0.9 0.9, 0.7 0.9, 0.7 0.7))",
        "pucks": [{"circle": 0.15, "at": [[2, 1], [3, 5]]}],
        "zones": [{"kind": "depot", "box": [1, 1], "at": [3.5, 1]}],
        "lights": {"positions": [[1.5, 5.5]], "colour": "red", "edible": False, "shown": [0, 10]},
        "starts": {"poses": [[1, 1, 0], [1, 3, 0]]},
    },
    "robot": {"count": 2, "sensors": [{"kind": "puck"}]},
    "rules": {"max_ticks": 50, "energy": {"per_tick": 0}, "on_stall": "bump"},
    "fitness.terms": {"delivered": 1},
}


def straight_ahead(task, path):
    """A champion whose wheels are both at full speed."""
    inputs = len(task.input_names)
    genome = Genome.build(inputs, 2, [Node(inputs + at, 9.0, "tanh") for at in (0, 1)], [Link(0, inputs, 0)])
    score.tested_champion(genome, task, task.scorer(1), Origin(), 0, 4).save(path)
    return path


@pytest.fixture
def user(replaying):
    return replaying(straight_ahead(lab.load_config("light-seeking", WORLD).task, "pushers.json"))


def colour_at(user, x, y):
    return tuple(user.pixels[tuple(map(round, user.place(x, y)))].tolist())


def test_the_map_its_hole_the_pucks_and_a_timed_light_are_where_the_bout_has_them(user):
    puck = theme.mix(theme.FLOOR, theme.PURPLE, 0.6)
    assert (colour_at(user, 4.5, 5.5), colour_at(user, 5.5, 5.5)) == (solid_fill(), theme.FLOOR)
    assert (colour_at(user, 3, 5), colour_at(user, 1.56, 5.5)) == (puck, pytest.approx(theme.RED, abs=10))
    user.press(*"→" * 12, "S")
    pushed_to = user.recording.moment(12).items[1][:2]
    assert pushed_to[0] > 2.2 and colour_at(user, *pushed_to) == puck
    assert colour_at(user, 1.56, 5.5) == theme.FLOOR


def test_the_scoreboard_counts_what_the_simulator_counts(user):
    assert progress_of(user.recording).text(0, 0) == "0 of 2 pucks"
    assert progress_of(user.recording).text(50, 0) == "1 of 2 pucks"
    assert user.playback.verdict(50) == "Time ran out · fitness 0.500"


def test_a_click_shows_the_senses_of_another_robot_of_the_team(user):
    (panel,) = user.painter.brains
    sees_a_puck = panel.state.values[0]
    user.click(user.place(1, 3))
    assert sees_a_puck == user.recording.values[1, 0, 0] > 0.5
    assert panel.state.values[0] == user.recording.values[1, 1, 0] < 0.5


def test_a_dragged_puck_and_lamp_stay_as_they_are_put_and_nothing_goes_into_the_map(user):
    user.drag(user.place(3, 5), user.place(2, 4), user.place(4.5, 5.5))
    user.drag(user.place(1.5, 5.5), user.place(1, 6))
    user.press("N")
    start = user.recording.moment(0)
    assert start.items[2][:2] == pytest.approx((2, 4), abs=0.02)
    assert (start.lights, start.light_numbers) == ((pytest.approx((1, 6), abs=0.02),), (0,))
    user.press("Ctrl+R", "Ctrl+A")
    assert lab.load_config("light-seeking", ["arena=pushers-arena-1.yaml"]).task.arena.map
    viewer.replay("pushers-1.bout", save="again.png", size=(320, 200))


def test_each_of_two_unequal_sides_is_shown_with_its_own_brain_and_can_be_swapped(replaying, words):
    settings = {
        "problem": "contest",
        "sides": ["cat", "mouse"],
        "rival_robot.sensors": [{"kind": "rival"}],
        "rules": {"on_contact": "catch", "max_ticks": 30},
        "fitness": {"terms": {"pursuit": 1}, "trials": 1},
        "rival_fitness.terms": {"evasion": 1},
        "champion": {"validation_trials": 2, "final_trials": 2, "test_trials": 4},
        "population": 6,
    }
    run = lab.evolve("light-seeking", settings, seed=1, generations=2, workers=1)
    user, cat = replaying(run.folder), run.champion
    assert [panel.state.genome for panel in user.painter.brains] == [cat.genome, cat.rival.genome]
    assert user.painter.brains[1].state.labels[0] == "rival"
    start = user.recording.frames[0]
    gap = np.hypot(*(np.diff(start[name]) for name in "xy")) - 0.4
    assert progress_of(user.recording).values[0] == pytest.approx([*gap, *gap])
    user.press("X")
    assert user.painter.brains[0].state.genome == cat.rival.genome
    assert user.recording.segments[0].names == ("mouse", "cat")
    assert user.painter.brains[0].state.labels[0] == "rival"
    user.press("M")
    user.wait_until(lambda: "matrix" in user.app.controls.hit_areas).hover(user.hit_area("matrix", 0.75, 0.25))
    user.frames(seconds=1)
    assert "Generation 1 of cat against 2 of mouse" in words(user)
