import math

import numba
import numpy as np
import pymunk
import pytest

from neatarena.agents import geometry
from neatarena.agents.geometry.walls import in_sight, ray_to_walls, wall_distance
from neatarena.neat.jit.simd import filled
from neatarena.simulator import Scenario
from neatarena.simulator.spaces import build_space

ALL = pymunk.ShapeFilter()


@numba.njit
def measure(walls, x, y, cos, sin, dx, dy):
    x, y = filled(x), filled(y)
    run = ray_to_walls(walls, x, y, filled(cos), filled(sin), math.inf, x == x)
    seen = in_sight(walls, x, y, filled(dx), filled(dy), x == x)
    return wall_distance(walls, x, y, x == x)[3], run[2], not seen[1]


@pytest.mark.parametrize("count", [0, 1, 4, 9])
def test_distances_rays_and_shadows_match_pymunks_queries(count):
    random = np.random.default_rng(count)
    walls = [*random.uniform(0, 7, (count, 4)).tolist(), *[[2, 1, 2, 4]] * (count == 9)]
    scenario = Scenario(arena={"walls": walls, "wall_thickness": 0.2})
    space = build_space(scenario, seats=0).space
    hidden = differences = 0
    for x, y, light_x, light_y, angle in random.uniform(0, 7, (600, 5)).tolist():
        nearest = space.point_query_nearest((x, y), 99, ALL).distance
        angle = round(angle) * math.pi / 2 if light_x < 1 else angle
        cos, sin = math.cos(angle), math.sin(angle)
        clearance, run, shadow = measure(scenario.walls, x, y, cos, sin, light_x - x, light_y - y)
        assert clearance == geometry.clearance(scenario.walls, x, y) == pytest.approx(nearest, abs=1e-9)
        if nearest <= 0:
            continue
        hit = space.segment_query_first((x, y), (x + 20 * cos, y + 20 * sin), 0, ALL)
        assert run < 20 * hit.alpha + 1e-7
        assert space.point_query_nearest((x + run * cos, y + run * sin), 1, ALL).distance == pytest.approx(0, abs=1e-9)
        blocked = space.segment_query_first((x, y), (light_x, light_y), 0, ALL) is not None
        assert shadow or not blocked
        hidden += blocked
        differences += run < 20 * hit.alpha - 1e-7 or shadow != blocked
    assert (hidden > 0) == (count > 0)
    # pymunk's ray query misses a rare wall, on whose surface its own point query finds our ray's end.
    assert differences <= 4
