import math
from pathlib import Path

import numpy as np
import pytest
from shapely import LineString, Point

from neatarena import lab
from neatarena.viewer.drawing.charts.series import bout_charts
from neatarena.viewer.model.sources import read_recording


@pytest.fixture
def user(replaying, seeker):
    """Paused on tick 5."""
    user = replaying(seeker)
    user.press(*"→" * 5)
    return user


def now(user):
    return user.recording.moment(5)


def near(point):
    return pytest.approx(point, abs=0.02)


def test_a_dragged_light_is_eaten_where_it_was_put(user):
    before, (x, y, _) = user.recording, now(user).poses[0]
    user.drag(user.place(*now(user).lights[-1]), user.place(3, 3), user.place(x, y))
    assert now(user).lights[-1] == near((x, y))
    assert (user.recording.frames[:6] == before.frames[:6]).all()
    assert user.recording.segments[-1].lights["eaten"][-1] in (6, 7)
    user.press("Ctrl+Z")
    assert now(user) == before.moment(5)


def test_a_robot_is_dragged_and_turned_but_never_into_a_wall(user):
    user.drag(user.place(*now(user).poses[0][:2]), user.place(-1, 3))
    assert now(user).poses[0][:2] == near((0.2, 3))
    user.drag(user.place(0.2, 3), user.place(0.2, 5), button=3)
    assert now(user).poses[0] == near((0.2, 3, math.pi / 2))
    assert len(user.recording.segments) == 2


def test_lights_are_added_and_removed(user):
    lights = now(user).lights
    user.click("Add a light", user.place(0.2, 0.2), user.place(6.8, 0.2))
    assert [near(light) for light in now(user).lights[len(lights) :]] == [(0.2, 0.2), (6.8, 0.2)]
    user.click(user.place(-0.1, 3))
    assert "no room" in user.notice
    user.press("4")
    user.click(user.place(*lights[0]))
    assert now(user).lights[:-2] == lights[1:]


def test_a_drawn_wall_holds_the_robot_back_until_it_is_removed(user):
    free = user.recording.frames[5:, 0]
    axis = max("xy", key=lambda name: abs(free[name] - free[name][0]).max())
    start = free[axis][0]
    way = math.copysign(1, max(free[axis] - start, key=abs))
    line = start + 0.4 * way
    ends = [(line, 0), (line, 7)] if axis == "x" else [(0, line), (7, line)]
    user.press("3")
    user.drag(*(user.place(*end) for end in ends))
    assert (way * (free[axis] - line)).max() > 0 > (way * (user.recording.frames[axis][5:, 0] - line)).max()
    user.click("Remove", user.place(*ends[0]))
    assert now(user).walls == ()


def test_a_wall_may_not_cross_a_robot(user):
    x, y, _ = now(user).poses[0]
    user.press("3")
    user.drag(user.place(x, y + 0.6), user.place(x, y - 0.6))
    assert not user.playback.edited
    assert "clear of the robots" in user.notice


def test_the_saved_arena_is_one_that_evolve_accepts(user, configs):
    user.press("3")
    user.drag(user.place(0.3, 0.1), user.place(2, 0.13))
    user.click("Save", "Save the arena")
    summary = lab.evolve(configs / "solo.yaml", ["arena=seeker-arena-1.yaml"], generations=1, workers=1)
    arena = summary.champion.task.arena
    assert (arena.walls, arena.lights.positions) == (now(user).walls, now(user).lights)
    assert arena.walls[0][1] == arena.walls[0][3]
    assert arena.starts.poses[0][:2] == now(user).poses[0][:2]


def test_an_edited_bout_is_saved_replayed_without_the_engine_and_forked_again(user, monkeypatch):
    user.click("Add a light", user.place(0.2, 0.2))
    edited = user.recording
    Path("seeker-1.bout").write_text("mine")
    user.press("Ctrl+R")
    assert Path("seeker-1.bout").read_text() == "mine"
    with monkeypatch.context() as patch:
        patch.delattr("neatarena.simulator.bout.Bout.step")
        user.drop("seeker-2.bout")
        user.frames(3, 0.1)
        assert user.spec is None and (user.recording.frames == edited.frames).all()
        assert user.painter.brains[0].state.genome == edited.segments[0].drivers[0].genome
    user.click("Add a light", user.place(6.8, 6.8))
    assert [segment.tick for segment in user.recording.segments] == [0, 5, 6]


