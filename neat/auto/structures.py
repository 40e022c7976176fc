"""A structure with a distribution of its parameters, and the larger and smaller ones that can be made from it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..genetics.activations import ACTIVATIONS, IDENTITY, RELU, SIGMOID, STEEP_TANH
from ..genetics.arrays import LINK, MAX_NODES, NODE, Genes, Shape
from ..jit.compile import Array
from .gaussian import Moments

FIRST_DEVIATION = 1.5
"""Of a parameter of a tanh neuron with up to `_USUAL_FAN_IN` parameters, before anything is learnt."""
_USUAL_FAN_IN = 5
_NEW_NEURON_MEAN = 0.7
"""A new neuron's incoming parameters start about this many first deviations from 0, so that it computes something."""
_NEW_NEURON_INPUTS = 4
_SELF_LOOP_CHANCE = 0.3
_MAX_GAIN = 60.0
"""The most length for the vector of a tanh neuron's parameters. It is then nearly a step, and more changes nothing."""
_MAX_UNBOUNDED_GAIN = 1e9
_COMPENSATION = 3.0
"""How many deviations other parameters may move to make up for a deleted link."""

_WIDTHS = np.ones(len(ACTIVATIONS))
"""How far a weighted sum must move to swing each activation, relative to tanh."""
_WIDTHS[[SIGMOID, STEEP_TANH]] = 0.5, 0.2


class Design(NamedTuple):
    """The weights and biases in `structure` are not used. Its links are all enabled."""

    structure: Genes
    moments: Moments


class Growth(NamedTuple):
    neurons: int
    boldness: float
    """The deviation of each added weight into an old neuron, as a share of a first deviation."""
    shake: float
    """The same for the deviation that is added to every old parameter."""


def neurons_of_parameters(structure: Genes, inputs: int) -> Array:
    """For each parameter, the slot of the neuron that it belongs to."""
    return np.concatenate([structure.links["target"], np.arange(inputs, len(structure.nodes))])


def first_deviations(structure: Genes, inputs: int) -> Array:
    neurons = neurons_of_parameters(structure, inputs)
    crowding = np.minimum(1, np.sqrt(_USUAL_FAN_IN / np.bincount(neurons)[neurons]))
    return FIRST_DEVIATION * _WIDTHS[structure.nodes["activation"][neurons]] * crowding


def gains(structure: Genes, inputs: int, mean: Array, variances: Array) -> Array:
    """For each slot, the typical length of its vector of parameters, in units of its activation's width."""
    squares = np.bincount(neurons_of_parameters(structure, inputs), mean * mean + variances, len(structure.nodes))
    return np.sqrt(squares) / _WIDTHS[structure.nodes["activation"]]


def gain_limits(structure: Genes, inputs: int, mean: Array, variances: Array) -> Array:
    """For each parameter, the factor of at most 1 that brings its neuron's gain within the limit."""
    most = np.where(np.isin(structure.nodes["activation"], (RELU, IDENTITY)), _MAX_UNBOUNDED_GAIN, _MAX_GAIN)
    factors = most / np.maximum(gains(structure, inputs, mean, variances), most)
    return factors[neurons_of_parameters(structure, inputs)]


def shaken(design: Design, inputs: int, share: float) -> Design:
    """With this share of a first deviation added to the spread of every parameter."""
    deviations = share * _step_sizes(design, design.structure, inputs)
    return design._replace(moments=design.moments.widened(np.arange(len(deviations)), 0 * deviations, deviations))


def _step_sizes(design: Design, structure: Genes, inputs: int) -> Array:
    """First deviations for a structure that holds the design's, but larger on neurons whose weights have grown large.

    A weight of the first size would be lost on such a neuron.
    """
    old_gains = gains(design.structure, inputs, design.moments.mean, design.moments.variances)
    all_gains = np.append(old_gains, np.zeros(len(structure.nodes) - len(old_gains)))
    return first_deviations(structure, inputs) * np.maximum(
        1, 0.3 * all_gains[neurons_of_parameters(structure, inputs)]
    )


