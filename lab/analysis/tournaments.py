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
from ..io.files import check_writable, read_bytes, write_whole
from ..problems.fitness_function import function_needed
from ..runs.reader import RunReader

FILE_NAME = "tournament.json"
SAMPLE = 20
TRIALS = 288
MAX_ENTRANTS = 2000


class Tournament(Section):
    version: Literal[1] = 1
    seed: Seed
    """`evaluate RUN@A --vs RUN@B --seed SEED --trials TRIALS` plays the bouts of one pair, A being the later."""
    trials: PositiveCount
    generations: Annotated[tuple[PositiveCount, ...], Field(min_length=1, max_length=MAX_ENTRANTS)]
    populations: tuple[Annotated[int, Field(ge=0, le=1)], ...]
    """Which population each generation's champion came from."""
    points: tuple[tuple[Rate, ...], ...]
    """[i][j] is the share of the points that entrant i took from entrant j."""

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        if {len(self.populations), len(self.points), *map(len, self.points)} != {len(self.generations)}:
            raise ValueError("the matrix does not match the generations")
        return self

    @property
    def margin(self) -> float:
        """A lead over 50% that chance gives to any one of all the pairs less than one time in twenty."""
        pairs = max(1, len(self.generations) * (len(self.generations) - 1) // 2)
        return NormalDist().inv_cdf(1 - 0.05 / pairs) * 0.5 / self.trials**0.5

    @property
    def strengths(self) -> list[float]:
        """Each entrant's share of the points against all the others."""
        return ((np.sum(self.points, axis=1) - 0.5) / max(len(self.points) - 1, 1)).tolist()

    @property
    def dominant(self) -> list[int]:
        """The generations whose champion beat every earlier dominant one; their count is the level reached."""
        return self._dominant_by(0)

    @property
    def clearly_dominant(self) -> list[int]:
        """The same by clear wins alone, so that chance adds no level."""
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
        """Triples of generations in which each clearly beats the next, and the last the first.

        There is one for each such win by the earliest of the three, so that they stay few enough to list.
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
    """Play a sample of a run's generations, or with None all. The result is saved in its folder.

    All play the last generation's task, each with the sensors of its own generation. A run that was evolved with a
    `fitness` function needs it here, and a bout then goes to the robot that it scores higher.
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
        write_whole(reader.folder / FILE_NAME, result.model_dump_json() + "\n")
    return result


@checked
def read_tournament(run: AnyPath) -> Tournament | None:
    """The last tournament that was played on a run, if any."""
    path = Path(run) / FILE_NAME
    try:
        return Tournament.model_validate_json(read_bytes(path, 100_000_000)) if path.exists() else None
    except ValidationError:
        raise InputError(f"{path} is damaged or from a newer version; `neatarena tournament` makes it anew") from None
