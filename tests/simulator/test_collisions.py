"""Walls and robots are solid. pymunk's own queries, which the tick never uses, are the reference."""

import math

import numpy as np
import pymunk
import pytest
import shapely

from neatarena import lab, neat
from neatarena.agents import Brain, Status
from neatarena.simulator import Bout, Scenario, Simulator
from neatarena.simulator.spaces import build_space

ALL = pymunk.ShapeFilter()
ENDLESS = {"on_stall": "bump", "energy": {"per_tick": 0}}


def random_scenario(random):
    """Clutter a few robots wide, with gaps of about one robot, in units from millimetres to kilometres."""
    radius = 10 ** random.uniform(-2.5, 3)
    size = radius * random.uniform(9, 20, 2)
    thickness = max(radius * 10 ** random.uniform(-3, 0), 1e-3)
    starts = random.uniform(0, size, (random.integers(0, 7), 2))
    walls = np.hstack([starts, np.clip(starts + random.normal(0, 4 * radius, starts.shape), 0, size)]).tolist()
    # One wall leaves a door that is nearly wide enough, and two more make a sharp corner.
    door, x = radius * random.uniform(1.2, 2.2) + thickness / 2, size[0] * random.uniform(0.3, 0.7)
    walls += [[x, 0, x, size[1] - door], [0, radius * random.uniform(2, 5), x, 0]]
    tick = 10 ** random.uniform(-2, 1)
    travel = radius * 10 ** random.uniform(-1, 1.6 if random.random() < 0.5 else -0.3)
    sensors = [{"kind": "range", "angle": angle, "range": 5 * radius} for angle in (0, *random.uniform(-180, 180, 2))]
    sensors += [{"kind": "light", "angle": random.uniform(-90, 90), "view": 360, "near": 99 * radius, "noise": 0}]
    return Scenario(
        arena={
            "size": size,
            "walls": [wall for wall in walls if math.dist(wall[:2], wall[2:]) > 1e-3],
            "wall_thickness": thickness,
            "lights": {"positions": []},
            "starts": {"margin": 0},
        },
        robot={
            "radius": radius,
            "speed": min(travel / tick, 1e5),
            "turn": min(random.uniform(0.1, 2) / tick, 100),
            "drive": random.choice(["wheels", "steering"]),
            "sensors": [sensor | {"gain": 0.01} if sensor["kind"] == "light" else sensor for sensor in sensors],
        },
        rules=ENDLESS
        | {"tick": tick, "max_ticks": 100, "reach": radius * random.uniform(0.5, 4)}
        | {"on_stall": "bump" if random.random() < 0.85 else "out"},
    )


def with_lights_anywhere(scenario, space, random):
    """Fixed lights, so that some lie behind walls where no robot can get."""
    places = random.uniform(0, scenario.arena.size, (12, 2)).tolist()
    free = [place for place in places if space.point_query_nearest(place, 0, ALL) is None]
    return Scenario(
        **dict(scenario) | {"arena": dict(scenario.arena) | {"lights": {"positions": free}}},
    )


def random_driver(scenario, random):
    robot = scenario.robot
    settings = neat.Settings(population=2, network={"output_activation": "tanh"}, mutation={"initial_sigma": 3})
    genome = neat.Population(len(robot.sensors), len(robot.output_names), settings, seed=int(random.integers(99))).ask()
    rushing = genome[0].with_parameters(
        genome[0].parameters + (np.arange(len(genome[0].parameters)) >= genome[0].link_count)
    )
    return ["manual", "manual", "forager", "hunter", Brain(rushing, robot.sensors)][random.integers(5)]


def disc_at(centre, radius):
    disc = pymunk.Circle(pymunk.Body(body_type=pymunk.Body.STATIC), radius, centre)
    disc.cache_bb()
    return disc


def wall_shapes(space):
    """With a disc at each end, since pymunk's ray misses the round end of a wall that it starts in line with."""
    return [
        shape for wall in space.shapes for shape in (wall, *(disc_at(end, wall.radius) for end in (wall.a, wall.b)))
    ]


def first_hit(shapes, start, end):
    """The share of a line that is free."""
    hits = (shape.segment_query(tuple(start), tuple(end)) for shape in shapes)
    return min((hit.alpha for hit in hits if hit and hit.shape), default=1.0)


