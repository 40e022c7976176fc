import shutil
from pathlib import Path

import pytest

from neatarena import lab
from neatarena.lab import catalogue


@pytest.fixture
def gallery(window, seeker, monkeypatch):
    monkeypatch.setattr(catalogue, "champions", lambda: {"light-seeking": seeker})

    def show():
        user = window()
        user.app.show_gallery()
        return user.settle()

    return show


def test_a_champion_opens_from_its_card_and_there_is_a_way_back(gallery, seeker):
    user = gallery()
    seen = set()
    for _ in range(20):
        seen |= user.app.controls.hit_areas.keys()
        user.scroll("tasks", -2)
    assert {f"Evolve {name}" for name in catalogue.presets()} <= seen
    user.scroll("tasks", 100)
    user.click("Watch the light-seeking champion")
    assert user.spec.match.player.champion == lab.load_champion(seeker)
    user.click("Gallery")
    user.press("→", "↓", "↑", "←", "C")
    assert user.session.title == "light-seeking"
    assert user.session.snapshot.caption.endswith("a typical bout")
    match = user.spec.match
    eaten = sorted(played(match.bout(trial)) for trial in range(31))
    assert user.recording.frames["lights"][-1, 0] == eaten[15]


def played(bout):
    bout.step(10**4)
    return bout.robots["outcome"]["lights"][0]


def test_saved_work_of_each_kind_is_listed_as_it_appears_and_nothing_else_is(gallery, seeker, run):
    user = gallery()
    run("solo")
    Path("runs").mkdir()
    for folder in (".", "runs"):
        shutil.copy(seeker, folder)
    Path("world.yaml").write_text("preset: maze")
    Path("package.json").write_text("{}")
    Path("other.yaml").write_text("name: mine")
    user.frames(2, 1)
    listed = {each.path.as_posix(): each.kind for each in user.settle().screen.saved}
    assert listed == {"solo": "run", "seeker.json": "champion", "runs/seeker.json": "champion", "world.yaml": "world"}
    user.click("Show only champions")
    assert "Open solo" not in user.app.controls.hit_areas
    user.click("Open seeker.json")
    assert user.session.title == "seeker"


def test_a_pinned_champion_waits_in_the_gallery_and_both_get_their_scores(gallery, seeker, run):
    user, folder = gallery(), run("solo")
    user.drop(seeker)
    user.press("C")
    assert user.app.jobs.notice
    user.press("Ctrl+O")
    assert not user.app.jobs.notice
    user.click("Open solo")
    user.wait_until(lambda: len(user.session.playbacks) == 2).settle()
    match = user.spec.match
    assert user.painter.brains[1].state.genome == lab.load_champion(seeker).genome
    other = lab.evaluate(seeker, trials=match.trials, seed=match.seed)
    assert user.session.scores == (lab.load_champion(folder).fitness, other.fitness)


def test_a_task_evolves_from_its_card_and_is_then_a_recent_run(gallery):
    user = gallery()
    user.click("Evolve xor")
    user.wait_for_playback()
    user.press("Ctrl+O")
    assert [each.path for each in user.settle().screen.saved] == [Path("runs/xor-1")]
    user.press("1")
    assert user.wait_for_playback().spec.match.player.champion == lab.load_champion("runs/xor-1")


def test_a_dropped_file_opens_and_a_bad_one_only_gets_a_notice(gallery, seeker, run):
    user = gallery()
    for name, cause in [("a.bout", "not a recording"), ("a.json", "not a champion"), ("a.yaml", "expected settings")]:
        Path(name).write_text("nonsense")
        user.drop(name)
        assert cause in user.notice
    user.drop(seeker)
    assert user.session.title == "seeker"
    user.drop(run("contest") / "run.sqlite")
    assert user.wait_for_playback().session.run_control.generations == 5


def test_a_long_wait_plays_the_bundled_recording(window):
    user = window()
    user.frames(1, 4)
    first = user.pixels
    user.frames(1, 1)
    assert (user.pixels != first).any()
