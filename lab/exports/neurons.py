"""A genome as a list of neurons to fire."""

import graphlib
from typing import NamedTuple

from ...neat import Genome, Link, Node


class Neuron(NamedTuple):
    node: Node
    links: list[Link]
    """The enabled links into it."""


def neurons_of(genome: Genome) -> list[Neuron]:
    """Outputs and hidden nodes. In a feed-forward network, each comes after those that feed it."""
    neurons = {node.id: Neuron(node, []) for node in genome.nodes}
    for link in genome.links:
        if link.enabled:
            neurons[link.target].links.append(link)
    if genome.shape.recurrent:
        return list(neurons.values())
    sources = {target: [link.source for link in neuron.links] for target, neuron in neurons.items()}
    return [neurons[node] for node in graphlib.TopologicalSorter(sources).static_order() if node in neurons]
