"""The first generation: minimal genomes, or variations of a given one."""

import numpy as np

from ..genetics.activations import ACTIVATIONS, IDENTITY
from ..genetics.arrays import LINK, NODE, Genes, Pool, Shape, genes_at, pool_size
from ..jit.compile import Records, entry
from ..jit.random import Stream
from ..settings import NetworkSettings, Settings
from .weights import mutate_weights, new_weight


def minimal_genes(shape: Shape, settings: NetworkSettings) -> Genes:
    """Every input joined to every output, with all weights 0."""
    nodes = np.zeros(shape.inputs + shape.outputs, NODE)
    nodes["id"] = np.arange(len(nodes))
    nodes["activation"] = IDENTITY
    nodes["activation"][shape.inputs :] = ACTIVATIONS.index(settings.output_activation)
    links = np.zeros(shape.inputs * shape.outputs, LINK)
    links["target"], links["source"] = np.divmod(np.arange(len(links)), shape.inputs)
    links["target"] += shape.inputs
    links["enabled"] = 1
    return Genes(nodes, links)


@entry
def initialise_weights(pool: Pool, shape: Shape, anew: bool, records: Records[Settings], stream: Stream) -> None:
    """If `anew`, draw every weight at random. Otherwise mutate the weights of every genome but the first."""
    mutation = records[0].mutation
    for index in range(pool_size(pool)):
        genes = genes_at(pool, index)
        if anew:
            for link in genes.links:
                link.weight = new_weight(mutation, stream)
        elif index > 0:
            mutate_weights(genes, shape, mutation, stream)
