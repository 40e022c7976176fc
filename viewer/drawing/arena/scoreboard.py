"""The strip above the arena, with each robot's name, lights eaten and energy."""

from pygame import FRect

from ....agents import Status
from ....arenas import Rules
from ....simulator.recordings.recording import Recording
from ...graphics import theme
from ...graphics.canvas import Canvas
from ...model.playback import Playback
from .lights import draw_lights
from .robots import draw_robot

HEIGHT = 50
_OUT = {Status.STALLED: "crashed", Status.SPENT: "out of energy"}


def energy_counts(rules: Rules) -> bool:
    """Whether energy has any effect under these rules."""
    return bool(rules.energy.per_tick or rules.energy.per_move) or rules.on_contact == "fight"


def has_lights(recording: Recording) -> bool:
    """Whether the bout ever has a light, which the user may have added."""
    return any(len(segment.lights) for segment in recording.segments)


def draw_scoreboard(canvas: Canvas, rect: FRect, playback: Playback, time: float) -> None:
    recording = playback.recording
    assert recording
    tick, seats = min(int(time), recording.ticks), recording.seats
    width, rules = (rect.width + 24) / len(seats) - 24, recording.scenario.rules
    most = max(float(recording.frames["energy"].max()), rules.energy.start)
    for seat in seats:
        left, frame, colour = (
            rect.left + seat * (width + 24),
            recording.frames[tick, seat],
            theme.SIDES[playback.colours[seat]],
        )
        upper, lower, right = rect.top + 18, rect.top + 38, left + width
        draw_robot(canvas, (left + 8, upper), 0, 8, colour)
        score_left = right
        if has_lights(recording):
            eaten = f"{frame['lights']}"
            if width > 220:
                eaten += " light" if frame["lights"] == 1 else " lights"
            score_left = canvas.text(eaten, (right, upper), size=14, align=1, bold=True).left
            draw_lights(canvas, [(score_left - 10, upper)], 4)
        name = recording.segment_at(tick).names[seat]
        canvas.text(name, (left + 24, upper), size=14, bold=True, widest=score_left - left - 46)

        energy = max(float(frame["energy"]), 0)
        if frame["status"] != Status.ACTIVE:
            canvas.text(_OUT[Status(frame["status"])], (left, lower), theme.MUTED, 12)
        elif energy_counts(rules):
            canvas.text("energy", (left, lower), theme.MUTED, 12)
            canvas.text(f"{energy:,.0f}", (right, lower), theme.MUTED, 12, align=1)
            bar = FRect(left + 48, lower - 3, width - 56 - canvas.text_width(f"{most:,.0f}", 12), 6)
            canvas.fill(bar, theme.RAISED, 3)
            canvas.fill(FRect(bar.topleft, (bar.width * energy / most, bar.height)), colour, 3)
        else:
            canvas.text(f"{rules.max_ticks - tick:,} ticks left", (left, lower), theme.MUTED, 12)
