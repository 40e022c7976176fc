"""A recording's file: a zip of a JSON header and some arrays of little-endian numbers. docs/viewer.md has the layout.

Every release must read every earlier version, so a change to these models needs a new VERSION.
"""

import io
import json
import zipfile
import zlib
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from ...agents import Brain, Driver, Sensor, Status
from ...agents.drivers import is_plugin, sensors_of
from ...arenas import Arena, Lights
from ...arenas.arena import MAX_LIGHTS, MAX_WALLS, Coordinate
from ...arenas.plan import Role, plan_of
from ...neat import Genome, Link, Node, plugins
from ...neat.sections import Count, Section
from ..scenario import Scenario
from .recorder import MAX_VALUES
from .recording import FRAME, RECORDED_LIGHT, Recording, Segment, WorldFrames

SUFFIX = ".bout"
FORMAT = "neatarena recording"
VERSION = 2
MAX_BYTES = 250_000_000

_HEADER, _FRAMES, _VALUES = "header.json", "frames.bin", "values.bin"
_WORLD = {"pucks.bin": "<f8", "lights.bin": "<f8", "checkpoints.bin": "<i4"}
"""The members for the arrays of `WorldFrames`, and their types."""
_LIMITS = {_HEADER: 20_000_000} | dict.fromkeys((_FRAMES, _VALUES, *_WORLD), 8 * MAX_VALUES)
_NONSENSE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, RuntimeError, TypeError, ValueError)


class _Network(Section):
    sensors: tuple[Sensor, ...]
    outputs: int
    recurrent: bool
    nodes: Annotated[tuple[Node, ...], Field(fail_fast=True)]
    links: Annotated[tuple[Link, ...], Field(fail_fast=True)]


class _Robot(Section):
    name: Annotated[str, Field(max_length=1000)]
    driver: _Network | Annotated[str, Field(max_length=1000)]


class _Segment(Section):
    tick: Count
    walls: Annotated[tuple[tuple[Coordinate, Coordinate, Coordinate, Coordinate], ...], Field(max_length=MAX_WALLS)]
    lights: Annotated[
        tuple[tuple[Coordinate, Coordinate, Annotated[int, Field(ge=0, lt=2**31)]], ...], Field(max_length=MAX_LIGHTS)
    ]
    robots: Annotated[tuple[_Robot, ...], Field(min_length=1, max_length=2)]
    """One for each side."""
    items: Annotated[tuple[tuple[Coordinate, Coordinate, float], ...], Field(fail_fast=True)] = ()
    """Its zones and scattered obstacles. The pucks are in `WorldFrames`."""


class _Header(Section):
    format: Literal["neatarena recording"] = FORMAT
    version: Literal[1, 2] = VERSION
    scenario: Scenario
    trial: Annotated[int, Field(ge=0, lt=2**63)]
    ticks: Count
    slots: Count
    over: bool
    changing_lights: Annotated[int, Field(ge=0, le=2 * MAX_LIGHTS)] | None = None
    """The number of lights in `WorldFrames`, or None if the recording has no such frames."""
    segments: Annotated[tuple[_Segment, ...], Field(min_length=1, fail_fast=True)] = Field(alias="acts")

    @model_validator(mode="after")
    def _is_one_bout(self) -> Self:
        starts, sides = [segment.tick for segment in self.segments], {len(segment.robots) for segment in self.segments}
        if starts[0] or not all(a < b <= self.ticks for a, b in pairwise(starts)):
            raise ValueError("the ticks of its edits are out of order")
        if len(sides) > 1 or self.ticks > self.scenario.rules.max_ticks:
            raise ValueError("its number of robots changes, or it is longer than rules.max_ticks")
        size = self.scenario.layout_of(self.trial, sides.pop()).size
        for segment in self.segments:
            # An arena refuses walls and lights that lie outside it.
            lights = Lights(positions=tuple(light[:2] for light in segment.lights))
            Arena(size=size, walls=segment.walls, lights=lights)
        return self


