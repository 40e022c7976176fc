"""Whether a robot attacks when it would win a fight, and flees when it would lose."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ....agents import Driver
from ....neat import plugins
from ....neat.jit.compile import Array
from ....simulator import Measures, Robots, Scenario, Simulator

NEAR = 15
"""In radii of the robot, from centre to centre."""
LEAD = 0.1
"""As a share of the energy at the start."""

_SIGNS = {"ahead": 1, "behind": -1}


def approach(scenario: Scenario, players: Sequence[Driver], trials: Array) -> dict[str, float]:
    """The first player's mean speed towards the second, as a share of its top speed, when ahead and when behind.

    Only ticks in which they are near and one clearly has more energy count. A case that never came up is left out.
    """
    rewards = tuple(f"_{part}_{case}" for case in _SIGNS for part in ("ticks", "approach"))
    own = Simulator(scenario, 1, Measures(rewards=rewards)).play(players[0], trials, players[1:]).own
    ticks = {case: own[f"_ticks_{case}"].sum() for case in _SIGNS}
    return {f"approach_{case}": float(own[f"_approach_{case}"].sum() / ticks[case]) for case in _SIGNS if ticks[case]}


def _counts(sign: int, robots: Robots) -> Array:
    own, rival, scenario = robots.before, robots.rival.before, robots.scenario
    is_near = np.hypot(rival["x"] - own["x"], rival["y"] - own["y"]) <= NEAR * scenario.robot.radius
    return is_near & (sign * (own["energy"] - rival["energy"]) > LEAD * scenario.rules.energy.start)


def _speed_towards_rival(sign: int, robots: Robots) -> Array:
    own, rival, scenario = robots.before, robots.rival.before, robots.scenario
    dx, dy = rival["x"] - own["x"], rival["y"] - own["y"]
    nearer = ((robots["x"] - own["x"]) * dx + (robots["y"] - own["y"]) * dy) / np.hypot(dx, dy)
    return _counts(sign, robots) * nearer / (scenario.robot.speed * scenario.rules.tick)


for _case, _sign in _SIGNS.items():
    plugins.register("reward", f"_ticks_{_case}", partial(_counts, _sign), built_in=True)
    plugins.register("reward", f"_approach_{_case}", partial(_speed_towards_rival, _sign), built_in=True)
