"""The arena at one time of a bout."""

import math

import numpy as np
from pygame import FRect

from ...agents import Status
from ...agents.drivers import sensors_of
from ...simulator import Scenario
from ...simulator.recordings.recording import Moment, Recording, Wall
from ..model.show import Show
from . import theme
from .camera import Lens
from .canvas import Canvas, Layer, toward
from .lights import draw_glows, draw_lights
from .look import Look
from .robots import draw_ghosts, draw_outline, draw_robot, draw_sensors, draw_trail

_RIPPLE_TICKS = 8
_OUTER_WALL = 4


class ArenaPanel:
    """The floor and walls are drawn again only when they change, and the lights only when one goes or moves."""

    def __init__(self) -> None:
        self._ground, self._scenery = Layer(), Layer()

    def draw(
        self, canvas: Canvas, lens: Lens, show: Show, time: float, look: Look, draft: Moment | None = None
    ) -> None:
        recording = show.recording
        assert recording
        moment, radius = draft or recording.moment(time), recording.scenario.robot.radius
        active = recording.frames["status"][min(moment.tick, recording.ticks)] == Status.ACTIVE
        size = _robot_size(lens, radius)
        self._draw_scenery(canvas, lens, recording.scenario, moment)
        with canvas.clipped(_floor(lens, recording.scenario).clip(lens.rect)):
            if look.ghosts and show.ghosts is not None:
                draw_ghosts(canvas, lens, show.ghosts, time, radius)
            for seat in () if draft else recording.seats:
                pose, sensors = moment.poses[seat], sensors_of(moment.drivers[seat], recording.scenario.robot)
                if look.trails:
                    draw_trail(canvas, lens, recording, seat, time, pose, theme.SIDES[seat])
                if look.sensors and active[seat]:
                    readings = recording.values_at(time)[seat]
                    draw_sensors(canvas, lens, pose, radius, sensors, readings, theme.SIDES[1 - seat])
        with canvas.clipped(lens.rect):
            _draw_ripples(canvas, lens, recording, time, size)
            if show.intact and (intact := show.intact.recording) and not draft:
                pose = intact.moment(time).poses[0]
                if look.trails:
                    draw_trail(canvas, lens, intact, 0, time, pose, theme.MUTED)
                draw_outline(canvas, lens.point(*pose[:2]), pose[2], size, "intact")
            for seat, (x, y, heading) in enumerate(moment.poses):
                draw_robot(canvas, lens.point(x, y), heading, size, theme.SIDES[seat], active[seat])

    def _draw_scenery(self, canvas: Canvas, lens: Lens, scenario: Scenario, moment: Moment) -> None:
        floor, radius = _floor(lens, scenario), scenario.robot.radius
        rect = floor.inflate(2 * _OUTER_WALL, 2 * _OUTER_WALL).clip(lens.rect)
        ground = lens, scenario.arena, moment.walls

        def paint(canvas: Canvas) -> None:
            self._ground.draw(canvas, rect, ground, lambda canvas: draw_ground(canvas, lens, scenario, moment.walls))
            with canvas.clipped(floor.clip(rect)):
                draw_glows(canvas, lens, moment, radius)
            draw_lights(canvas, lens.points(moment.lights), max(0.38 * _robot_size(lens, radius), 2.5))

        self._scenery.draw(canvas, rect, (ground, radius, moment.lights), paint)


def draw_ground(canvas: Canvas, lens: Lens, scenario: Scenario, walls: tuple[Wall, ...]) -> None:
    """The floor, with a grid of round lengths, and the walls."""
    (width, height), floor = scenario.arena.size, _floor(lens, scenario)
    outer = floor.inflate(2 * _OUTER_WALL, 2 * _OUTER_WALL).clip(lens.rect.inflate(20, 20))
    canvas.fill(outer, theme.mix(theme.WALL, theme.PANEL, 0.35), 5)
    canvas.fill(floor := floor.clip(lens.rect), theme.FLOOR)
    step = 10.0 ** math.floor(math.log10(max(width, height) / 2.5))
    for x in np.arange(step, width - step / 100, step).tolist():
        canvas.fill(FRect(lens.point(x, 0)[0], floor.top, 1 / min(canvas.scale, 1), floor.height), theme.GRID)
    for y in np.arange(step, height - step / 100, step).tolist():
        canvas.fill(FRect(floor.left, lens.point(0, y)[1], floor.width, 1 / min(canvas.scale, 1)), theme.GRID)
    with canvas.clipped(floor):
        _draw_walls(canvas, lens, walls, max(scenario.arena.wall_thickness * lens.scale / 2, 1))


def _floor(lens: Lens, scenario: Scenario) -> FRect:
    width, height = scenario.arena.size
    return FRect(*lens.point(0, height), width * lens.scale, height * lens.scale)


def _robot_size(lens: Lens, radius: float) -> float:
    return max(radius * lens.scale, 3)


def _draw_walls(canvas: Canvas, lens: Lens, walls: tuple[Wall, ...], half: float) -> None:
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
