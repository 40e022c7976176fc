"""What the brain panel shows of a playback at one moment."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...agents.drivers import sensors_of
from ...neat import Examples, Genome
from ...neat.jit.compile import Array
from ...simulator.recordings.recording import Recording
from .bout_spec import BoutSpec
from .editing.surgery import Part, sensor_labels
from .playback import Episode, Playback, genome_of, seats_in_focus


class BrainState(NamedTuple):
    """A driver at one moment, as the brain panel shows it."""

    name: str
    side: int
    """0 for the player, 1 for the opponent."""
    genome: Genome | None
    """The genome without the user's cuts. A scripted driver or a person has none."""
    labels: tuple[str, ...]
    """The names of the inputs, then those of the outputs."""
    values: Array
    """The value of each node: first the inputs, then the outputs, then the hidden nodes."""
    mean_sizes: Sequence[float]
    """The mean of the absolute value of each node, over the whole bout."""
    colour: int = 0
    """An index into the theme's `SIDES`."""
    family: Hashable = None
    """It is the same for brains in which equal ids mean the same node."""
    changes: str = ""
    """As in `BoutSpec`."""
    marks_losses: bool = True
    cuts: frozenset[Part] = frozenset()
    previous_champion: Genome | None = None
    output_range: tuple[float, float] = (-np.inf, np.inf)
    """The lowest and highest output that the motors accept."""
    has_values: bool = True
    """False if the task gives the viewer no inputs for the network, so that `values` means nothing."""


def brain_states(
    playback: Playback, time: float, probe: tuple[float, ...] | None = None, focus: int = 0
) -> list[BrainState]:
    """The state of the player, then of any opponent. `probe` gives inputs to use in place of the current case.

    A team is shown by its robot in the seat `focus`, or else by its first.
    """
    states = (
        _robot_states(playback.recording, time, focus) if playback.recording else _network_states(playback, time, probe)
    )
    spec = playback.spec
    if spec and spec.driving != "alone":
        states = [_described(state, spec) for state in states]
        if spec.changes and time >= playback.start:
            own = states[0]
            values = np.where([slot in spec.cuts for slot in range(len(own.values))], 0, own.values)
            values[spec.genome.shape.inputs :] = own.values[spec.genome.shape.inputs :]
            states[0] = own._replace(genome=spec.uncut_genome, values=values, cuts=spec.cuts, changes=spec.changes)
    return states


def _network_states(playback: Playback, time: float, probe: tuple[float, ...] | None) -> list[BrainState]:
    assert playback.spec
    task, states = playback.spec.match.task, []
    for seat, (driver, name) in enumerate(zip(*playback.spec.drivers_and_names, strict=True)):
        if genome := genome_of(driver):
            network, labels = genome.network(), task.input_names + task.output_names
            for inputs in [probe] if probe else _inputs_until(playback, time, genome.shape.recurrent):
                network(inputs)
            values = (
                playback.episode.values[min(int(time), playback.length - 1)] if playback.episode else network.values
            )
            state = BrainState(name, seat, genome, labels, values, _mean_sizes_of(playback, genome), seat)
            states.append(state._replace(has_values=playback.has_timeline))
    return states


def _mean_sizes_of(playback: Playback, genome: Genome) -> Sequence[float]:
    if playback.episode:
        return _mean_sizes(playback.episode)[0]
    return _mean_sizes_on(playback.examples, genome) if playback.examples else ()


def _inputs_until(playback: Playback, time: float, recurrent: bool) -> Array:
    """The rows of inputs that bring a new network to its state at a time."""
    if not playback.examples:
        return np.empty(0)
    case = playback.case_at(time)
    # A recurrent network is scored on the cases as one sequence, so the earlier ones affect its state.
    return playback.examples.inputs[0 if recurrent else case : case + 1]


def _robot_states(recording: Recording, time: float, focus: int) -> list[BrainState]:
    segment, values, states = recording.segment_at(time), recording.values_at(time), []
    for side, seat in enumerate(seats_in_focus(recording, focus)):
        driver, body, sizes = segment.drivers[seat], recording.scenario.robot_of(side), _mean_sizes(recording)[seat]
        genome, inputs = genome_of(driver), sensor_labels(sensors_of(driver, body))
        labels = (*inputs, *(body.output_names if genome else ()))
        state = BrainState(segment.names[seat], side, genome, labels, values[seat], sizes, side)
        states.append(state._replace(output_range=body.output_range))
    return states


def _described(state: BrainState, spec: BoutSpec) -> BrainState:
    """Add what only the spec knows: the brain's ancestry, and its run in a race."""
    player = spec.match.opponent if state.side else spec.match.player
    origin = player.champion.origin if player and player.champion else None
    return state._replace(
        previous_champion=spec.previous_champions[state.side] if state.genome else None,
        marks_losses=spec.marks_losses,
        colour=state.side ^ spec.contender,
        family=origin and (spec.contender, origin.preset, origin.seed, origin.population),
    )


@lru_cache(4)
def _mean_sizes(source: Recording | Episode) -> list[list[float]]:
    """For each seat, the mean absolute value of each node. A long bout is sampled."""
    values = source.values[:: 1 + len(source.values) // 256]
    return np.atleast_2d(abs(values).mean(axis=0)).tolist()


@lru_cache(4)
def _mean_sizes_on(examples: Examples, genome: Genome) -> list[float]:
    network, values = genome.network(), []
    for row in examples.inputs[:256]:
        network(row)
        values.append(network.values)
    return np.abs(values).mean(axis=0).tolist()
