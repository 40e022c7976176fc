"""The mutations that add structure. Each may edit the genes that it is given, and returns the result."""

from .compiling import Record, Records, inner
from .genes import Genes, Shape
from .graph import connect, enabled_count, find_link, nth_enabled, reached, with_gap
from .innovations import Innovations, number_of
from .streams import below

_ATTEMPTS = 20


@inner
def add_link(genes: Genes, shape: Shape, weight: float, known: Innovations, stream: Record) -> Genes:
    """Join two nodes that no enabled link joins, if a few tries find such a pair."""
    for _ in range(_ATTEMPTS):
        source = below(stream, len(genes.nodes))
        target = shape.inputs + below(stream, len(genes.nodes) - shape.inputs)
        index = find_link(genes.links, source, target)
        if index >= 0 and genes.links[index].enabled:
            continue
        if shape.recurrent or not reached(genes, target, target + 1, True)[source]:
            return connect(genes, source, target, weight, known)
    return genes


@inner
def add_node(genes: Genes, shape: Shape, activation: int, known: Innovations, stream: Record) -> Genes:
    """Split a link: it is disabled, a link of weight 1 enters the new node, and its weight leaves it."""
    index = nth_enabled(genes.links, below(stream, enabled_count(genes.links)))
    if index < 0:
        return genes
    old = genes.links[index]
    old.enabled = 0
    node_id, slot = _unused_id(genes.nodes, old, shape, known)
    genes = Genes(with_gap(genes.nodes, slot), genes.links)
    node = genes.nodes[slot]
    node.id, node.activation, node.bias = node_id, activation, 0.0
    for link in genes.links:
        link.source += link.source >= slot
        link.target += link.target >= slot
    source, target, weight = old.source, old.target, old.weight
    return connect(connect(genes, source, slot, 1.0, known), slot, target, weight, known)


@inner
def _unused_id(nodes: Records, link: Record, shape: Shape, known: Innovations) -> tuple[int, int]:
    """The id and slot of a node on this link. A genome that splits it again gets the next id."""
    split = 0
    while True:
        split += 1
        number = number_of(known, nodes[link.source].id, nodes[link.target].id, split)
        node_id = shape.inputs + shape.outputs + number
        slot = len(nodes)
        while nodes[slot - 1].id > node_id:
            slot -= 1
        if nodes[slot - 1].id != node_id:
            return node_id, slot
