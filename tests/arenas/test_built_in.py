"""The built-in arenas are what docs/tasks.md says."""

import shapely

from neatarena import lab, neat
from neatarena.arenas.floor import drivable_parts
from neatarena.simulator import Simulator


def test_a_car_that_steers_away_from_walls_laps_every_track_more_often_than_not():
    task = lab.load_config("track").task
    # Inputs 0 to 4 look from left to right. The outputs turn left, turn right and drive.
    nodes = [neat.Node(5, 0.0, "identity"), neat.Node(6, 0.0, "identity"), neat.Node(7, 1.4, "identity")]
    weights = {0: -1.5, 1: -3.0, 3: 3.0, 4: 1.5}
    links = [(source, target, sign * weights[source]) for source in weights for target, sign in ((5, 1), (6, -1))]
    links = [neat.Link(*link, innovation=number) for number, link in enumerate([*links, (2, 7, -1.0)])]
    car = task.brain(neat.Genome.build(5, 3, nodes, links))
    for tracks, count in ((task, 6), (task.for_testing(), 4)):
        laps = Simulator(tracks).play(car, range(20 * count)).own["success"]
        assert laps.reshape(20, count).mean(axis=0).min() > 0.5


def test_no_car_can_pass_beside_a_checkpoint():
    for _, track in lab.load_config("track").arena.keyed_layouts():
        [road], [checkpoints] = drivable_parts(track, 0.2), track.zones
        cut = road - shapely.MultiPoint(checkpoints.at).buffer(checkpoints.circle)
        assert sum(part.area > 0.1 for part in shapely.get_parts(cut)) == len(checkpoints.at)


def test_no_test_track_is_trained_on():
    assert len({layout.map for _, layout in lab.load_config("track").arena.keyed_layouts()}) == 10


def test_the_light_of_a_t_maze_is_on_the_side_of_its_goal_and_nothing_else_tells_them_apart():
    config = lab.load_config("t-maze")
    layouts = config.arena.layouts
    for left, right in zip(layouts[::2], layouts[1::2], strict=True):
        assert (left.size, left.obstacles, left.starts) == (right.size, right.obstacles, right.starts)
        for layout, side in ((left, -1), (right, 1)):
            [goal], middle = [zone for zone in layout.zones if zone.kind == "goal"], layout.starts.poses[0][0]
            assert side * (layout.lights.positions[0][0] - middle) > 0 and side * (goal.at[0][0] - middle) > 1
            assert [ticks - layout.lights.shown[1] for ticks in config.rules.hold] == [10, 30]
