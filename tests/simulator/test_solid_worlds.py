"""Shapes, pucks and crowds are solid, and the sensors see them. shapely is the reference."""

import math

import numpy as np
import pytest
import shapely

from neatarena.simulator import Bout, Scenario

from .random_worlds import ENDLESS, first_hit, gaps, immovable, movable, random_brains, random_world


def shrunk(things, margin):
    return [(shape, radius - margin) if radius else (shape.buffer(-margin), 0.0) for shape, radius in things]


def check_sensors(bout, seat, fixed, bodies):
    robot, side = bout.scenario.robot_of(bout.sides[seat]), bout.sides[seat]
    (x, y, heading), others = bout.robots[["x", "y", "heading"]][seat].item(), bodies[:seat] + bodies[seat + 1 :]
    assert bout.robots["clearance"][seat] == pytest.approx(gaps([bodies[seat]], fixed + others).min(), abs=1e-6)
    kinds = ["teammate" if each == side else "rival" for each in bout.sides] + ["puck"] * len(bout.pucks)
    centres = np.vstack([bout.robots[["x", "y"]].tolist(), bout.pucks[:, :2]]) - (x, y)
    bearings, apart = np.arctan2(*centres.T[::-1]), gaps([bodies[seat]], bodies)[0]
    for sensor, reading in zip(robot.sensors, bout.observe(seat), strict=True):
        facing, least = heading + math.radians(sensor.angle), sensor.range
        if sensor.kind == "range":
            least = first_hit(fixed + others, (x, y), facing, robot.radius + sensor.range) - robot.radius
        for index in np.flatnonzero((np.array(kinds) == sensor.kind) & (apart < sensor.range)):
            distance = math.hypot(*centres[index])
            if index != seat and math.cos(bearings[index] - facing) > math.cos(math.radians(sensor.view / 2)):
                hidden = first_hit(fixed, (x, y), bearings[index], distance) < distance
                least = least if hidden else min(least, apart[index])
        assert reading == pytest.approx(1 - max(least, 0) / sensor.range, abs=1e-3)


