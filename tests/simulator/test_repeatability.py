import copy
import mmap
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from neatarena import lab
from neatarena.agents import Brain
from neatarena.neat import Genome, Genomes, Link, Node
from neatarena.neat.genetics.activity import mean_of, spread_of
from neatarena.simulator import Bout, Scenario, Simulator

CROWDED = {"size": (2.5, 2.5), "walls": [(1.25, 0, 1.25, 0.8)], "lights": {"count": 6}, "starts": {"margin": 0.3}}


@pytest.fixture(scope="module")
def genomes(small_run):
    with lab.RunReader(small_run("maze")) as run:
        return run.genomes(), run.config.robot


@pytest.mark.parametrize("opponents", [[], ["hunter"]])
def test_a_bout_is_the_same_alone_after_others_on_any_thread_and_tick_by_tick(genomes, opponents):
    genomes, robot = genomes
    scenario = Scenario(arena=CROWDED, robot=robot, rules={"on_stall": "bump"})
    brain, trials = Brain(genomes, robot.sensors), np.arange(8)
    first = Simulator(scenario, 1).play(brain, trials, opponents, frames=40)
    assert first.own["stalls"].sum() > 100, "contacts are what a space remembers"
    used = Simulator(scenario, 3)
    used.play(brain, trials + 50, opponents)
    assert used.play(brain, trials[::-1], opponents).own[:, ::-1].tolist() == first.own.tolist()
    for index, trial in np.ndindex(len(genomes), 3):
        bout = Bout(scenario, [Brain(genomes[index], robot.sensors), *opponents], trial)
        while not bout.over:
            if bout.tick < 40:
                assert (
                    np.float32(bout.robots[["x", "y", "heading"]][0].item()).tolist()
                    == first.paths[index, trial, bout.tick].tolist()
                )
            bout.step()
        assert bout.robots["outcome"][0] == first.own[index, trial]


def test_activity_does_not_depend_on_workers(genomes):
    genomes, robot = genomes
    totals = [genomes.new_activity() for _ in range(2)]
    for workers, activity in zip((1, 3), totals, strict=True):
        own = (
            Simulator(Scenario(robot=robot), workers)
            .play(Brain(genomes, robot.sensors), np.arange(5), activity=activity)
            .own
        )
    thoughts = own["ticks"] + own["stalls"]  # the tick of a stall is not lived
    assert totals[0].tolist() == totals[1].tolist()
    assert totals[0]["steps"][genomes.pool.node_starts[:-1]].tolist() == thoughts.sum(axis=1).tolist()


def test_activity_is_the_mean_and_deviation_of_the_values_in_the_bouts():
    # The hidden node is far from 0 and far beyond 1, as an unbounded neuron can be.
    nodes = [Node(3, 1, "tanh"), Node(4, 0.7, "tanh"), Node(5, 1e9, "identity")]
    genome = Genome.build(3, 2, nodes, [Link(0, 5, 1000, True, 0), Link(1, 4, 2, True, 1), Link(5, 3, 0, True, 2)])
    scenario, genomes = Scenario(rules={"on_stall": "bump"}), Genomes.of([genome])
    activity, values = genomes.new_activity(), []
    Simulator(scenario, 1).play(Brain(genomes, scenario.robot.sensors), np.arange(6), activity=activity)
    for trial in range(6):
        bout = Bout(scenario, [Brain(genome, scenario.robot.sensors)], trial)
        while not bout.over:
            bout.step()
            values.append(bout.values[0].copy())
    totals = activity.view(np.recarray)
    assert [mean_of(node) for node in totals] == pytest.approx(np.mean(values, axis=0))
    assert [spread_of(node) for node in totals] == pytest.approx(np.std(values, axis=0), abs=1e-9, rel=1e-6)
    assert spread_of(totals[5]) > 100


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_is_independent_and_goes_on_the_same(genomes, duplicate):
    genomes, robot = genomes
    scenario = Scenario(arena=CROWDED, robot=robot, rules={"on_stall": "bump", "energy": {"per_tick": 0}})
    bout = Bout(scenario, [Brain(genomes[0], robot.sensors), "manual"], 5)
    bout.step(3)
    bout.take_over(10, bout.robots, bout.lights[1:])
    for advance in (0.5, 1):
        bout.steer(1, advance, 0)
        bout.step(20)
    assert bout.robots["clearance"].min() <= 0, "contacts are what a space remembers"
    twin, before = duplicate(bout), bout.robots.tolist()
    twin.step(100)
    assert (bout.tick, bout.robots.tolist()) == (50, before)
    bout.step(100)
    assert (twin.tick, twin.robots.tolist(), twin.lights.tolist()) == (150, bout.robots.tolist(), bout.lights.tolist())

    simulator = Simulator(scenario, 1)
    own = simulator.play("forager", np.arange(3)).own
    simulator = duplicate(simulator)
    assert simulator.play("forager", np.arange(3)).own.tolist() == own.tolist()


