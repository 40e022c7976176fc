"""What the mouse does in the arena: it pans, zooms, and edits the current moment."""

import math
from collections.abc import Callable
from typing import Literal

import pygame

from ....simulator.recordings.recording import Moment, Recording
from ...control.session import Session
from ...graphics.camera import Viewport
from ...graphics.canvas import Point
from ...graphics.view_options import ViewOptions
from ...model.editing import arena_edits
from ...model.playback import Playback
from ...widgets.controls import Drag, HitArea
from ..panning import pan, zoom

Tool = Literal["move", "light", "wall", "erase"]
HINTS: dict[Tool, str] = {
    "move": "Drag a light, a puck or a robot, and the bout plays on from there.",
    "light": "Click in the arena to add a light.",
    "wall": "Drag in the arena to draw a wall.",
    "erase": "Click a light or a wall to remove it.",
}
_SLACK = 7
"""How far the pointer may be from an object and still pick it, in canvas units."""


class ArenaMouse:
    def __init__(self, session: Session, view: ViewOptions) -> None:
        self.tool: Tool = "move"
        self._session, self._view, self._camera = session, view, view.camera
        self._held: Playback | None = None

    @property
    def can_edit(self) -> bool:
        """Whether there is an arena to edit.

        Two that are side by side cannot be edited, since they must stay the same.
        """
        return len(self._session.playbacks) == 1 and self._session.playback.recording is not None

    def hit_area(self, viewport: Viewport, pointer: Point | None) -> HitArea:
        target = self._object_at(viewport, pointer) if pointer and self.can_edit else None
        tips = {
            ("move", "robot"): ["Robot", "Drag to move it. Right-drag to turn it. In a team, click to see its senses."],
            ("move", "puck"): ["Puck", "Drag to move it."],
            ("move", "light"): ["Light", "Drag to move it."],
            ("erase", "light"): ["Click to remove this light"],
            ("erase", "wall"): ["Click to remove this wall"],
        }
        return HitArea(
            viewport.rect,
            lambda point, button: self._press(viewport, point, button),
            tips.get((self.tool, target.kind), ()) if target else (),
            lambda point, notches: zoom(self._camera, viewport, self._recording.arena.size, point, notches),
        )

    @property
    def _recording(self) -> Recording:
        assert self._session.playback.recording
        return self._session.playback.recording

    @property
    def _moment(self) -> Moment:
        assert self._session.playback.recording
        return self._session.draft or self._session.playback.recording.moment(int(self._session.playhead.time))

    def _object_at(self, viewport: Viewport, point: Point) -> arena_edits.ArenaObject | None:
        return arena_edits.object_at(self._moment, self._recording, viewport.place(point), _SLACK / viewport.scale)

    def _press(self, viewport: Viewport, point: Point, button: int) -> Drag | None:
        if not self.can_edit:
            return self._pan(viewport, point)
        target, start, recording, moment = (
            self._object_at(viewport, point),
            viewport.place(point),
            self._recording,
            self._moment,
        )
        self._held = self._session.playback
        if target and target.kind == "robot":
            self._view.focus = target.number
        if button == pygame.BUTTON_RIGHT and target and target.kind == "robot":
            return self._edit(viewport, lambda draft, place: arena_edits.turned(draft, target.number, place))
        if button != pygame.BUTTON_LEFT:
            return self._pan(viewport, point)
        if self.tool == "move" and target and target.kind != "wall":
            return self._edit(viewport, lambda draft, place: arena_edits.moved(draft, recording, target, place))
        if self.tool == "wall":
            return self._edit(
                viewport, lambda _, place: arena_edits.with_wall(moment, recording, start, _squared(start, place))
            )
        if self.tool == "light":
            self._commit(moment, arena_edits.with_light(moment, recording, start), "There is no room for a light there")
        elif self.tool == "erase" and target:
            self._commit(moment, arena_edits.without(moment, target), f"A {target.kind} cannot be removed")
        else:
            return self._pan(viewport, point)
        return None

    def _edit(self, viewport: Viewport, change: Callable[[Moment, Point], Moment]) -> Drag:
        """Start a drag that applies `change`. The bout stands still until the button is released."""
        session, before = self._session, self._moment
        session.draft = before
        refusal = "Drag to draw a wall, clear of the robots" if self.tool == "wall" else ""

        def drag(point: Point) -> None:
            session.draft = change(session.draft or before, viewport.place(point))

        return Drag(drag, lambda: self._commit(before, session.draft or before, refusal))

    def _commit(self, before: Moment, after: Moment, refusal: str) -> None:
        self._session.draft = None
        if self._held and after != before:
            self._session.fork(self._held, before, after)
        elif refusal:
            self._session.jobs.notify(refusal)

    def _pan(self, viewport: Viewport, start: Point) -> Drag:
        return pan(self._camera, viewport, self._recording.arena.size, start)


def _squared(start: Point, end: Point) -> Point:
    """The end of a wall, moved so that a wall within 4° of horizontal or vertical becomes exactly so."""
    across, up = abs(end[0] - start[0]), abs(end[1] - start[1])
    if min(across, up) > math.tan(math.radians(4)) * max(across, up):
        return end
    return (end[0], start[1]) if across > up else (start[0], end[1])
