"""The window's main loop, which passes events and time to the current screen and draws it."""

import gc
import sys
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, Self

import pygame
from pygame import FRect

from ...lab import Champion, Config, InputError, Run, load_config
from ...lab.io.files import STORE_FILE
from ...lab.io.folder import new_folder
from ..control.editing import Editing, is_picture
from ..control.jobs import FAILURES, Jobs
from ..control.new_files import file_stem
from ..control.race_control import RaceControl
from ..control.run_control import RunControl
from ..control.session import Session
from ..graphics import theme
from ..graphics.canvas import Canvas, Point
from ..graphics.view_options import ViewOptions
from ..model.bout_spec import BoutSpec
from ..model.editing import wiring
from ..model.editing.arena_edits import Edits
from ..model.editing.task_draft import TaskDraft
from ..model.editing.world_edits import with_bout_edits
from ..model.gallery_entries import Preview
from ..model.playhead import nearest_speed
from ..model.race import Contenders, is_race, ready_to_race
from ..model.sources import Opened, is_run, open_replay, open_run, spec_beside
from ..widgets.action import Action, key_name
from ..widgets.controls import BUTTON, Controls, HitArea
from .display import Display, has_display
from .editor.screen import Editor
from .explanations import draw_explanations
from .gallery import Gallery
from .main.screen import MainScreen
from .overlays import draw_help, draw_notice, draw_wait
from .screen import HEADER, Screen

FRAME_RATE = 60
_LONGEST_FRAME = 0.1
_COMPILING = "The simulator is being compiled for this computer. This takes up to a minute, and happens only once."

Sheet = Literal["help", "explanations"]


