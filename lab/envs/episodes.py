"""What the three environments share: their task, their trials, and the rewards of their episodes."""

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, cast

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from gymnasium.vector.utils import batch_space

from ...agents import Driver, PluginSensor, Robot, Sensor
from ...neat.jit.compile import Array
from ...simulator import trial_seeds
from ...simulator.measures import of_team
from ...simulator.stepping.agent_bouts import AgentBouts
from ..config.load import Overrides, TaskLike, load_config
from ..errors import InputError
from ..problems.base import Problem
from ..problems.fitness_function import Results

RENDER_MODES = ["human", "rgb_array"]
INFO_FIELDS = ("lights", "energy", "x", "y", "result")
"""The fields of an agent's outcome so far that `info` has."""


def robot_task(task: TaskLike | Problem, overrides: Overrides) -> Problem:
    if not isinstance(task, Problem):
        task = load_config(task, overrides).task
    elif overrides:
        raise InputError("overrides need a preset, a config file or a Config as the task, not a Problem")
    if not task.scenario:
        raise InputError(f"the problem {task.problem} has no arena, so it cannot be an environment")
    return task


class Episodes:
    """`count` worlds, in which the robots of the first `sides` sides are driven by actions. An episode is one bout.

    Those robots are the agents, and are numbered by their seats.
    """

    def __init__(
        self, task: Any, count: int, sides: int, opponents: Sequence[Driver], render_mode: str | None = None
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode must be human, rgb_array or None, not {render_mode!r:.40}")
        task.check_players(sides + len(opponents))
        self._task = task
        self._tasks = [task.task_of(side) for side in range(sides)]
        seat_sides = task.seat_sides(sides + len(opponents))
        self.agent_sides = [side for side in seat_sides if side < sides]
        firsts = [seat_sides.index(side) for side in range(sides + len(opponents))]
        self._teams = list(map(slice, firsts, [*firsts[1:], None]))
        """The seats of each side."""
        traced = any(each.fitness_plugin for each in self._tasks)
        self._bouts = AgentBouts(task, count, sides, opponents, traced)
        self._first_trials, self._played = np.full(count, -1), np.zeros(count, np.int64)
        self._fitness = np.zeros((count, sides))
        self._never = np.zeros(count, np.bool_)
        self.over = np.ones(count, np.bool_)
        """Whether each world needs a new episode."""
        self.outcomes = self._bouts.outcomes
        """The outcomes so far, in the shape (worlds, seats)."""
        place_of = (self.outcomes.dtype.names or ()).index
        self._info_of = itemgetter(*map(place_of, INFO_FIELDS))
        self._formulas = [None if each.fitness_plugin else each.fitness_formula() for each in self._tasks]
        self._lone_formula = (
            self._tasks[0].fitness_formula(place_of) if len(self.agent_sides) == 1 and not traced else None
        )
        self.renderer = self._new_renderer(render_mode) if render_mode else None

    def _new_renderer(self, render_mode: str) -> Any:
        from ...viewer.environments import Renderer

        return Renderer(self._bouts, in_window=render_mode == "human")

    def robot(self, side: int) -> Robot:
        return self._task.robot_of(side)

    def observation_space(self, side: int) -> Box:
        """For one robot."""
        low, high = np.transpose([_range_of(sensor) for sensor in self.robot(side).sensors])
        return Box(low, high, dtype=np.float64)

    def action_space(self, side: int) -> Box:
        robot = self.robot(side)
        low, high = robot.output_range
        return Box(low, high, (len(robot.output_names),), np.float64)

    def team_spaces(self) -> tuple[Box, Box]:
        """The observations and the actions of the first side as one agent. A team has a row for each robot."""
        spaces, robots = (self.observation_space(0), self.action_space(0)), self._task.robot.count
        return spaces if robots == 1 else cast(Any, tuple(batch_space(space, robots) for space in spaces))

    def of_side(self, side: int) -> Array:
        """A side's outcome so far in each world. With one side, the side -1 is that same one."""
        return of_team(self.outcomes[:, self._teams[side]])

    def metadata(self) -> dict[str, Any]:
        return {"render_modes": RENDER_MODES, "render_fps": max(1, round(1 / self._task.rules.tick))}

    def reset(self, worlds: Array, seeds: Sequence[int | None], options: dict[str, Any] | None) -> None:
        """Start an episode in each of these worlds. With a seed, a world goes to the first test trial of that seed."""
        trial = (options or {}).get("trial")
        if trial is not None and not (isinstance(trial, int | np.integer) and 0 <= trial <= 10**9):
            raise InputError(f"the option trial must be a whole number from 0 to a billion, not {trial!r:.40}")
        for world, seed in zip(worlds.tolist(), seeds, strict=True):
            if seed is None and self._first_trials[world] < 0:
                seed = int(np.random.default_rng().integers(2**63))
            if seed is not None:
                self._first_trials[world], self._played[world] = trial_seeds(1, seed, "test")[0], 0
        if trial is not None:
            self._played[worlds] = trial
        self.begin_next(worlds)

    def begin_next(self, worlds: Array) -> None:
        """Start the next trial in each of these worlds."""
        if self._first_trials[worlds].min() < 0:
            raise ResetNeeded("call reset before step")
        try:
            self._bouts.begin(worlds, self._first_trials[worlds] + self._played[worlds])
        except ValueError as error:
            raise InputError(str(error)) from None
        self._played[worlds] += 1
        self._fitness[worlds], self.over, self.outcomes = 0, self._bouts.over, self._bouts.outcomes
        if self.renderer:
            self.renderer.begin(worlds)

    def observe(self) -> Array:
        """The readings as a flat array, world by world and agent by agent."""
        readings = self._bouts.observe()
        if self.renderer:
            self.renderer.record()
        return readings

    def act(self, outputs: Array) -> tuple[Array, Array, Array]:
        """Play a tick in the worlds that are not over. `outputs` are the actions, world by world and agent by agent.

        Returns the rewards in the shape (worlds, sides), and for each world whether its episode has just been
        terminated, and whether it has just been truncated.
        """
        self._bouts.act(outputs)
        return self._rewards_and_endings()

    def act_as_one(self, outputs: Array) -> tuple[float, bool, bool, dict[str, Any]]:
        """`act` and `info` for one world and one side, in plain numbers."""
        self._bouts.act(outputs)
        # numpy takes longer to score a single outcome than the tick takes to play.
        if self._lone_formula and self._bouts.first_is_running():
            self.outcomes = self._bouts.outcomes
            outcome = self.outcomes.item(0)
            before, fitness = self._fitness.item(), float(self._lone_formula(outcome))
            self._fitness[0, 0] = fitness
            return fitness - before, False, False, self.info(outcome)
        rewards, terminated, truncated = self._rewards_and_endings()
        return rewards.item(), terminated.item(), truncated.item(), self.info(self.of_side(0).item())

    def _rewards_and_endings(self) -> tuple[Array, Array, Array]:
        over, self.outcomes = self._bouts.over, self._bouts.outcomes
        ended, self.over = over > self.over, over
        truncated = self._bouts.timed_out(ended) if np.count_nonzero(ended) else self._never.copy()
        fitness = self._fitness.copy()
        for side, formula in enumerate(self._formulas):
            if formula:
                fitness[:, side] = formula(self.of_side(side))
            elif ended.any():
                fitness[ended, side] = self._tasks[side].fitness_of(self._results(ended, side))[0]
        rewards, self._fitness = fitness - self._fitness, fitness
        return rewards, ended ^ truncated, truncated

    def _results(self, worlds: Array, side: int) -> Results:
        """These worlds' bouts, as those of one genome. As in a run, the traces are of the side's first robot."""
        batch, seat = self._bouts.batch, self._teams[side].start
        arrays = batch.paths, batch.readings[..., : len(self.robot(side).sensors)], batch.motors
        traces = [lambda array=array: array[worlds, seat][None] for array in arrays]
        own, rival = (self.of_side(each)[worlds][None] for each in (side, -1 - side))
        return Results(own, rival, *traces, members=np.roll(self.outcomes[worlds], -seat, axis=1)[None])

    def info(self, outcome: tuple[Any, ...]) -> dict[str, Any]:
        lights, energy, x, y, result = self._info_of(outcome)
        return {"lights": lights, "energy": energy, "x": x, "y": y, "result": result}

    def picture(self, world: int) -> Array | None:
        if not self.renderer:
            return None
        if self._first_trials[world] < 0:
            raise ResetNeeded("call reset before render")
        return self.renderer.picture(world)

    def close(self) -> None:
        if self.renderer:
            self.renderer.close()


def _range_of(sensor: Sensor) -> tuple[float, float]:
    if isinstance(sensor, PluginSensor):
        return -np.inf, np.inf
    return -1.0 if sensor.kind in ("energy_lead", "compass", "goal") else 0.0, 1.0


def checked_actions(actions: Any, shape: tuple[int, ...] | None) -> Array:
    try:
        outputs = np.asarray(actions, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"an action must be an array of numbers, not {actions!r:.40}") from None
    if outputs.shape != shape:
        raise InputError(f"the actions must have the shape {shape}, not {outputs.shape}")
    if not (all(map(math.isfinite, outputs.flat)) if outputs.size < 32 else np.isfinite(outputs).all()):
        raise InputError(f"an action must be finite, not {outputs[~np.isfinite(outputs)][0]}")
    return outputs
