"""Placing the lights of one bout."""

import math

from ...agents.lights import LightLanes, put_light
from ...agents.state import Parts
from ...neat.jit.compile import hot, hot_call
from ...neat.jit.random import Stream, between
from ..compiled import CompiledScenario
from ..tables.layouts import ALONE, IMAGE, ON_CENTRE_LINE, LayoutTables, LightRow
from ..world import Lanes
from .places import ATTEMPTS, anywhere, is_free


@hot
def place_lights(
    scenario: CompiledScenario, tables: LayoutTables, lanes: Lanes, parts: Parts | None, lane: int
) -> bool:
    """Returns False if there is no room for one."""
    row, lights = lanes.progress.layout[lane], lanes.lights
    for index in range(len(lights)):
        spec, x, y = tables.lights[row, index], math.nan, math.nan
        if index < tables.layouts[row].lights:
            x, y = spec.x, spec.y
            if spec.scattered:
                x, y = free_place(scenario, tables, lanes, parts, lane, index, spec.mirroring)
                if math.isnan(x):
                    return False
        put_light(lights, lane, index, x, y)
        if parts is not None:
            _describe(lights[index], lane, spec, lanes.progress.stream[lane], scenario.rules.tick)
            if spec.scattered and spec.mirroring == IMAGE:
                lights[index].move_x[lane] = -lights[index - 1].move_x[lane]
                lights[index].move_y[lane] = lights[index - 1].move_y[lane]
    return True


@hot_call
def free_place(
    scenario: CompiledScenario,
    tables: LayoutTables,
    lanes: Lanes,
    parts: Parts | None,
    lane: int,
    index: int,
    mirroring: int,
) -> tuple[float, float]:
    """A random place for a light, or NaN."""
    row = lanes.progress.layout[lane]
    width = tables.layouts[row].width
    for _ in range(ATTEMPTS):
        x, y = anywhere(tables.lights[row, index], lanes.progress.stream[lane])
        if mirroring == IMAGE:
            x, y = width - lanes.lights[index - 1].x[lane], lanes.lights[index - 1].y[lane]
        elif mirroring == ON_CENTRE_LINE:
            x = width / 2
        free = True
        for image in range(1 if mirroring == ALONE else 2):
            free = free and is_free(tables, lanes, parts, lane, width - x if image else x, y, scenario.robot_radius)
        if free:
            return x, y
    return math.nan, math.nan


@hot
def _describe(light: LightLanes, lane: int, spec: LightRow, stream: Stream, tick: float) -> None:
    light.place_x[lane], light.place_y[lane], light.eaten[lane] = light.x[lane], light.y[lane], False
    light.colour[lane], light.edible[lane], light.energy[lane] = spec.colour, spec.edible, spec.energy
    light.shown_from[lane], light.shown_until[lane], light.respawn[lane] = (
        spec.shown_from,
        spec.shown_until,
        spec.respawn,
    )
    heading = between(stream, -math.pi, math.pi) if spec.speed else 0.0
    light.move_x[lane], light.move_y[lane] = (
        spec.speed * tick * math.cos(heading),
        spec.speed * tick * math.sin(heading),
    )
