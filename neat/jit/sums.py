"""Sums in a fixed order. Those of BLAS and numpy round differently from one processor or version to the next."""

from .compile import Array, entry, hot


@entry
def dot(first: Array, second: Array) -> float:
    """The dot product of two vectors of the same length."""
    return _dot(first, second)


@entry
def sum_squares(table: Array, sums: Array) -> None:
    """Fill `sums` with the sum of the squares in each row."""
    for row in range(len(sums)):
        sums[row] = _dot(table[row], table[row])


@hot
def _dot(first: Array, second: Array) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total
