"""Dividing the space between the panels, and drawing each of them."""

from pygame import FRect

from ..graphics import theme
from ..graphics.camera import Viewport
from ..graphics.canvas import Canvas, Point
from ..graphics.view_options import ChartTab, ViewOptions
from ..model.brain_state import brain_states
from ..model.snapshot import Snapshot
from .arena import scoreboard
from .arena.panel import ArenaPanel
from .brain.panel import BrainPanel
from .charts.elites import ElitesPanel, archive_tabs
from .charts.panel import ChartPanel
from .charts.series import bout_charts, episode_charts, evolution_charts
from .charts.tournament import HeatMap
from .examples.panel import ExamplesPanel

GAP = 8
TABS = 38
"""The height of the charts' heading."""
_WIRING_BAR = 92
_CAPTION = 26
"""The height of the line under an arena."""


class Painter:
    """Draws snapshots.

    After `draw`, its attributes say where each panel is, so that the window can handle the mouse.
    """

    def __init__(self, view: ViewOptions) -> None:
        self.view = view
        self.viewports: list[Viewport] = []
        self.brains: list[BrainPanel] = []
        self.charts = ChartPanel()
        self.heat_map = HeatMap()
        self.elites = ElitesPanel()
        self.chart: ChartTab | None = None
        self.chart_rect = FRect()
        self.wiring_rect = FRect()
        """The room that is left for the tools that wire a brain. It is empty unless they are in use."""
        self.notice_room = FRect()
        """Where a message hides no brain and no score."""
        self._brains = BrainPanel(view), BrainPanel(view)
        self._arenas = ArenaPanel(), ArenaPanel()
        self._tables = ExamplesPanel(), ExamplesPanel()

    def draw(
        self, canvas: Canvas, area: FRect, snapshot: Snapshot, pointer: Point | None = None, hint: str = ""
    ) -> None:
        """Draw a snapshot in `area`. `hint` is written under an arena until its bout has ended."""
        playbacks, probe = snapshot.playbacks, self._probe(snapshot, pointer)
        view, spec = self.view, playbacks[0].spec
        only_brains = not (playbacks[0].recording or playbacks[0].examples) or (
            view.brain_alone and self.has_brain(snapshot)
        )
        wiring = view.wiring and bool(spec and spec.match.player.champion and spec.driving != "alone")
        states = [brain_states(playback, snapshot.time, probe, view.focus) for playback in playbacks]
        states = [each[0] for each in states] if len(playbacks) == 2 else states[0]
        with_brain = [at for at, state in enumerate(states) if state.genome and (view.panels or only_brains or wiring)]
        with_brain = with_brain[:1] if wiring and len(playbacks) == 1 else with_brain
        states = [states[at] for at in with_brain]
        offered = self.charts_for(snapshot)
        self.chart = self.view.chart if self.view.chart in offered else next(iter(offered), None)
        self.chart = self.chart if view.panels and not (wiring or view.brain_alone) else None
        self.wiring_rect = FRect()
        if wiring and (only_brains or len(playbacks) == 2):
            area, self.wiring_rect = _without_bar(area)
        if only_brains:
            tasks, brains, self.chart_rect = _divide_without_task(area, len(states), self.chart)
        else:
            tasks, brains, self.chart_rect = _divide(area, len(playbacks), with_brain, self.chart)
        if wiring and not self.wiring_rect:
            brains[0], self.wiring_rect = _without_bar(brains[0])
        self.notice_room = (
            tasks[0].unionall(tasks).move(0, -_CAPTION)
            if tasks
            else self.chart_rect or FRect(area.left, area.top, area.width, 40)
        )

        drawn = [self._draw_task(canvas, rect, snapshot, at, probe, hint) for at, rect in enumerate(tasks)]
        self.viewports = [viewport for viewport in drawn if viewport]
        self.brains = list(self._brains[: len(states)])
        for panel, rect, state in zip(self.brains, brains, states, strict=True):
            panel.draw(canvas, rect, state, snapshot.effect if panel is self.brains[0] else None, pointer)
        if self.chart:
            canvas.fill(self.chart_rect, theme.PANEL, 10)
        if self.chart == "Evolution" and snapshot.history:
            self.charts.draw(canvas, self.chart_body, evolution_charts(snapshot.history), snapshot.generation)
        elif self.chart == "Bout" and playbacks[0].recording:
            self.charts.draw(canvas, self.chart_body, bout_charts(playbacks[0].recording, view.focus), snapshot.time)
        elif self.chart == "Episode" and playbacks[0].episode:
            self.charts.draw(canvas, self.chart_body, episode_charts(playbacks[0].episode), snapshot.time)
        elif self.chart == "Tournament" and snapshot.tournament:
            self.heat_map.draw(canvas, self.chart_body, snapshot.tournament, snapshot.pairing, pointer)
        elif self.chart and snapshot.archive and self.chart in archive_tabs(snapshot.archive):
            scenario, playing = spec.match.task.scenario if spec else None, spec.elite if spec else None
            arena = scenario.arena if scenario else None
            self.elites.draw(canvas, self.chart_body, snapshot.archive, self.chart, arena, playing, pointer)

    @property
    def chart_body(self) -> FRect:
        rect = self.chart_rect
        return FRect(rect.left + 14, rect.top + TABS, rect.width - 28, rect.height - TABS - 6)

    @staticmethod
    def has_brain(snapshot: Snapshot) -> bool:
        return snapshot.playbacks[0].has_brain

    @staticmethod
    def charts_for(snapshot: Snapshot) -> list[ChartTab]:
        """The tabs of the chart panel for which the snapshot has data."""
        history, recording = snapshot.history, snapshot.playbacks[0].recording
        offered: list[ChartTab] = []
        if history:
            offered.append("Evolution")
        if recording:
            offered.append("Bout")
        if snapshot.playbacks[0].episode:
            offered.append("Episode")
        if history and history.populations == 2:
            offered.append("Tournament")
        return offered + archive_tabs(snapshot.archive)

    def _probe(self, snapshot: Snapshot, pointer: Point | None) -> Point | None:
        """The inputs under the pointer, if it is on an output map."""
        if not pointer or not snapshot.playbacks[0].examples:
            return None
        return next(filter(None, (panel.inputs_at(pointer) for panel in self._tables[: len(snapshot.playbacks)])), None)

    def _draw_task(
        self, canvas: Canvas, rect: FRect, snapshot: Snapshot, at: int, probe: Point | None, hint: str
    ) -> Viewport | None:
        """Draw the arena or the examples of playback number `at`, and return the viewport if there is one."""
        playback = snapshot.playbacks[at]
        canvas.fill(rect, theme.PANEL, 10)
        if not (recording := playback.recording):
            return self._tables[at].draw(canvas, rect, playback, snapshot.time, probe)
        board = FRect(rect.left + 16, rect.top, rect.width - 32, scoreboard.HEIGHT)
        field = FRect(rect.left + 4, board.bottom, rect.width - 8, rect.height - board.height - 4 - _CAPTION)
        viewport = self.view.camera.viewport(field, recording.arena.size, margin=6)
        self._arenas[at].draw(canvas, viewport, playback, snapshot.time, self.view, None if at else snapshot.draft)
        scoreboard.draw_scoreboard(canvas, board, playback, snapshot.time)
        caption = rect.centerx, field.bottom + _CAPTION / 2
        if snapshot.scores and playback.spec:
            hint = f"Mean fitness {snapshot.scores[at]:,.3f} in {playback.spec.match.trials:,} trials"
            canvas.text(hint, caption, align=0.5, bold=True, widest=board.width)
        elif not snapshot.draft and (verdict := playback.verdict(snapshot.time)):
            canvas.text(verdict, caption, size=14, align=0.5, bold=True, widest=board.width)
        else:
            canvas.text(hint, caption, theme.MUTED, align=0.5, widest=board.width)
        return viewport


