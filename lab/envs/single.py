"""The Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle

from ...neat.jit.compile import Array
from ..analysis.matchups import opponents_in
from ..config.load import Overrides, TaskLike
from ..problems.base import Problem
from ..runs.lookup import ChampionLike
from .episodes import RENDER_MODES, Episodes, checked_actions, robot_task


class ArenaEnv(gymnasium.Env[Array, Array], EzPickle):
    """One robot's task as a Gymnasium environment. An episode is a bout, and its rewards add up to its fitness.

    A team counts as one agent, whose observations and actions have a row for each robot.

    - `task` is a preset's name, a config file, a `Config` or a `Problem`.
    - `overrides` replaces some of its settings, as in `lab.load_config`.
    - `vs` is an opponent, as in `lab.evaluate`. With None, a contest uses its `fitness.yardstick`.
    - `render_mode` is `"human"` for a window, `"rgb_array"` for pictures from `render`, or None.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        task: TaskLike | Problem = "light-seeking",
        overrides: Overrides = (),
        vs: ChampionLike | None = None,
        render_mode: str | None = None,
    ) -> None:
        EzPickle.__init__(self, task, overrides, vs, render_mode)
        self.task, self.render_mode = robot_task(task, overrides), render_mode
        self._episodes = Episodes(self.task, 1, 1, opponents_in(self.task, vs), render_mode)
        self.observation_space, self.action_space = self._episodes.team_spaces()
        self.metadata = self._episodes.metadata()

    @property
    def outcome(self) -> Any:
        """What the robot has done so far in this episode, with the fields of `lab.Results.own`."""
        return self._episodes.of_side(0)[0].copy()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Start the next trial. With `seed`, start the first of the trials that `lab.evaluate` plays for that seed.

        `options={"trial": 7}` skips to the trial with that number, counted from 0.
        """
        super().reset(seed=seed)
        self._episodes.reset(np.arange(1), [seed], options)
        return self._observation(), self._episodes.info(self._episodes.of_side(0).item())

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play one tick. The action is what a network's outputs would be."""
        episodes = self._episodes
        if episodes.over[0]:
            raise ResetNeeded("no episode is running; call reset")
        reward, terminated, truncated, info = episodes.act_as_one(checked_actions(action, self.action_space.shape))
        return self._observation(), reward, terminated, truncated, info

    def _observation(self) -> Array:
        return self._episodes.observe().reshape(self.observation_space.shape)

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, return a picture in the shape (height, width, 3)."""
        return self._episodes.picture(0)

    def close(self) -> None:
        self._episodes.close()
