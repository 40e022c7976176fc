"""Opening the window on the desktop, and finding out whether there is a desktop."""

import os
import sys

import pygame

from ..drawing.arena.robots import draw_robot
from ..graphics import theme
from ..graphics.canvas import Canvas

USUAL_SIZE = 1280, 800
LARGE_TEXT_SIZE = 1024, 640
"""With large text, the window has only this many canvas units, so that each is a quarter larger."""
LEAST_SIZE = 800, 500


def has_display() -> bool:
    """Whether a window could be opened and seen on this computer."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return False
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in ("dummy", "offscreen")


class Display:
    def __init__(self, size: tuple[int, int] | None) -> None:
        pygame.display.init()
        if pygame.display.get_driver() == "x11":
            # Shared memory takes a tenth of the time of OpenGL where that is emulated, as on a remote desktop.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        if not size:
            # The usual size, in proportion on a desktop that is smaller or much larger.
            width, height = pygame.display.get_desktop_sizes()[0]
            room = min(width / USUAL_SIZE[0], (height - 64) / USUAL_SIZE[1])
            size = round(USUAL_SIZE[0] * (factor := min(room, max(1, 0.7 * room)))), round(USUAL_SIZE[1] * factor)
        self.window = pygame.Window("neatarena", size, resizable=True, allow_high_dpi=True)
        self.window.minimum_size = LEAST_SIZE
        icon = pygame.Surface((64, 64), pygame.SRCALPHA)
        draw_robot(Canvas(icon, 1), (32, 32), 0.8, 27, theme.ACCENT)
        self.window.set_icon(icon)
        self.full_screen = False
        pygame.key.set_repeat(350, 40)

    def canvas(self, large_text: bool) -> Canvas:
        surface = self.window.get_surface()
        return Canvas.fitting(surface, LARGE_TEXT_SIZE, least=0) if large_text else Canvas.fitting(surface)

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen
        if self.full_screen:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()
