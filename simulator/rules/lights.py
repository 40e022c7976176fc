"""Lights that move, come back, or show only for a time."""

import math

from ...agents.geometry.walls import ray_to_walls
from ...agents.lights import LightLanes
from ...agents.state import Parts
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.simd import LANES, Mask, Quad, any_of, is_set, pick, quad, root, update
from ..compiled import CompiledScenario
from ..layouts.lights import free_place
from ..tables.layouts import ALONE, LayoutTables
from ..world import Lanes


@hot_call
def update_lights(scenario: CompiledScenario, tables: LayoutTables, lanes: Lanes, parts: Parts, ticked: Mask) -> None:
    """Bring the lights up to the present tick, in the lanes that have just played one."""
    tick = quad(lanes.progress.tick)
    for index in range(len(lanes.lights)):
        light = lanes.lights[index]
        _move(lanes, light, ticked)
        back = ticked & is_set(light.eaten) & (quad(light.shown_from) <= tick)
        for lane in range(LANES):
            if back[lane]:
                spec = tables.lights[lanes.progress.layout[lane], index]
                x, y = (
                    free_place(scenario, tables, lanes, parts, lane, index, ALONE)
                    if spec.scattered
                    else (spec.x, spec.y)
                )
                light.place_x[lane], light.place_y[lane], light.eaten[lane] = x, y, False
        show_light(light, tick, ticked)


@hot
def show_light(light: LightLanes, tick: Quad, lanes: Mask) -> None:
    shows = (quad(light.shown_from) <= tick) & (tick < quad(light.shown_until))
    update(light.x, lanes, pick(shows, quad(light.place_x), math.nan))
    update(light.y, lanes, quad(light.place_y))


@hot
def _move(lanes: Lanes, light: LightLanes, waiting: Mask) -> None:
    """A light that would meet a wall reverses its x, or else its y, or else both, whichever first leaves it room."""
    x, y, dx, dy = quad(light.place_x), quad(light.place_y), quad(light.move_x), quad(light.move_y)
    length = root(dx * dx + dy * dy)
    waiting = waiting & (length > 0.0)
    for turn in range(4):
        if not any_of(waiting):
            return
        new_dx, new_dy = 0.0 - dx if turn % 2 else dx, 0.0 - dy if turn >= 2 else dy
        room = ray_to_walls(lanes.walls, x, y, new_dx / length, new_dy / length, 2.0 * length, waiting)
        free = waiting & (room > 1.001 * length)
        for field, value in (
            (light.place_x, x + new_dx),
            (light.place_y, y + new_dy),
            (light.move_x, new_dx),
            (light.move_y, new_dy),
        ):
            update(field, free, value)
        waiting = waiting & ~free
