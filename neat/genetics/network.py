"""Turning genes into networks, and running them."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ..arguments import bad_number
from ..jit.compile import Array, Integers, Records, entry, entry_with_gil, hot, pinned
from ..jit.lists import LIST, list_of
from ..jit.records import Int32, Record, UInt32, dtype_of
from ..jit.simd import Mask, filled, quad, store, update
from .activations import activate
from .activity import NO_ACTIVITY, Activity, add_value
from .arrays import Genes, Pool, Shape, genes_at, pool_size

INPUT_LIMIT = 1e100
"""Inputs must be smaller than this, so that no weighted sum of them, nor any sum of their squares, can overflow."""
_LISTS = frozenset((list, tuple))
_FEW_INPUTS = 24
"""An array of up to this many is read sooner as a list."""


class Neuron(Record):
    """A hidden or output node. Its incoming links are the synapses from `first` to `end` - 1."""

    slot: UInt32
    activation: UInt32
    first: UInt32
    end: UInt32
    bias: float


class Synapse(Record):
    """An enabled link."""

    source: UInt32
    """The slot that it reads."""
    link: UInt32
    """Its index among the genome's links."""
    weight: float


class NetworkHeader(Record):
    """One network, which has the neurons from `first` to `end` - 1."""

    first: UInt32
    end: UInt32
    inputs: Int32
    slots: Int32
    """The number of its nodes, inputs included."""
    recurrent: bool


NEURON, SYNAPSE, NETWORK = dtype_of(Neuron), dtype_of(Synapse), dtype_of(NetworkHeader)


class Networks(NamedTuple):
    """Networks in the form that runs fastest, without the disabled links.

    Each header names a range of `neurons`, in the order in which they are computed. Each neuron names a range of
    `synapses`, which are its incoming links.
    """

    headers: Records[NetworkHeader]
    neurons: Records[Neuron]
    synapses: Records[Synapse]


