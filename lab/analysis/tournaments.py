"""Whether coevolution made progress: the generations' champions against each other."""

from pathlib import Path
from statistics import NormalDist
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from ...agents import Brain
from ...neat.jit.compile import Array
from ...neat.sections import Rate, Section
from ...simulator import trial_seeds
from ..arguments import AnyPath, FitnessFunction, PositiveCount, ProgressFunction, TrialCount, checked
from ..config.load import as_of
from ..config.model import Seed
from ..errors import InputError
from ..io.files import check_writable, read_bytes, write_atomically
from ..problems.base import Problem
from ..problems.evaluator import StoredChampion
from ..problems.fitness_function import BoutFitness, function_needed
from ..problems.scorer import Progress
from ..runs.reader import RunReader

FILE_NAME = "tournament.json"
SAMPLE = 20
TRIALS = 288
MAX_ENTRANTS = 2000

Matrix = tuple[tuple[float, ...], ...]


class Tournament(Section):
    """The result of playing the champions of a contest's generations against each other.

    It shows whether later champions really beat earlier ones. A win is worth 1 point, and a draw is worth half a point.

    If the sides are unequal, each of the first side's champions plays each of the second's. Champions of one side
    never meet then, so `dominant`, `clearly_dominant`, `forgetting` and `cycles` are empty.
    """

    version: Literal[1, 2] = 1
    """The version of the file format, which is 2 for unequal sides."""
    seed: Seed
    """The seed of the trials. `neatarena evaluate RUN@A --vs RUN@B --seed SEED --trials TRIALS` plays one pair's bouts
    again, where A is the later generation.
    """
    trials: PositiveCount
    """How many bouts each pair played."""
    generations: Annotated[tuple[PositiveCount, ...], Field(min_length=1, max_length=MAX_ENTRANTS)]
    """The generation of each entrant, earliest first."""
    populations: tuple[Annotated[int, Field(ge=0, le=1)], ...]
    """The population, 0 or 1, that each entrant came from."""
    points: tuple[tuple[Rate, ...], ...]
    """`points[i][j]` is the share of the points, from 0 to 1, that entrant i took from entrant j.

    With unequal sides, i is a champion of the first side and j one of the second."""
    sides: tuple[str, str] | None = None
    """The names of the sides, if they are unequal."""
    fitness: tuple[Matrix, Matrix] | None = None
    """With unequal sides, a table for each: `fitness[side][i][j]` is the mean fitness of that side's champion i
    against the other side's champion j."""

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        tables = self.points, *(self.fitness or ())
        lengths = {len(self.populations), *(len(each) for table in tables for each in (table, *table))}
        if lengths != {len(self.generations)} or (self.sides is None) != (self.fitness is None):
            raise ValueError("the matrix does not match the generations")
        return self

    @property
    def margin(self) -> float:
        """How far above 0.5 a share of the points must be to count as a clear win.

        If all entrants were equally strong, under 5% of tournaments would show an earlier champion winning clearly.
        """
        pairs = max(1, len(self.generations) * (len(self.generations) - 1) // 2)
        return NormalDist().inv_cdf(1 - 0.05 / pairs) * 0.5 / self.trials**0.5

    @property
    def strengths(self) -> list[float]:
        """Each entrant's mean share of the points against all the others, from 0 to 1.

        With unequal sides, these are the first side's champions, against all of the second's.
        """
        if self.sides:
            return np.mean(self.points, axis=1).tolist()
        return ((np.sum(self.points, axis=1) - 0.5) / max(len(self.points) - 1, 1)).tolist()

    @property
    def side_fitness(self) -> dict[str, list[float]]:
        """With unequal sides, by the side's name, each champion's mean fitness against all of the other side's."""
        tables = zip(self.sides or (), self.fitness or (), strict=True)
        return {side: np.mean(table, axis=1).tolist() for side, table in tables}

    @property
    def dominant(self) -> list[int]:
        """The generations whose champion is dominant, which means that it beats every earlier dominant champion.

        The first entrant is always dominant. The longer this list, the more steps of real progress the run made.
        """
        return self._dominant_by(0)

    @property
    def clearly_dominant(self) -> list[int]:
        """Like `dominant`, but only clear wins count, so that luck adds no step."""
        return self._dominant_by(self.margin)

    def _dominant_by(self, margin: float) -> list[int]:
        levels: list[int] = []
        for entrant, row in enumerate(() if self.sides else self.points):
            if all(row[earlier] > 0.5 + margin for earlier in levels):
                levels.append(entrant)
        return [self.generations[entrant] for entrant in levels]

    @property
    def forgetting(self) -> list[tuple[int, int]]:
        """Pairs (later, earlier) of generations in which the earlier champion wins clearly."""
        earlier, later = np.nonzero(np.triu(self._clear_wins()))
        return sorted((self.generations[a], self.generations[b]) for a, b in zip(later, earlier, strict=True))

    @property
    def cycles(self) -> list[tuple[int, int, int]]:
        """Triples of generations in which the first clearly beats the second, the second the third, and the third the
        first.

        Each starts with its earliest generation. Only one is listed for each first and second, to keep the list short.
        """
        wins, cycles = self._clear_wins(), []
        for first, second in zip(*np.nonzero(np.triu(wins)), strict=True):
            thirds = np.flatnonzero((wins[second] & wins[:, first])[first:])
            if len(thirds):
                cycles.append(tuple(self.generations[at] for at in (first, second, first + thirds[0])))
        return cycles

    def _clear_wins(self) -> Array:
        return (np.array(self.points) > 0.5 + self.margin) & (not self.sides)


@checked
def tournament(
    run: AnyPath,
    sample: PositiveCount | None = SAMPLE,
    trials: TrialCount = TRIALS,
    workers: PositiveCount | None = None,
    progress: ProgressFunction | None = None,
    save: bool = True,
    fitness: FitnessFunction | None = None,
) -> Tournament:
    """Play the champions of a contest's generations against each other, and return the `Tournament`.

    All of them play the last generation's task, each with the sensors that it had in its own generation.

    - `run` is the folder of a contest's run.
    - `sample` is how many generations take part, evenly spaced from the first to the last. With None, all do.
    - `trials` is how many bouts each pair plays.
    - `workers` is how many threads play the bouts. With None, all cores are used.
    - `progress` is called now and then with the share of the work that is done, from 0 to 1.
    - `save` writes the result to `tournament.json` in the run folder, replacing any earlier one.
    - `fitness` is the function that the run was evolved with, if any. A bout is then won by the robot that it scores
      higher.

    Raises InputError if the run is not a contest, or if there would be under 2 or over 2,000 entrants.
    """
    with RunReader(run, fitness) as reader:
        last = reader.store.last_generation()
        config, count = as_of(reader.config, last), min(sample or last, last)
        if config.task.populations != 2:
            raise InputError(f"{run} is not a contest; a tournament needs a run of two robots, such as coevolution")
        if not 2 <= count <= MAX_ENTRANTS:
            raise InputError(f"a tournament takes from 2 to {MAX_ENTRANTS:,} generations, and this one has {count:,}")
        if config.custom_fitness and not fitness:
            raise function_needed(run, "tournament")
        if fitness and not config.custom_fitness:
            raise InputError(f"{run} was evolved without a fitness function, so its tournament cannot take one")
        if save:
            check_writable(reader.folder)
        entries = [reader.best_of(round(at), workers) for at in np.linspace(1, last, count).tolist()]
        rivals = [reader.store.best_of(entry.generation, 1) for entry in entries]
    task, seed = config.task, config.seed or 0
    seeds = trial_seeds(trials, seed, "test")

    def brains_of(champions: list[StoredChampion]) -> list[Brain]:
        return [as_of(reader.config, at).task.task_of(side).brain(genome) for at, side, genome in champions]

    if task.side_names:
        tables = _between_sides(task, [brains_of(entries), brains_of(rivals)], seeds, workers, fitness, progress)
    else:
        tables: dict[str, Any] = {
            "points": task.cross_play(brains_of(entries), seeds, workers, fitness, progress).tolist()
        }
    result = Tournament(
        seed=seed,
        trials=trials,
        generations=tuple(entry.generation for entry in entries),
        populations=tuple(entry.population for entry in entries),
        **tables,
    )
    if save:
        write_atomically(reader.folder / FILE_NAME, result.model_dump_json(exclude_none=True) + "\n")
    return result


def _between_sides(
    task: Problem,
    brains: list[list[Brain]],
    trials: Array,
    workers: int | None,
    function: BoutFitness | None,
    progress: Progress | None,
) -> dict[str, Any]:
    """The fields of a `Tournament` with unequal sides. Each side's fitness takes bouts of its own."""
    count = len(brains[0])
    fitness, results = np.zeros((2, 2, count, count))
    for side, own_task in enumerate(task.side_tasks):
        played = own_task.bouts_against(brains[side], brains[1 - side], trials, workers, function)
        for column, (scores, outcomes) in enumerate(played):
            fitness[side, :, column], results[side, :, column] = scores.mean(axis=1), outcomes.mean(axis=1)
            if progress:
                progress((side + (column + 1) / count) / 2)
    return {
        "version": 2,
        "sides": task.side_names,
        "points": ((results[0] + 1) / 2).tolist(),
        "fitness": fitness.tolist(),
    }


@checked
def read_tournament(run: AnyPath) -> Tournament | None:
    """Returns the `Tournament` saved in the run folder `run`, or None if there is none. A damaged one raises
    InputError.
    """
    path = Path(run) / FILE_NAME
    try:
        return Tournament.model_validate_json(read_bytes(path, 100_000_000)) if path.exists() else None
    except ValidationError:
        raise InputError(f"{path} is damaged or from a newer version; `neatarena tournament` plays a new one") from None
