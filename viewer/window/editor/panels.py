"""The tabs of settings beside the picture. Each function fills a form."""

import math
from functools import partial

from ....agents.sensors import SENSOR_MODELS
from ....arenas.shapes import Shape
from ....lab import Problem
from ....lab.problems.settings import Fitness, Weight, term_names
from ....neat import plugins
from ....neat.pruning.schedules import PruningSettings
from ....neat.sections import Section
from ....neat.settings import CLASSIC_PRUNING_KEYS, CLASSIC_SECTIONS
from ...control.editing import Editing
from ...graphics import theme
from ...model.editing import world_edits
from ...model.editing.surgery import sensor_labels
from ...model.editing.world_edits import SHAPES, Thing
from ...widgets.action import Action
from ...widgets.form import Form, setting_of
from ..explanations import about
from .robot_view import RobotView
from .world_tools import WorldTools
from .world_view import WorldView

_RUN_FIRST = ("seed", "population", "generations", "stop_when_solved", "algorithm")
_ELSEWHERE = (
    "arena",
    "robot",
    "rival_robot",
    "rules",
    "fitness",
    "rival_fitness",
    "problem",
    "preset",
    "ancestor",
    "changes",
    "custom_fitness",
)
_SENSOR_SHORTHANDS = ("kind", "ring", "fan", "spread", "angles")
_AIM_TERMS = {"goal": "goal_distance", "laps": "lap_progress", "pucks": "puck_progress"}
_COSTS = ("stalls", "forced_stalls", "collisions", "poison", "goal_distance", "goal_time", "spinning", "idle")
"""Terms of which less is better, so that they start with a negative weight."""
_NO_SCORES = ("status", "result", "heading", "forced_stalls")
"""Fields of an outcome that a config may weigh, but that would only puzzle a beginner."""


class _Term(Section):
    weight: Weight


def fill_world(form: Form, editing: Editing, tools: WorldTools, view: WorldView) -> None:
    draft, arena = editing.draft, editing.draft.arena
    if thing := tools.selected:
        return _fill_thing(form, editing, tools, view, thing)
    form.heading("Arena")
    if len(draft.layouts) > 1 or draft.data["arena"].get("test_variants"):
        count, rest = len(draft.layouts), "The dice show the next, and an edit changes only this one."
        form.note(f"This is arena {draft.trial % count + 1} of {count}. {rest}")
        form.buttons(Action("Keep only this arena", "", lambda: editing.change(draft.with_only(arena))))
    of_map = ["map_solid"] if arena.map or arena.map_solid == "light" else []
    form.section(("arena",), arena, only=("size", "wall_thickness", *of_map))
    if arena.map:
        form.buttons(Action("Remove the map", "", editing.remove_map))
    else:
        form.note("Drop a picture on the window to use it as a map. Its dark parts become solid.")
    form.heading("In this world")
    for each in world_edits.groups(arena):
        action = Action(world_edits.describe(each, arena), "", partial(tools.select, each), "tune")
        form.controls.button(
            form.canvas,
            form.next_row(),
            action._replace(name=f"Settings of {'.'.join(map(str, each.key[1:]))}"),
            action.name,
        )

    def add_lights() -> None:
        editing.change(draft.appended(("arena", "more_lights"), {"count": 5, "colour": "red"}))
        tools.select(Thing(("arena", "more_lights", len(arena.more_lights))))

    form.buttons(
        Action("Add a group of lights", "", add_lights, "add", about="A group has its own colour, energy and speed.")
    )


def _fill_thing(form: Form, editing: Editing, tools: WorldTools, view: WorldView, thing: Thing) -> None:
    draft, arena = editing.draft, editing.draft.arena
    settings, is_random = thing.settings(arena), world_edits.is_random(thing, arena)
    form.heading(world_edits.describe(thing, arena))
    form.buttons(
        Action("Back", "", partial(tools.select, None), "chevron_left"), Action("Remove", "", tools.delete, "delete")
    )
    if thing.kind == "walls":
        return form.note(f"It is {math.dist(settings[:2], settings[2:]):.3g} m long. Drag an end to stretch it.")
    places = [
        [each.x, each.y, math.degrees(each.angle) % 360] for each in view.random_things if each.thing.key == thing.key
    ]

    def switch() -> None:
        editing.change(world_edits.pinned(draft, thing, places) if is_random else world_edits.scattered(draft, thing))
        tools.select(Thing(thing.key))

    form.buttons(
        Action(
            "Fixed",
            "",
            switch if is_random else lambda: None,
            "push_pin",
            not is_random or bool(places),
            not is_random,
            "The same place in every trial.",
        ),
        Action(
            "Random",
            "",
            (lambda: None) if is_random else switch,
            "casino",
            active=is_random,
            about="A new place in every trial.",
        ),
    )
    unused = ("shift", "swivel") if is_random else ("count", "within", "gap", "margin", "mirrored")
    if thing.kind in SHAPES:
        unused += tuple(name for name in ("circle", "box") if getattr(settings, name) is None)
        if thing.kind == "zones" and settings.kind not in ("charger", "hazard"):
            unused += ("energy",)
    own = [name for name in type(settings).model_fields if name not in Shape.model_fields]
    form.section(thing.key, settings, only=(*own, *Shape.model_fields) if thing.kind in SHAPES else (), without=unused)


