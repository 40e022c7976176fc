"""Drawing the worlds of a Gymnasium or PettingZoo environment."""

import pygame

from ..neat.jit.compile import Array
from ..simulator.recordings.recorder import Frames
from ..simulator.stepping.agent_bouts import AgentBouts
from .drawing.arena.panel import ArenaPanel
from .graphics import theme
from .graphics.canvas import Canvas
from .graphics.view_options import ViewOptions
from .model.playback import Playback

_LONGER_SIDE, _LEAST_SIDE = 640, 160
"""The size of a picture, in pixels."""


class Renderer:
    """Records the worlds' bouts, and draws them. With `in_window`, it shows the first world at the speed of life."""

    def __init__(self, bouts: AgentBouts, in_window: bool) -> None:
        self._bouts, self._in_window = bouts, in_window
        self._views = [bouts.view(world) for world in range(1 if in_window else bouts.count)]
        self._frames: dict[int, Frames] = {}
        self._panel, self._view, self._clock = ArenaPanel(), ViewOptions(), pygame.Clock()
        sides = bouts.scenario.arena.size
        # Video encoders work in blocks of 16 pixels.
        width, height = (max(round(_LONGER_SIDE / 16 * side / max(sides)) * 16, _LEAST_SIDE) for side in sides)
        self._surface = pygame.Surface((width, height), depth=32)
        self._window: pygame.Window | None = None

    def begin(self, worlds: Array) -> None:
        """These worlds have just started new bouts."""
        bouts = self._bouts
        for world in worlds[worlds < len(self._views)].tolist():
            names = [f"seat {seat}" for seat in range(len(bouts.drivers))]
            self._frames[world] = Frames(self._views[world], bouts.scenario, int(bouts.batch.trials[world]), names)

    def record(self) -> None:
        """Call this after each tick, once the sensors have been read."""
        for frames in self._frames.values():
            frames.record()
        if self._in_window and self._frames:
            self._show()

    def picture(self, world: int) -> Array | None:
        """A world's picture in the shape (height, width, 3), or None if it is shown in a window."""
        if self._in_window:
            return None
        return pygame.surfarray.array3d(self._drawn(world)).swapaxes(0, 1).copy()

    def close(self) -> None:
        if self._window:
            self._window.destroy()
        self._window = None

    def _drawn(self, world: int) -> pygame.Surface:
        recording, canvas = self._frames[world].recording, Canvas(self._surface, 1)
        self._surface.fill(theme.PANEL)
        viewport = self._view.camera.viewport(canvas.area, recording.scenario.arena.size)
        self._panel.draw(canvas, viewport, Playback(None, recording), recording.ticks, self._view)
        return self._surface

    def _show(self) -> None:
        if not self._window:
            pygame.display.init()
            self._window = pygame.Window("neatarena", self._surface.size)
        self._window.get_surface().blit(self._drawn(0))
        self._window.flip()
        self._clock.tick(1 / self._bouts.scenario.rules.tick)
        if pygame.event.get(pygame.WINDOWCLOSE):
            # The episodes go on unseen, and at full speed.
            self.close()
            self._views, self._frames = [], {}
