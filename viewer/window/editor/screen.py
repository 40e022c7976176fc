"""The task editor: a picture of the world or the robot, with tools on its left and settings on its right."""

from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import ClassVar, Literal, get_args

from pygame import FRect

from ....lab import Champion
from ....lab.io.folder import RUNS
from ...control.editing import Editing, is_picture
from ...drawing.gallery_preview import draw_preview
from ...drawing.painter import GAP
from ...graphics import theme
from ...graphics.canvas import Canvas
from ...model.editing.task_draft import fitted
from ...model.race import Contenders, pruning_against_none, ready_to_race
from ...widgets.action import Action
from ...widgets.controls import BUTTON, Controls, HitArea, Scroll
from ...widgets.form import Form
from ..screen import HEADER, Navigator, Screen
from . import panels, robot_view
from .world_tools import TOOLS, Tool, WorldTools
from .world_view import WorldView

Tab = Literal["World", "Robot", "Rules", "Fitness", "Run"]
_SIDE_WIDTH, _STATUS = 340, 46


class Editor(Screen):
    """`brain` is the champion that was on show, from which evolution may go on."""

    mouse: ClassVar[Mapping[str, str]] = {
        "Wheel": "Zoom, or scroll the settings",
        "Right-drag": "Pan",
        "Hover": "Read what a setting means",
        "Drop": "Use a picture as the map",
    }

    def __init__(self, editing: Editing, controls: Controls, navigator: Navigator, brain: Champion | None) -> None:
        self.editing, self._controls, self._navigator, self._brain = editing, controls, navigator, brain
        self._tabs: tuple[Tab, ...] = get_args(Tab) if editing.draft.has_arena else ("Fitness", "Run")
        self.tab: Tab = self._tabs[0]
        self.tools, self.robot = WorldTools(editing), robot_view.RobotView(editing, controls)
        self.world = WorldView(editing, self.tools)
        self._scrolls = {tab: Scroll() for tab in self._tabs}

    def actions(self) -> dict[str, list[Action]]:
        editing, tools, sound = self.editing, self.tools, not self.editing.fault
        in_world = editing.draft.has_arena and self.tab != "Robot"
        delete = self.robot.delete if self.tab == "Robot" else tools.delete
        return {
            "Tools": [
                Action(name, key, partial(self._choose_tool, tool), icon, in_world, tool == tools.tool, hint)
                for tool, (name, key, icon, hint) in TOOLS.items()
            ],
            "Editing": [
                Action("Undo", "Ctrl+Z", editing.undo, "undo", bool(editing.earlier)),
                Action("Redo", "Ctrl+Y", editing.redo, "redo", bool(editing.later)),
                Action(
                    "Snap to the grid",
                    "G",
                    partial(setattr, tools, "snapping", not tools.snapping),
                    "grid_on",
                    in_world,
                    tools.snapping,
                ),
                Action(
                    "Another trial",
                    "N",
                    editing.next_trial,
                    "casino",
                    in_world,
                    about="See other places for what is random.",
                ),
                Action("Fit the arena", "0", tools.camera.fit, "fit_screen", in_world),
                Action("Remove what is selected", "Delete", delete, enabled=editing.draft.has_arena),
                Action("Next tab", "Tab", self._next_tab),
            ],
            "Task": [
                Action("Evolve afresh", "Enter", self._evolve, enabled=sound, about="Start from random brains."),
                Action(
                    "Evolve from the brain on show",
                    "B",
                    partial(self._evolve, self._brain),
                    enabled=sound and bool(self._brain),
                    about="Start from the brain that you were watching.",
                ),
                Action(
                    "Race pruning against none",
                    "Q",
                    self._race_pruning,
                    enabled=sound,
                    about="Two runs of this task on the same seed.",
                ),
                Action(
                    "Race the last change",
                    "L",
                    self._race_last_change,
                    enabled=sound and bool(editing.earlier),
                    about="Two runs on the same seed: one without your last change, and one with it.",
                ),
                Action("Save", "Ctrl+S", editing.save, "save_alt", about="Save the whole task as a config file."),
            ],
        }

    def _choose_tool(self, tool: Tool) -> None:
        self.tab = "World"
        self.tools.choose(tool)

    def _next_tab(self) -> None:
        self.tab = self._tabs[(self._tabs.index(self.tab) + 1) % len(self._tabs)]

    def _evolve(self, brain: Champion | None = None) -> None:
        config = self.editing.draft.config()
        ancestor, self.editing.kept = brain and fitted(brain, config), self.editing.draft
        self._navigator.evolve_config(self.editing.title, config, ancestor)

    def _race_pruning(self) -> None:
        self._race(pruning_against_none(self.editing.draft.config()))

    def _race_last_change(self) -> None:
        self._race((self.editing.earlier[-1].config(), self.editing.draft.config()))

    def _race(self, contenders: Contenders) -> None:
        contenders, self.editing.kept = ready_to_race(*contenders), self.editing.draft
        self._navigator.race(self.editing.title, contenders)

    def takes_file(self, path: Path) -> bool:
        if takes := is_picture(path) and self.editing.draft.has_arena:
            self.tab = "World"
            self.editing.use_map(path)
        return takes

    def update(self, seconds: float, held: Collection[str]) -> None:
        """Time stands still here."""

    def close(self) -> None:
        if self.editing.has_unsaved_changes:
            self.editing.save(RUNS)

    def draw(self, canvas: Canvas, header: FRect, groups: Mapping[str, list[Action]]) -> FRect:
        area = FRect(GAP, HEADER, canvas.area.width - 2 * GAP, canvas.area.height - HEADER - GAP)
        toolbar = FRect(area.topleft, (BUTTON + 12, area.height))
        side = FRect(area.right - _SIDE_WIDTH, area.top, _SIDE_WIDTH, area.height)
        body = FRect(toolbar.right + GAP, area.top, side.left - toolbar.right - 2 * GAP, area.height)
        self._controls.toolbar(canvas, toolbar, [groups["Tools"], groups["Editing"][:2], groups["Editing"][2:5]])
        self._draw_picture(canvas, body)
        self._draw_settings(canvas, side)
        self._draw_header(canvas, header, groups["Task"])
        return FRect(body.topleft, (body.width, body.height - _STATUS))

    def _draw_header(self, canvas: Canvas, rect: FRect, actions: list[Action]) -> None:
        afresh, from_brain, *races, save = actions
        evolve = afresh._replace(name="Evolve here", icon="play_arrow")
        if self._brain:
            evolve = evolve._replace(key="", about="", choices=[afresh, from_brain])
        race = Action("Race", "", lambda: None, "sports_score", afresh.enabled, choices=races)
        left = self._controls.button_row(canvas, rect, [evolve, race, save], strong=evolve.name)
        title = canvas.text(self.editing.title, rect.midleft, size=17, bold=True, widest=0.6 * (left - rect.left))
        canvas.text(
            "editing, with time stopped",
            (title.right + 14, rect.centery + 1),
            theme.MUTED,
            widest=left - title.right - 24,
        )

    def _draw_picture(self, canvas: Canvas, rect: FRect) -> None:
        canvas.fill(rect, theme.PANEL, 10)
        field, controls = FRect(rect.left + 4, rect.top + 4, rect.width - 8, rect.height - _STATUS - 4), self._controls
        if not self.editing.draft.has_arena:
            draw_preview(canvas, FRect(field.center, (0, 0)).inflate(260, 260), self.editing.config.task)
            hint = "This task has no arena."
        elif self.tab == "Robot":
            self.robot.draw(canvas, field)
            hint = robot_view.HINT
        else:
            self.world.draw(canvas, field, controls.pointer_in("world"))
            controls.hit_areas["world"] = self.tools.hit_area(self.world.viewport, self.world.random_thing_at)
            hint = TOOLS[self.tools.tool][3] + (
                " Things in dashed rings are random." if self.world.random_things else ""
            )
        fault = self.editing.fault
        lines = canvas.wrapped(f"This cannot be evolved yet. {fault}" if fault else hint, rect.width - 32)
        for row, line in enumerate([*lines[:1], " ".join(lines[1:])][: len(lines)]):
            at = rect.centerx, field.bottom + _STATUS / 2 + 18 * (row - (len(lines) > 1) / 2)
            canvas.text(line, at, theme.ORANGE if fault else theme.MUTED, align=0.5, widest=rect.width - 30)
        if fault:
            controls.hit_areas["fault"] = HitArea(
                FRect(field.bottomleft, (field.width, _STATUS)), tip=["What is wrong", fault]
            )

    def _draw_settings(self, canvas: Canvas, rect: FRect) -> None:
        canvas.fill(rect, theme.PANEL, 10)
        editing, width, scroll = self.editing, (rect.width - 16) / len(self._tabs), self._scrolls[self.tab]
        for place, tab in enumerate(self._tabs):
            action = Action(f"{tab} tab", "", partial(setattr, self, "tab", tab), active=tab == self.tab)
            self._controls.button(
                canvas, FRect(rect.left + 10 + place * width, rect.top + 10, width - 4, 28), action, tab
            )
        room = FRect(rect.left + 14, rect.top + 44, rect.width - 28, rect.height - 52)
        with self._controls.scrolling(canvas, room, "settings", scroll) as top:
            form = Form(canvas, self._controls, room, top, editing.set)
            fill = {
                "World": partial(panels.fill_world, tools=self.tools, view=self.world),
                "Robot": partial(panels.fill_robot, view=self.robot),
                "Rules": panels.fill_rules,
                "Fitness": panels.fill_fitness,
                "Run": panels.fill_run,
            }
            fill[self.tab](form, editing)
            scroll.length = form.y - top
