"""Buttons, menus and tooltips. They are drawn anew on every frame, and the mouse meets what was last drawn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from ..drawing import theme
from ..drawing.canvas import Canvas, Point
from .action import Action

BUTTON = 32
_MENU_ROW = 28


class Grip(NamedTuple):
    """What follows a press, for as long as the button is held."""

    drag: Callable[[Point], object]
    release: Callable[[], object] = lambda: None


class Spot(NamedTuple):
    """A part of the window that answers the mouse."""

    rect: FRect
    press: Callable[[Point, int], object] = lambda point, button: None
    """It may return a `Grip`."""
    tip: Sequence[str] = ()
    wheel: Callable[[Point, float], object] | None = None
    key: str = ""
    """The tip names it."""


class Controls:
    def __init__(self) -> None:
        self.spots: dict[str, Spot] = {}
        """The later lie on top."""
        self.pointer: Point | None = None
        self.grip: Grip | None = None
        self.menu: str | None = None
        self._hovered: str | None = None
        self._open: tuple[FRect, Action] | None = None

    def begin_frame(self) -> None:
        self._hovered = None if self.grip else self._name_at(self.pointer)
        self.spots, self._open = {}, None

    def pointer_in(self, *names: str) -> Point | None:
        """The pointer, if it is on one of these spots and nothing lies over it."""
        return self.pointer if self._hovered and self._hovered.startswith(names) else None

    def move(self, point: Point | None) -> None:
        self.pointer = point
        if self.grip and point:
            self.grip.drag(point)

    def press(self, point: Point, button: int) -> None:
        self.pointer, self.menu = point, None
        if not self.grip and (name := self._name_at(point)):
            grip = self.spots[name].press(point, button)
            self.grip = grip if isinstance(grip, Grip) else None

    def release(self) -> None:
        grip, self.grip = self.grip, None
        if grip:
            grip.release()

    def scroll(self, notches: float) -> None:
        if self.pointer and (name := self._name_at(self.pointer)) and (wheel := self.spots[name].wheel):
            wheel(self.pointer, notches)

    def button(self, canvas: Canvas, rect: FRect, action: Action, text: str = "", strong: bool = False) -> None:
        """With an icon, a text or both. A strong one is the thing to press."""
        hovered, active = self._hovered == action.name and action.enabled, action.active and action.enabled
        ink = theme.FLOOR if strong else theme.ACCENT if active else theme.TEXT if action.enabled else theme.FAINT
        if strong:
            canvas.fill(rect, theme.mix(theme.ACCENT, theme.TEXT, 0.35 * hovered), 7)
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
        tip = [action.name, *filter(None, [action.about])]
        self.spots[action.name] = Spot(
            rect, lambda _, button: button == 1 and self._choose(action), tip, key=action.key
        )
        if self.menu == action.name:
            self._open = rect, action

    def end_frame(self, canvas: Canvas) -> None:
        if self._open:
            self._draw_menu(canvas, *self._open)
        elif self.pointer and (spot := self.spots.get(self._hovered or "")) and spot.tip:
            _draw_tip(canvas, self.pointer, spot)

    def _choose(self, action: Action) -> None:
        if action.enabled and action.choices:
            self.menu = action.name
        elif action.enabled:
            action.run()

    def _name_at(self, point: Point | None) -> str | None:
        return next(
            (name for name, spot in reversed(self.spots.items()) if point and spot.rect.collidepoint(point)), None
        )

    def _draw_menu(self, canvas: Canvas, anchor: FRect, action: Action) -> None:
        width = max(canvas.text_width(each.name + each.key) for each in action.choices) + 76
        card = FRect(anchor.left, anchor.bottom + 6, max(width, anchor.width), len(action.choices) * _MENU_ROW + 8)
        if card.bottom > canvas.area.bottom:
            card.bottom = anchor.top - 6
        card.clamp_ip(canvas.area.inflate(-12, -12))
        canvas.card(card)
        self.spots["outside the menu"] = Spot(canvas.area)
        for index, choice in enumerate(action.choices):
            row = FRect(card.left + 4, card.top + 4 + index * _MENU_ROW, card.width - 8, _MENU_ROW)
            if self._hovered == choice.name and choice.enabled:
                canvas.fill(row, theme.HOVERED, 5)
            if choice.active:
                canvas.icon("check", (row.left + 14, row.centery), theme.ACCENT, 16)
            canvas.text(choice.name, (row.left + 30, row.centery), theme.TEXT if choice.enabled else theme.FAINT)
            canvas.text(choice.key, (row.right - 8, row.centery), theme.MUTED, 12, align=1)
            self.spots[choice.name] = Spot(row, lambda point, button, choice=choice: self._choose(choice))


def _draw_tip(canvas: Canvas, pointer: Point, spot: Spot) -> None:
    (name, *details), key = spot.tip, spot.key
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
