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
from .action import Action

MOUSE = {
    "Wheel": "Zoom the arena",
    "Drag": "Pan, or move a light or robot",
    "Right-drag": "Turn a robot",
    "Hover": "Read a node or a link",
    "Click": "Cut or restore a link or node",
    "Drop": "Open a file or a run's folder",
}
_LINE, _COLUMN, _KEYS = 22, 300, 84
_ROWS = 23
_SHORT_WAIT = 3.0
"""For this many seconds, the waiting screen shows only its title."""


def draw_help(canvas: Canvas, groups: Mapping[str, list[Action]], mouse: Mapping[str, str]) -> None:
    sections = {title: [(each.key, each.name) for each in group] for title, group in groups.items() if group}
    columns: list[list[tuple[str, str]]] = [[]]
    for title, lines in (sections | {"Mouse": list(mouse.items())}).items():
        if len(columns[-1]) + len(lines) + 1 > _ROWS:
            columns.append([])
        columns[-1] += [(title, ""), *lines, ("", "")]
    card = FRect(0, 0, _COLUMN * len(columns) + 36, _LINE * max(map(len, columns)) + 62)
    card.center = canvas.area.center
    canvas.surface.fill((90, 90, 90), special_flags=pygame.BLEND_RGB_MULT)
    canvas.card(card, theme.PANEL)
    canvas.text("Controls", (card.left + 28, card.top + 30), size=17, bold=True)
    canvas.text("Esc closes this", (card.right - 28, card.top + 30), theme.MUTED, 12, align=1)
    for across, column in enumerate(columns):
        for down, (key, name) in enumerate(column):
            x, y = card.left + 28 + across * _COLUMN, card.top + 68 + down * _LINE
            if name:
                canvas.fill(cap := FRect(x, y - 9, max(canvas.text_width(key, 12) + 12, 22), 19), theme.RAISED, 5)
                canvas.text(key, cap.center, size=12, align=0.5)
                canvas.text(name, (x + _KEYS, y), theme.TEXT, widest=_COLUMN - _KEYS - 12)
            else:
                canvas.text(key, (x, y), theme.ACCENT, bold=True)


def draw_notice(canvas: Canvas, text: str, bad: bool = False) -> None:
    lines = canvas.wrapped(text, 640)[:4]
    card = FRect(0, 0, min(max(canvas.text_width(line) for line in lines), 640) + 36, 18 + 19 * len(lines))
    card.midbottom = canvas.area.centerx, canvas.area.bottom - 140
    canvas.card(card, edge=theme.ORANGE if bad else theme.ACCENT)
    for row, line in enumerate(lines):
        canvas.text(line, (card.left + 18, card.top + 18 + 19 * row), widest=642)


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
