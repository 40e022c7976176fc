"""Laying out the arena, the brains and the charts, for the window and for saved pictures alike."""

from pygame import FRect

from ..model.picture import Picture
from . import scoreboard, theme
from .arena import ArenaPanel
from .brain import BrainPanel
from .camera import Lens
from .canvas import Canvas, Layer, Point
from .charts import ChartPanel
from .decisions import MARGIN, decision_lens, draw_decisions, draw_verdict
from .heatmap import HeatMap
from .look import Chart, Look
from .sheets import bout_sheet, evolution_sheet

GAP = 8
TABS = 38
"""The height of the charts' heading."""
_CAPTION = 26
"""The height of the line under an arena."""


class Painter:
    """After `draw`, its attributes say where everything is."""

    def __init__(self, look: Look) -> None:
        self.look = look
        self.lenses: list[Lens] = []
        self.brains: list[BrainPanel] = []
        self.charts = ChartPanel()
        self.heat_map = HeatMap()
        self.chart: Chart | None = None
        self.chart_rect = FRect()
        self._brains = BrainPanel(), BrainPanel()
        self._arenas = ArenaPanel(), ArenaPanel()
        self._surfaces = Layer(), Layer()

    def draw(self, canvas: Canvas, area: FRect, picture: Picture, pointer: Point | None = None, hint: str = "") -> None:
        """`hint` stands under an arena until its bout has ended."""
        shows, probe = picture.shows, self._probe(picture, pointer)
        minds = [show.minds(picture.time, probe) for show in shows]
        minds = [each[0] for each in minds] if len(shows) == 2 else minds[0]
        thinking = [at for at, mind in enumerate(minds) if mind.genome and self.look.panels]
        minds = [minds[at] for at in thinking]
        offered = self.charts_for(picture)
        self.chart = self.look.chart if self.look.chart in offered else next(iter(offered), None)
        self.chart = self.chart if self.look.panels else None
        arenas, brains, self.chart_rect = _divide(area, len(shows), thinking, self.chart)

        self.lenses = [self._draw_show(canvas, rect, picture, at, probe, hint) for at, rect in enumerate(arenas)]
        self.brains = list(self._brains[: len(minds)])
        for panel, rect, mind in zip(self.brains, brains, minds, strict=True):
            panel.draw(canvas, rect, mind, picture.effect if panel is self.brains[0] else None, pointer)
        if self.chart:
            canvas.fill(self.chart_rect, theme.PANEL, 10)
        if self.chart == "Evolution" and picture.history:
            self.charts.draw(canvas, self.chart_body, evolution_sheet(picture.history), picture.generation)
        elif self.chart == "Bout" and shows[0].recording:
            self.charts.draw(canvas, self.chart_body, bout_sheet(shows[0].recording), picture.time)
        elif self.chart == "Tournament" and picture.tournament:
            self.heat_map.draw(canvas, self.chart_body, picture.tournament, picture.pairing, pointer)

    @property
    def chart_body(self) -> FRect:
        rect = self.chart_rect
        return FRect(rect.left + 14, rect.top + TABS, rect.width - 28, rect.height - TABS - 6)

    @staticmethod
    def charts_for(picture: Picture) -> list[Chart]:
        history, recording = picture.history, picture.shows[0].recording
        contest = history and history.populations == 2
        offered: dict[Chart, object] = {"Evolution": history, "Bout": recording, "Tournament": contest}
        return [chart for chart, data in offered.items() if data]

    def _probe(self, picture: Picture, pointer: Point | None) -> Point | None:
        """The XOR inputs that the pointer is on."""
        for lens in self.lenses if pointer and not picture.shows[0].recording else ():
            if pointer and all(-MARGIN <= value <= 1 + MARGIN for value in lens.place(pointer)):
                return lens.place(pointer)
        return None

    def _draw_show(
        self, canvas: Canvas, rect: FRect, picture: Picture, at: int, probe: Point | None, hint: str
    ) -> Lens:
        show = picture.shows[at]
        canvas.fill(rect, theme.PANEL, 10)
        board = FRect(rect.left + 16, rect.top, rect.width - 32, scoreboard.HEIGHT)
        field = FRect(rect.left + 4, board.bottom, rect.width - 8, rect.height - board.height - 4)
        if not (recording := show.recording):
            lens = decision_lens(field)
            draw_verdict(canvas, board, show.minds(0)[0].name, show.xor_genome)
            draw_decisions(canvas, lens, show.xor_genome, probe or show.xor_inputs(picture.time), self._surfaces[at])
            return lens
        field.height -= _CAPTION
        lens = self.look.camera.lens(field, recording.scenario.arena.size, margin=6)
        self._arenas[at].draw(canvas, lens, show, picture.time, self.look, None if at else picture.draft)
        scoreboard.draw_scoreboard(canvas, board, recording, picture.time)
        caption = rect.centerx, field.bottom + _CAPTION / 2
        if picture.time >= recording.ticks and not show.recorder and not picture.draft:
            canvas.text(recording.ending, caption, size=14, align=0.5, bold=True, widest=board.width)
        else:
            canvas.text(hint, caption, theme.MUTED, align=0.5, widest=board.width)
        return lens


def _split(rect: FRect, share: float, down: bool) -> tuple[FRect, FRect]:
    """In two, with a gap: one above the other, or side by side."""
    first, second = rect.copy(), rect.copy()
    if down:
        first.height = round(share * (rect.height - GAP))
        second.top, second.height = first.bottom + GAP, rect.height - first.height - GAP
    else:
        first.width = round(share * (rect.width - GAP))
        second.left, second.width = first.right + GAP, rect.width - first.width - GAP
    return first, second


def _divide(area: FRect, shows: int, minds: list[int], chart: Chart | None) -> tuple[list[FRect], list[FRect], FRect]:
    """Rectangles for the arenas, the brains and the charts. `minds` says which shows or sides have a brain."""
    if shows == 2:
        stage, charts = _split(area, 0.7, down=False) if chart else (area, FRect())
        columns = [_split(each, 0.62, down=True) if minds else (each, each) for each in _split(stage, 0.5, down=False)]
        return [arena for arena, _ in columns], [columns[at][1] for at in minds], charts
    if not (minds or chart):
        return [area], [], FRect()
    arena, side = _split(area, min(max(area.height / area.width, 0.54), 0.62), down=False)
    share = 0.52 if chart == "Tournament" else 0.55 if len(minds) == 1 else 0.67
    brains, charts = _split(side, share, down=True) if minds and chart else (side, side)
    return [arena], list(_split(brains, 0.5, down=True)) if len(minds) == 2 else [brains][: len(minds)], charts
