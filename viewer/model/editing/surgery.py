"""Brain surgery (ablation): cutting links and nodes out of a network, and measuring the change in its fitness."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from ....agents import Sensor
from ....agents.sensors import sensor_name
from ....lab import Champion, Matchup, Problem, evaluate
from ....lab.champions.file import GenomeData
from ....lab.champions.score import tested_champion
from ....neat import Genome, Node

Part = int | tuple[int, int]
"""A part of a network: a node as its id, or a link as the ids of its source and its target."""


class SurgeryEffect(NamedTuple):
    """The mean fitness without and with the user's changes, both on the same trials."""

    intact: float
    with_cuts: float
    trials: int


def is_cut(pair: tuple[int, int], cuts: frozenset[Part]) -> bool:
    """Whether a link is out of use, because it or one of its two nodes is cut."""
    return pair in cuts or pair[0] in cuts or pair[1] in cuts


def with_cuts(genome: Genome, cuts: frozenset[Part]) -> Genome:
    """A genome in which the cut links are disabled, and each cut node has no links and the value 0.

    No node is removed, so the values of the two networks can be compared position by position.
    """
    nodes = [Node(node.id, 0.0, "identity") if node.id in cuts else node for node in genome.nodes]
    links = [
        link._replace(enabled=False) if is_cut((link.source, link.target), cuts) else link for link in genome.links
    ]
    return Genome.build(genome.shape.inputs, genome.shape.outputs, nodes, links, genome.shape.recurrent)


def nodes_of(part: Part) -> tuple[int, ...]:
    return part if isinstance(part, tuple) else (part,)


def node_name(node: int, labels: tuple[str, ...]) -> str:
    return labels[node] if node < len(labels) else f"node {node}"


def with_side(name: str) -> str:
    """An input's name with its side in words, so that `light +40°` becomes `light 40° left`."""
    if not (found := re.fullmatch(r"(.*) ([+-][\d.]+)°", name)):
        return name
    angle = math.remainder(float(found[2]), 360)
    side = (
        "ahead"
        if not angle
        else "behind"
        if abs(angle) == 180
        else f"{abs(angle):g}° {'left' if angle > 0 else 'right'}"
    )
    return f"{found[1]} {side}"


def sensor_labels(sensors: Sequence[Sensor]) -> tuple[str, ...]:
    """The sensors' names with their sides. One that faces forward says so if others of its kind do not."""
    names = [sensor_name(sensor) for sensor in sensors]
    angled = {name.rpartition(" ")[0] for name in names if name.endswith("°")}
    return tuple(f"{name} ahead" if name in angled else with_side(name) for name in names)


def cut_verb(cut: Part, inputs: int) -> str:
    """The word for cutting a part: a link is cut, an input is blinded, and any other node is silenced."""
    if isinstance(cut, tuple):
        return "cut"
    return "blind" if cut < inputs else "silence"


def cut_name(cut: Part, task: Problem) -> str:
    names = (node_name(node, task.input_names + task.output_names) for node in nodes_of(cut))
    return f"{cut_verb(cut, len(task.input_names))} {' to '.join(names)}"


def mean_fitness(match: Matchup, genome: Genome | None = None) -> float:
    """The player's mean fitness on the trials of the match, with another genome if one is given."""
    player = match.player.source
    if genome and isinstance(player, Champion):
        player = player.model_copy(update={"network": GenomeData.of(genome)})
    opponent = match.opponent.source if match.opponent else None
    return evaluate(player, match.task, opponent, match.trials, match.seed, workers=1).fitness


def champion_with(genome: Genome, edits: tuple[str, ...], match: Matchup) -> Champion:
    """The player with another genome, as a new champion. It is scored again, and its origin lists the `edits`."""
    intact = match.player.champion
    assert intact
    origin = intact.origin.model_copy(update={"edits": intact.origin.edits + edits})
    tested = tested_champion(genome, intact.task, intact.task.scorer(workers=1), origin, match.seed, match.trials)
    return tested.with_rival(intact.rival)
