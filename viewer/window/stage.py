"""The main screen: the arena, the brains and the charts, with all their controls."""

from collections.abc import Collection, Mapping

from pygame import FRect

from ..drawing import theme
from ..drawing.canvas import Canvas
from ..drawing.look import Look
from ..drawing.painter import GAP, Painter
from ..drawing.poster import draw_title
from ..model.theatre import Theatre
from .action import Action
from .actions import bout_actions, hand_actions, run_actions, view_actions
from .controls import BUTTON, Controls, Spot
from .hands import HINTS, Hands
from .panels import Panels
from .saving import Saver
from .timelines import ROW, Timelines

HEADER = 52
ARROWS = ("←", "→", "↑", "↓")
_RAIL = (
    ("Move", "Add a light", "Draw a wall", "Remove", "Undo"),
    ("Ghosts", "Trails", "Sensors", "Panels", "Swap player and opponent"),
    ("Zoom in", "Zoom out", "Fit the arena"),
)


class Stage:
    def __init__(self, theatre: Theatre, controls: Controls, look: Look) -> None:
        self.theatre, self._controls = theatre, controls
        self.painter, self.hands = Painter(look), Hands(theatre, look.camera)
        self._timelines, self._saver = Timelines(theatre, controls), Saver(theatre, look)
        self._panels = Panels(theatre, self.painter, controls, self._timelines)

    @property
    def driving(self) -> bool:
        """The arrow keys then steer."""
        return bool(self.theatre.shows and self.theatre.show.recorder and self.theatre.show.manual_seat is not None)

    @property
    def _hint(self) -> str:
        if not self.driving:
            return HINTS[self.hands.tool] if self.hands.can_edit else ""
        again = " N gives you another go." if self.theatre.bill else ""
        return f"You are {'orange' if self.theatre.show.manual_seat else 'blue'}. Steer with the arrow keys.{again}"

    def actions(self) -> dict[str, list[Action]]:
        theatre, campaign = self.theatre, self.theatre.campaign
        if not theatre.shows:
            return {}
        run = run_actions(theatre, campaign) if campaign else []
        if campaign and campaign.feed and campaign.feed.history.populations == 2:
            idle = campaign.tournament_progress is None
            run.append(Action("Play the tournament", "M", self._play_tournament, enabled=idle))
        return {
            "The bout": bout_actions(theatre),
            "Evolution": run,
            "Hands on": hand_actions(theatre, self.hands),
            "View": view_actions(theatre, self.painter),
            "Save": self._saver.actions(),
        }

    def update(self, seconds: float, held: Collection[str]) -> None:
        left, right, up, down = (key in held for key in ARROWS)
        # With wheels a full turn leaves no speed, so a turn on the move is a gentler one.
        self.theatre.steering = up - down, (left - right) * (0.6 if up or down else 1)
        if self.driving and (left or right or up or down):
            self.theatre.playhead.playing, self.theatre.playhead.reverse = True, False
        self.theatre.update(seconds)

    def close(self) -> None:
        self._saver.keep_handiwork()
        if self.theatre.campaign:
            self.theatre.campaign.close()

    def draw(self, canvas: Canvas, header: FRect, groups: Mapping[str, list[Action]]) -> None:
        actions = {action.name: action for group in groups.values() for action in group}
        theatre, area = self.theatre, canvas.area.inflate(-2 * GAP, -2 * GAP)
        height = ROW * (2 if theatre.campaign else 1) + 8
        dock = FRect(area.left, area.bottom - height, area.width, height)
        rail = FRect(area.left, HEADER, BUTTON + 12, dock.top - GAP - HEADER)
        body = FRect(rail.right + GAP, rail.top, area.right - rail.right - GAP, rail.height)
        pointer = self._controls.pointer_in("arena", "brain", "matrix")
        self.painter.draw(canvas, body, theatre.picture, pointer, self._hint)
        self._attend_arenas(canvas)
        self._panels.attend_brains(canvas)
        self._panels.attend_charts(canvas, actions.get("Play the tournament"))
        self._draw_header(canvas, header, actions, groups["Save"])
        self._draw_rail(canvas, rail, actions)
        canvas.fill(dock, theme.PANEL, 10)
        row = FRect(dock.left + 6, dock.bottom - 4 - ROW, dock.width - 14, ROW)
        self._timelines.draw_bout(canvas, row, actions)
        if theatre.campaign:
            self._timelines.draw_run(canvas, row.move(0, -ROW), actions, theatre.campaign)

    def _draw_header(self, canvas: Canvas, rect: FRect, actions: Mapping[str, Action], saves: list[Action]) -> None:
        right, save = rect.right, Action("Save", "", lambda: None, "save_alt", choices=saves)
        for action in (save, actions["Compare"], actions["Challenge"], actions["Drive"]):
            width = canvas.text_width(action.name) + (58 if action.choices else 44)
            button = FRect(right - width, rect.centery - BUTTON / 2, width, BUTTON)
            self._controls.button(canvas, button, action, action.name)
            right -= width + 6
        draw_title(canvas, FRect(rect.left, rect.top, right - rect.left - 10, rect.height), self.theatre.picture)

    def _draw_rail(self, canvas: Canvas, rail: FRect, actions: Mapping[str, Action]) -> None:
        canvas.fill(rail, theme.PANEL, 10)
        y, step = rail.top + 6, min(BUTTON + 3, (rail.height - 36) / sum(map(len, _RAIL)))
        for group in _RAIL:
            if group is not _RAIL[0]:
                canvas.fill(FRect(rail.left + 10, y + 4, rail.width - 20, 1), theme.RULE)
                y += 12
            for name in group:
                self._controls.button(canvas, FRect(rail.left + 6, y, BUTTON, step - 3), actions[name])
                y += step

    def _attend_arenas(self, canvas: Canvas) -> None:
        for number, lens in enumerate(self.painter.lenses):
            name, pointer = f"arena {number}", self._controls.pointer_in(f"arena {number}")
            has_arena = self.theatre.show.recording is not None
            self._controls.spots[name] = self.hands.spot(lens, pointer) if has_arena else Spot(lens.rect)

    def _play_tournament(self) -> None:
        assert self.theatre.campaign
        self.painter.look.chart = "Tournament"
        self.theatre.campaign.play_tournament()
