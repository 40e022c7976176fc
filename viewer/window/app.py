"""The window's main loop, which passes events and time to the current screen and draws it."""

import gc
import sys
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import pygame
from pygame import FRect

from ...lab import InputError, Run, load_config
from ...lab.io.files import STORE_FILE
from ..control.jobs import FAILURES, Jobs
from ..control.run_control import RunControl
from ..control.session import Session
from ..graphics import theme
from ..graphics.canvas import Canvas
from ..graphics.view_options import ViewOptions
from ..model.playhead import nearest_speed
from ..model.sources import Opened, is_run, open_replay, open_run, spec_beside
from .action import Action, key_name
from .controls import BUTTON, Controls, HitArea
from .display import Display, has_display
from .gallery import Gallery
from .main_screen import ARROWS, HEADER, MainScreen
from .overlays import MOUSE, draw_help, draw_notice, draw_wait

FRAME_RATE = 60
_LONGEST_FRAME = 0.1
_COMPILING = "The simulator is being compiled for this computer. This takes about half a minute, and happens only once."


class App:
    """A window. Call `show_gallery`, `evolve` or `open`, and then `run`.

    Leaving its `with` block finishes all saves and ends every process that it started.
    """

    def __init__(self, size: tuple[int, int] | None = None, workers: int | None = None, panels: bool = True) -> None:
        self.jobs, self.controls = Jobs(), Controls()
        self.screen: Gallery | MainScreen | None = None
        self.running, self.helping = True, False
        self._size, self._workers, self._panels = size, workers, panels
        self._held: dict[int, str] = {}
        self._waited = 0.0
        self._had_a_screen = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "display" in vars(self):
            self.display.window.destroy()
        self._switch(None)
        self.jobs.close()

    @cached_property
    def display(self) -> Display:
        return Display(self._size)

    def show_gallery(self) -> None:
        self._switch(Gallery(self.jobs, self.controls, self.open_task, self.open_any))

    def evolve(self, title: str, create: Callable[..., Run]) -> None:
        run_control = RunControl(self.jobs, None, self._workers)
        self._start_session(Session(self.jobs, title, (), run_control))
        run_control.start(create)

    def open(self, opener: Callable[[], Opened], speed: float | None = None, tick: int | None = None) -> None:
        def opened(result: Opened) -> None:
            run_control = RunControl(self.jobs, result.monitor, self._workers) if result.monitor else None
            self._start_session(session := Session(self.jobs, result.title, result.playbacks, run_control))
            if speed:
                session.playhead.speed = nearest_speed(speed)
            if tick is not None:
                session.playback.record()
                session.playhead.step(tick)

        self.jobs.submit("open", opener, opened, self._failed)

    def open_task(self, task: str) -> None:
        self.evolve(Path(task).stem, partial(Run.create, task))

    def open_any(self, source: str | Path) -> None:
        """Open a bundled champion by its name, or a file or folder that was dropped on the window."""
        path, session = Path(source), self.screen.session if isinstance(self.screen, MainScreen) else None
        suffix = path.suffix.lower()
        if session and len(session.playbacks) == 2 and session.spec and suffix in (".json", ""):
            self.jobs.submit("open", partial(spec_beside, session.spec, source), session.compare)
        elif suffix in (".yaml", ".yml"):
            self.jobs.submit("open", partial(load_config, path), lambda _: self.open_task(str(path)))
        elif isinstance(source, Path) and is_run(folder := path.parent if path.name == STORE_FILE else path):
            self.open(partial(open_run, folder))
        else:
            self.open(partial(open_replay, source))

    def run(self, advice: str = "") -> None:
        """Draw frames until the window is closed. With no display, raise an InputError that ends with `advice`."""
        seen = has_display()
        if self.jobs.busy("open"):
            self.jobs.wait(0.2 if seen else 1)  # so that bad input is refused before a window flashes up
        if not seen:
            raise InputError(f"there is no display for a window; {advice}")
        # By default, drawing would wait 5 ms for a background thread each time that it released the GIL.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        clock = pygame.Clock()
        while self.running:
            self.frame(min(clock.tick(FRAME_RATE) / 1000, _LONGEST_FRAME))

    def frame(self, seconds: float) -> None:
        display = self.display
        try:
            for event in pygame.event.get():
                self._handle(event)
            self.jobs.deliver()
            if self.screen:
                self.screen.update(seconds, self._held.values())
        except FAILURES as error:
            self._failed(error)
        self._waited = self._waited + seconds if self.waiting else 0.0
        self._draw()
        display.window.flip()
        self.jobs.start()

    def actions(self) -> dict[str, list[Action]]:
        display = self.display
        own = [
            Action("Gallery", "Ctrl+O", self.show_gallery, "apps", not isinstance(self.screen, Gallery)),
            Action("Full screen", "F11", display.toggle_full_screen, "fullscreen", active=display.full_screen),
            Action("Help", "?", partial(setattr, self, "helping", not self.helping), "help_outline"),
            Action("Quit", "Ctrl+Q", partial(setattr, self, "running", False), "close"),
        ]
        return (self.screen.actions() if self.screen else {}) | {"Window": own}

    @property
    def waiting(self) -> bool:
        return not self.screen or (isinstance(self.screen, MainScreen) and not self.screen.session.playbacks)

    def _start_session(self, session: Session) -> None:
        session.following = not session.playbacks
        self._switch(MainScreen(session, self.controls, ViewOptions(panels=self._panels)))

    def _switch(self, screen: Gallery | MainScreen | None) -> None:
        if self.screen:
            self.screen.close()
        self.screen, self.controls.active_drag, self.controls.hit_areas = screen, None, {}

    def _failed(self, error: Exception) -> None:
        """Show an error as a notice.

        If nothing was shown yet, the command line was at fault, and the error is raised.
        """
        if not self._had_a_screen:
            raise error
        self.jobs.report_error(error)
        if self.waiting:
            self.show_gallery()

    def _handle(self, event: pygame.Event) -> None:
        controls = self.controls
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.running = False
        elif event.type == pygame.DROPFILE:
            self.open_any(Path(event.file))
        elif event.type == pygame.KEYDOWN:
            repeated, self._held[event.key] = event.key in self._held, key_name(event)
            self._press_key(self._held[event.key], repeated)
        elif event.type == pygame.KEYUP:
            self._held.pop(event.key, None)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
        elif event.type in (pygame.MOUSEMOTION, pygame.WINDOWLEAVE):
            controls.move(self.display.point(event.pos) if event.type == pygame.MOUSEMOTION else None)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            controls.press(self.display.point(event.pos), event.button)
        elif event.type == pygame.MOUSEBUTTONUP and event.button <= pygame.BUTTON_RIGHT:
            controls.release()
        elif event.type == pygame.MOUSEWHEEL:
            controls.scroll(event.y)

    def _press_key(self, key: str, repeated: bool) -> None:
        if key == "Esc":
            if self.display.full_screen and not (self.helping or self.controls.menu):
                self.display.toggle_full_screen()
            self.helping, self.controls.menu, self.jobs.notice = False, None, None
        elif not self.controls.active_drag and not (
            key in ARROWS and isinstance(self.screen, MainScreen) and self.screen.driving
        ):
            for action in (action for group in self.actions().values() for action in group):
                if action.key == key and action.enabled and (action.repeats or not repeated):
                    action.run()
                    break

    def _draw(self) -> None:
        canvas, controls, groups = self.display.canvas, self.controls, self.actions()
        canvas.surface.fill(theme.BACKGROUND)
        controls.begin_frame()
        home, *corner = groups["Window"]
        left = canvas.area.right - 6 - len(corner) * (BUTTON + 2)
        if self.screen and not self.waiting:
            self._had_a_screen = True
            self.screen.draw(canvas, FRect(64, 0, left - 74, HEADER), groups)
        else:
            run_is_open = isinstance(self.screen, MainScreen) and self.screen.session.monitor
            if run_is_open and not self.jobs.compiler.compiling:
                draw_wait(canvas, self._waited, "Waiting for the first generation", "")
            else:
                draw_wait(canvas, self._waited, "Starting", _COMPILING)
        for place, action in enumerate(corner):
            controls.button(canvas, FRect(left + place * (BUTTON + 2), 10, BUTTON, BUTTON), action)
        if home.enabled:
            controls.button(canvas, FRect(14, 10, BUTTON, BUTTON), home)
        self._draw_notices(canvas)
        if self.helping:
            draw_help(canvas, groups, MOUSE if isinstance(self.screen, MainScreen) else {"Drop": MOUSE["Drop"]})
            controls.hit_areas = {"help": HitArea(canvas.area, lambda point, button: setattr(self, "helping", False))}
        controls.end_frame(canvas)

    def _draw_notices(self, canvas: Canvas) -> None:
        jobs = self.jobs
        if jobs.notice and jobs.notice.fresh:
            draw_notice(canvas, jobs.notice.text, jobs.notice.bad)
        elif jobs.busy("save"):
            draw_notice(canvas, "Saving…")
        elif jobs.compiler.compiling and not self.waiting and (jobs.busy("open") or jobs.busy("playback")):
            draw_notice(canvas, _COMPILING)
