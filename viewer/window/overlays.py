"""The help, the notices, and the screen that is shown while the user waits."""

from collections.abc import Mapping
from functools import cache

import pygame
from pygame import FRect

from ..drawing.arena.panel import ArenaPanel
from ..graphics import theme
from ..graphics.camera import Camera
from ..graphics.canvas import Canvas
from ..graphics.fonts import ASSETS
from ..graphics.view_options import ViewOptions
from ..model.playback import Playback
from ..model.sources import read_recording
from ..widgets.action import Action

_LINE, _COLUMN, _KEYS = 20, 316, 84
_ROWS = 27
_SHORT_WAIT = 3.0
"""For this many seconds, the waiting screen shows only its title."""


def draw_sheet(canvas: Canvas, title: str, size: tuple[float, float]) -> FRect:
    """Dim the window, draw a card with a title in its middle, and return the room under the title."""
    card = FRect((0, 0), size)
    card.center = canvas.area.center
    canvas.surface.fill((110, 110, 110), special_flags=pygame.BLEND_RGB_MULT)
    canvas.card(card, theme.PANEL)
    canvas.text(title, (card.left + 28, card.top + 28), size=17, bold=True)
    canvas.text("Esc closes this", (card.right - 28, card.top + 28), theme.MUTED, 12, align=1)
    return FRect(card.left + 28, card.top + 52, card.width - 56, card.height - 62)


def draw_help(canvas: Canvas, groups: Mapping[str, list[Action]], mouse: Mapping[str, str]) -> None:
    sections = {title: [(each.key, each.name) for each in group if each.key] for title, group in groups.items()}
    columns: list[list[tuple[str, str]]] = []
    for title, lines in (sections | {"Mouse": list(mouse.items())}).items():
        if lines:
            column = next((each for each in columns if len(each) + len(lines) + 1 <= _ROWS), None)
            if column is None:
                columns.append(column := [])
            column += [(title, ""), *lines, ("", "")]
    width = min(_COLUMN, (canvas.area.width - 60) / len(columns))
    body = draw_sheet(canvas, "Controls", (width * len(columns) + 36, _LINE * max(map(len, columns)) + 50))
    for across, column in enumerate(columns):
        for down, (key, name) in enumerate(column):
            x, y = body.left + across * width, body.top + 8 + down * _LINE
            if name:
                canvas.fill(cap := FRect(x, y - 9, max(canvas.text_width(key, 12) + 12, 22), 18), theme.RAISED, 5)
                canvas.text(key, cap.center, size=12, align=0.5)
                canvas.text(name, (x + _KEYS, y), theme.TEXT, widest=width - _KEYS - 12)
            else:
                canvas.text(key, (x, y), theme.ACCENT, bold=True)


def draw_notice(canvas: Canvas, room: FRect, text: str, bad: bool = False) -> None:
    """Draw a message at the bottom of `room`."""
    widest = min(room.width - 52, 640)
    lines = canvas.wrapped(text, widest)[:6]
    card = FRect(0, 0, min(max(canvas.text_width(line) for line in lines), widest) + 36, 14 + 19 * len(lines))
    card.midbottom = room.centerx, room.bottom - 4
    canvas.card(card, edge=theme.ORANGE if bad else theme.ACCENT)
    for row, line in enumerate(lines):
        canvas.text(line, (card.left + 18, card.top + 16 + 19 * row), widest=widest + 2)


def draw_wait(canvas: Canvas, seconds: float, title: str, reason: str) -> None:
    """Draw the waiting screen. During a long wait it plays a bundled recording, which needs no compiled code."""
    area, (playback, arena) = canvas.area, _waiting_playback()
    if seconds < _SHORT_WAIT or not playback.recording:
        canvas.text(f"{title}…", area.center, theme.MUTED, 17, align=0.5)
        return
    canvas.text(f"{title}…", (area.centerx, 76), size=20, align=0.5, bold=True)
    canvas.text(reason, (area.centerx, 106), theme.MUTED, 14, align=0.5)
    viewport = Camera().viewport(FRect(0, 130, area.width, area.height - 190), playback.recording.scenario.arena.size)
    arena.draw(canvas, viewport, playback, (seconds - _SHORT_WAIT) * 25 % (playback.length + 20), ViewOptions())
    canvas.text(
        "Meanwhile, a recording of an evolved light seeker", (area.centerx, area.bottom - 40), theme.MUTED, align=0.5
    )


@cache
def _waiting_playback() -> tuple[Playback, ArenaPanel]:
    return Playback(None, read_recording(ASSETS / "waiting.bout")), ArenaPanel()
