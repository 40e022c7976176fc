"""Exclusive or: the smallest problem that no network without a hidden node can solve."""

from ...neat import Examples
from .table import TableProblem


class Xor(TableProblem):
    problem: str = "xor"

    purpose = "computes XOR"
    columns = ("a", "b", "a xor b")
    table = Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
