"""Drawing a robot's sensors and their readings."""

import math
from collections.abc import Sequence

import numpy as np

from ....agents import Sensor
from ....neat.jit.compile import Array
from ....simulator.recordings.recording import Pose
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas, Point, arc, toward
from ...graphics.theme import Colour
from .lights import light_colour


def numbers_of(sensor: Sensor) -> dict[str, float]:
    """Its settings that are numbers. A plug-in is drawn by those of `angle`, `view` and `range` that it has."""
    return {name: value for name, value in sensor if isinstance(value, int | float)}


def sensor_colour(sensor: Sensor, own: Colour, rival: Colour) -> Colour:
    """The colour of what it senses."""
    if sensor.kind == "light":
        return light_colour(getattr(sensor, "colour", None) or "yellow")
    zones = {
        "goal": theme.GREEN,
        "checkpoint": theme.GREEN,
        "charger": theme.YELLOW,
        "hazard": theme.RED,
        "depot": theme.PURPLE,
    }
    kinds = {"robot": rival, "rival": rival, "teammate": own, "puck": theme.PURPLE, "bumper": theme.RED}
    return kinds.get(sensor.kind) or zones.get(getattr(sensor, "zone", None) or "", theme.TEXT)


def draw_sensors(
    canvas: Canvas,
    viewport: Viewport,
    pose: Pose,
    radius: float,
    sensors: Sequence[Sensor],
    readings: Array,
    colours: tuple[Colour, Colour],
) -> None:
    """`colours` are those of the robot's own side and of its rival's."""
    centre, size = viewport.point(*pose[:2]), radius * viewport.scale
    for sensor, signed in zip(sensors, readings.clip(-1, 1).tolist(), strict=False):
        settings, colour, reading = numbers_of(sensor), sensor_colour(sensor, *colours), abs(signed)
        angle, half = pose[2] + math.radians(settings.get("angle", 0)), math.radians(settings.get("view", 0) / 2)
        mount, ink = (
            toward(centre, angle, 0 if settings.get("from_centre") else size),
            theme.mix(theme.FAINT, colour, reading),
        )
        if sensor.kind in ("bumper", "goal_slice"):
            ring = size + 3 if sensor.kind == "bumper" else 1.5 * size + 6
            rim = arc(centre, ring, angle - 0.9 * half, angle + 0.9 * half, 10)
            canvas.lines(rim, colour if reading else theme.mix(theme.FLOOR, colour, 0.25), 3 if reading else 1)
        elif sensor.kind == "floor":
            canvas.circle(
                toward(centre, angle, settings.get("offset", 0) * viewport.scale),
                size + 2 if not settings.get("offset") else 4,
                ink,
                1 + 1.5 * reading,
            )
        elif sensor.kind in ("goal", "compass"):
            _draw_needle(
                canvas,
                mount,
                angle,
                (0.4 + 1.6 * max(signed, 0)) * max(size, 8),
                theme.mix(theme.FAINT, colour, signed),
            )
        elif "view" in settings and "range" in settings and sensor.kind in ("puck", "teammate", "rival"):
            # Its arc lies at the distance of what it sees.
            reach = size + 3 + ((1 - reading) * settings["range"] * viewport.scale if reading else 0)
            rim = arc(centre, reach, angle - 0.96 * half, angle + 0.96 * half)
            _draw_fan(canvas, centre, rim, colour, reading, filled=reach < 90)
        elif "view" in settings:
            rim = arc(mount, size * (0.3 + 3.2 * math.sqrt(reading)), angle - half, angle + half)
            _draw_fan(canvas, mount, rim, colour, reading, filled=True)
        elif "range" in settings:
            end = toward(
                mount, angle, settings["range"] * viewport.scale * (1 - reading if sensor.kind == "range" else 1)
            )
            canvas.line(mount, end, ink, 2 if reading == 1 else 1)
            if reading:
                canvas.circle(end, 3, theme.TEXT)
        elif "angle" in settings:
            canvas.circle(toward(mount, angle, 4), 3, ink)


def _draw_fan(canvas: Canvas, mount: Point, rim: Array, colour: Colour, reading: float, filled: bool) -> None:
    if filled:
        canvas.tint(np.vstack([mount, rim]), colour, 0.10)
    else:
        canvas.ring(np.vstack([mount, rim]), theme.mix(theme.FLOOR, colour, 0.2))
    canvas.lines(rim, theme.mix(theme.FLOOR, colour, 0.35 + 0.5 * reading))


def _draw_needle(canvas: Canvas, start: Point, angle: float, length: float, colour: Colour) -> None:
    tip = toward(start, angle, length)
    canvas.line(start, tip, colour, 1.5)
    canvas.polygon([toward(tip, angle + turn, 4) for turn in (0, 2.4, -2.4)], colour)
