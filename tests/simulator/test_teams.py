"""Teams and unequal sides, and that worlds with every kind of part repeat exactly."""

import copy

import numpy as np
import pytest

from neatarena import lab, neat
from neatarena.agents import Brain
from neatarena.simulator import Bout, Measures, Scenario, Simulator

from .random_worlds import ENDLESS, random_brains, random_world

SENSORS = [{"kind": kind, "noise": 0.1} for kind in ("range", "light", "robot", "teammate", "rival", "puck", "bumper")]
BUSY = {
    "size": (6, 6),
    "obstacles": [{"box": (1, 0.4), "count": 2}],
    "pucks": [{"circle": 0.15, "count": 3}, {"box": (0.4, 0.4), "count": 2}],
    "zones": [{"kind": "depot", "circle": 1}],
    "lights": {"count": 5, "speed": 0.2, "respawn": 9},
    "variants": [{}, {"size": (7, 6), "pucks": [{"box": (0.5, 0.5), "count": 2}]}, {"walls": [(3, 0, 3, 2)]}],
}


def busy(count):
    robot = {"count": count, "sensors": SENSORS, "motor_noise": 0.05}
    return Scenario(arena=BUSY, robot=robot, rules=ENDLESS | {"max_ticks": 120, "hold": (0, 3)})


def test_a_list_of_the_walls_gives_the_same_bouts_as_their_grids(monkeypatch):
    scenario = busy(2)
    first, second = random_brains(scenario.robot)
    listed = Simulator(scenario, 1).play(first, np.arange(14), [second]).members
    monkeypatch.setattr("neatarena.simulator.tables.grids.MOST_LISTED", 0)
    assert Simulator(scenario, 1).play(first, np.arange(14), [second]).members.tolist() == listed.tolist()


@pytest.mark.parametrize("count", [1, 3, 9])
def test_a_bout_repeats_whatever_the_workers_the_batch_or_the_seats(count):
    scenario, trials = busy(count), np.arange(14)
    first, second = random_brains(scenario.robot)
    members = (simulator := Simulator(scenario, 1)).play(first, trials, [second]).members[0]
    assert members["stalls"].sum() > 10 and members["lights"].sum() > 5 and members["puck_progress"].any()
    assert Simulator(scenario, 3).play(first, trials[::-1], [second]).members[0, ::-1].tolist() == members.tolist()
    bout = Bout(scenario, [first, second], 5)
    bout.step(60)
    bout = copy.deepcopy(bout)
    bout.step(60)
    assert bout.outcomes.tolist() == members[5].tolist()
    # With the other trial of each pair, the sides start where they did before, but in each other's seats.
    swapped = simulator.play(second, trials ^ 1, [first]).members[0]
    assert np.roll(swapped, count, axis=1).tolist() == members.tolist()


def test_plug_ins_leave_the_bouts_of_a_random_world_as_they_are():
    @lab.reward
    def nearness(robots):
        assert (robots.rival.side != robots.side).all() and (robots.teammate.side == robots.side).all()
        return np.hypot(robots.teammate["x"] - robots["x"], robots.teammate["y"] - robots["y"])

    scenario = random_world(np.random.default_rng(1), robots=6, boxes=True)
    player, rival = random_brains(scenario.robot)[0], random_brains(scenario.rival_robot)[1]
    alone, stepped = (
        Simulator(scenario, 1, Measures(rewards=rewards)).play(player, np.arange(6), [rival]).members[0]
        for rewards in ((), ("nearness",))
    )
    assert stepped[list(alone.dtype.names)].tolist() == alone.tolist()
    bout, expected = Bout(scenario, [player, rival], 4), 0
    while not bout.over:
        bout.step()
        places = np.array(bout.robots[["x", "y"]].tolist())
        expected += np.linalg.norm(places[1:3] - places[0], axis=1).min()
    assert stepped["nearness"][4, 0] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["maze", "duel"])
def test_the_tick_with_all_parts_gives_the_plain_ticks_results(name):
    champion = lab.load_champion(name)
    plain, full = (
        Simulator(champion.task, 1, Measures(world=world))
        .play(champion.task.brain(champion.genome), np.arange(20), ["hunter"])
        .members
        for world in (False, True)
    )
    assert full[list(plain.dtype.names)].tolist() == plain.tolist()


