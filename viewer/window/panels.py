"""What the mouse does in the brains and the charts."""

from functools import partial

import pygame
from pygame import FRect

from ..drawing import theme
from ..drawing.brain import LEAST_WITH_KEY, BrainPanel
from ..drawing.canvas import Canvas, Point
from ..drawing.painter import TABS, Painter
from ..model.campaign import Campaign
from ..model.surgery import cut_verb
from ..model.theatre import Theatre
from .action import Action
from .controls import Controls, Spot
from .timelines import Timelines, scrubber

_ROOM_FOR_A_HINT = 470


class Panels:
    """Call these after the painter has drawn, since they go by where it put things."""

    def __init__(self, theatre: Theatre, painter: Painter, controls: Controls, timelines: Timelines) -> None:
        self._theatre, self._painter, self._controls, self._timelines = theatre, painter, controls, timelines

    def attend_brains(self, canvas: Canvas) -> None:
        for number, panel in enumerate(self._painter.brains):
            name, mind, rect, bill = f"brain {number}", panel.mind, panel.rect, self._theatre.bill
            assert mind and mind.genome
            part = panel.part_at(self._controls.pointer_in(name))
            spot = Spot(rect, tip=() if part is None else panel.describe(part))
            if number == mind.seat == 0 and bill and bill.match.player.champion and panel.wiring:
                spot = spot._replace(press=partial(self._operate, panel))
                if part is not None:
                    verb = "mend" if part in mind.cuts else cut_verb(part, mind.genome.shape.inputs)
                    spot = spot._replace(tip=[*spot.tip, f"Click to {verb} it."])
                if not bill.cuts and rect.width > _ROOM_FOR_A_HINT and rect.height > LEAST_WITH_KEY:
                    canvas.text("Click to operate", (rect.right - 14, rect.bottom - 15), theme.MUTED, 11, align=1)
            self._controls.spots[name] = spot

    def attend_charts(self, canvas: Canvas, play_tournament: Action | None) -> None:
        painter, campaign = self._painter, self._theatre.campaign
        if not painter.chart:
            return
        left, top = painter.chart_rect.left + 8, painter.chart_rect.top + 6
        for chart in painter.charts_for(self._theatre.picture):
            choose = partial(setattr, painter.look, "chart", chart)
            tab = FRect(left, top, canvas.text_width(chart) + 22, TABS - 13)
            self._controls.button(
                canvas, tab, Action(f"{chart} chart", "Tab", choose, active=chart == painter.chart), chart
            )
            left = tab.right + 4
        if painter.chart == "Evolution":
            self._controls.spots["chart"] = scrubber(painter.charts.plot, self._timelines.seek_generation)
        elif painter.chart == "Bout" and (recording := self._theatre.show.recording):
            seek = partial(self._timelines.seek_tick, recording.ticks)
            self._controls.spots["chart"] = scrubber(painter.charts.plot, seek)
        elif campaign and play_tournament:
            self._attend_tournament(canvas, campaign, play_tournament)

    def _attend_tournament(self, canvas: Canvas, campaign: Campaign, play: Action) -> None:
        heat_map, rect = self._painter.heat_map, self._painter.chart_rect
        if played := self._theatre.picture.tournament:
            cell = heat_map.cell_at(self._controls.pointer_in("matrix"))
            self._controls.spots["matrix"] = Spot(
                heat_map.grid, self._pick_cell, heat_map.describe(cell) if cell else ()
            )
        else:
            about = "A tournament plays the generations' champions against each other."
            canvas.paragraph(about, self._painter.chart_body.move(0, 10), 13)
        text = "Play again" if played else "Play"
        if campaign.tournament_progress is not None:
            text = f"Playing… {campaign.tournament_progress:.0%}"
        self._controls.button(canvas, FRect(rect.right - 130, rect.bottom - 40, 120, 30), play, text)

    def _operate(self, panel: BrainPanel, point: Point, button: int) -> None:
        if button == pygame.BUTTON_LEFT and (part := panel.part_at(point)) is not None:
            self._theatre.operate(part)

    def _pick_cell(self, point: Point, button: int) -> None:
        if cell := self._painter.heat_map.cell_at(point):
            self._theatre.pick_pairing(*cell)