def test_unsaved_edits_outlast_the_window(user):
    user.click("Add a light", user.place(0.2, 0.2))
    edited = user.recording
    user.app.__exit__()
    assert user.app.jobs.saved == [f"Saved {Path('runs/seeker-1.bout')}"]
    assert (read_recording(Path("runs/seeker-1.bout")).frames == edited.frames).all()


def test_the_arrow_keys_drive_alone_and_the_bout_waits_for_them(replaying, seeker):
    user = replaying(seeker)
    user.press("D")
    user.frames(5, 0.1)
    assert user.recording.ticks == 0
    for key in "↑←":
        user.hold(key)
        user.frames(1, 0.4)
        user.let_go(key)
    start, ahead, turned = user.recording.frames[[0, 4, 8], 0]
    assert math.hypot(ahead["x"] - start["x"], ahead["y"] - start["y"]) == pytest.approx(0.4)
    assert (turned["x"], turned["heading"]) == pytest.approx((ahead["x"], start["heading"] + 0.4))
    user.press("Ctrl+R")
    assert read_recording(Path("seeker-1.bout")).segments[0].drivers == ("manual",)
    user.press("D")
    assert user.recording.segments[0].names == ("seeker",)


def test_the_user_drives_in_the_arena_as_it_was_edited(user):
    user.click("Add a light", user.place(0.2, 0.2))
    edited = user.recording.moment(user.recording.segments[-1].tick)
    user.press("D")
    user.frames(5, 0.1)
    assert user.recording.moment(user.recording.ticks) == edited._replace(drivers=("manual",), names=("You",))


def test_the_bouts_chart_agrees_with_the_brain_on_every_tick(user):
    sensors = bout_charts(user.recording).charts[-1].curves[0].values[:, 0]
    assert sensors.tolist() == [user.recording.values_at(tick)[0, :3].max() for tick in range(len(sensors))]


def test_any_generation_can_be_challenged(replaying, run):
    user = replaying(run("solo"))
    user.click("Challenge", user.hit_area("generations", 0))
    user.hold("↑")
    user.frames(1, 0.3)
    assert user.recording.segments[0].names == ("Generation 1", "You")
    assert user.recording.frames["advance"][1:, 1].tolist() == [1, 1, 1]


def test_edits_outlast_the_start_a_loop_another_trial_and_an_earlier_edit(user):
    user.press("3")
    user.drag(user.place(0.3, 0.1), user.place(2, 0.1))
    (wall,) = now(user).walls
    user.press("←", "←", "2")
    user.click(user.place(6.8, 6.8))
    light = user.recording.moment(3).lights[-1]
    assert user.recording.moment(3).walls == (wall,)
    user.press("Space")
    for go_on in (lambda: user.frames(1, 1000), lambda: user.press("N"), lambda: user.press("Home")):
        go_on()
        start = user.settle().recording.moment(0)
        assert start.walls == (wall,) and light in start.lights
    user.click("Clear the edits")
    assert user.recording.moment(0).walls == ()


def test_a_robot_steps_aside_when_a_kept_wall_crosses_its_next_start(user):
    x, y = user.spec.match.bout(1).robots[["x", "y"]][0].tolist()
    user.press("3")
    user.drag(user.place(x - 0.3, y), user.place(x + 0.3, y))
    user.press("N")
    start = user.recording.moment(0)
    distance = LineString(np.reshape(start.walls, (2, 2))).distance(Point(start.poses[0][:2]))
    assert 0.25 <= distance < 0.5


def test_a_challenge_gives_its_verdict_as_soon_as_the_user_has_crashed(replaying, seeker):
    user = replaying(seeker)
    user.press("V")
    user.hold("↑")
    user.wait_until(lambda: user.playback.complete, 0.1)
    out = int((user.recording.frames["status"][:, 1] != 0).argmax())
    assert 0 < out < user.recording.ticks and user.playback.verdict(out - 1) == ""
    assert user.playback.verdict(out) == "You are out. Winner: seeker"
