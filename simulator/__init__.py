"""The pymunk world, the tick, and batches of bouts."""

from .batch import Results, Simulator
from .bout import Bout
from .layouts import trial_seeds
from .scenario import Scenario

__all__ = ["Bout", "Results", "Scenario", "Simulator", "trial_seeds"]