def test_what_cannot_reach_a_bout_is_refused():
    bout = Bout(Scenario(), ["manual", "forager"], 0)
    for array in (bout.robots["x"], bout.lights["x"], bout.values):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    with pytest.raises(ValueError, match="finite"):
        bout.steer(0, float("nan"), 0)
    with pytest.raises(ValueError, match="a driver of its own"):
        bout.steer(1, 1, 0)


def test_threads_that_share_a_simulator_get_the_same_results():
    simulator = Simulator(Scenario(arena=CROWDED, rules={"on_stall": "bump"}), 2)
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda _: simulator.play("forager", np.arange(200)).own.tolist(), range(8)))
    assert results == [Simulator(simulator.scenario, 1).play("forager", np.arange(200)).own.tolist()] * 8


@pytest.mark.parametrize(
    "rules", [{"on_stall": "out"}, {"on_stall": "bump"}, {"on_stall": "bump", "on_contact": "fight"}]
)
def test_no_seat_is_favoured(genomes, rules):
    genomes, robot = genomes
    random, touches = np.random.default_rng(0), 0
    for trial in range(0, 120, 2):
        poses = [
            (0.6, random.uniform(1, 2), random.uniform(0, 360)),
            (1.9, random.uniform(1, 2), random.uniform(0, 360)),
        ]
        drivers = ["hunter", ("forager", "braitenberg", Brain(genomes[trial % 20], robot.sensors))[trial % 3]]
        ends = []
        for order in (1, -1):
            scenario = Scenario(arena=CROWDED | {"starts": {"poses": poses[::order]}}, robot=robot, rules=rules)
            bout = Bout(scenario, drivers[::order], trial)
            bout.step(1000)
            ends.append(bout.robots[["x", "y", "heading", "outcome"]][::order].tolist())
        assert ends[0] == ends[1]
        touches += bout.robots["outcome"]["forced_stalls"].any() or bout.robots["clearance"].max() <= 0
    assert touches > 5


def test_a_tick_counts_once_however_many_steps_it_takes():
    simulator = Simulator(Scenario(robot={"speed": 3}, rules={"on_stall": "bump"}), 2)
    own = simulator.play("forager", np.arange(30)).own
    assert simulator.ticks == own["ticks"].sum()


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="reads the memory in use from Linux")
def test_memory_stays_flat_over_a_million_bouts():
    # Each starts against a wall, so that pymunk makes and drops a contact.
    scenario = Scenario(arena={"starts": {"poses": [(6.8, 3, 0)]}}, rules={"max_ticks": 2, "on_stall": "bump"})
    simulator, peaks = Simulator(scenario, 1), []
    for _ in range(50):
        simulator.play("forager", np.arange(20_000))
        peaks.append(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE)
    assert peaks[-1] - peaks[4] < 8e6
