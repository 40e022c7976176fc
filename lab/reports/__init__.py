"""One self-contained HTML page for a run or a study, with its figures as SVG and its data as CSV."""

from dataclasses import dataclass
from pathlib import Path

from ..arguments import AnyPath, FitnessFunction, checked
from ..errors import InputError
from ..io.files import STORE_FILE, unused_path
from ..runs.store import Row
from ..studies import store as studies
from .page import Page

PAGE_FILE = "report.html"


@dataclass(frozen=True)
class Report:
    page: Path
    files: Path
    """The folder of its figures and data."""
    findings: dict[str, list[str]]
    """Sentences, by heading."""
    comparisons: list[Row]
    """For a study, the rows of `comparisons.csv`."""


@checked
def report(
    folder: AnyPath, out: AnyPath | None = None, overwrite: bool = False, fitness: FitnessFunction | None = None
) -> Report:
    """By default the page is the folder's own `report.html`, which is brought up to date.

    `fitness` is the function that a run was evolved with, if any.
    """
    folder = Path(folder)
    is_study = (folder / studies.FILE_NAME).is_file()
    if not (is_study or (folder / STORE_FILE).is_file()):
        raise InputError(f"{folder} is neither a run folder nor a study folder")
    if is_study and fitness:
        raise InputError(f"{folder} is a study, and studies take no fitness function")
    path = folder / PAGE_FILE if out is None else Path(out)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report is a web page, so its name must end in .html")
    files = unused_path(path, overwrite or out is None).with_name(f"{path.stem}-files")
    if files.exists() and out is not None and not overwrite:
        raise InputError(f"{files}, which would hold the figures, already exists; choose another name, or add --force")

    # matplotlib and scipy.stats each take a second to import, so each waits until a page needs it.
    page = Page(path.absolute(), files.absolute())
    if is_study:
        from .study.page import write_study_page

        findings, comparisons = write_study_page(page, folder)
    else:
        from .run.page import write_run_page

        findings, comparisons = write_run_page(page, folder, fitness), []
    return Report(path.with_name(page.path.name), files, findings, comparisons)
