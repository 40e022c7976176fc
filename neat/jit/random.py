"""Random streams (SplitMix64) that compiled code can own. No global generator is ever used."""

import hashlib
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .compile import Array, entry, hot
from .records import Record, dtype_of


class Stream(Record):
    state: np.uint64


STREAM = dtype_of(Stream)

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_STEPS = 2048
_QUANTILES = np.array([NormalDist().inv_cdf((step + 0.5) / (_STEPS + 1)) for step in range(_STEPS + 1)])


def derive_seed(seed: int, purpose: str, *indices: int) -> int:
    """A 62-bit seed that depends on its arguments alone."""
    key = " ".join(map(str, (seed, purpose, *indices)))
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest()) >> 2


def stream_of(seed: int) -> Stream:
    return np.array([(seed,)], STREAM)[0]


def uniform_from(first: Array, *others: ArrayLike) -> Array:
    """An array of random numbers from 0 to 1. Each depends only on the whole numbers at its place in the arguments."""
    state = np.zeros(first.shape, np.uint64)
    for key in (first, *others):
        state = _mixed(state + np.asarray(key).astype(np.uint64) + _INCREMENT)
    return (state >> np.uint64(11)) * 2.0**-53


@hot
def bits(stream: Stream) -> np.uint64:
    stream.state += _INCREMENT
    return _mixed(stream.state)


@hot
def _mixed(mixed: Any) -> Any:
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


@hot
def uniform(stream: Stream) -> float:
    """A random number from 0 up to, but not including, 1."""
    return float(np.int64(bits(stream) >> np.uint64(11))) * 2.0**-53


@hot
def between(stream: Stream, low: float, high: float) -> float:
    return low + (high - low) * uniform(stream)


@hot
def below(stream: Stream, count: int) -> int:
    """A random whole number from 0 to `count` - 1."""
    return int(uniform(stream) * count)


@hot
def chance(stream: Stream, probability: float) -> bool:
    """True with the given probability."""
    if probability >= 1:
        bits(stream)  # the stream moves on, and the compiler drops the mixing
        return True
    return uniform(stream) < probability


@hot
def normal(stream: Stream) -> float:
    """A standard normal number, cut off at ±3.5. It comes from a table, because breeding draws one for every weight."""
    position = uniform(stream) * _STEPS
    step = np.uint32(position)
    return _QUANTILES[step] + (position - step) * (_QUANTILES[step + np.uint32(1)] - _QUANTILES[step])


@entry
def fill_normal(numbers: Array, stream: Stream) -> None:
    for index in range(len(numbers)):
        numbers[index] = normal(stream)
