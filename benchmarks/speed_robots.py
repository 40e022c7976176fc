"""Ticks a second beside neat-python + pymunk, and a tick beside pymunk's own steps.

Usage: python benchmarks/speed_robots.py [PRESET ...]. By default it runs all robot presets, and then the sizes.
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numba
import numpy as np
import peer_robots
import speed_viewer
import yaml
from measuring import least_seconds, neatarena, print_table
from peer_worlds import room_of

from neatarena import lab
from neatarena.agents import Brain
from neatarena.simulator import Bout, Simulator
from neatarena.simulator.chipmunk import body_at, step_space

PEER_SECONDS, PEER_POPULATION = 2.5, 20
"""Every genome costs the peer about the same, and a whole population would take it up to 20 s a generation."""
PRESETS = {
    **{"light-seeking": 110, "paper-light-seeking": 100, "paper-coevolution": 100, "maze": 15, "coevolution": 12},
    **{"duel": 12, "obstacles": 25, "t-maze": 60, "homing": 30, "track": 20, "collect": 15, "predator-prey": 12},
    **{"medium-maze": 60, "hard-maze": 60},
}
"""Every robot preset, with the generations that take it a few seconds."""
CHECKED_BOUTS = 24


def rate(folder: Path, *words: object, workers: int = 1) -> float:
    run = neatarena(folder, "evolve", *words, "--seed", 1, "--workers", workers, "--json")
    return run["ticks"] / run["seconds"]


def beside(own: float, peer: float) -> str:
    return f"{round(own, -3):,.0f} (**{own / peer:.0f}x**)"


def presets(folder: Path, names: Sequence[str] = tuple(PRESETS)) -> None:
    def row(preset: str) -> Sequence[object]:
        words = preset, f"generations={PRESETS[preset]}"
        peer = peer_robots.ticks_per_second(lab.load_config(preset, [f"population={PEER_POPULATION}"]), PEER_SECONDS)
        rates = [rate(folder, *words, "--out", f"{preset}-{workers}", workers=workers) for workers in (1, 2)]
        bare, whole = tick_beside_bare_steps(folder / f"{preset}-1")
        times = f"{bare * 1e9:.0f}", f"{whole * 1e9:.0f} (**{whole / bare:.2f}x**)"
        return f"`{' '.join(words)}`", f"{round(peer, -2):,.0f}", *(beside(own, peer) for own in rates), *times

    rate(folder, "t-maze", "generations=40", "population=20")  # so that no row compiles what only later rounds need
    rates = "ticks a second", "neat-python + pymunk", "one core", "two cores"
    print_table((*rates, "pymunk's bare steps, ns", "a whole tick, ns"), map(row, names))


def same_tasks(_: Path, names: Sequence[str] = tuple(PRESETS)) -> None:
    """The bundled champion plays the same trials in the peer's worlds and in ours. Their noise differs."""

    def row(preset: str) -> Sequence[object]:
        task, genome = peer_robots.robot_task(lab.load_config(preset)), lab.load_champion(preset).genome
        player, *rivals = brains = [Brain(genome, task.robot_of(side).sensors) for side in range(task.populations)]
        own = task.bout_fitness(Simulator(task, workers=1).play(player, np.arange(CHECKED_BOUTS), rivals).own[0])
        outcomes = (room_of(task, trial).play([genome.network() for _ in brains]) for trial in range(CHECKED_BOUTS))
        peer = np.array(list(map(task.fitness_formula(), outcomes)))
        return f"`{preset}`", *(f"{each:.3f}" for each in (own.mean(), peer.mean(), np.median(abs(own - peer))))

    print_table(("the champion's fitness", "neatarena", "the peer", "median difference in a bout"), map(row, names))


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
        """Beyond 100, the floor grows with them, or no robot would have room."""
        side = 7 * max(count / 100, 1) ** 0.5
        corners = np.random.default_rng(1).uniform(0.2, side - 0.4, (count, 2))
        arena = {"size": [side, side], "walls": np.hstack([corners, corners + 0.1]).tolist(), "wall_thickness": 0.02}
        return {"arena": arena, "rules": {"on_stall": "bump"}}

    def sensors(count: int) -> dict[str, Any]:
        kinds = [{"kind": "range" if at % 4 == 3 else "light", "angle": 360 * at / count} for at in range(count)]
        return {"robot": {"sensors": kinds}}

    cases = [(f"{count} lights", {"arena": {"lights": {"count": count}}, "generations": 3}) for count in (20, 200)]
    cases += [(f"{count:,} walls", walls(count)) for count in (10, 100, 1000)]
    cases += [(f"{count} sensors", sensors(count)) for count in (4, 32)]
    cases += [(f"{count} recurrent hidden nodes", {}, count) for count in (20, 200)]
    cases += [("1 trial a genome", {"fitness": {"trials": 1}, "generations": 100})]
    cases += [("100 trials a genome", {"fitness": {"trials": 100}})]
    print_table(("ticks a second", "neat-python + pymunk", "one core"), (row(*case) for case in cases))