def check_readings(scenario, walls, pose, rival, lights, readings):
    radius, centre = scenario.robot.radius, pymunk.Vec2d(*pose[:2])
    solid = [*walls, disc_at(rival[:2], radius)] if rival else walls
    for sensor, reading in zip(scenario.robot.sensors, readings, strict=False):
        facing = pymunk.Vec2d.from_polar(1, pose[2] + math.radians(sensor.angle))
        if sensor.kind == "range":
            run = first_hit(solid, centre, centre + facing * (radius + sensor.range)) * (radius + sensor.range)
            assert reading == pytest.approx(1 - max(run - radius, 0) / sensor.range, abs=1e-6)
        else:
            # A rim that presses into a wall gives way a little, so a light at the edge of a shadow may count or not.
            eyes = [centre + facing * radius * share for share in (0.97, 0.98, 0.99, 1)]
            eyes = [eye for eye in eyes if first_hit(walls, centre, eye) == 1]
            most = sum(any(first_hit(walls, eye, light) == 1 for eye in eyes) for light in lights)
            assert round(reading / sensor.gain) <= most


@pytest.mark.parametrize("seats", [1, 2])
def test_nothing_passes_into_or_through_anything_in_random_worlds(seats):
    touches = meals = meetings = 0
    for seed in range(40):
        random = np.random.default_rng([seed, seats])
        scenario = random_scenario(random)
        space = build_space(scenario, seats=0).space
        scenario, radius, walls = (
            with_lights_anywhere(scenario, space, random),
            scenario.robot.radius,
            wall_shapes(space),
        )
        # The floor on which a robot of 97% of the width could move, in its connected parts.
        blocked = shapely.buffer(
            shapely.multilinestrings(np.reshape(scenario.arena.walls, (-1, 2, 2))),
            0.97 * radius + scenario.arena.wall_thickness / 2,
        )
        parts = shapely.get_parts(shapely.box(0, 0, *scenario.arena.size).buffer(-0.97 * radius) - blocked)
        drivers = [random_driver(scenario, random) for _ in range(seats)]
        bout = Bout(scenario, drivers, seed)
        homes = [parts[shapely.contains_xy(parts, x, y)].item() for x, y in bout.robots[["x", "y"]].tolist()]
        while not bout.over:
            before, lights = bout.robots.copy(), bout.lights[["x", "y"]].tolist()
            poses = before[["x", "y", "heading"]].tolist()
            for seat, driver in enumerate(drivers):
                if driver == "manual" and bout.tick % 12 == 0:
                    bout.steer(seat, random.choice([1, 1, 1, -1]), random.choice([0, 0, 1]) * random.uniform(-1, 1))
            bout.step()
            places = bout.robots[["x", "y"]].tolist()
            for seat, place in enumerate(places):
                distance = space.point_query_nearest(place, math.inf, ALL).distance
                assert distance >= 0.97 * radius
                assert homes[seat].contains(shapely.Point(place))
                assert math.dist(place, poses[seat][:2]) < 1.001 * seats * scenario.robot.speed * scenario.rules.tick
                touches += distance < radius
                if before["active"][seat] and drivers[seat] not in ("forager", "hunter"):
                    rival = poses[1 - seat] if seats == 2 else None
                    check_readings(scenario, walls, poses[seat], rival, lights, bout.values[seat])
            if seats == 2:
                assert math.dist(*places) >= 1.97 * radius
                meetings += math.dist(*places) < 2 * radius
            for light in set(lights) - set(bout.lights[["x", "y"]].tolist()):
                meals += 1
                # Within a tick of many steps the path is not known, only the part of the floor that it lay in.
                spots = [
                    shapely.get_coordinates(shapely.shortest_line(home, shapely.Point(light)))[0] for home in homes
                ]
                if scenario.substeps == 1:
                    spots = [
                        spot
                        for pose, place in zip(poses, places, strict=True)
                        for spot in np.linspace(pose[:2], place, 50)
                    ]
                else:
                    spots += [spot for home in homes for spot in shapely.get_coordinates(home.segmentize(radius / 8))]
                near = [spot for spot in spots if math.dist(spot, light) < 1.01 * scenario.rules.reach]
                assert any(first_hit(walls, spot, light) == 1 for spot in near)
    assert touches > 500 and meals > 40 and (seats == 1 or meetings > 100)


