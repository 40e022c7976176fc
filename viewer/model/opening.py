"""From the names that users give to what the window shows."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...lab import InputError, catalogue, matchup
from ...lab.io.files import STORE_FILE, read_bytes
from ...lab.runs.lookup import ChampionLike
from ...simulator.recordings.file import MAX_BYTES, SUFFIX, decode
from ...simulator.recordings.recording import Recording
from .bill import Bill
from .feed import OWN_TERMS, Feed, Terms
from .show import Show
from .theatre import Shows, prepared, side_by_side


class Opened(NamedTuple):
    title: str
    shows: Shows
    feed: Feed | None = None


def is_run(name: object) -> bool:
    return (Path(str(name)) / STORE_FILE).is_file()


def read_recording(path: Path) -> Recording:
    content = read_bytes(path, MAX_BYTES)
    try:
        return decode(content)
    except ValueError as error:
        raise InputError(f"{path} {error}") from None


def open_run(folder: Path) -> Opened:
    """With nothing on show yet, since the run may have no generation."""
    return Opened(folder.resolve().name, (), Feed(folder))


def open_replay(
    source: ChampionLike, terms: Terms = OWN_TERMS, trial: int = 0, beside: ChampionLike | None = None
) -> Opened:
    path = Path(str(source))
    if path.suffix.lower() == SUFFIX:
        if terms != OWN_TERMS or trial or beside:
            raise InputError(
                f"{path} is a recording of one bout; --task, --vs, --seed, --trial and --beside need a champion"
            )
        return Opened(path.stem, (Show(None, read_recording(path)),))
    match = terms.match(source)
    if not 0 <= trial < match.trials:
        raise InputError(f"--trial must be from 0 to {match.trials - 1:,}")
    folder = next(filter(is_run, (path, Path(str(source).rpartition("@")[0] or path))), None)
    feed = Feed(folder, terms) if folder and match.player.champion and not _is_built_in(source) else None
    bill = feed.champion_bill(match) if feed else Bill(match)
    shows = side_by_side(replace(bill, trial=trial), None if beside is None else bill_beside(bill, beside))
    return Opened(match.player.name, prepared(shows), feed)


def bill_beside(bill: Bill, other: ChampionLike) -> Bill:
    """Raises InputError if the other cannot play this bill's task."""
    return Bill(matchup(other, bill.match.task))


def _is_built_in(source: ChampionLike) -> bool:
    """A bundled champion's name comes before a folder's."""
    return str(source).lower() in catalogue.champions()
