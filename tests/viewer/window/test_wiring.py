import numpy as np
import pytest

from neatarena import lab
from neatarena.neat.pruning.schedules import SCHEDULES
from neatarena.viewer.drawing.brain.network import link_effects
from neatarena.viewer.model.editing.surgery import with_side
from neatarena.viewer.window.explanations import about


@pytest.fixture
def user(replaying, seeker):
    return replaying(seeker)


def node(user, number):
    return user.painter.brains[0].geometry.positions[number]


def weights(user):
    return {link[:2]: link.weight for link in user.painter.brains[0].state.genome.links}


def test_a_brain_is_wired_from_nothing_scored_and_saved(user):
    user.click("Wire", "Start from", "A blank brain")
    assert weights(user) == {} and not user.recording.frames["advance"].any()
    user.drag(node(user, 0), node(user, 4))
    user.type("weight", "6,5")
    user.drag(node(user, 3), node(user, 1))  # backwards, which can only mean one thing
    user.click(user.hit_area("weight slider", 0.01))
    user.drag(node(user, 2), middle := user.hit_area("brain 0", 0.5, 0.8))
    assert node(user, 5) == pytest.approx(middle, abs=1)
    assert weights(user) == {(0, 4): 6.5, (1, 3): -30, (2, 5): 1}
    user.drag(node(user, 5), button=3)
    user.click(node(user, 3))
    user.type("weight", "0.5")
    user.press("Ctrl+S")
    saved = lab.load_champion("seeker-1.json")
    assert (saved.genome.hidden_count, saved.genome.nodes[0].bias, saved.origin.edits) == (0, 0.5, ("wired by hand",))
    assert user.session.effect.with_cuts == lab.evaluate(saved).fitness
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (2, 5) in weights(user)


def test_impossible_wiring_is_refused_with_its_cause(user):
    user.press("W")
    before = weights(user)
    user.drag(node(user, 0), node(user, 1))
    assert "cannot lead into an input" in user.notice
    user.drag(node(user, 3), node(user, 5))
    assert "loop" in user.notice
    user.click(node(user, 3))
    user.type("weight", "nan")
    assert "not a number" in user.notice and weights(user) == before


def test_aggression_eats_more_than_fear_and_is_kept_when_the_window_closes(user):
    user.click("Wire", "Start from", "Braitenberg's Fear")
    fear = user.session.effect.with_cuts
    user.click("Start from", "Braitenberg's Aggression")
    aggression = user.session.effect.with_cuts
    assert weights(user).keys() == {(0, 4), (1, 3)} and aggression > fear
    user.app.finish_saving()
    assert lab.load_champion("runs/seeker-1.json").fitness == aggression


def test_a_link_is_as_wide_as_its_effect_and_a_node_picks_out_its_paths(user):
    panel, values = user.painter.brains[0], user.recording.values[:, 0]
    effects = {pair: abs(weight * values[:, pair[0]]).mean() for pair, weight in weights(user).items()}
    drawn = {link.pair: share for link, share in link_effects(panel.geometry, panel.state)}
    assert drawn == pytest.approx({pair: each / max(effects.values()) for pair, each in effects.items()}, abs=0.05)
    assert panel.geometry.paths_through(2) == {2, (2, 5), (5, 3), (5, 4)}
    assert panel.geometry.paths_through(3) == {3, (0, 3), (1, 3), (5, 3), (2, 5)}


def test_a_blinded_input_shows_no_reading_and_a_network_has_one_layout(user):
    user.press("C")
    user.click(node(user, 0))
    left, right = user.painter.brains
    assert left.state.values[0] == 0 < right.state.values[0]
    offsets = [np.subtract(left.geometry.positions[each], right.geometry.positions[each]) for each in (3, 5)]
    assert offsets[0] == pytest.approx(offsets[1], abs=1)


def test_the_brain_can_fill_the_window(user):
    user.press("I")
    assert not user.painter.viewports and user.painter.brains[0].rect.width > 1200


@pytest.mark.parametrize(
    ("name", "said"),
    [("light +40°", "light 40° left"), ("range +270°", "range 90° right"), ("range -180°", "range behind"), ("a", "a")],
)
def test_a_sensor_says_its_side(name, said):
    assert with_side(name) == said


def test_the_light_theme_is_complete_and_large_text_is_larger(user):
    dark = user.pixels
    user.click("Display", "Light theme")
    assert (user.pixels.mean(axis=2) < 70).mean() < 0.02
    user.press("F2")
    user.hover((0, 0))
    user.frames(seconds=0)
    assert (user.pixels == dark).all()
    user.press("F3")
    user.click("Play or pause")
    assert user.app.canvas.scale == 1.25 and not user.playhead.playing


def test_every_built_in_pruning_strategy_is_explained():
    assert all(about(name) for name in SCHEDULES)
