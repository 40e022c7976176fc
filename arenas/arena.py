"""What a world holds: walls, shapes, lights and starts. The origin is the bottom left corner, and y points up."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from ..neat.sections import Section
from .maps import as_outlines
from .shapes import MAX_COPIES, Obstacle, Puck, Zone
from .values import Coordinate, Length, Margin, Point, Rectangle, TickSpan

MAX_LIGHTS = 1000
MAX_WALLS = 5000
MAX_ROBOTS = 64
MAX_VARIANTS = 256
MAX_SHAPES = {"obstacles": MAX_COPIES, "pucks": 256, "zones": 256}

Colour = Literal["yellow", "red", "green", "blue"]
COLOURS: tuple[str, ...] = get_args(Colour)


class Lights(Section):
    """A group of lights, which robots see and eat. They are either placed at random for each trial, or fixed."""

    count: Annotated[int, Field(ge=0, le=MAX_LIGHTS)] = 10
    """The number of lights that are placed at random in each trial. It is ignored if `positions` is given."""
    margin: Margin = 0.5
    """The least distance from a random light to the outer walls, in metres."""
    mirrored: bool = False
    """If true, random lights come in pairs that mirror each other from left to right, so that neither side is
    better. With an odd count, the last light lies on the centre line.
    """
    positions: Annotated[tuple[Point, ...], Field(max_length=MAX_LIGHTS)] | None = None
    """Fixed places for the lights, each as [x, y] in metres, for example [[1, 2], [5, 6]]. With null, the lights are
    placed at random.
    """
    within: Rectangle | None = None
    """The part of the floor where random lights may fall, as [left, bottom, right, top]. With null, it is all of it."""
    colour: Colour = "yellow"
    """Their colour. A light sensor that has a `colour` sees only the lights of that colour."""
    edible: bool = True
    """If false, they cannot be eaten, so they serve as lamps or signals."""
    energy: Annotated[float, Field(ge=-1e9, le=1e9)] | None = None
    """The energy that a robot gains by eating one. With null, it is `rules.energy.per_light`. Below 0 they are poison,
    and do not count among the lights eaten.
    """
    speed: Margin = 0.0
    """How fast they move, in metres per second. Each sets off in a random direction, and bounces off walls."""
    respawn: Annotated[int, Field(ge=1, le=100_000)] | None = None
    """A light that was eaten comes back after this many ticks: a fixed one at its place, and a random one at a new
    place. With null, it never does.
    """
    shown: TickSpan | None = None
    """The ticks at which they appear and vanish. For example, [0, 10] shows them for the first ten ticks. With null,
    they are always there.
    """

    @property
    def is_food(self) -> bool:
        """Whether eating one counts among the lights eaten."""
        return self.edible and (self.energy or 0) >= 0

    @property
    def total(self) -> int:
        """The number of lights at the start of a bout."""
        return self.count if self.positions is None else len(self.positions)


class Starts(Section):
    """Where the robots stand at the start of a bout, and which way they face."""

    margin: Margin = 1.0
    """The least distance from the centre of a robot that starts at random to the outer walls, in metres."""
    poses: Annotated[tuple[tuple[Coordinate, Coordinate, Coordinate], ...], Field(max_length=MAX_ROBOTS)] = ()
    """Fixed starts for the robots, each as [x, y, heading]. x and y are in metres. The heading is in degrees:
    0 faces right and 90 faces up. A robot without a pose starts at a random place and heading.
    """
    mirrored: bool = False
    """If true, a second robot that has no pose starts as the mirror image of the first, from left to right."""
    within: Rectangle | None = None
    """The part of the floor where random starts may fall, as [left, bottom, right, top]. With null, it is all of it."""
    shift: Margin = 0.0
    """In each trial, a fixed start is moved at random by up to this many metres in x and in y."""
    swivel: Annotated[float, Field(ge=0, le=180)] = 0.0
    """In each trial, a fixed start is turned at random by up to this many degrees either way."""


class Contents(Section):
    """The settings that an arena shares with its variants."""

    size: tuple[Length, Length] = (7.0, 7.0)
    """The [width, height] of the floor inside the outer walls, in metres."""
    walls: Annotated[
        tuple[tuple[Coordinate, Coordinate, Coordinate, Coordinate], ...], Field(max_length=MAX_WALLS)
    ] = ()
    """The inner walls. Each is a straight line [x1, y1, x2, y2] from one end to the other, in metres. Walls stop
    robots, and hide what is behind them from the sensors.
    """
    wall_thickness: Margin = 0.1
    """The thickness of every inner wall, in metres. It may be 0. The ends of a wall are rounded."""
    map: Annotated[str, BeforeValidator(as_outlines)] | None = None
    """The file of a picture whose dark pixels are solid. It is stretched to `size`. Runs and champions keep the
    picture's outlines here, so they do not need the file.
    """
    map_solid: Literal["dark", "light"] = "dark"
    """Which pixels of `map` are solid: those that are darker than middle grey, or those that are lighter."""
    obstacles: Annotated[tuple[Obstacle, ...], Field(max_length=MAX_SHAPES["obstacles"])] = ()
    """Solid shapes that cannot be moved, as in [{box: [1, 2], at: [3, 3]}, {circle: 0.3, count: 5}]."""
    pucks: Annotated[tuple[Puck, ...], Field(max_length=MAX_SHAPES["pucks"])] = ()
    """Solid shapes that robots can push, as in [{circle: 0.1, count: 8}]."""
    zones: Annotated[tuple[Zone, ...], Field(max_length=MAX_SHAPES["zones"])] = ()
    """Parts of the floor that have a meaning, as in [{kind: goal, circle: 0.5, at: [6, 6]}]."""
    lights: Lights = Field(default_factory=Lights)
    more_lights: Annotated[tuple[Lights, ...], Field(max_length=32)] = ()
    """More groups of lights, each with the same keys as `lights`, as in [{count: 5, colour: red, energy: -10}]."""
    starts: Starts = Field(default_factory=Starts)
    rival_starts: Starts | None = None
    """Where the second side of a contest starts, with the same keys as `starts`. With null, `starts` serves both sides,
    and the first side's poses come first.
    """


class Variant(Contents):
    """One of several arenas for a task. It gives only the settings in which it differs from `arena`."""

    @model_serializer(mode="wrap")
    def _only_what_differs(self, dump: SerializerFunctionWrapHandler) -> Any:
        return _given(self, dump(self))


Variants = Annotated[tuple[Variant, ...], Field(max_length=MAX_VARIANTS)]


class Arena(Contents):
    """A rectangular room with walls, shapes, lights and starting places. (0, 0) is its bottom left corner, x points
    right and y points up. Lengths are called metres, but any unit works if the robot and the rules use it too.
    """

    variants: Variants = ()
    """Several arenas, which the trials take in turn. Each gives the keys in which it differs from this one, as in
    [{map: a.png}, {map: b.png}]. In a config, it may also be the name of an arena or of its file.
    """
    test_variants: Variants = ()
    """Like `variants`, but evolution never sees these. A champion is tested, evaluated and watched in them instead."""

    if TYPE_CHECKING:

        def __hash__(self) -> int: ...  # pydantic adds it to a frozen model, where pyright does not see it

    @property
    def layouts(self) -> tuple["Arena", ...]:
        """The arenas that the trials take in turn, each with no variants of its own."""
        if not (self.variants or self.test_variants):
            return (self,)
        plain = self.model_copy(update={"variants": (), "test_variants": ()})
        return tuple(_updated(plain, variant) for variant in self.variants) or (plain,)

    def for_testing(self) -> Self:
        """Returns it with `test_variants` in place of `variants`, if it has any."""
        if not self.test_variants:
            return self
        return self.model_copy(update={"variants": self.test_variants, "test_variants": ()})

    def keyed_layouts(self) -> Iterator[tuple[str, "Arena"]]:
        """Yields each arena for training or testing, after the start of its keys, such as "variants.0."."""
        for name, arena in (("variants", self), ("test_variants", self.for_testing())):
            if getattr(self, name):
                yield from ((f"{name}.{index}.", layout) for index, layout in enumerate(arena.layouts))
            elif name == "variants":
                yield "", self.layouts[0]

    @property
    def light_groups(self) -> tuple[Lights, ...]:
        """`lights` and `more_lights` together."""
        return self.lights, *self.more_lights

    @property
    def food(self) -> int:
        """The number of lights that can be eaten and are not poison. With variants, it is the most that any has."""
        return max(sum(group.total for group in layout.light_groups if group.is_food) for layout in self.layouts)

    def bounds(self, margin: float, within: tuple[float, ...] | None) -> tuple[float, float, float, float]:
        """Returns the left, bottom, right and top of the floor that is both inside a margin and within a rectangle."""
        right, top = self.size[0] - margin, self.size[1] - margin
        if within is None:
            return margin, margin, right, top
        return max(within[0], margin), max(within[1], margin), min(within[2], right), min(within[3], top)

    @model_validator(mode="after")
    def _holds_its_contents(self) -> Self:
        for prefix, layout in self.keyed_layouts():
            for fault in _faults(layout):
                raise ValueError(prefix + fault)
        return self


def _given(section: Section, data: dict[str, Any]) -> dict[str, Any]:
    values = {name: getattr(section, name) for name in data if name in section.model_fields_set}
    return {
        name: _given(each, data[name]) if isinstance(each, Section) else data[name] for name, each in values.items()
    }


def _updated(section: Any, changes: Section) -> Any:
    """As in a config, sections are merged and all else is replaced."""
    values = {name: getattr(changes, name) for name in changes.model_fields_set}
    if isinstance(changes, Lights) and "count" in values:
        values.setdefault("positions", None)
    for name, value in values.items():
        if isinstance(value, Section) and getattr(section, name) is not None:
            values[name] = _updated(getattr(section, name), value)
    return section.model_copy(update=values)


def _faults(arena: Arena) -> Iterator[str]:
    """What is wrong with one layout, whatever the robot. Each starts with its key."""
    width, height = arena.size
    for key, (x, y) in _places(arena):
        if not (0 <= x <= width and 0 <= y <= height):
            yield f"{key}: ({x:g}, {y:g}) is outside the {width:g} × {height:g} arena"
    for index, wall in enumerate(arena.walls):
        if abs(wall[0] - wall[2]) + abs(wall[1] - wall[3]) < 1e-6:
            yield f"walls.{index}: both ends are the same point"
    for name, most in MAX_SHAPES.items():
        if (count := sum(shape.copies for shape in getattr(arena, name))) > most:
            yield f"{name}: there are {count:,} in all, but the limit is {most:,}"
    if (count := sum(group.total for group in arena.light_groups)) > MAX_LIGHTS:
        yield f"more_lights: there are {count:,} lights in all, but the limit is {MAX_LIGHTS:,}"


def _places(arena: Arena) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Each point that must be on the floor, with its key."""
    for index, wall in enumerate(arena.walls):
        yield from ((f"walls.{index}", end) for end in (wall[:2], wall[2:]))
    for name in MAX_SHAPES:
        for index, shape in enumerate(getattr(arena, name)):
            key, corners = ("at", shape.at) if shape.at or shape.scattered else ("polygon", shape.polygon)
            yield from ((f"{name}.{index}.{key}", point) for point in corners or ())
    for key, group in keyed_lights(arena):
        yield from ((f"{key}.positions.{index}", point) for index, point in enumerate(group.positions or ()))
    for key, starts in keyed_starts(arena):
        yield from ((f"{key}.poses.{index}", pose[:2]) for index, pose in enumerate(starts.poses))


def keyed_lights(arena: Arena) -> list[tuple[str, Lights]]:
    return [("lights", arena.lights), *((f"more_lights.{at}", group) for at, group in enumerate(arena.more_lights))]


def keyed_starts(arena: Arena) -> list[tuple[str, Starts]]:
    return [("starts", arena.starts), *([("rival_starts", arena.rival_starts)] if arena.rival_starts else [])]
