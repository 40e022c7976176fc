"""A genome that notes its nodes' values, whoever runs it. Pruning and the default search need those."""

from numpy.typing import ArrayLike

from ....neat import Genome, Genomes, Network
from ....neat.jit.compile import Array


class RecordedGenome(Genome):
    def __init__(self, genome: Genome) -> None:
        super().__init__(genome.shape, genome.genes, check=False)
        self._alone = Genomes.of([self])
        self.activity = self._alone.new_activity()
        """A record for each node, the inputs first."""

    def network(self) -> Network:
        return Network(self._alone.networks, len(self.activity), self.shape, check=False, activity=self.activity)

    def predict(self, rows: ArrayLike) -> Array:
        return self._alone.predict(rows, self.activity)[0]


def add_activity(total: Array, more: Array) -> None:
    """Count in `total` the values that `more` has counted, by Chan's formula for joining two variances."""
    steps = total["steps"] + more["steps"]
    gap, share = more["mean_value"] - total["mean_value"], more["steps"] / steps.clip(1)
    total["deviations"] += more["deviations"] + gap**2 * total["steps"] * share
    total["mean_value"] += gap * share
    total["steps"] = steps
