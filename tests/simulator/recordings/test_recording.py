import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from neatarena.agents import Brain, Status
from neatarena.neat import Genome, Link, Node
from neatarena.simulator import Scenario, Simulator
from neatarena.simulator.recordings.file import decode, encode
from neatarena.simulator.recordings.recorder import Recorder

VERSION_1 = Path(__file__).parent / "version-1.bout"
BUMPING = Scenario.model_validate({"rules": {"on_stall": "bump", "max_ticks": 120, "energy": {"per_tick": 0}}})


def remembering_brain():
    links = [Link(0, 4, 5.0), Link(1, 3, 5.0), Link(2, 5, 2.0), Link(5, 5, 0.9), Link(5, 3, -2.0)]
    genome = Genome.build(3, 2, [Node(3, 0.3, "tanh"), Node(4, 0.3, "tanh"), Node(5, 0.0, "tanh")], links, True)
    return Brain(genome, BUMPING.robot.sensors)


@pytest.fixture
def contest():
    return Recorder.start(BUMPING, [remembering_brain(), "forager"], ["Ada", "forager"], 7).finished()


def repacked(content, change):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members["header.json"])
    change(header, members)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in (members | {"header.json": json.dumps(header)}).items():
            archive.writestr(name, member)
    return buffer.getvalue()


def test_a_recording_is_the_bout_that_the_simulator_scores(contest):
    results = Simulator(BUMPING, 1).play(remembering_brain(), np.array([7]), ["forager"], frames=contest.ticks + 1)
    assert contest.frames["lights"][-1].tolist() == [results.own["lights"].item(), results.rival["lights"].item()]
    assert (contest.frames["x"][:, 0].astype(np.float32) == results.paths[0, 0, :, 0]).all()
    left = [len(contest.moment(tick).lights) for tick in range(contest.ticks + 1)]
    assert left == (10 - contest.frames["lights"].sum(axis=1)).tolist()
    assert left[-1] < 10


def test_between_two_ticks_a_robot_is_on_its_way(contest):
    assert contest.moment(3.25).poses[1][0] == pytest.approx(contest.frames["x"][3:5, 1] @ [0.75, 0.25])


def test_a_fork_with_no_edit_goes_on_as_the_bout_did(contest):
    fork = Recorder.fork(contest, contest.moment(9)).finished()
    assert [segment.tick for segment in fork.segments] == [0, 9]
    assert (fork.frames["lights"] == contest.frames["lights"]).all()
    assert np.allclose(fork.values[:20], contest.values[:20], rtol=0, atol=1e-9)


def test_a_fork_keeps_the_past_and_may_have_more_lights_than_the_task(contest):
    moment = contest.moment(9)
    added = tuple((1 + index / 10, 0.3) for index in range(12))
    fork = Recorder.fork(contest, moment._replace(lights=moment.lights + added, walls=((0, 6.9, 7, 6.9),))).finished()
    assert (fork.frames[:9] == contest.frames[:9]).all()
    assert fork.moment(8) == contest.moment(8)
    assert (fork.moment(9).lights, len(fork.moment(9).walls)) == (moment.lights + added, 1)


def test_a_crashed_robot_that_is_moved_drives_on():
    recorder = Recorder.start(Scenario.model_validate({"rules": {"energy": {"per_tick": 0}}}), ["manual"], ["You"], 0)
    recorder.bout.steer(0, 1, 0)
    crash = recorder.finished()
    assert crash.ending == "The robot crashed"
    fork = Recorder.fork(crash, crash.moment(crash.ticks)._replace(poses=((3.5, 3.5, 0),)))
    fork.bout.steer(0, 1, 0)
    fork.step(5)
    assert fork.recording.frames[-1, 0]["status"] == Status.ACTIVE
    assert fork.recording.frames[-1, 0]["x"] == pytest.approx(4)


@pytest.mark.parametrize(
    ("settings", "drivers", "ending"),
    [
        ({}, ["manual"], "The robot ran out of energy"),
        ({"rules": {"max_ticks": 5}}, ["manual", "manual"], "Time ran out. A draw"),
        ({"rules": {"energy": {"per_tick": 0}, "on_stall": "bump"}}, ["forager"], "Every light was eaten"),
        (
            {"rules": {"energy": {"per_tick": 0}, "on_stall": "bump", "on_contact": "fight"}},
            ["manual", "hunter"],
            "The robots met. Winner: hunter",
        ),
    ],
)
def test_it_says_why_the_bout_ended(settings, drivers, ending):
    assert Recorder.start(Scenario.model_validate(settings), drivers, drivers, 0).finished().ending == ending


def test_a_file_holds_all_of_an_edited_bout(contest):
    fork = Recorder.fork(contest, contest.moment(9)._replace(walls=((0, 6.9, 7, 6.9),))).finished()
    read = decode(encode(fork))
    assert (read.frames == fork.frames).all() and (read.values == fork.values).all()
    assert [read.moment(tick) for tick in (0, 8.5, 9, 60)] == [fork.moment(tick) for tick in (0, 8.5, 9, 60)]
    assert encode(read) == encode(fork)


def test_a_file_of_the_first_version_still_opens():
    recording = decode(VERSION_1.read_bytes())
    assert (recording.ticks, [segment.tick for segment in recording.segments]) == (40, [0, 9])
    assert recording.segments[1].names == ("Ada", "forager")
    assert recording.segments[1].drivers[0].genome == remembering_brain().genome
    assert recording.moment(9).poses[0] == (3.5, 3.5, 0.0)
    assert recording.moment(9).walls == ((1.0, 6.0, 3.0, 6.0),)
    assert recording.ending == "The recording stops here"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, _: header.update(version=3, added=1), "from a newer neatarena"),
        (lambda header, _: header.update(format="other"), "format"),
        (lambda header, _: header.update(ticks=41), "damaged"),
        (lambda header, _: header["acts"].reverse(), "out of order"),
        (lambda header, _: header["acts"][1].update(walls=[[1, 1, 1, 1]]), "the same point"),
        (lambda header, _: header["acts"][0]["robots"][0]["driver"].update(nodes=[]), "does not exist"),
        (lambda _, members: members.pop("values.bin"), "values.bin"),
        (lambda _, members: members.update({"values.bin": b"\xff" * len(members["values.bin"])}), "numbers"),
        (lambda header, _: header.update(added="x" * 20_000_000), "limit of 20 MB"),
    ],
)
def test_a_file_that_makes_no_sense_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        decode(repacked(VERSION_1.read_bytes(), change))


def test_a_damaged_byte_is_refused_unless_it_changes_nothing():
    content = VERSION_1.read_bytes()
    whole, refused = encode(decode(content)), 0
    for at in range(0, len(content), 13):
        with pytest.raises(ValueError, match="damaged"):
            decode(content[:at])
        try:
            assert encode(decode(content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :])) == whole
        except ValueError:
            refused += 1
    assert refused > len(content) // 15
