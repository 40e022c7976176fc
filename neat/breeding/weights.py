"""Crossover and mutation of a child's weights and biases."""

from ..genetics.arrays import Genes, LinkGene, NodeGene, Pool, Shape, genes_at
from ..genetics.buffer import GenomeBuffer, closes_loop
from ..jit.compile import Integers, Records, entry, hot, hot_call
from ..jit.random import Stream, between, chance, normal, uniform
from ..jit.simd import filled, pick
from ..settings import MutationSettings


@hot
def cross(child: Genes, other: Genes, share: float, average: bool, stream: Stream) -> None:
    """Mix another parent into the weights and biases that it has in common with `child`.

    With `average`, each moves the fraction `share` of the way to the other parent's value. Without, it takes that value
    with the probability `share`. A share of 1/n for the nth parent gives all parents an equal part.
    """
    at = 0
    for link in child.links:
        weight, at = _weight_in(other.links, at, link)
        link.weight = _inherited(link.weight, weight, share, average, stream)
    _cross_biases(child.nodes, other.nodes, share, average, stream)


@hot_call
def cross_whole(child: GenomeBuffer, other: Genes, share: float, stream: Stream) -> None:
    """Like `cross`, but a link that takes the other parent's weight is also enabled or disabled as it is there."""
    at = 0
    for link in child.links[: child.size.links]:
        while at < len(other.links) and other.links[at].innovation < link.innovation:
            at += 1
        if at < len(other.links) and other.links[at].innovation == link.innovation and chance(stream, share):
            link.weight, enabled = other.links[at].weight, other.links[at].enabled
            if link.enabled or (enabled and not closes_loop(child, link.source, link.target)):
                link.enabled = enabled
    _cross_biases(child.nodes[: child.size.nodes], other.nodes, share, False, stream)


@hot
def _cross_biases(
    nodes: Records[NodeGene], others: Records[NodeGene], share: float, average: bool, stream: Stream
) -> None:
    at = 0
    for node in nodes:
        bias, at = _bias_in(others, at, node)
        node.bias = _inherited(node.bias, bias, share, average, stream)


@hot
def _inherited(own: float, other: float, share: float, average: bool, stream: Stream) -> float:
    if average:
        return own + share * (other - own)
    # A plain `if` would become a branch, which the processor guesses wrong half the time.
    return pick(filled(uniform(stream)) < share, other, own)[0]


@entry
def average_into(genes: Genes, pool: Pool, members: Integers, stream: Stream) -> None:
    """Average the weights and biases of `members` into `genes`, which must start as a copy of the first member."""
    for count in range(1, len(members)):
        cross(genes, genes_at(pool, members[count]), 1 / (count + 1), True, stream)


@hot_call
def add_difference(child: Genes, first: Genes, second: Genes, mutation: MutationSettings) -> None:
    """Add `mutation.difference` × (first - second) to each weight and bias.

    Where one of the two lacks a gene, the child's own value stands in for it.
    """
    here = there = 0
    for link in child.links:
        (ahead, here), (behind, there) = _weight_in(first.links, here, link), _weight_in(second.links, there, link)
        link.weight = limited(link.weight + mutation.difference * (ahead - behind), mutation)
    here = there = 0
    for node in child.nodes:
        (ahead, here), (behind, there) = _bias_in(first.nodes, here, node), _bias_in(second.nodes, there, node)
        node.bias = limited(node.bias + mutation.difference * (ahead - behind), mutation)


@hot
def _weight_in(links: Records[LinkGene], at: int, link: LinkGene) -> tuple[float, int]:
    """Find a link's weight in another genome, searching from index `at`. Without a match, it is the link's own.

    Also returns the index at which to start searching for the next link.
    """
    while at < len(links) and links[at].innovation <= link.innovation:
        if links[at].innovation == link.innovation:
            return links[at].weight, at + 1
        at += 1
    return link.weight, at


@hot
def _bias_in(nodes: Records[NodeGene], at: int, node: NodeGene) -> tuple[float, int]:
    while at < len(nodes) and nodes[at].id <= node.id:
        if nodes[at].id == node.id:
            return nodes[at].bias, at + 1
        at += 1
    return node.bias, at


@hot
def mutate_weights(genes: Genes, shape: Shape, mutation: MutationSettings, stream: Stream) -> None:
    scale = mutation.sigma_spread ** between(stream, -1.0, 1.0) if mutation.sigma_spread > 1 else 1.0
    for link in genes.links:
        if chance(stream, mutation.weight_rate):
            replaced, step = chance(stream, mutation.replace), normal(stream)
            moved = link.weight + scale * (mutation.weight_sigma + mutation.relative_sigma * abs(link.weight)) * step
            link.weight = limited(mutation.initial_sigma * step if replaced else moved, mutation)
    for node in genes.nodes[shape.inputs :]:
        if chance(stream, mutation.bias_rate):
            node.bias = limited(node.bias + scale * mutation.bias_sigma * normal(stream), mutation)
    if mutation.slope_rate:
        _mutate_slopes(genes, shape, mutation, stream)


@hot_call
def _mutate_slopes(genes: Genes, shape: Shape, mutation: MutationSettings, stream: Stream) -> None:
    """Scaling all that a neuron adds up changes its output just as scaling the slope of its activation would."""
    for slot in range(shape.inputs, len(genes.nodes)):
        if chance(stream, mutation.slope_rate):
            factor = 1 + mutation.slope_sigma * normal(stream)
            genes.nodes[slot].bias = limited(factor * genes.nodes[slot].bias, mutation)
            for link in genes.links:
                if link.target == slot:
                    link.weight = limited(factor * link.weight, mutation)


@hot
def new_weight(mutation: MutationSettings, stream: Stream) -> float:
    return limited(mutation.initial_sigma * normal(stream), mutation)


@hot
def limited(weight: float, mutation: MutationSettings) -> float:
    return min(max(weight, -mutation.limit), mutation.limit)


def clipped(pool: Pool, limit: float) -> Pool:
    """A copy whose weights and biases are within plus and minus `limit`."""
    nodes, links = pool.nodes.copy(), pool.links.copy()
    nodes["bias"], links["weight"] = nodes["bias"].clip(-limit, limit), links["weight"].clip(-limit, limit)
    return pool._replace(nodes=nodes, links=links)
