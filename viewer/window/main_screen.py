"""The main screen: the arena, the brains and the charts, with all their controls."""

from collections.abc import Collection, Mapping

from pygame import FRect

from ..control.session import Session
from ..drawing.painter import GAP, Painter
from ..drawing.titled_frame import draw_title
from ..graphics import theme
from ..graphics.canvas import Canvas
from ..graphics.view_options import ViewOptions
from .action import Action
from .arena_mouse import HINTS, ArenaMouse
from .controls import BUTTON, Controls, HitArea
from .main_actions import bout_actions, experiment_actions, run_actions, view_actions
from .panel_mouse import PanelMouse
from .saving import Saver
from .timelines import ROW, Timelines

HEADER = 52
ARROWS = ("←", "→", "↑", "↓")
_TOOLBAR = (
    ("Move", "Add a light", "Draw a wall", "Remove", "Undo"),
    ("Ghosts", "Trails", "Sensors", "Panels", "Swap player and opponent"),
    ("Zoom in", "Zoom out", "Fit the arena"),
)


class MainScreen:
    def __init__(self, session: Session, controls: Controls, view: ViewOptions) -> None:
        self.session, self._controls = session, controls
        self.painter, self.arena_mouse = Painter(view), ArenaMouse(session, view.camera)
        self._timelines, self._saver = Timelines(session, controls), Saver(session, view)
        self._panels = PanelMouse(session, self.painter, controls, self._timelines)

    @property
    def driving(self) -> bool:
        """Whether the user is driving a robot, in which case the arrow keys steer it."""
        return bool(
            self.session.playbacks and self.session.playback.recorder and self.session.playback.manual_seat is not None
        )

    @property
    def _hint(self) -> str:
        if not self.driving:
            return HINTS[self.arena_mouse.tool] if self.arena_mouse.can_edit else ""
        again = " Press N for another try." if self.session.spec else ""
        return f"You are {'orange' if self.session.playback.manual_seat else 'blue'}. Steer with the arrow keys.{again}"

    def actions(self) -> dict[str, list[Action]]:
        session, run_control = self.session, self.session.run_control
        if not session.playbacks:
            return {}
        run = run_actions(session, run_control) if run_control else []
        if run_control and run_control.monitor and run_control.monitor.history.populations == 2:
            idle = run_control.tournament_progress is None
            run.append(Action("Play the tournament", "M", self._play_tournament, enabled=idle))
        return {
            "Playback": bout_actions(session) if session.playback.has_timeline else [],
            "Evolution": run,
            "Experiments": experiment_actions(session, self.arena_mouse),
            "View": view_actions(session, self.painter),
            "Save": self._saver.actions(),
        }

    def update(self, seconds: float, held: Collection[str]) -> None:
        left, right, up, down = (key in held for key in ARROWS)
        # A full turn would leave a wheeled robot no forward speed, so it turns more gently while it moves.
        self.session.steering = up - down, (left - right) * (0.6 if up or down else 1)
        if self.driving and (left or right or up or down):
            self.session.playhead.playing, self.session.playhead.reverse = True, False
        self.session.update(seconds)

    def close(self) -> None:
        self._saver.save_user_changes()
        if self.session.run_control:
            self.session.run_control.close()

    def draw(self, canvas: Canvas, header: FRect, groups: Mapping[str, list[Action]]) -> None:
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
        self._panels.add_brain_controls(canvas)
        self._panels.add_chart_controls(canvas, actions.get("Play the tournament"))
        self._draw_header(canvas, header, actions, groups["Save"])
        self._draw_toolbar(canvas, toolbar, actions)
        if rows:
            self._draw_timelines(canvas, footer, actions)

    def _draw_timelines(self, canvas: Canvas, rect: FRect, actions: Mapping[str, Action]) -> None:
        canvas.fill(rect, theme.PANEL, 10)
        row = FRect(rect.left + 6, rect.top + 4, rect.width - 14, ROW)
        if self.session.run_control:
            self._timelines.draw_run(canvas, row, actions, self.session.run_control)
            row = row.move(0, ROW)
        if self.session.playback.has_timeline:
            self._timelines.draw_bout(canvas, row, actions)

    def _draw_header(self, canvas: Canvas, rect: FRect, actions: Mapping[str, Action], saves: list[Action]) -> None:
        right, save = rect.right, Action("Save", "", lambda: None, "save_alt", choices=saves)
        for action in (save, actions["Compare"], actions["Challenge"], actions["Drive"]):
            width = canvas.text_width(action.name) + (58 if action.choices else 44)
            button = FRect(right - width, rect.centery - BUTTON / 2, width, BUTTON)
            self._controls.button(canvas, button, action, action.name)
            right -= width + 6
        draw_title(canvas, FRect(rect.left, rect.top, right - rect.left - 10, rect.height), self.session.snapshot)

    def _draw_toolbar(self, canvas: Canvas, toolbar: FRect, actions: Mapping[str, Action]) -> None:
        canvas.fill(toolbar, theme.PANEL, 10)
        y, step = toolbar.top + 6, min(BUTTON + 3, (toolbar.height - 36) / sum(map(len, _TOOLBAR)))
        for group in _TOOLBAR:
            if group is not _TOOLBAR[0]:
                canvas.fill(FRect(toolbar.left + 10, y + 4, toolbar.width - 20, 1), theme.RULE)
                y += 12
            for name in group:
                self._controls.button(canvas, FRect(toolbar.left + 6, y, BUTTON, step - 3), actions[name])
                y += step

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
