"""What is played back: a bout and its ghosts, or a network that works through a table of examples."""

import time
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...agents import Brain, Driver, Status
from ...lab import Problem
from ...neat import Examples, Genome, Genomes
from ...neat.jit.compile import Array
from ...simulator import Measures, Simulator
from ...simulator.recordings.recorder import Recorder
from ...simulator.recordings.recording import Moment, Recording
from .bout_spec import BoutSpec
from .editing.arena_edits import Edits

TICKS_PER_CASE = 20
"""Each row of a table of examples is shown for this many ticks."""
_GHOST_FRAMES = 10_000
_TICKS_AT_A_TIME = 16


@dataclass(eq=False)
class Episode:
    """A network at work in one trial of a task that has no arena."""

    values: Array
    """The value of each node in each step, in the shape (steps, nodes). The inputs come first, then the outputs."""
    inputs: int
    outputs: int

    @classmethod
    def of(cls, spec: BoutSpec) -> Self | None:
        genome = genome_of(spec.player)
        if not genome or (rows := spec.match.task.inputs_in_trial(genome, spec.trial_seed)) is None:
            return None
        network, values = genome.network(), []
        for row in rows:
            network(row)
            values.append(network.values)
        return cls(np.array(values), genome.shape.inputs, genome.shape.outputs)


