import pickle

import numpy as np
import pytest

from neatarena import lab
from neatarena.agents import Brain
from neatarena.neat import Genome, Genomes, Link, Node, plugins
from neatarena.simulator import Bout, Measures, Scenario, Simulator
from neatarena.simulator.recordings.file import decode, encode
from neatarena.simulator.recordings.recorder import Recorder

SMALL = {"size": (4, 4), "lights": {"count": 4}, "starts": {"margin": 0.5}}


def scenario_with(*sensors, **rules):
    return Scenario(arena=SMALL, robot={"sensors": sensors} if sensors else {}, rules=rules)


def brains_for(scenario, count=12):
    random, inputs = np.random.default_rng(0), len(scenario.robot.sensors)
    nodes = [Node(inputs + output, 0.6, "tanh") for output in range(2)]
    pairs = [(source, inputs + output) for source in range(inputs + 2) for output in range(2)]
    genomes = [
        Genome.build(inputs, 2, nodes, [Link(*pair, random.normal()) for pair in pairs], recurrent=True)
        for _ in range(count)
    ]
    return Brain(Genomes.of(genomes), scenario.robot.sensors)


@pytest.fixture
def rewritten():
    """Two built-in sensors and a built-in driver, written again in plain NumPy."""

    @lab.sensor
    def my_lead(robots, scale=10.0):
        return np.clip((robots["energy"] - robots.rival["energy"]) / scale, -1, 1)

    @lab.sensor
    def my_light(robots, angle):
        along, across, radius = np.cos(np.radians(angle)), np.sin(np.radians(angle)), robots.scenario.robot.radius
        cos, sin = robots["cos"] * along - robots["sin"] * across, robots["sin"] * along + robots["cos"] * across
        dx = robots.light_positions[..., 0] - (robots["x"] + radius * cos)[:, None]
        dy = robots.light_positions[..., 1] - (robots["y"] + radius * sin)[:, None]
        seen = dx * cos[:, None] + dy * sin[:, None] > 0
        a, b, c, d = np.where(seen, 1 / np.maximum(dx * dx + dy * dy, 1), 0).T
        return (a + c) + (b + d)

    @lab.driver
    def my_braitenberg(readings):
        lead = 6 * (readings[:, 0] - readings[:, 1])
        return np.where(readings[:, 2:] > 0, [-1, 1], np.c_[1 - lead, 1 + lead])


@pytest.fixture
def stateful():
    """A sensor, a reward and a driver that each remember something, and draw random numbers."""

    @lab.sensor
    def trail(robots, memory, lag=0.0):
        memory["place", 2] += 0.1 * (np.c_[robots["x"], robots["y"]] - memory["place", 2])
        return memory["place", 2].sum(axis=1) / 8 + robots.random() + lag * robots.before["cos"]

    @lab.reward
    def record(robots, memory):
        best = memory["best"]
        memory["best"] = np.maximum(best, robots["x"])
        return memory["best"] - best

    @lab.driver
    def wanderer(readings, robots, memory):
        memory["turn"][robots["clearance"] < 0.2] = 1
        memory["turn"] = 0.8 * memory["turn"] + 0.3 * (robots.random() - 0.5)
        return np.c_[1 - 2 * memory["turn"], 1 + 0 * readings[:, 0]]

    return scenario_with({"kind": "trail", "noise": 0.1}, {"kind": "light"}, {"kind": "trail", "lag": 1})


@pytest.mark.parametrize("opponents", [[], ["forager", "braitenberg"]])
def test_built_in_sensors_written_again_give_the_same_bouts_and_activity(rewritten, opponents):
    played = []
    for prefix, lead in (("", "energy_lead"), ("my_", "my_lead")):
        lights = [{"kind": f"{prefix}light", "angle": angle, "gain": 0.2, "noise": 0.05} for angle in (40, -40)]
        scenario = scenario_with(lights[0], {"kind": "range"}, {"kind": lead, "scale": 30}, lights[1])
        brains = brains_for(scenario)
        activity = brains.genome.new_activity()
        results = Simulator(scenario, 2).play(brains, np.arange(7), opponents, activity=activity)
        played.append((results.own.tolist(), results.rival.tolist(), activity.tolist()))
    assert played[0] == played[1]
    assert results.own["lights"].any() and activity["deviations"][0] > 0


def test_a_built_in_driver_written_again_gives_the_same_bouts(rewritten):
    simulator, trials = Simulator(scenario_with(), 1), np.arange(30)
    for drivers in (lambda name: (name, trials), lambda name: ("forager", trials, ["hunter", name])):
        own, wanted = (simulator.play(*drivers(name)).rival for name in ("my_braitenberg", "braitenberg"))
        assert own["lights"].tolist() == wanted["lights"].tolist() and own["lights"].any()
        assert own["x"] == pytest.approx(wanted["x"], abs=1e-6)


