"""Finding a registered Gymnasium environment, and playing its episodes."""

import dataclasses
import difflib
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec, load_env_creator

from ....neat import Genome, plugins
from ....neat.jit.compile import Array
from ....neat.user_code import summary
from .actions import actions_for
from .runner import Episode, episode_seed

_DEFAULT_MAX_STEPS = 1000
_resolved: dict[str, tuple[EnvSpec, plugins.Plugin]] = {}


class Environment:
    def __init__(self, plugin: plugins.Plugin, options: dict[str, Any], max_steps: int | None) -> None:
        """Raises ValueError, with the key at fault first, if it cannot be made or no network fits its spaces."""
        self.plugin, spec = plugin, plugin.details
        limit = max_steps or spec.max_episode_steps or _DEFAULT_MAX_STEPS
        self._spec = dataclasses.replace(
            spec, kwargs=spec.kwargs | options, max_episode_steps=limit, disable_env_checker=True
        )
        try:
            env = gymnasium.make(self._spec)
            self._observation_space, action_space = env.observation_space, env.action_space
            env.close()
        except Exception as error:
            raise ValueError(f"{'env_options' if options else 'env'}: {spec.id} raised {summary(error)}") from error
        if not self._observation_space.is_np_flattenable:
            raise ValueError(f"env: the observations of {spec.id} have no fixed size, so a network cannot read them")
        self.input_names = tuple(_input_names(self._observation_space, "observation"))
        self.actions = actions_for(action_space)

    def play(self, genome: Genome, seed: int, watch: Callable[[Array], None] | None = None) -> Episode:
        """Each episode gets a new environment, since `reset` does not clear all that some of them remember."""
        network, action_of = genome.network(), self.actions.chooser(genome)
        total, steps, is_over = 0.0, 0, False
        with self.plugin.guard(), gymnasium.make(self._spec) as env:
            observation, _ = env.reset(seed=seed)
            while not is_over:
                inputs: Any = gymnasium.spaces.flatten(self._observation_space, observation)
                if watch:
                    watch(inputs)
                observation, reward, terminated, truncated, _ = env.step(action_of(network(inputs)))
                total, steps, is_over = total + float(reward), steps + 1, terminated or truncated
        return Episode(self.plugin.checked(total, ((),)).item(), steps)

    def observations(self, genome: Genome, trial: int) -> Array:
        """What the network reads in each step of an episode, in the shape (steps, inputs)."""
        seen: list[Array] = []
        self.play(genome, episode_seed(trial), seen.append)
        return np.array(seen, np.float64)


def find(name: str, options: Mapping[str, Any], max_steps: int | None) -> Environment:
    return _environment(_plugin_for(name), tuple(options.items()), max_steps)


def threshold_of(name: str) -> float | None:
    """The mean return at which the environment counts as solved, if it says."""
    return _plugin_for(name).details.reward_threshold


@lru_cache(64)
def _environment(plugin: plugins.Plugin, options: tuple[tuple[str, Any], ...], max_steps: int | None) -> Environment:
    return Environment(plugin, dict(options), max_steps)


def _plugin_for(name: str) -> plugins.Plugin:
    """Only an exact id from the registry gets this far, so no text in a file chooses what is imported."""
    if name not in gymnasium.registry:
        if name in plugins.names("environment"):
            return plugins.find("environment", name)  # sent by the process that started this one
        if ":" in name:
            raise ValueError(f"env: {name:.60} names a module; import that in a --plugin FILE, and give the id alone")
        if alike := _nearest_ids(name):
            raise plugins.missing("environment", name, alike, key="env")
        raise plugins.MissingPlugin(
            f"env: no environment is named {name!r:.60}. If a file or a package registers it, load that with "
            "--plugin FILE. gymnasium.pprint_registry() lists the others"
        )
    spec = gymnasium.registry[name]
    if name not in _resolved or _resolved[name][0] is not spec:
        _resolved[name] = spec, _as_plugin(spec)
    return plugins.add(_resolved[name][1])


def _nearest_ids(name: str) -> list[str]:
    """The whole registry would make too long a message."""
    alike = [each for each in gymnasium.registry if each.lower().startswith(name.lower().partition("-")[0])]
    return alike[::-1] or difflib.get_close_matches(name[:100], gymnasium.registry)


def _as_plugin(spec: EnvSpec) -> plugins.Plugin:
    """A user may have registered it, so it is sent to workers and watched for changes, as any plug-in is."""
    try:
        creator = load_env_creator(spec.entry_point) if isinstance(spec.entry_point, str) else spec.entry_point
    except Exception as error:
        raise ValueError(f"env: {spec.id} cannot be loaded: {summary(error)}") from error
    options = {"keywords": spec.kwargs, "max_steps": spec.max_episode_steps}
    details = dataclasses.replace(spec, entry_point=creator)
    return plugins.Plugin("environment", spec.id, creator, options, details=details)


def _input_names(space: gymnasium.Space[Any], name: str) -> Iterator[str]:
    """In the order of `gymnasium.spaces.flatten`, which gives a discrete value one input for each possibility."""
    if isinstance(space, gymnasium.spaces.Dict):
        for key, part in space.spaces.items():
            yield from _input_names(part, str(key))
    elif isinstance(space, gymnasium.spaces.Tuple):
        for index, part in enumerate(space.spaces):
            yield from _input_names(part, f"{name} {index}")
    elif isinstance(space, gymnasium.spaces.Discrete):
        yield from (f"{name} = {space.start + index}" for index in range(space.n))
    else:
        count = gymnasium.spaces.flatdim(space)
        yield from [name] if count == 1 else (f"{name} {index}" for index in range(count))
