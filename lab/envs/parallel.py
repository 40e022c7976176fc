"""The PettingZoo environment, in which every robot is an agent."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Space
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from ...neat.jit.compile import Array
from ..analysis.matchups import opponents_in
from ..config.load import Overrides, TaskLike
from ..errors import InputError
from ..problems.base import Problem
from .episodes import RENDER_MODES, Episodes, robot_task

ByAgent = dict[str, Any]


class ArenaParallelEnv(ParallelEnv[str, Array, Array], EzPickle):
    """A task as a PettingZoo environment, with an agent for each seat: `robot_0`, and in a contest `robot_1`.

    The arguments are those of `ArenaEnv`. Each agent's rewards add up to its own fitness. All agents stay until the
    bout ends, since that decides who wins, but the actions of a robot that is out have no effect.
    """

    metadata = {"name": "neatarena_v0", "render_modes": RENDER_MODES, "is_parallelizable": True}  # noqa: RUF012

    def __init__(
        self, task: TaskLike | Problem = "duel", overrides: Overrides = (), render_mode: str | None = None
    ) -> None:
        EzPickle.__init__(self, task, overrides, render_mode)
        self.task, self.render_mode = robot_task(task, overrides), render_mode
        seats = 1 + len(opponents_in(self.task, None))
        self._episodes = Episodes(self.task, 1, seats, [], render_mode)
        self.metadata = self.metadata | self._episodes.metadata()
        self.possible_agents, self.agents = [f"robot_{seat}" for seat in range(seats)], []
        self.observation_spaces = {agent: self._episodes.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: self._episodes.action_space() for agent in self.possible_agents}

    @property
    def outcomes(self) -> ByAgent:
        """What each robot has done so far in this episode, with the fields of `lab.Results.own`."""
        return self._by_agent(self._episodes.outcomes[0].copy())

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        """Start the next trial. `seed` and `options` are as in `ArenaEnv.reset`."""
        self._episodes.reset(np.arange(1), [seed], options)
        self.agents = list(self.possible_agents)
        return self._by_agent(self._episodes.observe()[0]), self._infos()

    def step(self, actions: dict[str, Array]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Play one tick. `actions` needs an action for each agent."""
        if not self.agents:
            raise ResetNeeded("no episode is running; call reset")
        if set(actions) != set(self.agents):
            raise InputError(f"step needs an action for each of {', '.join(self.agents)}, and for nothing else")
        shape = len(self.agents), len(self.task.output_names)
        rewards, terminated, truncated = self._episodes.act([actions[agent] for agent in self.agents], shape)
        if self._episodes.over[0]:
            self.agents = []
        endings = (dict.fromkeys(self.possible_agents, ending.item()) for ending in (terminated, truncated))
        readings = self._by_agent(self._episodes.observe()[0])
        return readings, self._by_agent(rewards[0].tolist()), next(endings), next(endings), self._infos()

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, return a picture in the shape (height, width, 3)."""
        return self._episodes.picture(0)

    def close(self) -> None:
        self._episodes.close()

    def _infos(self) -> ByAgent:
        return {agent: self._episodes.info(seat) for seat, agent in enumerate(self.possible_agents)}

    def _by_agent(self, rows: Any) -> ByAgent:
        return dict(zip(self.possible_agents, rows, strict=True))


parallel_env = ArenaParallelEnv
"""The name by which PettingZoo's users expect to make one."""
