"""Paths as they are shown to the user. Importing this loads nothing heavy, so `--help` stays quick."""

from pathlib import Path


def shortened(path: Path) -> Path:
    """A path within the working folder loses that prefix."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
