"""Wiring a brain with the mouse: dragging out links and nodes, and the bar that sets their weights."""

import math
from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from ....lab import InputError
from ....neat import Genome
from ...control.session import Session
from ...drawing.brain.panel import BrainPanel
from ...graphics import theme
from ...graphics.canvas import Canvas, Point
from ...model.editing import wiring
from ...model.editing.surgery import Part, node_name, nodes_of
from ...widgets.action import Action
from ...widgets.controls import Controls, Drag, HitArea

_SLIDER_LIMIT = 30
"""The slider goes by the square of its position, so that small weights are easy to set too."""
_LEAST_DRAG = 24
_HINT = "Drag from one node to another for a link, or into the open for a hidden node. Click a link to set its weight."


class WiringTools:
    def __init__(self, session: Session, controls: Controls) -> None:
        self.selected: Part | None = None
        self._session, self._controls = session, controls
        self._wire: tuple[Point, Point] | None = None
        """The two ends of a link that is being dragged out."""

    @property
    def _genome(self) -> Genome:
        assert self._session.spec
        return self._session.spec.genome

    def delete_action(self) -> Action:
        part = self.selected
        possible = part is not None and self._value is not None and wiring.can_delete(self._genome, part)
        return Action("Delete the link or node", "Delete", self._delete, "delete", possible)

    @property
    def _value(self) -> float | None:
        spec = self._session.spec
        has_brain = spec and spec.match.player.champion
        return wiring.value_of(self._genome, self.selected) if has_brain and self.selected is not None else None

    def draw(self, canvas: Canvas, panel: BrainPanel, bar: FRect, hit_area: HitArea) -> HitArea:
        """Draw the selection on the panel and the tools in `bar`, and return the panel's hit area."""
        self._draw_selection(canvas, panel)
        canvas.fill(bar, theme.PANEL, 10)
        inner = bar.inflate(-24, -16)
        start = Action("Start from", "", lambda: None, choices=self._starts())
        self._controls.button(canvas, button := FRect(inner.left, inner.bottom - 32, 104, 32), start, start.name)
        canvas.paragraph(_HINT, FRect(button.right + 12, button.top - 2, inner.width - 116, 52))
        row, value = FRect(inner.left, inner.top, inner.width, 32), self._value
        if value is None:
            canvas.text("Nothing is selected.", row.midleft, theme.MUTED)
        else:
            self._draw_value(canvas, row, panel, value)
        return hit_area._replace(press=partial(self._press, panel))

    def _draw_value(self, canvas: Canvas, row: FRect, panel: BrainPanel, value: float) -> None:
        assert panel.state and self.selected is not None
        controls, width = self._controls, 0.42 * row.width
        name = " → ".join(node_name(node, panel.state.labels) for node in nodes_of(self.selected))
        canvas.text(
            "Weight" if isinstance(self.selected, tuple) else "Bias", (row.left, row.centery - 8), theme.MUTED, 11
        )
        canvas.text(name, (row.left, row.centery + 7), size=12, bold=True, widest=width - 12)
        place = math.copysign(math.sqrt(abs(value) / _SLIDER_LIMIT), value)
        controls.slider(
            canvas, FRect(row.left + width, row.top, row.width - width - 116, 32), "weight slider", place, self._slide
        )
        controls.field(canvas, FRect(row.right - 102, row.top + 2, 64, 28), "weight", f"{value:.3g}", self._type)
        controls.button(canvas, FRect(row.right - 32, row.top, 32, 32), self.delete_action())

    def _draw_selection(self, canvas: Canvas, panel: BrainPanel) -> None:
        geometry = panel.geometry
        assert geometry
        if self._wire:
            canvas.line(*self._wire, theme.TEXT, 2)
        if isinstance(self.selected, int) and self.selected in geometry.slots:
            canvas.circle(geometry.positions[self.selected], geometry.radii[self.selected] + 3, theme.TEXT, 2)
        for link in geometry.links:
            if link.pair == self.selected:
                canvas.circle(link.middle, 7, theme.TEXT, 2)

    def _starts(self) -> list[Action]:
        spec = self._session.spec
        assert spec and spec.match.player.champion
        champion, genome = spec.match.player.champion, self._genome
        sensors = wiring.side_sensors(scenario.robot) if (scenario := champion.task.scenario) else None

        def start(name: str, make: Callable[[], Genome], about: str) -> Action:
            return Action(name, "", lambda: self._session.rewire(make()), about=about)

        vehicles = [
            start(f"Braitenberg's {name}", partial(wiring.as_vehicle, genome, sensors, each), each.about)
            for name, each in wiring.VEHICLES.items()
            if sensors
        ]
        return [
            start("A blank brain", partial(wiring.blank, genome), "No links and no hidden nodes."),
            *vehicles,
            start("The evolved brain", lambda: champion.genome, "The brain as it was before you changed it."),
        ]

    def _press(self, panel: BrainPanel, start: Point, button: int) -> Drag | None:
        self.selected = source = panel.part_at(start)
        if button == pygame.BUTTON_RIGHT and self.delete_action().enabled:
            self._delete()
        if button != pygame.BUTTON_LEFT or not isinstance(source, int) or not panel.geometry:
            return None
        origin, went_away = panel.geometry.positions[source], False

        def drag(point: Point) -> None:
            nonlocal went_away
            self._wire, went_away = (origin, point), went_away or math.dist(origin, point) > _LEAST_DRAG

        def release() -> None:
            wire, self._wire = self._wire, None
            if wire and went_away:
                self._connect(panel, source, wire[1])

        return Drag(drag, release)

    def _connect(self, panel: BrainPanel, source: int, end: Point) -> None:
        genome, target, geometry = self._genome, panel.part_at(end), panel.geometry
        assert geometry
        if not isinstance(target, int):
            if not geometry.rect.inflate(-40, 0).collidepoint(end):
                return
            target, genome, rect = wiring.next_node(genome), wiring.with_node(genome), geometry.rect
            panel.node_places[target] = (end[0] - rect.left) / rect.width, (end[1] - rect.top) / rect.height
        if target < genome.shape.inputs <= source:
            source, target = target, source
        if wiring.value_of(genome, (source, target)) is None:
            self._session.rewire(wiring.with_link(genome, source, target))
        self.selected = source, target

    def _slide(self, place: float, first: bool) -> None:
        self._set(round(math.copysign(_SLIDER_LIMIT * place**2, place), 1), first)

    def _type(self, text: str) -> None:
        try:
            value = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not abs(value) <= 1e6:
            raise InputError(f"{text!r} is not a number from -1,000,000 to 1,000,000")
        self._set(value, True)

    def _set(self, value: float, undoable: bool) -> None:
        if self.selected is not None and value != self._value:
            self._session.rewire(wiring.with_value(self._genome, self.selected, value), undoable)

    def _delete(self) -> None:
        assert self.selected is not None
        self._session.rewire(wiring.without(self._genome, self.selected))
        self.selected = None
