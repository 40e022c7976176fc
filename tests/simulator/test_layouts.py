from unittest.mock import Mock

import numpy as np
import pytest

from neatarena import lab
from neatarena.simulator import Bout, Scenario, Simulator

BOX = [(2, 2, 5, 2), (5, 2, 5, 5), (5, 5, 2, 5), (2, 5, 2, 2)]


def places(arena, seats=1, trials=60):
    """Of the lights and the starts, as rows of x and y."""
    scenario = Scenario(arena=arena)
    bouts = [Bout(scenario, ["manual"] * seats, trial) for trial in range(trials)]
    return np.array(
        [place for bout in bouts for each in (bout.lights, bout.robots) for place in each[["x", "y"]].tolist()]
    )


def in_box(points):
    return ((points > 2) & (points < 5)).all(axis=1)


@pytest.mark.parametrize("seats", [1, 2])
def test_with_no_fixed_start_everything_falls_in_the_largest_part(seats):
    assert not in_box(places({"walls": BOX}, seats)).any()
    fenced = [*BOX, (0, 2, 2, 2), (2, 0, 2, 2), (5, 0, 5, 2), (0, 5, 2, 5)]
    assert in_box(places({"size": (5.8, 5.8), "walls": fenced, "starts": {"margin": 0}}, seats)).all()


def test_everything_falls_in_the_part_of_the_fixed_start_and_fills_it():
    points = places({"walls": BOX, "starts": {"poses": [(3, 3, 0)]}}, seats=2, trials=200)
    assert points.min(axis=0) == pytest.approx([2.25, 2.25], abs=0.02)
    assert points.max(axis=0) == pytest.approx([4.75, 4.75], abs=0.02)


def test_only_the_starts_that_are_used_count():
    arena = {"walls": BOX, "starts": {"poses": [(3, 3, 0), (1, 1, 0)]}}
    assert in_box(places(arena, seats=1)).all()
    assert 0.1 < in_box(places(arena, seats=2)).mean() < 0.4


@pytest.mark.parametrize(("opening", "connected"), [(0.39, False), (0.4, False), (0.41, True)])
def test_a_door_connects_two_parts_only_if_the_robot_fits(opening, connected):
    arena = {"walls": [(3.5, 0, 3.5, 6.95 - opening)], "starts": {"poses": [(1, 1, 0)]}}
    assert (places(arena)[:, 0] > 3.5).any() == connected


def test_a_small_cell_in_a_large_arena_is_filled():
    arena = {"size": (5000, 5000), "walls": BOX, "starts": {"poses": [(3, 3, 0)]}}
    assert in_box(places(arena, trials=3)).all()


@pytest.mark.parametrize("count", [10, 7])
def test_mirrored_lights_are_mirrored_among_walls(count):
    task = lab.load_config("maze", {"arena.lights": {"mirrored": True, "count": count}}).task.scenario
    for trial in range(200):
        lights = np.array(Bout(task, ["manual"], trial).lights[["x", "y"]].tolist())
        assert np.allclose(sorted((lights * [-1, 1] + [8.4, 0]).round(9).tolist()), sorted(lights.round(9).tolist()))


def test_a_batch_after_one_that_failed_starts_clean(monkeypatch):
    simulator, fresh = Simulator(Scenario(), 1), Simulator(Scenario(), 1).play("forager", np.arange(2)).own
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        # The batch stops after five ticks, with a bout under way in every lane.
        patch.setattr("neatarena.simulator.batch.ticks_in_a_call", lambda *_: 5)
        patch.setattr("neatarena.simulator.batch.checked_ticks", Mock(side_effect=KeyboardInterrupt))
        simulator.play("braitenberg", np.arange(50, 60))
    assert simulator.play("forager", np.arange(2)).own.tolist() == fresh.tolist()
    assert simulator.ticks == fresh["ticks"].sum()


def test_lights_that_cannot_be_mirrored_are_refused():
    scenario = Scenario(arena={"walls": [(3.5, 0, 3.5, 7)], "lights": {"mirrored": True}})
    with pytest.raises(ValueError, match=r"arena\.lights: there is no room"):
        Bout(scenario, ["manual"], 0)
