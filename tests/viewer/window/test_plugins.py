from functools import partial

import numpy as np
import pytest
from PIL import Image

from neatarena import lab, viewer

FEW = {"population": 10, "fitness.trials": 2, "champion": {"validation_trials": 2, "final_trials": 2, "test_trials": 4}}


@pytest.fixture
def task():
    """These plug-ins have no file of their own, as in a notebook."""
    lab.sensor(lambda robots: robots["x"], name="east")
    lab.reward(lambda robots: robots["x"], name="eastward")
    lab.driver(lambda readings: np.ones((len(readings), 2)), name="straight")
    lab.schedule(lambda view: True, name="always")
    own = {"robot.sensors": [{"kind": "east"}], "fitness.terms.eastward": 1, "arena.lights.count": 0}
    return lab.load_config("light-seeking", FEW | own | {"fitness.goal": [5, 5], "rules.max_ticks": 20})


def test_the_evolution_process_gets_the_plugins(task, window):
    user, config = window(), lab.load_config(task, ["pruning.strategy=always"])
    user.app.evolve("mine", partial(lab.Run.create, config, seed=1, generations=1, out="run"))
    user.wait_for_playback().wait_until(lambda: user.session.monitor.has_champion)
    assert lab.load_champion("run") == lab.evolve(config, seed=1, generations=1, out="again").champion
    assert user.recording.values[1, 0, 0] == user.recording.frames["x"][0, 0]
    user.press("Ctrl+P")
    assert user.notice.startswith("Saved")


def test_a_failure_during_evolution_is_shown(task, window):
    lab.schedule(lambda view: 1 / (2 - view.generation) > 0, name="always")
    user = window()
    user.app.evolve("mine", partial(lab.Run.create, task, ["pruning.strategy=always"], seed=1, out="run"))
    user.wait_until(lambda: user.app.jobs.notice)
    assert "test_plugins.py, line" in user.notice and "the schedule always raised ZeroDivisionError" in user.notice


def test_a_driver_is_watched_alone_and_as_a_rival(task, replaying):
    lab.init(task, "task.yaml")
    viewer.replay("straight", task="task.yaml", save="alone.png", size=(640, 400))
    with Image.open("alone.png") as image:
        assert len(np.unique(image.convert("L"))) > 20
    recording = replaying("coevolution", vs="straight").recording
    assert recording.segments[0].names[1] == "straight" and recording.frames["advance"][1, 1] == 1