def _split(rect: FRect, share: float, down: bool) -> tuple[FRect, FRect]:
    """Split a rectangle in two, with a gap. The first part gets `share`, and is on top if `down`, else on the left."""
    first, second = rect.copy(), rect.copy()
    if down:
        first.height = round(share * (rect.height - GAP))
        second.top, second.height = first.bottom + GAP, rect.height - first.height - GAP
    else:
        first.width = round(share * (rect.width - GAP))
        second.left, second.width = first.right + GAP, rect.width - first.width - GAP
    return first, second


def _without_bar(rect: FRect) -> tuple[FRect, FRect]:
    return _split(rect, 1 - _WIRING_BAR / rect.height, down=True)


def _divide(
    area: FRect, playbacks: int, with_brain: list[int], chart: ChartTab | None
) -> tuple[list[FRect], list[FRect], FRect]:
    """The rectangles of the arenas or examples, of the brains, and of the charts.

    `with_brain` lists the playbacks, or the seats of a single playback, that have a brain to draw.
    """
    if playbacks == 2:
        pair, charts = _split(area, 0.7, down=False) if chart else (area, FRect())
        columns = [
            _split(each, 0.62, down=True) if with_brain else (each, each) for each in _split(pair, 0.5, down=False)
        ]
        return [arena for arena, _ in columns], [columns[at][1] for at in with_brain], charts
    if not (with_brain or chart):
        return [area], [], FRect()
    arena, side = _split(area, min(max(area.height / area.width, 0.54), 0.62), down=False)
    share = (
        0.52
        if chart == "Tournament"
        else 0.42
        if chart in ("Visited", "Elites")
        else 0.55
        if len(with_brain) == 1
        else 0.67
    )
    brains, charts = _split(side, share, down=True) if with_brain and chart else (side, side)
    return [arena], _shared(brains, len(with_brain), down=True), charts


def _divide_without_task(area: FRect, brains: int, chart: ChartTab | None) -> tuple[list[FRect], list[FRect], FRect]:
    """Like `_divide`, for a task that has neither an arena nor examples to draw."""
    left, charts = _split(area, 0.6, down=False) if chart else (area, FRect())
    return [], _shared(left, brains, down=bool(chart)), charts


def _shared(rect: FRect, brains: int, down: bool) -> list[FRect]:
    if brains == 2:
        return list(_split(rect, 0.5, down))
    return [rect] if brains else []