def test_each_robot_of_a_team_has_its_own_node_values():
    arena = {"lights": {"count": 0}, "starts": {"poses": [(1, 1, 0), (4, 5, 90)]}}
    robot = {"sensors": [{"kind": "compass"}], "speed": 0.1}
    genome = neat.Population(1, 2, neat.Settings(population=2), seed=1).ask()[0]
    team = Bout(
        Scenario(arena=arena, robot=robot | {"count": 2}), [Brain(genome, Scenario(robot=robot).robot.sensors)], 0
    )
    team.step(20)
    for seat, pose in enumerate(arena["starts"]["poses"]):
        alone = Bout(Scenario(arena=arena | {"starts": {"poses": [pose]}}, robot=robot), team.drivers, 0)
        alone.step(20)
        assert alone.values[0].tolist() == team.values[seat].tolist() != team.values[1 - seat].tolist()


def test_a_teams_outcome_joins_those_of_its_robots():
    scenario = Scenario(robot={"count": 3, "turn": 3}, rival_robot={"count": 2}, rules=ENDLESS)
    results = Simulator(scenario, 1).play("forager", np.arange(200), ["forager"])
    own, rival, members = results.own[0], results.rival[0], results.members[0]
    assert (own["lights"] == members["lights"][:, :3].sum(axis=1)).all() and (
        own["lights"] + rival["lights"]
    ).max() == 10
    assert own["distance"] == pytest.approx(members["distance"][:, :3].mean(axis=1))
    assert (own["result"] == np.sign(own["lights"] - rival["lights"])).all() and (
        rival["result"] == -own["result"]
    ).all()
    assert members["lights"].mean(axis=0) == pytest.approx([members["lights"].mean()] * 5, abs=0.35)


def test_the_nearest_of_three_robots_gets_a_shared_light():
    poses = [(2.71, 3, 0), (3, 3.28, 0), (3.27, 2.9, 0)]
    arena = {"lights": {"positions": [(3, 3), (6, 6)]}, "starts": {"poses": poses}}
    bout = Bout(Scenario(arena=arena, robot={"count": 3, "radius": 0.1}), ["manual"], 0)
    bout.step()
    assert bout.outcomes["lights"].tolist() == [0, 1, 0]


@pytest.mark.parametrize(("on_contact", "winner"), [("catch", 0), ("escape", 1)])
def test_unequal_sides_keep_their_starts_and_a_touch_ends_a_catch(on_contact, winner):
    arena = {"lights": {"count": 0}, "starts": {"poses": [(1.03, 3, 0), (5, 3, 180)]}}
    rules = ENDLESS | {"on_contact": on_contact, "max_ticks": 40}
    scenario = Scenario(arena=arena, robot={"turn": 2}, rival_robot={"radius": 0.5, "speed": 0.5}, rules=rules)
    assert scenario.rival_robot.turn == 2
    for trial, advance, ticks in ((0, 1, 22), (1, 1, 22), (0, 0, 40)):
        bout = Bout(scenario, ["manual", "manual"], trial)
        for seat in (0, 1):
            bout.steer(seat, advance, 0)
        bout.step(99)
        # They close a gap of 3.27 by 0.15 in a tick.
        assert bout.tick == ticks and bout.outcomes["evasion"].tolist() == [ticks / 40] * 2
        assert (
            bout.outcomes["success"].argmax() == bout.outcomes["result"].argmax() == (winner if advance else 1 - winner)
        )


def test_a_robot_that_has_finished_leaves_the_goal_to_the_next():
    arena = {
        "lights": {"count": 0},
        "starts": {"poses": [(2, 3, 0), (1, 3, 0)]},
        "zones": [{"kind": "goal", "circle": 0.05, "at": (4, 3)}],
    }
    bout = Bout(Scenario(arena=arena), ["manual", "manual"], 0)
    for seat in (0, 1):
        bout.steer(seat, 1, 0)
    bout.step(99)
    assert bout.outcomes[["success", "stalls", "result"]].tolist() == [(1, 0, 1), (1, 0, -1)]


def test_more_than_64_robots_are_refused():
    with pytest.raises(ValueError, match="the two sides have 80 robots, but the limit is 64"):
        Bout(Scenario(arena={"size": (30, 30)}, robot={"count": 40}), ["manual", "manual"], 0)


def test_a_driver_that_returns_a_tuple_of_columns_is_refused_even_for_two_robots():
    @lab.driver
    def columns(readings):
        return np.ones(len(readings)), np.zeros(len(readings))

    with pytest.raises(ValueError, match="column_stack"):
        Bout(Scenario(robot={"count": 2}), ["columns"], 0).step()
