"""What plug-ins cost, and how fast the environments step. All times are CPU times on one core.

Usage: python benchmarks/speed_plugins.py [--kheperax PYTHON], where PYTHON is an interpreter that has Kheperax.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from measuring import least_seconds, print_table

from neatarena import lab
from neatarena.agents import Brain
from neatarena.lab.envs import ArenaEnv, ArenaVectorEnv
from neatarena.neat import Genome, Genomes, Link, Node
from neatarena.simulator import Bout, Simulator

WORLDS, STEPS = 256, 1000

KHEPERAX_MAZE = {
    "arena": {
        "size": [1, 1],
        "wall_thickness": 0.001,
        "walls": [
            [0.25, 0.25, 0.25, 0.75],
            [0.14, 0.45, 0.0, 0.65],
            [0.25, 0.75, 0.0, 0.8],
            [0.25, 0.75, 0.66, 0.875],
            [0.355, 0.0, 0.525, 0.185],
            [0.25, 0.5, 0.75, 0.215],
            [1.0, 0.25, 0.435, 0.55],
        ],
        "lights": {"count": 0},
        "starts": {"poses": [[0.15, 0.15, 90]]},
    },
    "robot": {
        "radius": 0.015,
        "speed": 0.025,
        "turn": 0.025 / 0.015,
        "sensors": [{"kind": "range", "angle": angle, "range": 0.2 - 0.015} for angle in (-45, 0, 45)]
        + [{"kind": "wall_warning", "angle": angle, "range": 0.001} for angle in (-45, 45)],
    },
    "rules": {"tick": 1, "max_ticks": STEPS, "on_stall": "bump", "energy": {"per_tick": 0}},
    "fitness": {"measure": "terms", "terms": {"distance": -1}},
}
"""The walls, body, speeds and lasers of Kheperax's standard maze. Two short rays stand for its two bumpers."""


def plugins(folder: Path) -> None:
    @lab.sensor
    def north(robots: Any) -> Any:
        return np.sin(robots["heading"])

    @lab.reward
    def eastward(robots: Any) -> Any:
        return robots["x"]

    def rate(name: str, overrides: dict[str, Any]) -> float:
        began = time.process_time()
        run = lab.evolve("light-seeking", overrides, seed=1, workers=1, out=folder / name)
        return run.ticks / (time.process_time() - began)

    sensors = [*lab.load_config("light-seeking").task.robot.sensors, {"kind": "north"}]
    own = {"robot.sensors": sensors, "fitness.terms": {"lights": 1, "eastward": 0.001}}
    rate("compiling", own | {"generations": 1})
    built_in, with_plugins = rate("built-in", {}), rate("plug-ins", own)
    row = "`light-seeking`", f"{round(built_in, -4):,.0f}", f"{round(with_plugins, -4):,.0f}"
    heading = "ticks a second", "built in", "with a NumPy sensor and reward", "share"
    print_table(heading, [(*row, f"**{with_plugins / built_in:.0%}**")])


def kheperax_network(random: np.random.Generator) -> Genome:
    """Random, with Kheperax's five inputs, eight hidden nodes and two outputs. The biases keep the robot moving."""
    inputs, outputs, hidden = range(5), range(5, 7), range(7, 15)
    nodes = [Node(node, random.normal(0, 0.3), "relu" if node in hidden else "tanh") for node in (*outputs, *hidden)]
    pairs = *product(inputs, hidden), *product(hidden, outputs)
    return Genome.build(5, 2, nodes, [Link(*pair, random.normal(0, 0.4)) for pair in pairs])


def vector(_: Path, kheperax: str | None = None) -> None:
    """Both get the same random actions, or random networks. Without Kheperax's interpreter, only we are timed."""
    env, random = ArenaVectorEnv(WORLDS, "light-seeking", KHEPERAX_MAZE), np.random.default_rng(0)
    actions, scenario = random.uniform(-1, 1, (STEPS, WORLDS, 2)), env.task.scenario
    assert scenario
    brains = Brain(Genomes.of([kheperax_network(random) for _ in range(WORLDS)]), scenario.robot.sensors)
    simulator = Simulator(scenario, workers=1)

    def episode() -> None:
        env.reset(seed=0)
        for action in actions:
            env.step(action)

    stepped, evolving = least_seconds(episode), least_seconds(lambda: simulator.play(brains, np.arange(1)))
    peer: dict[str, float] = {}
    if kheperax:
        line = [kheperax, Path(__file__).with_name("peer_kheperax.py"), str(WORLDS), str(STEPS)]
        one_core = partial(os.sched_setaffinity, 0, {min(os.sched_getaffinity(0))})
        peer = json.loads(subprocess.check_output(line, preexec_fn=one_core))

    def row(name: str, way: str, seconds: float) -> Sequence[object]:
        own = WORLDS * STEPS / seconds
        theirs = (f"{round(peer[way], -4):,.0f}", f"**{own / peer[way]:.1f}x**") if peer else ("", "")
        return name, f"{round(own, -4):,.0f}", *theirs

    rows = [
        row("a network in each world, as in evolution", "with_networks", evolving),
        row("the vector environment, stepped from Python", "from_python", stepped),
        row("the same, but Kheperax compiles the whole episode", "compiled", stepped),
    ]
    print_table((f"steps a second in Kheperax's maze, {WORLDS} worlds", "neatarena", "Kheperax", "ratio"), rows)


def steps(_: Path) -> None:
    """A robot drives in circles, so that its bout lasts."""
    lasting = {
        "rules": {"max_ticks": 20_001, "on_stall": "bump", "energy": {"per_tick": 0}},
        "fitness.measure": "lights",
    }
    task, action, count = lab.load_config("light-seeking", lasting).task, np.array([0.0, 1.0]), 20_000

    def bout_steps() -> None:
        bout = Bout(task.scenario, ["manual"], 0)
        bout.steer(0, 0.5, 0.5)
        for _ in range(count):
            bout.step()
        assert not bout.over

    def env_steps(env: Any) -> None:
        env.reset(seed=0)
        for _ in range(count):
            env.step(action)

    cases = {
        "`Bout.step`": bout_steps,
        "`ArenaEnv.step`": partial(env_steps, ArenaEnv(task)),
        "the same through `gymnasium.make`": partial(env_steps, gymnasium.make("neatarena/Arena-v0", task=task)),
    }
    rows = ((name, f"{least_seconds(work) / count * 1e6:.1f}") for name, work in cases.items())
    print_table(("one step of `light-seeking`", "microseconds"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kheperax", metavar="PYTHON")
    interpreter = parser.parse_args().kheperax
    with tempfile.TemporaryDirectory() as scratch:
        for part in (plugins, partial(vector, kheperax=interpreter), steps):
            part(Path(scratch))
