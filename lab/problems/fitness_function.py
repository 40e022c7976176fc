"""A user's own fitness for robots: what it is given, and the checks on what it returns."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...neat.jit.compile import Array
from ...neat.plugins import Plugin
from ..errors import InputError

_OWN_BOUTS_ONLY = (
    "A genome's fitness must depend on its own bouts alone, so that generations can be compared. "
    "Leave out ranks, z-scores and random numbers."
)

Recording = Callable[[], Array]
"""Plays the bouts again, and returns something of every tick."""


class Results:
    """What happened in a batch of bouts. Your fitness function is given one, and returns a score for each bout.

    Each array has a row for each genome and a column for each bout, and the scores must have that shape too. A genome's
    score must depend on its own bouts alone.

    ```python
    def thrifty(results):
        return results.own["lights"] - 0.01 * results.own["distance"]


    lab.evolve("light-seeking", fitness=thrifty)
    ```
    """

    def __init__(
        self,
        own: Array,
        rival: Array,
        record_paths: Recording,
        record_readings: Recording | None = None,
        record_motors: Recording | None = None,
        members: Array | None = None,
    ) -> None:
        self.own = own
        """What the genome's robot did. It is a structured array, so `own["lights"]` gives one of these fields:

        - `lights`: how many lights it ate.
        - `ticks`: for how many ticks it was active, which ends when it is out of the bout.
        - `energy`: the energy that it had left at the end.
        - `distance`: how far it travelled, in the same unit as `arena.size`.
        - `result`: 1 for a win, −1 for a loss, and 0 for a draw or when it played alone.
        - `status`: how it ended, which is 0 for still active, 1 for stalled, 2 for out of energy, 3 for finished, and
          4 for out in a hazard.
        - `idle`: the ticks in which it asked for under 10% of its top speed and under 10% of its fastest turn.
        - `spinning`: the ticks in which it turned more than it advanced, each as a share of its fastest, and was not
          idle.
        - `stalls`: how many times it drove into something solid.
        - `forced_stalls`: how many times the other robot stalled against it.
        - `collisions`: `stalls` + `forced_stalls`.
        - `x`, `y` and `heading`: where it was at the end, in metres, and the way that it faced, in radians.
        - `speed`: its mean speed while it was active, in metres a second.
        - `goal_distance`, `goal_time` and `goal_reached`, if there is a `fitness.goal` or a goal zone.
        - `success` and the other fields of `simulator.Measures.world`, if the task has zones, pucks, teams or the like.
        - `area` and your own rewards, if `fitness.terms` weighs them or your fitness plug-in `uses` them.
        """
        self.rival = rival
        """The same fields for its opponent. With only one robot, this equals `own`."""
        self.members = own[..., None] if members is None else members
        """The same fields for each single robot, in the shape (genomes, bouts, robots). The genome's robots come first.

        For a team, `own` has the totals of `lights`, `poison`, `stalls`, `forced_stalls` and `collisions`, and means of
        the rest.
        """
        self._record_paths, self._record_readings, self._record_motors = record_paths, record_readings, record_motors

    @cached_property
    def paths(self) -> Array:
        """Where the robot was at each tick, in the shape (genomes, bouts, `rules.max_ticks` + 1, 3).

        The last axis holds x, y and the heading, which is in radians anticlockwise from the x axis. The first frame is
        the start, and frames after the end of a bout are NaN. Reading this plays the bouts again, so it takes time.
        """
        return self._record_paths()

    @cached_property
    def readings(self) -> Array:
        """What its sensors read at each frame of `paths`, in the shape (genomes, bouts, frames, sensors).

        It is NaN once the robot is out or the bout is over. Reading this plays the bouts again.
        """
        return _recorded("readings", self._record_readings)

    @cached_property
    def motors(self) -> Array:
        """The advance and the turn that it then chose, from -1 to 1, in the shape (genomes, bouts, frames, 2).

        It is NaN once the robot is out or the bout is over. Reading this plays the bouts again.
        """
        return _recorded("motors", self._record_motors)


def _recorded(name: str, record: Recording | None) -> Array:
    if record is None:
        raise InputError(f"these results have no {name}")
    return record()


BoutFitness = Callable[[Results], Array]
"""Gives a fitness for each bout, in the shape of `results.own`: (genomes, bouts)."""


def function_needed(subject: object, call: str) -> InputError:
    return InputError(
        f"{subject} was evolved with a Python fitness function, which is not saved with it; "
        f"pass it from Python, as in lab.{call}(..., fitness=your_function)"
    )


def plugin_fitness(plugin: Plugin, batch: Results) -> Array:
    """A plug-in's scores pass the checks of any fitness function, and the errors point at its file and line."""
    try:
        fitness = checked_fitness(lambda results: plugin.call(results, shapes=(results.own.shape,)), batch)
    except InputError as error:
        raise plugin.error(str(error).removeprefix("the fitness function ")) from None
    check_in_range(plugin, fitness)
    return fitness


def check_in_range(plugin: Plugin, fitness: Array) -> None:
    low, high = plugin.options["range"]
    if len(outside := fitness[(fitness < low) | (fitness > high)]):
        raise plugin.error(f"returned {outside[0]:g}, which is outside its range of {low:g} to {high:g}")


def checked_fitness(function: BoutFitness, batch: Results) -> Array:
    fitness = _called_on(function, batch, slice(None))
    means = fitness.mean(axis=1)
    if not np.isfinite(means).all():
        genome = int(np.isfinite(means).argmin())
        raise InputError(
            f"the fitness function gave genome {genome} of {len(means)} the fitness {means[genome]}, "
            "but it must be a finite number. Look for a division by zero, as in a z-score of equal values."
        )
    if len(means) == 1:
        return fitness
    # Alone, the best or the worst can keep a relative fitness, such as a rank of 0, but both cannot.
    for genome in (int(means.argmax()), int(means.argmin())):
        with np.errstate(all="ignore"):
            alone = _called_on(function, batch, slice(genome, genome + 1))
        if not np.allclose(alone, fitness[genome], atol=1e-9 * np.abs(fitness).max()):
            raise InputError(
                f"the fitness function gave a genome {means[genome]:.4g} among others, "
                f"but {alone.mean():.4g} for the same bouts alone. {_OWN_BOUTS_ONLY}"
            )
    return fitness


def copy_of(batch: Results, genomes: slice = slice(None)) -> Results:
    """For a user's function, which may work on the arrays in place."""
    return Results(
        batch.own[genomes].copy(),
        batch.rival[genomes].copy(),
        lambda: batch.paths[genomes].copy(),
        lambda: batch.readings[genomes].copy(),
        lambda: batch.motors[genomes].copy(),
        batch.members[genomes].copy(),
    )


def _called_on(function: BoutFitness, batch: Results, genomes: slice) -> Array:
    results = copy_of(batch, genomes)
    returned, shape = function(results), results.own.shape
    try:
        fitness = np.array(returned, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"the fitness function must return an array of numbers, not {returned!r:.40}") from None
    if fitness.shape != shape:
        raise InputError(
            f"the fitness function must return the shape {shape}, with a row for each genome and a column "
            f"for each bout, not {fitness.shape}"
        )
    return fitness
