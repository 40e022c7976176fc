"""Genomes as users see them: immutable, checked, and ready to run."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from numbers import Integral, Real
from typing import Any, NamedTuple, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import bad_number, check_type, checked_array, checked_count
from ..files import PathLike, checked_file, readable_json, write_atomically
from ..jit.compile import Array
from ..jit.records import copies_of
from .activations import ACTIVATIONS, Activation
from .activity import ACTIVITY, NO_ACTIVITY, add_rows
from .arrays import LINK, MAX_NODES, MAX_WEIGHT, NODE, Genes, Pool, Shape, count_links, genes_at, pool_of, repeated
from .checks import check_pool
from .network import INPUT_LIMIT, Network, Networks, networks_of, new_values, run_rows

FILE_FORMAT, FILE_VERSION = "neatarena genome", 1
MAX_FILE_BYTES = 100_000_000
_MAX_NUMBER = 2**30


class Node(NamedTuple):
    """A hidden or output node. Its value is activation(bias + the sum of weight × source value over its links)."""

    id: int
    """The node's number. With 2 inputs and 1 output, the inputs are 0 and 1, the output is 2, and hidden nodes have
    higher numbers.
    """
    bias: float
    """A constant that is added to the node's weighted sum."""
    activation: Activation
    """The name of its activation function: "sigmoid", "tanh", "steep_tanh", "relu" or "identity"."""


class Link(NamedTuple):
    """A connection that carries the value of one node to another."""

    source: int
    """The id of the node that it reads."""
    target: int
    """The id of the node that it feeds, which cannot be an input."""
    weight: float
    """The factor by which the source's value is multiplied."""
    enabled: bool = True
    """A disabled link has no effect, but stays in the genome and may be enabled again in a descendant."""
    innovation: int = 0
    """A number that is the same for this link in every genome of a run. Crossover matches links by it."""


