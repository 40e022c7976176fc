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
    """The lights that robots eat. They are either placed at random for each trial, or fixed."""

    count: Annotated[int, Field(ge=0, le=MAX_LIGHTS)] = 10
    """The number of lights that are placed at random in each trial. It is ignored if `positions` is given."""
    margin: Margin = 0.5
    """The least distance from a random light to the outer walls, in metres."""
    mirrored: bool = False
    """If true, random lights come in pairs that mirror each other from left to right, so that neither side is
    better. With an odd count, the last light lies on the centre line.
    """
    positions: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(max_length=MAX_LIGHTS)] | None = None
    """Fixed places for the lights, each as [x, y] in metres, for example [[1, 2], [5, 6]]. With null, the lights are
    placed at random.
    """

    @property
    def total(self) -> int:
        """The number of lights at the start of a bout."""
        return self.count if self.positions is None else len(self.positions)


class Starts(Section):
    """Where the robots stand at the start of a bout, and which way they face."""

    margin: Margin = 1.0
    """The least distance from the centre of a robot that starts at random to the outer walls, in metres."""
    poses: Annotated[tuple[tuple[Coordinate, Coordinate, Coordinate], ...], Field(max_length=2)] = ()
    """Fixed starts for up to two robots, each as [x, y, heading]. x and y are in metres. The heading is in degrees:
    0 faces right and 90 faces up. A robot without a pose starts at a random place and heading.
    """
    mirrored: bool = False
    """If true, a second robot that has no pose starts as the mirror image of the first, from left to right."""


class Arena(Section):
    """A rectangular room with walls, lights and starting places. (0, 0) is its bottom left corner, x points right
    and y points up. Lengths are called metres, but any unit works if the robot and the rules use it too.
    """

    size: tuple[Length, Length] = (7.0, 7.0)
    """The [width, height] of the floor inside the outer walls, in metres."""
    walls: Annotated[
        tuple[tuple[Coordinate, Coordinate, Coordinate, Coordinate], ...], Field(max_length=MAX_WALLS)
    ] = ()
    """The inner walls. Each is a straight line [x1, y1, x2, y2] from one end to the other, in metres. Walls stop
    robots, and hide what is behind them from the sensors.
    """
    wall_thickness: Length = 0.1
    """The thickness of every inner wall, in metres. The ends of a wall are rounded."""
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
