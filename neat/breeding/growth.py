"""The mutations that add structure."""

from ..genetics.arrays import MAX_NODES
from ..genetics.buffer import (
    GenomeBuffer,
    add_weight,
    closes_loop,
    ends_of,
    find_link,
    insert_node,
    mark_reached,
    sort_links,
)
from ..genetics.innovations import NO_ROOM, number_of
from ..jit.compile import hot, hot_call
from ..jit.random import Stream, below, chance, normal
from ..settings import MutationSettings
from .weights import limited, new_weight

_ATTEMPTS = 20


@hot_call
def add_link(buffer: GenomeBuffer, mutation: MutationSettings, stream: Stream) -> None:
    source, target = _missing_pair(buffer, stream) if mutation.new_link == "missing" else _unjoined_pair(buffer, stream)
    if source >= 0:
        add_weight(buffer, source, target, _added_weight(mutation, stream), mutation.limit)
        sort_links(buffer)


@hot
def _unjoined_pair(buffer: GenomeBuffer, stream: Stream) -> tuple[int, int]:
    """Two slots that no enabled link joins, or (-1, -1) if a few tries find none."""
    inputs = buffer.shape.inputs
    for _ in range(_ATTEMPTS):
        source, target = below(stream, buffer.size.nodes), inputs + below(stream, buffer.size.nodes - inputs)
        index = find_link(buffer, source, target)
        if index >= 0 and buffer.links[index].enabled:
            continue
        if not closes_loop(buffer, source, target):
            return source, target
    return -1, -1


@hot
def _missing_pair(buffer: GenomeBuffer, stream: Stream) -> tuple[int, int]:
    """Two slots with no link gene between them, each such pair being equally likely, or (-1, -1) if none is left."""
    inputs, outputs, recurrent = buffer.shape
    chosen, seen = (-1, -1), 0
    for target in range(inputs, buffer.size.nodes):
        # The marked slots cannot be the source. A recurrent network may have loops, so its range is empty.
        mark_reached(buffer, target, target if recurrent else target + 1, True)
        for link in buffer.links[: buffer.size.links]:
            if link.target == target:
                buffer.marks[link.source] = True
        for source in range(buffer.size.nodes):
            is_output = inputs <= source < inputs + outputs
            if not buffer.marks[source] and (recurrent or not is_output):
                seen += 1
                if chance(stream, 1 / seen):
                    chosen = source, target
    return chosen


@hot
def enable_links(buffer: GenomeBuffer, rate: float, stream: Stream) -> None:
    """Give each disabled link a chance to come back with the weight that it has."""
    for link in buffer.links[: buffer.size.links]:
        if not link.enabled and chance(stream, rate) and not closes_loop(buffer, link.source, link.target):
            link.enabled = 1


@hot_call
def add_node(buffer: GenomeBuffer, activation: int, mutation: MutationSettings, stream: Stream) -> None:
    """Add a hidden node on a random link.

    `split` disables that link, and puts weight 1 into the new node and the old weight out of it. `beside` keeps the
    link, so with a small `link_sigma` the new node hardly changes what the network does.
    """
    index = _any_link(buffer, mutation.split_disabled, stream)
    if index < 0 or buffer.size.nodes >= MAX_NODES or buffer.size.overflowed:
        return
    old = buffer.links[index]
    if not old.enabled and closes_loop(buffer, old.source, old.target):
        return
    if mutation.node_ids == "by_count":
        node_id, slot = _unused_id(buffer, 0, 0)  # no link leads into node 0, so all such nodes share one series
    else:
        node_id, slot = _unused_id(buffer, buffer.nodes[old.source].id, buffer.nodes[old.target].id)
    if slot == NO_ROOM:
        buffer.size.overflowed = True
        return
    insert_node(buffer, slot)
    node, (source, target) = buffer.nodes[slot], ends_of(old)
    node.id, node.activation, node.bias = node_id, activation, 0.0
    if mutation.new_node == "split":
        old.enabled = 0
        add_weight(buffer, source, slot, 1.0, mutation.limit)
    else:
        node.bias = limited(mutation.bias_sigma * normal(stream), mutation)
        for link in buffer.links[: buffer.size.links]:
            if link.enabled and link.target == target:
                add_weight(buffer, ends_of(link)[0], slot, new_weight(mutation, stream), mutation.limit)
    leaving = old.weight if mutation.new_node == "split" else _added_weight(mutation, stream)
    add_weight(buffer, slot, target, leaving, mutation.limit)
    sort_links(buffer)


@hot
def _added_weight(mutation: MutationSettings, stream: Stream) -> float:
    return (mutation.link_sigma or mutation.initial_sigma) * normal(stream)


@hot
def _any_link(buffer: GenomeBuffer, disabled_too: bool, stream: Stream) -> int:
    """The index of a random link, each being equally likely, or -1 if there is none."""
    chosen, seen = -1, 0
    for index in range(buffer.size.links):
        if disabled_too or buffer.links[index].enabled:
            seen += 1
            if chance(stream, 1 / seen):
                chosen = index
    return chosen


@hot
def _unused_id(buffer: GenomeBuffer, source_id: int, target_id: int) -> tuple[int, int]:
    """The id and slot for a new node between two others. If the genome already has that node, it gets the next id."""
    nodes, split = buffer.nodes, 0
    while True:
        split += 1
        number = number_of(buffer.innovations, source_id, target_id, split)
        if number == NO_ROOM or buffer.size.nodes == len(nodes):
            return NO_ROOM, NO_ROOM
        node_id, slot = buffer.shape.inputs + buffer.shape.outputs + number, buffer.size.nodes
        while nodes[slot - 1].id > node_id:
            slot -= 1
        if nodes[slot - 1].id != node_id:
            return node_id, slot