def door_task(opening, **rules):
    """A robot 0.4 wide, with every light beyond a wall that has one opening."""
    edge = opening / 2 + 0.05
    arena = {
        "walls": [(3.5, 0, 3.5, 3.5 - edge), (3.5, 3.5 + edge, 3.5, 7)],
        "lights": {"positions": [(5, 3.5), (6, 3.5), (6, 5), (6, 2)]},
        "starts": {"poses": [(1.53, 3.5, 0)]},
    }
    return lab.Solo(arena=arena, robot={"turn": 3}, rules=ENDLESS | {"max_ticks": 600} | rules)


@pytest.mark.parametrize("on_stall", ["bump", "out"])
@pytest.mark.parametrize("tick", [0.02, 0.1, 1])
@pytest.mark.parametrize(("opening", "lights"), [(0.3, 0), (0.35, 0), (0.39, 0), (0.41, 4)])
def test_a_robot_passes_a_door_only_if_it_fits(opening, lights, tick, on_stall):
    assert lab.evaluate("forager", door_task(opening, tick=tick, on_stall=on_stall), trials=1).lights == lights


def test_a_robot_stays_in_a_corner_of_two_degrees_and_can_back_out():
    arena = {"size": (32, 4), "walls": [(30, 2, 2, 2.49), (30, 2, 2, 1.51), (2, 1.51, 2, 2.49)]}
    arena |= {"lights": {"positions": [(31.5, 2)]}, "starts": {"poses": [(2.53, 2, 0)]}}
    bout = Bout(Scenario(arena=arena, rules=ENDLESS), ["manual"], 0)
    bout.steer(0, 1, 0)
    bout.step(600)
    # The centre lines are 0.25 from the middle at 30 - 0.25 × 28 / 0.49, and 1% of the radius is 0.114 further.
    assert 15.71 < (stuck := bout.robots["x"].item()) < 15.83
    bout.steer(0, -1, 0)
    bout.step(20)
    assert bout.robots["x"].item() == pytest.approx(stuck - 2, abs=0.15)


def test_a_robot_slides_along_a_wall_at_the_speed_along_it():
    arena = {"walls": [(0, 4, 7, 4)], "lights": {"count": 0}, "starts": {"poses": [(1, 3.5, 30)]}}
    bout = Bout(Scenario(arena=arena, rules=ENDLESS), ["manual"], 0)
    bout.steer(0, 1, 0)
    bout.step(10)
    x = bout.robots["x"].item()
    bout.step(40)
    assert bout.robots[["x", "y"]].item() == pytest.approx((x + 4 * math.cos(math.radians(30)), 3.75), abs=0.001)
    assert bout.robots["outcome"]["stalls"] == 1


@pytest.mark.parametrize("speed", [0.2, 1, 10])
@pytest.mark.parametrize(("on_stall", "status"), [("bump", Status.ACTIVE), ("out", Status.STALLED)])
def test_clipping_a_walls_end_is_one_stall_at_any_speed(speed, on_stall, status):
    arena = {"size": (30, 7), "walls": [(3, 0, 3, 3)], "lights": {"count": 0}, "starts": {"poses": [(2.03, 3.1, 0)]}}
    bout = Bout(Scenario(arena=arena, robot={"speed": speed}, rules=ENDLESS | {"on_stall": on_stall}), ["manual"], 0)
    bout.steer(0, 1, 0)
    bout.step(round(40 / speed))
    assert bout.robots["outcome"][["stalls", "status"]].item() == (1, status)
    assert (bout.robots["x"].item() > 4) == (on_stall == "bump")


@pytest.mark.parametrize("thickness", [0.001, 0.02, 0.05])
def test_a_robot_that_presses_on_a_thin_wall_senses_it_and_nothing_behind(thickness):
    arena = {"walls": [(4, 0, 4, 7)], "wall_thickness": thickness}
    arena |= {"lights": {"positions": [(4.05, 3)]}, "starts": {"poses": [(3.03, 3, 0), (4.95, 3, 180)]}}
    sensors = [{"kind": kind} for kind in ("range", "wall_warning", "light", "robot")]
    scenario = Scenario(arena=arena, robot={"sensors": sensors}, rules=ENDLESS | {"on_contact": "fight", "reach": 0.01})
    bout = Bout(scenario, ["manual", "manual"], 0)
    for seat in (0, 1):
        bout.steer(seat, 1, 0)
    bout.step(9)
    for _ in range(20):
        bout.step()
        assert bout.values[0].tolist() == [1, 1, 0, 0]
    assert not bout.over


