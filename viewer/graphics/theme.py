"""The viewer's colours, based on Okabe and Ito's palette for colour-blind readers.

`use` replaces them all, so read one as `theme.TEXT` at the time of drawing, and cache with `cached`.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal, TypeVar, cast

import numpy as np

from ...neat.jit.compile import Array

Colour = tuple[int, int, int]
Name = Literal["dark", "light"]
Function = TypeVar("Function", bound=Callable[..., Any])

NAME: Name = "dark"
BACKGROUND = (12, 15, 21)
PANEL = (23, 27, 36)
RAISED = (37, 43, 56)
HOVERED = (52, 60, 78)
RULE = (46, 53, 68)
FLOOR = (14, 17, 25)
GRID = (24, 29, 41)
WALL = (108, 120, 146)

TEXT = (232, 236, 243)
MUTED = (156, 166, 185)
FAINT = (92, 101, 121)

BLUE = (86, 180, 233)
ORANGE = (240, 140, 50)
YELLOW = (245, 222, 90)
GREEN = (40, 205, 155)
PURPLE = (214, 128, 178)
RED = (245, 88, 80)

ACCENT = POSITIVE = BLUE
NEGATIVE = ORANGE
LIGHT = YELLOW
GROWN = GREEN
PRUNED = PURPLE
GHOST = (128, 146, 178)
SIDES = (BLUE, ORANGE)
"""The colours of the player and of the opponent."""
SPECIES = (BLUE, (30, 100, 160), ORANGE, GREEN, YELLOW, PURPLE, (190, 198, 212), (190, 84, 10), (20, 120, 100))

_DARK = {name: value for name, value in globals().items() if name.isupper()}
_LIGHT = _DARK | {
    "NAME": "light",
    "BACKGROUND": (222, 227, 235),
    "PANEL": (255, 255, 255),
    "RAISED": (236, 240, 246),
    "HOVERED": (210, 217, 229),
    "RULE": (208, 215, 227),
    "FLOOR": (246, 248, 251),
    "GRID": (228, 233, 241),
    "WALL": (84, 96, 120),
    "TEXT": (18, 24, 36),
    "MUTED": (76, 87, 108),
    "FAINT": (150, 159, 176),
    "GHOST": (84, 100, 130),
    "RED": (206, 40, 40),
    "YELLOW": (160, 116, 0),
    "LIGHT": (226, 152, 0),
    **dict.fromkeys(("BLUE", "ACCENT", "POSITIVE"), (0, 114, 178)),
    **dict.fromkeys(("ORANGE", "NEGATIVE"), (213, 94, 0)),
    **dict.fromkeys(("GREEN", "GROWN"), (0, 138, 100)),
    **dict.fromkeys(("PURPLE", "PRUNED"), (184, 72, 140)),
    "SIDES": ((0, 114, 178), (213, 94, 0)),
}
_cache_clearers: list[Callable[[], None]] = []


def use(name: Name) -> None:
    """Draw in this theme from now on, in the whole process."""
    if name != NAME:
        globals().update(_LIGHT if name == "light" else _DARK)
        for clear in _cache_clearers:
            clear()


def cached(size: int) -> Callable[[Function], Function]:
    """Like `lru_cache`, for a function whose result depends on the theme."""

    def decorate(function: Function) -> Function:
        cache = lru_cache(size)(function)
        _cache_clearers.append(cache.cache_clear)
        return cast(Function, cache)

    return decorate


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """A blend of two colours, which is `first` at a share of 0 and `second` at a share of 1."""
    share = min(max(share, 0.0), 1.0)
    (r, g, b), (red, green, blue) = first, second
    return round(r + (red - r) * share), round(g + (green - g) * share), round(b + (blue - b) * share)


def signed(value: float, neutral: Colour | None = None) -> Colour:
    """The colour of a value from -1 to 1: orange at -1, `neutral` at 0, and blue at 1."""
    return mix(neutral or RAISED, POSITIVE if value >= 0 else NEGATIVE, abs(value))


@cached(4)
def signed_shades(count: int) -> Array:
    """The colours of `count` evenly spaced values from -1 to 1."""
    return np.array([signed(value) for value in np.linspace(-1, 1, count)], np.uint8)
