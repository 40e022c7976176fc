"""Checks the installation before pygame is imported, since a broken one would fail with a confusing error."""

import os
import sys
from importlib.metadata import distributions

from ..lab.errors import InputError

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# Without this, Windows stretches a small picture over a HiDPI screen.
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")

if any(distributions(name="pygame")):
    pip = f'"{sys.executable}" -m pip' if " " in sys.executable else f"{sys.executable} -m pip"
    raise InputError(
        "plain pygame is installed, and it overwrites the files of pygame-ce, which the viewer needs. To repair that:\n"
        f"  {pip} uninstall -y pygame pygame-ce\n  {pip} install pygame-ce"
    )
