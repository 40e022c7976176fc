"""Saving from the window. Files go into the current folder, under names that are not yet taken."""

import copy
import itertools
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from ...lab.io.files import check_writable, failure_named, write_whole
from ...lab.io.folder import RUNS
from ...simulator.recordings.file import SUFFIX, encode
from ..drawing.look import Look
from ..film import Film
from ..model.edits import arena_yaml
from ..model.evolver import SPAWN, yield_to_the_window
from ..model.show import Show
from ..model.surgery import champion_after
from ..model.theatre import Theatre
from ..mp4 import can_encode_video
from .action import Action


class Saver:
    def __init__(self, theatre: Theatre, look: Look) -> None:
        self._theatre, self._look = theatre, look
        self._kept: tuple[Show, int] | None = None
        """The show that was last saved, and its length then."""
        self._video = can_encode_video()

    def actions(self) -> list[Action]:
        bill, bout = self._theatre.bill, self._theatre.show.recording is not None
        video = "Save an MP4" if self._video else "Save an MP4 (pip install imageio-ffmpeg)"
        return [
            Action("Save a PNG", "Ctrl+P", lambda: self._film(".png")),
            Action("Save a GIF", "Ctrl+G", lambda: self._film(".gif")),
            Action(video, "Ctrl+M", lambda: self._film(".mp4"), enabled=self._video),
            Action("Save the recording", "Ctrl+R", self._recording, enabled=bout),
            Action("Save the arena", "Ctrl+A", self._arena, enabled=bout),
            Action("Save as a champion", "Ctrl+S", self._champion, enabled=bool(bill and bill.match.player.champion)),
        ]

    def keep_handiwork(self) -> None:
        """A bout that was edited, operated on or driven outlasts the window, unless it has been saved."""
        show = self._theatre.show if self._theatre.shows else None
        if show and show.handmade and (show, show.length) != self._kept:
            if show.recording:
                self._recording(RUNS)
            else:
                self._champion(RUNS)

    def _film(self, suffix: str) -> None:
        picture, speed = self._theatre.picture.frozen(), self._theatre.playhead.speed

        def save(path: Path) -> None:
            # Fonts and surfaces may not be shared between threads.
            with ProcessPoolExecutor(1, SPAWN, initializer=yield_to_the_window) as process:
                process.submit(Film(path, look, speed=speed).save, [picture]).result()

        look = copy.deepcopy(self._look)
        self._save(suffix, save)

    def _recording(self, folder: Path = Path()) -> None:
        show = self._theatre.show
        recording, self._kept = show.frozen().recording, (show, show.length)
        assert recording
        self._save(SUFFIX, lambda path: write_whole(path, encode(recording)), folder)

    def _arena(self) -> None:
        recording = self._theatre.show.recording
        assert recording
        self._save(".yaml", lambda path: write_whole(path, arena_yaml(recording)))

    def _champion(self, folder: Path = Path()) -> None:
        show, bill = self._theatre.show, self._theatre.bill
        assert bill
        self._kept = self._kept if show.edited or bill.driving else (show, show.length)
        self._save(".json", lambda path: champion_after(bill.cuts, bill.match).save(path), folder)

    def _save(self, suffix: str, write: Callable[[Path], object], folder: Path = Path()) -> None:
        jobs, stem = self._theatre.jobs, re.sub(r"[^\w-]+", "-", self._theatre.title)[:80]

        def work() -> Path:
            path = _written_under_a_new_name(write, folder, stem + "-arena" * (suffix == ".yaml"), suffix)
            jobs.saved.append(f"Saved {path}")
            return path.resolve()

        def failed(error: Exception) -> None:
            self._kept = None
            jobs.complain(error, "Not saved")

        jobs.notice = None
        jobs.submit(f"save {id(work)}", work, lambda path: jobs.tell(f"Saved {path}"), failed)


def _written_under_a_new_name(write: Callable[[Path], object], folder: Path, stem: str, suffix: str) -> Path:
    """The name is chosen last, since another program may take one while a film is drawn."""
    check_writable(folder)
    folder.mkdir(exist_ok=True)
    with failure_named(folder.absolute()), TemporaryDirectory(prefix=".", dir=folder) as drafts:
        write(draft := Path(drafts, stem + suffix))
        names = (folder / f"{stem}-{number}{suffix}" for number in itertools.count(1))
        return draft.replace(next(filter(_created, names)))


def _created(path: Path) -> bool:
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
