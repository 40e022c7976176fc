"""What a world holds: walls, lights and starts. The origin is the bottom left corner, and y points up."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ..neat.sections import Section

MAX_LIGHTS = 1000
MAX_WALLS = 1000

Coordinate = Annotated[float, Field(ge=-1e5, le=1e5)]
Length = Annotated[float, Field(ge=1e-3, le=1e5)]
Margin = Annotated[float, Field(ge=0, le=1e5)]


class Lights(Section):
    count: Annotated[int, Field(ge=0, le=MAX_LIGHTS)] = 10
    """How many lights each trial draws, unless positions are given."""
    margin: Margin = 0.5
    """Random lights keep this far from the outer walls."""
    mirrored: bool = False
    """Random lights come in left-right pairs, an odd one on the centre line."""
    positions: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(max_length=MAX_LIGHTS)] | None = None
    """A fixed layout, each light as [x, y]; null for a random one."""

    @property
    def total(self) -> int:
        return self.count if self.positions is None else len(self.positions)


class Starts(Section):
    margin: Margin = 1.0
    """Random starts keep this far from the outer walls."""
    poses: Annotated[tuple[tuple[Coordinate, Coordinate, Coordinate], ...], Field(max_length=2)] = ()
    """Fixed starts, each as [x, y, heading in degrees]. A robot without one starts at random."""
    mirrored: bool = False
    """A second robot without a pose starts as the first one's left-right mirror image."""


class Arena(Section):
    size: tuple[Length, Length] = (7.0, 7.0)
    """Width and height inside the outer walls."""
    walls: Annotated[
        tuple[tuple[Coordinate, Coordinate, Coordinate, Coordinate], ...], Field(max_length=MAX_WALLS)
    ] = ()
    """Inner walls, each as [x1, y1, x2, y2]."""
    wall_thickness: Length = 0.1
    """Of the inner walls, whose ends are round."""
    lights: Lights = Field(default_factory=Lights)
    starts: Starts = Field(default_factory=Starts)

    @model_validator(mode="after")
    def _holds_its_contents(self) -> Self:
        width, height = self.size
        places = {
            "walls": [(index, end) for index, wall in enumerate(self.walls) for end in (wall[:2], wall[2:])],
            "lights.positions": enumerate(self.lights.positions or ()),
            "starts.poses": enumerate(pose[:2] for pose in self.starts.poses),
        }
        for key, points in places.items():
            for index, (x, y) in points:
                if not (0 <= x <= width and 0 <= y <= height):
                    raise ValueError(f"{key}.{index}: ({x:g}, {y:g}) is outside the {width:g} × {height:g} arena")
        for index, wall in enumerate(self.walls):
            if abs(wall[0] - wall[2]) + abs(wall[1] - wall[3]) < 1e-6:
                raise ValueError(f"walls.{index}: both ends are the same point")
        return self
