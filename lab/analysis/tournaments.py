"""Whether coevolution made progress: the generations' champions against each other."""

from pathlib import Path
from statistics import NormalDist
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from ...neat.jit.compile import Array
from ...neat.sections import Rate, Section
from ...simulator import trial_seeds
from ..arguments import AnyPath, FitnessFunction, PositiveCount, ProgressFunction, TrialCount, checked
from ..config.load import as_of
from ..config.model import Seed
from ..errors import InputError
from ..io.files import check_writable, read_bytes, write_atomically
from ..problems.fitness_function import function_needed
from ..runs.reader import RunReader

FILE_NAME = "tournament.json"
SAMPLE = 20
TRIALS = 288
MAX_ENTRANTS = 2000


class Tournament(Section):
    """The result of playing the champions of a contest's generations against each other.

    It shows whether later champions really beat earlier ones. A win is worth 1 point, and a draw is worth half a point.
    """

    version: Literal[1] = 1
    """The version of the file format."""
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
    """`points[i][j]` is the share of the points, from 0 to 1, that entrant i took from entrant j."""

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        if {len(self.populations), len(self.points), *map(len, self.points)} != {len(self.generations)}:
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
        """Each entrant's mean share of the points against all the others, from 0 to 1."""
        return ((np.sum(self.points, axis=1) - 0.5) / max(len(self.points) - 1, 1)).tolist()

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
        for entrant, row in enumerate(self.points):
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
        return np.array(self.points) > 0.5 + self.margin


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
    seed = config.seed or 0
    brains = [as_of(reader.config, entry.generation).task.brain(entry.genome) for entry in entries]
    matrix = config.task.cross_play(brains, trial_seeds(trials, seed, "test"), workers, fitness, progress)
    result = Tournament(
        seed=seed,
        trials=trials,
        generations=tuple(entry.generation for entry in entries),
        populations=tuple(entry.population for entry in entries),
        points=matrix.tolist(),
    )
    if save:
        write_atomically(reader.folder / FILE_NAME, result.model_dump_json() + "\n")
    return result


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
