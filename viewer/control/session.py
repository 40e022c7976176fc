"""The state of the main screen: what is being played, and how time and the user's actions change that."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...lab import Matchup
from ...neat import Archive, Genome
from ...simulator.recordings.recording import Moment
from ..model.bout_spec import BoutSpec, Driving, Rewiring, side_by_side
from ..model.editing.surgery import Part, SurgeryEffect, mean_fitness
from ..model.playback import Playback, Playbacks
from ..model.playhead import Playhead, comfortable_speed
from ..model.run_monitor import RunMonitor
from ..model.snapshot import Snapshot
from ..model.sources import prepared
from .jobs import Jobs
from .minimizer import Minimizer
from .new_files import base_name
from .run_control import RunControl

_RECORDING_SECONDS = 0.003
"""Each frame spends about this long on simulating more of the bout."""
_UNDO_STEPS = 100
_ALWAYS_SHOWN = 5
"""A run that is followed from its start shows this many generations in turn, and then at most doubles the number."""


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
        self.scores: tuple[float, ...] = ()
        """The mean fitness of two players that are side by side."""
        self.minimizer: Minimizer | None = None
        self._followed: tuple[int, bool] | None = None
        self._from_the_start = not playbacks and run_control is not None and not run_control.generations
        self._intact_fitness: tuple[Matchup, float] | None = None
        if playbacks:
            self._measure(())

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
    def task_name(self) -> str:
        """The name for a run that is started from here."""
        return base_name(self.title)

    @property
    def pinned(self) -> BoutSpec | None:
        """The bout that Compare keeps on the right."""
        return self.playbacks[1].spec if len(self.playbacks) == 2 and not self.is_race else None

    @property
    def is_race(self) -> bool:
        return bool(self.run_control and self.run_control.history.contenders)

    @property
    def length(self) -> int:
        return max(playback.length for playback in self.playbacks)

    @property
    def snapshot(self) -> Snapshot:
        history = self.run_control.history if self.run_control and self.monitor else None
        tournament = self.monitor.tournament if self.monitor else None
        shown = (
            self.title,
            self.playbacks,
            self.playhead.time,
            history,
            self.effect,
            self.draft,
            tournament,
            self.scores,
        )
        return Snapshot(*shown, archive=self.monitor.archive if self.monitor else None)

    def update(self, seconds: float) -> None:
        if self.run_control:
            self.run_control.update(seconds)
        ended = bool(self.playbacks) and not self.draft and self._play(seconds)
        if self.jobs.busy("playback"):
            return
        if self.minimizer:
            self._show_minimizing(self.minimizer, seconds)
        # A task without an arena has no bout whose end could be waited for.
        if self.following and (ended or not self.playbacks or not self.playback.recording) and self._follow():
            return
        if ended and self.following and self.playback.recording:
            self.change_trial(1)
        elif ended and self.playhead.loop and not self._ends_a_challenge:
            self.rewind()
        elif ended:
            self.playhead.playing = False

    @property
    def _ends_a_challenge(self) -> bool:
        """The verdict on the user's own driving stays in view."""
        return self.playback.manual_seat is not None and self.spec is not None

    def rewind(self) -> None:
        if self.playhead.reverse:
            self.playhead.seek(self.length)
        else:
            self.restart()

    def restart(self) -> None:
        """Go back to the start. Edits that were made along the way are then in place from the first tick."""
        playback = self.playback
        if playback.edited and playback.start and playback.manual_seat is None:
            self._change(lambda: (playback.with_edits(playback.edits),), 0, undoable=False)
        else:
            self.playhead.seek(0)

    def _play(self, seconds: float) -> bool:
        for playback in self.playbacks:
            playback.record(_RECORDING_SECONDS / len(self.playbacks))
        self.playback.drive(self.playhead.ahead(seconds), *self.steering)
        return self.playhead.advance(seconds, self.length, all(playback.complete for playback in self.playbacks))

    def _follow(self) -> bool:
        """Show a later generation, or the champion of a finished run. Returns False if there is nothing new."""
        control = self.run_control
        if not (control and control.monitor and (newest := control.generations)):
            return False
        shown, generation = self._followed[0] if self._followed else 0, newest
        if self._from_the_start and self._plays_bouts:
            generation = min(newest, shown + 1 if shown < _ALWAYS_SHOWN else 2 * shown)
        final = generation == newest and control.has_champion
        if self._followed == (generation, final):
            return False
        self._followed = generation, final
        trial, scenario = self.spec.trial if self.spec else 0, control.monitor.config.task.scenario
        if scenario and not self.playbacks:
            self.playhead.speed = comfortable_speed(scenario, crossing_seconds=1.6)

        def specs() -> list[BoutSpec]:
            found = control.specs(None if final else generation)
            lead = found[0].in_typical_trial() if final and len(found) == 1 else replace(found[0], trial=trial)
            return [lead, *(replace(each, trial=trial) for each in found[1:])]

        self._load(specs, keep_time=not scenario)
        return True

    @property
    def _plays_bouts(self) -> bool:
        return bool(self.monitor and self.monitor.config.task.scenario)

    def follow(self) -> None:
        """Start or stop following the newest generation."""
        self.following, self._followed, self._from_the_start = not self.following, None, False
        if self.following:
            self.playhead.playing, self.playhead.reverse = True, False
            self._follow()

    def pick_generation(self, generation: int) -> None:
        control, spec = self.run_control, self.spec
        assert control and spec
        generation, self.following = min(max(generation, 1), control.generations), False
        keep_time = not (self.playhead.playing or spec.driving) or not self.playback.recording
        self._load(
            lambda: [replace(each, trial=spec.trial, driving=spec.driving) for each in control.specs(generation)],
            keep_time,
        )

    def pick_pairing(self, row: int, column: int) -> None:
        monitor = self.monitor
        assert monitor
        self.following, self.playhead.playing = False, True
        self._load(lambda: [monitor.tournament_spec(row, column)])

    def pick_elite(self, archive: Archive, index: int) -> None:
        monitor = self.monitor
        assert monitor
        self.following, self.playhead.playing = False, True
        self._load(lambda: [monitor.elite_spec(archive, index)])

    def change_trial(self, step: int) -> None:
        spec = self.spec
        assert spec
        specs, trial = self._specs, (spec.trial + step) % spec.match.trials
        self._load(lambda: [replace(each, trial=trial) for each in specs])

    def swap_sides(self) -> None:
        """Show the same bout with the opponent as the player, so that the user can cut its brain."""
        spec = self.spec
        assert spec and spec.match.opponent
        task, self.following = spec.match.task, False
        match = replace(spec.match, task=task.task_of(1), player=spec.match.opponent, opponent=spec.match.player)
        # With equal sides, trials come in pairs that differ only in who starts where.
        trial, (own, rival) = spec.trial if task.side_names else spec.trial ^ 1, spec.previous_champions
        swapped = BoutSpec(match, trial, spec.generation, (rival, own), marks_losses=spec.marks_losses)
        self._load(lambda: [swapped], keep_time=True)

    def drive(self, driving: Driving) -> None:
        """Let the user drive in this way, or stop driving if they already do."""
        spec = self.spec
        assert spec and spec.match.task.scenario
        scenario = spec.match.task.scenario
        spec = replace(spec, driving=None if spec.driving == driving else driving)
        self.following = False
        self.playhead = Playhead(speed=comfortable_speed(scenario, crossing_seconds=7 if spec.driving else 3.5))
        self.playhead.playing = not spec.driving  # a driver starts the clock with the first key
        playback = self.playback
        self._change(lambda: (playback.again(spec),), playback.restart_for(spec))

    def compare(self, other: BoutSpec | None) -> None:
        """Show another champion beside this one. None takes it away again."""
        spec = self.spec
        assert spec
        specs, edits = side_by_side(replace(spec, driving=None), other), self.playback.edits
        self._change(lambda: tuple(Playback.of(each).with_edits(edits) for each in specs), 0)

    def fork(self, playback: Playback, before: Moment, moment: Moment) -> None:
        """Go on from an edited moment of `playback`, which may no longer be the current one after a long drag."""
        self.draft, self.following, self.playhead.reverse = moment, False, False
        self._change(lambda: (playback.edited_at(before, moment),), moment.tick)

    def clear_edits(self) -> None:
        specs = self._specs
        self._change(lambda: tuple(map(Playback.of, specs)), 0)

    def toggle_cut(self, part: Part) -> None:
        """Cut a link or a node, or restore it if it is already cut."""
        assert self.spec
        self.stop_minimizing()
        self._play_brain(replace(self.spec, cuts=self.spec.cuts ^ {part}))

    def rewire(self, genome: Genome, undoable: bool = True) -> None:
        """Give the player a brain that the user has wired."""
        self.stop_minimizing()
        self._replace_genome(genome, "wired by hand", undoable)

    def minimize(self) -> None:
        """Start to minimize the player's brain, or stop."""
        assert self.spec
        if self.minimizer:
            self.stop_minimizing()
        else:
            self.following, self.minimizer = False, Minimizer(self.jobs, self.spec)

    def stop_minimizing(self) -> None:
        if self.minimizer:
            self.minimizer.stopped, self.minimizer = True, None

    def _show_minimizing(self, minimizer: Minimizer, seconds: float) -> None:
        is_first = minimizer.smallest is minimizer.first
        if smaller := minimizer.update(seconds):
            self._replace_genome(smaller, "minimized", undoable=is_first)
        elif minimizer.done:
            self.minimizer = None
            if not minimizer.failed:
                self.jobs.notify(minimizer.verdict)

    def _replace_genome(self, genome: Genome, how: Rewiring, undoable: bool) -> None:
        assert self.spec
        self._play_brain(self.spec.with_genome(genome, how), undoable, keep_time=how == "minimized")

    def _play_brain(self, spec: BoutSpec, undoable: bool = True, keep_time: bool = False) -> None:
        (playback, *others), self.following = self.playbacks, False
        self.playhead.playing, self.playhead.reverse = True, False
        time = playback.start if playback.recording and not keep_time else None
        self._change(lambda: (playback.again(spec), *others), time, undoable)

    def undo(self) -> None:
        self.stop_minimizing()
        self._set_playbacks(*self.earlier.pop())

    @property
    def _specs(self) -> list[BoutSpec]:
        return [playback.spec for playback in self.playbacks if playback.spec]

    def _load(self, specs: Callable[[], Sequence[BoutSpec]], keep_time: bool = False) -> None:
        """Show other bouts, with the user's edits of the arena and beside any champion that they have pinned."""
        pinned = self.pinned
        edits = self.playback.edits if self.playbacks else None

        def make() -> Playbacks:
            found = specs()
            found = found if len(found) == 2 else side_by_side(found[0], pinned)
            return tuple(Playback.of(each).with_edits(edits) for each in found)

        self._change(make, None if keep_time else 0, undoable=None)

    def _change(self, make: Callable[[], Playbacks], time: float | None, undoable: bool | None = True) -> None:
        """Call `make` in the background, then show its playbacks from `time`. None keeps the present time.

        If `undoable` is None, the change can be undone only if it replaces something that the user has made.
        """

        def done(playbacks: Playbacks) -> None:
            if undoable or (undoable is None and self.playbacks and self.playback.has_unrepeatable_changes):
                self.earlier = [*self.earlier[-_UNDO_STEPS:], (self.playbacks, self.playhead.time)]
            self._set_playbacks(playbacks, time)

        def failed(error: Exception) -> None:
            self.draft = None
            if not self.playbacks:
                raise error
            self.jobs.report_error(error)

        self.jobs.submit("playback", lambda: prepared(make()), done, failed)

    def _set_playbacks(self, playbacks: Playbacks, time: float | None) -> None:
        before, self.playbacks, self.draft = self._specs, playbacks, None
        if time is not None:
            self.playhead.seek(time)
        if self.playback.manual_seat is not None and not self.length:
            self.playhead.playing = False  # until the driver is ready
        if before and self.spec and before[0].match is not self.spec.match:
            self.stop_minimizing()
            if before[0].rewired:
                self.jobs.notify("Undo brings back the brain that you changed.")
        self._measure(before)

    def _measure(self, before: Sequence[BoutSpec]) -> None:
        """Score a brain that the user has changed, and two that are side by side, unless they are as `before`."""
        specs = self._specs
        if _same_brains(specs, before):
            return
        self.effect, self.scores = None, ()

        def measure() -> tuple[SurgeryEffect | None, tuple[float, ...]]:
            scores = tuple(mean_fitness(each.match, each.genome if each.changes else None) for each in specs)
            match, effect = specs[0].match, None
            if specs[0].changes:
                if not self._intact_fitness or self._intact_fitness[0] is not match:
                    self._intact_fitness = match, mean_fitness(match)
                effect = SurgeryEffect(self._intact_fitness[1], scores[0], match.trials)
            return effect, scores if len(scores) == 2 else ()

        def measured(result: tuple[SurgeryEffect | None, tuple[float, ...]]) -> None:
            if _same_brains(specs, self._specs):
                self.effect, self.scores = result

        # While runs evolve, the cores are theirs, and the charts have the scores.
        evolving = self.following and self.run_control is not None and not self.run_control.has_champion
        if specs and (specs[0].changes or (len(specs) == 2 and not evolving)):
            self.jobs.submit("effect", measure, measured)


def _same_brains(first: Sequence[BoutSpec], second: Sequence[BoutSpec]) -> bool:
    return len(first) == len(second) and all(
        one.match is other.match and one.cuts == other.cuts and one.rewired is other.rewired
        for one, other in zip(first, second, strict=True)
    )


def _speed_for(playbacks: Playbacks) -> float:
    return comfortable_speed(playbacks[0].recording.scenario) if playbacks and playbacks[0].recording else 2.0
