"""Making the search blind to the units of the inputs."""

from typing import NamedTuple, Self

import numpy as np

from ..genetics.arrays import Genes, Pool, repeated
from ..genetics.genome import MAX_WEIGHT, Genomes
from ..jit.compile import Array


class InputScale(NamedTuple):
    """The mean and the standard deviation of each input.

    The search works on *parameters*: the weights and biases that a network would need if every input had a mean of 0
    and a deviation of 1. They are listed as in `Genome.parameters`. The genomes that are scored have the scale folded
    into their weights and biases, so they read raw inputs.
    """

    means: Array
    deviations: Array

    @classmethod
    def measured(cls, activity: Array) -> Self:
        """From `ACTIVITY` of the shape (genomes, inputs). An input that never varied is scaled by its size, or by 1."""
        steps, own_means = activity["steps"], activity["mean_value"]
        count = np.maximum(steps.sum(axis=0), 1)
        means = (own_means * steps).sum(axis=0) / count
        deviations = np.sqrt((activity["deviations"] + steps * np.square(own_means - means)).sum(axis=0) / count)
        varied = deviations > np.maximum(1e-9 * np.abs(means), 1e-100)
        return cls(means, np.where(varied, deviations, np.where(np.abs(means) > 1e-100, np.abs(means), 1.0)))

    @classmethod
    def of_generation(cls, genomes: Genomes, activity: Array | None) -> Self:
        """From the `activity` of scored genomes, or else from their `inputs_seen`, which then stops counting."""
        seen, genomes.inputs_seen = genomes.inputs_seen, None
        if activity is not None and activity["steps"].any():
            seen = activity[genomes.pool.node_starts[:-1, None] + np.arange(genomes.shape.inputs)]
        return cls.measured(np.asarray(seen))

    def pool_of(self, structure: Genes, parameters: Array) -> Pool:
        """A genome of this structure for each row of parameters."""
        (means, deviations), count = self._of_sources(structure), len(structure.links)
        weights = np.clip(parameters[:, :count] / deviations, -MAX_WEIGHT, MAX_WEIGHT)
        biases = np.zeros((len(parameters), len(structure.nodes)))
        biases[:, len(self.means) :] = parameters[:, count:]
        np.subtract.at(biases.T, structure.links["target"], (weights * means).T)
        pool = repeated(structure, len(parameters))
        pool.links["weight"], pool.nodes["bias"] = weights.ravel(), np.clip(biases, -MAX_WEIGHT, MAX_WEIGHT).ravel()
        return pool

    def parameters_of(self, genes: Genes) -> Array:
        """The reverse, for one genome whose links are all enabled."""
        (means, deviations), weights = self._of_sources(genes), genes.links["weight"]
        biases = genes.nodes["bias"] + np.bincount(genes.links["target"], weights * means, len(genes.nodes))
        return np.concatenate([weights * deviations, biases[len(self.means) :]])

    def _of_sources(self, genes: Genes) -> tuple[Array, Array]:
        """For each link. Neurons need no scaling, since their values are about 1 in size."""
        neurons, sources = len(genes.nodes) - len(self.means), genes.links["source"]
        return np.append(self.means, np.zeros(neurons))[sources], np.append(self.deviations, np.ones(neurons))[sources]
