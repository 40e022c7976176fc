import math

import numpy as np
import pytest

from neatarena import lab
from neatarena.simulator import Bout, Scenario


def reading(sensor, lights=(), pose=(3, 3, 0), rival=None, walls=(), ticks=1, trial=0):
    arena = {"lights": {"positions": lights}, "starts": {"poses": [pose, *([rival] if rival else [])]}, "walls": walls}
    bout = Bout(Scenario(arena=arena, robot={"sensors": [sensor]}), ["manual"] * (2 if rival else 1), trial)
    bout.step(ticks)
    return bout.values[0, 0]


LIGHT = {"kind": "light", "noise": 0}


@pytest.mark.parametrize(
    ("lights", "expected"),
    [
        ([(5.2, 3)], 0.3 / 4),
        ([(3.7, 3)], 0.3),
        ([(5.2, 3), (3.21, 6)], 0.3 / 4 + 0.3 / 9.0001),
        ([(3.19, 6), (1, 3)], 0),
        ([(3.7, 3)] * 5, 1),
        ([(6.2, 3)] * 13, 13 * 0.3 / 9),
    ],
)
def test_a_light_sensor_sums_the_half_plane_that_it_faces(lights, expected):
    assert reading(LIGHT, lights) == pytest.approx(expected)


def test_a_sensor_sits_on_the_rim_and_turns_with_the_robot():
    angle = math.radians(90 + 40)
    light = 3 + 2.2 * math.cos(angle), 3 + 2.2 * math.sin(angle)
    assert reading(LIGHT | {"angle": 40}, [light], pose=(3, 3, 90)) == pytest.approx(0.3 / 4)


@pytest.mark.parametrize(
    ("view", "bearing", "seen"), [(72, 35, True), (72, -37, False), (270, 134, True), (270, 136, False)]
)
def test_the_field_of_view(view, bearing, seen):
    light = 3.2 + 2 * math.cos(math.radians(bearing)), 3 + 2 * math.sin(math.radians(bearing))
    assert reading(LIGHT | {"view": view}, [light]) == pytest.approx(0.3 / 4 * seen)


def test_walls_cast_shadows():
    assert reading(LIGHT, [(5.2, 3), (3.21, 6)], walls=[(4, 2, 4, 4)]) == pytest.approx(0.3 / 9.0001)


def test_noise_is_uniform_within_five_percent():
    factors = np.array([reading({"kind": "light"}, [(3.7, 3)], trial=trial) for trial in range(200)]) / 0.3
    assert 0.95 <= factors.min() < 0.955 and 1.045 < factors.max() <= 1.05
    assert factors.mean() == pytest.approx(1, abs=0.006)


@pytest.mark.parametrize(("x", "warning", "nearness"), [(6.29, 0, 0), (6.31, 1, 0.02), (6.7, 1, 0.8)])
def test_rays_measure_from_the_rim(x, warning, nearness):
    assert reading({"kind": "wall_warning"}, pose=(x, 3, 0)) == warning
    assert reading({"kind": "range"}, pose=(x, 3, 0)) == pytest.approx(nearness)
    assert reading({"kind": "wall_warning"}, pose=(x, 3, 90)) == 0


def test_the_other_robot_is_solid_and_can_be_seen():
    assert reading({"kind": "range", "range": 2}, rival=(4.4, 3, 0)) == pytest.approx(0.5)
    assert reading({"kind": "robot", "noise": 0}, rival=(5.2, 3, 0)) == pytest.approx(0.3 / 4)
    assert reading({"kind": "robot"}, rival=(5.2, 3, 0), walls=[(4, 2, 4, 4)]) == 0
    assert reading({"kind": "robot"}, [(4, 3)]) == 0


def test_energy_sensors():
    # Before tick 51 there is 20 - 50 × 0.3 = 5 left.
    assert reading({"kind": "energy", "scale": 20}, ticks=51) == pytest.approx(0.25)
    assert reading({"kind": "low_energy"}, ticks=51) == pytest.approx(0.5)
    assert reading({"kind": "low_energy"}) == 0
    assert reading({"kind": "energy_lead", "scale": 40}, [(5, 5), (1, 1)], rival=(5, 5, 0), ticks=2) == pytest.approx(
        -0.25
    )


def test_the_scripted_drivers_rank_as_their_knowledge_does():
    braitenberg, forager = (lab.evaluate(name, trials=400).lights for name in ("braitenberg", "forager"))
    assert 3.5 < braitenberg < 4.7
    assert forager > 9.5
    duel = lab.evaluate("hunter", "duel", "forager", trials=100)
    assert duel.wins > duel.losses
