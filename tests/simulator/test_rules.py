import math

import numpy as np
import pytest

from neatarena import lab
from neatarena.agents import Status
from neatarena.simulator import Bout, Scenario

FAR = [(0.5, 6.5)]


def play(poses, lights, motors, ticks=10_000, **rules):
    task = lab.Solo(arena={"lights": {"positions": lights}, "starts": {"poses": poses}}, rules=rules)
    bout = Bout(task, ["manual"] * len(poses), 0)
    for seat, advance in enumerate(motors):
        bout.steer(seat, advance, 0)
    bout.step(ticks)
    return bout, bout.robots["outcome"]


def test_standing_still_is_worth_a_sixth():
    bout, outcome = play([(3, 3, 0)], FAR * 10, [0])
    assert (bout.tick, outcome["status"][0], outcome["idle"][0]) == (67, Status.SPENT, 67)
    assert bout.scenario.bout_fitness(outcome) == pytest.approx(1 / 6)


def test_two_lights_and_a_stall_at_tick_50_are_worth_a_third():
    bout, outcome = play([(1.95, 3, 0)], [(3, 3), (5, 3.2), *FAR * 8], [1])
    assert outcome[["lights", "ticks", "status", "stalls"]][0].item() == (2, 49, Status.STALLED, 1)
    assert bout.tick == 50
    assert bout.scenario.bout_fitness(outcome) == pytest.approx((50 + 25 / 0.3) / 400)


def test_lights_are_eaten_one_a_tick_and_all_ten_are_worth_one():
    assert play([(3, 3, 0)], [(3.1, 3)] * 10, [0], ticks=3)[1]["lights"] == 3
    bout, outcome = play([(3, 3, 0)], [(3.1, 3)] * 10, [0])
    assert (bout.tick, bout.scenario.bout_fitness(outcome)) == (10, 1)


@pytest.mark.parametrize(("advance", "status"), [(-1, Status.ACTIVE), (0, Status.ACTIVE), (0.1, Status.STALLED)])
def test_a_touch_is_a_stall_only_when_driving_into_it(advance, status):
    assert play([(6.8, 3, 0)], FAR, [advance], ticks=5)[1]["status"] == status


def test_a_bump_counts_once_and_the_robot_goes_on():
    _, outcome = play([(6, 3, 0)], FAR, [1], ticks=40, on_stall="bump")
    assert outcome[["status", "stalls", "ticks"]][0].item() == (Status.ACTIVE, 1, 40)


def test_a_blocker_forces_a_stall_and_the_stalled_robot_stays():
    bout, outcome = play([(2.03, 3, 0), (3, 3, 90)], FAR, [1, 0], ticks=15)
    assert outcome[["status", "forced_stalls"]].tolist() == [(Status.STALLED, 0), (Status.ACTIVE, 1)]
    place = bout.robots[["x", "y"]][0].item()
    bout.step(30)
    assert bout.robots[["x", "y"]][0].item() == pytest.approx(place, abs=1e-6)


def test_a_spent_robot_cannot_be_pushed():
    lights = [(1.2, 3), (1.4, 3), *FAR]
    bout, _ = play([(1, 3, 0), (5, 3, 0)], lights, [0.5, 0], ticks=110, on_stall="bump")
    assert bout.robots["x"] == pytest.approx([4.6, 5], abs=0.01)


@pytest.mark.parametrize(("light_x", "eaten"), [(3.01, [0, 1]), (2.99, [1, 0]), (3, [0, 0])])
def test_a_shared_light_goes_to_the_nearer(light_x, eaten):
    _, outcome = play([(2.75, 3, 90), (3.25, 3, 90)], [(light_x, 3)], [0, 0], ticks=1)
    assert outcome["lights"].tolist() == eaten


@pytest.mark.parametrize(("motors", "results"), [([1, 0], [-1, 1]), ([0, 1], [1, -1]), ([0, 0], [0, 0])])
def test_in_a_fight_more_energy_wins_on_contact(motors, results):
    energy = {"per_tick": 0, "per_move": 1}
    _, outcome = play([(2, 3, 0), (4, 3, 180)], FAR, motors, on_contact="fight", energy=energy, max_ticks=50)
    assert outcome["result"].tolist() == results
    assert outcome["energy"] == pytest.approx(20 - outcome["distance"])


def test_spinning_is_counted():
    bout, _ = play([(3, 3, 0)], FAR, [0.9], ticks=4)
    bout.steer(0, 0.2, 0.8)
    bout.step(6)
    assert bout.robots["outcome"][["spinning", "idle", "ticks"]][0].item() == (6, 0, 10)


def test_random_layouts_fill_their_ranges_and_mirror_the_starts():
    scenario = lab.load_config("paper-light-seeking").task.scenario
    bouts = [Bout(scenario, ["manual"] * 2, 2 * trial) for trial in range(200)]
    lights, robots = np.concatenate([bout.lights for bout in bouts]), np.array([bout.robots for bout in bouts])
    for values, low, high in ((lights["x"], 0.5, 6.5), (lights["y"], 0.5, 6.5), (robots["y"], 1, 6)):
        assert low <= values.min() < low + 0.15 and high - 0.15 < values.max() <= high
    assert robots["x"].sum(axis=1) == pytest.approx(7)
    assert robots["heading"].sum(axis=1) == pytest.approx(math.pi)
    assert np.ptp(robots["x"], axis=1).min() > 0.4
    other_side = Bout(scenario, ["manual"] * 2, 1)
    assert other_side.robots["x"].tolist() == bouts[0].robots["x"].tolist()[::-1]
    assert other_side.lights.tolist() == bouts[0].lights.tolist()


def test_the_duels_foods_are_symmetric():
    lights = Bout(lab.load_config("duel").task.scenario, ["manual"] * 2, 6).lights
    assert sorted(600 - lights["x"]) == pytest.approx(sorted(lights["x"]))


def test_an_arena_without_room_for_two_says_so():
    scenario = Scenario(arena={"size": (0.7, 0.7), "lights": {"count": 0, "margin": 0}, "starts": {"margin": 0.3}})
    with pytest.raises(ValueError, match="no room"):
        Bout(scenario, ["manual"] * 2, 0)
