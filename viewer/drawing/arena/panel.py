"""The panel that shows the arena at one moment of a bout."""

import numpy as np

from ....agents import Status
from ....agents.drivers import sensors_of
from ....arenas.plan import plan_of
from ....neat.jit.compile import Array
from ....simulator import Scenario
from ....simulator.recordings.recording import Moment, Recording
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas, Layer
from ...graphics.view_options import ViewOptions
from ...model.playback import Playback
from .ground import OUTER_WALL, draw_ground, floor_of
from .items import fixed_places
from .lights import draw_glows, draw_lights
from .robots import draw_ghosts, draw_outline, draw_robot, draw_trail
from .sensors import draw_sensors

_RIPPLE_TICKS = 8


class ArenaPanel:
    """It caches the floor, the walls and the lights, and draws them again only when they change."""

    def __init__(self) -> None:
        self._ground, self._walls_and_lights = Layer(), Layer()

    def draw(
        self,
        canvas: Canvas,
        viewport: Viewport,
        playback: Playback,
        time: float,
        view: ViewOptions,
        draft: Moment | None = None,
    ) -> None:
        recording = playback.recording
        assert recording
        moment, radius = draft or recording.moment(time), recording.scenario.robot.radius
        active = recording.frames["status"][min(moment.tick, recording.ticks)] == Status.ACTIVE
        size = _robot_size(viewport, radius)
        self._draw_walls_and_lights(canvas, viewport, recording.scenario, moment)
        with canvas.clipped(floor_of(viewport, recording.scenario.arena).clip(viewport.rect)):
            if view.ghosts and playback.ghosts is not None:
                draw_ghosts(canvas, viewport, playback.ghosts, time, radius)
            if not draft:
                _draw_trails_and_sensors(canvas, viewport, recording, moment, time, active, view, playback.colours)
        with canvas.clipped(viewport.rect):
            _draw_ripples(canvas, viewport, recording, time, size)
            if playback.intact and (intact := playback.intact.recording) and not draft:
                pose = intact.moment(time).poses[0]
                if view.trails:
                    draw_trail(canvas, viewport, intact, 0, time, pose, theme.MUTED)
                draw_outline(canvas, viewport.point(*pose[:2]), pose[2], size, "without cuts")
            for seat, (x, y, heading) in enumerate(moment.poses):
                draw_robot(
                    canvas, viewport.point(x, y), heading, size, theme.SIDES[playback.colours[seat]], active[seat]
                )

    def _draw_walls_and_lights(self, canvas: Canvas, viewport: Viewport, scenario: Scenario, moment: Moment) -> None:
        arena, radius = scenario.arena, scenario.robot.radius
        floor = floor_of(viewport, arena)
        rect = floor.inflate(2 * OUTER_WALL, 2 * OUTER_WALL).clip(viewport.rect)
        ground = viewport, scenario.arena, moment.walls, scenario.extra_measures

        def paint_ground(canvas: Canvas) -> None:
            draw_ground(canvas, viewport, arena, moment.walls, fixed_places(plan_of(arena)))
            if (measures := scenario.extra_measures).goal:
                canvas.circle(
                    viewport.point(*measures.goal), max(measures.goal_radius * viewport.scale, 4), theme.GREEN, 1.5
                )

        def paint(canvas: Canvas) -> None:
            self._ground.draw(canvas, rect, ground, paint_ground)
            with canvas.clipped(floor.clip(rect)):
                draw_glows(
                    canvas, viewport, moment.lights, [theme.LIGHT] * len(moment.lights), np.array(moment.walls), radius
                )
            draw_lights(canvas, viewport.points(moment.lights), max(0.38 * _robot_size(viewport, radius), 2.5))

        self._walls_and_lights.draw(canvas, rect, (ground, radius, moment.lights), paint)


def _draw_trails_and_sensors(
    canvas: Canvas,
    viewport: Viewport,
    recording: Recording,
    moment: Moment,
    time: float,
    active: Array,
    view: ViewOptions,
    colours: list[int],
) -> None:
    body = recording.scenario.robot
    for seat, pose in enumerate(moment.poses):
        if view.trails:
            draw_trail(canvas, viewport, recording, seat, time, pose, theme.SIDES[colours[seat]])
        if view.sensors and active[seat]:
            sensors, readings = sensors_of(moment.drivers[seat], body), recording.values_at(time)[seat]
            draw_sensors(
                canvas,
                viewport,
                pose,
                body.radius,
                sensors,
                readings,
                (theme.SIDES[colours[seat]], theme.SIDES[1 - colours[seat]]),
            )


def _robot_size(viewport: Viewport, radius: float) -> float:
    return max(radius * viewport.scale, 3)


def _draw_ripples(canvas: Canvas, viewport: Viewport, recording: Recording, time: float, size: float) -> None:
    """Draw a ring that spreads from each light that was just eaten, and a faint one where a light used to be."""
    for x, y, eaten in recording.segment_at(time).lights.tolist():
        if (age := (min(time, recording.ticks) - eaten) / _RIPPLE_TICKS) >= 0:
            fading = theme.mix(theme.LIGHT, theme.FLOOR, 0.7 * min(age, 1))
            canvas.circle(
                viewport.point(x, y), size * (0.6 + 2 * age if age < 1 else 0.3), fading, 1.5 if age < 1 else 1
            )
