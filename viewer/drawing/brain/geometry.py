"""Where a network's nodes and links lie in a panel, and which of them is under the pointer."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from pygame import FRect

from ....lab.charts.network_layout import Positions, node_positions
from ....neat import Genome
from ....neat.jit.compile import Array
from ...graphics.canvas import Point, arc
from ...model.editing.surgery import Part

_BEZIER = np.array([[(1 - t) ** 2, 2 * t * (1 - t), t**2] for t in np.linspace(0, 1, 9)])
_REACH = 5


class LinkPath(NamedTuple):
    """A link as it is drawn. `pair` has the ids of its source and its target, and `path` has the points of its line."""

    pair: tuple[int, int]
    weight: float
    path: Array

    @property
    def middle(self) -> Point:
        x, y = (self.path[len(self.path) // 2] + self.path[(len(self.path) - 1) // 2]) / 2
        return x, y


class NetworkGeometry:
    """The positions of a genome's nodes and links, and of those that it has lost since `previous_champion`.

    `memory` has the position of every node that the panel has shown, so that nodes stay in place from one generation to
    the next. This genome's nodes are added to it.
    """

    def __init__(
        self,
        genome: Genome,
        previous_champion: Genome | None,
        rect: FRect,
        memory: Positions,
        marks_losses: bool = True,
    ) -> None:
        inputs, outputs, _ = genome.shape
        older = previous_champion or genome
        self.rect = rect
        self.slots = {node: slot for slot, node in enumerate([*range(inputs), *(node.id for node in genome.nodes)])}
        """For each node's id, its index in `BrainState.values`."""
        self.lost_nodes = [node.id for node in older.nodes if marks_losses and node.id not in self.slots]
        places = node_positions(genome, memory)
        if self.lost_nodes:
            places = node_positions(older, memory | places) | places
        memory |= places
        self.positions = {
            node: (rect.left + x * rect.width, rect.top + y * rect.height) for node, (x, y) in places.items()
        }
        inner = min(max(0.2 * min(rect.size) / math.sqrt(genome.hidden_count + 1), 2.5), 9)
        self.radii = dict.fromkeys(places, inner)
        for nodes in (range(inputs), range(inputs, inputs + outputs)):
            self.radii |= dict.fromkeys(nodes, min(max(0.36 * rect.height / len(nodes), 1.5), 10))
        weights, earlier = _weights(genome), _weights(older)
        self.links = self._link_paths(weights)
        """The enabled links, sorted by the size of their weights so that the strongest is drawn on top."""
        self.lost_links = self._link_paths(
            {pair: weight for pair, weight in earlier.items() if marks_losses and pair not in weights}
        )
        new_nodes = {node.id for node in genome.nodes} - {node.id for node in older.nodes}
        self.grown: set[Part] = {*(weights.keys() - earlier.keys()), *new_nodes}

    @cached_property
    def _segments(self) -> tuple[Array, Array, Array]:
        """For each straight piece of a link: its start, the vector to its end, and the index of its link."""
        starts = np.concatenate([np.zeros((0, 2)), *(link.path[:-1] for link in self.links)])
        ends = np.concatenate([np.zeros((0, 2)), *(link.path[1:] for link in self.links)])
        return starts, ends - starts, np.repeat(np.arange(len(self.links)), [len(each.path) - 1 for each in self.links])

    def part_at(self, point: Point) -> Part | None:
        node = min(self.slots, key=lambda node: math.dist(self.positions[node], point))
        if math.dist(self.positions[node], point) <= self.radii[node] + 3:
            return node
        starts, spans, owners = self._segments
        offsets = np.subtract(point, starts)
        along = ((offsets * spans).sum(axis=1) / ((spans**2).sum(axis=1) + 1e-9)).clip(0, 1)
        gaps = np.hypot(*(offsets - along[:, None] * spans).T)
        return self.links[owners[gaps.argmin()]].pair if gaps.min(initial=np.inf) <= _REACH else None

    def paths_through(self, part: Part) -> set[Part]:
        """A link alone, or every link by which signals reach a node or spread from it."""
        if isinstance(part, tuple):
            return {part}
        picked: set[Part] = {part}
        for near, far in ((0, 1), (1, 0)):
            reached, edge = {part}, {part}
            while edge:
                pairs = [link.pair for link in self.links if link.pair[near] in edge]
                picked.update(pairs)
                edge = {pair[far] for pair in pairs} - reached
                reached |= edge
        return picked

    def _link_paths(self, weights: dict[tuple[int, int], float]) -> list[LinkPath]:
        """A link that runs forward is straight.

        Any other curves to its left, so that A → B and B → A do not overlap.
        """
        pairs = sorted(weights, key=lambda pair: abs(weights[pair]))
        ends = np.reshape([self.positions[node] for pair in pairs for node in pair], (-1, 2, 2))
        spans = ends[:, 1] - ends[:, 0]
        bows = np.minimum(0.3, 36 / (np.hypot(*spans.T) + 1e-9))
        bends = ends.mean(axis=1) + bows[:, None] * spans[:, ::-1] * (1, -1)
        curves = _BEZIER @ np.stack([ends[:, 0], bends, ends[:, 1]], axis=1)
        return [
            LinkPath(pair, weights[pair], self._ring(pair[0]) if pair[0] == pair[1] else line if forward else curve)
            for pair, forward, line, curve in zip(pairs, (spans[:, 0] > 4).tolist(), ends, curves, strict=True)
        ]

    def _ring(self, node: int) -> Array:
        (x, y), radius = self.positions[node], self.radii[node]
        return arc((x, y - 1.2 * radius), 0.9 * radius, 0, math.tau, 14)


def _weights(genome: Genome) -> dict[tuple[int, int], float]:
    """The weights of the enabled links. This reads the gene arrays, since `genome.links` is slow for a large brain."""
    nodes, links = genome.genes
    links = links[links["enabled"] == 1]
    pairs = zip(nodes["id"][links["source"]].tolist(), nodes["id"][links["target"]].tolist(), strict=True)
    return dict(zip(pairs, links["weight"].tolist(), strict=True))
