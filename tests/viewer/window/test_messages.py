"""What the window says while it waits, and when an edit will not count."""

import threading
from pathlib import Path

from neatarena.viewer.control.compiler import BackgroundCompiler


def test_compiling_is_mentioned_only_while_it_happens(window, words, monkeypatch):
    user = window()
    user.frames(seconds=5)
    assert "Opening" in words(user) and "compiled" not in words(user)
    monkeypatch.setattr(BackgroundCompiler, "compiling", True)
    assert "The simulator is being compiled" in words(user)


def test_the_window_says_that_it_is_saving_until_the_save_is_complete(replaying, seeker, words, monkeypatch):
    user, may_finish, said = replaying(seeker), threading.Event(), []
    user.app.jobs.submit("save slowly", lambda: may_finish.wait(20) and Path("saved").touch())
    frame = user.app.frame

    def watched_frame(_):
        monkeypatch.setattr(user.app, "frame", frame)
        user.frames(seconds=5)
        said.append(words(user))
        may_finish.set()

    monkeypatch.setattr(user.app, "frame", watched_frame)
    user.app.finish_saving()
    assert "Saving before the window closes" in said[0] and Path("saved").exists()


def test_a_wall_drawn_in_a_run_is_said_not_to_count(replaying, run, words):
    user, hint = replaying(run("solo")), "Evolution does not see these edits"
    assert hint not in words(user)
    user.click("Draw a wall")
    user.drag(user.place(0.2, 0.2), user.place(0.8, 0.2))
    user.click("Move")
    assert hint in words(user)
    user.press("K")
    assert hint not in words(user)
