"""The state of the main screen: what is being played, and how time and the user's actions change that."""

from collections.abc import Callable
from dataclasses import replace

from ...simulator.recordings.recording import Moment
from ..model.bout_spec import BoutSpec, Driving
from ..model.playback import Playback, Playbacks, prepared, side_by_side
from ..model.playhead import Playhead, comfortable_speed
from ..model.run_monitor import RunMonitor
from ..model.snapshot import Snapshot
from ..model.surgery import Part, SurgeryEffect, effect_of
from .jobs import Jobs
from .run_control import RunControl

_RECORDING_SECONDS = 0.003
"""Each frame spends about this long on simulating more of the bout."""
_UNDO_STEPS = 100


class Session:
    """One open champion, run or recording.

    Each new bout is prepared by a background job, and appears when it is ready.
    """

    def __init__(
        self, jobs: Jobs, title: str, playbacks: Playbacks = (), run_control: RunControl | None = None
    ) -> None:
        self.jobs, self.title, self.playbacks, self.run_control = jobs, title, playbacks, run_control
        self.playhead = Playhead(speed=_speed_for(playbacks))
        self.following = False
        """Whether the newest generation is shown next, each time that a bout ends."""
        self.draft: Moment | None = None
        """An edit that the user is still dragging."""
        self.steering = 0.0, 0.0
        """The user's forward speed and left turn, each from -1 to 1."""
        self.effect: SurgeryEffect | None = None
        self.earlier: list[tuple[Playbacks, float]] = []
        """The playbacks and the time before each change, for `undo`."""
        self._followed: tuple[int, bool] | None = None

    @property
    def playback(self) -> Playback:
        return self.playbacks[0]

    @property
    def spec(self) -> BoutSpec | None:
        return self.playback.spec if self.playbacks else None

    @property
    def monitor(self) -> RunMonitor | None:
        return self.run_control.monitor if self.run_control else None

    @property
    def length(self) -> int:
        return max(playback.length for playback in self.playbacks)

    @property
    def snapshot(self) -> Snapshot:
        history, tournament = (self.monitor.history, self.monitor.tournament) if self.monitor else (None, None)
        return Snapshot(self.title, self.playbacks, self.playhead.time, history, self.effect, self.draft, tournament)

    def update(self, seconds: float) -> None:
        if self.run_control:
            self.run_control.update(seconds)
        ended = bool(self.playbacks) and not self.draft and self._play(seconds)
        if self.jobs.busy("playback"):
            return
        # A task without an arena has no bout whose end could be waited for.
        if self.following and (ended or not self.playbacks or not self.playback.recording) and self._follow():
            return
        if ended and self.following and self.playback.recording:
            self.change_trial(1)
        elif ended and self.playhead.loop:
            self.playhead.rewind(self.length)
        elif ended:
            self.playhead.playing = False

    def _play(self, seconds: float) -> bool:
        for playback in self.playbacks:
            playback.record(_RECORDING_SECONDS / len(self.playbacks))
        self.playback.drive(self.playhead.ahead(seconds), *self.steering)
        return self.playhead.advance(seconds, self.length, all(playback.complete for playback in self.playbacks))

    def _follow(self) -> bool:
        """Show the newest generation, or the champion of a finished run. Returns False if that was already done."""
        monitor = self.monitor
        if (
            not monitor
            or not (newest := monitor.history.generations)
            or self._followed == (newest, monitor.has_champion)
        ):
            return False
        self._followed = newest, (has_champion := monitor.has_champion)
        trial, scenario = self.spec.trial if self.spec else 0, monitor.config.task.scenario
        if scenario and not self.playbacks:
            self.playhead.speed = comfortable_speed(scenario, crossing_seconds=1.6)
        self._load(
            lambda: replace(monitor.champion_spec() if has_champion else monitor.spec(newest), trial=trial),
            keep_time=not scenario,
        )
        return True

    def follow(self) -> None:
        """Start or stop following the newest generation."""
        self.following, self._followed = not self.following, None
        if self.following:
            self.playhead.playing, self.playhead.reverse = True, False
            self._follow()

    def pick_generation(self, generation: int) -> None:
        monitor, spec = self.monitor, self.spec
        assert monitor and spec
        generation, self.following = min(max(generation, 1), monitor.history.generations), False
        keep_time = not (self.playhead.playing or spec.driving) or not self.playback.recording
        self._load(lambda: replace(monitor.spec(generation), trial=spec.trial, driving=spec.driving), keep_time)

    def pick_pairing(self, row: int, column: int) -> None:
        monitor = self.monitor
        assert monitor
        self.following, self.playhead.playing = False, True
        self._load(lambda: monitor.tournament_spec(row, column))

    def change_trial(self, step: int) -> None:
        spec = self.spec
        assert spec
        self._load(lambda: replace(spec, trial=(spec.trial + step) % spec.match.trials))

    def swap_sides(self) -> None:
        """Show the same bout with the opponent as the player, so that the user can cut its brain."""
        spec = self.spec
        assert spec and spec.match.opponent
        match, self.following = replace(spec.match, player=spec.match.opponent, opponent=spec.match.player), False
        # Trials come in pairs that differ only in who starts where.
        swapped = BoutSpec(
            match, spec.trial ^ 1, spec.generation, (spec.previous_champions[1], spec.previous_champions[0])
        )
        self._load(lambda: swapped, keep_time=True)

    def drive(self, driving: Driving) -> None:
        """Let the user drive in this way, or stop driving if they already do."""
        spec = self.spec
        assert spec and spec.match.task.scenario
        scenario = spec.match.task.scenario
        spec = replace(spec, driving=None if spec.driving == driving else driving)
        self.following = False
        self.playhead = Playhead(speed=comfortable_speed(scenario, crossing_seconds=7 if spec.driving else 3.5))
        self.playhead.playing, playback = (
            not spec.driving,
            self.playback,
        )  # a driver starts the clock with the first key
        self._change(lambda: (playback.again(spec),), playback.restart_for(spec))

    def compare(self, other: BoutSpec | None) -> None:
        """Show another champion beside this one. None takes it away again."""
        spec = self.spec
        assert spec
        spec = replace(spec, driving=None)
        self._change(lambda: side_by_side(spec, other), 0)

    def fork(self, playback: Playback, moment: Moment) -> None:
        """Go on from an edited moment of `playback`, which may no longer be the current one after a long drag."""
        self.draft, self.following, self.playhead.reverse = moment, False, False
        self._change(lambda: (playback.forked(moment),), moment.tick)

    def toggle_cut(self, part: Part) -> None:
        """Cut a link or a node, or restore it if it is already cut."""
        spec = self.spec
        assert spec
        (playback, *others), self.following = self.playbacks, False
        self.playhead.playing, self.playhead.reverse = True, False
        self._change(
            lambda: (playback.again(replace(spec, cuts=spec.cuts ^ {part})), *others),
            playback.start if playback.recording else None,
        )

    def undo(self) -> None:
        self._set_playbacks(*self.earlier.pop())

    def _load(self, spec: Callable[[], BoutSpec], keep_time: bool = False) -> None:
        other = self.playbacks[1].spec if len(self.playbacks) == 2 else None
        self._change(lambda: side_by_side(spec(), other), None if keep_time else 0, undoable=False)

    def _change(self, make: Callable[[], Playbacks], time: float | None, undoable: bool = True) -> None:
        """Call `make` in the background, then show its playbacks from `time`. None keeps the present time."""

        def done(playbacks: Playbacks) -> None:
            if undoable or (self.playbacks and self.playback.has_user_changes):
                self.earlier = [*self.earlier[-_UNDO_STEPS:], (self.playbacks, self.playhead.time)]
            self._set_playbacks(playbacks, time)

        def failed(error: Exception) -> None:
            self.draft = None
            if not self.playbacks:
                raise error
            self.jobs.report_error(error)

        self.jobs.submit("playback", lambda: prepared(make()), done, failed)

    def _set_playbacks(self, playbacks: Playbacks, time: float | None) -> None:
        before, self.playbacks, self.draft = self.spec, playbacks, None
        if time is not None:
            self.playhead.seek(time)
        if self.playback.manual_seat is not None and not self.length:
            self.playhead.playing = False  # until the driver is ready
        spec = self.spec
        if not (spec and before and spec.match is before.match and spec.cuts == before.cuts):
            self.effect = None
            if spec and spec.cuts:
                self.jobs.submit("effect", lambda: effect_of(spec.cuts, spec.match), lambda e: self._measured(spec, e))

    def _measured(self, spec: BoutSpec, effect: SurgeryEffect) -> None:
        if self.spec and self.spec.match is spec.match and self.spec.cuts == spec.cuts:
            self.effect = effect


def _speed_for(playbacks: Playbacks) -> float:
    return comfortable_speed(playbacks[0].recording.scenario) if playbacks and playbacks[0].recording else 2.0
