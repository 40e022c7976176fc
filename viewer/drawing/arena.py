"""The arena at one time of a bout."""

import math

import numpy as np
from pygame import FRect

from ...agents import Status
from ...agents.drivers import sensors_of
from ...simulator import Scenario
from ...simulator.recording import Moment, Recording
from ..model.show import Show
from . import theme
from .camera import Lens
from .canvas import Canvas, toward
from .lights import draw_glows, draw_light
from .look import Look
from .robots import draw_ghosts, draw_outline, draw_robot, draw_sensors, draw_trail

_RIPPLE_TICKS = 8


def draw_bout(canvas: Canvas, lens: Lens, show: Show, time: float, look: Look, draft: Moment | None = None) -> None:
    recording = show.recording
    assert recording
    moment, scenario = draft or recording.moment(time), recording.scenario
    radius, frame, values = (
        scenario.robot.radius,
        recording.frames[min(moment.tick, recording.ticks)],
        recording.values_at(time),
    )
    size = max(radius * lens.scale, 3)
    with canvas.clipped(lens.rect):
        floor = draw_floor(canvas, lens, scenario)
        with canvas.clipped(floor):
            draw_glows(canvas, lens, moment, radius)
            if look.ghosts and show.ghosts is not None:
                draw_ghosts(canvas, lens, show.ghosts, time, radius)
            for seat in () if draft else recording.seats:
                if look.trails:
                    draw_trail(canvas, lens, recording, seat, time, moment.poses[seat], theme.SIDES[seat])
                if look.sensors and frame[seat]["status"] == Status.ACTIVE:
                    sensors = sensors_of(moment.drivers[seat], scenario.robot)
                    draw_sensors(canvas, lens, moment.poses[seat], radius, sensors, values[seat], theme.SIDES[1 - seat])
            draw_walls(canvas, lens, scenario, moment.walls)
        for light in moment.lights:
            draw_light(canvas, lens.point(*light), max(0.38 * size, 2.5))
        _draw_ripples(canvas, lens, recording, time, size)
        if show.intact and (intact := show.intact.recording) and not draft:
            pose = intact.moment(time).poses[0]
            if look.trails:
                draw_trail(canvas, lens, intact, 0, time, pose, theme.MUTED)
            draw_outline(canvas, lens.point(*pose[:2]), pose[2], size, "intact")
        for seat in recording.seats:
            (x, y, heading), active = moment.poses[seat], frame[seat]["status"] == Status.ACTIVE
            draw_robot(canvas, lens.point(x, y), heading, size, theme.SIDES[seat], active)


def draw_floor(canvas: Canvas, lens: Lens, scenario: Scenario) -> FRect:
    """With the outer walls, and a grid of round lengths."""
    width, height = scenario.arena.size
    floor = FRect(*lens.point(0, height), width * lens.scale, height * lens.scale)
    canvas.fill(floor.inflate(8, 8).clip(lens.rect.inflate(20, 20)), theme.mix(theme.WALL, theme.PANEL, 0.35), 5)
    floor = floor.clip(lens.rect)
    canvas.fill(floor, theme.FLOOR)
    step = 10.0 ** math.floor(math.log10(max(width, height) / 2.5))
    for x in np.arange(step, width - step / 100, step).tolist():
        canvas.fill(FRect(lens.point(x, 0)[0], floor.top, 1 / min(canvas.scale, 1), floor.height), theme.GRID)
    for y in np.arange(step, height - step / 100, step).tolist():
        canvas.fill(FRect(floor.left, lens.point(0, y)[1], floor.width, 1 / min(canvas.scale, 1)), theme.GRID)
    return floor


def draw_walls(canvas: Canvas, lens: Lens, scenario: Scenario, walls: tuple[tuple[float, ...], ...]) -> None:
    half = max(scenario.arena.wall_thickness * lens.scale / 2, 1)
    for x1, y1, x2, y2 in walls:
        ends, across = (lens.point(x1, y1), lens.point(x2, y2)), math.atan2(y2 - y1, x2 - x1) + math.pi / 2
        sides = (ends[0], half), (ends[1], half), (ends[1], -half), (ends[0], -half)
        canvas.polygon([toward(end, across, offset) for end, offset in sides], theme.WALL)
        for end in ends:
            canvas.circle(end, half, theme.WALL)


def _draw_ripples(canvas: Canvas, lens: Lens, recording: Recording, time: float, size: float) -> None:
    """A ring spreads from each light that was just eaten, and a faint one stays."""
    for x, y, eaten in recording.act_at(time).lights.tolist():
        if (age := (min(time, recording.ticks) - eaten) / _RIPPLE_TICKS) >= 0:
            fading = theme.mix(theme.LIGHT, theme.FLOOR, 0.7 * min(age, 1))
            canvas.circle(lens.point(x, y), size * (0.6 + 2 * age if age < 1 else 0.3), fading, 1.5 if age < 1 else 1)
