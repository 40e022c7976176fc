"""Two populations that evolve against each other."""

from . import problem as problem
