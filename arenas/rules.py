"""The rules of a bout."""

from typing import Annotated, Literal

from pydantic import Field

from ..neat.sections import Section
from .arena import Length

Amount = Annotated[float, Field(ge=0, le=1e9)]


class Energy(Section):
    start: Annotated[float, Field(ge=1e-6, le=1e9)] = 20.0
    """What a robot starts with. At 0 it is spent."""
    per_tick: Amount = 0.3
    """Lost on every tick."""
    per_move: Amount = 0.0
    """Lost for each unit of distance and each radian that the motors ask for."""
    per_light: Amount = 10.0
    """Gained by eating a light."""


class Rules(Section):
    tick: Annotated[float, Field(ge=1e-3, le=10)] = 0.1
    """Seconds in one step of sensing, thinking and moving."""
    max_ticks: Annotated[int, Field(ge=1, le=100_000)] = 1000
    """A bout ends after this many ticks at the latest."""
    reach: Length = 0.3
    """A robot eats a light this near its centre, one a tick."""
    energy: Energy = Field(default_factory=Energy)
    on_stall: Literal["out", "bump"] = "out"
    """A robot that drives into something solid is out, or only bumps."""
    on_contact: Literal["block", "fight"] = "block"
    """Robots that touch block each other and the one with more lights wins, or more energy wins at once."""