class Genome:
    """The nodes and links that describe one network. A genome never changes, and equal genomes compare equal.

    Evolution gives you genomes, `Genome.build` makes one from its parts, and `load` reads one from a file. The
    attribute `shape` holds the numbers of `inputs` and `outputs`, and whether the network is `recurrent`. In a Jupyter
    notebook, a genome shows as a picture.

    ```python
    from neatarena import neat

    output = neat.Node(id=2, bias=0.5, activation="identity")
    genome = neat.Genome.build(2, 1, [output], [neat.Link(0, 2, weight=2.0), neat.Link(1, 2, weight=-1.0)])
    print(genome.network()([3.0, 1.0]))  # [5.5], which is 0.5 + 2 × 3 - 1 × 1
    ```
    """

    inputs_seen: Array | None = None
    """While a search measures the units of the inputs: a record for each, in which its values are counted."""

    def __init__(self, shape: Shape, genes: Genes, *, check: bool = True) -> None:
        """`check=False` takes the genes as they are. It is only for those that the library itself has made."""
        self.shape, self._genes = shape, genes
        if check:
            self.shape, self._genes = _own_shape(shape), Genes(*_own_arrays(genes, Genes, (NODE, LINK)))
            self.checked()

    @classmethod
    def build(
        cls, inputs: int, outputs: int, nodes: Iterable[Node], links: Iterable[Link], recurrent: bool = False
    ) -> Self:
        """Make a genome from a `Node` for each output and hidden node, and the `Link`s between them.

        `inputs` and `outputs` are counts, and the inputs need no `Node`. Links may form loops only if `recurrent` is
        true. Raises a `ValueError` if the parts do not form a network.
        """
        shape = checked_shape(inputs, outputs, recurrent)
        nodes, links = list(nodes), list(links)
        for node in nodes:
            if not (isinstance(node, Node) and isinstance(node.id, Integral) and isinstance(node.bias, Real)):
                raise ValueError(
                    f"a node must be a neat.Node with a whole number as id and a number as bias, not {node!r:.90}"
                )
        for link in links:
            if not (isinstance(link, Link) and isinstance(link.weight, Real) and link.enabled in (False, True)):
                raise ValueError(
                    f"a link must be a neat.Link with a number as weight and True or False as enabled, not {link!r:.90}"
                )
            check_type("a link's innovation", link.innovation, Integral, "a whole number")
        nodes = [Node(slot, 0.0, "identity") for slot in range(shape.inputs)] + sorted(nodes, key=lambda node: node.id)
        links = sorted(links, key=lambda link: link.innovation)
        slots = {node.id: slot for slot, node in enumerate(nodes)}
        for node in nodes:
            if node.activation not in ACTIVATIONS:
                raise ValueError(f"node {node.id} has the unknown activation {node.activation!r}")
        for link in links:
            if link.source not in slots or link.target not in slots:
                raise ValueError(f"the link from {link.source} to {link.target} names a node that does not exist")
        if not all(0 <= number < _MAX_NUMBER for number in [*slots, *(link.innovation for link in links)]):
            raise ValueError(f"node ids and innovation numbers must be between 0 and {_MAX_NUMBER}")
        node_rows = [(node.id, ACTIVATIONS.index(node.activation), node.bias) for node in nodes]
        link_rows = [(k.innovation, slots[k.source], slots[k.target], k.enabled, k.weight) for k in links]
        return cls(shape, Genes(np.array(node_rows, NODE), np.array(link_rows, LINK)))

    def checked(self) -> Self:
        """Return this genome, or raise a `ValueError` if its genes do not form a network that is safe to run."""
        check_pool(repeated(self._genes, 1), self.shape)
        return self

    @property
    def genes(self) -> Genes:
        """A copy of the genes as two numpy structured arrays, `nodes` (with the inputs) and `links`."""
        return Genes(copies_of(self._genes.nodes), copies_of(self._genes.links))

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """The output nodes and then the hidden nodes, in the order of their ids. Inputs are not listed."""
        rows = self._genes.nodes[self.shape.inputs :].tolist()
        return tuple(Node(node_id, bias, ACTIVATIONS[activation]) for node_id, activation, bias in rows)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """All links, including the disabled ones, in the order of their innovation numbers."""
        ids = self._genes.nodes["id"].tolist()
        return tuple(
            Link(ids[source], ids[target], weight, bool(enabled), innovation)
            for innovation, source, target, enabled, weight in self._genes.links.tolist()
        )

    @property
    def hidden_count(self) -> int:
        """The number of hidden nodes."""
        return len(self._genes.nodes) - self.shape.inputs - self.shape.outputs

    @property
    def link_count(self) -> int:
        """The number of enabled links."""
        return int(np.count_nonzero(self._genes.links["enabled"]))

    @property
    def parameters(self) -> Array:
        """A flat array of the weights of the enabled links, followed by the biases of `nodes`."""
        nodes, links = self._genes
        return np.concatenate([links["weight"][links["enabled"] == 1], nodes["bias"][self.shape.inputs :]])

    def with_parameters(self, parameters: ArrayLike) -> "Genome":
        """Return a genome with the same nodes and links, but these weights and biases, ordered as in `parameters`."""
        (nodes, links), numbers, count = self.genes, checked_array("parameters", parameters), self.link_count
        if numbers.shape != (count + len(nodes) - self.shape.inputs,):
            raise ValueError(f"this genome takes {len(self.parameters)} numbers as its parameters")
        if abs(numbers[largest := np.abs(numbers).argmax()]) > MAX_WEIGHT:
            raise bad_number(f"parameters[{largest}]", numbers[largest], MAX_WEIGHT)
        links["weight"][links["enabled"] == 1], nodes["bias"][self.shape.inputs :] = numbers[:count], numbers[count:]
        return Genome(self.shape, Genes(nodes, links), check=False)

    def network(self) -> Network:
        """Return a new `Network` that runs this genome one step at a time. All its nodes start at 0."""
        networks = networks_of(repeated(self._genes, 1), self.shape)
        return Network(networks, len(self._genes.nodes), self.shape, check=False, activity=self.inputs_seen)

    def predict(self, rows: ArrayLike) -> Array:
        """Run the network on inputs of shape (rows, inputs), and return outputs of shape (rows, outputs).

        A recurrent network starts with all its nodes at 0, and reads the rows in order, as one sequence.
        """
        return Genomes.of([self]).predict(rows)[0]

    def as_dict(self) -> dict[str, Any]:
        """Return the genome as plain dicts, lists and numbers, in the form that files hold it."""
        nodes, links = ([gene._asdict() for gene in genes] for genes in (self.nodes, self.links))
        return self.shape._asdict() | {"nodes": nodes, "links": links}

    def save(self, path: PathLike, overwrite: bool = False) -> None:
        """Write the genome to a JSON file, from which `load` reads exactly the same genome.

        Raises a `ValueError` if the file exists and holds anything else, unless `overwrite` is true.
        """
        path = checked_file("path", path)
        text = readable_json({"format": FILE_FORMAT, "version": FILE_VERSION, "genome": self.as_dict()}) + "\n"
        if len(text) > MAX_FILE_BYTES:
            raise ValueError(f"this genome's file would be larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB")
        if overwrite or not path.exists():
            write_atomically(path, text)
        elif path.stat().st_size != len(text) or path.read_bytes() != text.encode():
            raise ValueError(f"{path} already exists; choose another name, or pass overwrite=True")

    def _repr_svg_(self) -> str | None:
        from ...lab.notebook import genome_svg

        return genome_svg(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Genome) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[Shape, bytes, bytes]:
        return self.shape, self._genes.nodes.tobytes(), self._genes.links.tobytes()

    def __reduce__(self) -> tuple[Callable[..., "Genome"], tuple[Shape, Genes]]:
        return partial(Genome, check=False), (self.shape, self._genes)

    def __repr__(self) -> str:
        inputs, outputs, _ = self.shape
        return f"<Genome: {inputs} inputs, {outputs} outputs, {self.hidden_count} hidden, {self.link_count} links>"


