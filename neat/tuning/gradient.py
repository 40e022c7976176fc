"""Exact gradients of a network's outputs, by backpropagation (through time, for a recurrent one)."""

import math
from collections.abc import Callable

import numpy as np

from ..arguments import checked_array
from ..genetics.activations import slope
from ..genetics.activity import NO_ACTIVITY
from ..genetics.genome import Genome, Genomes
from ..genetics.network import Networks, new_values, run_rows
from ..jit.compile import Array, entry
from ..jit.sums import dot

Loss = Callable[[Array], tuple[float, Array]]
"""Takes outputs of shape (rows, outputs). Returns the number to minimise, and its derivative by each output."""


def squared_error(targets: Array) -> Loss:
    def loss(outputs: Array) -> tuple[float, Array]:
        errors = outputs - targets
        return dot(errors.ravel(), errors.ravel()), 2 * errors

    return loss


def loss_gradient(genome: Genome, rows: Array, loss: Loss) -> tuple[float, Array]:
    """The loss on inputs (rows, inputs), and its derivative by each of `genome.parameters`."""
    batch, (inputs, outputs, _) = Genomes.of([genome]), genome.shape
    rows, (nodes, links, _, _) = batch.checked_rows(rows), batch.pool
    node_values = np.empty((1, len(rows), len(nodes) - inputs))
    run_rows(batch.networks, new_values(batch.pool), rows, node_values, NO_ACTIVITY)

    errors = np.zeros((len(rows), len(nodes)))
    value, errors[:, inputs : inputs + outputs] = _checked_loss(loss, node_values[0, :, :outputs].copy())
    by_link, by_bias = np.zeros(len(links)), np.zeros(len(nodes))
    _propagate(batch.networks, np.concatenate([rows, node_values[0]], axis=1), errors, by_link, by_bias)
    return value, np.concatenate([by_link[links["enabled"] == 1], by_bias[inputs:]])


def _checked_loss(loss: Loss, outputs: Array) -> tuple[float, Array]:
    """A loss may be infinite, as a logarithm is at a wrong and certain answer. It then has no derivative."""
    result = loss(outputs)
    try:
        value, derivative = result
        value = float(value)
    except (TypeError, ValueError):
        raise ValueError(f"the loss must return a number and its derivative, not {result!r:.60}") from None
    if value == math.inf:
        return value, np.full(outputs.shape, math.nan)
    if not math.isfinite(value):
        raise ValueError(f"the loss returned {value}, but must return a finite number")
    derivative = checked_array("the loss's derivative", derivative)
    if derivative.shape != outputs.shape:
        raise ValueError(f"the loss's derivative must have the outputs' shape {outputs.shape}, not {derivative.shape}")
    return value, derivative


@entry
def _propagate(networks: Networks, values: Array, errors: Array, by_link: Array, by_bias: Array) -> None:
    network = networks.headers[0]
    for row in range(len(values) - 1, -1, -1):
        for position in range(len(networks.neurons) - 1, network.inputs - 1, -1):
            neuron = networks.neurons[position]
            error = errors[row, neuron.slot] * slope(neuron.activation, values[row, neuron.slot])
            by_bias[neuron.slot] += error
            for synapse in networks.synapses[neuron.first : neuron.end]:
                read_in = row - 1 if network.recurrent and synapse.source >= network.inputs else row
                if read_in >= 0:
                    by_link[synapse.link] += error * values[read_in, synapse.source]
                    errors[read_in, synapse.source] += error * synapse.weight
