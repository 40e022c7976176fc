"""The members of each species while genomes are being sorted, so that a random one can be drawn in one step."""

from typing import NamedTuple, cast

import numpy as np

from ..jit.compile import Integers, hot, new_integers
from ..jit.random import Stream, below


class Members(NamedTuple):
    """The species with label i has `sizes[i]` members, which lie in `genomes` from `starts[i]` on."""

    sizes: Integers
    starts: Integers
    genomes: Integers
    used: Integers
    """One number: how much of `genomes` has been given out."""


def new_members(labels: int, genomes: int) -> Members:
    # A species' room doubles, so all the rooms that it has had add up to less than four times its size.
    sizes, used = (cast(Integers, np.zeros(count, np.int64)) for count in (labels, 1))
    return Members(sizes, new_integers(labels), new_integers(4 * genomes), used)


@hot
def add_member(members: Members, label: int, genome: int) -> None:
    size, start = members.sizes[label], members.starts[label]
    if size & (size - 1) == 0:  # its room is full
        for index in range(size):
            members.genomes[members.used[0] + index] = members.genomes[start + index]
        members.starts[label] = members.used[0]
        members.used[0] += max(2 * size, 1)
    members.genomes[members.starts[label] + size] = genome
    members.sizes[label] += 1


@hot
def random_member(members: Members, label: int, stream: Stream) -> int:
    return members.genomes[members.starts[label] + below(stream, members.sizes[label])]
