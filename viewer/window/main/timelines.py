"""The two timelines: one for the generations of a run, and one for the ticks of a bout or the cases of a table."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from pygame import FRect

from ....simulator.recordings.recording import Recording
from ...control.run_control import RunControl
from ...control.session import Session
from ...drawing.arena.lights import draw_lights
from ...drawing.charts.panel import draw_curve, draw_pruning
from ...graphics import theme
from ...graphics.canvas import Canvas, Layer, Point
from ...model.history import History
from ...model.progress import progress_of
from ...widgets.action import Action
from ...widgets.controls import BUTTON, Controls, Drag, HitArea
from .actions import pace_name

ROW = 40
_LEFT, _LABEL, _RIGHT = 6 * (BUTTON + 2), 104, 274


def scrubber(track: FRect, seek: Callable[[float], object]) -> HitArea:
    """A hit area for dragging along a track. `seek` is called with the pointer's position on it, from 0 to 1."""

    def drag(point: Point) -> None:
        seek(min(max((point[0] - track.left) / track.width, 0), 1))

    def press(point: Point, button: int) -> Drag:
        drag(point)
        return Drag(drag)

    return HitArea(track.inflate(12, 8), press)


class Timelines:
    def __init__(self, session: Session, controls: Controls) -> None:
        self._session, self._controls = session, controls
        self._layer = Layer()

    def seek_generation(self, share: float) -> None:
        session = self._session
        assert session.run_control
        generation = 1 + round(share * (session.run_control.generations - 1))
        if session.following or generation != session.snapshot.generation or session.jobs.busy("playback"):
            session.pick_generation(generation)

    def seek_tick(self, ticks: int, share: float) -> None:
        self._session.playhead.playing = False
        self._session.playhead.seek(round(share * ticks))

    def draw_run(self, canvas: Canvas, row: FRect, actions: Mapping[str, Action], run_control: RunControl) -> None:
        assert run_control.monitor
        history, generation = run_control.history, self._session.snapshot.generation or 1
        state = "Evolving" if run_control.evolving else "Paused" if run_control.started else "Evolve"
        start = actions["Start or pause evolution"]._replace(active=run_control.evolving)
        self._controls.button(canvas, _slot(row, 0, 3 * BUTTON + 4), start, state)
        self._buttons(canvas, row, 3, actions, "Previous generation", "Next generation", "Follow the newest generation")
        pace, right = pace_name(run_control.settings.pace), row.width - _RIGHT
        self._controls.button(canvas, _slot(row, right, 104), actions["Pace of evolution"], pace)
        self._controls.button(
            canvas,
            _slot(row, right + 110, 164),
            actions["Pruning strategy"],
            "a race" if history.contenders else f"pruning: {run_control.strategy}",
        )

        track = self._track(canvas, row, "Generation", generation, history.generations)
        self._layer.draw(canvas, track, history, lambda canvas: _draw_history(canvas, track, history))
        _draw_handle(canvas, track, (generation - 1) / (history.generations - 1) if history.generations > 1 else 0.5)
        self._controls.hit_areas["generations"] = scrubber(track, self.seek_generation)

    def draw_bout(self, canvas: Canvas, row: FRect, actions: Mapping[str, Action]) -> None:
        session, right = self._session, row.width - _RIGHT
        names = "Back to the start", "Step back", "Play or pause", "Step forward", "Play in reverse", "Loop"
        self._buttons(canvas, row, 0, actions, *names)
        self._stepper(
            canvas, _slot(row, right, 104), actions["Slower"], actions["Faster"], f"{session.playhead.speed:g}×"
        )
        if session.spec and session.playback.has_trials:
            trial = f"trial {session.spec.trial:,}"
            self._stepper(canvas, _slot(row, right + 110, 164), actions["Previous trial"], actions["Next trial"], trial)

        time, length, recording = session.playhead.time, max(session.length, 1), session.playback.recording
        if session.playback.examples:
            track = self._track(canvas, row, "Case", session.playback.case_at(time) + 1, session.playback.cases)
        else:
            track = self._track(canvas, row, "Tick" if recording else "Step", int(time), session.length)
        bar = track.inflate(0, 6 - track.height)
        canvas.fill(bar, theme.HOVERED, 3)
        canvas.fill(FRect(bar.topleft, (bar.width * min(time / length, 1), bar.height)), theme.ACCENT, 3)
        if recording:
            _draw_events(canvas, track, recording, length)
        _draw_handle(canvas, track, min(time / length, 1))
        tip = (
            [
                "Drag to move through the bout",
                "A yellow dot is a light, a puck or a checkpoint, and a cross is an edit of yours.",
            ]
            if recording
            else ()
        )
        self._controls.hit_areas["ticks"] = scrubber(track, partial(self.seek_tick, session.length))._replace(tip=tip)

    def _buttons(self, canvas: Canvas, row: FRect, first: int, actions: Mapping[str, Action], *names: str) -> None:
        for place, name in enumerate(names, first):
            rect = _slot(row, place * (BUTTON + 2), BUTTON)
            self._controls.button(canvas, rect, actions[name], strong=name == "Play or pause")

    def _stepper(self, canvas: Canvas, rect: FRect, less: Action, more: Action, text: str) -> None:
        canvas.fill(rect, theme.RAISED, 7)
        self._controls.button(canvas, _slot(rect, 0, 30), less)
        self._controls.button(canvas, _slot(rect, rect.width - 30, 30), more)
        canvas.text(text, rect.center, align=0.5)

    def _track(self, canvas: Canvas, row: FRect, unit: str, now: int, total: int) -> FRect:
        left = row.left + _LEFT + 10
        canvas.text(unit, (left, row.centery - 8), theme.MUTED, 11)
        canvas.text(f"{now:,} / {total:,}", (left, row.centery + 7), size=12, bold=True, widest=_LABEL - 8)
        return FRect(left + _LABEL, row.top + 6, row.width - _LEFT - _LABEL - _RIGHT - 30, row.height - 12)


def _slot(row: FRect, offset: float, width: float) -> FRect:
    return FRect(row.left + offset, row.centery - BUTTON / 2, width, BUTTON)


def _draw_history(canvas: Canvas, track: FRect, history: History) -> None:
    best = history.columns["champion"].max(axis=1)
    draw_pruning(canvas, track, history.columns["pruning_share"].mean(axis=1), theme.FLOOR)
    draw_curve(
        canvas, track.inflate(0, -4), best, (best.min(), best.max() + 1e-9), theme.mix(theme.FLOOR, theme.YELLOW, 0.75)
    )


def _draw_events(canvas: Canvas, track: FRect, recording: Recording, length: int) -> None:
    """Draw a dot above the track for each light, puck or checkpoint, and a cross below it for each edit."""
    step, progress = track.width / length, progress_of(recording)
    if progress.counts:
        ticks = np.flatnonzero(np.diff(progress.values.sum(axis=1)) > 0) + 1
        draw_lights(canvas, [(track.left + step * tick, track.top + 3) for tick in ticks.tolist()], 3)
    for segment in recording.segments:
        if segment.tick:
            canvas.icon("open_with", (track.left + step * segment.tick, track.bottom - 2), theme.TEXT, 11)


def _draw_handle(canvas: Canvas, track: FRect, share: float) -> None:
    canvas.fill(FRect(track.left + share * track.width - 2.5, track.top, 5, track.height), theme.TEXT, 2.5)
