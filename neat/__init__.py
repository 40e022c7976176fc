"""NEAT with pruning, for any problem. It knows nothing of robots, files or terminals."""

from .evolving import Batch, Result, evolve, minimize
from .examples import Examples
from .genome import Genome, Genomes, Link, Node
from .network import Network
from .polishing import descend, search
from .population import Generation, Population
from .settings import Settings

__all__ = [
    "Batch",
    "Examples",
    "Generation",
    "Genome",
    "Genomes",
    "Link",
    "Network",
    "Node",
    "Population",
    "Result",
    "Settings",
    "descend",
    "evolve",
    "minimize",
    "search",
]
