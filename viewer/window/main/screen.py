"""The main screen: the arena, the brains and the charts, with all their controls."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import ClassVar

from pygame import FRect

from ...control.session import Session
from ...drawing.painter import GAP, Painter
from ...drawing.titled_frame import draw_title
from ...graphics import theme
from ...graphics.canvas import Canvas
from ...graphics.view_options import ViewOptions
from ...model.bout_spec import BoutSpec
from ...model.sources import spec_beside
from ...widgets.action import Action
from ...widgets.controls import BUTTON, Controls, HitArea
from ..screen import HEADER, Navigator, Screen
from .actions import bout_actions, experiment_actions, lab_actions, run_actions, view_actions
from .arena_mouse import HINTS, ArenaMouse
from .panel_mouse import PanelMouse
from .saving import Saver
from .timelines import ROW, Timelines

ARROWS = ("←", "→", "↑", "↓")
_TOOLBAR = (
    ("Move", "Add a light", "Draw a wall", "Remove", "Undo", "Clear the edits"),
    ("Ghosts", "Trails", "Sensors", "Panels", "The brain alone", "Swap player and opponent"),
    ("Zoom in", "Zoom out", "Fit the arena"),
)
_HEADER_BUTTONS = ("Edit", "Wire", "Minimize", "Race", "Compare", "Drive", "Challenge")
_TITLE_WIDTH = 290


class MainScreen(Screen):
    mouse: ClassVar[Mapping[str, str]] = {
        "Wheel": "Zoom the arena",
        "Drag": "Pan, or move a light or robot",
        "Right-drag": "Turn a robot",
        "Hover": "Read a node or a link",
        "Click": "Cut or restore a link or node",
        **Screen.mouse,
    }

    def __init__(self, session: Session, controls: Controls, view: ViewOptions, navigator: Navigator) -> None:
        self.session, self._controls, self._navigator = session, controls, navigator
        self.painter, self.arena_mouse = Painter(view), ArenaMouse(session, view)
        self._timelines, self._saver = Timelines(session, controls), Saver(session, view)
        self.panels = PanelMouse(session, self.painter, controls, self._timelines)

    @property
    def ready(self) -> bool:
        return bool(self.session.playbacks)

    @property
    def driving(self) -> bool:
        """Whether the user is driving a robot, in which case the arrow keys steer it."""
        return self.ready and self.session.playback.is_steered

    def takes_key(self, key: str) -> bool:
        return key in ARROWS and self.driving

    @property
    def _hint(self) -> str:
        session, control = self.session, self.session.run_control
        if self.driving:
            again = " Press N for another try." if session.spec else ""
            return f"You are {'orange' if session.playback.manual_seat else 'blue'}. Steer with the arrow keys.{again}"
        if session.minimizer:
            return "Minimizing: trying which links can go…"
        if session.is_race and session.playback.genome == session.playbacks[-1].genome:
            return "With the same seed, the two are alike so far."
        if control and (session.playback.edited or self.arena_mouse.tool != "move") and self.arena_mouse.can_edit:
            return "Evolution does not see these edits. To evolve with them, press Edit."
        return HINTS[self.arena_mouse.tool] if self.arena_mouse.can_edit else ""

    def actions(self) -> dict[str, list[Action]]:
        session, run_control = self.session, self.session.run_control
        if not session.playbacks:
            return {}
        run = run_actions(session, run_control) if run_control else []
        if run_control and run_control.history.populations == 2:
            idle = run_control.tournament_progress is None
            run.append(Action("Play the tournament", "M", self._play_tournament, enabled=idle))
        return {
            "Playback": bout_actions(session) if session.playback.has_timeline else [],
            "Evolution": run,
            "Lab": [*lab_actions(session, self.painter, self._navigator), *self._wiring_actions],
            "Experiments": experiment_actions(session, self.arena_mouse),
            "View": view_actions(session, self.painter),
            "Save": self._saver.actions(),
        }

    @property
    def _wiring_actions(self) -> list[Action]:
        return [self.panels.wiring.delete_action()] if self.painter.wiring_rect else []

    def update(self, seconds: float, held: Collection[str]) -> None:
        left, right, up, down = (key in held for key in ARROWS)
        # A full turn would leave a wheeled robot no forward speed, so it turns more gently while it moves.
        self.session.steering = up - down, (left - right) * (0.6 if up or down else 1)
        if self.driving and (left or right or up or down):
            self.session.playhead.playing, self.session.playhead.reverse = True, False
        self.session.update(seconds)
        if self._navigator.pinned and self.ready:
            self._take_up_pin(self._navigator.pinned)

    def _take_up_pin(self, pinned: BoutSpec) -> None:
        """Put the champion that was pinned on an earlier screen beside this one, if it can play this task."""
        session, self._navigator.pinned = self.session, None
        if (spec := session.spec) and not session.is_race:
            refused = partial(session.jobs.report_error, lead="Not compared")
            session.jobs.submit(
                "open",
                partial(spec_beside, spec, pinned.match.player.source),
                lambda _: session.compare(pinned),
                refused,
            )

    def close(self) -> None:
        self._saver.save_user_changes()
        self.session.stop_minimizing()
        self._navigator.pinned = self.session.pinned or self._navigator.pinned
        if self.session.run_control:
            self.session.run_control.close()

    def draw(self, canvas: Canvas, header: FRect, groups: Mapping[str, list[Action]]) -> FRect:
        actions = {action.name: action for group in groups.values() for action in group}
        session, area = self.session, canvas.area.inflate(-2 * GAP, -2 * GAP)
        rows = sum([session.playback.has_timeline, session.run_control is not None])
        height = ROW * rows + 8 if rows else 0
        footer = FRect(area.left, area.bottom - height, area.width, height)
        toolbar = FRect(area.left, HEADER, BUTTON + 12, footer.top - GAP - HEADER)
        body = FRect(toolbar.right + GAP, toolbar.top, area.right - toolbar.right - GAP, toolbar.height)
        pointer = self._controls.pointer_in("arena", "brain", "matrix")
        self.painter.draw(canvas, body, session.snapshot, pointer, self._hint)
        self._add_arena_controls(canvas)
        self.panels.add_brain_controls(canvas)
        self.panels.add_chart_controls(canvas, actions.get("Play the tournament"))
        self._draw_header(canvas, header, actions, groups["Save"])
        self._controls.toolbar(canvas, toolbar, [[actions[name] for name in group] for group in _TOOLBAR])
        if rows:
            self._draw_timelines(canvas, footer, actions)
        return self.painter.notice_room

    def _draw_timelines(self, canvas: Canvas, rect: FRect, actions: Mapping[str, Action]) -> None:
        canvas.fill(rect, theme.PANEL, 10)
        row = FRect(rect.left + 6, rect.top + 4, rect.width - 14, ROW)
        if self.session.run_control:
            self._timelines.draw_run(canvas, row, actions, self.session.run_control)
            row = row.move(0, ROW)
        if self.session.playback.has_timeline:
            self._timelines.draw_bout(canvas, row, actions)

    def _draw_header(self, canvas: Canvas, rect: FRect, actions: Mapping[str, Action], saves: list[Action]) -> None:
        buttons = [
            *(actions[name] for name in _HEADER_BUTTONS),
            Action("Save", "", lambda: None, "save_alt", choices=saves),
        ]
        room = FRect(rect.left + _TITLE_WIDTH, rect.top, rect.width - _TITLE_WIDTH, rect.height)
        left = self._controls.button_row(canvas, room, buttons)
        draw_title(canvas, FRect(rect.left, rect.top, left - rect.left - 10, rect.height), self.session.snapshot)

    def _add_arena_controls(self, canvas: Canvas) -> None:
        for number, viewport in enumerate(self.painter.viewports):
            name, pointer = f"arena {number}", self._controls.pointer_in(f"arena {number}")
            has_arena = self.session.playback.recording is not None
            self._controls.hit_areas[name] = (
                self.arena_mouse.hit_area(viewport, pointer) if has_arena else HitArea(viewport.rect)
            )

    def _play_tournament(self) -> None:
        assert self.session.run_control
        self.painter.view.chart = "Tournament"
        self.session.run_control.play_tournament()
