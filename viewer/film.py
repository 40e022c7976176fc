"""Saving what is on show as a picture, a film or a recording. None of it needs a display."""

import importlib.util
import io
import math
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pygame

from ..lab import InputError
from ..lab.files import PathLike, unused_path, write_whole
from ..neat.compiling import Array
from ..simulator.recording_file import SUFFIX, encode
from .drawing.look import Look
from .drawing.painter import Painter
from .drawing.poster import draw_poster
from .gif import encode_gif
from .model.picture import Picture
from .model.playhead import HOLD_SECONDS, TICKS_A_SECOND, easy_speed

SUFFIXES = (".png", ".gif", ".mp4", SUFFIX)
_RATES = {".gif": 20, ".mp4": 30}
_LONGEST = {".gif": 20, ".mp4": 120}
"""Seconds of play. Longer bouts are speeded up."""
_GIF_PIXELS = 1920 * 1200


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
        film = cls(unused_path(path, overwrite), Look(panels=panels), size, speed)
        if film.kind not in SUFFIXES:
            raise InputError(f"cannot save {path}: the name must end in {', '.join(SUFFIXES[:-1])} or {SUFFIX}")
        if film.kind == ".mp4" and not can_encode_video():
            raise InputError("saving an MP4 needs ffmpeg; get it with: pip install imageio-ffmpeg")
        if size and film.kind == ".gif" and size[0] * size[1] > _GIF_PIXELS:
            raise InputError("a GIF may have as many pixels as 1920x1200; save an MP4 for more")
        return film

    @property
    def kind(self) -> str:
        return self.path.suffix.lower()

    def save(self, pictures: Sequence[Picture]) -> Path:
        """A film plays each picture's bout in turn. A PNG or a recording is of the last."""
        last = pictures[-1]
        if self.kind == SUFFIX:
            if not last.shows[0].recording:
                raise InputError("XOR has no bout to record; save a .png, .gif or .mp4")
            content = encode(last.shows[0].recording)
        elif self.kind == ".png":
            pygame.image.save(next(self._images([last])), buffer := io.BytesIO(), "png")
            content = buffer.getvalue()
        else:
            frames = [frame for picture in pictures for frame in self._frames(picture, len(pictures))]
            content = self._gif(frames) if self.kind == ".gif" else self._mp4(frames)
        write_whole(self.path, content)
        return self.path

    def _frames(self, picture: Picture, parts: int) -> list[Picture]:
        rate, length, recording = _RATES[self.kind], picture.length, picture.shows[0].recording
        speed = self.speed or (easy_speed(recording.scenario, 3.5 if parts == 1 else 1.6) if recording else 2)
        count = math.ceil(rate * min(length / (speed * TICKS_A_SECOND), _LONGEST[self.kind] / parts))
        times = [length * frame / count for frame in range(count)] + [length] * round(rate * HOLD_SECONDS)
        return [replace(picture, time=time) for time in times]

    def _images(self, frames: Sequence[Picture]) -> Iterator[pygame.Surface]:
        """One surface, drawn anew for each frame."""
        surface, painter = pygame.Surface(self._pixels(frames[0]), depth=32), Painter(self.look)
        for picture in frames:
            draw_poster(surface, painter, picture)
            yield surface

    def _pixels(self, picture: Picture) -> tuple[int, int]:
        width, height = (1280, 800) if self.look.panels else (720 * len(picture.shows), 800)
        width, height = self.size or ((width * 3 // 4, height * 3 // 4) if self.kind == ".gif" else (width, height))
        # H.264 takes even sizes only.
        return (width // 2 * 2, height // 2 * 2) if self.kind == ".mp4" else (width, height)

    def _gif(self, frames: Sequence[Picture]) -> bytes:
        def colours(frames: Sequence[Picture]) -> Iterator[Array]:
            return (pygame.surfarray.pixels2d(image).T & 0xFFFFFF for image in self._images(frames))

        return encode_gif(colours(frames), list(colours(frames[:: max(1, len(frames) // 6)])), _RATES[".gif"])

    def _mp4(self, frames: Sequence[Picture]) -> bytes:
        import imageio_ffmpeg

        with tempfile.TemporaryDirectory() as folder:
            draft = Path(folder) / "film.mp4"
            writer = imageio_ffmpeg.write_frames(
                draft,
                self._pixels(frames[0]),
                fps=_RATES[".mp4"],
                quality=7,
                macro_block_size=2,
                output_params=["-preset", "veryfast"],
            )
            writer.send(None)
            for image in self._images(frames):
                writer.send(pygame.image.tobytes(image, "RGB"))
            writer.close()
            return draft.read_bytes()


def can_encode_video() -> bool:
    return importlib.util.find_spec("imageio_ffmpeg") is not None
