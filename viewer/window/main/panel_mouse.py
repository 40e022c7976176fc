"""What the mouse does in the brains and the charts."""

from functools import partial

import pygame
from pygame import FRect

from ...control.run_control import RunControl
from ...control.session import Session
from ...drawing.brain.panel import LEAST_HEIGHT_FOR_LEGEND, BrainPanel
from ...drawing.painter import TABS, Painter
from ...graphics import theme
from ...graphics.canvas import Canvas, Point
from ...model.editing.surgery import cut_verb
from ...widgets.action import Action
from ...widgets.controls import Controls, HitArea
from ..explanations import about
from .timelines import Timelines, scrubber
from .wiring_tools import WiringTools

_ROOM_FOR_A_HINT = 490


class PanelMouse:
    """Adds buttons and hit areas to the panels. Call it after the painter has drawn, since it uses their positions."""

    def __init__(self, session: Session, painter: Painter, controls: Controls, timelines: Timelines) -> None:
        self._session, self._painter, self._controls, self._timelines = session, painter, controls, timelines
        self.wiring = WiringTools(session, controls)

    def add_brain_controls(self, canvas: Canvas) -> None:
        for number, panel in enumerate(self._painter.brains):
            name, state, rect, spec = f"brain {number}", panel.state, panel.rect, self._session.spec
            assert state and state.genome
            part = panel.part_at(self._controls.pointer_in(name))
            hit_area = HitArea(rect, tip=() if part is None else panel.describe(part))
            is_own = number == state.side == 0 and spec and spec.match.player.champion and panel.geometry
            if is_own and self._painter.wiring_rect:
                hit_area = self.wiring.draw(canvas, panel, self._painter.wiring_rect, hit_area)
            elif is_own and spec:
                hit_area = hit_area._replace(press=partial(self._toggle_cut, panel))
                if part is not None:
                    verb = "restore" if part in state.cuts else cut_verb(part, state.genome.shape.inputs)
                    hit_area = hit_area._replace(tip=[*hit_area.tip, f"Click to {verb} it."])
                if not spec.changes and rect.width > _ROOM_FOR_A_HINT and rect.height > LEAST_HEIGHT_FOR_LEGEND:
                    canvas.text("Click a link to cut it", (rect.right - 14, rect.bottom - 15), theme.MUTED, 11, align=1)
            self._controls.hit_areas[name] = hit_area

    def add_chart_controls(self, canvas: Canvas, play_tournament: Action | None) -> None:
        painter, run_control = self._painter, self._session.run_control
        if not painter.chart:
            return
        left, top = painter.chart_rect.left + 8, painter.chart_rect.top + 6
        for chart in painter.charts_for(self._session.snapshot):
            choose = partial(setattr, painter.view, "chart", chart)
            tab = FRect(left, top, canvas.text_width(chart) + 22, TABS - 13)
            self._controls.button(
                canvas, tab, Action(f"{chart} chart", "Tab", choose, active=chart == painter.chart), chart
            )
            left = tab.right + 4
        if painter.chart in ("Evolution", "Bout", "Episode"):
            two = painter.chart == "Evolution" and run_control and run_control.history.populations == 2
            sides = ["The first figure is the first population's. The second's curve is darker."] if two else []
            for title, rect in painter.charts.titles.items():
                self._controls.hit_areas[f"about {title}"] = HitArea(
                    rect, tip=[title, about(title), *sides] if about(title) else ()
                )
        if painter.chart == "Evolution":
            self._controls.hit_areas["chart"] = scrubber(painter.charts.plot, self._timelines.seek_generation)
        elif painter.chart in ("Bout", "Episode"):
            playback = self._session.playback
            seek = partial(
                self._timelines.seek_tick, playback.recording.ticks if playback.recording else playback.length
            )
            self._controls.hit_areas["chart"] = scrubber(painter.charts.plot, seek)
        elif painter.chart in ("Visited", "Elites", "Sizes"):
            elite = painter.elites.elite_at(self._controls.pointer_in("matrix"))
            tip = painter.elites.describe(*elite) if elite else ()
            self._controls.hit_areas["matrix"] = HitArea(painter.elites.plot, self._pick_elite, tip)
        elif run_control and play_tournament:
            self._add_tournament_controls(canvas, run_control, play_tournament)

    def _add_tournament_controls(self, canvas: Canvas, run_control: RunControl, play: Action) -> None:
        heat_map, rect = self._painter.heat_map, self._painter.chart_rect
        if played := self._session.snapshot.tournament:
            cell = heat_map.cell_at(self._controls.pointer_in("matrix"))
            self._controls.hit_areas["matrix"] = HitArea(
                heat_map.grid, self._pick_cell, heat_map.describe(cell) if cell else ()
            )
        else:
            about = "A tournament plays the generations' champions against each other."
            canvas.paragraph(about, self._painter.chart_body.move(0, 10), 13)
        text = "Play again" if played else "Play"
        if run_control.tournament_progress is not None:
            text = f"Playing… {run_control.tournament_progress:.0%}"
        self._controls.button(canvas, FRect(rect.right - 130, rect.bottom - 40, 120, 30), play, text)

    def _toggle_cut(self, panel: BrainPanel, point: Point, button: int) -> None:
        if button == pygame.BUTTON_LEFT and (part := panel.part_at(point)) is not None:
            self._session.toggle_cut(part)

    def _pick_elite(self, point: Point, button: int) -> None:
        if elite := self._painter.elites.elite_at(point):
            self._session.pick_elite(*elite)

    def _pick_cell(self, point: Point, button: int) -> None:
        if cell := self._painter.heat_map.cell_at(point):
            self._session.pick_pairing(*cell)
