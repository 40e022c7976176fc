"""A whole evolution in one call, for the user's own problem."""

from .fitness_loop import Batch
from .result import Result
from .run import evolve, minimize

__all__ = ["Batch", "Result", "evolve", "minimize"]
