"""How the user wants things drawn."""

from dataclasses import dataclass, field
from typing import Literal

from .camera import Camera

Chart = Literal["Evolution", "Bout", "Tournament"]


@dataclass
class Look:
    ghosts: bool = True
    trails: bool = True
    sensors: bool = True
    panels: bool = True
    chart: Chart = "Evolution"
    camera: Camera = field(default_factory=Camera)
