"""Testing and refining finished genomes on a problem."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ...agents import Brain, Driver
from ...neat import Genome, Genomes
from ...neat.jit.compile import Array
from ...neat.pruning.minimize import ShrinkStep, shrink
from .fitness_function import BoutFitness, Results
from .search_refiner import BATCHES_BETWEEN_CHECKS, SearchRefiner

Progress = Callable[[float], None]
"""Takes the share of the work that is done, from 0 to 1."""


class Scorer(ABC):
    """Tests, polishes and shrinks single genomes. `evaluate`, `polish` and `minimize` work through one."""

    function: BoutFitness | None = None
    """The user's fitness function, which replaces the task's measure."""
    rival: Brain | None = None
    """In a contest with unequal sides, the other side's champion, which refining keeps a genome fit against."""
    last_results: Results | None = None
    """Those of the bouts that it played last, if it plays any."""

    @property
    def ticks(self) -> int:
        """How many ticks it has simulated."""
        return 0

    @abstractmethod
    def test(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
        """The first player's `fitness` on the test trials of a seed, with any other fields of an `Evaluation`."""

    def fitness_in(self, players: Sequence[Driver], trial: int) -> float | None:
        """The first player's fitness in the bout with this seed, or None if the problem has no bouts."""
        return None

    def typical_trial(self, players: Sequence[Driver], seed: int, trials: int) -> int:
        """Which of those trials gives the first player its median fitness."""
        return 0

    @abstractmethod
    def refiner(self, genome: Genome, seed: int) -> SearchRefiner:
        """What measures the variants of this genome while it is polished or shrunk."""

    def polish(self, genome: Genome, steps: int, seed: int, progress: Progress | None) -> tuple[Genome, int]:
        """The genome with better weights, and the number of evaluations that finding them took."""
        refiner, best = self.refiner(genome, seed), genome
        for check, (improved, _) in enumerate(refiner.improvements(genome, steps)):
            best = improved
            if progress:
                progress(check * BATCHES_BETWEEN_CHECKS / steps)
        return best, refiner.evaluations

    def shrink(self, genome: Genome, seed: int, floor_for: Callable[[Array], Array]) -> Iterator[ShrinkStep]:
        """Ever smaller genomes. `floor_for` takes the fitness at the start, and gives the lowest that is acceptable."""
        return shrink(genome, self.refiner(genome, seed), floor_for)


class DirectScorer(Scorer):
    """For a problem with no bouts and no chance, where one call of `score` gives each genome its fitness."""

    def __init__(self, score: Callable[[Genomes, Array | None], Array]) -> None:
        self.score = score

    def test(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
        (player,) = players
        assert isinstance(player, Brain) and isinstance(player.genome, Genome)
        return {"fitness": float(self.score(Genomes.of([player.genome]), None)[0])}

    def refiner(self, genome: Genome, seed: int) -> SearchRefiner:
        return SearchRefiner(lambda genomes, trials, activity: self.score(genomes, activity)[:, None], seed)
