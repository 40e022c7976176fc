"""What `evolve` returns."""

from dataclasses import dataclass, field
from typing import Literal

from ..archive.elites import Archive
from ..genetics.genome import Genome

Stopped = Literal["solved", "generations", "requested", "interrupted"]


@dataclass(frozen=True)
class Result:
    """What `evolve` returns: the best genome, and how it was found. In a Jupyter notebook, it shows as curves."""

    genome: Genome
    """The fittest of all the genomes that were scored, and in a tie the one with fewer links. If fitness is noisy, it
    is the one that did best when the most promising ones were scored several times more.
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
    stopped: Stopped = field(default="generations", repr=False)
    """Why the run ended: `"solved"` at the target, `"generations"` after its last generation, `"requested"` by the
    `stop` function, or `"interrupted"` by Ctrl-C.
    """
    history: tuple[dict[str, float], ...] = field(default=(), repr=False, hash=False)
    """A dict of figures for each generation, in order, so `pandas.DataFrame(result.history)` is a table.

    - `generation` counts from 1, and `evaluations` is the number of scorings up to the end of that generation.
    - `size` and `species` are the numbers of genomes and of species.
    - `best_fitness` and `mean_fitness` are the highest and the mean fitness. Under noise, the highest is partly luck.
    - `best_hidden` and `best_links` count the hidden nodes and enabled links of the generation's fittest genome.
      `mean_hidden` and `mean_links` are the means over all its genomes.
    - `pruning_share` and `noise` are as in `Generation`.
    """
    archive: Archive | None = field(default=None, repr=False, compare=False)
    """With novelty search or MAP-Elites, the behaviours that were seen and the map of elites. Otherwise None."""

    @property
    def summary(self) -> str:
        """One line that says how the run ended, and gives the fitness and the size of `genome`."""
        ending = {"solved": "Solved", "generations": "Finished", "requested": "Stopped", "interrupted": "Interrupted"}
        return (
            f"{ending[self.stopped]} after generation {self.generations}: fitness {self.fitness:.4g}, "
            f"hidden {self.genome.hidden_count}, links {self.genome.link_count}, evaluations {self.evaluations:,}"
        )

    def _repr_html_(self) -> str:
        from ...lab.notebook import result_html

        return result_html(self)
