"""Encoding an MP4."""

import errno
import importlib.util
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pygame import Surface

from ...lab.io.files import atomic_write

# Unless told, ffmpeg converts by BT.601, while players take an untagged film of this size for BT.709.
_BT709 = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
)


def can_encode_video() -> bool:
    return importlib.util.find_spec("imageio_ffmpeg") is not None


def write_mp4(path: Path, images: Iterable[Surface], size: tuple[int, int], rate: int) -> None:
    """Write images of 32 bits a pixel as an H.264 film with `rate` frames a second.

    This runs ffmpeg itself, because imageio's writer does not notice when ffmpeg fails, as it does on a full disk.
    """
    from imageio_ffmpeg import get_ffmpeg_exe

    source = f"-f rawvideo -pix_fmt rgb32 -s {size[0]}x{size[1]} -r {rate} -i -"
    target = f"-vf {_BT709} -c:v libx264 -preset veryfast -crf 18 -movflags +faststart -f mp4"
    with atomic_write(path) as draft:
        command = [get_ffmpeg_exe(), "-v", "error", *source.split(), *target.split(), f"file:{draft}"]
        with subprocess.Popen[bytes](command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, **_own_group()) as ffmpeg:
            assert ffmpeg.stdin
            with suppress(OSError):  # it has stopped, and says why below
                for image in images:
                    ffmpeg.stdin.write(image.get_buffer())
            complaints = ffmpeg.communicate()[1].decode(errors="replace").strip()
        if ffmpeg.returncode or complaints:
            cause = complaints.rpartition(": ")[2] or f"ffmpeg stopped with status {ffmpeg.returncode}"
            raise OSError(errno.EIO, cause)


def _own_group() -> dict[str, Any]:
    """Options for `Popen` that keep Ctrl-C from reaching ffmpeg, so that a closing window can finish its saves."""
    if sys.platform == "win32":
        # ffmpeg sets a handler of its own for console events, so it also gets a hidden console of its own.
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}
