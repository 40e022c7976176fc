"""A network as source code. Names appear only in its opening comment."""

import re
import unicodedata
from pathlib import Path

from ...neat.genetics.activations import SIGMOID_SLOPE, STEEP_TANH_SLOPE, VALUE_LIMIT
from ...neat.genetics.network import INPUT_LIMIT
from ..io.jinja import render
from .neurons import neurons_of
from .subject import Subject


def as_python(subject: Subject) -> str:
    return _source(subject, "brain.py.jinja")


def as_c(subject: Subject) -> str:
    return _source(subject, "brain.c.jinja")


def _source(subject: Subject, template: str) -> str:
    genome, scenario = subject.genome, subject.champion and subject.champion.task.scenario
    usage = subject.champion.task.output_usage(genome) if subject.champion else ""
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
        inputs=list(map(_safe_in_a_comment, subject.input_names)),
        outputs=list(map(_safe_in_a_comment, subject.output_names)),
        usage=list(map(_safe_in_a_comment, usage.splitlines())),
        output_range=scenario and "{} to {}".format(*scenario.robot.output_range),
        tick=scenario and scenario.rules.tick,
        neurons=neurons,
        activations={node.activation for node in genome.nodes},
        half_slope=SIGMOID_SLOPE / 2,
        steep_slope=STEEP_TANH_SLOPE,
        limit=f"{VALUE_LIMIT:g}",
        input_limit=f"{INPUT_LIMIT:g}",
    )


def _safe_in_a_comment(name: str) -> str:
    """Spell out what could end a comment of Python or C, and all but ASCII, which old compilers cannot read."""
    return re.sub(
        r'[^ -~]|["\\]|\*(?=/)|(?<=/)\*|\?(?=\?)',
        lambda found: f"\\N{{{unicodedata.name(found[0], 'REPLACEMENT CHARACTER')}}}",
        name.replace("°", " degrees"),
    )
