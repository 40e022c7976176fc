"""Each SIMD operation, compiled, gives the very bits that its Python form gives."""

import itertools
import math

import numba
import numpy as np
import pytest

from neatarena.neat.jit import simd
from neatarena.neat.jit.simd import filled, pick, quad, store

NUMBERS = [math.nan, math.inf, -math.inf, 0.0, -0.0, 1.0, -1.0, 0.1, -2.5, 3e15, 1e308, -1e308, 5e-324]
# Every triple of numbers meets in some lane. Shuffling puts unlike numbers side by side.
TRIPLES = np.random.default_rng(0).permutation(list(itertools.product(NUMBERS, repeat=3)) * 4)
FIRST, SECOND, THIRD = np.ascontiguousarray(TRIPLES.T.reshape(3, -1, 4))

# a, b and c are quads, x and y are floats, m and n are masks, and `out` is memory that starts as a copy of c.
QUADS = [
    *(f"{left} {symbol} {right}" for symbol in "+-*/" for left, right in ("ab", "ax", "xb")),
    *(f"{name}({pair})" for name in ("lesser", "greater") for pair in ("a, b", "a, x", "x, b")),
    *(f"pick(m, {pair})" for pair in ("a, b", "a, x", "x, b", "x, y")),
    *("abs(a)", "root(a)", "filled(x)", "with_lane(a, lane, x)", "clipped(a, b, c)", "clipped(a, x, y)"),
]
MASKS = [
    *(f"{left} {symbol} {right}" for symbol in ("<", "<=", ">", ">=", "==") for left, right in ("ab", "ax", "xb")),
    *("m & n", "m | n", "~m", "is_set(out)"),
]
STATEMENTS = [
    *(f"store(out, {expression})" for expression in QUADS),
    *(f"store(out, pick({expression}, 1.0, 0.0))" for expression in MASKS),
    *(f"out[0] = {expression}" for expression in ("total(a)", "a[lane]", "m[lane]", "any_of(m)", "any_of(m & n)")),
    *("flag(out, m)", "update(out, m, a)", "update(out, m, x)", "add(out, m, a)", "add(out, m, x)"),
    "a += b; store(out, a)",
]
PROGRAM = """
def run(first, second, results):
    for row in range(len(first)):
        a, b, c, out = quad(first[row]), quad(second[row]), quad(results[row]), results[row]
        x, y, lane, m, n = second[row, 0], first[row, 1], row % 4, a > c, b < 1.0
        {}
"""


@pytest.mark.parametrize("statement", STATEMENTS)
def test_compiled_code_matches_python(statement):
    names = dict(vars(simd))
    exec(PROGRAM.format(statement), names)
    plain, compiled = THIRD.copy(), THIRD.copy()
    with np.errstate(all="ignore"):
        names["run"](FIRST.copy(), SECOND, plain)
    numba.njit(names["run"])(FIRST, SECOND, compiled)
    assert not np.array_equal(plain, THIRD, equal_nan=True)
    np.testing.assert_array_equal(compiled, plain)
    # Equality does not see the sign of a zero. That of a NaN means nothing, and differs between processors.
    assert (np.signbit(compiled) == np.signbit(plain))[~np.isnan(plain)].all()


def test_least_is_the_smallest_of_four_numbers():
    compiled = numba.njit(lambda four: simd.least(quad(four)))
    for four in FIRST[~np.isnan(FIRST).any(axis=1)]:
        plain = simd.least(quad(four))
        assert compiled(four) == plain == min(four)
        assert np.signbit(compiled(four)) == np.signbit(plain)


def test_a_nan_fails_comparisons_and_gives_way_to_the_bound():
    @numba.njit
    def run(out):
        nan = filled(math.nan)
        store(out[0], pick((nan < 1.0) | (nan >= 1.0) | (nan == nan), 1.0, 0.0))
        store(out[1], simd.lesser(nan, 2.0))
        store(out[2], simd.greater(nan, 3.0))

    run(out := np.ones((3, 4)))
    assert out.tolist() == [[0] * 4, [2] * 4, [3] * 4]
