"""Saving from the window. Files go into the current folder, under names that are not yet taken."""

import copy
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from ....lab.io.files import write_atomically
from ....lab.io.folder import RUNS
from ....lab.plugins.sending import packed
from ....neat import Genome, plugins
from ....simulator.recordings.file import SUFFIX, encode
from ...control.evolution_process import SPAWN, become_background_process
from ...control.new_files import save_in_background
from ...control.session import Session
from ...export.media_file import MediaFile
from ...export.mp4 import can_encode_video
from ...graphics import theme
from ...graphics.view_options import ViewOptions
from ...model.editing.arena_edits import arena_yaml
from ...model.playback import Playback
from ...widgets.action import Action


class Saver:
    def __init__(self, session: Session, view: ViewOptions) -> None:
        self._session, self._view = session, view
        self._kept: tuple[Playback, int] | None = None
        """The playback that was last saved, and its length at that time."""
        self._kept_genome: Genome | None = None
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
            spec = playback.spec
            has_own_brain = spec and (spec.rewired or not playback.recording) and spec.genome.link_count
            if spec and has_own_brain and spec.genome != self._kept_genome:
                self._champion(RUNS)
            if playback.recording and (playback.edited or not (spec and spec.rewired)):
                self._recording(RUNS)

    def _media(self, suffix: str) -> None:
        snapshot, speed = self._session.snapshot.frozen(), self._session.playhead.speed

        def save(path: Path) -> None:
            # Fonts and surfaces may not be shared between threads.
            with ProcessPoolExecutor(1, SPAWN, become_background_process, (packed(plugins.loaded()),)) as process:
                process.submit(MediaFile(path, view, speed=speed, theme=colours).save, [snapshot]).result()

        view = replace(copy.deepcopy(self._view), wiring=False)
        colours: theme.Name = theme.NAME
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
        self._kept_genome = spec.genome
        self._kept = self._kept if playback.edited or spec.driving else (playback, playback.length)
        self._save(".json", lambda path: spec.as_champion().save(path), folder)

    def _save(self, suffix: str, write: Callable[[Path], object], folder: Path = Path()) -> None:
        title = self._session.title + (" arena" if suffix == ".yaml" else "")
        save_in_background(self._session.jobs, write, folder, title, suffix, self._forget)

    def _forget(self) -> None:
        self._kept = self._kept_genome = None
