import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatarena.simulator import Bout, Scenario
from neatarena.simulator.world import build_space

ENDLESS = {"on_stall": "bump", "energy": {"per_tick": 0}, "max_ticks": 5000}


def bumping(poses, robot=None, **arena):
    arena = {"lights": {"count": 0}, "starts": {"poses": poses}} | arena
    return Bout(Scenario(arena=arena, robot=robot or {}, rules=ENDLESS), ["manual"] * len(poses), 0)


@pytest.mark.parametrize("poses", [[(0.5, 0.5, 20)], [(0.5, 0.5, 20), (1.5, 0.6, 170)]])
@pytest.mark.parametrize("speed", [1, 2.5])
def test_the_compiled_tick_is_pymunks_step_bit_for_bit(poses, speed):
    bout = bumping(poses, {"speed": speed, "turn": 3}, size=(2, 2), walls=[(1, 1.1, 1.2, 2)])
    space, discs = build_space(bout.scenario, len(poses))
    bodies, substeps = [disc.body for disc in discs], bout.scenario.substeps
    space.remove(*discs)
    for body, (x, y, degrees) in zip(bodies, poses, strict=True):
        body.position, body.angle = (x, y), math.radians(degrees)
    space.add(*discs)
    step, random, touches = 0.1 / substeps, np.random.default_rng(0), []
    for tick in range(1500):
        for seat in range(len(poses) if tick % 20 == 0 else 0):
            bout.steer(seat, random.uniform(-0.3, 1), random.uniform(-0.4, 0.4))
        for _ in range(substeps):
            for body, robot in zip(bodies, bout.robots, strict=True):
                body.force = body.rotation_vector * (robot["advance"] * (speed / step))
                body.angular_velocity = robot["turn"] * 3
            space.step(step)
        bout.step()
        for body, robot in zip(bodies, bout.robots, strict=True):
            assert (*(body.position + body.velocity * step), body.angle) == robot[["x", "y", "heading"]].item()
        bodies[0].each_arbiter(lambda arbiter: touches.append(set(arbiter.shapes) == set(discs)))
    assert touches.count(False) > 200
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
        assert min(x, y, rival_x, rival_y) > 0.05 and max(x, y, rival_x, rival_y) < 6.95
        gaps.append(math.hypot(x - rival_x, y - rival_y))
    # They overlap by at most one step's travel each, and never for long.
    assert min(gaps) > 0.19
    assert np.median(gaps) > 0.36


def test_motion_follows_the_wheels_without_lag():
    bout = bumping([(3, 3, 90)])
    bout.steer(0, 0.75, -0.25)
    bout.step()
    assert bout.robots[["x", "y", "heading"]][0].item() == pytest.approx((3, 3.075, math.pi / 2 - 0.025))