def fill_robot(form: Form, editing: Editing, view: RobotView) -> None:
    robots = editing.draft.robots
    if len(robots) > 1:
        form.buttons(
            *(
                Action(
                    key.replace("_", " ").capitalize(), "", partial(setattr, view, "key", key), active=key == view.key
                )
                for key in robots
            )
        )
    robot, sensor = view.robot, view.robot.sensors[view.selected]
    labels = sensor_labels(robot.sensors)
    form.heading("Sensors")
    kinds = [
        Action(kind.replace("_", " "), "", partial(view.add, kind), about=_about_sensor(kind))
        for kind in plugins.names("sensor")
    ]
    form.buttons(Action("Add a sensor", "", lambda: None, "add", choices=kinds))
    for at, label in enumerate(labels):
        action = Action(f"Sensor {at + 1}", "", partial(view.select, at), "sensors", active=at == view.selected)
        form.controls.button(form.canvas, form.next_row(), action, f"{at + 1}   {label}")
        if at == view.selected:
            form.section((view.key, "sensors", at), sensor, without=_SENSOR_SHORTHANDS)
            mirror = Action(
                "Mirror",
                "",
                view.mirror,
                "swap_horiz",
                bool(getattr(sensor, "angle", 0)),
                about="Add the same on the other side.",
            )
            form.buttons(mirror, Action("Remove", "", view.delete, "delete"))
    form.heading("Body")
    form.section((view.key,), robot, without=("sensors",))


def _about_sensor(kind: str) -> str:
    return (
        " ".join((SENSOR_MODELS[kind].__doc__ or "").replace("`", "").split())
        if kind in SENSOR_MODELS
        else "A plug-in."
    )


def fill_rules(form: Form, editing: Editing) -> None:
    form.heading("Rules")
    scenario = editing.config.task.scenario
    assert scenario
    form.section(("rules",), scenario.rules, editing.draft.data["rules"])


def fill_fitness(form: Form, editing: Editing) -> None:
    task = editing.config.task
    form.note(about("Fitness"))
    _fill_fitness(form, editing, "fitness", task)
    if editing.draft.data.get("rival_fitness"):
        _fill_fitness(form, editing, "rival_fitness", task.task_of(1))


def _fill_fitness(form: Form, editing: Editing, key: str, task: Problem) -> None:
    given = editing.draft.data[key]
    terms: dict[str, float] = given.get("terms", {})
    measure, side = given.get("measure", task.fitness.measure), task.side_names[0] if task.side_names else "fitness"
    form.heading(f"{side.capitalize()} = {task.fitness.formula}")
    if not terms:
        measures = setting_of(Fitness, "measure")._replace(choices=task.known_measures())
        form.row((key, "measure"), measures, measure, about)
        form.note(about(measure))
    for name, weight in terms.items():
        setting = setting_of(_Term, "weight")._replace(about=f"{about(name)} A weight of 0 removes it.")
        form.row((key, "terms", name), setting, weight)
    if task.scenario:
        # The first term joins the measure, which would otherwise be dropped without a word.
        kept = terms or ({measure: 1.0} if measure in term_names() else {})

        def add(name: str) -> None:
            editing.set((key, "terms"), kept | {name: -1.0 if name in _COSTS else 1.0})

        offered = [name for name in term_names() if name not in (*kept, *_NO_SCORES)]
        choices = [Action(name.replace("_", " "), "", partial(add, name), about=about(name)) for name in offered]
        label = "Add a term" if key == "fitness" else "Add a term for the rival"
        form.buttons(Action(label, "", lambda: None, "add", choices=choices, about="Fitness becomes a weighted sum."))
        if (useful := _AIM_TERMS.get(task.scenario.aim or "")) and not task.has_own_fitness:
            advice = f"Nothing rewards this world's {task.scenario.aim} yet. Try the term {useful.replace('_', ' ')}."
            form.note(advice, theme.ORANGE)
    unused = ["measure", "terms"]
    unused += ["draw", "light_bonus", "yardstick"] if task.populations == 1 else []
    unused += [] if task.scenario else ["goal", "goal_radius"]
    form.section((key,), task.fitness, given, without=unused)


def fill_run(form: Form, editing: Editing) -> None:
    config, given = editing.config, editing.draft.data
    hidden = (*CLASSIC_SECTIONS, *CLASSIC_PRUNING_KEYS) if config.algorithm == "auto" else ()
    form.heading("Run")
    form.section((), config, given, only=_RUN_FIRST)
    form.section(("selection",), config.selection, given.get("selection"), only=("objective",))
    hidden += ("objective", "diversity") if config.selection.objective == "fitness" else ("objective",)
    form.heading("Pruning")
    strategy = given["pruning"].get("strategy", config.pruning.strategy)
    form.row(("pruning", "strategy"), setting_of(PruningSettings, "strategy"), strategy, about)
    form.note(about(strategy))
    form.section(("pruning",), config.pruning, given["pruning"], without=("strategy", *hidden))
    form.section((), config, given, without=(*_RUN_FIRST, "pruning", *_ELSEWHERE, *hidden))
