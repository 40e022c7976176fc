"""An action is something that the user can do. Its button, its key and its line in the help are all made from it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame

_NAMES = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc", "return": "Enter"}


class Action(NamedTuple):
    name: str
    key: str
    """The name of its key, in the form that `key_name` returns."""
    run: Callable[[], object]
    icon: str = ""
    enabled: bool = True
    active: bool = False
    about: str = ""
    """A further line for its tooltip."""
    choices: Sequence["Action"] = ()
    """If there are any, its button opens a menu of these actions."""
    repeats: bool = False
    """Whether it is repeated while its key is held down."""


def key_name(event: pygame.Event) -> str:
    """The name of a pressed key, such as `R`, `?`, `Space` or `Ctrl+Z`.

    A symbol is named by the character that it types, so that it works on any keyboard layout.
    """
    name, typed = pygame.key.name(event.key), getattr(event, "unicode", "")
    if typed.strip() and typed.isprintable() and typed.isascii() and not event.mod & pygame.KMOD_META:
        return "+" if typed == "=" else typed.upper()
    name = _NAMES.get(name, name.title())
    return f"Ctrl+{name}" if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META) else name
