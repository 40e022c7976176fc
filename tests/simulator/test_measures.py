import numpy as np
import pytest

from neatarena.agents import Brain
from neatarena.neat import Genome, Link, Node
from neatarena.simulator import Bout, Measures, Scenario, Simulator

NO_LIGHTS = {"size": (8, 4), "lights": {"count": 0}, "starts": {"poses": [(1.05, 1, 0)]}}
WANDERING = Scenario(arena={"size": (4, 4), "starts": {"margin": 0.5}}, rules={"on_stall": "bump"})


def straight_run(ticks, measures, **settings):
    bout = Bout(Scenario(arena=NO_LIGHTS, rules={"energy": {"per_tick": 0}}, **settings), ["manual"], 0, measures)
    bout.steer(0, 1, 0)
    bout.step(ticks)
    return bout.outcomes[0]


def test_a_straight_run_has_the_measures_that_geometry_gives():
    # At 1 metre a second from x = 1.05, it is within 0.5 of (4, 1.3) from x = 3.6 on, and so after 26 ticks.
    outcome = straight_run(40, Measures(goal=(4, 1.3), goal_radius=0.5, area=True))
    wanted = {"x": 5.05, "y": 1, "heading": 0, "speed": 1, "collisions": 0, "goal_reached": 1, "goal_time": 2.6}
    # Cells are 0.4 wide, and it has been in those from x = 0.8 to x = 5.2.
    wanted |= {"goal_distance": np.hypot(1.05, 0.3), "area": 11 * 0.4**2}
    assert {name: outcome[name] for name in wanted} == pytest.approx(wanted)


def test_a_goal_that_is_missed_takes_the_longest_time():
    outcome = straight_run(1000, Measures(goal=(4, 3)))
    assert (outcome["goal_reached"], outcome["goal_time"], outcome["collisions"]) == (0, 100, 1)


def test_a_goal_at_the_start_takes_no_time():
    assert straight_run(5, Measures(goal=(1, 1)))["goal_time"] == 0


def test_a_fast_robot_does_not_step_over_a_small_goal():
    outcome = straight_run(10, Measures(goal=(3, 1), goal_radius=0.001), robot={"speed": 5})
    assert outcome["goal_time"] == pytest.approx(0.4)


def test_only_the_measures_that_were_asked_for_are_there():
    assert not {"area", "goal_time"} & set(straight_run(1, None).dtype.names)
    assert "goal_time" not in straight_run(1, Measures(area=True)).dtype.names


@pytest.mark.parametrize("opponents", [[], ["forager"]])
def test_the_measures_of_a_batch_agree_with_its_paths(opponents):
    simulator, trials = Simulator(WANDERING, 2, Measures(goal=(2, 2), goal_radius=0.8, area=True)), np.arange(40)
    results = simulator.play("braitenberg", trials, opponents, frames=1001)
    for own, path in zip(results.own[0], results.paths[0], strict=True):
        path = path[~np.isnan(path[:, 0])][: own["ticks"] + 1]
        assert own[["x", "y", "heading"]].item() == pytest.approx(path[-1], abs=1e-4)
        assert own["speed"] == pytest.approx(np.hypot(*np.diff(path[:, :2], axis=0).T).mean() / 0.1, abs=1e-4)
        assert own["area"] == pytest.approx(len(np.unique(path[:, :2] // 0.4, axis=0)) * 0.16)
        near = np.flatnonzero(np.hypot(*(path[:, :2] - 2).T) <= 0.8)
        assert own["goal_time"] == pytest.approx(near[0] * 0.1 if len(near) else 100)
    assert 0 < results.own["goal_reached"].mean() <= 1
    plain = Simulator(WANDERING, 1).play("braitenberg", trials, opponents).own
    assert results.own[list(plain.dtype.names)].tolist() == plain.tolist()


def test_readings_and_motors_are_those_of_each_tick():
    genome = Genome.build(3, 2, [Node(3, 0.5, "tanh"), Node(4, 0.6, "tanh")], [Link(0, 4, 3), Link(1, 3, 3)])
    brain = Brain(genome, WANDERING.robot.sensors)
    results = Simulator(WANDERING, 1).play(brain, np.arange(6), frames=1001, readings=True, motors=True)
    for own, readings, motors in zip(results.own[0], results.readings[0], results.motors[0], strict=True):
        ticks = own["ticks"]
        left, right = np.tanh(0.5 + 3 * readings[:ticks, 1]), np.tanh(0.6 + 3 * readings[:ticks, 0])
        assert motors[:ticks] == pytest.approx(np.c_[left + right, right - left] / 2, abs=1e-5)
        assert np.isnan(readings[ticks:]).all() and np.isnan(motors[ticks:]).all()
    turned = np.diff(results.paths[0, :, :, 2])[:, :50]
    assert turned == pytest.approx(0.1 * results.motors[0, :, :50, 1], abs=1e-5)
    assert Simulator(WANDERING, 1).play(brain, np.arange(6), frames=9).readings.size == 0


def test_a_program_that_steers_sees_what_a_network_sees():
    genome = Genome.build(3, 2, [Node(3, 0.5, "tanh"), Node(4, 0.6, "tanh")], [Link(0, 4, 3), Link(1, 3, 3)])
    driven, steered = Bout(WANDERING, [Brain(genome, WANDERING.robot.sensors)], 3), Bout(WANDERING, ["manual"], 3)
    for _ in range(50):
        readings = steered.observe()
        driven.step()
        assert readings.tolist() == steered.observe().tolist() == driven.values[0, :3].tolist()
        steered.steer(0, *driven.robots[["advance", "turn"]][0].item())
        steered.step()
    assert readings.any()
