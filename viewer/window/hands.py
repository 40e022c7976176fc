"""What the mouse does in the arena: pan, zoom, and edit the moment on show."""

import math
from collections.abc import Callable
from typing import Literal

import pygame

from ...simulator import Scenario
from ...simulator.recordings.recording import Moment
from ..drawing.camera import Camera, Lens
from ..drawing.canvas import Point
from ..model import edits
from ..model.show import Show
from ..model.theatre import Theatre
from .controls import Grip, Spot

Tool = Literal["move", "light", "wall", "erase"]
HINTS: dict[Tool, str] = {
    "move": "Drag a light or a robot, and the bout plays on from there.",
    "light": "Click in the arena to add a light.",
    "wall": "Drag in the arena to draw a wall.",
    "erase": "Click a light or a wall to remove it.",
}
ZOOM_STEP = 1.25
_SLACK = 7
"""How far from a thing the pointer may be, in layout units."""


class Hands:
    def __init__(self, theatre: Theatre, camera: Camera) -> None:
        self.tool: Tool = "move"
        self._theatre, self._camera = theatre, camera
        self._held: Show | None = None

    @property
    def can_edit(self) -> bool:
        """Not side by side, where both must keep the same layout."""
        return len(self._theatre.shows) == 1 and self._theatre.show.recording is not None

    def spot(self, lens: Lens, pointer: Point | None) -> Spot:
        thing = self._thing_at(lens, pointer) if pointer and self.can_edit else None
        tips = {
            ("move", "robot"): ["Robot", "Drag to move it. Right-drag to turn it."],
            ("move", "light"): ["Light", "Drag to move it."],
            ("erase", "light"): ["Click to remove this light"],
            ("erase", "wall"): ["Click to remove this wall"],
        }
        return Spot(
            lens.rect,
            lambda point, button: self._press(lens, point, button),
            tips.get((self.tool, thing.kind), ()) if thing else (),
            lambda point, notches: self._camera.zoom_by(ZOOM_STEP**notches, self._share(lens.place(point))),
        )

    @property
    def _scenario(self) -> Scenario:
        assert self._theatre.show.recording
        return self._theatre.show.recording.scenario

    @property
    def _moment(self) -> Moment:
        assert self._theatre.show.recording
        return self._theatre.draft or self._theatre.show.recording.moment(int(self._theatre.playhead.time))

    def _share(self, place: Point) -> Point:
        return place[0] / self._scenario.arena.size[0], place[1] / self._scenario.arena.size[1]

    def _thing_at(self, lens: Lens, point: Point) -> edits.Thing | None:
        return edits.thing_at(self._moment, self._scenario, lens.place(point), _SLACK / lens.scale)

    def _press(self, lens: Lens, point: Point, button: int) -> Grip | None:
        if not self.can_edit:
            return self._pan(lens, point)
        thing, start, scenario, moment = self._thing_at(lens, point), lens.place(point), self._scenario, self._moment
        self._held = self._theatre.show
        if button == pygame.BUTTON_RIGHT and thing and thing.kind == "robot":
            return self._edit(lens, lambda draft, place: edits.turned(draft, thing.number, place))
        if button != pygame.BUTTON_LEFT:
            return self._pan(lens, point)
        if self.tool == "move" and thing and thing.kind != "wall":
            return self._edit(lens, lambda draft, place: edits.moved(draft, scenario, thing, place))
        if self.tool == "wall":
            return self._edit(lens, lambda _, place: edits.with_wall(moment, scenario, start, _squared(start, place)))
        if self.tool == "light":
            self._commit(moment, edits.with_light(moment, scenario, start), "There is no room for a light there")
        elif self.tool == "erase" and thing:
            self._commit(moment, edits.without(moment, thing), "A robot cannot be removed")
        else:
            return self._pan(lens, point)
        return None

    def _edit(self, lens: Lens, change: Callable[[Moment, Point], Moment]) -> Grip:
        """The bout stands still until the button is let go."""
        theatre, before = self._theatre, self._moment
        theatre.draft = before
        refusal = "Drag to draw a wall, clear of the robots" if self.tool == "wall" else ""

        def drag(point: Point) -> None:
            theatre.draft = change(theatre.draft or before, lens.place(point))

        return Grip(drag, lambda: self._commit(before, theatre.draft or before, refusal))

    def _commit(self, before: Moment, after: Moment, refusal: str) -> None:
        self._theatre.draft = None
        if self._held and after != before:
            self._theatre.fork(self._held, after)
        elif refusal:
            self._theatre.jobs.tell(refusal)

    def _pan(self, lens: Lens, start: Point) -> Grip:
        (x, y), (across, up) = self._camera.centre, self._share(lens.place(start))

        def drag(point: Point) -> None:
            now, self._camera.centre = self._share(lens.place(point)), (x, y)
            self._camera.pan(across - now[0], up - now[1])

        return Grip(drag)


def _squared(start: Point, end: Point) -> Point:
    """A wall that is nearly level or upright becomes exactly so."""
    across, up = abs(end[0] - start[0]), abs(end[1] - start[1])
    if min(across, up) > math.tan(math.radians(4)) * max(across, up):
        return end
    return (end[0], start[1]) if across > up else (start[0], end[1])
