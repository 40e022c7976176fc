"""Saving from the window. Files go into the current folder, under names that are not yet taken."""

import copy
import itertools
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from ...lab.io.files import check_writable, failure_named, write_atomically
from ...lab.io.folder import RUNS
from ...lab.plugins.sending import packed
from ...neat import plugins
from ...simulator.recordings.file import SUFFIX, encode
from ..control.evolution_process import SPAWN, become_background_process
from ..control.session import Session
from ..export.media_file import MediaFile
from ..export.mp4 import can_encode_video
from ..graphics.view_options import ViewOptions
from ..model.arena_edits import arena_yaml
from ..model.playback import Playback
from ..model.surgery import champion_after
from .action import Action


class Saver:
    def __init__(self, session: Session, view: ViewOptions) -> None:
        self._session, self._view = session, view
        self._kept: tuple[Playback, int] | None = None
        """The playback that was last saved, and its length at that time."""
        self._video = can_encode_video()

    def actions(self) -> list[Action]:
        spec, bout = self._session.spec, self._session.playback.recording is not None
        video = "Save an MP4" if self._video else "Save an MP4 (pip install imageio-ffmpeg)"
        return [
            Action("Save a PNG", "Ctrl+P", lambda: self._media(".png")),
            Action("Save a GIF", "Ctrl+G", lambda: self._media(".gif")),
            Action(video, "Ctrl+M", lambda: self._media(".mp4"), enabled=self._video),
            Action("Save the recording", "Ctrl+R", self._recording, enabled=bout),
            Action("Save the arena", "Ctrl+A", self._arena, enabled=bout),
            Action("Save as a champion", "Ctrl+S", self._champion, enabled=bool(spec and spec.match.player.champion)),
        ]

    def save_user_changes(self) -> None:
        """Save the current playback in runs/, if the user has edited, cut or driven in it and has not saved it."""
        playback = self._session.playback if self._session.playbacks else None
        if playback and playback.has_user_changes and (playback, playback.length) != self._kept:
            if playback.recording:
                self._recording(RUNS)
            else:
                self._champion(RUNS)

    def _media(self, suffix: str) -> None:
        snapshot, speed = self._session.snapshot.frozen(), self._session.playhead.speed

        def save(path: Path) -> None:
            # Fonts and surfaces may not be shared between threads.
            with ProcessPoolExecutor(1, SPAWN, become_background_process, (packed(plugins.loaded()),)) as process:
                process.submit(MediaFile(path, view, speed=speed).save, [snapshot]).result()

        view = copy.deepcopy(self._view)
        self._save(suffix, save)

    def _recording(self, folder: Path = Path()) -> None:
        playback = self._session.playback
        recording, self._kept = playback.frozen().recording, (playback, playback.length)
        assert recording
        self._save(SUFFIX, lambda path: write_atomically(path, encode(recording)), folder)

    def _arena(self) -> None:
        recording = self._session.playback.recording
        assert recording
        self._save(".yaml", lambda path: write_atomically(path, arena_yaml(recording)))

    def _champion(self, folder: Path = Path()) -> None:
        playback, spec = self._session.playback, self._session.spec
        assert spec
        self._kept = self._kept if playback.edited or spec.driving else (playback, playback.length)
        self._save(".json", lambda path: champion_after(spec.cuts, spec.match).save(path), folder)

    def _save(self, suffix: str, write: Callable[[Path], object], folder: Path = Path()) -> None:
        jobs, stem = self._session.jobs, re.sub(r"[^\w-]+", "-", self._session.title)[:80]

        def work() -> Path:
            path = _written_under_a_new_name(write, folder, f"{stem}-arena" if suffix == ".yaml" else stem, suffix)
            jobs.saved.append(f"Saved {path}")
            return path.resolve()

        def failed(error: Exception) -> None:
            self._kept = None
            jobs.report_error(error, "Not saved")

        jobs.notice = None
        jobs.submit(f"save {id(work)}", work, lambda path: jobs.notify(f"Saved {path}"), failed)


def _written_under_a_new_name(write: Callable[[Path], object], folder: Path, stem: str, suffix: str) -> Path:
    """Write a file as STEM-1, STEM-2 and so on.

    The name is chosen last, since another program may take one meanwhile.
    """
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
