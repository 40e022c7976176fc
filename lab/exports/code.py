"""A network as source code. It holds numbers and our own names for sensors, and no free text from a file."""

from pathlib import Path

from ...neat.genetics.activations import SIGMOID_SLOPE, STEEP_TANH_SLOPE, VALUE_LIMIT
from ...neat.genetics.network import INPUT_LIMIT
from ..champions.file import Champion
from ..io.jinja import render
from .neurons import neurons_of


def as_python(champion: Champion) -> str:
    return _source(champion, "brain.py.jinja")


def as_c(champion: Champion) -> str:
    return _source(champion, "brain.c.jinja")


def _source(champion: Champion, template: str) -> str:
    genome, task = champion.genome, champion.task
    inputs, _, recurrent = genome.shape
    places = {node.id: place for place, node in enumerate(genome.nodes)}

    def value(node: int) -> str:
        return f"inputs[{node}]" if node < inputs else f"{'memory' if recurrent else 'nodes'}[{places[node]}]"

    neurons = [
        (places[node.id], node.activation, [repr(node.bias), *(f"{k.weight!r} * {value(k.source)}" for k in links)])
        for node, links in neurons_of(genome)
    ]
    return render(
        Path(__file__).with_name(template),
        genome=genome,
        recurrent=recurrent,
        # Old compilers for microcontrollers read ASCII only.
        inputs=[name.replace("°", " degrees") for name in task.input_names],
        outputs=task.output_names,
        output_range=task.scenario and "{} to {}".format(*task.scenario.robot.output_range),
        tick=task.scenario and task.scenario.rules.tick,
        neurons=neurons,
        activations={node.activation for node in genome.nodes},
        half_slope=SIGMOID_SLOPE / 2,
        steep_slope=STEEP_TANH_SLOPE,
        limit=f"{VALUE_LIMIT:g}",
        input_limit=f"{INPUT_LIMIT:g}",
    )
