"""The Gymnasium vector environment, which steps all of its worlds in one call of compiled code."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ...neat.jit.compile import Array
from ..analysis.matchups import opponents_in
from ..config.load import Overrides, TaskLike
from ..errors import InputError
from ..problems.base import Problem
from ..runs.lookup import ChampionLike
from .episodes import INFO_FIELDS, RENDER_MODES, Episodes, checked_actions, robot_task

MAX_WORLDS = 16_384


class ArenaVectorEnv(VectorEnv[Array, Array, Array], EzPickle):
    """`num_envs` copies of `ArenaEnv`. It gives the results of Gymnasium's `SyncVectorEnv`, many times as fast.

    `autoreset_mode` is one of Gymnasium's `AutoresetMode`, and the other arguments are those of `ArenaEnv`. With
    `render_mode="human"`, the window shows the first world.
    """

    metadata = {"render_modes": RENDER_MODES, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        task: TaskLike | Problem = "light-seeking",
        overrides: Overrides = (),
        vs: ChampionLike | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        EzPickle.__init__(self, num_envs, task, overrides, vs, render_mode, autoreset_mode)
        if not (isinstance(num_envs, Integral) and 1 <= num_envs <= MAX_WORLDS):
            raise InputError(f"num_envs must be a whole number from 1 to {MAX_WORLDS:,}, not {num_envs!r:.40}")
        self.num_envs, self.task, self.render_mode = int(num_envs), robot_task(task, overrides), render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self._episodes = Episodes(self.task, self.num_envs, 1, opponents_in(self.task, vs), render_mode)
        self.metadata = self._episodes.metadata() | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = self._episodes.team_spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._all_worlds = np.ones(self.num_envs, np.bool_)

    @property
    def outcomes(self) -> Array:
        """What each world's robot has done so far in its episode, with the fields of `lab.Results.own`."""
        return self._episodes.of_side(0).copy()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Reset each world as `ArenaEnv.reset` does. World i gets the seed `seed` + i, or `seed[i]` from a list.

        `options={"reset_mask": mask}` resets only the worlds for which the mask is true.
        """
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        chosen = np.asarray((options or {}).get("reset_mask", self._all_worlds))
        if len(seeds) != self.num_envs:
            raise InputError(f"a list of seeds needs one for each of the {self.num_envs} worlds, not {len(seeds)}")
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_ or not chosen.any():
            raise InputError(f"reset_mask must have {self.num_envs} truth values, of which at least one is true")
        worlds = np.flatnonzero(chosen)
        self._episodes.reset(worlds, [seeds[world] for world in worlds.tolist()], options)
        return self._observations(), self._info(chosen)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play one tick in every world. `actions` has an action for each."""
        episodes, final = self._episodes, {}
        waiting = episodes.over.nonzero()[0]
        if len(waiting) and self.autoreset_mode != AutoresetMode.NEXT_STEP:
            raise ResetNeeded(f"no episode is running in world {waiting[0]}; call reset")
        rewards, terminated, truncated = episodes.act(checked_actions(actions, self.action_space.shape))
        if self.autoreset_mode == AutoresetMode.SAME_STEP and episodes.over.any():
            waiting, final = episodes.over.nonzero()[0], self._final_info(episodes.over)
        if len(waiting):
            episodes.begin_next(waiting)
        return self._observations(), rewards[:, 0], terminated, truncated, final | self._info(self._all_worlds)

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, return a picture of each world in the shape (height, width, 3)."""
        return tuple(map(self._episodes.picture, range(self.num_envs)))

    def close_extras(self, **_: Any) -> None:
        self._episodes.close()

    def _observations(self) -> Array:
        return self._episodes.observe().reshape(self.observation_space.shape)

    def _info(self, chosen: Array) -> dict[str, Any]:
        """As Gymnasium has it: each key with an underscore says which worlds its values are for."""
        outcomes, info = self._episodes.of_side(0), {}
        for name in INFO_FIELDS:
            values = outcomes[name].astype(np.float64 if outcomes.dtype[name].kind == "f" else np.int64)
            info[name], info[f"_{name}"] = values if chosen is self._all_worlds else values * chosen, chosen.copy()
        return info

    def _final_info(self, ended: Array) -> dict[str, Any]:
        readings, last = self._observations(), np.full(self.num_envs, None)
        for world in np.flatnonzero(ended):
            last[world] = readings[world]
        masks = {"_final_obs": ended.copy(), "_final_info": ended.copy()}
        return {"final_obs": last, "final_info": self._info(ended)} | masks
