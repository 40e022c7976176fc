import copy
import gc
from typing import Any, NamedTuple

import numba
import numpy as np
import pytest

from neatarena.neat.jit.packed import packed
from neatarena.neat.jit.simd import quad, total


class Row(NamedTuple):
    record: Any
    weight: float


class Table(NamedTuple):
    nothing: None
    first: Row
    rows: list[Row]
    every_other: Any
    offset: int


@numba.njit
def weighted(table):
    result = table.offset + table.first.weight * table.first.record.four[2] + table.every_other[1, 1]
    for row in table.rows:
        result += row.weight * total(quad(row.record.four))
        row.record.four[3] = row.record.count
    return result


def test_compiled_code_reads_and_writes_the_originals_through_a_packed_tuple():
    records = np.array([(7, [1, 2, 3, 4]), (8, [10, 20, 30, 40])], [("count", np.int64), ("four", float, 4)])
    rows = [Row(records[0], 0.5), Row(records[1], -2.0)]
    table = packed(Table(None, rows[1], rows, np.arange(12.0).reshape(3, 4)[::2, ::2], -1000))
    del rows
    gc.collect(0)
    assert weighted(table) == -1000 - 2 * 30 + 10 + 0.5 * 10 - 2 * 100
    assert records["four"][:, 3].tolist() == [7, 8]
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.deepcopy(table)