@pytest.mark.parametrize("opponents", [[], ["forager"]])
def test_a_reward_is_summed_over_each_robots_own_ticks(opponents):
    lab.reward(lambda robots: robots["lights"] - robots.before["lights"], name="meals")
    lab.reward(lambda robots: robots["status"] == 1, name="crashes")
    lab.reward(lambda robots: robots["x"], name="eastward")
    scenario = scenario_with()
    simulator = Simulator(scenario, measures=Measures(rewards=("meals", "crashes", "eastward")))
    results = simulator.play(brains_for(scenario), np.arange(30), opponents, frames=300)
    for outcomes in (results.own, results.rival):
        assert outcomes["meals"].tolist() == outcomes["lights"].tolist()
        assert outcomes["crashes"].tolist() == outcomes["stalls"].tolist()
    own = results.own
    acted = np.arange(1, 300) <= (own["ticks"] + own["stalls"])[..., None]
    assert own["eastward"] == pytest.approx(np.where(acted, results.paths[:, :, 1:, 0], 0).sum(axis=2), rel=1e-5)
    assert own["stalls"].any() and own["lights"].any()


@pytest.mark.parametrize("opponents", [[], ["wanderer"]])
def test_results_depend_neither_on_the_batch_nor_on_the_workers(stateful, opponents, monkeypatch):
    brains, trials, measures = brains_for(stateful), np.arange(6), Measures(area=True, rewards=("record",))

    def played(worlds, workers, measured):
        monkeypatch.setattr("neatarena.simulator.batch.WORLDS_IN_STEP", worlds)
        activity = brains.genome.new_activity()
        simulator = Simulator(stateful, workers, measures)
        simulator.play(brains, trials + 9, opponents)
        results = simulator.play(brains, trials, opponents, activity=activity if measured else None)
        return results.own.tolist(), results.rival.tolist(), activity.tolist()

    own, rival, activity = played(256, 1, True)
    assert played(4, 1, True) == played(12, 3, True) == (own, rival, activity)
    assert played(8, 2, False)[:2] == played(256, 1, False)[:2] == (own, rival)
    for index, trial in np.ndindex(3, 6):
        bout = Bout(stateful, [Brain(brains.genome[index], brains.sensors), *opponents], trial, measures)
        bout.step(1000)
        assert bout.outcomes[[0, -1]].tolist() == [own[index][trial], rival[index][trial]]


def test_memory_starts_at_zero_in_each_bout(stateful, monkeypatch):
    monkeypatch.setattr("neatarena.simulator.batch.WORLDS_IN_STEP", 4)
    results = Simulator(stateful, 1, Measures(rewards=("record",))).play("wanderer", np.arange(20), frames=300)
    assert results.own["record"] == pytest.approx(np.nanmax(results.paths[:, :, 1:, 0], axis=2), rel=1e-5)


def test_no_seat_is_favoured(stateful):
    simulator, trials = Simulator(stateful), np.arange(10)
    first = simulator.play("wanderer", trials, ["braitenberg"])
    assert first.own.tolist() == simulator.play("braitenberg", trials ^ 1, ["wanderer"]).rival.tolist()


def test_random_numbers_are_uniform_and_unrelated():
    drawn = []
    lab.reward(lambda robots: drawn.append((robots.random(), robots.random())) or robots["x"], name="draws")
    simulator = Simulator(scenario_with(max_ticks=50), 1, Measures(rewards=("draws",)))
    simulator.play("manual", 2 * np.arange(100), ["manual"])
    numbers = np.array(drawn)
    assert len(np.unique(numbers)) == numbers.size == 50 * 2 * 200
    assert np.histogram(numbers, 10, (0, 1))[0] == pytest.approx([2000] * 10, rel=0.08)
    assert abs(np.corrcoef(numbers[:, 0].ravel(), numbers[:, 1].ravel())[0, 1]) < 0.04


def test_a_copy_a_recording_and_an_unedited_fork_go_on_as_the_bout_does(stateful):
    stateful = scenario_with(*stateful.robot.sensors[:2], on_stall="bump")
    drivers = ["wanderer", Brain(brains_for(stateful).genome[0], stateful.robot.sensors)]
    bout = Bout(stateful, drivers, 4)
    bout.step(6)
    twin = pickle.loads(pickle.dumps(bout))
    recording = decode(encode(Recorder.start(stateful, drivers, ["a", "b"], 4).finished()))
    forked = Recorder.fork(recording, recording.moment(6)).finished()
    for each in (bout, twin):
        each.step(1000)
    assert twin.robots.tolist() == bout.robots.tolist() and bout.tick > 20
    assert recording.frames["x"][-1].tolist() == bout.robots["x"].tolist()
    assert forked.frames["x"][:9] == pytest.approx(recording.frames["x"][:9])
    assert recording.segments[0].drivers[1].sensors == stateful.robot.sensors


