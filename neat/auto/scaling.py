"""Making the search blind to the units of the inputs."""

from typing import NamedTuple, Self

import numpy as np

from ..genetics.activity import ACTIVITY
from ..genetics.arrays import MAX_WEIGHT, Genes, LinkGene, NodeGene, Pool, repeated
from ..genetics.genome import Genomes
from ..jit.compile import Array, Records, entry, hot
from ..jit.records import joined


class InputStatistics(NamedTuple):
    means: Array
    variances: Array

    @classmethod
    def measured(cls, activity: Array) -> Self:
        """From `ACTIVITY` of the shape (genomes, inputs)."""
        steps, own_means = activity["steps"], activity["mean_value"]
        count = np.maximum(steps.sum(axis=0), 1)
        means = (own_means * steps).sum(axis=0) / count
        return cls(means, (activity["deviations"] + steps * np.square(own_means - means)).sum(axis=0) / count)

    @classmethod
    def of_generation(cls, genomes: Genomes, activity: Array | None) -> Self | None:
        """From the `activity` of scored genomes, or else from their `inputs_seen`, which then stops counting.

        It is None if they were run where neither could count.
        """
        seen = joined(genomes.inputs_seen or (), ACTIVITY).reshape(-1, genomes.shape.inputs)
        genomes.inputs_seen = None
        if activity is not None and activity["steps"].any():
            seen = activity[genomes.pool.node_starts[:-1, None] + np.arange(genomes.shape.inputs)]
        return cls.measured(seen) if seen["steps"].any() else None

    @classmethod
    def unknown(cls, inputs: int) -> Self:
        return cls(np.zeros(inputs), np.zeros(inputs))

    def mixed_with(self, other: "InputStatistics") -> "InputStatistics":
        """Of equally many values from each."""
        gap = (self.means - other.means) / 2
        return InputStatistics(other.means + gap, (self.variances + other.variances) / 2 + gap * gap)

    @property
    def scale(self) -> "InputScale":
        """An input that never varied is scaled by its size, or by 1."""
        sizes, deviations = np.abs(self.means), np.sqrt(self.variances)
        varied = deviations > np.maximum(1e-9 * sizes, 1e-100)
        return InputScale(self.means, np.where(varied, deviations, np.where(sizes > 1e-100, sizes, 1.0)))

    @property
    def usual_values(self) -> Array:
        """An input that is mostly near 0, with rare peaks, has a mean far above its usual value.

        So the more an input varies for its size, the nearer to 0 this is.
        """
        squares = self.means * self.means
        return self.means * (squares / (squares + self.variances + 1e-300))


class InputScale(NamedTuple):
    """The usual value of each input, and its standard deviation.

    The search works on *parameters*: the weights and biases that a network would need if every input were usually 0,
    with a deviation of 1. They are listed as in `Genome.parameters`. The genomes that are scored have the scale folded
    into their weights and biases, so they read raw inputs.
    """

    means: Array
    deviations: Array

    def pool_of(self, structure: Genes, parameters: Array) -> Pool:
        """A genome of this structure for each row of parameters."""
        pool = repeated(structure, len(parameters))
        _set_parameters(pool.nodes, pool.links, np.ascontiguousarray(parameters), self.means, self.deviations)
        return pool

    def parameters_of(self, genes: Genes) -> Array:
        """The reverse, for one genome whose links are all enabled."""
        (means, deviations), weights = self._of_sources(genes), genes.links["weight"]
        biases = genes.nodes["bias"] + np.bincount(genes.links["target"], weights * means, len(genes.nodes))
        return np.concatenate([weights * deviations, biases[len(self.means) :]])

    def converted(self, structure: Genes, parameters: Array, earlier: "InputScale") -> Array:
        """The rows of parameters that give the same networks in this scale as the given rows did in an earlier one."""
        (means, deviations), (old_means, old_deviations) = self._of_sources(structure), earlier._of_sources(structure)
        count, result = len(means), parameters.copy()
        weights = parameters[:, :count] / old_deviations
        result[:, :count] = weights * deviations
        np.add.at(result.T, count + structure.links["target"] - len(self.means), (weights * (means - old_means)).T)
        return result

    def _of_sources(self, genes: Genes) -> tuple[Array, Array]:
        """For each link. Neurons need no scaling, since their values are about 1 in size."""
        neurons, sources = len(genes.nodes) - len(self.means), genes.links["source"]
        return np.append(self.means, np.zeros(neurons))[sources], np.append(self.deviations, np.ones(neurons))[sources]


@entry
def _set_parameters(
    nodes: Records[NodeGene], links: Records[LinkGene], parameters: Array, means: Array, deviations: Array
) -> None:
    """Give each of the equally large genomes in a pool one row of parameters, with the scale folded in."""
    inputs = len(means)
    for row in range(len(parameters)):
        slots, count = len(nodes) // len(parameters), len(links) // len(parameters)
        for slot in range(slots):
            nodes[row * slots + slot].bias = parameters[row, count + slot - inputs] if slot >= inputs else 0.0
        for index in range(count):
            link = links[row * count + index]
            mean, deviation = (means[link.source], deviations[link.source]) if link.source < inputs else (0.0, 1.0)
            link.weight = _within_limit(parameters[row, index] / deviation)
            nodes[row * slots + link.target].bias -= link.weight * mean
    for node in nodes:
        node.bias = _within_limit(node.bias)


@hot
def _within_limit(number: float) -> float:
    return min(max(number, -MAX_WEIGHT), MAX_WEIGHT)
