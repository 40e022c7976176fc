import errno
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pygame
import pytest
from PIL import Image

from neatarena import lab, viewer
from neatarena.simulator.recordings.file import encode
from neatarena.viewer.export.mp4 import write_mp4
from neatarena.viewer.model.sources import read_recording

SMALL = 320, 200


def pixels(path, frame=0):
    with Image.open(path) as image:
        image.seek(frame % getattr(image, "n_frames", 1))
        return np.array(image.convert("RGB"), int)


def test_a_gif_runs_from_the_first_tick_to_the_last_in_true_colours(seeker):
    for name, tick in (("first.png", 0), ("last.png", None), ("film.gif", None)):
        viewer.replay(seeker, save=name, size=SMALL, tick=tick, speed=20)
    assert abs(pixels("film.gif") - pixels("first.png")).mean() < 1
    assert abs(pixels("film.gif", -1) - pixels("last.png")).mean() < 1
    assert abs(pixels("first.png") - pixels("last.png")).mean() > 1


def test_an_mp4_lasts_as_long_as_the_bout_at_its_speed(seeker):
    viewer.replay(seeker, save="film.mp4", size=(321, 201), speed=10, panels=False)
    frames = imageio_ffmpeg.read_frames("film.mp4")
    assert next(frames)["size"] == SMALL
    assert len(list(frames)) / 30 == pytest.approx(lab.evaluate(seeker, trials=1).ticks / 100 + 1.2, abs=0.1)


def test_a_recording_looks_just_as_its_bout_did(seeker):
    viewer.replay(seeker, vs="forager", trial=3, save="bout.bout")
    viewer.replay(seeker, vs="forager", trial=3, save="live.png", panels=False, tick=30)
    viewer.replay("bout.bout", save="recorded.png", panels=False, tick=30)
    assert pixels("live.png").shape == (800, 720, 3)
    assert (pixels("live.png") == pixels("recorded.png")).all()
    assert read_recording(Path("bout.bout")).segments[0].names == ("seeker", "forager")


@pytest.mark.parametrize("kind", ["solo", "contest", "xor"])
def test_a_run_and_a_generation_beside_it_are_drawn(run, kind):
    folder = run(kind)
    viewer.watch(folder, save="run.png")
    viewer.replay(folder, beside=f"{folder}@1", save="pair.png")
    assert pixels("run.png").shape == pixels("pair.png").shape == (800, 1280, 3)
    assert (pixels("run.png") != pixels("pair.png")).mean() > 0.1


def test_the_window_saves_what_it_shows_even_if_it_is_closed_at_once(replaying, seeker):
    user = replaying(seeker)
    user.press("→", "→", "H")
    user.hold("Ctrl+P")
    user.app.__exit__()
    viewer.replay(seeker, save="headless.png", panels=False, tick=2)
    assert (pixels("seeker-1.png") == pixels("headless.png")).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"save": "mine.png"}, "already exists"),
        ({"save": "a.avi"}, "must end in"),
        ({"save": "a.png", "size": (9000, 800)}, "--size must be"),
        ({"save": "a.gif", "size": (3840, 2160)}, "save an MP4"),
        ({"save": "a.png", "tick": 99_999}, "--tick must be"),
        ({"save": "a.png", "trial": 50}, "--trial must be from 0 to 49"),
        ({"save": "a.gif", "speed": float("nan")}, "--speed must be"),
        ({}, "no display"),
    ],
)
def test_what_cannot_be_saved_is_refused_and_nothing_is_written(seeker, options, cause):
    Path("mine.png").write_text("mine")
    with pytest.raises(lab.InputError, match=cause):
        viewer.replay(seeker, **options)
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_the_window_saves_films_at_its_speed(replaying, seeker):
    user = replaying(seeker)
    user.press("H", *"↑" * 4, "Ctrl+G", "Ctrl+M")
    seconds = user.recording.ticks / 500 + 1.2
    assert imageio_ffmpeg.count_frames_and_secs("seeker-1.mp4")[1] == pytest.approx(seconds, abs=0.1)
    assert (pixels("seeker-1.gif") != pixels("seeker-1.gif", -1)).any()
    assert user.notice == f"Saved {Path('seeker-1.mp4').resolve()}"


def test_a_file_that_appears_during_a_save_is_not_replaced(replaying, seeker, monkeypatch):
    def encode_slowly(recording):
        Path("seeker-1.bout").write_text("mine")
        return encode(recording)

    monkeypatch.setattr("neatarena.viewer.window.main.saving.encode", encode_slowly)
    user = replaying(seeker)
    user.press("Ctrl+R")
    assert Path("seeker-1.bout").read_text() == "mine"
    assert read_recording(Path("seeker-2.bout")).ticks == user.recording.ticks


def test_a_save_that_fails_says_why_and_the_work_is_still_kept(replaying, seeker, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    user = replaying(seeker)
    user.press("2")
    user.click(user.place(3.5, 3.5))
    with monkeypatch.context() as disk:
        disk.setattr("os.fsync", full)
        user.press("Ctrl+R")
    assert user.notice == f"Not saved: {Path.cwd()}: No space left on device"
    assert not list(Path().iterdir())
    user.app.__exit__()
    assert read_recording(Path("runs/seeker-1.bout")).moment(0).lights[-1] == pytest.approx((3.5, 3.5), abs=0.05)


def test_an_mp4_that_ffmpeg_cannot_finish_replaces_nothing():
    Path("film.mp4").write_text("mine")
    with pytest.raises(OSError, match=r"film\.mp4"):
        # H.264 refuses odd sizes.
        write_mp4(Path("film.mp4"), [pygame.Surface((33, 33), depth=32)] * 100, (33, 33), 30)
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_an_mp4_has_the_colours_that_were_drawn():
    image = pygame.Surface((32, 32), depth=32)
    image.fill((240, 140, 50))
    write_mp4(Path("-mon été.mp4"), [image] * 3, (32, 32), 30)
    _, first, *_ = imageio_ffmpeg.read_frames(Path("-mon été.mp4").absolute())
    assert list(first[:3]) == pytest.approx([240, 140, 50], abs=4)
