from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from neatarena import lab
from neatarena.agents.sensors import SENSOR_MODELS
from neatarena.arenas import Rules
from neatarena.lab import catalogue
from neatarena.viewer.model.editing.task_draft import TaskDraft, fitted
from neatarena.viewer.widgets.form import setting_of


@pytest.fixture
def editing(window):
    def edit(make=TaskDraft.blank):
        user = window()
        user.app.edit("world", make)
        return user.settle()

    return edit


@pytest.fixture
def user(editing):
    return editing()


def test_each_tool_adds_its_thing_on_the_grid_and_the_saved_task_has_them_all(user):
    at = user.place
    user.drag(at(1.05, 2.95), at(3.1, 3))
    user.click("Box")
    user.drag(at(5, 5), at(6, 5.5))
    user.click("Circle")
    user.drag(at(1, 6), at(1.5, 6))
    user.click("Polygon", at(3, 5), at(4, 5), at(3, 6), at(3, 5), "Light", at(2, 2), "Puck", at(4, 2), "Zone", at(6, 1))
    user.click("arena.zones.0.kind", "depot", "Start")
    user.drag(at(1, 1), at(1, 2))
    user.press("Ctrl+S")
    arena = lab.load_config("world-1.yaml").task.arena
    assert arena == user.draft.arena and arena.walls == ((1, 3, 3, 3),)
    box, circle, polygon = arena.obstacles
    assert (box.box, box.at, circle.circle, polygon.polygon) == (
        (1, 0.5),
        ((5.5, 5.25),),
        0.5,
        ((3, 5), (4, 5), (3, 6)),
    )
    assert (arena.more_lights[0].positions, arena.pucks[0].at, arena.zones[0].kind) == (((2, 2),), ((4, 2),), "depot")
    assert arena.starts.poses == ((1, 1, 90),)


def test_things_are_moved_stretched_and_erased_with_undo_and_redo(user):
    at = user.place
    user.drag(at(1, 3), at(3, 3))
    user.click("Select")
    user.drag(at(2, 3), at(2, 4))
    user.drag(at(3, 4), at(5, 5))
    assert user.draft.arena.walls == ((1, 4, 5, 5),)
    user.click("Erase", at(3, 4.5))
    assert user.draft.arena.walls == ()
    user.click("Undo", "Undo")
    assert user.draft.arena.walls == ((1, 4, 3, 4),)
    user.click("Redo", "Snap to the grid", "Wall")
    user.drag(at(1.1, 1.1), at(2.1, 1.1))
    assert user.draft.arena.walls[1] == pytest.approx((1.1, 1.1, 2.1, 1.1), abs=0.02)
    assert not user.screen.editing.later


def test_random_lights_are_fixed_where_they_lie_and_a_shape_is_scattered(user):
    shown = user.screen.editing.sample.moment(0).lights
    user.click("Settings of lights", "Fixed")
    assert user.draft.arena.lights.positions == tuple(pytest.approx(light, abs=1e-3) for light in shown)
    user.click("Circle", user.place(0.5, 0.5), "Random", "Raise arena.obstacles.0.count")
    assert user.draft.arena.obstacles[0].model_dump() == {"circle": 0.3, "count": 2}


def test_a_dropped_picture_becomes_the_map_and_a_bad_one_gets_a_notice(window):
    picture = Image.new("L", (40, 20), 255)
    picture.paste(0, (0, 0, 10, 20))
    picture.save("left.png")
    Path("bad.png").write_text("no picture")
    user = window()
    user.app.show_gallery()
    user.drop("left.png")
    assert user.draft.arena.size == (7, 3.5)
    assert all(x > 7 / 4 for x, _ in user.screen.editing.sample.moment(0).lights)
    user.drop("bad.png")
    assert "not a picture" in user.notice and user.draft.arena.map


def test_a_world_that_cannot_be_evolved_says_why_and_is_still_kept(user):
    user.click("Start", user.place(3, 3), "Wall")
    user.drag(user.place(2, 3), user.place(4, 3))
    assert "starts.poses" in user.screen.editing.fault
    user.click("Evolve here", "Gallery")
    assert not list(Path("runs").glob("*/"))
    user.wait_until(lambda: "Open " + str(Path("runs/world-1.yaml")) in user.app.controls.hit_areas).press("1")
    assert user.draft.arena.walls == ((2, 3, 4, 3),) and user.screen.editing.fault


def test_a_setting_is_checked_by_its_own_model(user):
    user.click("Rules tab", "Raise rules.max_ticks", "rules.on_stall", "out")
    user.type("rules.tick", "0,05")
    user.type("rules.reach", "-1")
    assert user.notice == "reach: it should be greater than or equal to 0.001"
    rules = user.draft.config().task.rules
    assert (rules.max_ticks, rules.on_stall, rules.tick, rules.reach) == (450, "out", 0.05, 0.3)
    plain = [name for name in Rules.model_fields if name != "energy"]
    assert all(f"rules.{name}" in user.app.controls.hit_areas for name in plain)
    assert "most ticks that a bout can last" in user.app.controls.hit_areas["about rules.max_ticks"].tip[1]


