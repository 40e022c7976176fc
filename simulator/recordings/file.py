"""A recording's file: a zip of a JSON header and two arrays of little-endian numbers. docs/viewer.md has the layout.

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
from ...neat import Genome, Link, Node, plugins
from ...neat.sections import Count, Section
from ..scenario import Scenario
from .recorder import MAX_VALUES
from .recording import FRAME, RECORDED_LIGHT, Recording, Segment

SUFFIX = ".bout"
FORMAT = "neatarena recording"
VERSION = 1
MAX_BYTES = 250_000_000

_HEADER, _FRAMES, _VALUES = "header.json", "frames.bin", "values.bin"
_LIMITS = {_HEADER: 20_000_000, _FRAMES: 20_000_000, _VALUES: 8 * MAX_VALUES}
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


class _Header(Section):
    format: Literal["neatarena recording"] = FORMAT
    version: Literal[1] = VERSION
    scenario: Scenario
    trial: Annotated[int, Field(ge=0, lt=2**63)]
    ticks: Count
    slots: Count
    over: bool
    segments: Annotated[tuple[_Segment, ...], Field(min_length=1, fail_fast=True)] = Field(alias="acts")

    @model_validator(mode="after")
    def _is_one_bout(self) -> Self:
        starts, seats = [segment.tick for segment in self.segments], {len(segment.robots) for segment in self.segments}
        if starts[0] or not all(a < b <= self.ticks for a, b in pairwise(starts)):
            raise ValueError("the ticks of its edits are out of order")
        if len(seats) > 1 or self.ticks > self.scenario.rules.max_ticks:
            raise ValueError("its number of robots changes, or it is longer than rules.max_ticks")
        for segment in self.segments:
            # An arena refuses walls and lights that lie outside it.
            lights = Lights(positions=tuple(light[:2] for light in segment.lights))
            Arena(size=self.scenario.arena.size, walls=segment.walls, lights=lights)
        return self


def encode(recording: Recording) -> bytes:
    """Equal recordings give equal bytes."""
    header = _Header(
        scenario=Scenario(**{name: getattr(recording.scenario, name) for name in Scenario.model_fields}),
        trial=recording.trial,
        ticks=recording.ticks,
        slots=recording.values.shape[2],
        over=recording.over,
        acts=tuple(map(_segment_data, recording.segments)),
    )
    members = {
        _HEADER: header.model_dump_json(by_alias=True),
        _FRAMES: recording.frames.tobytes(),
        _VALUES: recording.values.astype("<f8").tobytes(),
    }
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
                return _recording_of(header, _member(archive, _FRAMES), _member(archive, _VALUES))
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


def _segment_data(segment: Segment) -> _Segment:
    robots = []
    for name, driver in zip(segment.names, segment.drivers, strict=True):
        if isinstance(driver, Brain):
            genome = driver.genome
            assert isinstance(genome, Genome)
            _, outputs, recurrent = genome.shape
            driver = _Network(
                sensors=driver.sensors, outputs=outputs, recurrent=recurrent, nodes=genome.nodes, links=genome.links
            )
        robots.append(_Robot(name=name, driver=driver))
    return _Segment(tick=segment.tick, walls=segment.walls, lights=segment.lights.tolist(), robots=tuple(robots))


def _recording_of(header: _Header, frame_bytes: bytes, value_bytes: bytes) -> Recording:
    shape = header.ticks + 1, len(header.segments[0].robots)
    frames = np.frombuffer(frame_bytes, FRAME).reshape(shape)
    values = np.frombuffer(value_bytes, "<f8").reshape(*shape, header.slots)
    if not all((abs(numbers) < 1e18).all() for numbers in (values, *(frames[name] for name in FRAME.names or ()))):
        raise ValueError("it holds numbers that are NaN or far too large")
    width, height = header.scenario.arena.size
    inside = (abs(frames["x"] - width / 2) <= width) & (abs(frames["y"] - height / 2) <= height)
    if not (inside & np.isin(frames["status"], list(Status))).all():
        raise ValueError("a robot is outside the arena, or has an unknown status")
    segments = tuple(
        Segment(
            segment.tick,
            segment.walls,
            np.array(list(segment.lights), RECORDED_LIGHT),
            tuple(_driver_of(robot, header) for robot in segment.robots),
            tuple(robot.name for robot in segment.robots),
        )
        for segment in header.segments
    )
    return Recording(header.scenario, header.trial, segments, frames, values, header.over)


def _driver_of(robot: _Robot, header: _Header) -> Driver:
    data, body = robot.driver, header.scenario.robot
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
