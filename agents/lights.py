"""The lights of four bouts. Record i holds light i of each SIMD lane, and one that is not there has NaN for its x."""

import math
from typing import Generic

import numpy as np

from ..neat.jit.compile import Array, Records, hot
from ..neat.jit.records import Real, Record, Whole, dtype_of
from ..neat.jit.simd import LANES, PerLane, Quad, filled, lesser, pick, quad, with_lane


class Light(Record, Generic[Whole, Real]):
    x: Real
    y: Real
    number: Whole
    """Its index at the start of the bout."""


class LightLanes(Light[PerLane[float], PerLane[float]]):
    """These further fields are in use only in a world with `Parts`, and are NaN in any other."""

    colour: PerLane[float]
    edible: PerLane[float]
    energy: PerLane[float]
    place_x: PerLane[float]
    """Where it is, even while it does not show."""
    place_y: PerLane[float]
    move_x: PerLane[float]
    """How far it moves in a tick."""
    move_y: PerLane[float]
    shown_from: PerLane[float]
    """The first tick on which it shows. Being eaten puts this off, for ever if it does not come back."""
    shown_until: PerLane[float]
    respawn: PerLane[float]
    """The ticks until it is back, or inf."""
    eaten: PerLane[float]
    """Whether it has been eaten, and is not back yet."""


LIGHT, LIGHTS = dtype_of(Light[int, float]), dtype_of(LightLanes)
"""One light as users see it, and one light in every lane as compiled code sees it."""


def uneaten(lights: Records[LightLanes], lane: int) -> Array:
    """Return the lights that show in a lane, one record for each."""
    left = ~np.isnan(lights["x"][:, lane])
    result = np.empty(np.count_nonzero(left), LIGHT)
    for name in LIGHT.names or ():
        result[name] = lights[name][left, lane]
    return result


@hot
def put_light(lights: Records[LightLanes], lane: int, index: int, x: float, y: float) -> None:
    light = lights[index]
    light.x[lane], light.y[lane], light.number[lane] = x, y, index


@hot
def nearest_lights(lights: Records[LightLanes], x: Quad, y: Quad, food_only: bool) -> tuple[Quad, Quad]:
    """In each lane the index of the nearest light, or NaN if none is left, and its squared distance."""
    nearest, least, index = filled(math.nan), filled(math.inf), filled(0.0)
    for light in lights:
        dx, dy = quad(light.x) - x, quad(light.y) - y
        squared = dx * dx + dy * dy
        if food_only:
            squared = pick((quad(light.edible) == 0.0) | (quad(light.energy) < 0.0), math.inf, squared)
        nearest, least, index = pick(squared < least, index, nearest), lesser(squared, least), index + 1.0
    return nearest, least


@hot
def places_of(lights: Records[LightLanes], indices: Quad) -> tuple[Quad, Quad]:
    """The x and y of the light with the given index in each lane, or NaN where the index is NaN."""
    x = y = filled(math.nan)
    for lane in range(LANES):
        if indices[lane] >= 0:
            light = lights[int(indices[lane])]
            x, y = with_lane(x, lane, light.x[lane]), with_lane(y, lane, light.y[lane])
    return x, y
