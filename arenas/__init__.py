"""What a world holds: walls, lights, starts and rules. The built-in arenas are the YAML files here."""

from .arena import Arena, Lights, Starts
from .rules import Energy, Rules

__all__ = ["Arena", "Energy", "Lights", "Rules", "Starts"]
