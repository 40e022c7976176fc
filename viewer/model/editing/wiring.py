"""Wiring a brain by hand. Each function returns a new genome."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....agents import Robot
from ....lab import InputError
from ....neat import Genome, Link, Node
from .surgery import Part, nodes_of


class Vehicle(NamedTuple):
    """One of Braitenberg's vehicles: a sensor on each side, and a link from each to a wheel."""

    crossed: bool
    weight: float
    bias: float
    about: str


VEHICLES = {
    "Fear": Vehicle(False, 6, 0.2, "Each sensor speeds up the wheel on its own side, so it turns from the light."),
    "Aggression": Vehicle(True, 6, 0.2, "Each sensor speeds up the opposite wheel, so it charges at the light."),
    "Love": Vehicle(False, -3, 1, "Each sensor slows the wheel on its own side, so it turns to the light and slows."),
    "Explorer": Vehicle(True, -3, 1, "Each sensor slows the opposite wheel, so it lingers, and then turns away."),
}


def blank(genome: Genome) -> Genome:
    """The same inputs and outputs, with nothing between them."""
    return _built(genome, [node._replace(bias=0.0) for node in genome.nodes[: genome.shape.outputs]], [])


def side_sensors(robot: Robot) -> tuple[int, int] | None:
    """The inputs that a vehicle would use: two sensors of one kind, nearest to 45° on each side. Light comes first."""
    if robot.drive != "wheels":
        return None
    for kind in dict.fromkeys(["light", *(sensor.kind for sensor in robot.sensors)]):
        angles = {at: getattr(sensor, "angle", 0) for at, sensor in enumerate(robot.sensors) if sensor.kind == kind}
        left, right = (
            [(abs(side * angle - 45), at) for at, angle in angles.items() if side * angle > 0] for side in (1, -1)
        )
        if left and right:
            return min(left)[1], min(right)[1]
    return None


def as_vehicle(genome: Genome, sensors: tuple[int, int], vehicle: Vehicle) -> Genome:
    wheels = [node._replace(bias=vehicle.bias) for node in genome.nodes[:2]]
    pairs = zip(sensors, reversed(wheels) if vehicle.crossed else wheels, strict=True)
    return _built(genome, wheels, [Link(sensor, wheel.id, vehicle.weight) for sensor, wheel in pairs])


def with_link(genome: Genome, source: int, target: int, weight: float = 1.0) -> Genome:
    """Add a link, or set its weight. Raises InputError if the network cannot have it."""
    if target < genome.shape.inputs:
        raise InputError("A link cannot lead into an input.")
    others = [link for link in genome.links if link[:2] != (source, target)]
    try:
        return _built(genome, genome.nodes, [*others, Link(source, target, weight)])
    except ValueError:
        raise InputError("That link would close a loop, and this network is not recurrent.") from None


def next_node(genome: Genome) -> int:
    return genome.nodes[-1].id + 1


def with_node(genome: Genome) -> Genome:
    """Add a hidden node, whose id is `next_node`."""
    return _built(genome, [*genome.nodes, Node(next_node(genome), 0.0, "tanh")], genome.links)


def value_of(genome: Genome, part: Part) -> float | None:
    """A link's weight or a node's bias. An input, or a part that the genome lacks, has none."""
    values = {link[:2]: link.weight for link in genome.links if link.enabled} | {
        node.id: node.bias for node in genome.nodes
    }
    return values.get(part)


def with_value(genome: Genome, part: Part, value: float) -> Genome:
    """Set a link's weight or a node's bias."""
    if isinstance(part, tuple):
        return with_link(genome, *part, value)
    return _built(
        genome, [node._replace(bias=value) if node.id == part else node for node in genome.nodes], genome.links
    )


def can_delete(genome: Genome, part: Part) -> bool:
    return isinstance(part, tuple) or part >= genome.shape.inputs + genome.shape.outputs


def without(genome: Genome, part: Part) -> Genome:
    """Delete a link, or a hidden node with its links."""
    links = [link for link in genome.links if not (link[:2] == part or part in nodes_of(link[:2]))]
    return _built(genome, [node for node in genome.nodes if node.id != part], links)


def for_inputs(genome: Genome, places: Sequence[int | None]) -> Genome:
    """The genome for another list of inputs. `places` has the old index of each, or None for a new one."""
    shift = len(places) - genome.shape.inputs
    ids = {old: new for new, old in enumerate(places) if old is not None} | {
        node.id: node.id + shift for node in genome.nodes
    }
    links = [
        link._replace(source=ids[link.source], target=ids[link.target]) for link in genome.links if link.source in ids
    ]
    nodes = [node._replace(id=ids[node.id]) for node in genome.nodes]
    return Genome.build(len(places), genome.shape.outputs, nodes, links, genome.shape.recurrent)


def _built(like: Genome, nodes: Iterable[Node], links: Iterable[Link]) -> Genome:
    numbered = [link._replace(innovation=number) for number, link in enumerate(links)]
    return Genome.build(like.shape.inputs, like.shape.outputs, nodes, numbered, like.shape.recurrent)
