import math

import numpy as np
import pytest

from neatarena.agents import Robot
from neatarena.simulator import Bout, Scenario, Simulator

ENDLESS = {"on_stall": "bump", "energy": {"per_tick": 0}}
GOAL = {"kind": "goal", "circle": 0.2, "at": (6, 6)}


def bout_with(*sensors, pose=(3, 3, 0), rules=ENDLESS, trial=0, **arena):
    arena = {"lights": {"count": 0}, "starts": {"poses": [pose]}} | arena
    return Bout(Scenario(arena=arena, robot={"sensors": sensors}, rules=rules), ["manual"], trial)


def read(*sensors, **settings):
    return bout_with(*sensors, **settings).observe().tolist()


@pytest.mark.parametrize(
    ("group", "angles", "view"),
    [
        ({"ring": 4}, [0, 90, 180, -90], 90),
        ({"ring": 3, "angle": 60, "view": 10}, [60, 180, -60], 10),
        ({"fan": 5}, [90, 45, 0, -45, -90], 45),
        ({"fan": 2, "spread": 30, "angle": 180}, [-165, 165], 30),
        ({"angles": [-20, 7]}, [-20, 7], 180),
    ],
)
def test_a_ring_or_a_fan_is_its_single_sensors(group, angles, view):
    robot = Robot(sensors=[{"kind": "light"} | group])
    assert robot == Robot(sensors=[{"kind": "light", "angle": angle, "view": view} for angle in angles])
    assert Robot(**robot.model_dump()) == robot


@pytest.mark.parametrize(
    ("sensor", "message"),
    [
        ({"kind": "range", "ring": 3, "fan": 2}, "just one of ring, fan and angles"),
        ({"kind": "range", "spread": 90}, "give fan too"),
        ({"kind": "robot", "colour": "red"}, "robots have none"),
        ({"kind": "range", "ring": 200}, "there are 400 sensors, but the limit is 256"),
    ],
)
def test_sensors_that_make_no_sense_are_refused(sensor, message):
    with pytest.raises(ValueError, match=message):
        Robot(sensors=[sensor, sensor])


@pytest.mark.parametrize("heading", [0, 30, 100, -135])
def test_the_compass_and_the_goal_give_cosines_through_walls(heading):
    sensors = [{"kind": kind, "angles": (0, 90)} for kind in ("compass", "goal")]
    far = {"kind": "goal", "circle": 0.2, "at": (0.3, 6.7)}
    readings = read(*sensors, pose=(3, 3, heading), zones=[far, GOAL], walls=[(4, 3, 4, 6)])
    assert readings == pytest.approx(np.cos(np.radians(np.array([90, 0, 45, -45]) - heading)))


@pytest.mark.parametrize(("heading", "slice_"), [(1, 0), (89, 0), (91, 3), (-1, 1), (-100, 2)])
def test_one_of_four_slices_holds_the_goal(heading, slice_):
    assert read({"kind": "goal_slice", "ring": 4}, pose=(3, 3, heading), zones=[GOAL]) == np.eye(4)[slice_].tolist()


def test_a_goal_sensor_needs_its_zone():
    with pytest.raises(ValueError, match=r"looks for a depot, but arena\.zones has none"):
        read({"kind": "goal", "zone": "depot"}, zones=[GOAL])


def test_a_puck_sensor_needs_pucks():
    with pytest.raises(ValueError, match=r"looks for pucks, but arena\.pucks has none"):
        read({"kind": "puck"})


def test_the_way_to_a_checkpoint_is_to_the_next_one():
    zones = [{"kind": "checkpoint", "circle": 0.3, "at": [(4, 3), (2, 3)]}]
    bout = bout_with({"kind": "goal", "zone": "checkpoint"}, zones=zones)
    assert bout.observe() == pytest.approx([1])
    bout.steer(0, 1, 0)
    bout.step(8)
    assert bout.observe() == pytest.approx([-1])


