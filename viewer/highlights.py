"""The story of a run in a few bouts, for when there is no window to watch it in."""

from dataclasses import replace

from ..lab import InputError, Run
from ..lab.runs.run import Observer
from ..lab.runs.store import Row
from .model.feed import Feed
from .model.picture import Picture
from .model.show import Show

_CANDIDATES = 15


def evolved(run: Run, observer: Observer | None) -> Feed:
    """Complete a run, keeping the populations that `highlights` will show as ghosts."""
    with run:
        run.checkpoint()
        feed, wanted = Feed(run.folder), _early_generations(run.store.config.generations)

        def observe(run: Run, rows: list[Row]) -> None:
            if rows[0]["generation"] + 1 in wanted:
                run.checkpoint()
                feed.refresh()
            if observer:
                observer(run, rows)

        run.complete(observe)
    feed.refresh()
    return feed


def highlights(feed: Feed) -> list[Picture]:
    """Early generations and then the champion, all on one layout that is typical for the champion."""
    if not feed.history.generations:
        raise InputError(f"{feed.folder} has no generation yet; `neatarena resume` goes on with it")
    champion = feed.champion_bill()
    early = [each for each in _early_generations(feed.history.generations) if each < (champion.generation or 0)]
    trial = champion.match.typical_trial(_CANDIDATES)
    shows = [Show.of(replace(bill, trial=trial)).frozen() for bill in (*map(feed.bill, early), champion)]
    return [Picture(feed.folder.resolve().name, (show,), show.length, feed.history) for show in shows]


def _early_generations(total: int) -> list[int]:
    return sorted({1, round(total ** (1 / 3))})