@pytest.mark.parametrize(("robots", "boxes", "worlds"), [(4, False, 4), (8, True, 4), (64, True, 1)])
def test_nothing_passes_into_or_through_anything_among_shapes_pucks_and_crowds(robots, boxes, worlds):
    touches = pushes = 0
    for seed in range(worlds):
        random = np.random.default_rng([seed, robots])
        scenario = random_world(random, robots, boxes)
        bout = Bout(scenario, ["manual", random_brains(scenario.rival_robot, seed=seed)[0]], seed)
        fixed, allowed = immovable(bout), 0.03 * scenario.robot.radius
        lines = shapely.union_all([shape for shape, _ in fixed if shape.length])
        while not bout.over:
            # The first team rams whichever puck has its number, and goes on into whatever is behind that.
            before = np.vstack([bout.robots[["x", "y"]].tolist(), bout.pucks[:, :2]])
            for seat in range(robots // 2):
                dx, dy = before[robots + seat % len(bout.pucks)] - before[seat]
                bearing = math.remainder(math.atan2(dy, dx) - bout.robots["heading"][seat], math.tau)
                bout.steer(seat, 1, bearing if abs(bearing) > 0.3 else 0)
            bout.step()
            bodies, after = movable(bout), np.vstack([bout.robots[["x", "y"]].tolist(), bout.pucks[:, :2]])
            cores = shrunk(bodies, allowed)
            assert gaps(cores, fixed).min() > 0
            assert (gaps(cores, cores) + np.diag([math.inf] * len(cores))).min() > 0
            if scenario.substeps == 1:
                assert not shapely.intersects(shapely.linestrings(np.stack([before, after], axis=1)), lines).any()
            touches += np.count_nonzero(gaps(bodies, fixed).min(axis=1) <= 0)
            pushes += np.count_nonzero((after != before)[robots:].any(axis=1))
            if bout.tick % 5 == 0 and not bout.over:
                check_sensors(bout, bout.tick // 5 % robots, fixed, bodies)
    assert touches > 100 and pushes > 50


def pushing(pucks, start=(1, 3, 0), **arena):
    arena = {"lights": {"count": 0}, "starts": {"poses": [start]}, "pucks": pucks} | arena
    bout = Bout(Scenario(arena=arena, rules=ENDLESS), ["manual"], 0)
    bout.steer(0, 1, 0)
    return bout


@pytest.mark.parametrize("mass", [0.25, 3])
@pytest.mark.parametrize("shape", [{"circle": 0.15}, {"box": (0.3, 0.3)}])
def test_a_push_shares_the_motors_force_between_the_two_masses(shape, mass):
    bout = pushing([shape | {"at": (1.52, 3), "mass": mass}])
    bout.step(5)
    start = bout.pucks[0]
    bout.step(10)
    assert bout.pucks[0] - start == pytest.approx((1 / (1 + mass), 0, 0), abs=0.01)
    bout.steer(0, 0, 0)
    bout.step()
    resting = bout.pucks
    bout.step(5)
    assert bout.pucks == pytest.approx(resting, abs=1e-9) and bout.robots["outcome"]["stalls"] == 0


@pytest.mark.parametrize("shape", [{"circle": 0.15}, {"box": (0.3, 0.3)}])
@pytest.mark.parametrize(
    "wall", [{"walls": [(4, 0, 4, 7)], "wall_thickness": 0}, {"obstacles": [{"box": (1, 3), "at": (4.5, 3)}]}]
)
def test_a_row_of_pucks_is_pushed_right_up_to_a_wall(shape, wall):
    bout = pushing([shape | {"at": [(1.5, 3), (2, 3), (2.5, 3)]}], **wall)
    bout.step(50)
    assert [bout.robots["x"][0], *bout.pucks[:, 0]] == pytest.approx([2.9, 3.25, 3.55, 3.85], abs=0.015)


def test_a_box_that_is_pushed_off_centre_turns():
    bout = pushing([{"box": (0.3, 1.5), "at": (1.5, 3.5)}])
    bout.step(12)
    assert 0.5 < bout.pucks[0, 2] < math.pi / 2


def test_a_robot_slides_along_a_wall_of_many_short_pieces():
    walls = [(at / 20, 4, (at + 1) / 20, 4) for at in range(140)]
    bout = pushing([], (1, 3.5, 30), walls=walls)
    bout.step(10)
    x = bout.robots["x"].item()
    bout.step(40)
    assert bout.robots["y"].item() == pytest.approx(3.75, abs=0.002)
    assert bout.robots["x"].item() - x == pytest.approx(4 * math.cos(math.radians(30)), rel=0.1)


def test_walls_that_pymunk_gets_one_by_one_act_like_those_that_it_always_has():
    walls = [(2, 4.5, 6, 3.5), (5, 0, 6, 3.5)]
    bouts = [pushing([], (1, 2, 40), walls=walls, obstacles=far) for far in ([], [{"circle": 0.1, "at": (6.8, 6.8)}])]
    for _ in range(70):
        for bout in bouts:
            bout.step()
        assert bouts[1].robots[["x", "y"]].item() == pytest.approx(bouts[0].robots[["x", "y"]].item(), abs=0.005)
    assert bouts[1].robots["x"] > 5.5  # it has slid into the corner


def test_without_sliding_a_move_into_a_wall_is_dropped_but_the_turn_is_made():
    arena = {"walls": [(0, 4, 7, 4)], "wall_thickness": 0, "lights": {"count": 0}, "starts": {"poses": [(1, 3.48, 30)]}}
    scenario = Scenario(arena=arena, robot={"drive": "steering"}, rules=ENDLESS | {"slide": False})
    bout = Bout(scenario, ["manual"], 0)
    bout.steer(0, 1, 0)
    bout.step(30)
    # Each tick gains 0.05 in y, and the seventh would pass 3.8.
    stuck = (1 + 0.6 * math.cos(math.radians(30)), 3.78)
    assert bout.robots[["x", "y"]].item() == pytest.approx(stuck) and bout.robots["outcome"]["stalls"] == 1
    bout.steer(0, 1, -1)
    bout.step(3)
    assert bout.robots[["x", "y", "heading"]].item() == pytest.approx((*stuck, math.radians(30) - 0.3))
    bout.step(5)
    assert bout.robots["x"].item() > stuck[0] + 0.3
