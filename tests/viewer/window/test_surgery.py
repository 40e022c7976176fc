import pytest

from neatarena import lab


def link(user, pair):
    return next(link.middle for link in user.painter.brains[0].geometry.links if link.pair == pair)


def node(user, number):
    return user.painter.brains[0].geometry.positions[number]


def test_a_cut_is_measured_shown_beside_the_intact_robot_and_saved(replaying, seeker):
    user = replaying(seeker)
    intact = user.recording
    user.click(link(user, (0, 3)))
    assert (user.playback.frozen().intact.recording.frames == intact.frames).all()
    assert user.recording.frames[20] != intact.frames[20]
    user.press("Ctrl+S")
    saved, effect = lab.load_champion("seeker-1.json"), user.session.effect
    assert effect.intact == lab.load_champion(seeker).score.fitness
    assert effect.with_cuts == saved.score.fitness == lab.evaluate(saved).fitness != effect.intact
    assert [(each.source, each.target) for each in saved.genome.links if not each.enabled] == [(0, 3)]
    assert saved.origin.edits == ("cut light +40° to left wheel",)


def test_a_silenced_node_is_zero_and_a_blind_robot_cannot_steer(replaying, seeker):
    user = replaying(seeker)
    user.click(node(user, 3))
    assert not user.recording.values[:, 0, 3].any()
    user.click(node(user, 3), node(user, 0), node(user, 1), node(user, 2))
    assert user.spec.cuts == {0, 1, 2}
    assert not user.recording.frames["turn"].any()


def test_undo_takes_back_one_cut_at_a_time(replaying, seeker):
    user = replaying(seeker)
    user.click(node(user, 0))
    first = user.session.effect
    user.click(node(user, 1), "Undo")
    assert (user.spec.cuts, user.session.effect) == ({0}, first)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (user.spec.cuts, user.session.effect, user.playback.intact) == (set(), None, None)


def test_surgery_keeps_an_edit_of_the_arena(replaying, seeker):
    user = replaying(seeker)
    user.press("→", "→", "2")
    user.click(user.place(0.2, 0.2))
    edited = user.recording
    user.click(node(user, 0))
    assert user.recording.moment(2).lights == edited.moment(2).lights
    assert user.playback.frozen().intact.recording.frames["x"] == pytest.approx(edited.frames["x"])
    assert user.recording.frames[20] != edited.frames[20]
    user.click(user.place(6.8, 0.2))
    assert user.playback.intact.recording.moment(2)[:4] == user.recording.moment(2)[:4] != edited.moment(2)[:4]


def test_two_champions_meet_the_same_layout_side_by_side(replaying, seeker, run):
    user = replaying(seeker)
    user.press("C", "N")
    user.click(node(user, 0))
    left, right = (playback.frozen().recording for playback in user.session.playbacks)
    assert (left.segments[0].names, right.segments[0].names) == (("seeker with cuts",), ("seeker",))
    assert left.moment(0)[:4] == right.moment(0)[:4]
    folder = run("solo")
    user.drop(folder)
    assert user.painter.brains[1].state.genome == lab.load_champion(folder).genome
    assert user.session.playbacks[1].recording.moment(0)[:4] == left.moment(0)[:4]
    user.drop(run("xor"))
    assert "needs one that drives a robot" in user.notice
    user.click("Compare")
    assert len(user.painter.viewports) == 1


def test_swapping_shows_the_same_contest_from_the_other_side(replaying, seeker, run):
    user = replaying(run("solo"), vs=seeker)
    before = user.recording
    user.press("X")
    assert (user.recording.frames[:, ::-1] == before.frames).all()
    assert user.painter.brains[0].state.genome == lab.load_champion(seeker).genome


def test_xor_shows_its_cases_answers_the_pointer_and_takes_surgery(replaying, run):
    user = replaying(run("xor"))
    genome = user.spec.match.player.champion.genome
    user.click(user.hit_area("ticks", 0.6))
    assert user.painter.brains[0].state.values[:3].tolist() == [1, 0, genome.predict([[1, 0]]).item()]
    user.hover(user.place(0.3, 0.6))
    user.frames(seconds=0)
    assert user.painter.brains[0].state.values[:2] == pytest.approx([0.3, 0.6], abs=0.01)
    user.click(node(user, 2))
    assert user.session.effect.with_cuts == 2


def test_the_chart_of_a_bout_seeks_by_its_own_ticks_when_the_intact_robot_lasts_longer(replaying, seeker):
    user = replaying(seeker)
    user.click(node(user, 3))
    assert user.recording.ticks < user.session.length - 10
    user.click("chart")
    assert user.playhead.time == pytest.approx(user.recording.ticks / 2, abs=1)
