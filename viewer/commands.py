"""What `neatarena`, `neatarena watch` and `neatarena replay` do. Each returns the lines for the user to read.

A window starts processes with spawn, so a script must call these under `if __name__ == "__main__":`.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ..lab import InputError, Run, catalogue, load_config
from ..lab.config.load import Overrides
from ..lab.io.files import PathLike, shortened
from ..lab.runs.lookup import ChampionLike
from ..lab.runs.run import Observer
from ..simulator.recordings.file import SUFFIX
from .drawing.look import Look
from .film import Film, Progress
from .highlights import evolved, highlights
from .model.feed import Feed, Terms
from .model.opening import Opened, is_run, open_replay, open_run
from .model.picture import Picture
from .model.playhead import SPEEDS
from .window.app import App
from .window.display import has_display

Size = tuple[int, int]
FILM_NAME = "evolution.gif"
_SMALLEST, _LARGEST = (320, 200), (3840, 2400)


def gallery(size: Size | None = None, workers: int | None = None) -> list[str]:
    """A window in which to choose a task, a run or a champion."""
    _check(size)
    with App(size, workers) as app:
        app.show_gallery()
        app.run("name a task, as in `neatarena watch light-seeking`, to get a GIF")
    return app.jobs.saved


def watch(
    source: PathLike,
    overrides: Overrides = (),
    *,
    seed: int | None = None,
    generations: int | None = None,
    workers: int | None = None,
    out: PathLike | None = None,
    save: PathLike | None = None,
    panels: bool = True,
    size: Size | None = None,
    overwrite: bool = False,
    observer: Observer | None = None,
) -> list[str]:
    """Evolve a task in a window, or follow a run.

    With `save`, or for a task with no display, this saves a film of a few generations instead. `observer` then
    follows the evolution.
    """
    _check(size)
    if Path(source).suffix.lower() in (".json", SUFFIX):
        raise InputError(f"{source} is not a task or a run; `neatarena replay` shows champions and recordings")
    film = Film.checked(save, panels, size, None, overwrite) if save else None
    if is_run(source) and str(source).lower() not in catalogue.presets():
        if overrides or any(option is not None for option in (seed, generations, out)):
            raise InputError(f"{source} is a run, which has its settings; `neatarena resume` can change them")
        if film:
            return [f"Saved {film.save(highlights(Feed(Path(source))))}"]
        with App(size, workers, panels) as app:
            app.open(partial(open_run, Path(source)))
            app.run("add --save FILE.gif to get a film of the run")
        return app.jobs.saved

    load_config(source, overrides)
    create = partial(Run.create, source, overrides, seed=seed, generations=generations, out=out)
    if film or not has_display():
        if not film:
            Film.check_format(Path(FILM_NAME), size)
        feed = evolved(create(workers=workers), observer)
        path = (film or Film(shortened(feed.folder) / FILM_NAME, Look(panels=panels), size)).save(highlights(feed))
        return [
            f"The run is saved in {shortened(feed.folder)}",
            f"Saved {path}" + ("" if film else ", since there is no display"),
        ]
    with App(size, workers, panels) as app:
        app.evolve(Path(source).stem, create)
        app.run()
    return app.jobs.saved


def replay(
    source: ChampionLike,
    *,
    task: str | None = None,
    vs: ChampionLike | None = None,
    seed: int | None = None,
    trial: int = 0,
    beside: ChampionLike | None = None,
    save: PathLike | None = None,
    panels: bool = True,
    size: Size | None = None,
    speed: float | None = None,
    tick: int | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> list[str]:
    """Show a champion, a scripted driver or a recording; by default in the first bout behind its stored score.

    With `save` there is no window. A PNG shows `tick`, by default the last, and a film tells `progress`
    what share of it is drawn.
    """
    _check(size, speed)
    other_bodies: list[str] = []

    def opener() -> Opened:
        opened = open_replay(source, Terms(task, vs, seed), trial, beside)
        other_bodies.extend(Picture(opened.title, opened.shows).other_bodies)
        return opened

    if save:
        film = Film.checked(save, panels, size, speed, overwrite)
        title, shows, feed = opener()
        picture = Picture(title, shows, history=feed.history if feed else None).frozen()
        if tick is not None and not 0 <= tick <= picture.length:
            raise InputError(f"--tick must be from 0 to {picture.length:,}, where this bout ends")
        path = film.save([replace(picture, time=picture.length if tick is None else tick)], progress)
        return [*other_bodies, f"Saved {path}"]
    with App(size, panels=panels) as app:
        app.open(opener, speed, tick)
        app.run("add --save FILE to get a .png, .gif or .mp4")
    return other_bodies + app.jobs.saved


def _check(size: Size | None, speed: float | None = None) -> None:
    if size and not all(least <= side <= most for least, side, most in zip(_SMALLEST, size, _LARGEST, strict=True)):
        raise InputError("--size must be from {}x{} to {}x{}".format(*_SMALLEST, *_LARGEST))
    if speed is not None and not SPEEDS[0] <= speed <= SPEEDS[-1]:
        raise InputError(f"--speed must be from {SPEEDS[0]:g} to {SPEEDS[-1]:g}")
