"""Cutting links, silencing nodes and blinding sensors, and measuring what that costs."""

from typing import NamedTuple

from ...lab import Champion, Matchup, Problem, evaluate
from ...lab.champions.file import GenomeData
from ...lab.champions.score import tested_champion
from ...neat import Genome, Node

Part = int | tuple[int, int]
"""A node's id, or a link's source and target."""


class Effect(NamedTuple):
    """Mean fitness on the same trials."""

    intact: float
    operated: float
    trials: int


def is_cut(pair: tuple[int, int], cuts: frozenset[Part]) -> bool:
    """Whether a link is cut, itself or with one of its nodes."""
    return pair in cuts or pair[0] in cuts or pair[1] in cuts


def operated(genome: Genome, cuts: frozenset[Part]) -> Genome:
    """Every node keeps its place, so that the two brains compare. A silenced node's value is 0."""
    nodes = [Node(node.id, 0.0, "identity") if node.id in cuts else node for node in genome.nodes]
    links = [
        link._replace(enabled=False) if is_cut((link.source, link.target), cuts) else link for link in genome.links
    ]
    return Genome.build(genome.shape.inputs, genome.shape.outputs, nodes, links, genome.shape.recurrent)


def nodes_of(part: Part) -> tuple[int, ...]:
    return part if isinstance(part, tuple) else (part,)


def node_name(node: int, labels: tuple[str, ...]) -> str:
    return labels[node] if node < len(labels) else f"node {node}"


def cut_verb(cut: Part, inputs: int) -> str:
    if isinstance(cut, tuple):
        return "cut"
    return "blind" if cut < inputs else "silence"


def cut_name(cut: Part, task: Problem) -> str:
    names = (node_name(node, task.input_names + task.output_names) for node in nodes_of(cut))
    return f"{cut_verb(cut, len(task.input_names))} {' to '.join(names)}"


def effect_of(cuts: frozenset[Part], match: Matchup) -> Effect:
    intact = match.player.champion
    assert intact
    patient = intact.model_copy(update={"network": GenomeData.of(operated(intact.genome, cuts))})
    opponent = match.opponent.source if match.opponent else None
    scores = (evaluate(each, match.task, opponent, match.trials, match.seed, workers=1) for each in (intact, patient))
    return Effect(next(scores).fitness, next(scores).fitness, match.trials)


def champion_after(cuts: frozenset[Part], match: Matchup) -> Champion:
    """The player as a champion of its own task, newly scored, with the cuts noted in its origin."""
    intact = match.player.champion
    assert intact
    edits = intact.origin.edits + tuple(sorted(cut_name(cut, intact.task) for cut in cuts))
    origin = intact.origin.model_copy(update={"edits": edits})
    scorer = intact.task.scorer(workers=1)
    return tested_champion(operated(intact.genome, cuts), intact.task, scorer, origin, match.seed, match.trials)