def grown(
    design: Design, shape: Shape, growth: Growth, activation: int, first_number: int, random: np.random.Generator
) -> Design:
    """With some missing links and new neurons. Their weights into old neurons have a mean of 0, which changes nothing.

    New genes are numbered from `first_number` on.
    """
    (nodes, links), (inputs, outputs, recurrent) = design.structure, shape
    new_slots = range(len(nodes), min(len(nodes) + growth.neurons, MAX_NODES))
    pairs = _missing_links(design.structure, shape, max(4, len(links) // 2), random)
    for slot in new_slots:
        pairs += [(source, slot) for source in random.permutation(inputs)[:_NEW_NEURON_INPUTS].tolist()]
        pairs += [(slot, output) for output in range(inputs, inputs + outputs)]
        if recurrent and random.random() < _SELF_LOOP_CHANCE:
            pairs.append((slot, slot))
    new_nodes = np.array([(first_number + index, activation, 0.0) for index in range(len(new_slots))], NODE)
    new_links = np.array([(first_number + index, *pair, 1, 0.0) for index, pair in enumerate(pairs)], LINK)
    structure = Genes(np.concatenate([nodes, new_nodes], dtype=NODE), np.concatenate([links, new_links], dtype=LINK))

    neurons, first = neurons_of_parameters(structure, inputs), first_deviations(structure, inputs)
    old = np.concatenate([np.arange(len(links)), len(structure.links) + np.arange(len(nodes) - inputs)])
    in_new_neuron = neurons >= len(nodes)
    shares = np.where(in_new_neuron, max(growth.boldness, 0.5), float(growth.boldness))
    shares[old] = growth.shake
    mean = np.where(in_new_neuron, _NEW_NEURON_MEAN * first * random.standard_normal(len(first)), 0.0)
    return Design(structure, design.moments.widened(old, mean, shares * _step_sizes(design, structure, inputs)))


def _missing_links(structure: Genes, shape: Shape, most: int, random: np.random.Generator) -> list[tuple[int, int]]:
    """Up to `most`, at random, but those between outputs first. In a feed-forward network all come from inputs."""
    (nodes, links), (inputs, outputs, recurrent) = structure, shape
    allowed = np.zeros((len(nodes), len(nodes) - inputs), np.bool_)
    allowed[:inputs] = True
    if recurrent:
        allowed[:, :outputs] = True
        np.fill_diagonal(allowed[inputs:], True)
    allowed[links["source"], links["target"] - inputs] = False
    pairs = random.permutation(np.argwhere(allowed) + np.array([0, inputs]))
    from_output = (pairs[:, 0] >= inputs) & (pairs[:, 0] < inputs + outputs)
    return [(source, target) for source, target in pairs[np.argsort(~from_output, kind="stable")[:most]].tolist()]


def pruned(design: Design, shape: Shape, counts: Sequence[int]) -> list[Design]:
    """For each of the rising `counts`, the design with at least that many links deleted. One link always stays.

    The link whose mean weight is the fewest deviations from 0 goes first, since selection has had the least use for it.
    """
    (nodes, links), moments = design.structure, design.moments
    alive, useful, designs = np.ones(len(links), np.bool_), np.ones(len(nodes), np.bool_), []
    for count in counts:
        while len(links) - alive.sum() < count and alive.sum() > 1:
            deviations = np.sqrt(np.maximum(moments.variances[: len(links)], 1e-300))
            weakest = int(np.where(alive, np.abs(moments.mean[: len(links)]) / deviations, math.inf).argmin())
            moments, alive[weakest] = moments.with_zero_at(weakest, _COMPENSATION), False
            useful = _leads_to_output(Genes(nodes, links[alive]), shape)
            alive &= useful[links["target"]]
        kept_links, slots = links[alive], np.cumsum(useful) - 1
        kept_links["source"], kept_links["target"] = slots[kept_links["source"]], slots[kept_links["target"]]
        # Half of the old spread stays, so that the rest has room to make up for what was deleted.
        mixed = Moments(moments.mean, (moments.covariance + design.moments.covariance) / 2)
        designs.append(Design(Genes(nodes[useful], kept_links), mixed.kept(np.append(alive, useful[shape.inputs :]))))
    return designs


def _leads_to_output(genes: Genes, shape: Shape) -> Array:
    """For each slot. Inputs and outputs always count."""
    links, useful = genes.links, np.arange(len(genes.nodes)) < shape.inputs + shape.outputs
    while not useful[sources := links["source"][useful[links["target"]]]].all():
        useful[sources] = True
    return useful
