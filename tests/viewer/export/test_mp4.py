import subprocess
import sys

import imageio_ffmpeg
import numpy as np
import pygame
import pytest

from neatarena.viewer.export import mp4


@pytest.mark.parametrize("colour", [(255, 0, 0), (0, 255, 0), (0, 114, 178), (255, 255, 255), (20, 22, 28)])
def test_colours_are_converted_and_tagged_as_bt709(tmp_path, colour):
    image, path = pygame.Surface((32, 32), depth=32), tmp_path / "film.mp4"
    image.fill(colour)
    mp4.write_mp4(path, [image], (32, 32), 30)
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, "-f", "rawvideo", "-"]
    decoded = subprocess.run(command, capture_output=True, check=True)
    assert b"yuv420p(tv, bt709, progressive)" in decoded.stderr

    red, green, blue = np.array(colour) / 255
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    expected = 16 + 219 * luma, 128 + 224 * (blue - luma) / 1.8556, 128 + 224 * (red - luma) / 1.5748
    planes = np.split(np.frombuffer(decoded.stdout, np.uint8), [32 * 32, 32 * 32 + 16 * 16])
    assert [plane.mean() for plane in planes] == pytest.approx(expected, abs=1.5)


def test_on_windows_the_encoder_is_out_of_reach_of_ctrl_c(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
        windows.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
        options = mp4._own_group()
    assert options == {"creationflags": 0x8000200}
