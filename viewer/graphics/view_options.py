"""The user's choices of what is drawn."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from ...lab.charts.network_layout import Positions
from .camera import Camera

ChartTab = Literal["Evolution", "Bout", "Episode", "Tournament", "Visited", "Elites", "Sizes"]


@dataclass
class ViewOptions:
    ghosts: bool = True
    trails: bool = True
    sensors: bool = True
    panels: bool = True
    focus: int = 0
    """The seat of the team member whose sensors and node values are shown."""
    brain_alone: bool = False
    wiring: bool = False
    """Whether the tools for wiring a brain take the place of the charts."""
    chart: ChartTab = "Evolution"
    camera: Camera = field(default_factory=Camera)
    node_places: dict[Hashable, Positions] = field(default_factory=dict)
    """Where the nodes of each family of brains were drawn, so that a network looks the same wherever it is shown."""