class App:
    """A window. Call `show_gallery`, `evolve` or `open`, and then `run`.

    Leaving its `with` block finishes all saves and ends every process that it started.
    """

    def __init__(
        self,
        size: tuple[int, int] | None = None,
        workers: int | None = None,
        panels: bool = True,
        projector: bool = False,
    ) -> None:
        self.jobs, self.controls = Jobs(), Controls()
        self.screen: Screen | None = None
        self.running, self.large_text = True, projector
        self.sheet: Sheet | None = None
        """What covers the screen."""
        self.pinned: BoutSpec | None = None
        theme.use("light" if projector else "dark")
        self._size, self._workers, self._panels = size, workers, panels
        self._held: dict[int, str] = {}
        self._previews: dict[str, Preview] = {}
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
        self._switch(Gallery(self.jobs, self.controls, self, self._previews))

    def evolve(self, title: str, create: Callable[..., Run]) -> None:
        run_control = RunControl(self.jobs, None, self._workers)
        self._start_session(Session(self.jobs, title, (), run_control))
        run_control.start(create)

    def evolve_config(self, title: str, config: Config, start_from: Champion | None = None) -> None:
        self.evolve(title, partial(Run.create, config, out=new_folder(None, title), start_from=start_from))

    def race(self, title: str, contenders: Contenders, out: Path | None = None) -> None:
        """Evolve two configs side by side, in the folder `out` or else in a new one."""
        contenders, control = ready_to_race(*contenders), RaceControl(self.jobs, None, None, self._workers)
        folder = new_folder(out, f"{title}-race")
        self._start_session(Session(self.jobs, f"{title} race", (), control))
        control.start_both(contenders, folder)

    def open(self, opener: Callable[[], Opened], speed: float | None = None, tick: int | None = None) -> None:
        def opened(result: Opened) -> None:
            session = self._show(result)
            if speed:
                session.playhead.speed = nearest_speed(speed)
            if tick is not None:
                session.playback.record()
                session.playhead.step(tick)

        self.jobs.submit("open", opener, opened, self._failed)

    def edit(
        self,
        title: str,
        make: Callable[[], TaskDraft],
        edits: Edits | None = None,
        brain: Champion | None = None,
        picture: Path | None = None,
    ) -> None:
        """Open the editor on a draft, with any `edits` from a bout, and with any `picture` as its map."""

        def prepare() -> tuple[TaskDraft, Config]:
            draft = make()
            return draft, draft.nearest_config()

        def opened(result: tuple[TaskDraft, Config]) -> None:
            editing = Editing(self.jobs, title, *result)
            self._switch(Editor(editing, self.controls, self, brain))
            if edits:
                editing.change(with_bout_edits(editing.draft, edits))
            if picture:
                editing.use_map(picture)

        self.jobs.submit("open", prepare, opened)

    def wire_from_scratch(self) -> None:
        def opened(result: Opened) -> None:
            session = self._show(result)
            assert session.spec and isinstance(self.screen, MainScreen)
            self.screen.painter.view.wiring = True
            session.rewire(wiring.blank(session.spec.genome), undoable=False)

        self.pinned = None
        self.jobs.submit("open", partial(open_replay, "light-seeking"), opened)

    def _show(self, opened: Opened) -> Session:
        control = RunControl(self.jobs, opened.monitor, self._workers) if opened.monitor else None
        if opened.rival:
            control = RaceControl(self.jobs, opened.monitor, opened.rival, self._workers)
        self._start_session(session := Session(self.jobs, opened.title, opened.playbacks, control))
        return session

    def open_task(self, task: str) -> None:
        self.evolve(Path(task).stem, partial(Run.create, task))

    def open_any(self, source: str | Path) -> None:
        """Open a bundled champion by its name, or a file or folder that was dropped on the window."""
        path, session = Path(source), self.screen.session if isinstance(self.screen, MainScreen) else None
        suffix = path.suffix.lower()
        if self.screen and isinstance(source, Path) and self.screen.takes_file(path):
            return
        if session and session.pinned and session.spec and suffix in (".json", ""):
            self.jobs.submit("open", partial(spec_beside, session.spec, source), session.compare)
        elif is_picture(path):
            self.edit(file_stem(path.stem), TaskDraft.blank, picture=path)
        elif suffix in (".yaml", ".yml"):
            self.jobs.submit("open", partial(load_config, path), lambda _: self.open_task(str(path)))
        elif isinstance(source, Path) and (
            is_run(folder := path.parent if path.name == STORE_FILE else path) or is_race(folder)
        ):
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
        self.finish_saving()

    def finish_saving(self) -> None:
        """Close the screen, and keep the window open with a word on why until everything is saved."""
        self._switch(None)
        self.running, self.sheet, clock = False, None, pygame.Clock()
        while self.jobs.busy("save"):
            pygame.event.clear()
            self.frame(clock.tick(FRAME_RATE) / 1000)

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
        display, light = self.display, theme.NAME == "light"
        own = [
            Action("Gallery", "Ctrl+O", self.show_gallery, "apps", not isinstance(self.screen, Gallery)),
            Action("Light theme", "F2", partial(theme.use, "dark" if light else "light"), active=light),
            Action(
                "Large text", "F3", partial(setattr, self, "large_text", not self.large_text), active=self.large_text
            ),
            Action("Full screen", "F11", display.toggle_full_screen, active=display.full_screen),
            Action("What it all means", "F1", partial(self._toggle_sheet, "explanations"), "school"),
            Action("Help", "?", partial(self._toggle_sheet, "help"), "help_outline"),
            Action("Quit", "Ctrl+Q", partial(setattr, self, "running", False), "close"),
        ]
        return (self.screen.actions() if self.screen else {}) | {"Window": own}

    @property
    def canvas(self) -> Canvas:
        return self.display.canvas(self.large_text)

    @property
    def waiting(self) -> bool:
        return not (self.screen and self.screen.ready)

    def _toggle_sheet(self, sheet: Sheet) -> None:
        self.sheet = None if self.sheet == sheet else sheet

    def _start_session(self, session: Session) -> None:
        session.following = not session.playbacks
        self._switch(MainScreen(session, self.controls, ViewOptions(panels=self._panels), self))

    def _switch(self, screen: Screen | None) -> None:
        self.jobs.notice = None
        if self.screen:
            self.screen.close()
        self.screen, self.controls.active_drag, self.controls.typing, self.controls.hit_areas = screen, None, None, {}

    def _failed(self, error: Exception) -> None:
        """Show an error as a notice.

        If nothing was shown yet, the command line was at fault, and the error is raised.
        """
        if not self._had_a_screen:
            raise error
        if self.waiting and self.running:
            self.show_gallery()
        self.jobs.report_error(error)

    def _handle(self, event: pygame.Event) -> None:
        controls = self.controls
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.running = False
        elif event.type == pygame.DROPFILE:
            self.open_any(Path(event.file))
        elif event.type == pygame.KEYDOWN and controls.typing:
            controls.press_key(key_name(event), event.unicode)
        elif event.type == pygame.KEYDOWN:
            repeated, self._held[event.key] = event.key in self._held, key_name(event)
            self._press_key(self._held[event.key], repeated)
        elif event.type == pygame.KEYUP:
            self._held.pop(event.key, None)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
        elif event.type in (pygame.MOUSEMOTION, pygame.WINDOWLEAVE):
            controls.move(self._point(event.pos) if event.type == pygame.MOUSEMOTION else None)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            controls.press(self._point(event.pos), event.button)
        elif event.type == pygame.MOUSEBUTTONUP and event.button <= pygame.BUTTON_RIGHT:
            controls.release()
        elif event.type == pygame.MOUSEWHEEL:
            controls.scroll(event.y)

    def _point(self, position: Point) -> Point:
        """A mouse position in canvas units. On a high-resolution screen, mouse positions are not in pixels."""
        ratio = self.canvas.area.width / self.display.window.size[0]
        return position[0] * ratio, position[1] * ratio

    def _press_key(self, key: str, repeated: bool) -> None:
        if key == "Esc":
            if self.display.full_screen and not (self.sheet or self.controls.menu):
                self.display.toggle_full_screen()
            self.sheet, self.controls.menu, self.jobs.notice = None, None, None
        elif not self.controls.active_drag and not (self.screen and self.screen.takes_key(key)):
            for action in (action for group in self.actions().values() for action in group):
                if action.key == key and action.enabled and (action.repeats or not repeated):
                    action.run()
                    break

    def _draw(self) -> None:
        canvas, controls, groups = self.canvas, self.controls, self.actions()
        canvas.surface.fill(theme.BACKGROUND)
        controls.begin_frame()
        home, *looks, explain, help_, quit_ = groups["Window"]
        about = "A light theme and large text suit a projector."
        corner = Action("Display", "", lambda: None, "contrast", about=about, choices=looks), explain, help_, quit_
        left, room = canvas.area.right - 6 - len(corner) * (BUTTON + 2), canvas.area.inflate(-20, -20)
        if self.screen and self.screen.ready:
            self._had_a_screen = True
            room = self.screen.draw(canvas, FRect(64, 0, left - 74, HEADER), groups)
        else:
            draw_wait(canvas, self._waited, *self._reason_to_wait)
        if self.running:
            for place, action in enumerate(corner):
                controls.button(canvas, FRect(left + place * (BUTTON + 2), 10, BUTTON, BUTTON), action)
            if home.enabled:
                controls.button(canvas, FRect(14, 10, BUTTON, BUTTON), home)
            self._draw_notices(canvas, room)
        if self.sheet == "help":
            draw_help(canvas, groups, (self.screen or Screen).mouse)
        elif self.sheet:
            draw_explanations(canvas)
        if self.sheet:
            controls.hit_areas = {"sheet": HitArea(canvas.area, lambda point, button: setattr(self, "sheet", None))}
        controls.end_frame(canvas)

    @property
    def _reason_to_wait(self) -> tuple[str, str]:
        """A title, and a line to go under it."""
        control = self.screen.session.run_control if isinstance(self.screen, MainScreen) else None
        if not self.running:
            return (
                "Saving before the window closes",
                "A film, or a run's last generation and champion, can take a while.",
            )
        if self.jobs.compiler.compiling or (control and control.compiling):
            return "Starting", _COMPILING
        return "Waiting for the first generation" if control else "Opening", ""

    def _draw_notices(self, canvas: Canvas, room: FRect) -> None:
        jobs = self.jobs
        if jobs.notice and jobs.notice.fresh:
            draw_notice(canvas, room, jobs.notice.text, jobs.notice.bad)
        elif jobs.busy("save"):
            draw_notice(canvas, room, "Saving…")
        elif jobs.compiler.compiling and not self.waiting and jobs.busy():
            draw_notice(canvas, room, _COMPILING)
