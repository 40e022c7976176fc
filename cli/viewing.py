"""Commands that open the window, or save what it would show."""

import re
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from .. import lab
from ..lab.errors import InputError
from ..lab.io.files import shortened
from .options import Force, Opponent, OtherTask, Overrides, Seed, Workers
from .output import command_line, compilation_announced, progress_bar, way_back_shown

Save = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Open no window, and save a .png, .gif, .mp4 or .bout recording.")
]
Panels = Annotated[bool, typer.Option("--panels/--no-panels", help="Show the brains and charts, or the arena alone.")]
Size = Annotated[str | None, typer.Option(metavar="WxH", help="Pixels of the window or the file, as in 1280x800.")]


def watch(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[TASK|RUN]", help="A preset, a YAML file or a run folder; with none, the gallery."),
    ] = None,
    overrides: Overrides = None,
    seed: Seed = None,
    generations: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after this many.")] = None,
    workers: Workers = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder; by default under runs/.")] = None,
    save: Save = None,
    panels: Panels = True,
    size: Size = None,
    force: Force = False,
) -> None:
    """Evolve in a window, or follow a run.

    With no display, a task is evolved and a GIF of it is saved in its run folder.
    """
    from .. import viewer
    from .progress import Progress

    if source is None:
        if any(option is not None for option in (seed, generations, out, save)):
            raise InputError("name a task or a run, as in `neatarena watch light-seeking`")
        return _say(viewer.gallery(_pixels(size), workers))
    try:
        with way_back_shown("resume"), compilation_announced(), Progress() as progress:
            saved = viewer.watch(
                source,
                overrides or (),
                seed=seed,
                generations=generations,
                workers=workers,
                out=out,
                save=save,
                panels=panels,
                size=_pixels(size),
                overwrite=force,
                observer=progress,
            )
    except lab.Interrupted as stop:
        typer.echo(f"Interrupted, and saved. To go on: {command_line('resume', shortened(stop.summary.folder))}")
        raise typer.Exit(130) from None
    _say(saved)


def replay(
    source: Annotated[
        str,
        typer.Argument(
            metavar="CHAMPION|RECORDING", help="A champion, a run, RUN@GENERATION, a script or a .bout file."
        ),
    ],
    task: OtherTask = None,
    vs: Opponent = None,
    seed: Seed = None,
    trial: Annotated[int, typer.Option(min=0, metavar="N", help="Which of the scored bouts, counted from 0.")] = 0,
    beside: Annotated[str | None, typer.Option(metavar="CHAMPION", help="Show another on the same layout.")] = None,
    save: Save = None,
    panels: Panels = True,
    size: Size = None,
    speed: Annotated[float | None, typer.Option(metavar="X", help="0.25 to 50; 1 is ten ticks a second.")] = None,
    tick: Annotated[int | None, typer.Option(min=0, metavar="N", help="The tick to pause on, or for a PNG.")] = None,
    force: Force = False,
) -> None:
    """Watch a champion or a recording, and experiment on it.

    With no options, this is the first bout behind the champion's stored fitness.
    """
    from .. import viewer

    with compilation_announced(), progress_bar("Saving") if save else nullcontext() as progress:
        saved = viewer.replay(
            source,
            task=task,
            vs=vs,
            seed=seed,
            trial=trial,
            beside=beside,
            save=save,
            panels=panels,
            size=_pixels(size),
            speed=speed,
            tick=tick,
            overwrite=force,
            progress=progress,
        )
    _say(saved)


def gallery_or(usage: str) -> None:
    """What a bare `neatarena` does."""
    from .. import viewer

    _say(viewer.gallery() if viewer.has_display() else [usage])


def _pixels(size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,9})[x×]([0-9]{1,9})", size.lower())):
        raise InputError(f"--size {size} is not a width and a height in pixels, as in 1280x800")
    return int(match[1]), int(match[2])


def _say(lines: list[str]) -> None:
    for line in lines:
        typer.echo(line)
