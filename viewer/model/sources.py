"""Opening what the user named: a champion, a scripted driver, a run or a recording."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...lab import Config, InputError, catalogue, load_config, matchup
from ...lab.io.files import STORE_FILE, read_bytes
from ...lab.runs.lookup import ChampionLike
from ...simulator import Scenario
from ...simulator.recordings.file import MAX_BYTES, SUFFIX, decode
from ...simulator.recordings.recording import Recording
from .bout_spec import BoutSpec, side_by_side
from .brain_state import brain_states
from .playback import Playback, Playbacks
from .race import SUBFOLDERS, is_race
from .run_monitor import NO_OPTIONS, MatchOptions, RunMonitor

_PREPARING_SECONDS = 0.04


class Opened(NamedTuple):
    """What a new session starts with. `monitor` is given if the source belongs to a run."""

    title: str
    playbacks: Playbacks
    monitor: RunMonitor | None = None
    rival: RunMonitor | None = None
    """The second run of a race."""


def is_run(name: object) -> bool:
    return (Path(str(name)) / STORE_FILE).is_file()


def read_recording(path: Path) -> Recording:
    content = read_bytes(path, MAX_BYTES)
    try:
        return decode(content)
    except ValueError as error:
        raise InputError(f"{path} {error}") from None


def open_run(folder: Path) -> Opened:
    """Open a run or a race without a bout, since it may have no generation yet."""
    if is_race(folder):
        return Opened(folder.resolve().name, (), *(RunMonitor(folder / side) for side in SUBFOLDERS))
    return Opened(folder.resolve().name, (), RunMonitor(folder))


def open_replay(
    source: ChampionLike,
    options: MatchOptions = NO_OPTIONS,
    trial: int | None = None,
    beside: ChampionLike | None = None,
) -> Opened:
    """Open a recording, or one trial of a champion or a scripted driver. The arguments are those of `replay`."""
    path = Path(str(source))
    if is_race(path):
        raise InputError(f"{path} is a race; open it with `neatarena watch`, or replay {path / SUBFOLDERS[0]}")
    if path.suffix.lower() == SUFFIX:
        if options != NO_OPTIONS or trial or beside:
            raise InputError(
                f"{path} is a recording of one bout; --task, --vs, --seed, --trial and --beside need a champion"
            )
        return Opened(path.stem, (Playback(None, read_recording(path)),))
    match = options.match(source)
    if trial is not None and not 0 <= trial < match.trials:
        raise InputError(f"--trial must be from 0 to {match.trials - 1:,}")
    folder = next(filter(is_run, (path, Path(str(source).rpartition("@")[0] or path))), None)
    monitor = RunMonitor(folder, options) if folder and match.player.champion and not _is_built_in(source) else None
    spec, title = monitor.champion_spec(match) if monitor else BoutSpec(match), match.player.name
    if (sides := match.task.side_names) and not beside:
        title = title.removesuffix(f":{sides[0]}")
        spec = replace(spec, match=replace(spec.match, player=replace(spec.match.player, name=sides[0])))
    spec = spec.in_typical_trial() if trial is None else replace(spec, trial=trial)
    specs = side_by_side(spec, None if beside is None else spec_beside(spec, beside))
    return Opened(title, prepared(tuple(map(Playback.of, specs))), monitor)


def prepared(playbacks: Playbacks) -> Playbacks:
    """Simulate all but the longest bouts, and load the compiled code that drawing needs.

    This can take longer than a frame, so do not call it on the window's thread.
    """
    for playback in playbacks:
        playback.record(_PREPARING_SECONDS)
        brain_states(playback, 0)
    return playbacks


def spec_beside(spec: BoutSpec, other: ChampionLike) -> BoutSpec:
    """A bout of another champion in the same task. Raises InputError if it cannot play that task."""
    return BoutSpec(matchup(other, spec.match.task))


def config_behind(playback: Playback, monitor: RunMonitor | None) -> Config:
    """The settings for a new run of what is on show. A champion's preset adds the search to its task."""
    if monitor:
        return Config.model_validate(monitor.config.as_given() | {"ancestor": None, "changes": ()})
    if not playback.spec:
        assert playback.recording
        problem = "contest" if playback.recording.sides[-1] else "solo"
        return Config.model_validate(
            playback.recording.scenario.model_dump(mode="json", include=set(Scenario.model_fields))
            | {"problem": problem}
        )
    task, champion = playback.spec.match.task, playback.spec.match.player.champion
    if champion and task == champion.task.for_testing():
        task = champion.task
    preset = champion.origin.preset if champion else None
    config = load_config(preset) if preset and preset in catalogue.presets() else None
    search = config.as_given() if config and type(config.task) is type(task) else {}
    return Config.model_validate(search | task.model_dump(mode="json"))


def _is_built_in(source: ChampionLike) -> bool:
    """Whether it is the name of a bundled champion, which is preferred to a folder of that name."""
    return str(source).lower() in catalogue.champions()
