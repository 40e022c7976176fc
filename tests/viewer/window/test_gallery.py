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
    assert {f"Evolve {name}" for name in catalogue.presets()} <= user.app.controls.hit_areas.keys()
    user.click("Watch the light-seeking champion")
    assert user.spec.match.player.champion == lab.load_champion(seeker)
    user.click("Gallery")
    user.press("→", "↓", "←", "↑", "C")
    assert user.session.title == "light-seeking"


def test_a_task_evolves_from_its_card_and_is_then_a_recent_run(gallery):
    user = gallery()
    user.click("Evolve xor")
    user.wait_for_playback()
    user.press("Ctrl+O")
    user.wait_until(lambda: user.screen.recents)
    assert user.screen.recents[0].path == Path("runs/xor-1")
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
