"""Which genome `evolve` returns, and with what fitness. If fitness is noisy, that takes more scoring."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..auto.retesting import Scoring, mean_if_it_reaches, winner_of
from ..auto.rounds import starts_a_round
from ..generation import Generation
from ..genetics.genome import Genome


class Scored(NamedTuple):
    genome: Genome
    fitness: float


@dataclass(frozen=True)
class Candidates:
    """All that the choice remembers from one generation to the next. A checkpoint saves each field by its type."""

    best: Scored | None = None
    """The fittest genome so far. If fitness is noisy, only one that was confirmed to reach the target."""
    noisy: bool = False
    of_earlier_rounds: tuple[Genome, ...] = ()
    of_last_generation: tuple[Genome, ...] = ()


def _improves_on(generation: Generation, best: Scored) -> bool:
    """Whether its best genome is fitter, or just as fit with fewer links."""
    if generation.best_fitness != best.fitness:
        return generation.best_fitness > best.fitness
    return generation.genomes.link_counts.item(generation.leaders.item(0)) < best.genome.link_count


class WinnerChoice:
    def __init__(self, target: float, score_again: Scoring, may_be_noisy: bool) -> None:
        self._target, self._score_again, self._may_be_noisy = target, score_again, may_be_noisy
        self.candidates = Candidates()

    @property
    def solved(self) -> bool:
        best = self.candidates.best
        return best is not None and best.fitness >= self._target

    def record(self, generation: Generation) -> None:
        before, reached = self.candidates, generation.best_fitness >= self._target
        best, noisy, earlier = before.best, before.noisy or bool(generation.noise > 0), before.of_earlier_rounds
        if reached and generation.number == 1 and generation.finalists and self._may_be_noisy:
            # No genome has been scored twice yet, so this may have been luck.
            noisy = bool(self._score_again([generation.best])[0] != generation.best_fitness)
        if starts_a_round(generation.number):
            earlier = (*earlier[-2:], *generation.finalists[-1:])
        if noisy:
            best = self._confirmed(generation.finalists) if reached else None
        elif best is None or _improves_on(generation, best):
            best = Scored(generation.best, generation.best_fitness)
        self.candidates = Candidates(best, noisy, earlier, generation.finalists)

    def _confirmed(self, finalists: Sequence[Genome]) -> Scored | None:
        for genome in reversed(finalists):
            if (mean := mean_if_it_reaches(self._target, genome, self._score_again)) is not None:
                return Scored(genome, mean)
        return None

    def choose(self) -> Scored:
        """With noisy fitness, the highest score so far was mostly luck, so the finalists are scored again."""
        candidates = self.candidates
        if candidates.best is not None:
            return candidates.best
        finalists = list(dict.fromkeys([*candidates.of_earlier_rounds, *candidates.of_last_generation]))
        best = Scored(*winner_of(finalists, self._score_again))
        self.candidates = replace(candidates, best=best)
        return best
