import math

import numpy as np
import pytest
import shapely

from neatarena.arenas import Arena
from neatarena.arenas.checks import clearances
from neatarena.arenas.plan import Role, corners_of, filled_outlines, plan_of

SHAPES = [
    {"box": [2, 1], "at": [2, 2], "angle": 90},
    {"circle": 0.5, "at": [[5, 5], [5, 1]]},
    {"polygon": [[0, 5], [2, 7], [0, 7]]},
    {"circle": 0.1, "count": 3},
]


def test_solids_are_walls_then_circles_then_the_edges_inside_the_room():
    solids = plan_of(Arena(walls=[[4, 0, 4, 3]], obstacles=SHAPES)).solids
    assert solids[:3].tolist() == [[4, 0, 4, 3, 0.05], [5, 5, 5, 5, 0.5], [5, 1, 5, 1, 0.5]]
    lengths = sorted(math.dist(edge[:2], edge[2:4]) for edge in solids[3:])
    assert lengths == pytest.approx([1, 1, 2, 2, math.sqrt(8)])
    assert not solids[3:, 4].any()


def test_clearances_agree_with_shapely():
    arena, points = Arena(obstacles=SHAPES), np.random.default_rng(0).uniform(0, 7, (300, 2))
    discs = [shapely.Point(5, y).buffer(0.5, quad_segs=256) for y in (5, 1)]
    solid = shapely.union_all([shapely.box(1.5, 1, 2.5, 3), shapely.Polygon([[0, 5], [2, 7], [0, 7]]), *discs])
    expected = shapely.distance(solid | shapely.box(0, 0, 7, 7).exterior, shapely.points(points))
    found = clearances(arena, points)
    assert ((found < 0) == shapely.contains_xy(solid, *points.T)).all()
    assert np.maximum(found, 0) == pytest.approx(expected, abs=1e-4)
    drawn = shapely.union_all([shapely.Polygon(rings[0], rings[1:]) for rings in filled_outlines(arena)])
    assert drawn.hausdorff_distance(solid) < 0.002


def test_a_polygon_turns_about_its_place_and_is_stored_anticlockwise_about_its_centroid():
    plan = plan_of(Arena(pucks=[{"polygon": [[0, 0], [0, 3], [3, 0]], "at": [4, 1], "angle": 90}]))
    [puck] = plan.items
    assert (puck.x, puck.y, puck.radius) == pytest.approx((3, 2, math.sqrt(5)))
    corners = corners_of(plan, puck, puck.x, puck.y, puck.angle)
    assert shapely.Polygon(corners).hausdorff_distance(shapely.Polygon([[4, 1], [4, 4], [1, 1]])) < 1e-12
    assert shapely.LinearRing(plan.points).is_ccw


def test_items_have_a_row_for_each_copy():
    zones = [{"kind": "checkpoint", "circle": 1, "at": [[1, 1], [2, 2]]}, {"kind": "checkpoint", "box": [1, 1]}]
    pucks = [{"circle": 0.1, "within": [-1, 2, 3, 9]}, {"circle": 0.1, "at": [6, 3]}]
    items = plan_of(Arena(obstacles=SHAPES, zones=zones, pucks=pucks)).items
    assert items["role"].tolist() == [Role.CHECKPOINT] * 3 + [Role.OBSTACLE] * 3 + [Role.PUCK] * 2
    assert items["order"].tolist() == [0, 1, 2] + [-1] * 5
    assert items["scattered"].tolist() == [False, False, True, True, True, True, False, True]
    assert items[["left", "bottom", "right", "top"]][-1].tolist() == (0, 2, 3, 7)


def test_poison_and_lamps_are_not_food():
    arena = Arena(more_lights=[{"count": 2, "energy": -1}, {"count": 1, "edible": False}, {"count": 3, "energy": 0}])
    assert (arena.food, len(plan_of(arena).lights)) == (13, 16)
