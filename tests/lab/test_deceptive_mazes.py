import math

import numpy as np
import pytest
from shapely import LineString, MultiLineString, Point

from neatarena import lab


def path_by_lehmans_rules(arena, network):
    """The published rules, with shapely's geometry in place of the simulator. All of a move must be clear."""
    walls, goal = MultiLineString([(wall[:2], wall[2:]) for wall in arena.walls]), np.ravel(arena.zones[0].at)
    (x, y, heading), speed, turn = arena.starts.poses[0], 0.0, 0.0
    path = [(x, y)]
    while len(path) <= 400 and math.dist(path[-1], goal) >= 5:
        ranges = []
        for angle in np.radians(heading + np.array([-90, -45, 0, 45, 90, 180])):
            hits = LineString([(x, y), (x + 100 * math.cos(angle), y + 100 * math.sin(angle))]).intersection(walls)
            ranges.append(0 if hits.is_empty else 1 - hits.distance(Point(x, y)) / 100)
        quarter = (math.degrees(math.atan2(goal[1] - y, goal[0] - x)) - heading + 45) % 360 // 90
        faster, more_left = network(ranges + [float(quarter == each) for each in range(4)])
        speed, turn = np.clip([speed + faster / 2, turn + more_left / 2], -3, 3)
        moved = x + speed * math.cos(math.radians(heading)), y + speed * math.sin(math.radians(heading))
        x, y = moved if walls.distance(LineString([(x, y), moved])) >= 8 else (x, y)
        heading += turn
        path.append((x, y))
    return np.array(path)


@pytest.mark.parametrize("maze", ["medium-maze", "hard-maze"])
def test_the_champion_reaches_the_goal_on_the_path_that_the_published_rules_give(maze):
    champion, bout = lab.load_champion(maze), lab.matchup(maze).bout()
    path = [bout.robots[["x", "y"]][0].item()]
    while not bout.over:
        bout.step()
        path.append(bout.robots[["x", "y"]][0].item())
    assert np.array(path) == pytest.approx(
        path_by_lehmans_rules(champion.task.arena, champion.genome.network()), abs=0.01
    )
    assert bout.outcomes["goal_reached"] and champion.genome.link_count <= 12


def test_novelty_solves_the_hard_maze_where_going_by_fitness_ends_in_the_dead_end(tmp_path):
    novel = lab.evolve("hard-maze", seed=102, generations=120, workers=1, out=tmp_path / "novel")
    assert novel.solved and lab.minimize(novel.champion, workers=1).after.solved
    for key, value in {"selection.objective": "fitness", "diversity.fitness_weight": 1}.items():
        fit = lab.evolve(
            "hard-maze", {key: value}, seed=102, generations=novel.generations, workers=1, out=tmp_path / key
        )
        assert not fit.solved
