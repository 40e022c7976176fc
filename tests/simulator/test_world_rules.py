"""Zones, changing lights, holds and measures, each on a bout that can be worked out by hand."""

import math

import numpy as np
import pytest

from neatarena import lab
from neatarena.agents import Status
from neatarena.arenas.plan import Role
from neatarena.simulator import Bout, Measures, Scenario, Simulator

from .random_worlds import ENDLESS, gaps, immovable, movable, shapes_of


def driving(rules=None, robot=None, trial=0, measures=None, **arena):
    """A robot that sets off to the right from (1.03, 3), at 0.1 metres a tick."""
    arena = {"lights": {"count": 0}, "starts": {"poses": [(1.03, 3, 0)]}} | arena
    scenario = Scenario(arena=arena, robot=robot or {}, rules=ENDLESS | {"max_ticks": 50} | (rules or {}))
    bout = Bout(scenario, ["manual"], trial, measures)
    bout.steer(0, 1, 0)
    return bout


def ended(bout):
    bout.step(1000)
    return bout.outcomes[0]


def strip(kind, x, width=0.01, **more):
    return {"kind": kind, "box": (width, 2), "at": (x, 3)} | more


@pytest.mark.parametrize(
    ("on_goal", "ticks", "status"), [("stop", 20, Status.FINISHED), ("continue", 50, Status.ACTIVE)]
)
def test_a_goal_is_reached_even_if_it_is_thinner_than_a_step(on_goal, ticks, status):
    outcome = ended(driving({"on_goal": on_goal}, zones=[strip("goal", 3)]))
    assert outcome[["ticks", "status", "success", "goal_reached"]].item() == (ticks, status, 1, 1)
    assert outcome[["goal_time", "goal_distance"]].item() == pytest.approx((2, 1.03 + ticks / 10 - 3))


def test_a_goal_that_is_missed():
    outcome = ended(driving(zones=[{"kind": "goal", "circle": 0.5, "at": (6.03, 6)}]))
    assert outcome[["success", "goal_reached", "goal_time", "goal_distance"]].item() == pytest.approx((0, 0, 5, 3))


def test_checkpoints_count_only_in_order():
    outcome = ended(driving({"laps": 2}, zones=[strip("checkpoint", x) for x in (3, 5, 2)]))
    assert outcome[["checkpoints", "lap_progress", "success"]].item() == pytest.approx((2, 2 / 6, 0))
    outcome = ended(driving({"max_ticks": 30}, zones=[strip("checkpoint", x) for x in (2, 3, 5)]))
    assert outcome["lap_progress"] == pytest.approx((2 + 1.03 / 2) / 3)
    outcome = ended(driving(zones=[strip("checkpoint", x) for x in (2, 3, 5)]))
    assert outcome[["ticks", "status", "lap_progress", "success"]].item() == (40, Status.FINISHED, 1, 1)


def test_staying_in_the_only_checkpoint_is_one_lap():
    assert ended(driving({"laps": 3}, zones=[strip("checkpoint", 3, width=1)]))["checkpoints"] == 1


@pytest.mark.parametrize(
    ("zone", "capacity", "energy"),
    [
        ({"kind": "hazard", "energy": 0.5}, None, 20 - 5 - 5),
        ({"kind": "charger", "energy": 0.15}, None, 20 - 5 + 1.5),
        ({"kind": "charger"}, None, 20 - 2.6),
        ({"kind": "charger"}, 30, 30 - 2.6),
    ],
)
def test_ten_ticks_in_a_charger_or_a_hazard(zone, capacity, energy):
    rules = {"energy": {"per_tick": 0.1, "capacity": capacity}}
    assert ended(driving(rules, zones=[strip(x=3, width=1, **zone)]))["energy"] == pytest.approx(energy)


def test_a_hazard_without_energy_puts_the_robot_out():
    outcome = ended(driving({"success": "survival"}, zones=[strip("hazard", 3)]))
    assert outcome[["ticks", "status", "success"]].item() == (20, Status.IN_HAZARD, 0)
    assert ended(driving({"success": "survival"}))["success"] == 1


