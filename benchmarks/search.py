"""How well the default search does with no tuning. It was developed on seeds from 100, and these are 1 to 10.

Usage: python benchmarks/search.py [CASE ...], with the names in CASES; by default all, in about 40 minutes.
"""

import statistics
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import control
import gymnasium
import numpy as np
from held_out import SYSTEMS, TASKS, mean_return
from measuring import print_table

from neatarena import lab, neat

Figures = dict[str, float]

NO_PRESET = {
    "population": 100,
    "generations": 100,
    "fitness.trials": 20,
    "champion": {"validation_trials": 100, "final_trials": 1000},
}
SMALL_BUDGET = NO_PRESET | {
    "generations": 85,
    "fitness.trials": 4,
    "champion": {"validation_trials": 16, "finalists": 8, "final_trials": 150, "test_trials": 100},
}
EYES = [{"kind": "light", "angle": 40}, {"kind": "light", "angle": -40}]
WARNING = {"kind": "wall_warning"}
RANGE_FINDERS = [{"kind": "range", "angle": angle, "range": 2} for angle in (70, 35, 0, -35, -70)]


def robot(preset: str | None, settings: dict[str, Any], seed: int, trials: int = 2000) -> Figures:
    """The champion is scored on trials that its run never saw."""
    with tempfile.TemporaryDirectory() as folder:
        run = lab.evolve(preset or lab.Config(), settings, seed=seed, workers=1, out=folder)
        with lab.RunReader(folder) as reader:
            sizes = [row["mean_links"] for row in reader.history()]
    score = lab.evaluate(run.champion, trials=trials, seed=1000 + seed, workers=1)
    figures = {"lights": score.lights, "links": score.links, "million ticks": run.ticks / 1e6}
    if score.wins is not None:
        figures["% of points"] = 100 * (score.wins + score.draws / 2) / trials
    if score.success is not None:
        figures["% success"] = 100 * score.success
    if len(sizes) >= 1000:
        for name, quarter in zip(("second", "last"), np.array_split(sizes, 4)[1::2], strict=True):
            figures[f"mean links in the {name} quarter"] = quarter.mean()
    return figures


def light_seeking(sensors: list[dict[str, Any]], seed: int) -> Figures:
    return robot(None, NO_PRESET | {"robot.sensors": sensors}, seed)


def effort(result: neat.Result) -> Figures:
    return {"solved": result.solved, "evaluations": result.evaluations, "links": result.genome.link_count}


def xor(seed: int) -> Figures:
    def fitness(genome: neat.Genome) -> float:
        network = genome.network()
        return 4 - sum((network([a, b])[0] - (a != b)) ** 2 for a in (0, 1) for b in (0, 1))

    return effort(neat.evolve(fitness, 2, 1, generations=300, target=3.9, seed=seed))


def poles(seed: int) -> Figures:
    fitness = neat.Batch(control.steps_balanced)
    return effort(neat.evolve(fitness, 6, 1, target=control.LONG_TRIAL, seed=seed, progress=False))


def poles_without_velocities(seed: int, generations: int = 200) -> Figures:
    """Stanley and Miikkulainen's (2002) fitness and test."""
    task = lab.load_config("poles").task
    population, solved = neat.Population(3, 1, neat.Settings(network={"recurrent": True}), seed=seed), False
    while not solved and population.generation < generations:
        solved = lab.score(population.tell(control.calmness(population.ask())).best, task)[0] >= task.fitness.target
    return {"solved": solved, "evaluations": 150 * population.generation}


def pendulum(seed: int) -> Figures:
    """It evolves on the equations of Gymnasium's Pendulum-v1, which are far quicker, and is scored on the real one."""
    fitness = neat.Batch(partial(control.pendulum, np.random.default_rng(seed)))
    result = neat.evolve(fitness, 3, 1, generations=39, seed=seed, progress=False)
    environment, network, total = gymnasium.make("Pendulum-v1"), result.genome.network(), 0
    for episode in range(100):
        observation, _ = environment.reset(seed=1000 * seed + episode)
        for _ in range(200):
            observation, reward, *_ = environment.step(np.float32([4 * network(observation)[0] - 2]))
            total += reward
    figures = {"return on new episodes": total / 100, "reported": result.fitness}
    return figures | {"evaluations": result.evaluations, "links": result.genome.link_count}


def line(seed: int) -> Figures:
    x = np.linspace(0, 10, 30)[:, None]
    genome = neat.evolve(neat.Examples(x, 50 * x + 200), 1, 1, seed=seed).genome
    return {"largest error in %": 100 * np.abs(genome.predict(x) / (50 * x + 200) - 1).max()}


CASES: dict[str, Callable[[int], Figures]] = {
    "light": partial(robot, None, NO_PRESET),
    "light-faint": partial(light_seeking, [*(eye | {"gain": 0.003} for eye in EYES), WARNING]),
    "light-extra": partial(light_seeking, [*EYES, WARNING, {"kind": "light", "gain": 1}]),
    "light-ranges": partial(light_seeking, [*EYES, WARNING, *RANGE_FINDERS]),
    "light-small": partial(robot, None, SMALL_BUDGET),
    "maze": partial(robot, "maze", {}),
    "maze-long": partial(robot, "maze", {"population": 30, "generations": 2000, "champion.validation_trials": 4}),
    "coevolution": partial(robot, "coevolution", {}),
    "xor": xor,
    "poles": poles,
    "poles-blind": poles_without_velocities,
    "pendulum": pendulum,
    "line": line,
} | {task + system: partial(mean_return, task, system) for task in TASKS for system in SYSTEMS}


def summary(name: str, values: list[float]) -> str:
    if name == "solved":
        return f"{sum(values)} of {len(values)} solved"
    if name == "evaluations":
        return f"a mean of {statistics.mean(values):,.0f} evaluations"
    return f"{name}: {statistics.median(values):.3g} ({min(values):.3g} to {max(values):.3g})"


def row(pool: ProcessPoolExecutor, case: str) -> tuple[str, str]:
    runs = list(pool.map(CASES[case], range(1, 101 if case == "xor" else 11)))
    return f"`{case}`", "; ".join(summary(name, [run[name] for run in runs]) for name in runs[0])


if __name__ == "__main__":
    with ProcessPoolExecutor() as processes:
        print_table(("case", "median (range)"), (row(processes, case) for case in sys.argv[1:] or CASES))
