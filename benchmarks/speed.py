"""Every table under "Speed" in docs/performance.md, with each peer timed beside us in the same run.

Usage: python benchmarks/speed.py [PART ...], with the names in PARTS; by default all.
It needs `pip install genoxide`, an idle machine with two cores, and a display for `frames` and `windows`.
To time Kheperax beside `vector`, run speed_plugins.py.
"""

import sys
import tempfile
from pathlib import Path

import speed_commands
import speed_core
import speed_plugins
import speed_robots
import speed_viewer
import speed_worlds
from measuring import neatarena

PARTS = {
    "robots": speed_robots.presets,
    "sizes": speed_robots.sizes,
    "same-tasks": speed_robots.same_tasks,
    "worlds": speed_worlds.worlds,
    "plugins": speed_plugins.plugins,
    "vector": speed_plugins.vector,
    "steps": speed_plugins.steps,
    "core": speed_core.core,
    "populations": speed_core.populations,
    "start": speed_commands.start,
    "scale": speed_commands.scale,
    "tools": speed_commands.tools,
    "saves": speed_viewer.saves,
    "frames": speed_viewer.frames,
    "windows": speed_viewer.windows,
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        neatarena(Path(scratch), "evolve", "light-seeking", "generations=1")  # so that no row pays for compiling
        for name in sys.argv[1:] or PARTS:
            PARTS[name](Path(scratch))
