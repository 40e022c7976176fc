import math

import numpy as np
import pymunk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatarena.simulator import Bout, Scenario
from neatarena.simulator.spaces import build_space

ENDLESS = {"on_stall": "bump", "energy": {"per_tick": 0}, "max_ticks": 5000}


def bumping(poses, robot=None, **arena):
    arena = {"lights": {"count": 0}, "starts": {"poses": poses}} | arena
    return Bout(Scenario(arena=arena, robot=robot or {}, rules=ENDLESS), ["manual"] * len(poses), 0)


@pytest.mark.parametrize("speed", [1, 2.5])
def test_on_open_floor_the_compiled_tick_is_pymunks_step_bit_for_bit(speed):
    bout = bumping([(50, 50, 20)], {"speed": speed, "turn": 3}, size=(100, 100))
    space, (disc,), *_ = build_space(bout.scenario, 1)
    body, substeps, random = disc.body, bout.scenario.substeps, np.random.default_rng(0)
    body.position, body.angle, step = (50, 50), math.radians(20), 0.1 / substeps
    for _ in range(150):
        bout.steer(0, random.uniform(-0.3, 1), random.uniform(-0.4, 0.4))
        for _ in range(substeps):
            body.force = body.rotation_vector * (bout.robots["advance"].item() * (speed / step))
            body.angular_velocity = bout.robots["turn"].item() * 3
            space.step(step)
        bout.step()
        assert (*(body.position + body.velocity * step), body.angle) == bout.robots[["x", "y", "heading"]].item()


@pytest.mark.parametrize("poses", [[(0.5, 0.5, 20)], [(0.5, 0.5, 20), (1.5, 0.6, 170)]])
def test_every_move_is_pymunks_own_unless_it_stops_at_a_contact(poses):
    bout = bumping(poses, {"turn": 3}, size=(2, 2), walls=[(1, 1.1, 1.2, 2)])
    space, discs, *_ = build_space(bout.scenario, len(poses))
    bodies = [disc.body for disc in discs]
    space.remove(*discs)
    for body, (x, y, degrees) in zip(bodies, poses, strict=True):
        body.position, body.angle = (x, y), math.radians(degrees)
    space.add(*discs)
    random, touches, stops = np.random.default_rng(0), [], 0
    for tick in range(1500):
        for seat in range(len(poses) if tick % 20 == 0 else 0):
            bout.steer(seat, random.uniform(-0.3, 1), random.uniform(-0.4, 0.4))
        for body, robot in zip(bodies, bout.robots, strict=True):
            body.force = body.rotation_vector * (robot["advance"] * (1 / 0.1))
            body.angular_velocity = robot["turn"] * 3
        space.step(0.1)
        bout.step()
        bodies[0].each_arbiter(lambda arbiter: touches.append(set(arbiter.shapes) == set(discs)))
        for body, robot in zip(bodies, bout.robots, strict=True):
            start, place = body.position, pymunk.Vec2d(robot["x"], robot["y"])
            pymunk.Body.update_position(body, 0.1)
            body.angle = robot["heading"]
            solved, made = body.position - start, place - start
            assert made.cross(solved) == pytest.approx(0, abs=1e-9) and made.length <= solved.length + 1e-9
            if made.length < solved.length - 1e-9:
                stops += 1
                assert bout.robots["clearance"].min() <= 0
            body.position, body.velocity = start, made / 0.1
    assert touches.count(False) > 200 and stops > 5
    assert any(touches) == (len(poses) == 2)


@pytest.mark.parametrize("speed", [0.3, 1, 3, 50])
def test_a_thin_wall_holds(speed):
    bout = bumping([(1.03, 3.5, 0)], {"speed": speed}, walls=[(4, 0, 4, 7)], wall_thickness=0.001)
    bout.steer(0, 1, 0)
    for _ in range(1000):
        bout.step()
        assert bout.robots["x"][0] < 4
    assert bout.robots["x"][0] == pytest.approx(4 - 0.2, abs=0.01)


def test_a_speed_beyond_all_substeps_is_refused():
    with pytest.raises(ValueError, match=r"lower the speed or rules\.tick"):
        Scenario(robot={"speed": 500})


@given(st.floats(0, 90), st.floats(0.5, 4), st.floats(-1, 1))
def test_a_robot_rammed_into_a_corner_stays_whole(bearing, speed, resistance):
    x, y = 0.3 + 1.2 * math.cos(math.radians(bearing)), 0.3 + 1.2 * math.sin(math.radians(bearing))
    bout = bumping([(0.3, 0.3, 225), (x, y, 180 + bearing)], {"speed": speed})
    bout.steer(0, resistance, 0)
    bout.steer(1, 1, 0)
    gaps = []
    for _ in range(120):
        bout.step()
        (x, y), (rival_x, rival_y) = bout.robots[["x", "y"]].tolist()
        assert min(x, y, rival_x, rival_y) > 0.194 and max(x, y, rival_x, rival_y) < 6.806
        gaps.append(math.hypot(x - rival_x, y - rival_y))
    assert min(gaps) > 0.4 - 0.03 * 0.2


def test_motion_follows_the_wheels_without_lag():
    bout = bumping([(3, 3, 90)])
    bout.steer(0, 0.75, -0.25)
    bout.step()
    assert bout.robots[["x", "y", "heading"]][0].item() == pytest.approx((3, 3.075, math.pi / 2 - 0.025))
