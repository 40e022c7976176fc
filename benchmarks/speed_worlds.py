"""How the cost of a tick grows with the walls and with the robots, while their density stays the same."""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from measuring import print_table

from neatarena import lab
from neatarena.agents import Brain
from neatarena.simulator import Scenario, Simulator

TICKS = 300_000
FLOOR_FOR_A_WALL = 5.0
FLOOR_FOR_A_ROBOT = 6.0
"""In square metres."""


def nanoseconds(scenarios: Sequence[Scenario]) -> list[float]:
    """The least CPU time for one robot's tick in each. The `maze` champion drives, with its seven sensors."""
    champion = lab.load_champion("maze")
    simulators, times = [Simulator(scenario, workers=1) for scenario in scenarios], []
    for _ in range(7):
        for simulator in simulators:
            robot, began, simulator.ticks = simulator.scenario.robot, time.process_time(), 0
            trials = np.arange(max(TICKS // (robot.count * simulator.scenario.rules.max_ticks) // 4, 1) * 4)
            simulator.play(Brain(champion.genome, robot.sensors), trials)
            times.append(1e9 * (time.process_time() - began) / (simulator.ticks * robot.count))
    return np.reshape(times, (7, -1)).min(axis=0).tolist()


def maze_task(side: float, robots: int = 1, **arena: Any) -> Scenario:
    """Its ten lights cannot be eaten up, so every bout lasts equally long."""
    task = lab.load_config("maze").task
    assert task.scenario
    robot, rules = dict(task.scenario.robot) | {"count": robots}, dict(task.scenario.rules) | {"reach": 0.001}
    return Scenario.model_validate({"arena": {"size": (side, side)} | arena, "robot": robot, "rules": rules})


def with_walls(count: int) -> Scenario:
    """Walls of one metre, at random places and angles."""
    random, side = np.random.default_rng(1), math.sqrt(count * FLOOR_FOR_A_WALL)
    centres, angles = random.uniform(0.5, side - 0.5, (count, 2)), random.uniform(0, math.pi, count)
    halves = np.column_stack([np.cos(angles), np.sin(angles)]) / 2
    return maze_task(side, walls=np.hstack([centres - halves, centres + halves]).tolist())


def worlds(_: Path) -> None:
    walls, robots = (10, 100, 1000, 5000), (4, 16, 64)
    cases = {
        "walls": (walls, [with_walls(count) for count in walls]),
        "robots": (robots, [maze_task(math.sqrt(count * FLOOR_FOR_A_ROBOT), count) for count in robots]),
    }
    for name, (counts, scenarios) in cases.items():
        times = nanoseconds(scenarios)
        rows = [
            (f"{count:,}", f"{each:.0f}", f"{each / times[0]:.2f}x") for count, each in zip(counts, times, strict=True)
        ]
        print_table((name, "nanoseconds for a robot's tick", f"beside {counts[0]}"), rows)
