"""The main screen: the arena, the brains and the charts, with all their controls."""

from collections.abc import Collection, Mapping
from functools import partial

from pygame import FRect

from ..drawing import theme
from ..drawing.brain import LEAST_WITH_KEY, BrainPanel
from ..drawing.canvas import Canvas, Point
from ..drawing.look import Look
from ..drawing.painter import GAP, TABS, Painter
from ..drawing.poster import draw_title
from ..drawing.scoreboard import draw_banner
from ..model.theatre import Theatre
from . import actions as catalogue
from .action import Action
from .controls import BUTTON, Controls, Spot
from .hands import Hands
from .saving import Saver
from .timelines import ROW, Timelines, scrubber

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

    @property
    def driving(self) -> bool:
        """The arrow keys then steer."""
        return bool(self.theatre.shows and self.theatre.show.recorder and self.theatre.show.manual_seat is not None)

    def actions(self) -> dict[str, list[Action]]:
        theatre, campaign = self.theatre, self.theatre.campaign
        if not theatre.shows:
            return {}
        run = catalogue.run_actions(theatre, campaign) if campaign else []
        if campaign and campaign.feed and campaign.feed.history.populations == 2:
            run.append(
                Action("Play the tournament", "M", self._play_tournament, enabled=campaign.tournament_progress is None)
            )
        return {
            "The bout": catalogue.bout_actions(theatre),
            "Evolution": run,
            "Hands on": catalogue.hand_actions(theatre, self.hands),
            "View": catalogue.view_actions(theatre, self.painter),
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
        self.painter.draw(canvas, body, theatre.picture, self._controls.pointer_in("arena", "brain", "matrix"))
        self._attend_arenas(canvas)
        self._attend_brains(canvas)
        self._attend_charts(canvas, actions)
        self._draw_header(canvas, header, actions, groups["Save"])
        self._draw_rail(canvas, rail, actions)
        canvas.fill(dock, theme.PANEL, 10)
        if theatre.campaign:
            self._timelines.draw_run(
                canvas, FRect(dock.left + 6, dock.top + 4, dock.width - 14, ROW), actions, theatre.campaign
            )
        self._timelines.draw_bout(canvas, FRect(dock.left + 6, dock.bottom - 4 - ROW, dock.width - 14, ROW), actions)

    def _draw_header(self, canvas: Canvas, rect: FRect, actions: Mapping[str, Action], saves: list[Action]) -> None:
        right, save = rect.right, Action("Save", "", lambda: None, "save_alt", choices=saves)
        for action in (save, actions["Compare"], actions["Challenge"], actions["Drive"]):
            width = canvas.text_width(action.name) + (58 if action.choices else 44)
            self._controls.button(
                canvas, FRect(right - width, rect.centery - BUTTON / 2, width, BUTTON), action, action.name
            )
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
            name, bout = f"arena {number}", self.theatre.show.recording
            self._controls.spots[name] = (
                self.hands.spot(lens, self._controls.pointer_in(name)) if bout else Spot(lens.rect)
            )
        if self.driving and not self.theatre.playhead.playing and not self.theatre.draft:
            colour = "orange" if self.theatre.bill and self.theatre.bill.driving == "against" else "blue"
            draw_banner(canvas, self.painter.lenses[0].rect, f"You are {colour}. Steer with the arrow keys.", 0.09)

    def _attend_brains(self, canvas: Canvas) -> None:
        bill = self.theatre.bill
        for number, panel in enumerate(self.painter.brains):
            operable = bool(number == 0 and bill and bill.match.player.champion and panel.mind and not panel.mind.seat)
            part, tip = panel.part_at(self._controls.pointer_in(f"brain {number}")), []
            if part is not None and panel.mind and panel.mind.genome:
                verb = (
                    "cut"
                    if isinstance(part, tuple)
                    else "blind"
                    if part < panel.mind.genome.shape.inputs
                    else "silence"
                )
                tip = panel.describe(part) + [f"Click to {'mend' if part in panel.mind.cuts else verb} it."] * operable

            def press(point: Point, button: int, panel: BrainPanel = panel, operable: bool = operable) -> None:
                if operable and button == 1 and (part := panel.part_at(point)) is not None:
                    self.theatre.operate(part)

            if operable and bill and not bill.cuts and panel.rect.width > 470 and panel.rect.height > LEAST_WITH_KEY:
                canvas.text(
                    "Click to operate", (panel.rect.right - 14, panel.rect.bottom - 15), theme.MUTED, 11, align=1
                )
            self._controls.spots[f"brain {number}"] = Spot(panel.rect, press, tip)

    def _attend_charts(self, canvas: Canvas, actions: Mapping[str, Action]) -> None:
        painter, controls, campaign = self.painter, self._controls, self.theatre.campaign
        if not painter.chart:
            return
        left, top = painter.chart_rect.left + 8, painter.chart_rect.top + 6
        for chart in painter.charts_for(self.theatre.picture):
            tab = Action(
                f"{chart} chart", "Tab", partial(setattr, painter.look, "chart", chart), active=chart == painter.chart
            )
            controls.button(canvas, rect := FRect(left, top, canvas.text_width(chart) + 22, TABS - 13), tab, chart)
            left = rect.right + 4
        if painter.chart != "Tournament":
            seek = self._timelines.seek_generation if painter.chart == "Evolution" else self._timelines.seek_tick
            controls.spots["chart"] = scrubber(painter.charts.plot, seek)
        elif campaign and campaign.feed:
            progress, play = campaign.tournament_progress, actions["Play the tournament"]
            text = (
                f"Playing… {progress:.0%}"
                if progress is not None
                else "Play again"
                if campaign.feed.tournament
                else "Play"
            )
            controls.button(
                canvas, FRect(painter.chart_rect.right - 130, painter.chart_rect.bottom - 40, 120, 30), play, text
            )
            if campaign.feed.tournament:
                self._attend_matrix()
            else:
                draw_banner(
                    canvas,
                    painter.chart_body,
                    "A tournament plays the generations' champions against each other.",
                    0.45,
                )

    def _attend_matrix(self) -> None:
        heat_map = self.painter.heat_map
        cell = heat_map.cell_at(self._controls.pointer_in("matrix"))

        def press(point: Point, button: int) -> None:
            if cell := heat_map.cell_at(point):
                self.theatre.pick_pairing(*cell)

        self._controls.spots["matrix"] = Spot(heat_map.grid, press, heat_map.describe(cell) if cell else ())

    def _play_tournament(self) -> None:
        assert self.theatre.campaign
        self.painter.look.chart = "Tournament"
        self.theatre.campaign.play_tournament()
