"""The larger designs that can be made from a design, and the new ones from which a search can start again."""

from typing import NamedTuple

import numpy as np

from ..breeding.initial import minimal_genes
from ..genetics.activations import ACTIVATIONS, IDENTITY
from ..genetics.arrays import LINK, MAX_NODES, NODE, Genes, Shape
from ..jit.compile import Array
from ..settings import NetworkSettings
from .gaussian import Moments
from .structures import Design, first_deviations, is_unbounded, neurons_of_parameters, step_sizes

_NEW_NEURON_MEAN = 0.5
"""A new neuron's incoming parameters start about this many first deviations from 0, so that it computes something."""
_NEW_NEURON_INPUTS = 4
_MOST_NEW_LINKS = 3000
_MEMORY_CHANCE = 0.5
"""In a recurrent network, this share of the new neurons are memories, which have a link to themselves."""
_MEMORY_LOOP = 2.0
"""With a weight above 1 on that link, a tanh neuron stays positive or negative until an input flips it."""
_MEMORY_INPUTS = 2
"""A memory starts out nearly deaf to its other inputs, each of which could flip it."""
_RATE_DEVIATION = 1.0
"""Of the weight on an input's change in one step, in first deviations. Such changes are small, so it is large."""
_LEVEL_DEVIATION = 0.1
"""The same for the weight on the input itself, beside that on its change."""


class Growth(NamedTuple):
    neurons: int
    boldness: float
    """The deviation of each added weight into an old neuron, as a share of a first deviation."""
    shake: float
    """The same for the deviation that is added to every old parameter."""


class Numbers:
    """Gives each new gene a number of its own, as its id or its innovation number."""

    def __init__(self, first: int) -> None:
        self.next = first

    def take(self, count: int) -> range:
        self.next += count
        return range(self.next - count, self.next)


def new_activations(settings: NetworkSettings) -> list[int]:
    """Those that a new neuron may have. An identity neuron adds only a delay, which is of use only to sense rates."""
    return [ACTIVATIONS.index(name) for name in settings.hidden_activations if name != "identity"] or [IDENTITY]


def blank(shape: Shape, settings: NetworkSettings, share: float, numbers: Numbers) -> Design:
    """Every input linked to every output. The parameters have a mean of 0, and this share of a first deviation."""
    structure = minimal_genes(shape, settings)
    structure.links["innovation"] = numbers.take(len(structure.links))
    deviations = share * first_deviations(structure, shape.inputs)
    return Design(structure, Moments.independent(0 * deviations, deviations))


