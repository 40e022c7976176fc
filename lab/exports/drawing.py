"""A network as a picture: SVG that needs no other program, or DOT for Graphviz."""

import cmath
import math
import unicodedata
from pathlib import Path
from typing import NamedTuple

from ...neat import Genome, Link
from ..charts.network_layout import node_positions
from ..io.jinja import render
from .subject import NetworkLike, Subject

POSITIVE, NEGATIVE = "#0072b2", "#d55e00"
_RADIUS = 10
_MARGIN = 16
_LEGEND = 28
_MOST_LABELLED = 12
_WIDEST_BOW = 40
_LETTER = 7.2
"""A generous width of one character of a label."""
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


class Stroke(NamedTuple):
    link: Link
    colour: str
    width: float


def as_dot(subject: Subject) -> str:
    return render(
        Path(__file__).with_name("brain.dot.jinja"),
        genome=subject.genome,
        inputs=[name.translate(_DOT_ESCAPES) for name in subject.input_names],
        outputs=[name.translate(_DOT_ESCAPES) for name in subject.output_names],
        strokes=_strokes(subject.genome),
    )


def as_svg(source: Subject | NetworkLike) -> str:
    genome, inputs, outputs, _ = source if isinstance(source, Subject) else Subject.of(source)
    left, right = (2 * _MARGIN + round(_LETTER * max(map(_columns, names))) for names in (inputs, outputs))
    room = math.sqrt(genome.hidden_count + 1)
    width, height = round(max(260, 100 * room)), round(max(200, 75 * room, 32 * len(inputs), 32 * len(outputs)))
    # As complex numbers, so that a direction can be turned by multiplying.
    places = {node: complex(left + x * width, _MARGIN + y * height) for node, (x, y) in node_positions(genome).items()}
    links, labels = [], []
    for stroke in _strokes(genome):
        curve, head, spots = _arrow(places[stroke.link.source], places[stroke.link.target], stroke.width)
        if genome.link_count <= _MOST_LABELLED:
            labels.append(max(spots, key=lambda spot: min([1, *(_separation(spot, other) for other in labels)])))
        links.append((stroke, curve, head))
    return render(
        Path(__file__).with_name("brain.svg.jinja"),
        genome=genome,
        inputs=inputs,
        outputs=outputs,
        places=places,
        links=links,
        labels=list(zip(links, labels, strict=False)),
        radius=_RADIUS,
        width=left + width + right,
        height=height + 2 * _MARGIN + _LEGEND,
        positive=POSITIVE,
        negative=NEGATIVE,
    )


def _columns(name: str) -> float:
    """Its width in ordinary letters. Capitals are wider, and Chinese characters twice as wide."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1.4 if letter.isupper() else 1 for letter in name)


def _strokes(genome: Genome) -> list[Stroke]:
    """The enabled links, the strongest last so that they lie on top."""
    links = sorted((link for link in genome.links if link.enabled), key=lambda link: abs(link.weight))
    strongest = max((abs(link.weight) for link in links), default=0) or 1
    return [
        Stroke(link, NEGATIVE if link.weight < 0 else POSITIVE, round(0.6 + 2.9 * abs(link.weight) / strongest, 2))
        for link in links
    ]


def _arrow(source: complex, target: complex, width: float) -> tuple[str, str, list[complex]]:
    """The points of a cubic curve, those of its arrowhead, and places along it for its weight, the best first."""
    if source == target:
        first, second = source + cmath.rect(4 * _RADIUS, -2.3), source + cmath.rect(4 * _RADIUS, -0.85)
    else:
        # A link that runs backward bows more, which keeps it apart from its forward twin.
        span = target - source
        bow = cmath.rect(min(abs(span) * (0.2 if span.real <= 0 else 0.03), _WIDEST_BOW), cmath.phase(span * 1j))
        first, second = source + span / 3 + bow, target - span / 3 + bow
    outward = cmath.rect(1, cmath.phase(second - target))
    tip, length = target + _RADIUS * outward, 5 + 1.3 * width
    base = tip + length * outward
    wing = 0.42j * length * outward
    spots = [
        (1 - t) ** 3 * source + 3 * (1 - t) ** 2 * t * first + 3 * (1 - t) * t**2 * second + t**3 * base
        for t in (0.25, 0.42, 0.13, 0.58, 0.72)
    ]
    return f"M{_points(source)} C{_points(first, second, base)}", _points(tip, base + wing, base - wing), spots


def _separation(spot: complex, other: complex) -> float:
    """At 1 or more, weights that are written at the two places do not overlap."""
    return max(abs((spot - other).real) / 40, abs((spot - other).imag) / 14)


def _points(*points: complex) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