@numba.njit
def replay(space: int, bodies: Any, layout: Any, moves: Any, step: float, substeps: int) -> None:
    """Only pymunk's steps. In each tick every body is put where it was in the bout, and pushed as it was there."""
    for tick in moves:
        for substep in range(substeps):
            for index in range(len(bodies)):
                body, (x, y, heading, force, spin) = body_at(bodies[index], layout), tick[index]
                if substep == 0:
                    body.x, body.y, body.angle = x - body.vx * step, y - body.vy * step, heading
                body.fx, body.fy, body.spin = force * body.cos, force * body.sin, spin
            step_space(space, step)


def replay_of(bout: Bout) -> tuple[Any, ...]:
    """The arguments of `replay` for a bout, which this plays. The bout owns the space, so it must be kept."""
    groups, moves, scenario = bout._groups, [], bout.scenario
    bodies, pucks = groups.bodies[0], (0, groups.bodies.shape[1] - len(groups.seats))
    top_force, top_turn = np.pad(groups.seats["top_force"], pucks), np.pad(groups.seats["body"]["turn"], pucks)
    while not bout.over:
        poses = [bodies[name][:, 0].copy() for name in ("x", "y", "heading")]
        bout.step()
        moves.append([*poses, bodies["push"][:, 0] * top_force, bodies["spin"][:, 0] * top_turn])
    space, addresses = groups.handles["space"][0, 0, 0], bodies["body"][:, 0].copy()
    step = scenario.rules.tick / scenario.substeps
    return space, addresses, groups.body_layout, np.transpose(moves, (0, 2, 1)).copy(), step, scenario.substeps


def tick_beside_bare_steps(run_folder: Path) -> tuple[float, float]:
    """The seconds of pymunk's steps for a tick, and of the whole tick, in bouts of a run's last generation."""
    with lab.RunReader(run_folder) as run:
        task = peer_robots.robot_task(run.config)
        sides: list[Any] = [run.genomes(side) for side in range(task.populations)]
    rivals = [Brain(genomes[0], task.robot_of(1).sensors) for genomes in sides[1:]]
    players = enumerate(list(sides[0])[:: len(sides[0]) // 20])
    bouts = [Bout(task, [Brain(genome, task.robot.sensors), *rivals], trial) for trial, genome in players]
    replays, simulator = list(map(replay_of, bouts)), Simulator(task, workers=1)

    def bare() -> float:
        return least_seconds(lambda: [replay(*each) for each in replays]) / sum(bout.tick for bout in bouts)

    def whole() -> float:
        brains, trials, simulator.ticks = Brain(sides[0], task.robot.sensors), np.arange(task.fitness.trials), 0
        return least_seconds(lambda: simulator.play(brains, trials, rivals), 1) / simulator.ticks

    return tuple(np.min([(bare(), whole()) for _ in range(4)], axis=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (same_tasks, presets):
            part(Path(scratch), sys.argv[1:] or list(PRESETS))
        if not sys.argv[1:]:
            sizes(Path(scratch))
