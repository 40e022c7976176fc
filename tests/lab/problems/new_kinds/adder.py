import itertools

from neatarena.lab.problems.table import TableProblem
from neatarena.neat import Examples

BITS = list(itertools.product((0, 1), repeat=3))


class Adder(TableProblem):
    problem: str = "adder"

    columns = ("a", "b", "c", "carry", "sum")
    table = Examples(BITS, [divmod(sum(row), 2) for row in BITS])
