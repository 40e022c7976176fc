"""What `evolve` returns."""

from dataclasses import dataclass

from ..genetics.genome import Genome


@dataclass(frozen=True)
class Result:
    """What `evolve` returns: the best genome, and how much work it took to find."""

    genome: Genome
    """The fittest of all the genomes that were scored. If fitness is noisy, it is the one that did best when the most
    promising ones were scored several times more.
    """
    fitness: float
    """The fitness of `genome`. If fitness is noisy, it is a mean over new scorings, so it holds no luck."""
    generations: int
    """The number of generations that were scored."""
    evaluations: int
    """The number of times that a genome was scored. Each step of a gradient descent counts as two."""
    solved: bool
    """True if `fitness` reached the `target` that was given to `evolve`."""
    seed: int
    """The seed of the run. Pass it to `evolve` to repeat the run exactly."""
