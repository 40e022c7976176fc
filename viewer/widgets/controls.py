"""Buttons, menus, text fields, sliders and tooltips.

Each frame draws them again and notes where they are. Mouse events go to the hit areas of the last frame.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from pygame import BUTTON_LEFT, FRect

from ..graphics import theme
from ..graphics.canvas import Canvas, Point
from .action import Action

BUTTON = 32
_MENU_ROW = 28
_MOST_MENU_ROWS = 14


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


@dataclass
class Typing:
    """The text field that has the keyboard."""

    name: str
    text: str
    commit: Callable[[str], object]
    untouched: bool = True
    """The first key replaces the whole text."""


@dataclass
class Scroll:
    """How far a list has been scrolled, and how long it was in the last frame."""

    offset: float = 0.0
    length: float = 0.0


class Controls:
    def __init__(self) -> None:
        self.hit_areas: dict[str, HitArea] = {}
        """By name. Where two overlap, the one that was added later gets the mouse."""
        self.pointer: Point | None = None
        self.active_drag: Drag | None = None
        self.menu: str | None = None
        self.typing: Typing | None = None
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
        self.press_key("Enter", "")
        if not self.active_drag and (name := self._name_at(point)):
            active_drag = self.hit_areas[name].press(point, button)
            self.active_drag = active_drag if isinstance(active_drag, Drag) else None

    def release(self) -> None:
        active_drag, self.active_drag = self.active_drag, None
        if active_drag:
            active_drag.release()

    def scroll(self, notches: float) -> None:
        """The wheel goes to the topmost hit area that takes it, so a list scrolls under its own buttons."""
        for hit_area in reversed(self.hit_areas.values()):
            if self.pointer and hit_area.wheel and hit_area.rect.collidepoint(self.pointer):
                hit_area.wheel(self.pointer, notches)
                return

    def press_key(self, key: str, typed: str) -> None:
        """Give a key to the text field that is being typed in, if there is one."""
        typing = self.typing
        if typing and key in ("Enter", "Tab", "Esc"):
            self.typing = None
            if key != "Esc" and not typing.untouched:
                typing.commit(typing.text)
        elif typing and (key == "Backspace" or (typed and typed.isprintable())):
            kept = "" if typing.untouched else typing.text
            typing.text, typing.untouched = kept[:-1] if key == "Backspace" else (kept + typed)[:200], False

    def is_hovered(self, name: str) -> bool:
        return self._hovered == name

    def field(
        self,
        canvas: Canvas,
        rect: FRect,
        name: str,
        text: str,
        commit: Callable[[str], object],
        tip: Sequence[str] = (),
    ) -> None:
        """Draw a text that can be clicked and typed over. Enter, or a click elsewhere, passes it to `commit`."""
        typing = self.typing if self.typing and self.typing.name == name else None
        edge = theme.ACCENT if typing else theme.FAINT if self._hovered == name else theme.RULE
        canvas.fill(rect, edge, 6)
        canvas.fill(rect.inflate(-2, -2), theme.FLOOR, 5)
        shown, room = typing.text if typing else text, rect.width - 14
        while typing and canvas.text_width(shown) > room:
            shown = shown[1:]
        width = min(canvas.text_width(shown), room) if shown else 0
        if typing and typing.untouched:
            canvas.fill(
                FRect(rect.left + 6, rect.top + 4, width + 2, rect.height - 8), theme.mix(theme.FLOOR, edge, 0.4)
            )
        elif typing:
            canvas.fill(FRect(rect.left + 8 + width, rect.top + 5, 1.5, rect.height - 10), theme.TEXT)
        canvas.text(shown, (rect.left + 7, rect.centery), widest=room + 1)

        def press(point: Point, button: int) -> None:
            self.typing = Typing(name, text, commit)

        self.hit_areas[name] = HitArea(rect, press, () if typing else tip)

    def slider(
        self, canvas: Canvas, rect: FRect, name: str, value: float, change: Callable[[float, bool], object]
    ) -> None:
        """Draw a slider for a value from -1 to 1. `change` also gets whether it is the first change of a drag."""
        bar, x = (
            FRect(rect.left, rect.centery - 3, rect.width, 6),
            rect.centerx + min(max(value, -1), 1) * rect.width / 2,
        )
        colour = theme.signed(1 if value >= 0 else -1)
        canvas.fill(bar, theme.HOVERED, 3)
        canvas.fill(FRect(min(x, rect.centerx), bar.top, abs(x - rect.centerx), bar.height), colour)
        canvas.fill(FRect(rect.centerx - 0.5, rect.centery - 7, 1.2, 14), theme.MUTED)
        canvas.circle((x, rect.centery), 8, colour)

        def drag(point: Point, first: bool = False) -> None:
            change(min(max(2 * (point[0] - rect.centerx) / rect.width, -1), 1), first)

        def press(point: Point, button: int) -> Drag:
            drag(point, True)
            return Drag(drag)

        self.hit_areas[name] = HitArea(rect.inflate(14, 0), press)

    @contextmanager
    def scrolling(self, canvas: Canvas, rect: FRect, name: str, scroll: Scroll) -> Iterator[float]:
        """Clip what is drawn inside to `rect`, with a scroll bar on its right. It yields the y at which to start.

        The caller must set `scroll.length` to the height of what it has drawn.
        """

        def move_to(offset: float) -> None:
            scroll.offset = min(max(offset, 0), max(scroll.length - rect.height, 0))

        move_to(scroll.offset)
        self.hit_areas[name] = HitArea(rect, wheel=lambda point, notches: move_to(scroll.offset - 60 * notches))
        outside, self.hit_areas = self.hit_areas, {}
        with canvas.clipped(rect):
            yield rect.top - scroll.offset
        inside = {name: area._replace(rect=area.rect.clip(rect)) for name, area in self.hit_areas.items()}
        self.hit_areas = outside | {name: area for name, area in inside.items() if area.rect}
        if scroll.length > rect.height:
            share, track = rect.height / scroll.length, FRect(rect.right + 1, rect.top, 10, rect.height)
            canvas.fill(FRect(track.left + 3, rect.top + share * scroll.offset, 4, share * rect.height), theme.FAINT, 2)

            def drag(point: Point) -> Drag:
                move_to((point[1] - rect.top) / share - rect.height / 2)
                return Drag(drag)

            self.hit_areas[f"{name} bar"] = HitArea(track, lambda point, button: drag(point))

    def button(self, canvas: Canvas, rect: FRect, action: Action, text: str = "", strong: bool = False) -> None:
        """Draw a button with an icon, a text or both. A `strong` one is filled with the accent colour."""
        hovered, active = self._hovered == action.name and action.enabled, action.active and action.enabled
        ink = theme.PANEL if strong else theme.ACCENT if active else theme.TEXT if action.enabled else theme.FAINT
        if strong and not action.enabled:
            strong, ink = False, theme.FAINT
        if strong:
            canvas.fill(rect, theme.mix(theme.ACCENT, theme.TEXT, 0.35 if hovered else 0), 7)
        elif active:
            canvas.fill(rect, theme.mix(theme.PANEL, theme.ACCENT, 0.3 if hovered else 0.2), 7)
        elif hovered or text:
            canvas.fill(rect, theme.HOVERED if hovered else theme.RAISED if action.enabled else theme.PANEL, 7)
        if action.icon:
            canvas.icon(action.icon, (rect.left + 18, rect.centery) if text else rect.center, ink, 18 if text else 20)
        if action.choices and text:
            canvas.icon("expand_more", (rect.right - 14, rect.centery), ink if strong else theme.MUTED, 16)
        left, right = rect.left + (32 if action.icon else 10), rect.right - (22 if action.choices else 10)
        if text:
            align = 0 if action.icon or action.choices else 0.5
            at = left + align * (right - left), rect.centery
            canvas.text(text, at, ink, align=align, bold=strong, widest=right - left + 6)
        says_more = action.about or action.key or not text
        tip = [each for each in (action.name, action.about) if each and says_more]

        def press(point: Point, button: int) -> None:
            if button == BUTTON_LEFT:
                self._choose(action)

        self.hit_areas[action.name] = HitArea(rect, press, tip, key=action.key)
        if self.menu == action.name:
            self._open = rect, action

    def button_row(self, canvas: Canvas, rect: FRect, actions: Sequence[Action], strong: str = "") -> float:
        """Draw buttons against the right of `rect`, and return where they begin.

        If there is not room for all their names, those before the last lose theirs, from right to left.
        """
        widths = [
            canvas.text_width(each.name, bold=each.name == strong) + (58 if each.choices else 44) for each in actions
        ]
        for at in reversed(range(len(actions) - 1)):
            if sum(widths) + 6 * len(widths) > rect.width:
                widths[at] = BUTTON
        x = left = rect.right - sum(widths) - 6 * (len(widths) - 1)
        for action, width in zip(actions, widths, strict=True):
            button = FRect(x, rect.centery - BUTTON / 2, width, BUTTON)
            self.button(canvas, button, action, action.name if width > BUTTON else "", action.name == strong)
            x += width + 6
        return left

    def toolbar(self, canvas: Canvas, rect: FRect, groups: Sequence[Sequence[Action]]) -> None:
        """Draw a column of icons, with a line between the groups."""
        canvas.fill(rect, theme.PANEL, 10)
        y, step = rect.top + 6, min(BUTTON + 3, (rect.height - 12 * len(groups)) / sum(map(len, groups)))
        for number, group in enumerate(groups):
            if number:
                canvas.fill(FRect(rect.left + 10, y + 4, rect.width - 20, 1), theme.RULE)
                y += 12
            for action in group:
                self.button(canvas, FRect(rect.left + 6, y, BUTTON, step - 3), action)
                y += step

    def end_frame(self, canvas: Canvas) -> None:
        if self._open:
            self._draw_menu(canvas, *self._open)
        if self.pointer and (hit_area := self.hit_areas.get(self._hovered or "")) and hit_area.tip:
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
        columns = 1 + (len(action.choices) - 1) // _MOST_MENU_ROWS
        rows, width = -(-len(action.choices) // columns), max(width, anchor.width / columns)
        card = FRect(anchor.left, anchor.bottom + 6, columns * width, rows * _MENU_ROW + 8)
        if card.bottom > canvas.area.bottom:
            card.bottom = anchor.top - 6
        card.clamp_ip(canvas.area.inflate(-12, -12))
        canvas.card(card)
        self.hit_areas["outside the menu"] = HitArea(canvas.area, wheel=lambda point, notches: None)
        for index, choice in enumerate(action.choices):
            row = FRect(
                card.left + 4 + index // rows * width, card.top + 4 + index % rows * _MENU_ROW, width - 8, _MENU_ROW
            )
            if self._hovered == choice.name and choice.enabled:
                canvas.fill(row, theme.HOVERED, 5)
            if choice.active:
                canvas.icon("check", (row.left + 14, row.centery), theme.ACCENT, 16)
            canvas.text(choice.name, (row.left + 30, row.centery), theme.TEXT if choice.enabled else theme.FAINT)
            canvas.text(choice.key, (row.right - 8, row.centery), theme.MUTED, 12, align=1)
            tip = [choice.name, choice.about] if choice.about else ()
            self.hit_areas.pop(choice.name, None)  # so that it goes on top
            self.hit_areas[choice.name] = HitArea(row, lambda point, button, choice=choice: self._choose(choice), tip)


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
