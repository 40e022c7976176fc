"""The user's choices of what is drawn."""

from dataclasses import dataclass, field
from typing import Literal

from .camera import Camera

ChartTab = Literal["Evolution", "Bout", "Episode", "Tournament"]


@dataclass
class ViewOptions:
    ghosts: bool = True
    trails: bool = True
    sensors: bool = True
    panels: bool = True
    chart: ChartTab = "Evolution"
    camera: Camera = field(default_factory=Camera)
