"""Checking that genes from outside form networks that compiled code can safely run."""

import graphlib

import numpy as np

from ..jit.compile import Array
from .activations import ACTIVATIONS
from .arrays import MAX_NODES, MAX_WEIGHT, Pool, Shape

_QUICK_DEPTH = 30


def check_pool(pool: Pool, shape: Shape) -> None:
    """Raise ValueError unless every genome is sound. All are checked at once, since there may be a million."""
    for genes, starts in ((pool.nodes, pool.node_starts), (pool.links, pool.link_starts)):
        tiled = len(starts) > 0 and starts[0] == 0 and starts[-1] == len(genes) and (starts[1:] >= starts[:-1]).all()
        if not tiled or len(genes.shape) != 1 or starts.shape != (len(pool.node_starts),):
            raise ValueError("the genes do not divide into genomes: their start indices do not match the arrays")
    _check_nodes(pool, shape)
    if not all((np.abs(numbers) <= MAX_WEIGHT).all() for numbers in (pool.nodes["bias"], pool.links["weight"])):
        raise ValueError(f"weights and biases must be numbers within ±{MAX_WEIGHT:g}")
    _check_links(pool, shape)


def _check_nodes(pool: Pool, shape: Shape) -> None:
    ids, activations, counts = pool.nodes["id"], pool.nodes["activation"], np.diff(pool.node_starts)
    slots, fixed = np.arange(len(ids)) - pool.node_starts[:-1].repeat(counts), shape.inputs + shape.outputs
    if (counts < fixed).any() or not np.where(slots < fixed, ids == slots, ids > np.roll(ids, 1)).all():
        raise ValueError(f"node ids must be distinct, with outputs from {shape.inputs} to {fixed - 1}")
    if (counts > MAX_NODES).any():
        raise ValueError(f"a genome has at most {MAX_NODES:,} nodes")
    if not ((activations >= 0) & (activations < len(ACTIVATIONS))).all():
        raise ValueError("a node has an unknown activation")


def _check_links(pool: Pool, shape: Shape) -> None:
    sources, targets, enabled = pool.links["source"], pool.links["target"], pool.links["enabled"]
    counts = np.diff(pool.link_starts)
    firsts, slots = pool.node_starts[:-1].repeat(counts), np.diff(pool.node_starts).repeat(counts)
    joins_nodes = (sources >= 0) & (sources < slots) & (targets >= shape.inputs) & (targets < slots)
    if not (joins_nodes & (enabled >= 0) & (enabled <= 1)).all():
        raise ValueError("a link leads into an input, names a missing node, or is neither enabled nor disabled")
    pairs = np.sort((firsts + sources) * MAX_NODES + targets)
    if (pairs[1:] == pairs[:-1]).any():
        raise ValueError("two links join the same pair of nodes")
    if not shape.recurrent:
        _check_no_cycle(pool.nodes["id"], (firsts + sources)[enabled == 1], (firsts + targets)[enabled == 1])


def _check_no_cycle(ids: Array, sources: Array, targets: Array) -> None:
    """The links are given as positions in `ids`."""
    # A link whose source has no link into it is on no cycle. Dropping those leaves only very deep networks to sort.
    for _ in range(_QUICK_DEPTH):
        if not len(sources):
            return
        is_fed = np.zeros(len(ids), np.bool_)
        is_fed[targets] = True
        kept = is_fed[sources]
        sources, targets = sources[kept], targets[kept]
    order = graphlib.TopologicalSorter[int]()
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        order.add(target, source)
    try:
        order.prepare()
    except graphlib.CycleError as error:
        cycle = ids[error.args[1]].tolist()
        raise ValueError(f"nodes {cycle} form a cycle, which only a recurrent network may have") from None
