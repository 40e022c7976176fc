"""A picture with a heading and no controls, for saving."""

from pygame import FRect, Surface

from ..model.picture import Picture
from . import theme
from .canvas import Canvas
from .painter import GAP, Painter

_HEADING = 40


def draw_poster(surface: Surface, painter: Painter, picture: Picture) -> None:
    panels = painter.look.panels
    canvas = Canvas.fitting(surface) if panels else Canvas.fitting(surface, (560 * len(picture.shows), 620))
    area = canvas.area.inflate(-2 * GAP, -2 * GAP)
    surface.fill(theme.BACKGROUND)
    if panels:
        draw_title(canvas, FRect(area.left + 8, 0, area.width - 16, _HEADING + GAP), picture)
        area = FRect(area.left, area.top + _HEADING, area.width, area.height - _HEADING)
    painter.draw(canvas, area, picture)
    if painter.chart:
        canvas.text(painter.chart, (painter.chart_rect.left + 14, painter.chart_rect.top + 18), bold=True)


def draw_title(canvas: Canvas, rect: FRect, picture: Picture) -> None:
    title = canvas.text(picture.title, rect.midleft, size=17, bold=True, widest=0.6 * rect.width)
    canvas.text(
        picture.caption, (title.right + 14, rect.centery + 1), theme.MUTED, widest=rect.width - title.width - 14
    )
