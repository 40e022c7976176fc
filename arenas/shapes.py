"""Circles, boxes and polygons on the floor: obstacles, pucks and zones."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from ..neat.sections import Section
from .values import Amount, Coordinate, Length, Margin, Point, Rectangle

MAX_COPIES = 1000
MAX_CORNERS = 1000

ZoneKind = Literal["goal", "charger", "hazard", "checkpoint", "depot", "mark"]


def _as_list_of_places(value: Any) -> Any:
    is_one_place = isinstance(value, list | tuple) and value and isinstance(value[0], str | int | float)
    return (value,) if is_one_place else value


_Points = Annotated[tuple[Point, ...], Field(min_length=1, max_length=MAX_COPIES)]
Places = Annotated[_Points, BeforeValidator(_as_list_of_places, json_schema_input_type=Point | _Points)]


class Shape(Section):
    """A circle, a box or a polygon. It lies at fixed places, or is scattered anew for each trial."""

    circle: Length | None = None
    """The radius of a circle, in metres. Give just one of `circle`, `box` and `polygon`."""
    box: tuple[Length, Length] | None = None
    """The [width, height] of a box, in metres."""
    polygon: Annotated[tuple[Point, ...], Field(min_length=3, max_length=MAX_CORNERS)] | None = None
    """The corners of a polygon, in order round its edge, each as [x, y]. They are measured from `at`. With neither
    `at` nor `count`, they are places on the floor.
    """
    at: Places | None = None
    """The place of its centre, as [x, y]. A list of places, as in [[1, 2], [5, 6]], puts a copy at each. With null, a
    circle or a box gets a random place in each trial.
    """
    angle: Coordinate | None = None
    """How far it is turned anticlockwise, in degrees. With null, a fixed shape is not turned, and a scattered one is
    turned at random.
    """
    count: Annotated[int, Field(ge=0, le=MAX_COPIES)] | None = None
    """The number of copies that are scattered at random in each trial. It cannot be combined with `at`."""
    within: Rectangle | None = None
    """The part of the floor where the centre of a scattered copy may fall, as [left, bottom, right, top]. With null,
    it is the whole floor.
    """
    gap: Margin | None = None
    """The least distance from a scattered copy to anything solid, in metres. With null, it is 2.5 times the robot's
    radius, so that the robot can always pass. A zone then needs only a free place for its centre.
    """

    @property
    def scattered(self) -> bool:
        """Whether it gets a new place in each trial."""
        return self.at is None and (self.polygon is None or self.count is not None)

    @property
    def copies(self) -> int:
        """How many of it there are."""
        return len(self.at) if self.at else 1 if self.count is None else self.count

    @model_validator(mode="after")
    def _is_one_shape(self) -> Self:
        if sum(outline is not None for outline in (self.circle, self.box, self.polygon)) != 1:
            raise ValueError("give just one of circle, box and polygon, as in {circle: 0.5, at: [2, 3]}")
        for name in ("count", "within", "gap"):
            if getattr(self, name) is not None and not self.scattered:
                fixed_by = "`at` fixes its place" if self.at else "a polygon is scattered only if it has a count"
                raise ValueError(f"{name}: this is for a shape that is scattered at random, but {fixed_by}")
        if self.polygon:
            import shapely  # most arenas have no polygon, and start sooner without it

            outline = shapely.Polygon(self.polygon)
            if not outline.is_valid or outline.area < 1e-9:
                raise ValueError("polygon: its sides cross or lie on one line; list the corners in order round it")
        return self

    @model_serializer(mode="wrap")
    def _without_nulls(self, dump: SerializerFunctionWrapHandler) -> Any:
        return {name: value for name, value in dump(self).items() if value is not None}


class Obstacle(Shape):
    """A solid shape that cannot be moved. It stops robots and pucks, and hides what is behind it."""


class Puck(Shape):
    """A solid shape that robots can push. It stops as soon as nothing pushes it."""

    mass: Annotated[float, Field(ge=0.01, le=100)] = 0.25
    """Its mass, as a multiple of a robot's. The heavier it is, the more slowly it is pushed."""

    @model_validator(mode="after")
    def _is_convex(self) -> Self:
        if self.polygon:
            import shapely

            outline = shapely.Polygon(self.polygon)
            if outline.area < outline.convex_hull.area * (1 - 1e-9):
                raise ValueError("polygon: a puck must be convex, so none of its corners may point inwards")
        return self


class Zone(Shape):
    """A part of the floor that has a meaning. It is not solid. A robot or a puck is in it when its centre is."""

    kind: ZoneKind
    """`goal`: a robot that enters it has succeeded. `charger`: it gives energy. `hazard`: it takes energy, or puts the
    robot out. `checkpoint`: these must be entered in the order in which they are written. `depot`: pucks are to be
    pushed into it. `mark`: it does nothing, but a floor sensor sees it.
    """
    energy: Amount | None = None
    """The energy that a robot gains in a charger, or loses in a hazard, in each tick. With null, a charger fills the
    battery at once, and a hazard puts the robot out.
    """

    @model_validator(mode="after")
    def _uses_its_energy(self) -> Self:
        if self.energy is not None and self.kind not in ("charger", "hazard"):
            raise ValueError(f"energy: only a charger or a hazard has this, not a {self.kind}")
        return self
