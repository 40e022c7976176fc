"""Ticks a second beside neat-python + pymunk, and a tick beside pymunk's own step."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numba
import numpy as np
import peer_robots
import speed_viewer
import yaml
from measuring import neatarena, print_table, seconds

from neatarena import lab
from neatarena.agents import Brain
from neatarena.simulator import Measures, Simulator
from neatarena.simulator.chipmunk import body_at, step_space
from neatarena.simulator.world import Worlds

PEER_SECONDS = 4


def rate(folder: Path, *words: object, workers: int = 1) -> float:
    run = neatarena(folder, "evolve", *words, "--seed", 1, "--workers", workers, "--json")
    return run["ticks"] / run["seconds"]


def beside(own: float, peer: float) -> str:
    return f"{round(own, -3):,.0f} (**{own / peer:.0f}x**)"


def presets(folder: Path) -> None:
    def row(preset: str, *overrides: str) -> Sequence[object]:
        peer = peer_robots.ticks_per_second(lab.load_config(preset, overrides), PEER_SECONDS)
        commands = [rate(folder, preset, *overrides, workers=workers) for workers in (1, 2)]
        run = lab.evolve(preset, overrides, seed=1, workers=1, out=folder / preset)
        rates = *commands, run.ticks / run.seconds
        return f"`{' '.join([preset, *overrides])}`", f"{round(peer, -2):,.0f}", *(beside(own, peer) for own in rates)

    tasks = [["light-seeking"], ["paper-light-seeking"], ["paper-coevolution"]]
    tasks += [["maze", "generations=15"], ["coevolution", "generations=12"], ["duel", "generations=12"]]
    heading = "ticks a second", "neat-python + pymunk", "command, one core", "two cores", "library, one core"
    print_table(heading, (row(*task) for task in tasks))


def sizes(folder: Path) -> None:
    """`light-seeking` with one thing changed at a time, and then ten times as much of it."""

    def row(name: str, settings: dict[str, Any], hidden: int = 0) -> Sequence[object]:
        few = {"validation_trials": 8, "finalists": 2, "final_trials": 8, "test_trials": 8}
        task = folder / "sized.yaml"
        task.write_text(yaml.safe_dump({"preset": "light-seeking", "generations": 6, "champion": few} | settings))
        config, words, ancestor = lab.load_config(task, ["population=10"]), [task], None
        if hidden:
            ancestor = speed_viewer.tangled_champion(config.task, hidden)
            ancestor.save(folder / f"{hidden}.json")
            words += ["--from", f"{hidden}.json"]
        peer = peer_robots.ticks_per_second(config, PEER_SECONDS / 2, ancestor=ancestor and ancestor.genome)
        return name, f"{round(peer, -1):,.0f}", beside(rate(folder, *words), peer)

    def walls(count: int) -> dict[str, Any]:
        corners = np.random.default_rng(1).uniform(0.2, 6.6, (count, 2))
        return {"arena": {"walls": np.hstack([corners, corners + 0.1]).tolist(), "wall_thickness": 0.02}}

    def sensors(count: int) -> dict[str, Any]:
        kinds = [{"kind": "range" if at % 4 == 3 else "light", "angle": 360 * at / count} for at in range(count)]
        return {"robot": {"sensors": kinds}}

    cases = [(f"{count} lights", {"arena": {"lights": {"count": count}}, "generations": 3}) for count in (20, 200)]
    cases += [(f"{count} walls", walls(count) | {"rules": {"on_stall": "bump"}}) for count in (10, 100)]
    cases += [(f"{count} sensors", sensors(count)) for count in (4, 32)]
    cases += [(f"{count} recurrent hidden nodes", {}, count) for count in (20, 200)]
    cases += [("1 trial a genome", {"fitness": {"trials": 1}, "generations": 100})]
    cases += [("100 trials a genome", {"fitness": {"trials": 100}})]
    print_table(("ticks a second", "neat-python + pymunk", "one core"), (row(*case) for case in cases))


@numba.njit
def bare_steps(handles: Any, layout: Any, force: float, step: float, count: int) -> None:
    """A robot drives in circles in the middle of the room, touching nothing."""
    body = body_at(handles.body, layout)
    for index in range(count):
        if index % 256 == 0:
            body.x, body.y, body.angle = 3.5, 2.0, 0.0
        body.fx, body.fy, body.spin = force * body.cos, force * body.sin, 0.7
        step_space(handles.space, step)


def tick(folder: Path) -> None:
    lab.evolve("light-seeking", seed=1, generations=40, out=folder / "tick")
    with lab.RunReader(folder / "tick") as run:
        task, scenario = run.config.task, run.config.task.scenario
        brains = Brain(run.genomes(), scenario.robot.sensors)
    worlds, count = Worlds(scenario, 1, Measures(), 1, with_parts=False), 1_000_000
    groups, step = worlds.groups, worlds.compiled["step"][0]

    def bare() -> float:
        arguments = groups.handles[0, 0, 0], groups.body_layout, groups.seats["top_force"][0], step
        return seconds(lambda: bare_steps(*arguments, count)) / count

    def whole() -> float:
        simulator = Simulator(scenario, workers=1)
        return seconds(lambda: simulator.play(brains, np.arange(2 * task.fitness.trials))) / simulator.ticks

    bare_step, own = np.min([(bare(), whole()) for _ in range(7)], axis=0) * 1e9
    row = "`light-seeking`, generation 40", f"{bare_step:.0f}", f"{own:.0f}", f"**{own / bare_step:.2f}x**"
    print_table(("nanoseconds", "pymunk's bare step", "a whole tick", "ratio"), [row])
