"""The window's life: which screen is up, and the loop that feeds it events and time."""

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
from ..drawing import theme
from ..drawing.canvas import Canvas
from ..drawing.look import Look
from ..model.campaign import Campaign
from ..model.jobs import FAILURES, Jobs
from ..model.opening import Opened, bill_beside, is_run, open_replay, open_run
from ..model.playhead import nearest_speed
from ..model.theatre import Theatre
from .action import Action, key_name
from .controls import BUTTON, Controls, Spot
from .display import Display, has_display
from .gallery import Gallery
from .overlays import MOUSE, draw_help, draw_notice, draw_wait
from .stage import ARROWS, HEADER, Stage

FRAME_RATE = 60
_LONGEST_FRAME = 0.1
_COMPILING = "The first start compiles the engine for this machine. That takes about half a minute, only once."


class App:
    """Say what to show, then `run`. Leaving its `with` block saves all and ends every process."""

    def __init__(self, size: tuple[int, int] | None = None, workers: int | None = None, panels: bool = True) -> None:
        self.jobs, self.controls = Jobs(), Controls()
        self.screen: Gallery | Stage | None = None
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
        campaign = Campaign(self.jobs, None, self._workers)
        self._show(Theatre(self.jobs, title, (), campaign))
        campaign.start(create)

    def open(self, opener: Callable[[], Opened], speed: float | None = None, tick: int | None = None) -> None:
        def opened(result: Opened) -> None:
            campaign = Campaign(self.jobs, result.feed, self._workers) if result.feed else None
            self._show(theatre := Theatre(self.jobs, result.title, result.shows, campaign))
            if speed:
                theatre.playhead.speed = nearest_speed(speed)
            if tick is not None:
                theatre.show.record()
                theatre.playhead.step(tick)

        self.jobs.submit("open", opener, opened, self._failed)

    def open_task(self, task: str) -> None:
        self.evolve(Path(task).stem, partial(Run.create, task))

    def open_any(self, source: str | Path) -> None:
        """A bundled champion's name, or whatever was dropped on the window."""
        path, theatre = Path(source), self.screen.theatre if isinstance(self.screen, Stage) else None
        suffix = path.suffix.lower()
        if theatre and len(theatre.shows) == 2 and theatre.bill and suffix in (".json", ""):
            self.jobs.submit("open", partial(bill_beside, theatre.bill, source), theatre.compare)
        elif suffix in (".yaml", ".yml"):
            self.jobs.submit("open", partial(load_config, path), lambda _: self.open_task(str(path)))
        elif isinstance(source, Path) and is_run(folder := path.parent if path.name == STORE_FILE else path):
            self.open(partial(open_run, folder))
        else:
            self.open(partial(open_replay, source))

    def run(self, advice: str = "") -> None:
        """Until the window is closed. `advice` is what to do instead if there is no display."""
        seen = has_display()
        if self.jobs.busy("open"):
            self.jobs.wait(0.2 if seen else 1)  # so that bad input is refused before a window flashes up
        if not seen:
            raise InputError(f"there is no display for a window; {advice}")
        # A frame would otherwise wait 5 ms for a background thread, each time that it let go of the GIL.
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
        return not self.screen or (isinstance(self.screen, Stage) and not self.screen.theatre.shows)

    def _show(self, theatre: Theatre) -> None:
        theatre.following = not theatre.shows
        self._switch(Stage(theatre, self.controls, Look(panels=self._panels)))

    def _switch(self, screen: Gallery | Stage | None) -> None:
        if self.screen:
            self.screen.close()
        self.screen, self.controls.grip, self.controls.spots = screen, None, {}

    def _failed(self, error: Exception) -> None:
        """What the command line named ends the program if it is bad. Anything later only gets a notice."""
        if not self._had_a_screen:
            raise error
        self.jobs.complain(error)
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
        elif not self.controls.grip and not (key in ARROWS and isinstance(self.screen, Stage) and self.screen.driving):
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
            run_is_open = isinstance(self.screen, Stage) and self.screen.theatre.feed
            if run_is_open and not self.jobs.engine.compiling:
                draw_wait(canvas, self._waited, "Waiting for the first generation", "")
            else:
                draw_wait(canvas, self._waited, "Starting", _COMPILING)
        for place, action in enumerate(corner):
            controls.button(canvas, FRect(left + place * (BUTTON + 2), 10, BUTTON, BUTTON), action)
        if home.enabled:
            controls.button(canvas, FRect(14, 10, BUTTON, BUTTON), home)
        self._draw_news(canvas)
        if self.helping:
            draw_help(canvas, groups, MOUSE if isinstance(self.screen, Stage) else {"Drop": MOUSE["Drop"]})
            controls.spots = {"help": Spot(canvas.area, lambda point, button: setattr(self, "helping", False))}
        controls.end_frame(canvas)

    def _draw_news(self, canvas: Canvas) -> None:
        jobs = self.jobs
        if jobs.notice and jobs.notice.fresh:
            draw_notice(canvas, jobs.notice.text, jobs.notice.bad)
        elif jobs.busy("save"):
            draw_notice(canvas, "Saving…")
        elif jobs.engine.compiling and not self.waiting and (jobs.busy("open") or jobs.busy("show")):
            draw_notice(canvas, _COMPILING)
