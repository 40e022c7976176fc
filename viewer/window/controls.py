"""Buttons, menus and tooltips.

Each frame draws them again and notes where they are. Mouse events go to the hit areas of the last frame.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import BUTTON_LEFT, FRect

from ..graphics import theme
from ..graphics.canvas import Canvas, Point
from .action import Action

BUTTON = 32
_MENU_ROW = 28


class Drag(NamedTuple):
    """The functions to call as the mouse moves with a button held down, and when that button is released."""

    drag: Callable[[Point], object]
    release: Callable[[], object] = lambda: None


class HitArea(NamedTuple):
    """A rectangle of the window that responds to the mouse."""

    rect: FRect
    press: Callable[[Point, int], object] = lambda point, button: None
    """It is called with the point and the mouse button, and may return a `Drag`."""
    tip: Sequence[str] = ()
    wheel: Callable[[Point, float], object] | None = None
    key: str = ""
    """The key that does the same, which the tooltip shows."""


class Controls:
    def __init__(self) -> None:
        self.hit_areas: dict[str, HitArea] = {}
        """By name. Where two overlap, the one that was added later gets the mouse."""
        self.pointer: Point | None = None
        self.active_drag: Drag | None = None
        self.menu: str | None = None
        self._hovered: str | None = None
        self._open: tuple[FRect, Action] | None = None

    def begin_frame(self) -> None:
        self._hovered = None if self.active_drag else self._name_at(self.pointer)
        self.hit_areas, self._open = {}, None

    def pointer_in(self, *names: str) -> Point | None:
        """The pointer's position, if the topmost hit area under it has a name that starts with one of these."""
        return self.pointer if self._hovered and self._hovered.startswith(names) else None

    def move(self, point: Point | None) -> None:
        self.pointer = point
        if self.active_drag and point:
            self.active_drag.drag(point)

    def press(self, point: Point, button: int) -> None:
        self.pointer, self.menu = point, None
        if not self.active_drag and (name := self._name_at(point)):
            active_drag = self.hit_areas[name].press(point, button)
            self.active_drag = active_drag if isinstance(active_drag, Drag) else None

    def release(self) -> None:
        active_drag, self.active_drag = self.active_drag, None
        if active_drag:
            active_drag.release()

    def scroll(self, notches: float) -> None:
        if self.pointer and (name := self._name_at(self.pointer)) and (wheel := self.hit_areas[name].wheel):
            wheel(self.pointer, notches)

    def button(self, canvas: Canvas, rect: FRect, action: Action, text: str = "", strong: bool = False) -> None:
        """Draw a button with an icon, a text or both. A `strong` one is filled with the accent colour."""
        hovered, active = self._hovered == action.name and action.enabled, action.active and action.enabled
        ink = theme.FLOOR if strong else theme.ACCENT if active else theme.TEXT if action.enabled else theme.FAINT
        if strong:
            canvas.fill(rect, theme.mix(theme.ACCENT, theme.TEXT, 0.35 if hovered else 0), 7)
        elif active:
            canvas.fill(rect, theme.mix(theme.PANEL, theme.ACCENT, 0.3 if hovered else 0.2), 7)
        elif hovered or text:
            canvas.fill(rect, theme.HOVERED if hovered else theme.RAISED if action.enabled else theme.PANEL, 7)
        if action.icon:
            canvas.icon(action.icon, (rect.left + 18, rect.centery) if text else rect.center, ink, 18 if text else 20)
        if action.choices:
            canvas.icon("expand_more", (rect.right - 14, rect.centery), theme.MUTED, 16)
        left, right = rect.left + (32 if action.icon else 10), rect.right - (22 if action.choices else 10)
        if text:
            align = 0 if action.icon or action.choices else 0.5
            at = left + align * (right - left), rect.centery
            canvas.text(text, at, ink, align=align, bold=strong, widest=right - left + 6)
        tip = [action.name, action.about] if action.about else [action.name]

        def press(point: Point, button: int) -> None:
            if button == BUTTON_LEFT:
                self._choose(action)

        self.hit_areas[action.name] = HitArea(rect, press, tip, key=action.key)
        if self.menu == action.name:
            self._open = rect, action

    def end_frame(self, canvas: Canvas) -> None:
        if self._open:
            self._draw_menu(canvas, *self._open)
        elif self.pointer and (hit_area := self.hit_areas.get(self._hovered or "")) and hit_area.tip:
            _draw_tip(canvas, self.pointer, hit_area)

    def _choose(self, action: Action) -> None:
        if action.enabled and action.choices:
            self.menu = action.name
        elif action.enabled:
            action.run()

    def _name_at(self, point: Point | None) -> str | None:
        return next(
            (
                name
                for name, hit_area in reversed(self.hit_areas.items())
                if point and hit_area.rect.collidepoint(point)
            ),
            None,
        )

    def _draw_menu(self, canvas: Canvas, anchor: FRect, action: Action) -> None:
        width = max(canvas.text_width(each.name + each.key) for each in action.choices) + 76
        card = FRect(anchor.left, anchor.bottom + 6, max(width, anchor.width), len(action.choices) * _MENU_ROW + 8)
        if card.bottom > canvas.area.bottom:
            card.bottom = anchor.top - 6
        card.clamp_ip(canvas.area.inflate(-12, -12))
        canvas.card(card)
        self.hit_areas["outside the menu"] = HitArea(canvas.area)
        for index, choice in enumerate(action.choices):
            row = FRect(card.left + 4, card.top + 4 + index * _MENU_ROW, card.width - 8, _MENU_ROW)
            if self._hovered == choice.name and choice.enabled:
                canvas.fill(row, theme.HOVERED, 5)
            if choice.active:
                canvas.icon("check", (row.left + 14, row.centery), theme.ACCENT, 16)
            canvas.text(choice.name, (row.left + 30, row.centery), theme.TEXT if choice.enabled else theme.FAINT)
            canvas.text(choice.key, (row.right - 8, row.centery), theme.MUTED, 12, align=1)
            self.hit_areas[choice.name] = HitArea(row, lambda point, button, choice=choice: self._choose(choice))


def _draw_tip(canvas: Canvas, pointer: Point, hit_area: HitArea) -> None:
    (name, *details), key = hit_area.tip, hit_area.key
    lines = [line for detail in details for line in canvas.wrapped(detail, 280, 12)]
    key_width = canvas.text_width(key, 12) + 14 if key else 0
    width = max([canvas.text_width(name, 12, True) + key_width, *(canvas.text_width(line, 12) for line in lines)])
    card = FRect(pointer[0] + 16, pointer[1] + 20, width + 20, 28 + 17 * len(lines))
    if card.bottom > canvas.area.bottom - 6:
        card.bottom = pointer[1] - 20
    canvas.card(card := card.clamp(canvas.area.inflate(-12, -12)))
    canvas.text(name, (card.left + 10, card.top + 14), size=12, bold=True)
    canvas.text(key, (card.right - 10, card.top + 14), theme.ACCENT, 12, align=1)
    for row, line in enumerate(lines, 1):
        canvas.text(line, (card.left + 10, card.top + 14 + 17 * row), theme.MUTED, 12)
