"""Faults that users report against other NEAT libraries, pymunk and pygame. Most have a test beside their code."""

import gc
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pymunk
import pytest

from neatarena import lab, neat
from neatarena.agents import Brain
from neatarena.simulator import Bout, Scenario, Simulator
from neatarena.simulator.recordings.file import decode, encode
from neatarena.simulator.recordings.recorder import Recorder

HEADLESS = """
import shlex, sys
from neatarena.cli.app import app

if __name__ == "__main__":
    for line in sys.argv[1:]:
        assert not app(shlex.split(line), standalone_mode=False), line
"""


def test_a_run_in_which_every_species_stagnates_ends_with_a_champion(small_config, tmp_path):
    config = small_config("paper-light-seeking", **{"species.stagnation": 2, "pruning.strategy": "none"})
    summary = lab.evolve(config, generations=12, out=tmp_path, fitness=lambda results: np.zeros(results.own.shape))
    assert (summary.stopped, summary.generations) == ("generations", 12)
    assert lab.load_champion(tmp_path) == summary.champion


def test_a_fitness_function_that_returns_nothing_is_named_at_once():
    with pytest.raises(ValueError, match="genome 0 of generation 1"):
        neat.evolve(lambda genome: None, 2, 1)


def test_seeking_in_a_recording_gives_the_poses_of_the_bout_in_any_order():
    scenario, drivers = Scenario(rules={"on_stall": "bump", "max_ticks": 100}), ["hunter", "braitenberg"]
    recording = decode(encode(Recorder.start(scenario, drivers, drivers, 3).finished()))
    bout, poses = Bout(scenario, drivers, 3), []
    for _ in range(recording.ticks + 1):
        poses.append(tuple(bout.robots[["x", "y", "heading"]].tolist()))
        bout.step()
    assert len(set(poses)) > 50
    for tick in np.random.default_rng(0).permutation(len(poses)):
        assert recording.moment(tick).poses == poses[tick]


@pytest.mark.parametrize("speed", [1, 10, 99])
def test_fast_and_pushed_robots_never_leave_the_arena(speed):
    rules = {"on_stall": "bump", "max_ticks": 60, "energy": {"per_tick": 0}}
    scenario = Scenario(arena={"size": (3, 3)}, robot={"speed": speed}, rules=rules)
    genomes = neat.Population(3, 2, neat.Settings(population=40, network={"output_activation": "tanh"})).ask()
    results = Simulator(scenario, 1).play(Brain(genomes, scenario.robot.sensors), np.arange(4), ["hunter"], frames=60)
    assert results.own["stalls"].sum() > 100
    assert 0 < np.nanmin(results.paths[..., :2]) < np.nanmax(results.paths[..., :2]) < 3


def test_a_million_bouts_leave_no_more_behind_than_the_first_ones():
    def census():
        gc.collect()
        parts = [each for each in gc.get_objects() if str(type(each).__module__).startswith(("pymunk", "neatarena"))]
        spaces = [each for each in parts if isinstance(each, pymunk.Space)]
        return len(parts), {id(space): (len(space.bodies), len(space.shapes)) for space in spaces}

    # Each starts against a wall, so that pymunk makes and drops a contact.
    scenario = Scenario(arena={"starts": {"poses": [(6.8, 3, 0)]}}, rules={"max_ticks": 2, "on_stall": "bump"})
    simulator = Simulator(scenario, 1)
    simulator.play("forager", np.arange(20_000))
    first = census()
    for _ in range(49):
        simulator.play("forager", np.arange(20_000))
    assert simulator.ticks == 2_000_000
    assert first[1] and census() == first
    del simulator
    assert len(census()[1]) < len(first[1])


def test_headless_commands_need_neither_pygame_nor_graphviz(small_run, tmp_path):
    # Beside the script, these hide the real packages from it and from a study's workers.
    for name in ("pygame", "graphviz"):
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('{name} was imported')")
    (tmp_path / "headless.py").write_text(HEADLESS)
    (tmp_path / "study.yaml").write_text("task: xor\nseeds: 1\n")
    lines = [
        "init xor --out xor.yaml",
        "evolve xor.yaml --seed 1 --generations 2 --out run",
        "resume run --generations 50",
        "evaluate maze --trials 2",
        "polish run --out polished.json",
        "minimize run --out small.json",
        "export run --out brain.svg",
        f"evolve {json.dumps(str(small_run('coevolution') / 'config.yaml'))} --generations 2 --out race",
        "tournament race",
        "study study.yaml --workers 1",
    ]
    subprocess.run([sys.executable, "headless.py", *lines], cwd=tmp_path, env=os.environ | {"PATH": ""}, check=True)
    assert ElementTree.parse(tmp_path / "brain.svg").findall(".//{*}circle")
    assert (tmp_path / "studies/study/report.html").exists()


def test_the_first_run_says_that_it_compiles_before_anything_else(tmp_path):
    line = [sys.executable, "-m", "neatarena.cli", "evolve", "light-seeking"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache := tmp_path / "cache")}
    with subprocess.Popen(line, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as first_run:
        said = first_run.stderr.readline()
        first_run.kill()
    assert said.startswith("Compiling a part of the engine")
    assert cache.exists()
