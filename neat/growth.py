"""The mutations that add structure."""

from .compiling import Record, hot
from .draft import Draft, add_weight, find_link, insert_node, mark_reached, sort_links
from .genes import MAX_NODES
from .innovations import NO_ROOM, number_of
from .streams import below, chance, normal
from .weights import new_weight

_ATTEMPTS = 20


@hot
def add_link(draft: Draft, mutation: Record, stream: Record) -> None:
    """Join two nodes that no enabled link joins, if a few tries find such a pair."""
    inputs = draft.shape.inputs
    for _ in range(_ATTEMPTS):
        source, target = below(stream, draft.size.nodes), inputs + below(stream, draft.size.nodes - inputs)
        index = find_link(draft, source, target)
        if index >= 0 and draft.links[index].enabled:
            continue
        mark_reached(draft, target, target + 1, True)
        if draft.shape.recurrent or not draft.marks[source]:
            add_weight(draft, source, target, _added_weight(mutation, stream), mutation.limit)
            sort_links(draft)
            return


@hot
def add_node(draft: Draft, activation: int, mutation: Record, stream: Record) -> None:
    """Put a node on a link.

    A split disables the link: weight 1 enters the new node, and the old weight leaves it. A node beside
    leaves the link alone, so with a small `link_sigma` it hardly changes what the network does.
    """
    index = _any_enabled_link(draft, stream)
    if index < 0 or draft.size.nodes >= MAX_NODES or draft.size.cramped:
        return
    old = draft.links[index]
    node_id, slot = _unused_id(draft, old)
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
        node.bias = mutation.bias_sigma * normal(stream)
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
def _any_enabled_link(draft: Draft, stream: Record) -> int:
    chosen, seen = -1, 0
    for index in range(draft.size.links):
        seen += draft.links[index].enabled
        if draft.links[index].enabled and chance(stream, 1 / seen):
            chosen = index
    return chosen


@hot
def _unused_id(draft: Draft, link: Record) -> tuple[int, int]:
    """The id and slot of a node on this link. A genome that already has that node gets the next one."""
    nodes, split = draft.nodes, 0
    while True:
        split += 1
        number = number_of(draft.known, nodes[link.source].id, nodes[link.target].id, split)
        if number == NO_ROOM or draft.size.nodes == len(nodes):
            return NO_ROOM, NO_ROOM
        node_id, slot = draft.shape.inputs + draft.shape.outputs + number, draft.size.nodes
        while nodes[slot - 1].id > node_id:
            slot -= 1
        if nodes[slot - 1].id != node_id:
            return node_id, slot
