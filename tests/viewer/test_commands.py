import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from neatarena import lab

COMMAND = [sys.executable, "-m", "neatarena.cli"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def test_with_no_display_watch_evolves_and_saves_a_gif(command, configs):
    options = "--generations", 2, "--workers", 1, "--size", "320x200", "--projector"
    result = command("watch", configs / "solo.yaml", *options)
    film = Path("runs/solo-1/evolution.gif")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, f"Saved {film}, since there is no display")
    with Image.open(film) as image:
        assert image.n_frames > 5
        assert image.convert("L").getpixel((0, 0)) > 200  # the projector's light theme


def test_a_damaged_recording_gets_one_line(command):
    Path("broken.bout").write_bytes(b"PK nonsense")
    result = command("replay", "broken.bout", "--save", "a.png")
    assert result.returncode == 2
    assert result.stderr == "error: broken.bout is not a recording, or is damaged: File is not a zip file\n"


def test_plain_pygame_gets_the_command_that_repairs_it(command, seeker):
    (found := Path("site/pygame-2.6.1.dist-info")).mkdir(parents=True)
    (found / "METADATA").write_text("Name: pygame\nVersion: 2.6.1\n")
    result = command("replay", seeker, env={"PYTHONPATH": f"site{os.pathsep}{os.getenv('PYTHONPATH', '')}"})
    assert result.returncode == 2
    assert "pip uninstall -y pygame pygame-ce" in result.stderr


def test_a_real_window_evolves_takes_the_mouse_and_keys_and_leaves_nothing_running(desktop, configs):
    def xdotool(*words):
        return subprocess.run(["xdotool", *map(str, words)], env=desktop, capture_output=True, text=True).stdout

    words = ["watch", configs / "solo.yaml", "--generations", "100000", "--size", "1280x800"]
    # Every process that it starts inherits this pipe, so the pipe ends only when all of them have.
    program = subprocess.Popen([*COMMAND, *words], env=desktop, stdout=subprocess.PIPE, text=True)
    try:
        window = wait_for(lambda: xdotool("search", "--onlyvisible", "--pid", program.pid).split())[0]
        xdotool("windowfocus", "--sync", window, "mousemove", "--window", window, 385, 387)
        wait_for(lambda: xdotool("key", "ctrl+a") or Path("solo-arena-1.yaml").exists())
        xdotool("key", "2", "sleep", 0.3, "click", 1, "sleep", 0.3)
        wait_for(lambda: xdotool("key", "ctrl+a", "sleep", 0.3) or lights_in_the_middle())
        xdotool("key", "ctrl+q")
        said, _ = program.communicate(timeout=120)
    finally:
        program.kill()
    assert program.returncode == 0
    assert "The run is saved in runs/solo-1" in said and "Saved runs/solo-1.bout" in said
    assert Path("runs/solo-1/champion.json").exists()


def lights_in_the_middle():
    arenas = (lab.load_config("light-seeking", [f"arena={path}"]).arena for path in Path().glob("*.yaml"))
    return [
        light for arena in arenas for light in arena.lights.positions if light == pytest.approx((3.5, 3.5), abs=0.1)
    ]
