"""What the window is showing, and how that changes with time and at the user's word."""

from collections.abc import Callable
from dataclasses import replace

from ...simulator.recordings.recording import Moment
from .bill import Bill, Driving
from .campaign import Campaign
from .feed import Feed
from .jobs import Jobs
from .picture import Picture
from .playhead import Playhead, easy_speed
from .show import Show
from .surgery import Effect, Part, effect_of

Shows = tuple[Show, ...]
"""The one that hands can change, then any that is set beside it."""

_RECORDING_SECONDS = 0.003
"""Each frame simulates ahead for this long."""
_PREPARING_SECONDS = 0.04
_UNDO_STEPS = 100


class Theatre:
    def __init__(self, jobs: Jobs, title: str, shows: Shows = (), campaign: Campaign | None = None) -> None:
        self.jobs, self.title, self.shows, self.campaign = jobs, title, shows, campaign
        self.playhead = Playhead(speed=_speed_for(shows))
        self.following = False
        """Whether the newest generation takes over when a bout ends."""
        self.draft: Moment | None = None
        """An edit that a hand is still making."""
        self.steering = 0.0, 0.0
        self.effect: Effect | None = None
        self.earlier: list[tuple[Shows, float]] = []
        self._followed: tuple[int, bool] | None = None

    @property
    def show(self) -> Show:
        return self.shows[0]

    @property
    def bill(self) -> Bill | None:
        return self.show.bill if self.shows else None

    @property
    def feed(self) -> Feed | None:
        return self.campaign.feed if self.campaign else None

    @property
    def length(self) -> int:
        return max(show.length for show in self.shows)

    @property
    def picture(self) -> Picture:
        history, tournament = (self.feed.history, self.feed.tournament) if self.feed else (None, None)
        return Picture(self.title, self.shows, self.playhead.time, history, self.effect, self.draft, tournament)

    def update(self, seconds: float) -> None:
        if self.campaign:
            self.campaign.update(seconds)
        ended = bool(self.shows) and not self.draft and self._play(seconds)
        if self.jobs.busy("show"):
            return
        # XOR has no bout to wait for.
        if self.following and (ended or not self.shows or not self.show.recording) and self._follow():
            return
        if ended and self.following and self.show.recording:
            self.change_trial(1)
        elif ended and self.playhead.loop:
            self.playhead.rewind(self.length)
        elif ended:
            self.playhead.playing = False

    def _play(self, seconds: float) -> bool:
        for show in self.shows:
            show.record(_RECORDING_SECONDS / len(self.shows))
        self.show.drive(self.playhead.ahead(seconds), *self.steering)
        return self.playhead.advance(seconds, self.length, all(show.complete for show in self.shows))

    def _follow(self) -> bool:
        """Put on the newest generation, or the champion of a run that has ended, unless that was already done."""
        feed = self.feed
        if not feed or not (newest := feed.history.generations) or self._followed == (newest, feed.crowned):
            return False
        self._followed = newest, (crowned := feed.crowned)
        trial, scenario = self.bill.trial if self.bill else 0, feed.config.task.scenario
        if scenario and not self.shows:
            self.playhead.speed = easy_speed(scenario, crossing_seconds=1.6)
        self._stage(
            lambda: replace(feed.champion_bill() if crowned else feed.bill(newest), trial=trial), keep_time=not scenario
        )
        return True

    def follow(self) -> None:
        self.following, self._followed = not self.following, None
        if self.following:
            self.playhead.playing, self.playhead.reverse = True, False
            self._follow()

    def pick_generation(self, generation: int) -> None:
        feed, bill = self.feed, self.bill
        assert feed and bill
        generation, self.following = min(max(generation, 1), feed.history.generations), False
        keep_time = not (self.playhead.playing or bill.driving) or not self.show.recording
        self._stage(lambda: replace(feed.bill(generation), trial=bill.trial, driving=bill.driving), keep_time)

    def pick_pairing(self, row: int, column: int) -> None:
        feed = self.feed
        assert feed
        self.following, self.playhead.playing = False, True
        self._stage(lambda: feed.tournament_bill(row, column))

    def change_trial(self, step: int) -> None:
        bill = self.bill
        assert bill
        self._stage(lambda: replace(bill, trial=(bill.trial + step) % bill.match.trials))

    def swap_sides(self) -> None:
        """The same bout with the opponent as the player, so that its brain can be operated on."""
        bill = self.bill
        assert bill and bill.match.opponent
        match, self.following = replace(bill.match, player=bill.match.opponent, opponent=bill.match.player), False
        # Trials come in pairs that differ only in who starts where.
        swapped = Bill(match, bill.trial ^ 1, bill.generation, (bill.forebears[1], bill.forebears[0]))
        self._stage(lambda: swapped, keep_time=True)

    def drive(self, driving: Driving) -> None:
        """Take the wheel, or give it back."""
        bill = self.bill
        assert bill and bill.match.task.scenario
        scenario = bill.match.task.scenario
        bill = replace(bill, driving=None if bill.driving == driving else driving)
        self.following = False
        self.playhead = Playhead(speed=easy_speed(scenario, crossing_seconds=7 if bill.driving else 3.5))
        self.playhead.playing, show = not bill.driving, self.show  # a driver starts the clock with the first key
        self._change(lambda: (show.again(bill),), show.restart_for(bill))

    def compare(self, other: Bill | None) -> None:
        """Set another champion beside this one, or take it away."""
        bill = self.bill
        assert bill
        bill = replace(bill, driving=None)
        self._change(lambda: side_by_side(bill, other), 0)

    def fork(self, show: Show, moment: Moment) -> None:
        """`show` is the one that the hand took hold of, since another may have come on meanwhile."""
        self.draft, self.following, self.playhead.reverse = moment, False, False
        self._change(lambda: (show.forked(moment),), moment.tick)

    def operate(self, part: Part) -> None:
        """Cut a link or a node, or mend it."""
        bill = self.bill
        assert bill
        (show, *others), self.following = self.shows, False
        self.playhead.playing, self.playhead.reverse = True, False
        self._change(
            lambda: (show.again(replace(bill, cuts=bill.cuts ^ {part})), *others),
            show.start if show.recording else None,
        )

    def undo(self) -> None:
        self._put_on(*self.earlier.pop())

    def _stage(self, bill: Callable[[], Bill], keep_time: bool = False) -> None:
        other = self.shows[1].bill if len(self.shows) == 2 else None
        self._change(lambda: side_by_side(bill(), other), None if keep_time else 0, undoable=False)

    def _change(self, make: Callable[[], Shows], time: float | None, undoable: bool = True) -> None:
        def done(shows: Shows) -> None:
            if undoable or (self.shows and self.show.handmade):
                self.earlier = [*self.earlier[-_UNDO_STEPS:], (self.shows, self.playhead.time)]
            self._put_on(shows, time)

        def failed(error: Exception) -> None:
            self.draft = None
            if not self.shows:
                raise error
            self.jobs.complain(error)

        self.jobs.submit("show", lambda: prepared(make()), done, failed)

    def _put_on(self, shows: Shows, time: float | None) -> None:
        before, self.shows, self.draft = self.bill, shows, None
        if time is not None:
            self.playhead.seek(time)
        if self.show.manual_seat is not None and not self.length:
            self.playhead.playing = False  # until the driver is ready
        bill = self.bill
        if not (bill and before and bill.match is before.match and bill.cuts == before.cuts):
            self.effect = None
            if bill and bill.cuts:
                self.jobs.submit("effect", lambda: effect_of(bill.cuts, bill.match), lambda e: self._measured(bill, e))

    def _measured(self, bill: Bill, effect: Effect) -> None:
        if self.bill and self.bill.match is bill.match and self.bill.cuts == bill.cuts:
            self.effect = effect


def side_by_side(bill: Bill, other: Bill | None) -> Shows:
    """`other`'s player meets the same layout and the same opponent."""
    if not other:
        return (Show.of(bill),)
    match = replace(bill.match, player=other.match.player)
    return Show.of(bill), Show.of(Bill(match, bill.trial, other.generation, cuts=other.cuts))


def prepared(shows: Shows) -> Shows:
    """Call this off the window's thread. It plays out all but long bouts, and loads XOR's compiled code."""
    for show in shows:
        show.record(_PREPARING_SECONDS)
        show.minds(0)
    return shows


def _speed_for(shows: Shows) -> float:
    return easy_speed(shows[0].recording.scenario) if shows and shows[0].recording else 2.0
