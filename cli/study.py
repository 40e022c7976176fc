"""The commands `study` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import lab
from ..lab.io.paths import shortened
from .options import Force, Json, Overrides, Workers
from .output import command_line, compilation_announced, print_json, print_table, resume_command_shown


def study(
    source: Annotated[
        str,
        typer.Argument(metavar="STUDY", help="A built-in study such as paper, a YAML file, or a study's folder."),
    ],
    overrides: Overrides = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many seeds each arm gets, counting those that are done.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The study's folder. The default is studies/NAME.")
    ] = None,
    workers: Workers = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on a cluster, through the Dask scheduler at this address."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare settings over many seeds.

    A study evolves each group of settings (an arm) once for each seed, and writes a report that compares the arms. Run
    it again to continue where it stopped, or to add seeds.

    Example: neatarena study pruning --seeds 10
    """
    from .study_progress import study_progress

    show = _print_figures if as_json else _print_summary
    try:
        with resume_command_shown("study"), compilation_announced(), study_progress() as observer:
            summary = lab.study(
                source, overrides or (), seeds=seeds, out=out, workers=workers, cluster=cluster, observer=observer
            )
    except lab.StudyInterrupted as interruption:
        show(interruption.summary)
        raise typer.Exit(130) from None
    show(summary)
    raise typer.Exit(1 if summary.failed else 0)


def report(
    folder: Annotated[Path, typer.Argument(metavar="RUN|STUDY_DIR", help="The folder of a run or of a study.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page to write. The default is report.html in that folder.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a web page about a run or a study.

    Example: neatarena report runs/maze-1
    """
    with compilation_announced():
        result = lab.report(folder, out, overwrite=force)
    if as_json:
        return print_json(_contents(result))
    _print_findings(result)
    print_table({"Report": str(result.page), "Figures and data": str(result.files)})


def _contents(result: "lab.Report") -> dict[str, object]:
    return {"report": str(shortened(result.page)), "findings": result.findings, "comparisons": result.comparisons}


def _print_figures(summary: "lab.StudySummary") -> None:
    figures = {name: getattr(summary, name) for name in ("runs", "finished", "failed", "seconds")}
    contents = _contents(summary.report) if summary.report else {"report": None}
    print_json(figures | {"study": str(shortened(summary.folder))} | contents)


def _print_summary(summary: "lab.StudySummary") -> None:
    failed = f", {summary.failed:,} failed" if summary.failed else ""
    rows = {
        "Runs": f"{summary.finished:,} of {summary.runs:,} finished{failed} ({summary.seconds:.1f} s)",
        "Data": str(shortened(summary.data)),
    }
    if summary.report:
        _print_findings(summary.report)
        rows["Report"] = str(shortened(summary.report.page))
    if summary.failed or not summary.report:
        rows["Go on"] = command_line("study", shortened(summary.folder))
    print_table(rows)


def _print_findings(result: "lab.Report") -> None:
    for heading, sentences in result.findings.items():
        if sentences:
            typer.secho(heading, bold=True)
            typer.echo("".join(f"  {sentence}\n" for sentence in sentences))
