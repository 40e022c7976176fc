"""Innovation numbers. The same new link or node gets the same number in every genome and every generation."""

from typing import NamedTuple, cast

import numpy as np

from ..jit.compile import Array, Integers, Records, entry, hot
from ..jit.records import Int32, Record, dtype_of
from .arrays import Genes, Shape


class Innovation(Record):
    """A structural change between the nodes with the ids `source` and `target`."""

    source: Int32
    target: Int32
    split: Int32
    """0 for a link between them, or n for the nth node that a genome puts on that link."""


INNOVATION = dtype_of(Innovation)

NO_ROOM = -1


class Innovations(NamedTuple):
    """Every structural change so far. A change's innovation number is its index in `changes`."""

    changes: Records[Innovation]
    used: Integers
    """One number: how many elements of `changes` are filled."""
    table: Integers
    """A hash table that leads from a change to its number, with -1 in the free places."""

    @property
    def history(self) -> Records[Innovation]:
        return self.changes[: self.used[0]]


def innovations_of(history: Records[Innovation], room: int = 64) -> Innovations:
    """Index these changes, and leave space for as many again plus `room` more."""
    capacity = 1 << (2 * len(history) + room).bit_length()
    table = cast(Integers, np.full(2 * capacity, -1, np.int32))
    innovations = Innovations(np.zeros(capacity, INNOVATION), np.array([len(history)]), table)
    innovations.changes[: len(history)] = history
    _index(innovations)
    return innovations


@entry
def _index(innovations: Innovations) -> None:
    for number in range(innovations.used[0]):
        change = innovations.changes[number]
        innovations.table[_place(innovations, change.source, change.target, change.split)] = number


@hot
def number_of(innovations: Innovations, source: int, target: int, split: int) -> int:
    """The innovation number of a change. A new change gets the next number, or NO_ROOM if `changes` is full."""
    place = _place(innovations, source, target, split)
    if innovations.table[place] < 0 and innovations.used[0] < len(innovations.changes):
        innovations.table[place] = innovations.used[0]
        change = innovations.changes[innovations.used[0]]
        change.source, change.target, change.split = source, target, split
        innovations.used[0] += 1
    return innovations.table[place]


@hot
def _place(innovations: Innovations, source: int, target: int, split: int) -> int:
    """The index of a change in the hash table, or of the free place where it belongs."""
    mask = len(innovations.table) - 1
    place = ((source * 2654435761 + target * 2246822519 + split * 3266489917) >> 7) & mask
    while innovations.table[place] >= 0:
        change = innovations.changes[innovations.table[place]]
        if change.source == source and change.target == target and change.split == split:
            break
        place = (place + 1) & mask
    return place


def renumber(genes: Genes, shape: Shape) -> Array:
    """Number the genes, in place, as the first changes of a new history, and return those changes."""
    nodes, links = genes
    fixed = shape.inputs + shape.outputs
    hidden = len(nodes) - fixed
    nodes["id"] = np.arange(len(nodes))
    links["innovation"] = hidden + np.arange(len(links))
    changes = np.zeros(hidden + len(links), INNOVATION)
    # Which link each hidden node once split is not known, so it gets a change that no mutation can repeat.
    changes["split"][:hidden] = 1 + np.arange(hidden)
    changes["source"][hidden:], changes["target"][hidden:] = links["source"], links["target"]
    return changes
