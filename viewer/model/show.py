"""One thing on show: a bout with its ghosts, or a network that computes XOR."""

import time
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ...agents import Brain
from ...agents.drivers import sensors_of
from ...agents.sensors import sensor_name
from ...lab.problems.xor import Xor
from ...neat import Genome
from ...neat.jit.compile import Array
from ...simulator import Simulator
from ...simulator.recordings.recorder import Recorder
from ...simulator.recordings.recording import Moment, Recording
from .bill import Bill
from .surgery import Part

TICKS_FOR_A_ROW = 20
"""How long each of XOR's four cases is shown."""
_GHOST_FRAMES = 10_000
_TICKS_AT_A_TIME = 16


class Mind(NamedTuple):
    """A driver as the brain panel shows it."""

    name: str
    seat: int
    """0 for the player, 1 for the opponent."""
    genome: Genome | None
    """Before any surgery. A script or a person has none."""
    labels: tuple[str, ...]
    """Of the inputs, then of the outputs."""
    values: Array
    """Of each input, output and hidden node."""
    cuts: frozenset[Part] = frozenset()
    forebear: Genome | None = None
    output_range: tuple[float, float] = (-np.inf, np.inf)
    """What the motors take."""


@dataclass(eq=False)
class Show:
    bill: Bill | None
    """A recording that was read from a file has none."""
    recording: Recording | None
    """XOR has none."""
    recorder: Recorder | None = None
    """Until the bout is over."""
    ghosts: Array | None = None
    """(genomes, frames, x y heading), NaN after a bout's end."""
    intact: "Show | None" = None
    """The same bout without the surgery."""
    edited: bool = False

    @classmethod
    def of(cls, bill: Bill) -> Self:
        task = bill.match.task.scenario
        intact = cls.of(unharmed) if (unharmed := bill.intact) else None
        if not task:
            return cls(bill, None, intact=intact)
        drivers, names = bill.entrants
        recorder, ghosts = Recorder.start(task, drivers, names, bill.trial_seed), None
        if bill.crowd and not (bill.cuts or bill.driving):
            crowd, frames = Brain(bill.crowd, task.robot.sensors), min(task.rules.max_ticks + 1, _GHOST_FRAMES)
            results = Simulator(task, workers=1).play(crowd, np.array([bill.trial_seed]), drivers[1:], frames=frames)
            ghosts = results.paths[:, 0]
        return cls(bill, recorder.recording, recorder, ghosts, intact)

    def forked(self, moment: Moment) -> Self:
        """Play on from an edited moment. The population's ghosts never met the edit, so they stay behind."""
        assert self.recording
        bill, intact = self.bill, None
        if bill:
            drivers, names = bill.entrants
            moment = moment._replace(drivers=tuple(drivers), names=tuple(names))
            if unharmed := bill.intact:
                intact = replace(self, bill=unharmed).forked(moment)
        recorder = Recorder.fork(self.recording, moment)
        return type(self)(bill, recorder.recording, recorder, intact=intact, edited=True)

    def again(self, bill: Bill) -> Self:
        """The bout with other surgery or another driver, from its last edit if that has a place for each robot."""
        if self.recording and self._keeps_edits(bill):
            return replace(self, bill=bill).forked(self.recording.moment(self.start))
        return self.of(bill)

    def restart_for(self, bill: Bill) -> int:
        """The tick from which `again` plays."""
        return self.start if self._keeps_edits(bill) else 0

    def _keeps_edits(self, bill: Bill) -> bool:
        return self.edited and self.recording is not None and len(bill.entrants[0]) == len(self.recording.seats)

    @property
    def start(self) -> int:
        """The tick of the last edit."""
        return self.recording.acts[-1].tick if self.recording else 0

    @property
    def length(self) -> int:
        if not self.recording:
            return len(Xor.table.inputs) * TICKS_FOR_A_ROW
        return max(self.recording.ticks, self.intact.length if self.intact else 0)

    @property
    def complete(self) -> bool:
        return not self.recorder and (not self.intact or self.intact.complete)

    @property
    def handmade(self) -> bool:
        """Whether it holds work that would be lost with it."""
        return self.edited or bool(self.bill and (self.bill.cuts or (self.bill.driving and self.length)))

    @property
    def manual_seat(self) -> int | None:
        drivers = self.recording.acts[-1].drivers if self.recording else ()
        return drivers.index("manual") if "manual" in drivers else None

    def record(self, seconds: float = np.inf) -> None:
        """Simulate ahead for about this long. A bout with a person in it waits for `drive`."""
        deadline = time.perf_counter() + seconds
        while self.recorder and self.manual_seat is None:
            self._step(_TICKS_AT_A_TIME)
            if time.perf_counter() > deadline:
                return
        if self.intact:
            self.intact.record(deadline - time.perf_counter())

    def drive(self, until: float, advance: float, turn: float) -> None:
        while self.recorder and self.manual_seat is not None and self.length < until:
            self.recorder.bout.steer(self.manual_seat, advance, turn)
            self._step(1)

    def _step(self, ticks: int) -> None:
        assert self.recorder
        self.recorder.step(ticks)
        self.recording = self.recorder.recording
        if self.recording.over:
            self.recorder = None

    def frozen(self) -> Self:
        """Played out as far as it can be, and free of the engine, so that it can go to another process."""
        self.record()
        return replace(self, recorder=None, intact=self.intact and self.intact.frozen())

    @property
    def xor_genome(self) -> Genome:
        brain = self.bill.player if self.bill else None
        assert isinstance(brain, Brain) and isinstance(brain.genome, Genome)
        return brain.genome

    def xor_inputs(self, time: float) -> tuple[float, float]:
        return tuple(Xor.table.inputs[min(int(time / TICKS_FOR_A_ROW), len(Xor.table.inputs) - 1)].tolist())

    def minds(self, time: float, probe: tuple[float, float] | None = None) -> list[Mind]:
        """The player's, then any opponent's. `probe` gives XOR other inputs than the case on show."""
        minds = self._robot_minds(self.recording, time) if self.recording else [self._xor_mind(time, probe)]
        bill = self.bill
        if bill and bill.driving != "alone":
            minds = [mind._replace(forebear=bill.forebears[mind.seat] if mind.genome else None) for mind in minds]
            if bill.match.player.champion and bill.cuts and time >= self.start:
                minds[0] = minds[0]._replace(genome=bill.match.player.champion.genome, cuts=bill.cuts)
        return minds

    def _xor_mind(self, time: float, probe: tuple[float, float] | None) -> Mind:
        assert self.bill
        network, task = self.xor_genome.network(), self.bill.match.task
        # A recurrent network is scored on the cases as one sequence.
        for inputs in [probe] if probe else Xor.table.inputs[: int(time / TICKS_FOR_A_ROW) + 1]:
            network(inputs)
        return Mind(self.bill.entrants[1][0], 0, self.xor_genome, task.input_names + task.output_names, network.values)

    def _robot_minds(self, recording: Recording, time: float) -> list[Mind]:
        act, values, body = recording.act_at(time), recording.values_at(time), recording.scenario.robot
        minds = []
        for seat, driver in enumerate(act.drivers):
            genome = driver.genome if isinstance(driver, Brain) and isinstance(driver.genome, Genome) else None
            labels = tuple(map(sensor_name, sensors_of(driver, body))) + (body.output_names if genome else ())
            minds.append(Mind(act.names[seat], seat, genome, labels, values[seat], output_range=body.output_range))
        return minds
