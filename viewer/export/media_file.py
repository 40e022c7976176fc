"""Saving snapshots as a picture, a film or a recording."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pygame

from ...lab import InputError
from ...lab.io.files import PathLike, unused_path, write_atomically
from ...simulator.recordings.file import SUFFIX, encode
from ..drawing.painter import Painter
from ..drawing.titled_frame import draw_titled_frame
from ..graphics import theme
from ..graphics.theme import Name
from ..graphics.view_options import ViewOptions
from ..model.playhead import HOLD_SECONDS, TICKS_A_SECOND, comfortable_speed
from ..model.snapshot import Snapshot
from .gif import encode_gif
from .mp4 import can_encode_video, write_mp4

Progress = Callable[[float], object]
"""A function that is called with the share of a film's frames that are drawn, from 0 to 1."""

SUFFIXES = (".png", ".gif", ".mp4", SUFFIX)
_RATES = {".gif": 20, ".mp4": 30}
"""Frames a second."""
_LONGEST = {".gif": 20, ".mp4": 120}
"""The longest time for which a film's bouts play, in seconds. Longer bouts are played faster."""
_GIF_PIXELS = 1920 * 1200
_PALETTE_SAMPLES = 6


@dataclass(frozen=True)
class MediaFile:
    """A file to save. Its suffix decides the format, `size` is in pixels, and `speed` is as in `Playhead`."""

    path: Path
    view: ViewOptions = field(default_factory=ViewOptions)
    size: tuple[int, int] | None = None
    speed: float | None = None
    theme: Name = "dark"

    @classmethod
    def checked(
        cls,
        path: PathLike,
        panels: bool,
        size: tuple[int, int] | None,
        speed: float | None,
        overwrite: bool,
        light: bool = False,
    ) -> "MediaFile":
        """Make one, but raise InputError first if it could not be saved, so that no work is wasted."""
        path = unused_path(path, overwrite)
        cls.check_format(path, size)
        return cls(path, ViewOptions(panels=panels), size, speed, "light" if light else "dark")

    @staticmethod
    def check_format(path: Path, size: tuple[int, int] | None) -> None:
        kind = path.suffix.lower()
        if kind not in SUFFIXES:
            raise InputError(f"cannot save {path}: the name must end in {', '.join(SUFFIXES[:-1])} or {SUFFIX}")
        if kind == ".mp4" and not can_encode_video():
            raise InputError("saving an MP4 needs ffmpeg; get it with: pip install imageio-ffmpeg")
        if size and kind == ".gif" and size[0] * size[1] > _GIF_PIXELS:
            raise InputError("a GIF can have at most 1920x1200 pixels; choose a smaller --size, or save an MP4")

    @property
    def kind(self) -> str:
        return self.path.suffix.lower()

    def save(self, snapshots: Sequence[Snapshot], progress: Progress | None = None) -> Path:
        """Write the file.

        A film plays the bout of each snapshot in turn, and a PNG or a recording is of the last one.
        """
        last = snapshots[-1]
        theme.use(self.theme)
        if self.kind == SUFFIX:
            if not last.playbacks[0].recording:
                raise InputError("this task has no arena, so there is no bout to record; save a .png, .gif or .mp4")
            write_atomically(self.path, encode(last.playbacks[0].recording))
        elif self.kind == ".png":
            pygame.image.save(next(self._images([last])), buffer := io.BytesIO(), "png")
            write_atomically(self.path, buffer.getvalue())
        else:
            frames = [frame for snapshot in snapshots for frame in self._frames(snapshot, len(snapshots))]
            images, rate = self._images(frames, progress), _RATES[self.kind]
            if self.kind == ".mp4":
                write_mp4(self.path, images, self._pixels(last), rate)
            else:
                samples = self._images(frames[:: max(1, len(frames) // _PALETTE_SAMPLES)])
                write_atomically(self.path, encode_gif(images, samples, rate))
        return self.path

    def _frames(self, snapshot: Snapshot, parts: int) -> list[Snapshot]:
        """A snapshot for each frame of a bout, which is one of the `parts` bouts in the film."""
        rate, length, recording = _RATES[self.kind], snapshot.length, snapshot.playbacks[0].recording
        speed = self.speed or (comfortable_speed(recording.scenario, 3.5 if parts == 1 else 1.6) if recording else 2)
        count = math.ceil(rate * min(length / (speed * TICKS_A_SECOND), _LONGEST[self.kind] / parts))
        moving = [replace(snapshot, time=length * frame / count) for frame in range(count)]
        return moving + [replace(snapshot, time=length)] * round(rate * HOLD_SECONDS)

    def _images(self, frames: Sequence[Snapshot], progress: Progress | None = None) -> Iterator[pygame.Surface]:
        """Yield the image of each frame. It is always the same surface, so use it before asking for the next."""
        surface, painter = pygame.Surface(self._pixels(frames[0]), depth=32), Painter(self.view)
        for at, snapshot in enumerate(frames):
            if at == 0 or snapshot is not frames[at - 1]:
                draw_titled_frame(surface, painter, snapshot)
            if progress:
                progress(at / len(frames))
            yield surface

    def _pixels(self, snapshot: Snapshot) -> tuple[int, int]:
        width, height = (1280, 800) if self.view.panels else (720 * len(snapshot.playbacks), 800)
        width, height = self.size or ((width * 3 // 4, height * 3 // 4) if self.kind == ".gif" else (width, height))
        # H.264 takes even sizes only.
        return (width // 2 * 2, height // 2 * 2) if self.kind == ".mp4" else (width, height)