class Genomes(Sequence[Genome]):
    """A read-only list of genomes with the same inputs and outputs, which can all be run in one fast call.

    `Population.ask` returns one, and `Genomes.of` makes one. You can index it, loop over it and take its `len`.

    ```python
    from neatarena import neat

    genomes = neat.Population(inputs=2, outputs=1).ask()
    print(genomes.predict([[0, 1], [1, 0], [1, 1]]).shape)  # (150, 3, 1)
    ```
    """

    inputs_seen: list[Array] | None = None
    """While a search measures the units of the inputs: each genome's `inputs_seen`."""

    def __init__(self, shape: Shape, pool: Pool, *, check: bool = True) -> None:
        """`check=False` takes the genes as they are. It is only for those that the library itself has made."""
        self.shape, self.pool = shape, pool
        if check:
            dtypes = NODE, LINK, np.int64, np.int64
            self.shape, self.pool = _own_shape(shape), Pool(*_own_arrays(pool, Pool, dtypes))
            self.checked()

    @classmethod
    def of(cls, genomes: Sequence[Genome]) -> Self:
        """Join one or more genomes. All must have the same `shape`."""
        check_type("genomes", genomes, Iterable, "a list of genomes")
        genomes = list(genomes)
        for genome in genomes:
            check_type("each genome", genome, Genome, "a neat.Genome")
        if len({genome.shape for genome in genomes}) != 1:
            raise ValueError("give one or more genomes, all with the same inputs, outputs and recurrence")
        joined = cls(genomes[0].shape, pool_of([genome._genes for genome in genomes]), check=False)
        seen = [genome.inputs_seen for genome in genomes if genome.inputs_seen is not None]
        joined.inputs_seen = seen if len(seen) == len(genomes) else None
        return joined

    def checked(self) -> Self:
        """Return these genomes, or raise a `ValueError` if any is not a network that is safe to run."""
        check_pool(self.pool, self.shape)
        return self

    def __setstate__(self, attributes: dict[str, object]) -> None:
        """A copy counts its own inputs, since a pickle's arrays may be read-only."""
        vars(self).update(attributes)
        if self.inputs_seen is not None:
            self.inputs_seen = [each.copy() for each in self.inputs_seen]

    def __len__(self) -> int:
        return len(self.pool.node_starts) - 1

    @overload
    def __getitem__(self, index: int) -> Genome: ...
    @overload
    def __getitem__(self, index: slice) -> list[Genome]: ...
    def __getitem__(self, index: int | slice) -> Genome | list[Genome]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        nodes, links = genes_at(self.pool, chosen)
        genome = Genome(self.shape, Genes(copies_of(nodes), copies_of(links)), check=False)
        if self.inputs_seen is not None:
            genome.inputs_seen = self.inputs_seen[chosen]
        return genome

    def __iter__(self) -> Iterator[Genome]:
        slots = (self.pool.node_starts[1:] - self.pool.node_starts[:-1]).tolist()
        return map(_Member, itertools.repeat(self), itertools.count(), slots)

    @cached_property
    def networks(self) -> Networks:
        """The networks of all the genomes, as the flat arrays that compiled code runs."""
        return networks_of(self.pool, self.shape)

    @cached_property
    def hidden_counts(self) -> Array:
        """The number of hidden nodes in each genome, as an array of shape (genomes,)."""
        starts = self.pool.node_starts
        return starts[1:] - starts[:-1] - (self.shape.inputs + self.shape.outputs)

    @cached_property
    def link_counts(self) -> Array:
        """The number of enabled links in each genome, as an array of shape (genomes,)."""
        counts = np.zeros(len(self), np.int64)
        count_links(self.pool.links, self.pool.link_starts, counts)
        return counts

    def new_activity(self) -> Array:
        """Return an empty record of node activity, for `predict` to fill and `Population.tell` to read.

        It is a structured array with a row for each node, inputs included, genome after genome. `steps` counts the
        node's values, `mean_value` is their mean, and `deviations` is Σ (value - mean)². Pruning by saliency uses it to
        find the links that have little effect.
        """
        return np.zeros(len(self.pool.nodes), ACTIVITY)

    def predict(self, rows: ArrayLike, activity: Array | None = None) -> Array:
        """Run every genome on inputs of shape (rows, inputs), and return outputs of shape (genomes, rows, outputs).

        A recurrent network starts with all its nodes at 0, and reads the rows in order, as one sequence. If `activity`
        from `new_activity` is given, the value of every node in every row is added to it.
        """
        rows = self.checked_rows(rows)
        outputs = np.empty((len(self), len(rows), self.shape.outputs))
        run_rows(self.networks, new_values(self.pool), rows, outputs, self.checked_activity(activity))
        if self.inputs_seen is not None:
            add_rows(self.inputs_seen[0], rows)
        return outputs

    def checked_rows(self, rows: ArrayLike) -> Array:
        """Return the inputs as an array of shape (rows, inputs), or raise a `ValueError` that says what is wrong."""
        table = checked_array("inputs", rows, INPUT_LIMIT)
        if table.ndim != 2 or table.shape[1] != self.shape.inputs:
            raise ValueError(f"inputs must have the shape (rows, {self.shape.inputs}), not {table.shape}")
        return table

    def checked_activity(self, activity: Array | None) -> Array:
        """Return `activity`, or an empty array for None. Raises a `ValueError` if it does not fit these genomes."""
        if activity is None:
            return NO_ACTIVITY
        if (
            not isinstance(activity, np.ndarray)
            or activity.dtype != ACTIVITY
            or activity.shape != self.pool.nodes.shape
        ):
            raise ValueError("activity must come from new_activity() of these very genomes")
        return activity


