"""Encoding an MP4."""

import errno
import importlib.util
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pygame import Surface

from ..lab.files import drafted


def can_encode_video() -> bool:
    return importlib.util.find_spec("imageio_ffmpeg") is not None


def write_mp4(path: Path, images: Iterable[Surface], size: tuple[int, int], rate: int) -> None:
    """The images have 32 bits a pixel. imageio's own writer would not notice that ffmpeg failed, as on a full disk."""
    from imageio_ffmpeg import get_ffmpeg_exe

    source = f"-f rawvideo -pix_fmt rgb32 -s {size[0]}x{size[1]} -r {rate} -i -"
    target = "-c:v libx264 -preset veryfast -crf 18 -pix_fmt yuv420p -movflags +faststart -f mp4"
    with drafted(path) as draft:
        command = [get_ffmpeg_exe(), "-v", "error", *source.split(), *target.split(), f"file:{draft}"]
        # In a session of its own, since Ctrl-C closes a window but lets its saves finish.
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as ffmpeg:
            assert ffmpeg.stdin
            with suppress(OSError):  # it has stopped, and says why below
                for image in images:
                    ffmpeg.stdin.write(image.get_buffer())
            complaints = ffmpeg.communicate()[1].decode(errors="replace").strip()
        if ffmpeg.returncode or complaints:
            cause = complaints.rpartition(": ")[2] or f"ffmpeg stopped with status {ffmpeg.returncode}"
            raise OSError(errno.EIO, cause)
