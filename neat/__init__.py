"""NEAT with pruning, for any problem. It knows nothing of robots."""

from .archive.elites import Archive
from .evolution import Batch, Result, evolve, minimize
from .examples import Examples
from .generation import Generation
from .genetics.genome import Genome, Genomes, Link, Node
from .genetics.genome_file import load
from .genetics.network import Network
from .plugins import PluginError
from .population import Population
from .pruning.schedules import ScheduleView
from .settings import Settings
from .tuning.optimizers import descend, search

__all__ = [
    "Archive",
    "Batch",
    "Examples",
    "Generation",
    "Genome",
    "Genomes",
    "Link",
    "Network",
    "Node",
    "PluginError",
    "Population",
    "Result",
    "ScheduleView",
    "Settings",
    "descend",
    "evolve",
    "load",
    "minimize",
    "search",
]
