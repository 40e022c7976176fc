"""The two linked timelines: a run's generations, and the ticks of the bout on show."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from pygame import FRect

from ...simulator.recordings.recording import Recording
from ..drawing import theme
from ..drawing.canvas import Canvas, Layer, Point
from ..drawing.charts import draw_curve, draw_pruning
from ..drawing.lights import draw_lights
from ..model.campaign import Campaign
from ..model.history import History
from ..model.theatre import Theatre
from .action import Action
from .actions import pace_name
from .controls import BUTTON, Controls, Grip, Spot

ROW = 40
_LEFT, _LABEL, _RIGHT = 6 * (BUTTON + 2), 104, 274


def scrubber(track: FRect, seek: Callable[[float], object]) -> Spot:
    """`seek` gets how far along the track the pointer is, from 0 to 1."""

    def drag(point: Point) -> None:
        seek(min(max((point[0] - track.left) / track.width, 0), 1))

    return Spot(track.inflate(12, 8), lambda point, button: drag(point) or Grip(drag))


class Timelines:
    def __init__(self, theatre: Theatre, controls: Controls) -> None:
        self._theatre, self._controls = theatre, controls
        self._layer = Layer()

    def seek_generation(self, share: float) -> None:
        theatre = self._theatre
        assert theatre.campaign
        generation = 1 + round(share * (theatre.campaign.generations - 1))
        if theatre.following or generation != theatre.picture.generation or theatre.jobs.busy("show"):
            theatre.pick_generation(generation)

    def seek_tick(self, ticks: int, share: float) -> None:
        self._theatre.playhead.playing = False
        self._theatre.playhead.seek(round(share * ticks))

    def draw_run(self, canvas: Canvas, row: FRect, actions: Mapping[str, Action], campaign: Campaign) -> None:
        assert campaign.feed
        history, generation = campaign.feed.history, self._theatre.picture.generation or 1
        state = "Evolving" if campaign.evolving else "Paused" if campaign.evolver else "Evolve"
        start = actions["Start or pause evolution"]._replace(active=campaign.evolving)
        self._controls.button(canvas, _slot(row, 0, 3 * BUTTON + 4), start, state)
        self._buttons(canvas, row, 3, actions, "Previous generation", "Next generation", "Follow the newest generation")
        pace, right = pace_name(campaign.orders.pace), row.width - _RIGHT
        self._controls.button(canvas, _slot(row, right, 104), actions["Pace of evolution"], pace)
        self._controls.button(
            canvas, _slot(row, right + 110, 164), actions["Pruning strategy"], f"pruning: {campaign.strategy}"
        )

        track = self._track(canvas, row, "Generation", generation, history.generations)
        self._layer.draw(canvas, track, history, lambda canvas: _draw_history(canvas, track, history))
        _draw_handle(canvas, track, (generation - 1) / (history.generations - 1) if history.generations > 1 else 0.5)
        self._controls.spots["generations"] = scrubber(track, self.seek_generation)

    def draw_bout(self, canvas: Canvas, row: FRect, actions: Mapping[str, Action]) -> None:
        theatre, right = self._theatre, row.width - _RIGHT
        names = "Back to the start", "Step back", "Play or pause", "Step forward", "Play in reverse", "Loop"
        self._buttons(canvas, row, 0, actions, *names)
        self._stepper(
            canvas, _slot(row, right, 104), actions["Slower"], actions["Faster"], f"{theatre.playhead.speed:g}×"
        )
        if theatre.bill and theatre.show.recording:
            trial = f"trial {theatre.bill.trial:,}"
            self._stepper(canvas, _slot(row, right + 110, 164), actions["Previous trial"], actions["Next trial"], trial)

        time, length, recording = theatre.playhead.time, max(theatre.length, 1), theatre.show.recording
        counts = (int(time), theatre.length) if recording else (min(int(4 * time / length), 3) + 1, 4)
        track = self._track(canvas, row, "Tick" if recording else "Case", *counts)
        bar = track.inflate(0, 6 - track.height)
        canvas.fill(bar, theme.HOVERED, 3)
        canvas.fill(FRect(bar.topleft, (bar.width * min(time / length, 1), bar.height)), theme.ACCENT, 3)
        if recording:
            _draw_events(canvas, track, recording, length)
        _draw_handle(canvas, track, min(time / length, 1))
        tip = ["Drag to scrub", "Yellow dots are lights eaten, and crosses are your edits."] if recording else ()
        self._controls.spots["ticks"] = scrubber(track, partial(self.seek_tick, theatre.length))._replace(tip=tip)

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
    """A dot above the track for each light that was eaten, and a cross below it for each edit."""
    step, lights = track.width / length, recording.frames["lights"].sum(axis=1)
    meals = np.flatnonzero(np.diff(lights)) + 1
    draw_lights(canvas, [(track.left + step * tick, track.top + 3) for tick in meals.tolist()], 3)
    for act in recording.acts:
        if act.tick:
            canvas.icon("open_with", (track.left + step * act.tick, track.bottom - 2), theme.TEXT, 11)


def _draw_handle(canvas: Canvas, track: FRect, share: float) -> None:
    canvas.fill(FRect(track.left + share * track.width - 2.5, track.top, 5, track.height), theme.TEXT, 2.5)
