"""What matters in a bout, tick by tick: the lights eaten, the pucks delivered, the way to the goal, and so on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from ...arenas.plan import Role, corners_of, plan_of
from ...neat.jit.compile import Array
from ...simulator.recordings.recording import Recording

SHARED = ("Gap", "Pucks delivered")
"""The titles of the figures that are the same for both sides."""


class Progress(NamedTuple):
    title: str
    values: Array
    """In the shape (ticks + 1, sides)."""
    unit: str
    """What follows a value, as in "3 of 8 pucks"."""
    counts: bool = True
    """Whether the values are whole numbers of events. Otherwise they are metres."""

    def text(self, tick: int, side: int) -> str:
        value = self.values[tick, side]
        if not self.counts:
            return f"{value:,.1f} {self.unit}"
        return "1 light" if (value, self.unit) == (1, "lights") else f"{value:,.0f} {self.unit}"


@lru_cache(8)
def progress_of(recording: Recording) -> Progress:
    scenario, frames, world = recording.scenario, recording.frames, recording.world
    teams = [np.array(recording.sides) == side for side in sorted(set(recording.sides))]
    places, aim = frames["x"] + 1j * frames["y"], scenario.aim
    roles = np.asarray(plan_of(recording.arena).items)["role"]

    def by_side(values: Array, combine: np.ufunc) -> Array:
        return np.column_stack([combine.reduce(values[:, team], axis=1) for team in teams])

    if aim == "pucks" and world:
        delivered = np.repeat(_delivered(recording, world.pucks)[:, None], len(teams), axis=1)
        return Progress("Pucks delivered", delivered, f"of {world.pucks.shape[1]} pucks")
    if aim == "laps" and world:
        total = scenario.rules.laps * int((roles == Role.CHECKPOINT).sum())
        return Progress("Checkpoints", by_side(world.checkpoints, np.maximum), f"of {total} checkpoints")
    if aim == "catch" and len(teams) == 2:
        sampled = places[:, teams[0]][:, :, None] - places[:, teams[1]][:, None]
        gaps = abs(sampled).min(axis=(1, 2)) - scenario.robot_of(0).radius - scenario.robot_of(1).radius
        return Progress("Gap", np.column_stack([gaps, gaps]).clip(0), "m apart", counts=False)
    point = scenario.extra_measures.goal
    if goals := recording.segments[-1].items[roles == Role.GOAL, :2].tolist() or ([point] if point else []):
        gaps = np.min([abs(places - complex(*goal)) for goal in goals], axis=0)
        return Progress("Way to the goal", by_side(gaps, np.minimum), "m to the goal", counts=False)
    has_added_lights = any(len(each.lights) > len(plan_of(recording.arena).lights) for each in recording.segments)
    if recording.arena.food or has_added_lights:
        return Progress("Lights", by_side(frames["lights"], np.add), "lights")
    driven = abs(np.diff(places, axis=0, prepend=places[:1])).cumsum(axis=0)
    return Progress("Distance", by_side(driven, np.add), "m driven", counts=False)


def _delivered(recording: Recording, pucks: Array) -> Array:
    """For each tick, how many pucks have been taken away or lie in a depot."""
    plan, done = plan_of(recording.arena), np.isnan(pucks[..., 0])
    if recording.scenario.rules.on_delivery == "stay":
        for item, place in zip(plan.items, recording.segments[-1].items.tolist(), strict=True):
            if item.role == Role.DEPOT:
                done |= shapely.contains_xy(
                    shapely.Polygon(corners_of(plan, item, *place)), pucks[..., 0], pucks[..., 1]
                )
    return done.sum(axis=1)