def grown(
    design: Design, shape: Shape, growth: Growth, activation: int, numbers: Numbers, random: np.random.Generator
) -> Design:
    """With some missing links and new neurons. Weights into old neurons get a mean of 0, which changes nothing."""
    (nodes, links), (inputs, outputs, recurrent) = design.structure, shape
    new_slots = range(len(nodes), min(len(nodes) + growth.neurons, MAX_NODES))
    pairs, memories = _missing_links(design.structure, shape, max(4, len(links) // 2), random), []
    for slot in new_slots:
        pairs += [(source, slot) for source in random.permutation(inputs)[:_NEW_NEURON_INPUTS].tolist()]
        pairs += [(slot, output) for output in range(inputs, inputs + outputs)]
        if recurrent and not is_unbounded(activation) and random.random() < _MEMORY_CHANCE:
            pairs.append((slot, slot))
            memories.append(slot)
    structure, old = _extended(design.structure, inputs, [activation] * len(new_slots), pairs, numbers)

    neurons, first = neurons_of_parameters(structure, inputs), first_deviations(structure, inputs)
    in_new_neuron = neurons >= len(nodes)
    shares = np.where(in_new_neuron, max(growth.boldness, 0.5), float(growth.boldness))
    shares[old] = growth.shake
    mean = np.where(in_new_neuron, _NEW_NEURON_MEAN * first * random.standard_normal(len(first)), 0.0)
    for slot in memories:
        *from_inputs, loop, bias = np.flatnonzero(neurons == slot)
        quiet = [*from_inputs[_MEMORY_INPUTS:], bias]
        mean[quiet], mean[loop] = 0.0, _MEMORY_LOOP
        shares[quiet] *= 0.1
        shares[loop] *= 0.3
    return Design(structure, design.moments.widened(old, mean, shares * step_sizes(design, structure, inputs)))


def fully_grown(
    structure: Genes, shape: Shape, activations: list[int], numbers: Numbers, random: np.random.Generator
) -> tuple[Genes, Array]:
    """With these neurons and the links that are missing, and the positions that the old parameters then have."""
    nodes, outputs = len(structure.nodes), range(shape.inputs, shape.inputs + shape.outputs)
    activations = activations[: MAX_NODES - nodes]
    pairs = [(nodes + index, output) for index in range(len(activations)) for output in outputs]
    structure, old = _extended(structure, shape.inputs, activations, pairs, numbers)
    pairs = _missing_links(structure, shape, _MOST_NEW_LINKS, random)
    structure, positions = _extended(structure, shape.inputs, [], pairs, numbers)
    return structure, positions[old]


def sensing_rates(shape: Shape, settings: NetworkSettings, numbers: Numbers) -> Design:
    """A recurrent network whose outputs weigh each input, and also its change since the last step.

    Each output gets an identity neuron, through which the inputs reach it one step late. A weight on the change is
    then a weight on the direct link together with its opposite on the late one, so those two are drawn together.
    """
    (inputs, outputs, _), design = shape, blank(shape, settings, _LEVEL_DEVIATION, numbers)
    direct = design.structure.links
    pairs = list(zip(direct["source"].tolist(), (direct["target"] + outputs).tolist(), strict=True))
    pairs += [(output + outputs, output) for output in range(inputs, inputs + outputs)]
    structure, old = _extended(design.structure, inputs, [IDENTITY] * outputs, pairs, numbers)
    first, count = first_deviations(structure, inputs), len(direct)
    mean, deviations = np.zeros(len(first)), 1e-3 * first
    mean[2 * count : 2 * count + outputs], deviations[old] = 1.0, 0.0
    moments = design.moments.widened(old, mean, deviations)
    opposed = np.kron([[1, -1], [-1, 1]], np.diag(np.square(_RATE_DEVIATION * first[:count])))
    moments.covariance[: 2 * count, : 2 * count] += opposed
    return Design(structure, moments)


def parameters_for_rates(shape: Shape) -> int:
    return shape.outputs * (2 * shape.inputs + 3)


def _extended(
    structure: Genes, inputs: int, activations: list[int], pairs: list[tuple[int, int]], numbers: Numbers
) -> tuple[Genes, Array]:
    """With these neurons and links added, and the positions that the old parameters then have."""
    nodes, links = structure
    ids, innovations = numbers.take(len(activations)), numbers.take(len(pairs))
    new_nodes = np.array([(*node, 0.0) for node in zip(ids, activations, strict=True)], NODE)
    new_links = np.array([(number, *pair, 1, 0.0) for number, pair in zip(innovations, pairs, strict=True)], LINK)
    larger = Genes(np.concatenate([nodes, new_nodes], dtype=NODE), np.concatenate([links, new_links], dtype=LINK))
    return larger, np.concatenate([np.arange(len(links)), len(larger.links) + np.arange(len(nodes) - inputs)])


def _missing_links(structure: Genes, shape: Shape, most: int, random: np.random.Generator) -> list[tuple[int, int]]:
    """Up to `most`, at random, but those between outputs first. In a feed-forward network all come from inputs.

    None closes a loop of unbounded neurons alone, whose values could run away.
    """
    (nodes, links), (inputs, outputs, recurrent) = structure, shape
    allowed = np.zeros((len(nodes), len(nodes) - inputs), np.bool_)
    allowed[:inputs] = True
    if recurrent:
        bounded = ~is_unbounded(nodes["activation"][inputs:])
        allowed[inputs + outputs :, :outputs] = True
        allowed[inputs : inputs + outputs, :outputs] = bounded[:outputs]
        np.fill_diagonal(allowed[inputs:], bounded)
    allowed[links["source"], links["target"] - inputs] = False
    pairs = random.permutation(np.argwhere(allowed) + np.array([0, inputs]))
    from_output = (pairs[:, 0] >= inputs) & (pairs[:, 0] < inputs + outputs)
    return [(source, target) for source, target in pairs[np.argsort(~from_output, kind="stable")[:most]].tolist()]
