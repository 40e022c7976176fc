"""Saving what is on show as a picture, a film or a recording. None of it needs a display."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pygame

from ..lab import InputError
from ..lab.io.files import PathLike, unused_path, write_whole
from ..simulator.recordings.file import SUFFIX, encode
from .drawing.look import Look
from .drawing.painter import Painter
from .drawing.poster import draw_poster
from .gif import encode_gif
from .model.picture import Picture
from .model.playhead import HOLD_SECONDS, TICKS_A_SECOND, easy_speed
from .mp4 import can_encode_video, write_mp4

Progress = Callable[[float], object]
"""Takes the share of a film's frames that are drawn."""

SUFFIXES = (".png", ".gif", ".mp4", SUFFIX)
_RATES = {".gif": 20, ".mp4": 30}
_LONGEST = {".gif": 20, ".mp4": 120}
"""Seconds of play. Longer bouts are speeded up."""
_GIF_PIXELS = 1920 * 1200
_PALETTE_SAMPLES = 6


@dataclass(frozen=True)
class Film:
    """A file to save, and how."""

    path: Path
    look: Look = field(default_factory=Look)
    size: tuple[int, int] | None = None
    speed: float | None = None

    @classmethod
    def checked(
        cls, path: PathLike, panels: bool, size: tuple[int, int] | None, speed: float | None, overwrite: bool
    ) -> "Film":
        """Raises InputError now, rather than after the work."""
        path = unused_path(path, overwrite)
        cls.check_format(path, size)
        return cls(path, Look(panels=panels), size, speed)

    @staticmethod
    def check_format(path: Path, size: tuple[int, int] | None) -> None:
        kind = path.suffix.lower()
        if kind not in SUFFIXES:
            raise InputError(f"cannot save {path}: the name must end in {', '.join(SUFFIXES[:-1])} or {SUFFIX}")
        if kind == ".mp4" and not can_encode_video():
            raise InputError("saving an MP4 needs ffmpeg; get it with: pip install imageio-ffmpeg")
        if size and kind == ".gif" and size[0] * size[1] > _GIF_PIXELS:
            raise InputError("a GIF may have as many pixels as 1920x1200; save an MP4 for more")

    @property
    def kind(self) -> str:
        return self.path.suffix.lower()

    def save(self, pictures: Sequence[Picture], progress: Progress | None = None) -> Path:
        """A film plays each picture's bout in turn. A PNG or a recording is of the last."""
        last = pictures[-1]
        if self.kind == SUFFIX:
            if not last.shows[0].recording:
                raise InputError("XOR has no bout to record; save a .png, .gif or .mp4")
            write_whole(self.path, encode(last.shows[0].recording))
        elif self.kind == ".png":
            pygame.image.save(next(self._images([last])), buffer := io.BytesIO(), "png")
            write_whole(self.path, buffer.getvalue())
        else:
            frames = [frame for picture in pictures for frame in self._frames(picture, len(pictures))]
            images, rate = self._images(frames, progress), _RATES[self.kind]
            if self.kind == ".mp4":
                write_mp4(self.path, images, self._pixels(last), rate)
            else:
                samples = self._images(frames[:: max(1, len(frames) // _PALETTE_SAMPLES)])
                write_whole(self.path, encode_gif(images, samples, rate))
        return self.path

    def _frames(self, picture: Picture, parts: int) -> list[Picture]:
        rate, length, recording = _RATES[self.kind], picture.length, picture.shows[0].recording
        speed = self.speed or (easy_speed(recording.scenario, 3.5 if parts == 1 else 1.6) if recording else 2)
        count = math.ceil(rate * min(length / (speed * TICKS_A_SECOND), _LONGEST[self.kind] / parts))
        moving = [replace(picture, time=length * frame / count) for frame in range(count)]
        return moving + [replace(picture, time=length)] * round(rate * HOLD_SECONDS)

    def _images(self, frames: Sequence[Picture], progress: Progress | None = None) -> Iterator[pygame.Surface]:
        """One surface, drawn anew for each frame that differs from the one before."""
        surface, painter = pygame.Surface(self._pixels(frames[0]), depth=32), Painter(self.look)
        for at, picture in enumerate(frames):
            if at == 0 or picture is not frames[at - 1]:
                draw_poster(surface, painter, picture)
            if progress:
                progress(at / len(frames))
            yield surface

    def _pixels(self, picture: Picture) -> tuple[int, int]:
        width, height = (1280, 800) if self.look.panels else (720 * len(picture.shows), 800)
        width, height = self.size or ((width * 3 // 4, height * 3 // 4) if self.kind == ".gif" else (width, height))
        # H.264 takes even sizes only.
        return (width // 2 * 2, height // 2 * 2) if self.kind == ".mp4" else (width, height)