class _Member(Genome):
    """A genome in a loop over many. It shares their networks, and copies its genes only if they are asked for."""

    def __init__(self, genomes: Genomes, index: int, slots: int) -> None:
        self.shape, self._genomes, self._index, self._slots = genomes.shape, genomes, index, slots
        if genomes.inputs_seen is not None:
            self.inputs_seen = genomes.inputs_seen[index]

    @cached_property
    def _genes(self) -> Genes:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._genomes[self._index]._genes

    def network(self) -> Network:
        # Keywords would make this a third slower.
        return Network(self._genomes.networks, self._slots, self.shape, False, self._index, self.inputs_seen)


def checked_shape(inputs: int, outputs: int, recurrent: bool) -> Shape:
    inputs, outputs = checked_count("inputs", inputs, 0), checked_count("outputs", outputs, 0)
    if inputs < 1 or outputs < 1 or inputs + outputs > MAX_NODES:
        raise ValueError(f"a network needs at least 1 input and 1 output, and at most {MAX_NODES:,} together")
    return Shape(inputs, outputs, bool(recurrent))


def _own_shape(shape: Shape) -> Shape:
    check_type("shape", shape, Shape, "the shape of a genome")
    return checked_shape(*shape)


def _own_arrays(arrays: Genes | Pool, kind: type, dtypes: tuple[Any, ...]) -> list[Array]:
    """Copies, so that what was checked cannot be changed afterwards."""
    copies = [np.array(array) for array in arrays] if isinstance(arrays, kind) else []
    if [(array.dtype, array.ndim) for array in copies] != [(dtype, 1) for dtype in dtypes]:
        raise ValueError(
            "these are not the arrays of a genome; make one with Genome.build, and join several with Genomes.of"
        )
    return copies
