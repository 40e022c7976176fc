"""neat-python's JSON network format, version 1.0."""

import json
from typing import Any

from ...neat.genetics.activations import SIGMOID_SLOPE, STEEP_TANH_SLOPE
from .neurons import neurons_of
from .subject import Subject

_SCALES = {"sigmoid": SIGMOID_SLOPE / 5, "tanh": 1 / 2.5, "steep_tanh": STEEP_TANH_SLOPE / 2.5}
"""neat-python multiplies a sigmoid's argument by 5 and a tanh's by 2.5."""
_TIMESTAMP = "1970-01-01T00:00:00Z"
"""The format requires one. It is fixed, so that equal champions give equal files."""


def as_neat_python(subject: Subject) -> str:
    inputs, outputs, recurrent = subject.genome.shape

    def key(node: int) -> int:
        """There, inputs count down from -1 and outputs up from 0."""
        return -1 - node if node < inputs else node - inputs

    nodes, connections = [], []
    for node, links in neurons_of(subject.genome):
        # The scale goes into the weights, since many readers of this format ignore `response`.
        scale, kind = _SCALES.get(node.activation, 1.0), "output" if node.id < inputs + outputs else "hidden"
        activation = "tanh" if node.activation == "steep_tanh" else node.activation
        nodes.append(_node(key(node.id), kind, activation, "sum", scale * node.bias))
        connections += [
            {"from": key(link.source), "to": key(link.target), "weight": scale * link.weight, "enabled": True}
            for link in links
        ]
    champion = subject.champion
    origin = {"fitness": champion.score.fitness, "generation": champion.origin.generation} if champion else {}
    network = {
        "format_version": "1.0",
        "network_type": "recurrent" if recurrent else "feedforward",
        "metadata": {
            "created_timestamp": _TIMESTAMP,
            **origin,
            "input_names": subject.input_names,
            "output_names": subject.output_names,
        },
        "topology": {
            "num_inputs": inputs,
            "num_outputs": outputs,
            "input_keys": [key(node) for node in range(inputs)],
            "output_keys": list(range(outputs)),
        },
        "nodes": nodes + [_node(key(node), "input", "identity", "none", 0.0) for node in range(inputs)],
        "connections": connections,
    }
    return json.dumps(network, indent=2) + "\n"


def _node(key: int, kind: str, activation: str, aggregation: str, bias: float) -> dict[str, Any]:
    return {
        "id": key,
        "type": kind,
        "activation": {"name": activation, "custom": False},
        "aggregation": {"name": aggregation, "custom": False},
        "bias": bias,
        "response": 1.0,
    }
