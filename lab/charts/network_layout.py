"""Where to draw a network's nodes."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from ...neat import Genome
from ...neat.jit.compile import Array

Positions = dict[int, tuple[float, float]]
"""By node id, in the unit square: inputs at x = 0, outputs at x = 1, and the first of each at the least y."""

_EDGE = 0.12
"""Hidden nodes keep this far from the inputs and the outputs."""
_CROWDING = 20.0
"""How much worse it is to stand too near another node than to stand that far from the ideal place."""
_FEW_LINKS = 40
"""With no more than these, there is room to keep nodes off the links of others."""
_CLEARANCE = 0.07


def node_positions(genome: Genome, earlier: Mapping[int, tuple[float, float]] | None = None) -> Positions:
    """A place for every node. Hidden nodes stay where `earlier` has them, unless another stands there."""
    inputs, outputs, _ = genome.shape
    places = {node: (0.0, (node + 0.5) / inputs) for node in range(inputs)}
    places |= {inputs + index: (1.0, (index + 0.5) / outputs) for index in range(outputs)}
    hidden = [node.id for node in genome.nodes[outputs:]]
    spacing = min(0.2, 0.7 / math.sqrt(len(hidden) + 1))
    known = {node: earlier[node] for node in hidden if node in earlier} if earlier else {}
    # Places are complex numbers here, so that `abs` is a distance.
    spots = np.array([complex(*place) for place in known.values()])
    earlier_neighbours = np.tril(abs(spots[:, None] - spots) < spacing / 4, -1).sum(axis=1)
    places |= dict(itertools.compress(known.items(), earlier_neighbours == 0))
    if new := [node for node in hidden if node not in places]:
        _add(new, genome, places, spacing)
    return places


def _add(nodes: list[int], genome: Genome, places: Positions, spacing: float) -> None:
    """Put each node on the free site that is nearest to its depth, and to the height of its neighbours."""
    inputs, outputs, _ = genome.shape
    sources, targets = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    pairs = [(link.source, link.target) for link in genome.links if link.enabled]
    # A loop among the outputs would make them seem several layers deep.
    for source, target in (pair for pair in pairs if not inputs <= min(pair) <= max(pair) < inputs + outputs):
        sources[target].append(source)
        targets[source].append(target)
    before, after = _depths(range(inputs), targets), _depths(range(inputs, inputs + outputs), sources)

    steps, rim = max(25, 3 * math.isqrt(genome.hidden_count)), max(0.03, 0.4 * spacing)
    sites = (np.linspace(_EDGE, 1 - _EDGE, steps)[:, None] + 1j * np.linspace(rim, 1 - rim, steps)).ravel()
    room = np.full(len(sites), np.inf)
    for place in list(places.values())[inputs + outputs :]:
        room = np.minimum(room, abs(sites - complex(*place)))
    for node in sorted(nodes, key=lambda node: (before.get(node, 1), node)):
        heights = [places[other][1] for other in sources[node] + targets[node] if other in places] or [0.5]
        share = before.get(node, 1) / (before.get(node, 1) + after.get(node, 1))
        ideal = complex(share, sum(heights) / len(heights))
        # Moving sideways costs double, since it would turn forward links backward.
        cost = np.hypot(2 * (sites - ideal).real, (sites - ideal).imag) + _CROWDING * np.maximum(spacing - room, 0)
        if len(pairs) <= _FEW_LINKS:
            cost += _overlaps(sites, node, pairs, places)
        site = complex(sites[cost.argmin()])
        places[node], room = (site.real, site.imag), np.minimum(room, abs(sites - site))


def _overlaps(sites: Array, node: int, pairs: list[tuple[int, int]], places: Positions) -> Array:
    """How badly the node, at each site, would lie on other links, and its own links on other nodes."""
    known = {other: complex(*place) for other, place in places.items()}
    gaps = []
    for source, target in pairs:
        if source in known and target in known:
            gaps.append(_gaps(sites, known[source], known[target]))
        elif node in (source, target) and (end := source + target - node) in known:
            gaps += [_gaps(place, known[end], sites) for other, place in known.items() if other != end]
    return sum((4 * np.maximum(_CLEARANCE - gap, 0) for gap in gaps), np.zeros(len(sites)))


def _gaps(point: complex | Array, start: complex, end: complex | Array) -> Array:
    span, offset = np.asarray(end - start + 1e-9), point - start
    return abs(offset - span * (offset / span).real.clip(0, 1))


def _depths(starts: Iterable[int], onward: Mapping[int, list[int]]) -> dict[int, int]:
    """The longest path to each node that can be reached, leaving out the links that close a loop."""
    depths = dict.fromkeys(starts, 0)
    seen, finished = set(depths), []
    stack = [(node, iter(onward[node])) for node in depths]
    while stack:
        following = next((node for node in stack[-1][1] if node not in seen), None)
        if following is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, iter(onward[following])))
    rank = {node: index for index, node in enumerate(finished)}
    for node in reversed(finished):
        for following in onward[node]:
            if rank[following] < rank[node]:
                depths[following] = max(depths.get(following, 0), depths[node] + 1)
    return depths