class Network:
    """A network that runs one step at a time. Get one from `Genome.network()`, and call it like a function.

    It takes a list with one number for each input, and returns a list with one number for each output. A recurrent
    network remembers the values of its nodes from one call to the next, until `reset`.

    ```python
    from neatarena import neat

    links = [neat.Link(0, 1, 1.0), neat.Link(1, 1, 1.0)]  # the output adds the input to its own last value
    network = neat.Genome.build(1, 1, [neat.Node(1, 0.0, "identity")], links, recurrent=True).network()
    print(network([2.0]), network([3.0]))  # [2.0] [5.0]
    ```
    """

    def __init__(
        self,
        networks: Networks,
        slots: int,
        shape: Shape,
        check: bool = True,
        index: int = 0,
        activity: Array | None = None,
    ) -> None:
        """It runs network `index`. The values of its first nodes are counted in `activity`, one for each record."""
        if check:
            networks = _checked_networks(networks, slots, shape, index)
        self._headers, self._neurons, self._synapses = networks
        self._index, self._activity = index, NO_ACTIVITY if activity is None else activity
        self._shape, self._outputs, self._values = shape, shape.outputs, np.zeros((2 * slots, 4))
        self._step_on_list = _step_on_list()

    def __call__(self, inputs: Sequence[float] | Array) -> list[float]:
        """Run one step. Raises a `ValueError` for an input that is None, NaN, complex, or as large as ±1e100."""
        step = self._step_on_list
        if type(inputs) in _LISTS:
            row = inputs
        elif type(inputs) is np.ndarray and inputs.ndim == 1 and len(inputs) <= _FEW_INPUTS:
            row = inputs.tolist()
        else:
            step, row = _step_on_array(), self._row_of(inputs)
        outputs = step(
            self._headers, self._neurons, self._synapses, self._index, self._values, self._activity, self._outputs, row
        )
        if not outputs:
            raise self._refusal(inputs)
        return outputs

    def _row_of(self, inputs: Sequence[float] | Array) -> Array:
        """As complex numbers, since numpy would otherwise drop an imaginary part."""
        try:
            row = np.array(inputs, np.complex128)
        except (TypeError, ValueError, OverflowError):
            raise self._not_numbers(inputs) from None
        if row.ndim != 1:
            raise self._not_numbers(inputs)
        return row

    def _refusal(self, inputs: Sequence[float] | Array) -> ValueError:
        row = self._row_of(inputs)
        if len(row) != self._shape.inputs:
            return ValueError(f"this network takes {self._shape.inputs} inputs, not {len(row)}")
        for slot, number in enumerate(row.tolist()):
            if not _is_usable(number):
                return bad_number(f"inputs[{slot}]", list(inputs)[slot], INPUT_LIMIT)
        return self._not_numbers(inputs)

    def _not_numbers(self, inputs: object) -> ValueError:
        return ValueError(f"inputs must be a list of {self._shape.inputs} numbers, not {inputs!r:.60}")

    def __reduce__(self) -> tuple[type, tuple[Networks, int, Shape], Array]:
        """A copy needs its own values."""
        networks = Networks(self._headers[self._index : self._index + 1], self._neurons, self._synapses)
        return Network, (networks, len(self._values) // 2, self._shape), self._values

    def __setstate__(self, values: Array) -> None:
        self._values[:] = values

    @property
    def values(self) -> Array:
        """The value of every node after the last call, as a flat array: inputs, then outputs, then hidden nodes."""
        return self._values[: len(self._values) // 2, 0].copy()

    def reset(self) -> None:
        """Set every node back to 0, so that a recurrent network forgets the earlier calls."""
        self._values[:] = 0


def _checked_networks(networks: Networks, slots: int, shape: Shape, index: int) -> Networks:
    """A copy. Raises ValueError unless compiled code can safely run network `index` in `slots` values."""
    error = ValueError("these parts do not form a network; get one from genome.network()")
    if not (isinstance(networks, Networks) and isinstance(shape, Shape)):
        raise error
    headers, neurons, synapses = copies = [np.array(part) for part in networks]
    if [(part.dtype, part.ndim) for part in copies] != [(NETWORK, 1), (NEURON, 1), (SYNAPSE, 1)]:
        raise error
    if index not in range(len(headers)):
        raise error
    first, end, inputs, _, _ = headers[index].item()
    if end > len(neurons) or not 0 < inputs == shape.inputs < shape.inputs + shape.outputs <= slots:
        raise error
    for slot, _, first_synapse, end_synapse, _ in neurons[first:end].tolist():
        if end_synapse > len(synapses) or synapses["source"][first_synapse:end_synapse].max(initial=slot) >= slots:
            raise error
    return Networks(headers, neurons, synapses)


@hot
def forward_pass(networks: Networks, index: int, values: Array, lanes: Mask) -> None:
    """Compute every neuron of network `index` once, in the given SIMD lanes.

    `values` has the shape (rows, 4). Its first half has a row for each slot, and its second half is spare space.
    """
    network = networks.headers[index]
    # A recurrent network's totals are kept in the spare half, until all have been read from the old values.
    spare = values[len(values) // 2 :]
    for position in range(network.first, network.end):
        neuron = networks.neurons[position]
        totals = filled(neuron.bias)
        for at in range(neuron.first, neuron.end):
            totals += networks.synapses[at].weight * quad(values[networks.synapses[at].source])
        if network.recurrent:
            store(spare[neuron.slot], totals)
        else:
            update(values[neuron.slot], lanes, activate(neuron.activation, totals))
    if network.recurrent:
        for position in range(network.first, network.end):
            neuron = networks.neurons[position]
            update(values[neuron.slot], lanes, activate(neuron.activation, quad(spare[neuron.slot])))


def build_networks(pool: Pool, inputs: Array | int, recurrent: Array | bool) -> Networks:
    """`inputs` and `recurrent` may have an element for each genome, so that different shapes can share a batch."""
    headers = np.empty(pool_size(pool), NETWORK)
    headers["inputs"], headers["recurrent"] = inputs, recurrent
    networks = Networks(headers, np.zeros(len(pool.nodes), NEURON), np.empty(len(pool.links), SYNAPSE))
    _build(pool, networks, np.zeros(2 * len(pool.nodes), np.int64))
    return networks


@entry
def _build(pool: Pool, networks: Networks, scratch: Array) -> None:
    for index in range(len(networks.headers)):
        network = networks.headers[index]
        network.first, network.end = pool.node_starts[index] + network.inputs, pool.node_starts[index + 1]
        genes = genes_at(pool, index)
        network.slots = len(genes.nodes)
        start, count = 2 * pool.node_starts[index], len(genes.nodes)
        depths, places = scratch[start : start + count], scratch[start + count : start + 2 * count]
        if not network.recurrent:
            _find_depths(genes, depths)
        _order_neurons(genes, network.inputs, depths, places, networks.neurons[network.first : network.end])
        _build_synapses(
            genes,
            places,
            networks.neurons[network.first : network.end],
            networks.synapses,
            pool.link_starts[index],
        )


@hot
def _find_depths(genes: Genes, depths: Array) -> None:
    """Find the length of the longest path to each node. Sorting by it puts every node after those that feed it."""
    deepening = True
    while deepening:
        deepening = False
        for link in genes.links:
            if link.enabled and depths[link.target] <= depths[link.source]:
                depths[link.target] = depths[link.source] + 1
                deepening = True


@hot
def _order_neurons(genes: Genes, inputs: int, depths: Array, places: Integers, neurons: Records[Neuron]) -> None:
    placed = depth = 0
    while placed < len(neurons):
        for slot in range(inputs, len(depths)):
            if depths[slot] == depth:
                neuron, node = neurons[placed], genes.nodes[slot]
                neuron.slot, neuron.activation, neuron.bias = slot, node.activation, node.bias
                places[slot] = placed
                placed += 1
        depth += 1


@hot
def _build_synapses(
    genes: Genes, places: Integers, neurons: Records[Neuron], synapses: Records[Synapse], first: int
) -> None:
    for link in genes.links:
        neurons[places[link.target]].end += link.enabled
    for neuron in neurons:
        count = neuron.end
        neuron.first = neuron.end = first
        first += count
    for index in range(len(genes.links)):
        link = genes.links[index]
        if link.enabled:
            neuron = neurons[places[link.target]]
            synapse = synapses[neuron.end]
            synapse.source, synapse.link, synapse.weight = link.source, index, link.weight
            neuron.end += 1


def networks_of(pool: Pool, shape: Shape) -> Networks:
    return build_networks(pool, shape.inputs, shape.recurrent)


def new_values(pool: Pool) -> Array:
    """Zeroed values that are large enough for `forward_pass` on any genome of the pool."""
    starts = pool.node_starts
    return np.zeros((2 * (starts[1:] - starts[:-1]).max(initial=0), 4))


@entry
def run_rows(networks: Networks, values: Array, rows: Array, outputs: Array, activity: Records[Activity]) -> None:
    """Run every network on every row, and fill `outputs`, of shape (networks, rows, outputs).

    A recurrent network reads the rows as one sequence. Other networks compute four rows at a time.
    """
    for index in range(len(networks.headers)):
        network = networks.headers[index]
        for slot in range(len(values)):
            store(values[slot], filled(0.0))
        at_once = 1 if network.recurrent else 4
        for first in range(0, len(rows), at_once):
            lanes = min(at_once, len(rows) - first)
            for lane in range(lanes):
                for slot in range(rows.shape[1]):
                    values[slot, lane] = rows[first + lane, slot]
            forward_pass(networks, index, values, filled(1.0) > 0.0)
            for lane in range(lanes):
                for output in range(outputs.shape[2]):
                    outputs[index, first + lane, output] = values[rows.shape[1] + output, lane]
                if len(activity):
                    for slot in range(network.slots):
                        add_value(activity_of(network, slot, activity), values[slot, lane])


@entry_with_gil
def run_step(
    headers: Records[NetworkHeader],
    neurons: Records[Neuron],
    synapses: Records[Synapse],
    index: int,
    values: Array,
    activity: Records[Activity],
    outputs: int,
    inputs: Sequence[complex],
) -> list[float]:
    """One step of network `index`. Returns its outputs, or an empty list if it refuses the inputs.

    It takes plain arrays, since a tuple of them makes a call slower.
    """
    count, spare = headers[index].inputs, values[len(values) // 2 :]
    if len(inputs) != count:
        return list_of(values[:0, 0])
    # Inputs wait in the spare half until all are checked, so a refused call changes nothing.
    for slot in range(len(inputs)):
        number = inputs[slot]
        if not _is_usable(number):
            return list_of(values[:0, 0])
        spare[slot, 0] = number.real
    for slot in range(count):
        store(values[slot], filled(spare[slot, 0]))
    forward_pass(Networks(headers, neurons, synapses), index, values, filled(1.0) > 0.0)
    for slot in range(min(len(activity), len(spare))):
        add_value(activity[slot], values[slot, 0])
    return list_of(values[count : count + outputs, 0])


@hot
def _is_usable(number: complex) -> bool:
    return abs(number.real) < INPUT_LIMIT and number.imag == 0


def _pinned_step(inputs: object) -> Callable[..., list[float]]:
    arrays = (np.zeros(0, dtype) for dtype in (NETWORK, NEURON, SYNAPSE))
    return pinned(run_step, *arrays, 0, np.zeros((2, 4)), NO_ACTIVITY, 0, inputs)


_step_on_list = cache(partial(_pinned_step, LIST))
_step_on_array = cache(partial(_pinned_step, np.zeros(0, np.complex128)))


@hot
def activity_of(network: NetworkHeader, slot: int, activity: Records[Activity]) -> Activity:
    return activity[network.end - network.slots + slot]