@pytest.mark.parametrize(("value", "lower", "higher"), [(100, 95, 150), (7, 6, 8), (1, 1, 2), (110, 100, 150)])
def test_a_step_goes_to_the_next_round_number(value, lower, higher):
    setting = setting_of(Rules, "max_ticks")
    assert (setting.stepped(value, -1), setting.stepped(value, 1)) == (lower, higher)


def test_a_term_joins_the_measure_and_a_weight_of_zero_removes_it(user):
    user.click("Fitness tab", "Add a term", "collisions")
    assert user.draft.config().fitness.weights == {"share": 1, "collisions": -1}
    user.type("fitness.terms.collisions", "0")
    assert user.draft.config().fitness.weights == {"share": 1}


def test_every_kind_of_sensor_is_added_and_a_reach_is_dragged(user):
    user.click("Robot tab")
    for kind in SENSOR_MODELS:
        user.click("Add a sensor", kind.replace("_", " "))
        assert user.draft.robots["robot"].sensors[-1].kind == kind
        user.press("Delete")
    (x, y), rim = user.screen.robot.centre, user.screen.robot.rim
    user.click("sensor 2", (x, y + rim))
    end = user.hit_area("reach")
    user.drag(end, (x, (end[1] + y + rim) / 2))
    behind = user.draft.robots["robot"].sensors[3]
    assert (behind.kind, abs(behind.angle), behind.range) == ("wall_warning", 180, pytest.approx(0.25, abs=0.011))


def test_a_brain_keeps_its_links_when_sensors_are_added_moved_and_removed(seeker):
    champion = lab.load_champion(seeker)
    sensors = [
        {"kind": "range"},
        {"kind": "wall_warning", "angle": 5},
        {"kind": "energy"},
        {"kind": "light", "angle": -40},
    ]
    genome = fitted(champion, lab.load_config("light-seeking", {"robot.sensors": sensors})).genome
    assert genome.predict([[9, 0.2, 9, 0.3]]) == pytest.approx(champion.genome.predict([[0, 0.3, 0.2]]))


def test_a_wall_drawn_in_a_bout_goes_into_the_editor_and_evolution_goes_on_from_the_brain(replaying, seeker):
    user = replaying(seeker)
    user.press("3")
    user.drag(user.place(0.3, 0.1), user.place(2, 0.1))
    (wall,) = user.recording.moment(0).walls
    user.click("Edit")
    assert user.draft.arena.walls == (pytest.approx(wall, abs=1e-3),)
    started = []
    user.app.evolve = lambda title, create: started.append(create)
    user.click("Evolve here", "Evolve from the brain on show")
    with started[0](workers=1) as run:
        assert run.store.config.task.arena == user.draft.arena
        assert run.store.config.ancestor.built == lab.load_champion(seeker).genome


def test_any_setting_can_be_raced_against_its_earlier_value(user):
    raced = []
    user.app.race = lambda title, contenders: raced.extend(contenders)
    user.click("Run tab", "selection.objective", "novelty")
    assert user.draft.config().selection.objective == "novelty"
    user.click("Raise population", "Raise population", "Race", "Race the last change")
    assert [each.population for each in raced] == [100, 200] and raced[0].seed == raced[1].seed is not None


@pytest.mark.parametrize("preset", catalogue.presets())
def test_every_preset_goes_through_the_editor_unchanged(editing, preset):
    config = lab.load_config(preset)
    user = editing(partial(TaskDraft.of, config))
    user.press(*["Tab"] * 5, "Ctrl+S")
    assert not user.screen.editing.fault
    assert lab.load_config("world-1.yaml").as_data() == config.as_data() | {"preset": None}


def test_removing_a_map_forgets_that_its_light_parts_were_solid(editing):
    arena = {"map": "POLYGON ((0 0, 0.9 0, 0.9 1, 0 1, 0 0))", "map_solid": "light"}
    user = editing(lambda: TaskDraft.of(lab.load_config("light-seeking", {"arena": arena})))
    user.click("Remove the map")
    assert (user.draft.arena.map, user.draft.arena.map_solid, user.screen.editing.fault) == (None, "dark", "")


def test_a_rival_has_its_own_size_and_lights_that_show_later_are_drawn(editing):
    settings = {
        "arena.lights": {"count": 3, "shown": [5, 30], "within": [1, 4, 3, 6]},
        "problem": "contest",
        "rival_robot.radius": 0.4,
    }
    user = editing(lambda: TaskDraft.of(lab.load_config("light-seeking", settings)))
    drawn = user.screen.world.random_things
    assert [each.radius for each in drawn if each.thing.kind == "starts"] == pytest.approx([0.2, 0.4])
    assert [1 <= each.x <= 3 and 4 <= each.y <= 6 for each in drawn if each.thing.kind == "lights"] == [True] * 3
