import re

import pytest
from matplotlib.patches import Circle, PathPatch, Polygon

from neatarena import lab
from neatarena.lab.reports import arena_figures

WORLD = {
    "arena": {
        "obstacles": [{"box": [1, 1], "at": [5, 5]}, {"circle": 0.2, "count": 1, "within": [4, 2.9, 6, 3.1]}],
        "pucks": [{"circle": 0.2, "at": [2, 1]}],
        "zones": [{"kind": "depot", "box": [1, 1], "at": [4, 1]}, {"kind": "hazard", "circle": 0.5, "at": [1, 6]}],
        "lights": {"positions": [[2, 2], [6, 6]]},
        "more_lights": [{"positions": [[3, 6]], "colour": "red", "energy": -1}],
        "starts": {"poses": [[1, 1, 0], [1, 2, 0]]},
    },
    "robot": {"count": 2},
    "rules": {"max_ticks": 40, "on_stall": "bump"},
}


def test_a_picture_shows_each_part_of_a_world_where_it_is():
    lab.driver(lambda readings: [[1, 1]] * len(readings), name="straight")
    match = lab.matchup("straight", lab.load_config("light-seeking", WORLD))
    (axes,) = arena_figures.paths.__wrapped__(bout := match.bout()).axes

    def centres(kind):
        patches = [each for each in axes.patches if type(each) is kind]
        return [
            each.get_patch_transform().transform_path(each.get_path()).get_extents().get_points().mean(0)
            for each in patches
        ]

    depot, hazard, scattered, puck_at_first, puck_at_last = (each.tolist() for each in centres(Polygon))
    assert depot + hazard + puck_at_first == pytest.approx([4, 1, 1, 6, 2, 1])
    assert scattered[1] == pytest.approx(3, abs=0.1) and puck_at_last == pytest.approx([3.5, 1], abs=0.11)
    assert [each.tolist() for each in centres(PathPatch)] == [[5, 5]]
    assert [each[0] for each in centres(Circle)] == pytest.approx(bout.robots["x"].tolist())
    lights = {tuple(line.get_xydata()[0]): (line.get_marker(), line.get_mfc() == "white") for line in axes.lines[:3]}
    assert lights == {(2, 2): ("o", True), (6, 6): ("o", False), (3, 6): ("X", False)}
    assert axes.get_title("left") + axes.get_title() == "Pucks delivered: 100%"
    named = re.findall("poison|Pucks|hazard|depot|goal|charger|star ", arena_figures.key_to(match.task.scenario))
    assert named == ["poison", "Pucks", "hazard", "depot"]
