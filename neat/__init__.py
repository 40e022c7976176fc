"""NEAT with pruning, for any problem. It knows nothing of robots, files or terminals."""

from .genome import Genome, Genomes, Link, Network, Node
from .population import Generation, Population
from .settings import Settings

__all__ = ["Generation", "Genome", "Genomes", "Link", "Network", "Node", "Population", "Settings"]
