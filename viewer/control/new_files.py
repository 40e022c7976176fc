"""Saving a file in the background, under a name that is not yet taken."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from ...lab.io.files import check_writable, failure_named
from .jobs import Jobs


def file_stem(title: str) -> str:
    return re.sub(r"[^\w-]+", "-", title)[:80]


def base_name(title: str) -> str:
    """A title without the number of its run or file, as the name for a new one."""
    return re.sub(r"(-(race|\d+))+$", "", file_stem(title)) or "run"


def save_in_background(
    jobs: Jobs, write: Callable[[Path], object], folder: Path, title: str, suffix: str, failed: Callable[[], object]
) -> None:
    """Call `write` with a path to write to, and tell the user where the file went or why it did not."""

    def work() -> Path:
        path = _written_under_a_new_name(write, folder, file_stem(title), suffix)
        jobs.saved.append(f"Saved {path}")
        return path.resolve()

    def report(error: Exception) -> None:
        failed()
        jobs.report_error(error, "Not saved")

    jobs.notice = None
    jobs.submit(f"save {id(work)}", work, lambda path: jobs.notify(f"Saved {path}"), report)


def _written_under_a_new_name(write: Callable[[Path], object], folder: Path, stem: str, suffix: str) -> Path:
    """Write a file as STEM-1, STEM-2 and so on.

    The name is chosen last, since another program may take one meanwhile.
    """
    check_writable(folder)
    folder.mkdir(exist_ok=True)
    with failure_named(folder.absolute()), TemporaryDirectory(prefix=".", dir=folder) as drafts:
        write(draft := Path(drafts, stem + suffix))
        names = (folder / f"{stem}-{number}{suffix}" for number in itertools.count(1))
        return draft.replace(next(filter(_created, names)))


def _created(path: Path) -> bool:
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
