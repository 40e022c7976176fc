"""Which nodes and links a child gains or loses. Deletion uses the same rates as addition."""

from ..genetics.activity import Activity
from ..genetics.buffer import GenomeBuffer
from ..jit.compile import Array, Records, hot
from ..jit.random import Stream, below, chance
from ..pruning.deletion import choose_link, choose_node, delete_link, delete_node
from ..settings import MutationSettings, Settings
from .growth import add_link, add_node
from .weights import limited


@hot
def grow(
    buffer: GenomeBuffer, rate_scale: float, activations: Array, mutation: MutationSettings, stream: Stream
) -> bool:
    """Perhaps add a node and a link. Returns whether either was tried."""
    node = chance(stream, mutation.add_node * rate_scale)
    link = not (node and mutation.exclusive) and chance(stream, mutation.add_link * rate_scale)
    if node:
        add_node(buffer, activations[below(stream, len(activations))], mutation, stream)
    if link:
        add_link(buffer, mutation, stream)
    return node or link


@hot
def prune(
    buffer: GenomeBuffer, rate_scale: float, activity: Records[Activity], settings: Settings, stream: Stream
) -> bool:
    """Perhaps delete a node and a link. Returns whether either was tried. `activity` is that of the parent."""
    mutation, delete, at_random = settings.mutation, settings.pruning.delete, settings.pruning.choose == "random"
    node = delete != "links" and chance(stream, mutation.add_node * rate_scale)
    may_lose_link = delete != "nodes" and not (node and mutation.exclusive)
    link = may_lose_link and chance(stream, mutation.add_link * rate_scale)
    slot = choose_node(buffer, at_random, activity, stream) if node else -1
    if slot >= 0:
        delete_node(buffer, slot, activity, mutation.limit, True)
        # The slots have moved, so what was measured no longer lines up.
        activity = activity[:0]
    index = choose_link(buffer, at_random, activity, stream) if link else -1
    if index >= 0:
        delete_link(buffer, index, activity)
    if slot >= 0 or index >= 0:
        # Deletion by saliency adds to biases.
        for neuron in buffer.nodes[: buffer.size.nodes]:
            neuron.bias = limited(neuron.bias, mutation)
    return node or link
