"""The viewer: a pygame window, and the pictures and films that can be saved without one."""

from . import installation as installation
from .commands import gallery, replay, watch
from .window.display import has_display

__all__ = ["gallery", "has_display", "replay", "watch"]