@dataclass(eq=False)
class Playback:
    """A bout, which is recorded as it is simulated.

    A task without an arena has no bout. Its network is then shown on one of its `examples` after another, or in an
    `episode`, or simply drawn if it has neither.
    """

    spec: BoutSpec | None
    """None for a recording that was read from a file."""
    recording: Recording | None
    """None for a task without an arena."""
    recorder: Recorder | None = None
    """What simulates the bout. It is None once the bout is over."""
    ghosts: Array | None = None
    """The ghosts' x, y and heading, with the shape (genomes, frames, 3).

    They are NaN after a ghost's bout has ended.
    """
    intact: "Playback | None" = None
    """The same bout without the user's cuts, if there are any."""
    edits: Edits | None = None
    """What the user has changed in the arena."""
    episode: "Episode | None" = None
    fitness: float | None = None
    """The player's fitness in this bout. It has none if the user has edited it or drives in it."""

    @classmethod
    def of(cls, spec: BoutSpec) -> Self:
        scenario = spec.match.task.scenario
        intact = cls.of(uncut) if (uncut := spec.intact) else None
        if not scenario:
            return cls(spec, None, intact=intact, episode=Episode.of(spec))
        drivers, names = spec.drivers_and_names
        recorder, ghosts = Recorder.start(scenario, drivers, names, spec.trial_seed), None
        if spec.ghost_genomes and not (spec.changes or spec.driving):
            ghost_genomes, frames = (
                Brain(_thinned(spec.ghost_genomes, scenario.robot.count), scenario.robot.sensors),
                min(scenario.rules.max_ticks + 1, _GHOST_FRAMES),
            )
            results = Simulator(scenario, workers=1, measures=Measures()).play(
                ghost_genomes, np.array([spec.trial_seed]), drivers[1:], frames=frames
            )
            ghosts = results.paths[:, 0]
        # A recording lacks the measures that a fitness may need, so the bout is played again for it.
        fitness = None if spec.driving else spec.match.task.scorer(workers=1).fitness_in(drivers, spec.trial_seed)
        return cls(spec, recorder.recording, recorder, ghosts, intact, fitness=fitness)

    def forked(self, moment: Moment, edits: Edits | None) -> Self:
        """A bout that keeps this one's past and goes on from an edited moment.

        It has no ghosts, since they played in the arena as it was before the edit.
        """
        assert self.recording
        spec, intact = self.spec, None
        if spec:
            drivers, names = spec.drivers_and_names
            sides = self.recording.sides
            moment = moment._replace(drivers=tuple(drivers[at] for at in sides), names=tuple(names[at] for at in sides))
            if uncut := spec.intact:
                intact = replace(self, spec=uncut).forked(moment, edits)
        recorder = Recorder.fork(self.recording, moment)
        return type(self)(spec, recorder.recording, recorder, intact=intact, edits=edits)

    def edited_at(self, before: Moment, after: Moment) -> Self:
        """Go on from a moment that the user has changed. Edits that they made later in the bout are brought forward."""
        assert self.recording
        edits = (self.edits or Edits()).plus(before, after, self.recording)
        if self.edits and after.tick < self.start:
            after = edits.made_in(after, self.recording, at_start=False)
        return self.forked(after, edits)

    def with_edits(self, edits: Edits | None) -> Self:
        """The same bout from its start, with these edits in place."""
        if not (edits and self.recording):
            return self
        return self.forked(edits.made_in(self.recording.moment(0), self.recording), edits)

    def again(self, spec: BoutSpec) -> Self:
        """Play again with another brain or other drivers, from the user's last edit if the robots stay the same."""
        if self.recording and self._keeps_past(spec):
            return replace(self, spec=spec).forked(self.recording.moment(self.start), self.edits)
        return self.of(spec).with_edits(self.edits)

    def restart_for(self, spec: BoutSpec) -> int:
        """The tick from which `again` plays."""
        return self.start if self._keeps_past(spec) else 0

    def _keeps_past(self, spec: BoutSpec) -> bool:
        return bool(self.edited and self.spec and len(spec.drivers_and_names[0]) == len(self.spec.drivers_and_names[0]))

    @property
    def edited(self) -> bool:
        return self.edits is not None

    @property
    def start(self) -> int:
        """The tick of the last edit, or 0 if there is none."""
        return self.recording.segments[-1].tick if self.recording else 0

    @property
    def length(self) -> int:
        """How many ticks there are to play so far."""
        if self.recording:
            return max(self.recording.ticks, self.intact.length if self.intact else 0)
        return len(self.episode.values) if self.episode else self.cases * TICKS_PER_CASE

    @property
    def examples(self) -> Examples | None:
        return self.spec.match.task.examples if self.spec and not self.recording else None

    @property
    def cases(self) -> int:
        return len(self.examples.inputs) if self.examples else 0

    @property
    def has_timeline(self) -> bool:
        return bool(self.recording or self.examples or self.episode)

    @property
    def has_trials(self) -> bool:
        """Whether another trial can be shown in its place."""
        return bool(self.spec and (self.recording or self.episode))

    def case_at(self, time: float) -> int:
        """The row of the examples that is shown at a time, counted from 0."""
        return min(int(time / TICKS_PER_CASE), self.cases - 1)

    @property
    def complete(self) -> bool:
        return not self.recorder and (not self.intact or self.intact.complete)

    @property
    def has_user_changes(self) -> bool:
        """Whether the user has edited, cut or driven in it, so that dropping it would lose their work."""
        return self.edited or self.has_unrepeatable_changes

    @property
    def has_unrepeatable_changes(self) -> bool:
        """Whether it has work by the user that does not carry over to the next bout, as edits of the arena do."""
        return bool(self.spec and (self.spec.changes or (self.spec.driving and self.length)))

    @property
    def manual_seat(self) -> int | None:
        drivers = self.recording.segments[-1].drivers if self.recording else ()
        return drivers.index("manual") if "manual" in drivers else None

    @property
    def is_steered(self) -> bool:
        """Whether the bout waits for the user, whose robot is still in it."""
        seat, recording = self.manual_seat, self.recording
        return bool(
            self.recorder and recording and seat is not None and recording.frames["status"][-1, seat] == Status.ACTIVE
        )

    def verdict(self, time: float) -> str:
        """How the bout ends, once `time` has reached its end or the user's own robot is out. Until then it is empty."""
        recording, seat = self.recording, self.manual_seat
        if not recording or self.recorder:
            return ""
        ending = recording.ending
        if self.spec and self.spec.match.task.has_own_fitness and self.spec.match.opponent:
            ending = ending.partition(". ")[0]  # the fitter robot wins, whatever the rules say
        if time >= recording.ticks:
            return ending if self.fitness is None else f"{ending} · fitness {self.fitness:,.3f}".replace(" -", " −")
        is_out = seat is not None and recording.frames["status"][int(time), seat] != Status.ACTIVE
        return f"You are out. {ending.partition('. ')[2]}".strip() if is_out else ""

    @property
    def colours(self) -> list[int]:
        """For each seat, an index into the theme's `SIDES`. The right run of a race has the second colour."""
        assert self.recording
        return [side ^ (self.spec.contender if self.spec else 0) for side in self.recording.sides]

    def record(self, seconds: float = np.inf) -> None:
        """Simulate more of the bout, for about this many seconds. If the user drives, only `drive` advances it."""
        deadline = time.perf_counter() + seconds
        while self.recorder and not self.is_steered:
            self._step(_TICKS_AT_A_TIME)
            if time.perf_counter() > deadline:
                return
        if self.intact:
            self.intact.record(deadline - time.perf_counter())

    def drive(self, until: float, advance: float, turn: float) -> None:
        """Simulate up to the tick `until` with the user's steering. `advance` and `turn` are from -1 to 1."""
        while self.recorder and self.manual_seat is not None and self.is_steered and self.length < until:
            self.recorder.bout.steer(self.manual_seat, advance, turn)
            self._step(1)

    def _step(self, ticks: int) -> None:
        assert self.recorder
        self.recorder.step(ticks)
        self.recording = self.recorder.recording
        if self.recording.over:
            self.recorder = None

    def frozen(self) -> Self:
        """A copy that is simulated as far as possible and has no recorder, so that it can go to another process."""
        self.record()
        return replace(self, recorder=None, intact=self.intact and self.intact.frozen())

    @property
    def genome(self) -> Genome:
        """The player's genome, with any cuts applied."""
        genome = genome_of(self.spec.player) if self.spec else None
        assert genome
        return genome

    @property
    def has_brain(self) -> bool:
        return not self.recording or any(map(genome_of, self.recording.segments[-1].drivers))


Playbacks = tuple[Playback, ...]
"""The playback that the user can change, then any that is shown beside it."""


def start_of(task: Problem, trial: int) -> Recording:
    """The first moment of a trial, before anyone drives."""
    assert task.scenario
    drivers: list[Driver] = ["manual" for _ in range(task.populations)]
    return Recorder.start(task.scenario, drivers, [""] * len(drivers), trial).recording


def seats_in_focus(recording: Recording, focus: int) -> list[int]:
    """One robot of each side: that in the seat `focus`, and otherwise the first."""
    sides = recording.sides
    return [focus if sides[focus : focus + 1] == (side,) else sides.index(side) for side in range(sides[-1] + 1)]


def _thinned(genomes: Genomes, team: int) -> Genomes:
    """A whole team is simulated for each ghost, so a large team has fewer."""
    return Genomes.of(list(genomes)[:: 1 + team // 4]) if team >= 4 else genomes


def genome_of(driver: Driver) -> Genome | None:
    return driver.genome if isinstance(driver, Brain) and isinstance(driver.genome, Genome) else None