@pytest.mark.parametrize(("kind", "name"), [("sensor", "trail"), ("driver", "wanderer")])
def test_a_recording_names_the_plugin_that_it_lacks(stateful, kind, name):
    content = encode(Recorder.start(stateful, ["wanderer"], ["a"], 0).finished())
    plugins.unregister(kind, name)
    with pytest.raises(ValueError, match=f"cannot be opened: no {kind} is named '{name}'.*--plugin"):
        decode(content)


def test_a_sensors_settings_come_from_a_config_as_the_function_expects_them():
    seen = []

    @lab.sensor
    def beacon(robots, place, gain=1.0, near=False, label="0"):
        seen.append((place, gain, near, label))
        return np.full(len(robots), gain)

    lab.sensor(lambda robots: np.ones(len(robots)), name="one")
    sensors = "robot.sensors=[{kind: beacon, place: [1, 2.5], gain: 3, near: true, label: 7}, {kind: one, gain: -2}]"
    task = lab.load_config("light-seeking", [sensors]).task
    assert Bout(task, ["manual"], 0).observe().tolist() == [3, -2]
    assert seen == [((1, 2.5), 3, True, "7")]
    assert type(task.robot).model_validate_json(task.robot.model_dump_json()) == task.robot


@pytest.mark.parametrize(
    ("sensor", "complaint"),
    [
        ("{kind: beacon}", "sensors.0.x: is missing"),
        ("{kind: beacon, x: 1, z: 2}", "sensors.0.z: the sensor beacon has no such setting; choose from x, y, gain"),
        ("{kind: beacon, x: 1, y: far}", "sensors.0.y: should be a number, not 'far'"),
        ("{kind: beacon, x: nan}", "sensors.0.x: should be a finite number"),
        ("{kind: beacon, x: 1, noise: 2}", "sensors.0.noise: should be a number from 0 to 1"),
        ("{kind: [beacon]}", "sensors.0.kind"),
    ],
)
def test_bad_settings_of_a_sensor_are_refused(sensor, complaint):
    lab.sensor(lambda robots, x, y=0.0: robots["x"], name="beacon")
    with pytest.raises(lab.InputError, match=complaint):
        lab.load_config("light-seeking", [f"robot.sensors=[{sensor}]"])


@pytest.mark.parametrize(
    ("returned", "complaint"),
    [
        ("1 / 0", "line 6: the {} bad raised ZeroDivisionError"),
        ("np.full((len(given), 2 if 'driver' in KIND else 1), np.nan)", "the {} bad returned nan"),
        ("np.zeros(99)", r"the {} bad must return the shape \(5,"),
    ],
)
@pytest.mark.parametrize("kind", ["sensor", "reward", "driver"])
def test_a_failing_plugin_is_named_and_leaves_the_simulator_usable(plugin_file, kind, returned, complaint):
    plugin_file(f"KIND = '{kind}'\n@lab.{kind}\ndef bad(given):\n    return {returned}\n")
    scenario = scenario_with(*[{"kind": "bad"}] * (kind == "sensor"))
    simulator = Simulator(scenario, 2, Measures(rewards=("bad",) * (kind == "reward")))
    player = "bad" if kind == "driver" else "manual"
    with pytest.raises(plugins.PluginError, match=f"mine.py.*{complaint.format(kind)}"):
        simulator.play(player, np.arange(5))
    plugins.register(kind, "bad", lambda given: np.ones((len(given), 2 if kind == "driver" else 1)))
    fresh = Simulator(scenario, 2, Measures(rewards=("bad",) * (kind == "reward")))
    assert simulator.play(player, np.arange(3)).own.tolist() == fresh.play(player, np.arange(3)).own.tolist()


def test_an_unknown_field_or_driver_is_named():
    lab.sensor(lambda robots: robots["z"], name="height")
    with pytest.raises(plugins.PluginError, match="no field 'z'; choose from x, y"):
        Bout(scenario_with({"kind": "height"}), ["manual"], 0).step()
    with pytest.raises(ValueError, match="no driver is named 'foragr'; did you mean forager"):
        Bout(scenario_with(), ["foragr"], 0)
