"""The rules of a bout."""

from typing import Annotated, Literal

from pydantic import Field

from ..neat.sections import Section
from .arena import Length

Amount = Annotated[float, Field(ge=0, le=1e9)]


class Energy(Section):
    """A robot uses up energy as time passes, and gains it by eating lights."""

    start: Annotated[float, Field(ge=1e-6, le=1e9)] = 20.0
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


class Rules(Section):
    """The rules of a bout, which is one game of one or two robots in the arena."""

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
    on_contact: Literal["block", "fight"] = "block"
    """What happens when two robots touch. `block`: they are obstacles to each other, and the one that has eaten more
    lights at the end wins. `fight`: the bout ends at once, and the one with more energy wins. A fight in which they
    never touch is a draw.
    """
