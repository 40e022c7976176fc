"""The PettingZoo environment, in which every robot is an agent."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Space
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from ...neat.jit.compile import Array
from ..config.load import Overrides, TaskLike
from ..errors import InputError
from ..problems.base import Problem
from .episodes import RENDER_MODES, Episodes, checked_actions, robot_task

ByAgent = dict[str, Any]


class ArenaParallelEnv(ParallelEnv[str, Array, Array], EzPickle):
    """A task as a PettingZoo environment, with an agent for each robot: `robot_0`, `robot_1` and so on.

    With unequal sides they are named by their side, as in `prey_0`. The arguments are those of `ArenaEnv`. Each agent's
    rewards add up to the fitness of its side, so teammates get the same. All agents stay until the
    bout ends, since that decides who wins, but the actions of a robot that is out have no effect.
    """

    metadata = {"name": "neatarena_v0", "render_modes": RENDER_MODES, "is_parallelizable": True}  # noqa: RUF012

    def __init__(
        self, task: TaskLike | Problem = "duel", overrides: Overrides = (), render_mode: str | None = None
    ) -> None:
        EzPickle.__init__(self, task, overrides, render_mode)
        self.task, self.render_mode = robot_task(task, overrides), render_mode
        self._episodes = episodes = Episodes(self.task, 1, self.task.populations, [], render_mode)
        self.metadata, sides, names = self.metadata | episodes.metadata(), episodes.agent_sides, self.task.side_names
        self.possible_agents = [
            f"{names[side]}_{seat - sides.index(side)}" if names else f"robot_{seat}" for seat, side in enumerate(sides)
        ]
        self.agents = []
        self.observation_spaces = self._by_agent(map(episodes.observation_space, sides))
        self.action_spaces = self._by_agent(map(episodes.action_space, sides))
        self._widths = [(len(episodes.robot(side).sensors), len(episodes.robot(side).output_names)) for side in sides]
        self._outputs = np.zeros((len(sides), max(outputs for _, outputs in self._widths)))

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
        return self._observations(), self._infos()

    def step(self, actions: dict[str, Array]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Play one tick. `actions` needs an action for each agent."""
        if not self.agents:
            raise ResetNeeded("no episode is running; call reset")
        if set(actions) != set(self.agents):
            raise InputError(f"step needs an action for each of {', '.join(self.agents)}, and for nothing else")
        for row, agent, (_, outputs) in zip(self._outputs, self.agents, self._widths, strict=True):
            row[:outputs] = checked_actions(actions[agent], (outputs,))
        rewards, *endings = self._episodes.act(self._outputs)
        if self._episodes.over[0]:
            self.agents = []
        terminated, truncated = (dict.fromkeys(self.possible_agents, ending.item()) for ending in endings)
        shared = self._by_agent(rewards[0, self._episodes.agent_sides].tolist())
        return self._observations(), shared, terminated, truncated, self._infos()

    def render(self) -> Any:
        """With `render_mode="rgb_array"`, return a picture in the shape (height, width, 3)."""
        return self._episodes.picture(0)

    def close(self) -> None:
        self._episodes.close()

    def _infos(self) -> ByAgent:
        return self._by_agent(map(self._episodes.info, self._episodes.outcomes[0].tolist()))

    def _observations(self) -> ByAgent:
        rows = zip(self._episodes.observe().reshape(len(self._widths), -1), self._widths, strict=True)
        return self._by_agent(row[:inputs] for row, (inputs, _) in rows)

    def _by_agent(self, rows: Any) -> ByAgent:
        return dict(zip(self.possible_agents, rows, strict=True))


parallel_env = ArenaParallelEnv
"""The name by which PettingZoo's users expect to make one."""
