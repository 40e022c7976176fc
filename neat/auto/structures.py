"""A structure with a distribution of its parameters, and the smaller ones that can be made from it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..genetics.activations import ACTIVATIONS, IDENTITY, RELU, SIGMOID, STEEP_TANH
from ..genetics.arrays import Genes, Shape
from ..jit.compile import Array
from .gaussian import Moments

FIRST_DEVIATION = 1.5
"""Of a parameter of a tanh neuron with up to `_USUAL_FAN_IN` parameters, before anything is learnt."""
_USUAL_FAN_IN = 5
_MAX_GAIN = 60.0
"""The most length for the vector of a tanh neuron's parameters. It is then nearly a step, and more changes nothing."""
_MAX_UNBOUNDED_GAIN = 1e9
_COMPENSATION = 3.0
"""How many deviations other parameters may move to make up for a deleted link."""

_WIDTHS = np.ones(len(ACTIVATIONS))
"""How far a weighted sum must move to swing each activation, relative to tanh."""
_WIDTHS[[SIGMOID, STEEP_TANH]] = 0.5, 0.2
_UNBOUNDED = np.isin(np.arange(len(ACTIVATIONS)), (RELU, IDENTITY))
_MAX_GAINS = np.where(_UNBOUNDED, _MAX_UNBOUNDED_GAIN, _MAX_GAIN)


class Design(NamedTuple):
    """The weights and biases in `structure` are not used. Its links are all enabled."""

    structure: Genes
    moments: Moments


def neurons_of_parameters(structure: Genes, inputs: int) -> Array:
    """For each parameter, the slot of the neuron that it belongs to."""
    return np.concatenate([structure.links["target"], np.arange(inputs, len(structure.nodes))])


def first_deviations(structure: Genes, inputs: int) -> Array:
    neurons = neurons_of_parameters(structure, inputs)
    crowding = np.minimum(1, np.sqrt(_USUAL_FAN_IN / np.bincount(neurons)[neurons]))
    return FIRST_DEVIATION * _WIDTHS[structure.nodes["activation"][neurons]] * crowding


def is_unbounded(activations: Array | int) -> Array:
    return _UNBOUNDED.take(activations)


def gains(structure: Genes, inputs: int, mean: Array, variances: Array) -> Array:
    """For each slot, the typical length of its vector of parameters, in units of its activation's width."""
    squares = np.bincount(neurons_of_parameters(structure, inputs), mean * mean + variances, len(structure.nodes))
    return np.sqrt(squares) / _WIDTHS.take(structure.nodes["activation"])


def gain_limits(structure: Genes, inputs: int, mean: Array, variances: Array) -> Array:
    """For each parameter, the factor of at most 1 that brings its neuron's gain within the limit."""
    most = _MAX_GAINS.take(structure.nodes["activation"])
    factors = most / np.maximum(gains(structure, inputs, mean, variances), most)
    return factors[neurons_of_parameters(structure, inputs)]


def shaken(design: Design, inputs: int, share: float) -> Design:
    """With this share of a first deviation added to the spread of every parameter."""
    deviations = share * step_sizes(design, design.structure, inputs)
    return design._replace(moments=design.moments.widened(np.arange(len(deviations)), 0 * deviations, deviations))


def step_sizes(design: Design, structure: Genes, inputs: int) -> Array:
    """First deviations for a structure that holds the design's, but larger on neurons whose weights have grown large.

    A weight of the first size would be lost on such a neuron.
    """
    old_gains = gains(design.structure, inputs, design.moments.mean, design.moments.variances)
    all_gains = np.append(old_gains, np.zeros(len(structure.nodes) - len(old_gains)))
    return first_deviations(structure, inputs) * np.maximum(
        1, 0.3 * all_gains[neurons_of_parameters(structure, inputs)]
    )


def pruned(design: Design, shape: Shape, counts: Sequence[int]) -> list[Design]:
    """For each of the rising `counts`, the design with at least that many links deleted. One link always stays.

    The link whose mean weight is the fewest deviations from 0 goes first, since selection has had the least use for it.
    """
    (nodes, links), moments = design.structure, design.moments
    alive, designs = np.ones(len(links), np.bool_), []
    for count in counts:
        while len(links) - alive.sum() < count and alive.sum() > 1:
            deviations = np.sqrt(np.maximum(moments.variances[: len(links)], 1e-300))
            weakest = int(np.where(alive, np.abs(moments.mean[: len(links)]) / deviations, math.inf).argmin())
            moments, alive[weakest] = moments.with_zero_at(weakest, _COMPENSATION), False
            alive &= _leads_to_output(Genes(nodes, links[alive]), shape)[links["target"]]
        structure, kept = without_links(design.structure, shape, ~alive)
        # Half of the old spread stays, so that the rest has room to make up for what was deleted.
        mixed = Moments(moments.mean, (moments.covariance + design.moments.covariance) / 2)
        designs.append(Design(structure, mixed.kept(kept)))
    return designs


def without_links(structure: Genes, shape: Shape, deleted: Array) -> tuple[Genes, Array]:
    """Neurons that then lead to no output go too. It also gives, for each of the old parameters, whether it stays."""
    nodes, links = structure
    useful = _leads_to_output(Genes(nodes, links[~deleted]), shape)
    alive = ~deleted & useful[links["target"]]
    kept, slots = links[alive], np.cumsum(useful) - 1
    kept["source"], kept["target"] = slots[kept["source"]], slots[kept["target"]]
    return Genes(nodes[useful], kept), np.append(alive, useful[shape.inputs :])


def _leads_to_output(genes: Genes, shape: Shape) -> Array:
    """For each slot. Inputs and outputs always count."""
    links, useful = genes.links, np.arange(len(genes.nodes)) < shape.inputs + shape.outputs
    while not useful[sources := links["source"][useful[links["target"]]]].all():
        useful[sources] = True
    return useful
