import mmap
from pathlib import Path

import numpy as np
import pytest

from neatarena import lab
from neatarena.agents import Brain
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


def test_steps_count_what_pymunk_really_took():
    simulator = Simulator(Scenario(robot={"speed": 3}, rules={"on_stall": "bump"}), 2)
    own = simulator.play("forager", np.arange(30)).own
    assert simulator.steps == 3 * own["ticks"].sum()


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="reads the memory in use from Linux")
def test_memory_stays_flat_over_a_million_bouts():
    # Each starts against a wall, so that pymunk makes and drops a contact.
    scenario = Scenario(arena={"starts": {"poses": [(6.8, 3, 0)]}}, rules={"max_ticks": 2, "on_stall": "bump"})
    simulator, peaks = Simulator(scenario, 1), []
    for _ in range(50):
        simulator.play("forager", np.arange(20_000))
        peaks.append(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE)
    assert peaks[-1] - peaks[4] < 8e6
