"""Something the user can do. Its button, its key and its line in the help all come from this one description."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame

_NAMES = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc", "return": "Enter"}


class Action(NamedTuple):
    name: str
    key: str
    """As `key_name` gives it."""
    run: Callable[[], object]
    icon: str = ""
    enabled: bool = True
    active: bool = False
    about: str = ""
    """What it does, if its name does not say."""
    choices: Sequence["Action"] = ()
    """Its button opens a menu of these."""
    repeats: bool = False
    """While its key is held."""


def key_name(event: pygame.Event) -> str:
    """Such as `R`, `?`, `Space` or `Ctrl+Z`. Signs go by what they type, so that any keyboard layout works."""
    name, typed = pygame.key.name(event.key), getattr(event, "unicode", "")
    if typed.strip() and typed.isprintable() and typed.isascii() and not event.mod & pygame.KMOD_META:
        return "+" if typed == "=" else typed.upper()
    control = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META)
    return "Ctrl+" * bool(control) + _NAMES.get(name, name.title())
