"""The functions behind `neatarena`, `neatarena watch` and `neatarena replay`.

Each returns the lines to print, such as the names of the files that were saved. A window starts other processes, which
import the calling script again, so a script must call these under `if __name__ == "__main__":`.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ..lab import InputError, Run, catalogue, load_config
from ..lab.config.load import Overrides
from ..lab.io.files import PathLike
from ..lab.io.folder import new_folder
from ..lab.io.paths import shortened
from ..lab.runs.lookup import ChampionLike
from ..lab.runs.run import Observer
from ..simulator.recordings.file import SUFFIX
from .export.highlights import evolved, highlights, race_highlights, raced
from .export.media_file import MediaFile, Progress
from .model.editing.surgery import mean_fitness
from .model.playhead import SPEEDS
from .model.race import is_race, ready_to_race
from .model.run_monitor import MatchOptions
from .model.snapshot import Snapshot
from .model.sources import Opened, is_run, open_replay, open_run
from .window.app import App
from .window.display import has_display

Size = tuple[int, int]
GIF_NAME = "evolution.gif"
_SMALLEST, _LARGEST = (320, 200), (3840, 2400)


def gallery(size: Size | None = None, workers: int | None = None, projector: bool = False) -> list[str]:
    """Open a window in which to choose a task, a run or a champion.

    `size` is its width and height in pixels. `projector` gives it a light theme and large text.
    """
    _check(size)
    with App(size, workers, projector=projector) as app:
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
    race: Overrides = (),
    projector: bool = False,
) -> list[str]:
    """Evolve a task in a window, or follow a run. `source` is a preset's name, a config file or a run's folder.

    With `save`, or for a task when there is no display, no window opens and a film of a few generations is saved.
    `observer` is then called after each generation, as in `lab.evolve`. With `race`, a second run on the same seed
    evolves beside the first, and differs from it by these overrides.
    """
    _check(size)
    if Path(source).suffix.lower() in (".json", SUFFIX):
        raise InputError(f"{source} is not a task or a run; `neatarena replay` shows champions and recordings")
    media = MediaFile.checked(save, panels, size, None, overwrite, projector) if save else None
    if (is_run(source) or is_race(source)) and str(source).lower() not in catalogue.presets():
        if overrides or race or any(option is not None for option in (seed, generations, out)):
            raise InputError(
                f"{source} is a run, so it already has its settings; use `neatarena resume` to change them"
            )
        if media:
            title, _, monitor, rival = open_run(Path(source))
            assert monitor
            return [f"Saved {media.save(race_highlights(title, monitor, rival) if rival else highlights(monitor))}"]
        with App(size, workers, panels, projector) as app:
            app.open(partial(open_run, Path(source)))
            app.run("add --save FILE.gif to get a film of the run")
        return app.jobs.saved

    config = load_config(source, overrides)
    if race:
        given = {key: value for key, value in {"seed": seed, "generations": generations}.items() if value is not None}
        config, title = load_config(config, given), Path(source).stem.lower()
        contenders = ready_to_race(config, load_config(config, race))
        if media:
            folder = new_folder(out, f"{title}-race")
            path = media.save(race_highlights(f"{title} race", *raced(contenders, folder, workers, observer)))
            return [f"The race is saved in {shortened(folder)}", f"Saved {path}"]
        if not has_display():
            raise InputError("there is no display for a window; add --save FILE.gif to get a film of the race")
        with App(size, workers, panels, projector) as app:
            app.race(title, contenders, Path(out) if out else None)
            app.run()
        return app.jobs.saved

    create = partial(Run.create, source, overrides, seed=seed, generations=generations, out=out)
    if media or not has_display():
        if not media:
            MediaFile.check_format(Path(GIF_NAME), size)
        monitor = evolved(create(workers=workers), observer)
        film = media or MediaFile.checked(shortened(monitor.folder) / GIF_NAME, panels, size, None, True, projector)
        path = film.save(highlights(monitor))
        return [
            f"The run is saved in {shortened(monitor.folder)}",
            f"Saved {path}" + ("" if media else ", since there is no display"),
        ]
    with App(size, workers, panels, projector) as app:
        app.evolve(Path(source).stem, create)
        app.run()
    return app.jobs.saved


def replay(
    source: ChampionLike,
    *,
    task: str | None = None,
    vs: ChampionLike | None = None,
    seed: int | None = None,
    trial: int | None = None,
    beside: ChampionLike | None = None,
    save: PathLike | None = None,
    panels: bool = True,
    size: Size | None = None,
    speed: float | None = None,
    tick: int | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
    projector: bool = False,
) -> list[str]:
    """Show a champion, a scripted driver or a recording.

    A champion plays the bouts that gave it its stored score, and `trial` picks one of them, counted from 0. By
    default it is a typical one. With `save`, no window opens and that file is written. A PNG shows the moment `tick`,
    by default the last one. While a film is drawn, `progress` is called with the share that is done, from 0 to 1.
    """
    _check(size, speed)
    other_bodies: list[str] = []

    def opener() -> Opened:
        opened = open_replay(source, MatchOptions(task, vs, seed), trial, beside)
        other_bodies.extend(Snapshot(opened.title, opened.playbacks).other_bodies)
        return opened

    if save:
        media = MediaFile.checked(save, panels, size, speed, overwrite, projector)
        title, playbacks, monitor, _ = opener()
        snapshot = Snapshot(title, playbacks, history=monitor.history if monitor else None).frozen()
        if len(playbacks) == 2:
            snapshot = replace(snapshot, scores=tuple(mean_fitness(each.spec.match) for each in playbacks if each.spec))
        if tick is not None and not 0 <= tick <= snapshot.length:
            raise InputError(f"--tick must be from 0 to {snapshot.length:,}, which is the last tick")
        path = media.save([replace(snapshot, time=snapshot.length if tick is None else tick)], progress)
        return [*other_bodies, f"Saved {path}"]
    with App(size, panels=panels, projector=projector) as app:
        app.open(opener, speed, tick)
        app.run("add --save FILE to get a .png, .gif or .mp4")
    return other_bodies + app.jobs.saved


def _check(size: Size | None, speed: float | None = None) -> None:
    if size and not all(least <= side <= most for least, side, most in zip(_SMALLEST, size, _LARGEST, strict=True)):
        raise InputError("--size must be from {}x{} to {}x{}".format(*_SMALLEST, *_LARGEST))
    if speed is not None and not SPEEDS[0] <= speed <= SPEEDS[-1]:
        raise InputError(f"--speed must be from {SPEEDS[0]:g} to {SPEEDS[-1]:g}")