def test_a_floor_sensor_sees_the_zone_under_it():
    ell = {"kind": "mark", "polygon": [(2, 2), (5, 2), (5, 2.8), (2.8, 2.8), (2.8, 5), (2, 5)]}
    sensors = [{"kind": "floor"}, {"kind": "floor", "ring": 4, "offset": 0.3}]
    sensors += [{"kind": "floor", "angle": 180, "offset": 0.3, "zone": "goal"}]
    assert read(*sensors, zones=[ell, GOAL]) == [0, 0, 0, 1, 1, 0]


def test_a_light_sensor_with_a_colour_sees_only_that():
    sensors = [{"kind": "light", "noise": 0, "colour": colour} for colour in ("yellow", "red", "blue", None)]
    lights = {"lights": {"positions": [(5.2, 3)]}, "more_lights": [{"positions": [(6.2, 3)], "colour": "red"}]}
    assert read(*sensors, **lights) == pytest.approx([0.3 / 4, 0.3 / 9, 0, 0.3 / 4 + 0.3 / 9])


def test_a_range_finder_can_measure_from_the_centre():
    sensors = [{"kind": "range", "range": 2, "from_centre": centre} for centre in (True, False)]
    assert read(*sensors, walls=[(4, 0, 4, 6)], wall_thickness=0) == pytest.approx([0.5, 0.6])


def test_a_ray_does_not_slip_through_the_corner_of_a_box():
    box = [{"box": (2, 2), "at": (5, 5)}]
    assert read({"kind": "range", "range": 3, "from_centre": True}, pose=(3, 3, 45), obstacles=box) == pytest.approx(
        [1 - math.sqrt(2) / 3]
    )


@pytest.mark.parametrize(
    ("arena", "pressed"),
    [
        ({}, [0, 0, 0, 0]),
        ({"pose": (0.2, 0.2, 0)}, [0, 0, 1, 1]),
        ({"obstacles": [{"circle": 1, "at": (3, 4.2)}]}, [0, 1, 0, 0]),
        ({"pucks": [{"circle": 0.1, "at": (3.301, 3)}]}, [1, 0, 0, 0]),
        # The box's centre is to the left, but it is the front that touches.
        ({"pucks": [{"box": (0.2, 3), "at": (3.301, 4.2)}]}, [1, 0, 0, 0]),
    ],
)
def test_a_bumper_is_pressed_on_the_side_that_touches(arena, pressed):
    assert read({"kind": "bumper", "ring": 4}, **arena) == pressed


def test_a_dropped_move_presses_the_bumper():
    bout = bout_with({"kind": "bumper", "ring": 2}, pose=(6.75, 3, 0), rules=ENDLESS | {"slide": False})
    bout.steer(0, 1, 0)
    bout.step()
    assert bout.observe().tolist() == [1, 0] and bout.robots["x"] == 6.75


def test_the_battery_reads_the_share_of_its_capacity():
    assert read({"kind": "battery"}, rules={"energy": {"start": 5, "capacity": 20}}) == [0.25]


@pytest.mark.parametrize("sensor", [{"kind": "range", "range": 7.6}, {"kind": "compass", "angle": 30}])
def test_noise_multiplies_any_reading(sensor):
    bout, readings = bout_with(sensor | {"noise": 0.2}), []
    for _ in range(400):
        bout.step()
        readings.append(bout.values[0, 0])
    assert np.quantile(readings, [0, 0.25, 0.5, 1]) == pytest.approx([0.4, 0.45, 0.5, 0.6], abs=0.012)


def test_motor_noise_acts_on_each_wheel():
    scenario = Scenario(
        arena={"size": (99, 99), "lights": {"positions": [(90, 50)]}, "starts": {"poses": [(9, 50, 0)]}}
    )
    noisy = Scenario(**dict(scenario) | {"robot": {"motor_noise": 0.3}})
    moves = np.diff(Simulator(noisy, 1).play("forager", np.arange(2000), frames=2).paths[0], axis=1)[:, 0] / 0.1
    left, right = moves[:, 0] - moves[:, 2], moves[:, 0] + moves[:, 2]
    # Half of the errors would pass the top speed, and the others are spread evenly from 0.7 to 1.
    assert [left.mean(), right.mean(), left.min(), right.max()] == pytest.approx([0.925, 0.925, 0.7, 1], abs=0.01)
    assert abs(np.corrcoef(left, right)[0, 1]) < 0.07
