"""Permanent numbers for structural changes: the same change gets the same number in any generation."""

from typing import NamedTuple

import numpy as np

from .compiling import Array, Records, entry, hot, inner, struct
from .genes import resized

CHANGE = struct(("source", "<i4"), ("target", "<i4"), ("split", "<i4"))
"""Between two node ids: a link if `split` is 0, or else the nth node that a genome puts on that link."""


class Innovations(NamedTuple):
    """Every change so far. Its number is its position in `changes`, which `table` finds by hashing."""

    changes: Records
    used: Array
    table: Array


def innovations_of(changes: Records) -> Innovations:
    return _indexed(np.ascontiguousarray(changes, CHANGE), len(changes), 64)


@entry
def _indexed(changes: Records, count: int, room: int) -> Innovations:
    return with_room(Innovations(changes[:count], np.full(1, count), np.empty(0, np.int32)), room)


@inner
def with_room(known: Innovations, room: int) -> Innovations:
    """The same innovations, with space for `room` more."""
    count = known.used[0]
    if count + room <= len(known.changes):
        return known
    capacity = 64
    while capacity < count + room:
        capacity *= 2
    larger = Innovations(resized(known.changes, capacity), known.used, np.full(2 * capacity, np.int32(-1)))
    for number in range(count):
        change = larger.changes[number]
        larger.table[_place(larger, change.source, change.target, change.split)] = number
    return larger


@hot
def number_of(known: Innovations, source: int, target: int, split: int) -> int:
    place = _place(known, source, target, split)
    if known.table[place] < 0:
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
