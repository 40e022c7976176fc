"""Random worlds with every kind of part, and their solid things as shapely sees them."""

import math

import numpy as np
import shapely

from neatarena import neat
from neatarena.agents import Brain
from neatarena.arenas.plan import Role, corners_of, plan_of
from neatarena.simulator import Scenario

ENDLESS = {"on_stall": "bump", "energy": {"per_tick": 0}}
TRIANGLE = np.array([(0, 0), (2, 0), (0.5, 1.5)])
ELL = np.array([(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)])


def random_world(random, robots, boxes, walls=30):
    """Short walls, fixed and scattered shapes, pucks and two unequal teams, in units from centimetres to 100 metres."""
    r = 10 ** random.uniform(-1.5, 2)
    size = r * (14 + 2.5 * math.sqrt(robots + walls)) * random.uniform(0.9, 1.2, 2)
    ends = random.uniform(0, size, (walls, 2))
    tick = 10 ** random.uniform(-2, 0)
    pucks = [{"circle": r * random.uniform(0.3, 1.5), "count": 6, "mass": 10 ** random.uniform(-1.5, 0.5)}]
    if boxes:
        pucks += [{"box": r * random.uniform(1, 3, 2), "count": 3, "mass": random.uniform(0.1, 2)}]
        pucks += [{"polygon": TRIANGLE * r * 1.5, "count": 2}]
    obstacles = [{"circle": r}, {"box": (r, 3 * r)}, {"polygon": ELL * r}]
    sensors = [{"kind": "range", "ring": 3, "range": 6 * r, "angle": random.uniform(0, 90)}]
    sensors += [{"kind": kind, "view": 200, "range": 8 * r} for kind in ("puck", "teammate", "rival")]
    speed = r * 10 ** random.uniform(-0.7, 0.4) / tick
    return Scenario(
        arena={
            "size": size,
            "walls": np.hstack([ends, np.clip(ends + random.normal(0, 1.2 * r, ends.shape), r / 9, size - r / 9)]),
            "wall_thickness": random.choice([0, r / 5]),
            "obstacles": [shape | {"count": 1, "gap": r / 4} for shape in obstacles]
            + [shape | {"at": random.uniform(0, size).tolist(), "angle": random.uniform(0, 90)} for shape in obstacles],
            "pucks": [puck | {"gap": r / 10} for puck in pucks],
            "lights": {"count": 3, "margin": r, "speed": speed / 2, "respawn": 5},
            "starts": {"margin": 0},
        },
        robot={"radius": r, "speed": speed, "turn": min(0.5 / tick, 100), "count": robots // 2, "sensors": sensors},
        rival_robot={"radius": 0.7 * r, "speed": 0.8 * speed, "motor_noise": 0.1},
        rules=ENDLESS | {"tick": tick, "max_ticks": 80, "reach": 1.5 * r},
    )


def random_brains(robot, count=2, seed=0):
    """Networks that mostly drive forwards."""
    settings = neat.Settings(population=count, network={"output_activation": "tanh"})
    genomes = neat.Population(len(robot.sensors), len(robot.output_names), settings, seed=seed).ask()
    rushing = [
        each.with_parameters(each.parameters + (np.arange(len(each.parameters)) >= each.link_count)) for each in genomes
    ]
    return [Brain(genome, robot.sensors) for genome in rushing]


def shapes_of(bout, role):
    """Each item as a shapely geometry and a radius round it, so that circles are exact."""
    plan = plan_of(bout.arena)
    return [
        (shapely.Polygon(corners_of(plan, item, *pose)), 0.0)
        if item.corners
        else (shapely.Point(pose[:2]), item.radius)
        for item, pose in zip(plan.items, bout.items, strict=True)
        if item.role == role and not np.isnan(pose).any()
    ]


def immovable(bout):
    """The outer walls, the fixed solids and the scattered obstacles, in the same form."""
    solids = [(shapely.LineString([row[:2], row[2:4]]), row[4]) for row in plan_of(bout.arena).solids.tolist()]
    return [(shapely.box(0, 0, *bout.arena.size).exterior, 0.0), *solids, *shapes_of(bout, Role.OBSTACLE)]


def movable(bout):
    """The robots and then the pucks."""
    radii = [bout.scenario.robot_of(side).radius for side in bout.sides]
    return [*zip(shapely.points(bout.robots[["x", "y"]].tolist()), radii, strict=True), *shapes_of(bout, Role.PUCK)]


def gaps(first, second):
    """From edge to edge, in the shape (first, second)."""
    (shapes, radii), (others, other_radii) = zip(*first, strict=True), zip(*second, strict=True)
    return shapely.distance(np.array(shapes)[:, None], np.array(others)) - np.add.outer(radii, other_radii)


def first_hit(things, start, angle, most):
    """How far a ray runs, found by moving on as far as the nearest thing is away until something is touched."""
    shapes, radii = map(np.array, zip(*things, strict=True))
    way = np.array([math.cos(angle), math.sin(angle)])
    ray = shapely.LineString([start, start + most * way])
    met = shapely.distance(shapes, ray) <= radii
    runs = [most]
    for shape, radius in zip(shapes[met], radii[met], strict=True):
        solid = shape.buffer(radius, quad_segs=256) if radius else shape
        runs.append(shapely.distance(shapely.Point(start), ray.intersection(solid)))
    return np.nanmin(runs)