def encode(recording: Recording) -> bytes:
    """Equal recordings give equal bytes."""
    header = _Header(
        scenario=Scenario(**{name: getattr(recording.scenario, name) for name in Scenario.model_fields}),
        trial=recording.trial,
        ticks=recording.ticks,
        slots=recording.values.shape[2],
        over=recording.over,
        changing_lights=recording.world.lights.shape[1] if recording.world else None,
        acts=tuple(_segment_data(segment, recording) for segment in recording.segments),
    )
    members = {
        _HEADER: header.model_dump_json(by_alias=True),
        _FRAMES: recording.frames.tobytes(),
        _VALUES: recording.values.astype("<f8").tobytes(),
    }
    for (name, dtype), array in zip(_WORLD.items(), recording.world or (), strict=False):
        members[name] = array.astype(dtype).tobytes()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def decode(content: bytes) -> Recording:
    """Read a recording. The message of its ValueError follows the file's name, as in "is damaged: ..."."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            data = json.loads(_member(archive, _HEADER))
            if data["format"] != FORMAT or data["version"] <= VERSION:
                header = _Header.model_validate(data)
                return _recording_of(header, archive)
    except ValidationError as failure:
        error = failure.errors()[0]
        if error["type"] == "union_tag_invalid":
            missing = plugins.missing("sensor", error.get("ctx", {})["tag"], plugins.names("sensor"))
            raise ValueError(f"cannot be opened: {missing}") from None
        raise ValueError(f"is damaged: {'.'.join(map(str, error['loc'])) or 'header'}: {error['msg']}") from None
    except plugins.MissingPlugin as missing:
        raise ValueError(f"cannot be opened: {missing}") from None
    except _NONSENSE as error:
        raise ValueError(f"is not a recording, or is damaged: {error!s:.120}") from None
    raise ValueError(f"has format version {data['version']}, from a newer neatarena; upgrade to open it")


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    size = archive.getinfo(name).file_size
    if size > _LIMITS[name]:
        raise ValueError(f"{name} is larger than the limit of {_LIMITS[name] // 1_000_000} MB")
    with archive.open(name) as member:
        return member.read(size + 1)


def _segment_data(segment: Segment, recording: Recording) -> _Segment:
    robots, pucks = [], recording.world.pucks.shape[1] if recording.world else 0
    for side in sorted(set(recording.sides)):
        name, driver = segment.names[recording.sides.index(side)], segment.drivers[recording.sides.index(side)]
        if isinstance(driver, Brain):
            genome = driver.genome
            assert isinstance(genome, Genome)
            _, outputs, recurrent = genome.shape
            driver = _Network(
                sensors=driver.sensors, outputs=outputs, recurrent=recurrent, nodes=genome.nodes, links=genome.links
            )
        robots.append(_Robot(name=name, driver=driver))
    lights, items = segment.lights.tolist(), segment.items[: len(segment.items) - pucks].tolist()
    return _Segment(tick=segment.tick, walls=segment.walls, lights=lights, robots=tuple(robots), items=items)


def _recording_of(header: _Header, archive: zipfile.ZipFile) -> Recording:
    sides = header.scenario.seat_sides(len(header.segments[0].robots))
    arena, shape = header.scenario.layout_of(header.trial, sides[-1] + 1), (header.ticks + 1, len(sides))
    frames = np.frombuffer(_member(archive, _FRAMES), FRAME).reshape(shape)
    values = np.frombuffer(_member(archive, _VALUES), "<f8").reshape(*shape, header.slots)
    if not all((abs(numbers) < 1e18).all() for numbers in (values, *(frames[name] for name in FRAME.names or ()))):
        raise ValueError("it holds numbers that are NaN or far too large")
    width, height = arena.size
    inside = (abs(frames["x"] - width / 2) <= width) & (abs(frames["y"] - height / 2) <= height)
    if not (inside & np.isin(frames["status"], list(Status))).all():
        raise ValueError("a robot is outside the arena, or has an unknown status")
    world, segments = _world_of(header, archive, arena, len(sides)), []
    for segment in header.segments:
        drivers = [_driver_of(robot, side, header) for side, robot in enumerate(segment.robots)]
        items = np.vstack([np.reshape(segment.items, (-1, 3)), *([world.pucks[segment.tick]] if world else [])])
        if len(items) != len(plan_of(arena).items):
            raise ValueError("it has another number of zones, obstacles and pucks than its arena")
        lights, names = (
            np.array(list(segment.lights), RECORDED_LIGHT),
            tuple(segment.robots[side].name for side in sides),
        )
        segments.append(
            Segment(segment.tick, segment.walls, lights, tuple(drivers[side] for side in sides), names, items)
        )
    return Recording(header.scenario, header.trial, tuple(segments), frames, values, header.over, world)


def _world_of(header: _Header, archive: zipfile.ZipFile, arena: Arena, seats: int) -> WorldFrames | None:
    if header.changing_lights is None:
        return None
    shapes = (np.count_nonzero(plan_of(arena).items["role"] == Role.PUCK), 3), (header.changing_lights, 2), (seats,)
    pucks, lights, checkpoints = (
        np.frombuffer(_member(archive, name), dtype).reshape(header.ticks + 1, *shape)
        for (name, dtype), shape in zip(_WORLD.items(), shapes, strict=True)
    )
    for places in (pucks, lights):
        gone = np.isnan(places).all(axis=-1)
        if not (
            gone | (abs(places) < 1e9).all(axis=-1) & (abs(places[..., :2]) <= 2 * max(arena.size)).all(axis=-1)
        ).all():
            raise ValueError("a puck or a light is outside the arena")
    if (checkpoints < 0).any():
        raise ValueError("a robot has passed fewer than no checkpoints")
    return WorldFrames(pucks, lights, checkpoints)


def _driver_of(robot: _Robot, side: int, header: _Header) -> Driver:
    data, body = robot.driver, header.scenario.robot_of(side)
    if isinstance(data, _Network):
        genome = Genome.build(len(data.sensors), data.outputs, data.nodes, data.links, data.recurrent)
        driver, slots = Brain(genome, data.sensors), len(data.sensors) + len(data.nodes)
        if data.outputs != len(body.output_names):
            raise ValueError(f"the network of {robot.name} has the wrong number of outputs for its motors")
    else:
        driver = plugins.find("driver", data).name
        slots = len(sensors_of(driver, body)) + (len(body.output_names) if is_plugin(driver) else 0)
    if slots > header.slots:
        raise ValueError(f"it lacks node values for {robot.name}")
    return driver
