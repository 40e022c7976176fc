"""The pymunk world, the tick, and batches of bouts."""

from .batch import Results, Simulator
from .bout import Bout
from .layouts.trials import trial_seeds
from .measures import Measures
from .scenario import Scenario
from .stepping.memory import Memory
from .stepping.robots import Robots

__all__ = ["Bout", "Measures", "Memory", "Results", "Robots", "Scenario", "Simulator", "trial_seeds"]
