"""What a world holds: walls, shapes, lights, starts and rules. The built-in arenas are the YAML files here."""

from .arena import COLOURS, Arena, Lights, Starts
from .rules import Energy, Rules
from .shapes import Obstacle, Puck, Zone

__all__ = ["COLOURS", "Arena", "Energy", "Lights", "Obstacle", "Puck", "Rules", "Starts", "Zone"]
