"""Opening what the user named: a champion, a scripted driver, a run or a recording."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...lab import InputError, catalogue, matchup
from ...lab.io.files import STORE_FILE, read_bytes
from ...lab.runs.lookup import ChampionLike
from ...simulator.recordings.file import MAX_BYTES, SUFFIX, decode
from ...simulator.recordings.recording import Recording
from .bout_spec import BoutSpec
from .playback import Playback, Playbacks, prepared, side_by_side
from .run_monitor import NO_OPTIONS, MatchOptions, RunMonitor


class Opened(NamedTuple):
    """What a new session starts with. `monitor` is given if the source belongs to a run."""

    title: str
    playbacks: Playbacks
    monitor: RunMonitor | None = None


def is_run(name: object) -> bool:
    return (Path(str(name)) / STORE_FILE).is_file()


def read_recording(path: Path) -> Recording:
    content = read_bytes(path, MAX_BYTES)
    try:
        return decode(content)
    except ValueError as error:
        raise InputError(f"{path} {error}") from None


def open_run(folder: Path) -> Opened:
    """Open a run without a bout, since it may have no generation yet."""
    return Opened(folder.resolve().name, (), RunMonitor(folder))


def open_replay(
    source: ChampionLike, options: MatchOptions = NO_OPTIONS, trial: int = 0, beside: ChampionLike | None = None
) -> Opened:
    """Open a recording, or one trial of a champion or a scripted driver. The arguments are those of `replay`."""
    path = Path(str(source))
    if path.suffix.lower() == SUFFIX:
        if options != NO_OPTIONS or trial or beside:
            raise InputError(
                f"{path} is a recording of one bout; --task, --vs, --seed, --trial and --beside need a champion"
            )
        return Opened(path.stem, (Playback(None, read_recording(path)),))
    match = options.match(source)
    if not 0 <= trial < match.trials:
        raise InputError(f"--trial must be from 0 to {match.trials - 1:,}")
    folder = next(filter(is_run, (path, Path(str(source).rpartition("@")[0] or path))), None)
    monitor = RunMonitor(folder, options) if folder and match.player.champion and not _is_built_in(source) else None
    spec = monitor.champion_spec(match) if monitor else BoutSpec(match)
    playbacks = side_by_side(replace(spec, trial=trial), None if beside is None else spec_beside(spec, beside))
    return Opened(match.player.name, prepared(playbacks), monitor)


def spec_beside(spec: BoutSpec, other: ChampionLike) -> BoutSpec:
    """A bout of another champion in the same task. Raises InputError if it cannot play that task."""
    return BoutSpec(matchup(other, spec.match.task))


def _is_built_in(source: ChampionLike) -> bool:
    """Whether it is the name of a bundled champion, which is preferred to a folder of that name."""
    return str(source).lower() in catalogue.champions()
