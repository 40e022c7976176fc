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
    """What `report` returns: where the page was written, and what it found."""

    page: Path
    """The path of the HTML page."""
    files: Path
    """The folder beside the page that holds its figures as SVG and its data as CSV."""
    findings: dict[str, list[str]]
    """The page's conclusions as lists of sentences, under the name of the run or of each experiment of the study."""
    comparisons: list[Row]
    """For a study, the rows of `comparisons.csv` as dicts: one for each measure of each pair of arms. For a run, it is
    empty.
    """


@checked
def report(
    folder: AnyPath, out: AnyPath | None = None, overwrite: bool = False, fitness: FitnessFunction | None = None
) -> Report:
    """Write a web page with the charts and conclusions of a run or a study, and return a `Report`.

    - `folder` is a run folder or a study folder.
    - `out` is the page to write, whose name ends in `.html`. With None, the folder's own `report.html` is written or
      brought up to date.
    - `overwrite` allows an existing `out`, and its folder of figures, to be replaced.
    - `fitness` is the function that a run was evolved with, if any.

    Raises InputError if the folder holds neither a run nor a study, or if `out` exists and `overwrite` is false.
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
