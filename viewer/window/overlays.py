"""What lies over a screen, or stands in for one: the help, a notice, and the wait for the engine."""

from collections.abc import Mapping
from functools import cache

import pygame
from pygame import FRect

from ..drawing import theme
from ..drawing.arena import ArenaPanel
from ..drawing.camera import Camera
from ..drawing.canvas import Canvas
from ..drawing.lettering import ASSETS
from ..drawing.look import Look
from ..model.opening import read_recording
from ..model.show import Show
from .action import Action

MOUSE = {
    "Wheel": "Zoom the arena",
    "Drag": "Pan, or move a light or robot",
    "Right-drag": "Turn a robot",
    "Hover": "Read a node or a link",
    "Click": "Cut, silence, blind or mend it",
    "Drop": "Open a file or a run's folder",
}
_LINE, _COLUMN, _KEYS = 22, 300, 84
_ROWS = 23
_PATIENCE = 3.0
"""A wait that is shorter than this, in seconds, needs no entertainment."""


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
    """A bundled recording plays meanwhile, since that needs no engine."""
    area, (show, arena) = canvas.area, _entertainment()
    if seconds < _PATIENCE or not show.recording:
        canvas.text(f"{title}…", area.center, theme.MUTED, 17, align=0.5)
        return
    canvas.text(f"{title}…", (area.centerx, 76), size=20, align=0.5, bold=True)
    canvas.text(reason, (area.centerx, 106), theme.MUTED, 14, align=0.5)
    lens = Camera().lens(FRect(0, 130, area.width, area.height - 190), show.recording.scenario.arena.size)
    arena.draw(canvas, lens, show, (seconds - _PATIENCE) * 25 % (show.length + 20), Look())
    canvas.text(
        "Meanwhile, a recording of an evolved light seeker", (area.centerx, area.bottom - 40), theme.MUTED, align=0.5
    )


@cache
def _entertainment() -> tuple[Show, ArenaPanel]:
    return Show(None, read_recording(ASSETS / "waiting.bout")), ArenaPanel()
