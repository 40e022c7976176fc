"""The strip above the arena, with each side's name, its progress, and its energy or what has become of it."""

from collections import Counter

import numpy as np
from pygame import FRect

from ....agents import Status
from ....arenas import Rules
from ....neat.jit.compile import Array
from ....simulator.recordings.recording import Recording
from ...graphics import theme
from ...graphics.canvas import Canvas
from ...model.playback import Playback
from ...model.progress import SHARED, progress_of
from .lights import draw_lights
from .robots import draw_robot

HEIGHT = 50
_OUT = {
    Status.STALLED: "crashed",
    Status.SPENT: "out of energy",
    Status.FINISHED: "finished",
    Status.IN_HAZARD: "in a hazard",
}


def energy_counts(rules: Rules) -> bool:
    """Whether energy has any effect under these rules."""
    return bool(rules.energy.per_tick or rules.energy.per_move) or rules.on_contact == "fight"


def draw_scoreboard(canvas: Canvas, rect: FRect, playback: Playback, time: float) -> None:
    recording = playback.recording
    assert recording
    tick, sides, progress = min(int(time), recording.ticks), np.array(recording.sides), progress_of(recording)
    width = (rect.width + 24) / (sides[-1] + 1) - 24
    for side in range(sides[-1] + 1):
        seat, left, y = recording.sides.index(side), rect.left + side * (width + 24), rect.top + 18
        colour, team, right = theme.SIDES[playback.colours[seat]], recording.frames[tick, sides == side], left + width
        draw_robot(canvas, (left + 8, y), 0, 8, colour)
        if not (side and progress.title in SHARED):
            text = progress.text(tick, side)
            short = text if width > 100 + 2 * canvas.text_width(text) or progress.title != "Lights" else text.split()[0]
            right = canvas.text(short, (right, y), size=14 if width > 220 else 12, align=1, bold=True).left - 8
            if progress.title == "Lights":
                draw_lights(canvas, [(right - 2, y)], 4)
                right -= 12
        name = recording.segment_at(tick).names[seat] + (f" × {len(team)}" if len(team) > 1 else "")
        canvas.text(name, (left + 24, y), size=14, bold=True, widest=right - left - 24)
        _draw_state(canvas, FRect(left, y + 12, width, 16), recording, tick, team, colour)


def _draw_state(canvas: Canvas, row: FRect, recording: Recording, tick: int, team: Array, colour: theme.Colour) -> None:
    rules, active = recording.scenario.rules, team["status"] == Status.ACTIVE
    out = Counter(_OUT[Status(status)] for status in team["status"][~active].tolist())
    words = [fate if len(team) == 1 else f"{count} {fate}" for fate, count in out.items()]
    if active.any() and tick < rules.most_hold and _is_unmoved(recording, tick):
        words.append("held still")
    elif active.any() and (words or not energy_counts(rules)):
        words.append(f"{rules.max_ticks - tick:,} ticks left")
    if words:
        canvas.text(
            " · ".join(words),
            row.midleft,
            theme.GREEN if list(out) == ["finished"] else theme.MUTED,
            12,
            widest=row.width,
        )
        return
    energy, most = (
        max(float(team["energy"].mean()), 0),
        max(float(recording.frames["energy"].max()), rules.energy.start),
    )
    canvas.text("energy", row.midleft, theme.MUTED, 12)
    canvas.text(f"{energy:,.0f}", row.midright, theme.MUTED, 12, align=1)
    bar = FRect(row.left + 48, row.centery - 3, row.width - 56 - canvas.text_width(f"{most:,.0f}", 12), 6)
    canvas.fill(bar, theme.RAISED, 3)
    canvas.fill(FRect(bar.topleft, (bar.width * energy / most, bar.height)), colour, 3)


def _is_unmoved(recording: Recording, tick: int) -> bool:
    return all((recording.frames[name][tick] == recording.frames[name][0]).all() for name in ("x", "y", "heading"))
