"""How a child's weights and biases come about: crossover and mutation."""

from .compiling import Record, hot
from .genes import Genes, Shape
from .streams import between, chance, normal


@hot
def cross(child: Genes, other: Genes, selection: Record, stream: Record) -> None:
    """Mix the other parent's common genes into `child`, which starts as a copy of the fitter parent."""
    at = 0
    for link in child.links:
        while at < len(other.links) and other.links[at].innovation < link.innovation:
            at += 1
        if at < len(other.links) and other.links[at].innovation == link.innovation:
            link.weight = _inherited(link.weight, other.links[at].weight, selection, stream)
    at = 0
    for node in child.nodes:
        while at < len(other.nodes) and other.nodes[at].id < node.id:
            at += 1
        if at < len(other.nodes) and other.nodes[at].id == node.id:
            node.bias = _inherited(node.bias, other.nodes[at].bias, selection, stream)


@hot
def _inherited(own: float, other: float, selection: Record, stream: Record) -> float:
    if selection.inherit.average:
        return (own + other) / 2
    return own if chance(stream, 0.5) else other


@hot
def mutate_weights(genes: Genes, shape: Shape, mutation: Record, stream: Record) -> None:
    scale = mutation.sigma_spread ** between(stream, -1.0, 1.0)
    for link in genes.links:
        if chance(stream, mutation.weight_rate):
            if chance(stream, mutation.replace):
                link.weight = new_weight(mutation, stream)
            else:
                link.weight = _limited(link.weight + scale * mutation.weight_sigma * normal(stream), mutation)
    for node in genes.nodes[shape.inputs :]:
        if chance(stream, mutation.bias_rate):
            node.bias = _limited(node.bias + scale * mutation.bias_sigma * normal(stream), mutation)


@hot
def new_weight(mutation: Record, stream: Record) -> float:
    return _limited(mutation.initial_sigma * normal(stream), mutation)


@hot
def _limited(weight: float, mutation: Record) -> float:
    return min(max(weight, -mutation.limit), mutation.limit)
