"""A frame for a saved picture or film: the panels under a title, with no buttons."""

from pygame import FRect, Surface

from ..graphics import theme
from ..graphics.canvas import Canvas
from ..model.snapshot import Snapshot
from .painter import GAP, Painter

_HEADING = 40


def draw_titled_frame(surface: Surface, painter: Painter, snapshot: Snapshot) -> None:
    panels = painter.view.panels
    canvas = Canvas.fitting(surface) if panels else Canvas.fitting(surface, (560 * len(snapshot.playbacks), 620))
    area = canvas.area.inflate(-2 * GAP, -2 * GAP)
    surface.fill(theme.BACKGROUND)
    if panels:
        draw_title(canvas, FRect(area.left + 8, 0, area.width - 16, _HEADING + GAP), snapshot)
        area = FRect(area.left, area.top + _HEADING, area.width, area.height - _HEADING)
    painter.draw(canvas, area, snapshot)
    if painter.chart:
        canvas.text(painter.chart, (painter.chart_rect.left + 14, painter.chart_rect.top + 18), bold=True)


def draw_title(canvas: Canvas, rect: FRect, snapshot: Snapshot) -> None:
    """Draw the title and the caption, one above the other if they do not fit side by side."""
    width = canvas.text_width(snapshot.title, 17, bold=True) + 14
    if width + canvas.text_width(snapshot.caption) <= rect.width or not snapshot.caption:
        canvas.text(snapshot.title, rect.midleft, size=17, bold=True, widest=rect.width)
        canvas.text(snapshot.caption, (rect.left + width, rect.centery + 1), theme.MUTED)
    else:
        canvas.text(snapshot.title, (rect.left, rect.centery - 9), size=15, bold=True, widest=rect.width)
        canvas.text(snapshot.caption, (rect.left, rect.centery + 10), theme.MUTED, 12, widest=rect.width)
