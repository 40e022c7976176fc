"""The panel that shows the arena at one moment of a bout."""

from functools import lru_cache

import numpy as np

from ....agents import Status
from ....agents.drivers import sensors_of
from ....arenas.arena import COLOURS
from ....arenas.plan import Plan, Role, plan_of
from ....neat.jit.compile import Array
from ....simulator.recordings.recording import Moment, Recording
from ...graphics import theme
from ...graphics.camera import Viewport
from ...graphics.canvas import Canvas, Layer
from ...graphics.view_options import ViewOptions
from ...model.playback import Playback, seats_in_focus
from .ground import OUTER_WALL, draw_ground, draw_walls, floor_of
from .items import draw_item_outline, draw_items
from .lights import MOST_SHADOWED, draw_glows, draw_lights, light_colour
from .robots import draw_ghosts, draw_outline, draw_robot, draw_short_trails, draw_trail
from .sensors import draw_sensors

_RIPPLE_TICKS = 8
_MOST_TRAILS = 4
"""With more robots than this, only those in focus have a whole trail."""


class ArenaPanel:
    """It caches the floor, the walls and the lights, and draws them again only when they change."""

    def __init__(self) -> None:
        self._ground, self._lit_ground = Layer(), Layer()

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
        moment, plan, scenario = draft or recording.moment(time), _plan_of(recording), recording.scenario
        places, size = np.reshape(moment.items, (-1, 3)), _robot_size(viewport, scenario.robot.radius)
        self._draw_ground_and_lights(canvas, viewport, playback, moment, places)
        with canvas.clipped(floor_of(viewport, recording.arena).clip(viewport.rect)):
            _draw_next_checkpoints(canvas, viewport, playback, time, places, view.focus)
            if view.ghosts and playback.ghosts is not None:
                draw_ghosts(canvas, viewport, playback.ghosts, time, scenario.robot.radius)
            if not draft:
                _draw_trails_and_sensors(canvas, viewport, playback, moment, time, view)
            draw_items(canvas, viewport, plan, places, (Role.PUCK,))
        with canvas.clipped(viewport.rect):
            _draw_ripples(canvas, viewport, recording, time, size)
            if playback.intact and (intact := playback.intact.recording) and not draft:
                seat = seats_in_focus(intact, view.focus)[0]
                pose = intact.moment(time).poses[seat]
                if view.trails:
                    draw_trail(canvas, viewport, intact, seat, time, pose, theme.MUTED)
                draw_outline(canvas, viewport.point(*pose[:2]), pose[2], size, "without cuts")
            _draw_robots(canvas, viewport, playback, moment, view)

    def _draw_ground_and_lights(
        self, canvas: Canvas, viewport: Viewport, playback: Playback, moment: Moment, places: Array
    ) -> None:
        recording = playback.recording
        assert recording
        arena, plan, measures = recording.arena, _plan_of(recording), recording.scenario.extra_measures
        floor = floor_of(viewport, arena)
        rect = floor.inflate(2 * OUTER_WALL, 2 * OUTER_WALL).clip(viewport.rect)
        still = places[np.asarray(plan.items)["role"] != Role.PUCK].tobytes()
        ground = viewport, arena, moment.walls, still, measures

        def paint_ground(canvas: Canvas) -> None:
            draw_ground(canvas, viewport, arena, moment.walls, places)
            with canvas.clipped(floor.clip(rect)):
                # The task does not have the walls that the user has drawn, so they look different.
                own = set(arena.walls)
                drawn = [wall for wall in moment.walls if wall not in own]
                draw_walls(canvas, viewport, drawn, arena.wall_thickness, theme.mix(theme.WALL, theme.GREEN, 0.6))
                if measures.goal:
                    canvas.circle(
                        viewport.point(*measures.goal), max(measures.goal_radius * viewport.scale, 4), theme.GREEN, 1.5
                    )

        def paint(canvas: Canvas) -> None:
            self._ground.draw(canvas, rect, ground, paint_ground)
            with canvas.clipped(floor.clip(rect)):
                _draw_lights(canvas, viewport, recording, moment)

        if any(group.speed for group in arena.light_groups):
            paint(canvas)
        else:
            self._lit_ground.draw(canvas, rect, (ground, recording.scenario.robot.radius, moment.lights), paint)


@lru_cache(32)
def _plan_of(recording: Recording) -> Plan:
    """`plan_of` would hash every wall of the arena in every frame."""
    return plan_of(recording.arena)


def _robot_size(viewport: Viewport, radius: float) -> float:
    return max(radius * viewport.scale, 3)


