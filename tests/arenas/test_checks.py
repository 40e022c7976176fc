import pytest

from neatarena import lab
from neatarena.simulator import Scenario

DOOR = "walls: [[3, 0, 3, 3], [3, {top}, 3, 7]], wall_thickness: 0, starts: {{poses: [[1, 1, 0]]}}"
GOAL = "zones: [{kind: goal, circle: 0.3, at: [6, 6]}]"
START = "starts: {poses: [[1, 1, 0]]}"


def load(arena, *others):
    return lab.load_config("light-seeking", [f"arena={{{arena}}}", *others])


@pytest.mark.parametrize(
    ("arena", "message"),
    [
        ("obstacles: [{at: [1, 1]}]", "obstacles.0: give just one of circle, box and polygon"),
        ("obstacles: [{circle: 1, at: [1, 1], count: 2}]", "obstacles.0.count: .* `at` fixes its place"),
        ("obstacles: [{circle: 1, at: [9, 1]}]", r"obstacles.0.at: \(9, 1\) is outside"),
        ("obstacles: [{polygon: [[0, 0], [1, 1], [1, 0], [0, 1]]}]", "obstacles.0.polygon: its sides cross"),
        ("obstacles: [{circle: 0.3, count: 60}]", "obstacles.0.count: there is no room to scatter 60"),
        ("obstacles: [{circle: 3.2}]", "obstacles.0: there is no free place"),
        ("obstacles: [{box: [9, 9], at: [3, 3]}]", "lights.margin: .* no room"),
        (f"obstacles: [{{box: [4, 4], at: [1, 1]}}], {START}", "starts.poses.0: .* inside a wall or an obstacle"),
        (f"obstacles: [{{circle: 0.5, at: [1.69, 1]}}], {START}", "starts.poses.0: .* inside a wall or an obstacle"),
        ("obstacles: [{box: [4, 4], at: [1, 1]}], lights: {positions: [[1, 1]]}", "lights.positions.0: .* inside"),
        ("pucks: [{polygon: [[1, 1], [3, 1], [2, 1.5], [2, 3]]}]", "pucks.0.polygon: a puck must be convex"),
        ("pucks: [{circle: 0.3, at: [0.2, 3]}]", "pucks.0: .* partly inside a wall"),
        ("pucks: [{box: [1, 1], at: [3, 3]}], walls: [[3, 0, 3, 4]], wall_thickness: 0", "pucks.0: .* partly inside"),
        ("pucks: [{circle: 0.3, at: [[2, 3], [2.5, 3]]}]", r"pucks.0: the puck at \(2.5, 3\) overlaps"),
        ("pucks: [{circle: 0.01, count: 300}]", "pucks: there are 300 in all, but the limit is 256"),
        (f"pucks: [{{box: [1, 1], at: [1.6, 1]}}], {START}", "starts.poses.0: .* overlaps pucks.0"),
        (f"zones: [{{kind: hazard, circle: 1, at: [1, 1]}}], {START}", "starts.poses.0: .* in the hazard"),
        ("zones: [{kind: goal, circle: 1, energy: 3}]", "zones.0.energy: only a charger or a hazard"),
        ("zones: [{kind: gaol, circle: 1}]", "zones.0.kind: 'gaol' is not a choice; did you mean"),
        (f"{GOAL}, {DOOR.format(top=3.39)}", "zones.0: .* cannot reach the goal .* no way to it is wide enough"),
        (f"{GOAL}, obstacles: [{{box: [1, 1], at: [6, 6]}}]", "zones.0: .* cannot reach the goal .* it is inside"),
        (f"{GOAL[:-1]}, {{kind: hazard, box: [1, 7], at: [3, 3.5]}}], {START}", "zones.0: .* crossing a hazard"),
        ("starts: {within: [3, 3, 1, 1]}", r"starts.within: should be \[left, bottom, right, top\]"),
        ("more_lights: [{within: [0, 0, 0.4, 7]}]", "more_lights.0.within: .* no room for the lights"),
        (f"{START}, rival_starts: {{poses: [[1, 1.3, 0]]}}", "rival_starts.poses.0: the two robots overlap"),
        (f"variants: [{{{GOAL}}}, {{}}]", "variants.1.zones: success is `goal`, which needs a goal"),
    ],
)
def test_a_bad_world_is_refused_with_its_cause(arena, message):
    with pytest.raises(lab.InputError, match=f"arena.{message}"):
        load(arena)


def test_a_door_is_judged_by_the_size_of_the_robot():
    arena = f"{GOAL}, {DOOR.format(top=3.41)}"
    assert load(arena).task.aim == "goal"
    with pytest.raises(lab.InputError, match=r"radius 0\.21 cannot reach the goal"):
        load(arena, "robot.radius=0.21")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("{hold: [30, 10]}", "hold: the smaller number should come first"),
        ("{hold: 50, max_ticks: 50}", "hold: the robots would be held for all"),
        ("{energy: {least_start: 30}}", "energy.least_start: it cannot be more than start"),
        ("{energy: {capacity: 10}}", "energy.capacity: it cannot be less than start"),
        ("{success: laps}", "success: success is `laps`, which needs checkpoints"),
    ],
)
def test_rules_that_contradict_each_other_are_refused(rules, message):
    with pytest.raises(lab.InputError, match=f"rules.{message}"):
        load("", f"rules={rules}")


def test_each_start_is_judged_by_the_size_of_its_own_robot():
    poses = [[0.25, 1, 0], [1, 1, 0]]
    assert Scenario(arena={"starts": {"poses": poses}}, rival_robot={"radius": 0.5}).arena.starts.poses
    with pytest.raises(ValueError, match=r"poses\.1: .* inside a wall"):
        Scenario(arena={"starts": {"poses": poses[::-1]}}, rival_robot={"radius": 0.5})


def test_a_team_needs_room_to_start():
    assert load("", "robot.count=64").robot.count == 64
    with pytest.raises(lab.InputError, match=r"arena\.starts: there is no room for 64 robots"):
        load("size: [4, 4]", "robot.count=64")


def test_a_predator_must_be_able_to_get_to_its_prey():
    arena = {"starts": {"poses": [[1, 1, 0]]}, "rival_starts": {"within": [5, 0, 7, 7]}}
    assert Scenario(arena=arena | {"walls": [[3, 0, 3, 6]]}, rules={"on_contact": "catch"}).aim == "catch"
    with pytest.raises(ValueError, match="could never catch"):
        Scenario(arena=arena | {"walls": [[3, 0, 3, 7]]}, rules={"on_contact": "catch"})
