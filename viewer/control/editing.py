"""The state of the task editor: the draft, its undo history, and whether it could be evolved."""

from dataclasses import replace
from pathlib import Path

from PIL import Image

from ...arenas import Arena
from ...arenas.maps import traced
from ...lab import Config
from ...lab.config.parse import Key
from ...lab.io.files import write_atomically
from ...simulator.recordings.recording import Recording
from ..model.editing.task_draft import TaskDraft
from ..model.playback import start_of
from .jobs import Jobs
from .new_files import save_in_background


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in Image.registered_extensions()


class Editing:
    """`config` is what `draft` was made from. The draft may have been changed since."""

    def __init__(self, jobs: Jobs, title: str, draft: TaskDraft, config: Config) -> None:
        self.jobs, self.title, self.draft = jobs, title, draft
        self.config = config
        """The last state of the draft that made sense as a whole."""
        self.sample: Recording | None = None
        """The start of one trial of `config`, which shows where its random things may fall."""
        self.fault = ""
        """Why the draft could not be evolved, as of the last check."""
        self.earlier: list[TaskDraft] = []
        self.later: list[TaskDraft] = []
        self.kept: TaskDraft | None = draft
        """The state that would not be lost if the editor were closed."""
        self._last_key: Key | None = None
        self._check()

    def change(self, draft: TaskDraft, key: Key | None = None) -> None:
        """Make a change that can be undone. Changes in a row to the same `key` count as one."""
        if draft.data == self.draft.data:
            return
        if key is None or key != self._last_key:
            self.earlier.append(self.draft)
        self.later = []
        self._show(draft, key)

    def set(self, key: Key, value: object) -> None:
        self.change(self.draft.with_value(key, value), key)

    def undo(self) -> None:
        self.later.append(self.draft)
        self._show(self.earlier.pop())

    def redo(self) -> None:
        self.earlier.append(self.draft)
        self._show(self.later.pop())

    def next_trial(self) -> None:
        self._show(replace(self.draft, trial=self.draft.trial + 1))

    def use_map(self, picture: Path) -> None:
        """Make a picture's dark parts solid. An arena with nothing fixed in it also takes the picture's shape."""

        def read() -> tuple[str, float]:
            outlines = traced(picture)
            with Image.open(picture) as image:
                return outlines, image.height / image.width

        def done(result: tuple[str, float]) -> None:
            draft, arena = self.draft.with_value(("arena", "map"), result[0]), self.draft.arena
            fixed_lights = any(group.positions for group in arena.light_groups)
            if not (arena.walls or arena.obstacles or arena.zones or arena.pucks or arena.starts.poses or fixed_lights):
                side = max(arena.size) / max(result[1], 1)
                draft = draft.with_value(("arena", "size"), [round(side, 3), round(side * result[1], 3)])
            self.change(draft)

        self.jobs.submit("map", read, done)

    def remove_map(self) -> None:
        self.change(self.draft.with_value(("arena", "map"), None).with_value(("arena", "map_solid"), "dark"))

    def save(self, folder: Path = Path()) -> None:
        draft = self.kept = self.draft

        def write(path: Path) -> None:
            write_atomically(path, draft.text())

        save_in_background(self.jobs, write, folder, self.title, ".yaml", lambda: setattr(self, "kept", None))

    @property
    def has_unsaved_changes(self) -> bool:
        return not self.kept or self.kept.data != self.draft.data

    def _show(self, draft: TaskDraft, key: Key | None = None) -> None:
        self.draft, self._last_key = draft, key
        self._check()

    def _check(self) -> None:
        draft = self.draft

        def check() -> tuple[Config, Recording | None]:
            config = draft.config()
            task = config.task
            if not task.scenario:
                return config, None
            on_show = task.model_copy(update={"arena": _with_all_lights_shown(draft.arena)})
            return config, start_of(on_show, draft.trial * task.populations)

        def done(result: tuple[Config, Recording | None]) -> None:
            (self.config, self.sample), self.fault = result, ""

        def failed(error: Exception) -> None:
            self.fault, self.sample = str(error), None

        self.jobs.submit("check", check, done, failed)


def _with_all_lights_shown(arena: Arena) -> Arena:
    """Time stands still in the editor, so a light that shows only later would never be seen."""
    first, *more = (group.model_copy(update={"shown": None}) for group in arena.light_groups)
    return arena.model_copy(update={"lights": first, "more_lights": tuple(more)})