def test_roaming_counts_forward_metres_outside_chargers():
    # Of the 50 moves, the 11 from 2.43 to 3.53 touch the charger.
    assert ended(driving(zones=[strip("charger", 3, width=1)]))["roaming"] == pytest.approx(39 / 50)
    bout = driving(measures=Measures(world=True))
    bout.steer(0, -0.1, 0)
    assert ended(bout)[["roaming", "avoidance"]].item() == (0, 0)


def test_avoidance_is_floreanos_formula():
    bout = driving(robot={"sensors": [{"kind": "range", "ring": 4, "range": 2}]}, measures=Measures(world=True))
    bout.steer(0, 0.75, 0.25)
    earned = 0
    while not bout.over:
        earned += 0.75 * (1 - math.sqrt(0.25)) * (1 - bout.observe().max())
        bout.step()
    assert 0.1 < bout.outcomes["avoidance"] == pytest.approx(earned / 50) and earned / 50 < 0.36


@pytest.mark.parametrize(("on_delivery", "delivered"), [("remove", 0.5), ("stay", 0)])
def test_a_puck_is_pushed_into_a_depot_or_through_it(on_delivery, delivered):
    pucks = [{"circle": 0.1, "at": [(2, 3), (3, 6)]}]
    bout = driving({"on_delivery": on_delivery}, pucks=pucks, zones=[strip("depot", 3, width=0.5)])
    outcome = ended(bout)
    assert outcome[["delivered", "success"]].item() == (delivered, delivered)
    assert np.isnan(bout.pucks[0]).all() == (on_delivery == "remove")
    assert outcome["puck_progress"] == pytest.approx(0.5 if delivered else max(1 - (bout.pucks[0, 0] - 3), -1) / 2)


def test_the_last_puck_ends_the_bout():
    bout = driving(pucks=[{"circle": 0.1, "at": (2, 3)}], zones=[strip("depot", 3, width=0.5)])
    assert ended(bout)["success"] == 1 and bout.tick < 20


def test_poison_lamps_and_a_capacity():
    groups = [{"positions": [(2, 3)], "energy": -4}, {"positions": [(3, 3)], "edible": False}]
    bout = driving({"energy": {"per_tick": 0, "capacity": 23}}, lights={"positions": [(4, 3)]}, more_lights=groups)
    bout.step(15)
    assert bout.outcomes[["energy", "lights", "poison"]].item() == (16, 0, 1)
    assert ended(bout)[["energy", "lights", "ticks"]].item() == (23, 1, 27) and bout.lights["number"].tolist() == [2]


def test_the_forager_passes_by_lamps_and_poison():
    groups = [{"positions": [(3, 4)], "energy": -4}, {"positions": [(4, 3)], "edible": False}]
    arena = {"lights": {"positions": [(0.5, 3)]}, "more_lights": groups, "starts": {"poses": [(3, 3, 180)]}}
    assert ended(Bout(Scenario(arena=arena), ["forager"], 0))[["lights", "poison"]].item() == (1, 0)


def shown_ticks(bout):
    ticks = []
    while not bout.over:
        ticks += [bout.tick] * len(bout.lights)
        bout.step()
    return ticks


def test_a_light_shows_for_its_time_and_comes_back_after_its_ticks():
    assert shown_ticks(driving(lights={"positions": [(3, 6)], "shown": (4, 9)})) == [4, 5, 6, 7, 8]
    # It is within reach after tick 7.
    assert shown_ticks(driving(lights={"positions": [(2, 3)], "respawn": 30})) == [*range(7), *range(37, 50)]


