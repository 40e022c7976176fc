import numpy as np
import pytest

from neatarena import lab


def test_the_bout_shown_is_the_first_behind_the_stored_score(replaying, seeker):
    user = replaying(seeker)
    last, scored = user.recording.frames[-1, 0], lab.evaluate(seeker, trials=1)
    assert (last["lights"], last["ticks"]) == (scored.lights, scored.ticks)
    user.press("N")
    assert user.recording.frames[-1, 0]["ticks"] + last["ticks"] == 2 * lab.evaluate(seeker, trials=2).ticks
    user.click("Previous trial", "Previous trial")
    assert user.spec.trial == 49


def test_play_pause_step_and_reverse(replaying, seeker):
    user = replaying(seeker)
    user.frames(10, 0.1)
    assert user.playhead.time == pytest.approx(20)
    user.press("Space")
    still = user.pixels
    user.frames(5)
    assert (user.pixels == still).all()
    user.press("Home", "→", "→", "→", "←")
    assert user.playhead.time == 2
    assert (user.pixels != still).any()
    user.click("Play in reverse", "Play or pause")
    user.frames(1, 0.05)
    assert user.playhead.time == pytest.approx(1)


def test_speed_runs_from_a_quarter_to_fifty(replaying, seeker):
    user = replaying(seeker)
    user.press(*"↓" * 5)
    user.frames(4, 0.1)
    assert user.playhead.time == pytest.approx(1)
    user.click(*["Faster"] * 9)
    user.frames(1, 0.01)
    assert user.playhead.time == pytest.approx(6)


def test_a_bout_loops_or_stops_at_its_end(replaying, seeker):
    user = replaying(seeker)
    length = user.recording.ticks
    user.frames(1, 100)
    assert user.playhead.time == 0
    user.press("L")
    user.frames(1, 100)
    assert (user.playhead.time, user.playhead.playing) == (length, False)
    user.press("Space")
    assert (user.playhead.time, user.playhead.playing) == (0, True)


def test_the_timeline_and_the_chart_both_scrub_and_the_brain_follows(replaying, seeker):
    user = replaying(seeker)
    recording = user.recording
    user.drag(user.hit_area("ticks", 0.9), user.hit_area("ticks", 0.5))
    assert user.playhead.time == pytest.approx(recording.ticks / 2, abs=1)
    assert (user.painter.brains[0].state.values == recording.values[int(user.playhead.time) + 1, 0]).all()
    user.drag(user.hit_area("chart"), (5000, 0))
    assert user.playhead.time == recording.ticks


def test_zoom_keeps_the_pointer_s_place_and_a_drag_pans(replaying, seeker):
    user = replaying(seeker)
    corner, before = user.place(0.1, 0.1), user.painter.viewports[0]
    user.scroll(corner, 3)
    assert user.painter.viewports[0].scale == pytest.approx(1.25**3 * before.scale)
    assert user.place(0.1, 0.1) == pytest.approx(corner, abs=1)
    user.drag(corner, (corner[0] - 30, corner[1] + 10))
    assert user.place(0.1, 0.1) == pytest.approx((corner[0] - 30, corner[1] + 10), abs=1)
    user.press(*"+" * 12, "-", "0")
    assert user.painter.viewports[0] == before


@pytest.mark.parametrize("key", "GTSH")
def test_each_layer_can_be_hidden_and_brought_back(replaying, run, key):
    user = replaying(run("solo"))
    user.frames(5, 0.1)
    area = user.app.canvas.box(user.painter.viewports[0].rect)
    arena = np.s_[area.left : area.right, area.top : area.bottom]
    shown = user.pixels[arena]
    user.press(key)
    assert (user.pixels[arena] != shown).any()
    user.press(key)
    assert (user.pixels[arena] == shown).all()


def test_hovering_gives_a_link_s_weight_and_a_node_s_bias(replaying, seeker):
    user = replaying(seeker)
    geometry = user.painter.brains[0].geometry
    user.hover(next(link.middle for link in geometry.links if link.pair == (0, 3)))
    user.frames(seconds=0)
    name, weight, *_ = user.app.controls.hit_areas["brain 0"].tip
    assert name == "light 40° left → left wheel" and weight.startswith("weight -3.000")
    user.hover(geometry.positions[4])
    user.frames(seconds=0)
    assert "tanh, bias +0.300" in user.app.controls.hit_areas["brain 0"].tip


def test_the_help_covers_the_screen_until_it_is_closed(replaying, seeker):
    user = replaying(seeker)
    before = user.pixels
    user.press("?")
    assert (user.pixels != before).mean() > 0.5
    user.press("Esc")
    assert (user.pixels == before).all()


@pytest.mark.parametrize("size", [(800, 500), (1024, 640), (1280, 800), (2560, 1440)])
def test_every_action_has_a_key_and_a_control_that_overlaps_no_other(replaying, run, size):
    user = replaying(run("contest"), size)
    user.click("Tournament chart")
    hit_areas = dict(user.app.controls.hit_areas)
    area, rects = user.app.canvas.area, [hit_area.rect for hit_area in hit_areas.values()]
    assert all(area.contains(rect) and len(rect.collidelistall(rects)) == 1 for rect in rects)
    user.click("Display")
    hit_areas |= user.app.controls.hit_areas
    user.press("Esc")
    user.click("Save")
    actions = [action for group in user.app.actions().values() for action in group]
    assert len({action.key for action in actions if action.key}) == len(actions)
    # The charts' tabs stand for the one action that has no button of its name.
    assert {action.name for action in actions} - (hit_areas | user.app.controls.hit_areas).keys() == {"Next chart"}


def test_the_layout_follows_the_window_s_size(replaying, seeker):
    user = replaying(seeker)
    small = user.painter.viewports[0].scale * user.app.canvas.scale
    user.app.display.window.size = 2560, 1600
    user.frames(2, 0)
    assert user.painter.viewports[0].scale * user.app.canvas.scale == pytest.approx(2 * small)
    user.click("Play or pause")
    assert not user.playhead.playing
