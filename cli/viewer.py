"""The commands `watch` and `replay`, which open the window or save what it would show."""

import re
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from .. import lab
from ..lab.errors import InputError
from ..lab.io.paths import shortened
from .options import Force, Generations, Opponent, OtherTask, Overrides, RunFolder, Seed
from .output import command_line, compilation_announced, progress_bar, resume_command_shown

Save = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Open no window, and save a picture (.png), a film (.gif or .mp4) or a recording (.bout)."
    ),
]
Panels = Annotated[bool, typer.Option("--panels/--no-panels", help="Show the brains and charts, or the arena alone.")]
Size = Annotated[str | None, typer.Option(metavar="WxH", help="The width and height in pixels, as in 1280x800.")]
Projector = Annotated[bool, typer.Option("--projector", help="Use a light theme, and in a window also large text.")]


def watch(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[TASK|RUN]",
            help="A preset, a YAML config file or a run's folder. Leave it out to open the gallery.",
        ),
    ] = None,
    overrides: Overrides = None,
    seed: Seed = None,
    generations: Generations = None,
    workers: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=256,
            metavar="N",
            help="How many processor cores to evolve on. By default, a window leaves one free.",
        ),
    ] = None,
    race: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE", help="Evolve a second run beside it, on the same seed but with this setting."
        ),
    ] = None,
    out: RunFolder = None,
    save: Save = None,
    panels: Panels = True,
    size: Size = None,
    projector: Projector = False,
    force: Force = False,
) -> None:
    """Evolve in a window, or follow a run.

    If there is no display, the task is evolved without a window, and a GIF is saved in the run's folder.

    Example: neatarena watch light-seeking
    """
    from .. import viewer
    from .run_progress import Progress

    if source is None:
        if any(option is not None for option in (seed, generations, out, save, race or None)):
            raise InputError("name a task or a run, as in `neatarena watch light-seeking`")
        return _say(viewer.gallery(_pixels(size), workers, projector))
    try:
        with resume_command_shown("resume"), compilation_announced(), Progress() as progress:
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
                race=race or (),
                projector=projector,
            )
    except lab.Interrupted as stop:
        typer.echo(f"Interrupted, and saved. To go on: {command_line('resume', shortened(stop.summary.folder))}")
        raise typer.Exit(130) from None
    _say(saved)


def replay(
    source: Annotated[
        str,
        typer.Argument(
            metavar="CHAMPION|RECORDING",
            help="A champion, a run's folder, RUN@GENERATION, a scripted driver or a .bout recording.",
        ),
    ],
    task: OtherTask = None,
    vs: Opponent = None,
    seed: Seed = None,
    trial: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Which trial to show, counted from 0. By default, a typical one."),
    ] = None,
    beside: Annotated[
        str | None, typer.Option(metavar="CHAMPION", help="Show a second champion beside it, in the same trial.")
    ] = None,
    save: Save = None,
    panels: Panels = True,
    size: Size = None,
    projector: Projector = False,
    speed: Annotated[
        float | None,
        typer.Option(metavar="X", help="The playback speed, from 0.25 to 50. A speed of 1 plays ten ticks a second."),
    ] = None,
    tick: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Pause on this tick, or show it in a saved PNG.")
    ] = None,
    force: Force = False,
) -> None:
    """Watch a champion or a recording.

    With no options, this shows the first of the bouts that gave the champion its stored fitness. In the window you can
    move the lights, cut links in the brain, or drive a robot yourself.

    Example: neatarena replay duel --vs hunter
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
            projector=projector,
        )
    _say(saved)


def gallery_or(usage: str) -> None:
    """Open the gallery, or print `usage` if there is no display. This is what `neatarena` does with no command."""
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