def test_a_random_light_comes_back_in_new_places():
    scenario = Scenario(arena={"lights": {"count": 1, "respawn": 2}}, robot={"turn": 3}, rules=ENDLESS)
    bout, places = Bout(scenario, ["forager"], 0), set()
    while not bout.over:
        places |= set(bout.lights[["x", "y"]].tolist())
        bout.step()
    assert len(places) > 15 and len(places) - bout.outcomes["lights"][0] in (0, 1)


def test_moving_lights_keep_their_speed_and_stay_out_of_solids():
    lights = {"count": 8, "speed": 2, "edible": False}
    bout = driving({"max_ticks": 300}, lights=lights, obstacles=[{"box": (3, 3), "at": (3.5, 5)}])
    path = []
    while not bout.over:
        path.append(bout.lights[["x", "y"]].tolist())
        bout.step()
    x, y = np.transpose(path)
    assert np.hypot(np.diff(x), np.diff(y)) == pytest.approx(0.2)
    assert (abs(np.array(path) - 3.5) < 3.5).all() and not ((abs(x - 3.5) < 1.5) & (abs(y - 5) < 1.5)).any()


def test_the_hold_and_the_first_charge_vary_evenly():
    rules = {"hold": (3, 6), "max_ticks": 9, "energy": {"per_tick": 0, "least_start": 10}}
    scenario = Scenario(arena={"lights": {"positions": [(6, 3)]}, "starts": {"poses": [(1, 3, 0)]}}, rules=rules)
    own = Simulator(scenario, 1).play("forager", np.arange(2000)).own[0]
    assert np.bincount(9 - (own["distance"] * 10).round().astype(int)) / 2000 == pytest.approx(
        [0] * 3 + [0.25] * 4, abs=0.03
    )
    assert np.quantile(own["energy"], [0, 0.3, 1]) == pytest.approx([10, 13, 20], abs=0.3)


def test_a_throttle_changes_the_speed_and_the_rate_of_turning():
    @lab.driver
    def pressing(readings):
        return np.tile([2, -0.5], (len(readings), 1))

    scenario = Scenario(arena={"size": (99, 99)}, robot={"drive": "throttle", "ramp_time": 0.4}, rules={"hold": 2})
    motors = Simulator(scenario, 1).play("pressing", np.arange(1), frames=8, motors=True).motors[0, 0]
    assert motors[:, 0].tolist() == [0, 0, 0.25, 0.5, 0.75, 1, 1, 1]
    assert motors[:, 1].tolist() == [0, 0, -0.125, -0.25, -0.375, -0.5, -0.625, -0.75]


def test_scattered_things_keep_their_gaps_and_differ_from_trial_to_trial():
    arena = {
        "walls": [(3, 0, 3, 3)],
        "obstacles": [{"box": (1, 0.4), "count": 4}, {"circle": 0.3, "count": 3}],
        "pucks": [{"circle": 0.1, "count": 4}],
        "zones": [{"kind": "depot", "circle": 1}],
    }
    scenario, places = Scenario(arena=arena, robot={"count": 5}), set()
    for trial in range(15):
        bout = Bout(scenario, ["manual"], trial)
        fixed, bodies, depot = immovable(bout), movable(bout), shapes_of(bout, Role.DEPOT)
        scattered = fixed[2:] + bodies[5:]
        assert np.sort(gaps(scattered, fixed + bodies[5:]))[:, 1].min() >= 0.5
        assert np.sort(gaps(bodies[:5], fixed + bodies))[:, 1].min() >= 0.05
        assert gaps(bodies[5:], depot).min() > -0.1
        places |= set(bout.items[:, 0])
    assert len(places) == 15 * 12


def test_trials_take_the_arenas_in_turn():
    variants = [{"size": (3, 7)}, {"walls": [(4, 0, 4, 5)]}, {"pucks": [{"circle": 0.2, "at": (2, 3), "mass": 100}]}]
    ends = [ended(driving(trial=trial, variants=variants))["x"] for trial in range(6)]
    assert ends == pytest.approx([2.8, 3.75, 1.6 + 4.4 / 101] * 2, abs=0.005)
