"""Kheperax's steps a second on its standard maze, as JSON. speed_plugins.py runs this in Kheperax's own environment.

Usage: python peer_kheperax.py WORLDS STEPS. It needs `pip install kheperax`.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

# Kheperax 0.2.0 calls these by names that JAX has since dropped.
jax.tree_leaves, jax.tree_map = jax.tree.leaves, jax.tree.map

from kheperax.tasks.config import KheperaxConfig  # noqa: E402
from kheperax.tasks.main import KheperaxTask  # noqa: E402

worlds, steps = map(int, sys.argv[1:])
config = KheperaxConfig.get_default()
env, policy, _ = KheperaxTask.create_default_task(config, jax.random.PRNGKey(0))
actions = np.random.default_rng(0).uniform(-1, 1, (steps, worlds, 2)).astype(np.float32)
step = jax.jit(jax.vmap(env.step))
start = step(jax.vmap(env.reset)(jax.random.split(jax.random.PRNGKey(0), worlds)), actions[0])
networks = jax.vmap(policy.init)(jax.random.split(jax.random.PRNGKey(1), worlds), start.obs)


def from_python() -> None:
    state = start
    for action in actions:
        state = step(state, action)
        np.asarray(state.obs)


@jax.jit
def whole_episode(state: Any, actions: Any) -> Any:
    def one_step(state: Any, action: Any) -> Any:
        state = step(state, action)
        return state, state.obs

    return jax.lax.scan(one_step, state, actions)[1]


@jax.jit
@jax.vmap
def final_place(weights: Any, state: Any) -> Any:
    """Kheperax's own scoring function also keeps every transition, which is slower."""
    last, _ = jax.lax.scan(lambda now, _: (env.step(now, policy.apply(weights, now.obs)), None), state, length=steps)
    return last.info["state_descriptor"]


def with_networks() -> None:
    np.asarray(final_place(networks, start))


def rate(work: Callable[[], None]) -> float:
    began = time.process_time()
    work()
    return worlds * steps / (time.process_time() - began)


def compiled() -> None:
    np.asarray(whole_episode(start, actions))


print(json.dumps({work.__name__: max(rate(work) for _ in range(4)) for work in (from_python, compiled, with_networks)}))
