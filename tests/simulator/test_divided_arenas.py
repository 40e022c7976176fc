"""A wall down the middle gives each of two mirrored robots a half of its own."""

import numpy as np
import pytest

from neatarena.simulator import Bout, Scenario


def bouts(wall_x, poses=()):
    arena = {
        "walls": [(wall_x, 0, wall_x, 7)],
        "lights": {"mirrored": True},
        "starts": {"mirrored": True, "poses": poses},
    }
    scenario = Scenario(arena=arena)
    return [Bout(scenario, ["forager", "forager"], trial) for trial in range(20)]


@pytest.mark.parametrize("poses", [(), [(1, 2, 0)]])
def test_each_half_has_a_robot_and_half_the_lights(poses):
    for bout in bouts(3.5, poses):
        assert bout.robots["x"].sum() == pytest.approx(7)
        assert np.sort(bout.lights["x"]) == pytest.approx(np.sort(7 - bout.lights["x"]))
        assert (bout.lights["x"] < 3.5).sum() == 5
        bout.step(1000)
        assert bout.robots["outcome"]["lights"].max() <= 5


def test_robots_that_can_share_a_part_still_do():
    for bout in bouts(5):
        assert (bout.robots["x"] < 5).all()
        assert (bout.lights["x"] < 5).all()
