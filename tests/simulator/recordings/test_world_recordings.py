import io
import zipfile

import numpy as np
import pytest

from neatarena.simulator import Bout, Scenario
from neatarena.simulator.recordings.file import decode, encode
from neatarena.simulator.recordings.recorder import Recorder

ARENA = {
    "obstacles": [{"box": (0.5, 1), "count": 2}],
    "pucks": [{"circle": 0.3, "count": 5, "gap": 0.1}, {"box": (0.5, 0.5), "at": (3, 3)}],
    "zones": [{"kind": "depot", "circle": 1.2}, {"kind": "checkpoint", "circle": 2, "at": [(2, 2), (5, 5)]}],
    "more_lights": [{"count": 2, "colour": "red", "energy": -1}],
    "variants": [{"lights": {"count": 20}}, {"size": (8, 7)}],
}
CHANGING = {"count": 4, "speed": 0.3, "respawn": 6}
RULES = {"max_ticks": 120, "on_stall": "bump", "hold": (2, 9), "laps": 9, "energy": {"per_tick": 0}}


@pytest.fixture(params=[{"count": 9}, CHANGING], scope="module")
def recording(request):
    scenario = Scenario(arena=ARENA | {"lights": request.param}, robot={"count": 2, "turn": 3}, rules=RULES)
    return Recorder.start(scenario, ["forager", "hunter"], ["left", "right"], 3).finished()


def same(first, second):
    numbers = [(getattr(first, name), getattr(second, name)) for name in ("lights", "poses", "items")]
    return all(np.allclose(*pair, rtol=0, atol=1e-6, equal_nan=True) for pair in numbers)


def test_a_saved_recording_shows_every_tick_of_its_bout(recording):
    opened, bout = decode(encode(recording)), Bout(recording.scenario, ["forager", "hunter"], 3)
    assert opened.arena.size == (8, 7) and opened.moment(0).names == ("left", "left", "right", "right")
    while not bout.over:
        bout.step()
        moment = opened.moment(bout.tick)
        assert list(moment.lights) == bout.lights[["x", "y"]].tolist()
        assert list(moment.light_numbers) == bout.lights["number"].tolist()
        np.testing.assert_array_equal(moment.items, bout.items)
        np.testing.assert_array_equal(opened.checkpoints_at(bout.tick), bout.robots["checkpoints"])
    assert bout.robots["checkpoints"].any() and bout.robots["outcome"]["lights"].sum() > 4
    assert opened.moment(0).items[-6:] != opened.moment(opened.ticks).items[-6:]


@pytest.mark.parametrize("tick", [1, 25])
def test_a_fork_with_no_edit_goes_on_as_before(recording, tick):
    fork = Recorder.fork(recording, recording.moment(tick)).finished()
    assert all(same(fork.moment(later), recording.moment(later)) for later in range(tick + 15))


def test_a_fork_keeps_a_moved_puck_and_an_added_light(recording):
    moment = recording.moment(10)
    edited = moment._replace(
        items=(*moment.items[:-1], (7.6, 6.6, 0.0)),
        lights=(*moment.lights[1:], (0.05, 0.05)),
        light_numbers=(*moment.light_numbers[1:], -1),
    )
    later = decode(encode(Recorder.fork(recording, edited).finished())).moment(11)
    assert later.items[-1] == (7.6, 6.6, 0.0) and later.lights[-1] == (0.05, 0.05)
    assert later.light_numbers == edited.light_numbers


def test_an_edit_may_add_more_walls_than_the_plain_tick_takes():
    plain = Recorder.start(Scenario(robot={"turn": 3}), ["forager"], ["forager"], 0).finished()
    walls = tuple((at / 10, 0.0, at / 10, 0.01) for at in range(30))
    fork = Recorder.fork(plain, plain.moment(20)._replace(walls=walls)).finished()
    assert fork.ticks == plain.ticks and fork.frames["lights"].tolist() == plain.frames["lights"].tolist()
    assert fork.moment(100).lights == plain.moment(100).lights


def test_a_puck_outside_the_arena_is_refused(recording):
    with zipfile.ZipFile(io.BytesIO(encode(recording))) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, (recording.world.pucks + 99).tobytes() if name == "pucks.bin" else old.read(name))
    with pytest.raises(ValueError, match="a puck or a light is outside the arena"):
        decode(changed.getvalue())
