"""The rules of a bout."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..neat.sections import Section
from .values import Amount, Length, TicksOrSpan

Charge = Annotated[float, Field(ge=1e-6, le=1e9)]
Aim = Literal["goal", "laps", "pucks", "survival", "catch"]


class Energy(Section):
    """A robot uses up energy as time passes, and gains it by eating lights."""

    start: Charge = 20.0
    """The energy that a robot has at the start of a bout. When its energy falls to 0, it stops for the rest of the
    bout.
    """
    per_tick: Amount = 0.3
    """The energy that a robot loses in every tick, even if it stands still."""
    per_move: Amount = 0.0
    """The energy that a robot loses for each metre that it tries to drive and each radian that it tries to turn. It
    pays even if a wall holds it back.
    """
    per_light: Amount = 10.0
    """The energy that a robot gains for each light that it eats."""
    least_start: Charge | None = None
    """If given, the energy at the start is drawn anew in each trial, from between this and `start`."""
    capacity: Charge | None = None
    """The most energy that a robot can hold. With null, lights add any amount, and a charger fills it to `start`."""

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if (self.least_start or 0) > self.start:
            raise ValueError(f"least_start: it cannot be more than start, which is {self.start:g}")
        if (self.capacity or self.start) < self.start:
            raise ValueError(f"capacity: it cannot be less than start, which is {self.start:g}")
        return self


class Rules(Section):
    """The rules of a bout, which is one game of one or more robots in the arena."""

    tick: Annotated[float, Field(ge=1e-3, le=10)] = 0.1
    """The length of a tick, in simulated seconds. In each tick a robot reads its sensors once, sets its motors and
    moves.
    """
    max_ticks: Annotated[int, Field(ge=1, le=100_000)] = 1000
    """The most ticks that a bout can last. It ends sooner if no robot can move any more, if a fight is decided, or
    if the last light is eaten in a bout that is not a fight.
    """
    reach: Length = 0.3
    """A robot eats a light that comes within this distance of its centre, in metres. It eats one light in a tick,
    and more only if it would otherwise drive past them.
    """
    energy: Energy = Field(default_factory=Energy)
    on_stall: Literal["out", "bump"] = "out"
    """What happens when a robot stalls, that is, drives into a wall or the other robot. `out`: it stops for the rest
    of the bout. `bump`: it is only held back, and can drive on.
    """
    on_contact: Literal["block", "fight", "catch", "escape"] = "block"
    """What happens when two robots touch. `block`: they are obstacles to each other, and the one that has eaten more
    lights at the end wins. `fight`: the bout ends at once, and the one with more energy wins. A fight in which they
    never touch is a draw. `catch`: the bout ends at once, and the first side wins. It loses if they never touch.
    `escape`: the same with the roles exchanged, so that the second side wins by a touch.
    """
    slide: bool = True
    """If true, a robot that drives into a wall or an obstacle slides along it. If false, that move is dropped, and the
    robot only turns. It pushes pucks and other robots either way.
    """
    hold: TicksOrSpan = (0, 0)
    """The number of ticks for which the robots are held still at the start, while their networks already run. With
    [least, most], it is drawn anew in each trial.
    """
    on_goal: Literal["stop", "continue"] = "stop"
    """What a robot does when it enters a goal. `stop`: it has finished. `continue`: it drives on."""
    on_delivery: Literal["remove", "stay"] = "remove"
    """What happens to a puck that is pushed into a depot. `remove`: it is delivered, and taken away. `stay`: it stays,
    and counts as delivered only while it lies there.
    """
    laps: Annotated[int, Field(ge=1, le=1000)] = 1
    """How many times a robot must pass all the checkpoints in order. It has then finished."""
    success: Aim | None = None
    """What counts as success in a bout. `goal`: entering a goal. `laps`: finishing the laps. `pucks`: the share of the
    pucks that are delivered. `survival`: being still active after `max_ticks`. `catch`: touching the other side. With
    null, it is the first of `catch`, `pucks`, `laps` and `goal` that the arena and the rules allow, if any.
    """

    @property
    def least_hold(self) -> int:
        """The fewest ticks for which the robots are held."""
        return self.hold[0]

    @property
    def most_hold(self) -> int:
        """The most ticks for which the robots are held."""
        return self.hold[1]

    @model_validator(mode="after")
    def _leaves_time(self) -> Self:
        if self.least_hold >= self.max_ticks:
            raise ValueError(f"hold: the robots would be held for all of max_ticks, which is {self.max_ticks}")
        return self
