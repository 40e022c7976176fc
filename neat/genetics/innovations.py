"""Permanent numbers for structural changes: the same change gets the same number in any generation."""

from typing import NamedTuple

import numpy as np

from ..jit.compile import Array, Records, entry, hot, struct

CHANGE = struct(("source", "<i4"), ("target", "<i4"), ("split", "<i4"))
"""Between two node ids: a link if `split` is 0, or else the nth node that a genome puts on that link."""

NO_ROOM = -1


class Innovations(NamedTuple):
    """Every change so far. Its number is its position in `changes`, which `table` finds by hashing."""

    changes: Records
    used: Array
    table: Array

    @property
    def history(self) -> Records:
        return self.changes[: self.used[0]]


def innovations_of(history: Records, room: int = 64) -> Innovations:
    """With room for at least as many again, and `room` more."""
    capacity = 1 << (2 * len(history) + room).bit_length()
    known = Innovations(np.zeros(capacity, CHANGE), np.array([len(history)]), np.full(2 * capacity, -1, np.int32))
    known.changes[: len(history)] = history
    _index(known)
    return known


@entry
def _index(known: Innovations) -> None:
    for number in range(known.used[0]):
        change = known.changes[number]
        known.table[_place(known, change.source, change.target, change.split)] = number


@hot
def number_of(known: Innovations, source: int, target: int, split: int) -> int:
    """The number of a change, or NO_ROOM for a new one."""
    place = _place(known, source, target, split)
    if known.table[place] < 0 and known.used[0] < len(known.changes):
        known.table[place] = known.used[0]
        change = known.changes[known.used[0]]
        change.source, change.target, change.split = source, target, split
        known.used[0] += 1
    return known.table[place]


@hot
def _place(known: Innovations, source: int, target: int, split: int) -> int:
    """Where the change stands in the table, or the free place where it belongs."""
    mask = len(known.table) - 1
    place = ((source * 2654435761 + target * 2246822519 + split * 3266489917) >> 7) & mask
    while known.table[place] >= 0:
        change = known.changes[known.table[place]]
        if change.source == source and change.target == target and change.split == split:
            break
        place = (place + 1) & mask
    return place