def _draw_lights(canvas: Canvas, viewport: Viewport, recording: Recording, moment: Moment) -> None:
    """A lamp, which cannot be eaten, has a ring round it. Poison has a cross on it."""
    arena, plan, radius = recording.arena, _plan_of(recording), recording.scenario.robot.radius
    specs = [plan.lights[number] if number >= 0 and recording.world else None for number in moment.light_numbers]
    colours = [light_colour(COLOURS[spec.colour] if spec is not None else "yellow") for spec in specs]
    casts_shadows = len(plan.solids) <= MOST_SHADOWED and not any(group.speed for group in arena.light_groups)
    solids = (
        np.vstack([np.reshape(moment.walls, (-1, 4)), plan.solids[len(arena.walls) :, :4]]) if casts_shadows else None
    )
    draw_glows(canvas, viewport, moment.lights, colours, solids, radius)
    draw_lights(canvas, viewport.points(moment.lights), size := max(0.38 * _robot_size(viewport, radius), 2.5), colours)
    for light, spec, colour in zip(moment.lights, specs, colours, strict=True):
        if spec is not None and not spec.edible:
            canvas.circle(viewport.point(*light), size + 4, colour, 1.2)
        elif spec is not None and spec.energy < 0:
            canvas.icon("close", viewport.point(*light), theme.FLOOR, round(2.2 * size))


def _draw_next_checkpoints(
    canvas: Canvas, viewport: Viewport, playback: Playback, time: float, places: Array, focus: int
) -> None:
    recording = playback.recording
    assert recording
    plan = _plan_of(recording)
    checkpoints = np.flatnonzero(np.asarray(plan.items)["role"] == Role.CHECKPOINT).tolist()
    for seat in seats_in_focus(recording, focus) if checkpoints else ():
        lap, passed = divmod(recording.checkpoints_at(time)[seat], len(checkpoints))
        if lap < recording.scenario.rules.laps:
            at = checkpoints[passed]
            draw_item_outline(canvas, viewport, plan, plan.items[at], places[at].tolist(), theme.GREEN, 2)


def _draw_trails_and_sensors(
    canvas: Canvas, viewport: Viewport, playback: Playback, moment: Moment, time: float, view: ViewOptions
) -> None:
    recording = playback.recording
    assert recording
    focused, colours = seats_in_focus(recording, view.focus), [theme.SIDES[each] for each in playback.colours]
    if view.trails:
        if crowded := len(recording.seats) > _MOST_TRAILS:
            draw_short_trails(canvas, viewport, recording, time, moment.poses, colours)
        for seat in focused if crowded else recording.seats:
            draw_trail(canvas, viewport, recording, seat, time, moment.poses[seat], colours[seat])
    for seat in focused if view.sensors else ():
        if recording.frames["status"][min(moment.tick, recording.ticks), seat] == Status.ACTIVE:
            body, readings = recording.scenario.robot_of(recording.sides[seat]), recording.values_at(time)[seat]
            sensors, rival = sensors_of(moment.drivers[seat], body), theme.SIDES[1 - playback.colours[seat]]
            draw_sensors(canvas, viewport, moment.poses[seat], body.radius, sensors, readings, (colours[seat], rival))


def _draw_robots(canvas: Canvas, viewport: Viewport, playback: Playback, moment: Moment, view: ViewOptions) -> None:
    """In a team, a ring marks the robot whose sensors and node values are shown."""
    recording = playback.recording
    assert recording
    statuses, colours = recording.frames["status"][min(moment.tick, recording.ticks)].tolist(), playback.colours
    ringed = seats_in_focus(recording, view.focus) if view.sensors else ()
    for seat, (x, y, heading) in enumerate(moment.poses):
        body = recording.scenario.robot_of(recording.sides[seat])
        size, at = _robot_size(viewport, body.radius), viewport.point(x, y)
        draw_robot(
            canvas, at, heading, size, theme.SIDES[colours[seat]], statuses[seat] in (Status.ACTIVE, Status.FINISHED)
        )
        if statuses[seat] == Status.FINISHED or (body.count > 1 and seat in ringed):
            canvas.circle(at, size + 4, theme.GREEN if statuses[seat] == Status.FINISHED else theme.TEXT, 1.5)


def _draw_ripples(canvas: Canvas, viewport: Viewport, recording: Recording, time: float, size: float) -> None:
    """Draw a ring that spreads from each light that was just eaten, and a faint one where a light used to be."""
    lights = recording.segment_at(time).lights
    for x, y, eaten in lights[(lights["eaten"] > 0) & (lights["eaten"] <= min(time, recording.ticks))].tolist():
        age = (min(time, recording.ticks) - eaten) / _RIPPLE_TICKS
        fading = theme.mix(theme.LIGHT, theme.FLOOR, 0.7 * min(age, 1))
        canvas.circle(viewport.point(x, y), size * (0.6 + 2 * age if age < 1 else 0.3), fading, 1.5 if age < 1 else 1)
