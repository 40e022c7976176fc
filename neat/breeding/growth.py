"""The mutations that add structure."""

from ..genetics.arrays import MAX_NODES
from ..genetics.buffer import Draft, add_weight, closes_loop, find_link, insert_node, mark_reached, sort_links
from ..genetics.innovations import NO_ROOM, number_of
from ..jit.compile import Record, hot
from ..jit.random import below, chance, normal
from .weights import limited, new_weight

_ATTEMPTS = 20


@hot
def add_link(draft: Draft, mutation: Record, stream: Record) -> None:
    source, target = _missing_pair(draft, stream) if mutation.new_link.missing else _unjoined_pair(draft, stream)
    if source >= 0:
        add_weight(draft, source, target, _added_weight(mutation, stream), mutation.limit)
        sort_links(draft)


@hot
def _unjoined_pair(draft: Draft, stream: Record) -> tuple[int, int]:
    """Two slots that no enabled link joins, or (-1, -1) if a few tries find none."""
    inputs = draft.shape.inputs
    for _ in range(_ATTEMPTS):
        source, target = below(stream, draft.size.nodes), inputs + below(stream, draft.size.nodes - inputs)
        index = find_link(draft, source, target)
        if index >= 0 and draft.links[index].enabled:
            continue
        if not closes_loop(draft, source, target):
            return source, target
    return -1, -1


@hot
def _missing_pair(draft: Draft, stream: Record) -> tuple[int, int]:
    """Two slots with no link gene between them, each such pair being equally likely, or (-1, -1) if none is left."""
    inputs, outputs, recurrent = draft.shape
    chosen, seen = (-1, -1), 0
    for target in range(inputs, draft.size.nodes):
        # The marked slots cannot be the source.
        mark_reached(draft, target, target if recurrent else target + 1, True)
        for link in draft.links[: draft.size.links]:
            if link.target == target:
                draft.marks[link.source] = True
        for source in range(draft.size.nodes):
            is_output = inputs <= source < inputs + outputs
            if not draft.marks[source] and (recurrent or not is_output):
                seen += 1
                if chance(stream, 1 / seen):
                    chosen = source, target
    return chosen


@hot
def enable_links(draft: Draft, rate: float, stream: Record) -> None:
    """Give each disabled link a chance to come back with the weight that it has."""
    for link in draft.links[: draft.size.links]:
        if not link.enabled and chance(stream, rate) and not closes_loop(draft, link.source, link.target):
            link.enabled = 1


@hot
def add_node(draft: Draft, activation: int, mutation: Record, stream: Record) -> None:
    """Put a node on a link.

    A split disables the link: weight 1 enters the new node, and the old weight leaves it. A node beside
    leaves the link alone, so with a small `link_sigma` it hardly changes what the network does.
    """
    index = _any_link(draft, mutation.split_disabled, stream)
    if index < 0 or draft.size.nodes >= MAX_NODES or draft.size.cramped:
        return
    old = draft.links[index]
    if not old.enabled and closes_loop(draft, old.source, old.target):
        return
    if mutation.node_ids.by_count:
        node_id, slot = _unused_id(draft, 0, 0)  # no link leads into node 0, so all such nodes share one series
    else:
        node_id, slot = _unused_id(draft, draft.nodes[old.source].id, draft.nodes[old.target].id)
    if slot == NO_ROOM:
        draft.size.cramped = True
        return
    insert_node(draft, slot)
    node = draft.nodes[slot]
    node.id, node.activation, node.bias = node_id, activation, 0.0
    if mutation.new_node.split:
        old.enabled = 0
        add_weight(draft, old.source, slot, 1.0, mutation.limit)
    else:
        node.bias = limited(mutation.bias_sigma * normal(stream), mutation)
        for link in draft.links[: draft.size.links]:
            if link.enabled and link.target == old.target:
                add_weight(draft, link.source, slot, new_weight(mutation, stream), mutation.limit)
    leaving = old.weight if mutation.new_node.split else _added_weight(mutation, stream)
    add_weight(draft, slot, old.target, leaving, mutation.limit)
    sort_links(draft)


@hot
def _added_weight(mutation: Record, stream: Record) -> float:
    return (mutation.link_sigma or mutation.initial_sigma) * normal(stream)


@hot
def _any_link(draft: Draft, disabled_too: bool, stream: Record) -> int:
    chosen, seen = -1, 0
    for index in range(draft.size.links):
        if disabled_too or draft.links[index].enabled:
            seen += 1
            if chance(stream, 1 / seen):
                chosen = index
    return chosen


@hot
def _unused_id(draft: Draft, source_id: int, target_id: int) -> tuple[int, int]:
    """The id and slot of a node between two others. A genome that already has that node gets the next one."""
    nodes, split = draft.nodes, 0
    while True:
        split += 1
        number = number_of(draft.known, source_id, target_id, split)
        if number == NO_ROOM or draft.size.nodes == len(nodes):
            return NO_ROOM, NO_ROOM
        node_id, slot = draft.shape.inputs + draft.shape.outputs + number, draft.size.nodes
        while nodes[slot - 1].id > node_id:
            slot -= 1
        if nodes[slot - 1].id != node_id:
            return node_id, slot
