"""Where a brain's nodes and links lie in a panel, and which of them is under the pointer."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from pygame import FRect

from ...lab.layout import Positions, node_positions
from ...neat import Genome
from ...neat.compiling import Array
from ..model.surgery import Part
from .canvas import Point, arc

_BEZIER = np.array([[(1 - t) ** 2, 2 * t * (1 - t), t**2] for t in np.linspace(0, 1, 13)])
_REACH = 5


class Wire(NamedTuple):
    pair: tuple[int, int]
    weight: float
    path: Array

    @property
    def middle(self) -> Point:
        x, y = (self.path[len(self.path) // 2] + self.path[(len(self.path) - 1) // 2]) / 2
        return x, y


class Wiring:
    """`memory` has every place that a node ever had in this panel, and gains this genome's."""

    def __init__(self, genome: Genome, forebear: Genome | None, rect: FRect, memory: Positions) -> None:
        inputs, outputs, _ = genome.shape
        places = node_positions(genome, memory)
        memory |= places
        lost = (
            {node: at for node, at in node_positions(forebear, memory).items() if node not in places}
            if forebear
            else {}
        )
        memory |= lost
        spots = {
            node: (rect.left + x * rect.width, rect.top + y * rect.height) for node, (x, y) in (places | lost).items()
        }

        self.slots = {node: slot for slot, node in enumerate([*range(inputs), *(node.id for node in genome.nodes)])}
        self.spots = spots
        inner = min(max(0.2 * min(rect.size) / math.sqrt(genome.hidden_count + 1), 2.5), 9)
        self.radii = dict.fromkeys(spots, inner)
        for nodes in (range(inputs), range(inputs, inputs + outputs)):
            self.radii |= dict.fromkeys(nodes, min(max(0.36 * rect.height / len(nodes), 1.5), 10))
        weights, earlier = _weights(genome), _weights(forebear or genome)
        self.wires = [Wire(pair, weight, self._path(*pair)) for pair, weight in weights.items()]
        self.lost_wires = [
            Wire(pair, weight, self._path(*pair)) for pair, weight in earlier.items() if pair not in weights
        ]
        self.lost_nodes = list(lost)
        older = {node.id for node in (forebear or genome).nodes}
        self.grown: set[Part] = {*(weights.keys() - earlier.keys()), *({node.id for node in genome.nodes} - older)}

    @cached_property
    def _segments(self) -> tuple[Array, Array, Array]:
        """The start and the span of each straight piece, and which wire it is of."""
        starts = np.concatenate([np.zeros((0, 2)), *(wire.path[:-1] for wire in self.wires)])
        ends = np.concatenate([np.zeros((0, 2)), *(wire.path[1:] for wire in self.wires)])
        return starts, ends - starts, np.repeat(np.arange(len(self.wires)), [len(each.path) - 1 for each in self.wires])

    def part_at(self, point: Point) -> Part | None:
        node = min(self.slots, key=lambda node: math.dist(self.spots[node], point))
        if math.dist(self.spots[node], point) <= self.radii[node] + 3:
            return node
        starts, spans, owners = self._segments
        offsets = np.subtract(point, starts)
        along = ((offsets * spans).sum(axis=1) / ((spans**2).sum(axis=1) + 1e-9)).clip(0, 1)
        gaps = np.hypot(*(offsets - along[:, None] * spans).T)
        return self.wires[owners[gaps.argmin()]].pair if gaps.min(initial=np.inf) <= _REACH else None

    def _path(self, source: int, target: int) -> Array:
        """Straight if it runs forward. Otherwise it bows to its own left, so that the two ways of a loop differ."""
        (x1, y1), (x2, y2) = self.spots[source], self.spots[target]
        if source == target:
            return arc((x1, y1 - 1.2 * self.radii[source]), 0.9 * self.radii[source], 0, math.tau, 14)
        if x2 > x1 + 4:
            return np.array([(x1, y1), (x2, y2)])
        bow = min(0.3, 36 / (math.hypot(x2 - x1, y2 - y1) + 1e-9))
        bend = (x1 + x2) / 2 + bow * (y2 - y1), (y1 + y2) / 2 - bow * (x2 - x1)
        return _BEZIER @ np.array([(x1, y1), bend, (x2, y2)])


def _weights(genome: Genome) -> dict[tuple[int, int], float]:
    return {(link.source, link.target): link.weight for link in genome.links if link.enabled}
