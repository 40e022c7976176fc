"""Testing and refining finished genomes on a problem."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ...agents import Driver
from ...neat import Genome
from ...neat.jit.compile import Array
from ...neat.pruning.minimize import ShrinkStep
from .fitness_function import BoutFitness

Progress = Callable[[float], None]
"""Takes the share of the work that is done, from 0 to 1."""


class Scorer(ABC):
    function: BoutFitness | None = None
    """The user's fitness function, which replaces the task's measure."""

    @property
    def ticks(self) -> int:
        """How many ticks it has simulated."""
        return 0

    @abstractmethod
    def test(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
        """The first player's `fitness` on the test trials of a seed, with any other fields of an `Evaluation`."""

    def typical_trial(self, players: Sequence[Driver], seed: int, trials: int) -> int:
        """Which of those trials gives the first player its median fitness."""
        return 0

    @abstractmethod
    def polish(self, genome: Genome, steps: int, seed: int, progress: Progress | None) -> tuple[Genome, int]:
        """The genome with better weights, and the evaluations that they took."""

    @abstractmethod
    def shrink(self, genome: Genome, seed: int, floor_for: Callable[[Array], Array]) -> Iterator[ShrinkStep]:
        """Ever smaller genomes. `floor_for` turns the fitness at the start into the least that is still as fit."""