def test_a_light_behind_a_wall_is_not_eaten_but_a_farther_one_in_sight_is():
    arena = {"size": (1, 1), "walls": [(0, 0.7, 1, 0.7)], "wall_thickness": 0.01}
    arena |= {"lights": {"positions": [(0.5, 0.75), (0.5, 0.4)]}, "starts": {"poses": [(0.5, 0.65, 90)]}}
    bout = Bout(Scenario(arena=arena, robot={"radius": 0.02, "speed": 0.2}, rules=ENDLESS), ["forager"], 0)
    bout.step(300)
    assert bout.lights[["x", "y"]].tolist() == [(0.5, 0.75)]


@pytest.mark.parametrize(("speed", "tick", "reach"), [(1, 1, 0.3), (10, 0.1, 0.3), (1, 0.1, 0.002), (5, 1, 0.01)])
def test_every_light_that_a_robot_drives_over_is_eaten(speed, tick, reach):
    lights = [(2 + 0.37 * index, 3.001) for index in range(20)]
    arena = {"size": (30, 7), "lights": {"positions": [*lights, (5, 3.01 + reach)]}, "starts": {"poses": [(1, 3, 0)]}}
    bout = Bout(
        Scenario(arena=arena, robot={"speed": speed}, rules={"tick": tick, "reach": reach, **ENDLESS}), ["manual"], 0
    )
    bout.steer(0, 1, 0)
    bout.step(round(10 / speed / tick))
    assert bout.lights["number"].tolist() == [20]


def test_a_fast_robot_that_stands_on_many_lights_still_eats_one_a_tick():
    arena = {"lights": {"positions": [(3.1, 3)] * 10}, "starts": {"poses": [(3, 3, 0)]}}
    bout = Bout(Scenario(arena=arena, robot={"speed": 10}), ["manual"], 0)
    bout.step(3)
    assert len(bout.lights) == 7


def test_fast_robots_that_brush_past_each_other_within_a_tick_have_met():
    arena = {"size": (30, 7), "lights": {"count": 0}, "starts": {"poses": [(10, 3, 0), (13, 3.35, 180)]}}
    rules = {"on_stall": "bump", "on_contact": "fight", "tick": 1, "energy": {"per_move": 1}}
    bout = Bout(Scenario(arena=arena, robot={"speed": 5}, rules=rules), ["manual", "manual"], 0)
    bout.steer(0, 1, 0)
    bout.step()
    assert bout.over and bout.robots["outcome"]["result"].tolist() == [-1, 1]


def test_distance_is_the_ground_covered():
    arena = {"lights": {"count": 0}, "starts": {"poses": [(5.5, 3, 0)]}}
    bout = Bout(Scenario(arena=arena, rules=ENDLESS), ["manual"], 0)
    bout.steer(0, 1, 0)
    bout.step(600)
    assert bout.robots["outcome"]["distance"].item() == pytest.approx(1.3, abs=0.002)


@pytest.mark.parametrize("drive", ["wheels", "steering"])
@pytest.mark.parametrize("tick", [0.05, 0.3, 0.5, 1, 3, 10])
def test_the_forager_steers_at_any_tick(tick, drive):
    scenario = Scenario(robot={"turn": 3, "drive": drive}, rules=ENDLESS | {"tick": tick})
    assert Simulator(scenario, 1).play("forager", np.arange(20)).own["lights"].mean() == 10


@pytest.mark.parametrize("tick", [0.3, 0.5, 1, 3, 2 * math.pi / 3])
def test_the_braitenberg_driver_finds_lights_at_any_tick(tick):
    def lights(tick):
        scenario = Scenario(robot={"turn": 3}, rules=ENDLESS | {"tick": tick, "max_ticks": 300})
        return Simulator(scenario, 1).play("braitenberg", np.arange(40)).own["lights"].mean()

    assert lights(tick) > 0.8 * lights(0.1)
