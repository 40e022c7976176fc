import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from pettingzoo.test import parallel_api_test, parallel_seed_test

from neatarena import lab
from neatarena.lab.envs import ArenaEnv, ArenaVectorEnv, parallel_env
from neatarena.neat import Genome, Link, Node
from neatarena.simulator import Bout, trial_seeds

ID = "neatarena.lab.envs:neatarena/Arena-v0"
SHORT = {"rules.max_ticks": 25, "arena.size": [4, 4], "arena.starts.margin": 0.5}


def episode(env, policy, **reset):
    """Play one episode, and return its rewards and whether it was truncated."""
    readings, rewards, terminated, truncated = env.reset(**reset)[0], [], False, False
    while not (terminated or truncated):
        assert readings in env.observation_space
        readings, reward, terminated, truncated, _ = env.step(policy(readings))
        rewards.append(reward)
    return rewards, truncated


def scored_bouts(match, count):
    trials = trial_seeds(count, match.seed, "test")
    return match.task.scorer(1).play(match.drivers[0], trials, match.drivers[1:])


@pytest.mark.parametrize("task", ["light-seeking", "duel"])
def test_gymnasium_accepts_it_without_a_warning(task):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, task=task).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("task", ["coevolution", "duel", "maze"])
def test_pettingzoo_accepts_it_without_a_warning(task):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        parallel_api_test(parallel_env(task), 200)
        parallel_seed_test(lambda: parallel_env(task))


@pytest.mark.parametrize("preset", ["light-seeking", "paper-light-seeking", "maze", "duel"])
def test_a_champion_repeats_the_bouts_of_evaluate_and_the_rewards_add_up_to_their_fitness(preset):
    match, env, sums = lab.matchup(preset, seed=5), ArenaEnv(preset), []
    bouts = scored_bouts(match, 3)
    for trial in range(3):
        rewards, _ = episode(env, match.player.champion.genome.network(), seed=None if trial else 5)
        assert env.outcome == bouts.own[0, trial]
        sums.append(sum(rewards))
    assert sums == pytest.approx(bouts.fitness[0], abs=1e-12)
    assert np.mean(sums) == pytest.approx(lab.evaluate(preset, trials=3, seed=5).fitness)


def test_two_champions_repeat_their_bout_as_agents():
    champion, env = lab.load_champion("duel"), parallel_env("duel")
    bouts = scored_bouts(lab.matchup("duel", vs="duel", seed=2), 4)
    networks = {agent: champion.genome.network() for agent in env.possible_agents}
    readings, sums = env.reset(2, {"trial": 3})[0], np.zeros(2)
    while env.agents:
        readings, rewards, *_ = env.step({agent: networks[agent](readings[agent]) for agent in env.agents})
        sums += list(rewards.values())
    outcomes = np.array([bouts.own[0, 3], bouts.rival[0, 3]])
    assert list(env.outcomes.values()) == list(outcomes)
    assert sums == pytest.approx(env.task.bout_fitness(outcomes))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("vs", [None, "forager"])
def test_the_vector_environment_equals_gymnasiums_own(mode, vs):
    overrides = SHORT | {"robot.sensors": [{"kind": "light", "noise": 0.1}, {"kind": "range"}]}
    ours = gymnasium.make_vec(ID, 7, overrides=overrides, vs=vs, autoreset_mode=mode)
    theirs = gymnasium.make_vec(ID, 7, "sync", {"autoreset_mode": mode}, overrides=overrides, vs=vs)
    assert isinstance(ours, ArenaVectorEnv) and ours.observation_space == theirs.observation_space
    assert data_equivalence(ours.reset(seed=3), theirs.reset(seed=3), exact=True)
    random, endings = np.random.default_rng(0), np.zeros(2)
    for _ in range(80):
        actions = random.uniform(0, 1, (7, 2))
        step = ours.step(actions)
        assert data_equivalence(step, theirs.step(actions), exact=True)
        endings += np.sum(step[2:4], axis=1)
        if mode == AutoresetMode.DISABLED and (ended := step[2] | step[3]).any():
            first, second = (env.reset(options={"reset_mask": ended}) for env in (ours, theirs))
            assert data_equivalence(first, second, exact=True)
    assert endings.all(), "some episodes must be terminated, and some truncated"


def test_only_the_limit_on_ticks_truncates():
    stand_still, no_energy = lambda _: [0, 0], {"rules.energy.start": 5, "rules.energy.per_tick": 1}
    rewards, truncated = episode(ArenaEnv(overrides=SHORT), stand_still, seed=0)
    assert (len(rewards), truncated) == (25, True)
    rewards, truncated = episode(ArenaEnv(overrides=SHORT | no_energy), stand_still, seed=0)
    assert (len(rewards), truncated) == (5, False)


def test_a_pickled_environment_has_the_same_task():
    env = ArenaEnv("maze", {"rules.max_ticks": 9})
    copy = pickle.loads(pickle.dumps(env))
    assert copy.task == env.task and data_equivalence(copy.reset(seed=1), env.reset(seed=1), exact=True)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda _: ArenaEnv("xor"), "has no arena"),
        (lambda _: ArenaEnv(render_mode="ansi"), "render_mode must be"),
        (lambda _: ArenaVectorEnv(0), "num_envs must be"),
        (lambda env: env.step([1, 1, 1]), r"shape \(2,\), not \(3,\)"),
        (lambda env: env.step([1, np.nan]), "must be finite, not nan"),
        (lambda env: env.step("left"), "array of numbers"),
        (lambda env: env.reset(options={"trial": -1}), "trial must be"),
    ],
)
def test_mistakes_are_named(use, message):
    env = ArenaEnv()
    env.reset(seed=0)
    with pytest.raises(lab.InputError, match=message):
        use(env)


def test_a_step_needs_a_running_episode():
    for env, action in ((ArenaEnv(), [0, 0]), (ArenaVectorEnv(2), np.zeros((2, 2))), (parallel_env(), {})):
        with pytest.raises(ResetNeeded):
            env.step(action)


OWN_CODE = """
@lab.sensor
def fading_x(robots, memory):
    memory["x"] = 0.5 * memory["x"] + robots["x"] - robots.before["x"] + robots.random()
    return memory["x"]

@lab.reward
def eastward(robots):
    return robots["x"]

@lab.fitness
def whole_bout(results):
    traces = results.paths, results.readings, results.motors
    return sum(np.nansum(trace, axis=(2, 3), dtype=float) for trace in traces) + results.rival["x"]

@lab.driver
def circling(readings):
    return np.c_[readings[:, 0], np.ones(len(readings))]
"""


@pytest.mark.parametrize("vs", [None, "circling"])
@pytest.mark.parametrize(
    "fitness",
    [{"terms": {"eastward": 0.1, "area": 2, "goal_time": -1, "stalls": -3}, "goal": [2, 2]}, {"measure": "whole_bout"}],
)
def test_plugins_and_terms_give_the_bouts_and_the_fitness_that_the_lab_gives(plugin_file, fitness, vs):
    plugin_file(OWN_CODE)
    sensors = [{"kind": "light"}, {"kind": "fading_x"}, {"kind": "range"}]
    task = lab.load_config("light-seeking", SHORT | {"robot.sensors": sensors, "fitness": fitness}).task
    genome = Genome.build(3, 2, [Node(3, 1, "tanh"), Node(4, 0, "tanh")], [Link(0, 3, -2), Link(1, 4, 1)])
    bouts = task.scorer(1).play(task.brain(genome), trial_seeds(6, 9, "test"), [vs] if vs else [])
    env, played = ArenaVectorEnv(3, task, vs=vs), [[], [], []]
    readings, sums = env.reset(seed=[9, 8, 9])[0], np.zeros(3)
    while len(played[2]) < 6:
        readings, rewards, terminated, truncated, _ = env.step(genome.predict(readings))
        sums += rewards
        for world in np.flatnonzero(terminated | truncated):
            played[world].append((env.outcomes[world], sums[world]))
            sums[world] = 0
    outcomes, returns = zip(*played[2], strict=True)
    assert list(outcomes) == list(bouts.own[0]) and returns == pytest.approx(bouts.fitness[0])


def test_a_team_is_one_agent_with_a_row_for_each_robot_or_several_that_share_its_reward():
    champion, overrides = lab.load_champion("light-seeking"), {"robot.count": 3, "fitness.terms": {"lights": 1, "x": 1}}
    env, parallel = ArenaEnv(overrides=overrides), parallel_env("light-seeking", overrides)
    bouts = scored_bouts(lab.matchup(champion, env.task, seed=3), 1)
    networks, shared = [champion.genome.network() for _ in range(3)], []
    seen = parallel.reset(3)[0]

    def policy(readings):
        nonlocal seen
        assert np.array_equal(readings, list(seen.values()))
        actions = [network(row) for network, row in zip(networks, readings, strict=True)]
        seen, rewards, *_ = parallel.step(dict(zip(parallel.agents, actions, strict=True)))
        shared.append(list(rewards.values()))
        return actions

    rewards, _ = episode(env, policy, seed=3)
    assert env.outcome == bouts.own[0, 0] and sum(rewards) == pytest.approx(bouts.fitness[0, 0])
    assert shared == [[reward] * 3 for reward in rewards] and not parallel.agents
    check_env(env, skip_render_check=True)


UNEQUAL = SHORT | {
    "sides": ["cat", "mouse"],
    "robot": {"count": 2, "sensors": [{"kind": "compass", "noise": 0.5}, {"kind": "rival", "ring": 3, "noise": 0.5}]},
    "rival_robot": {"count": 1, "drive": "steering", "sensors": [{"kind": "robot"}]},
    "arena.starts.mirrored": False,
    "rules.on_contact": "catch",
    "fitness.terms": {"pursuit": 1, "distance": 1},
    "rival_fitness.terms": {"x": -1},
}


def test_unequal_sides_have_their_own_names_spaces_and_fitness():
    env = parallel_env("coevolution", UNEQUAL)
    shapes = {
        agent: (env.observation_space(agent).shape, env.action_space(agent).shape) for agent in env.possible_agents
    }
    assert shapes == {"cat_0": ((4,), (2,)), "cat_1": ((4,), (2,)), "mouse_0": ((1,), (3,))}
    parallel_api_test(env, 60)
    actions, bout = (
        {"cat_0": [1, 0.5], "cat_1": [-1, -1], "mouse_0": [1, 0.5, 0.25]},
        Bout(env.task, ["manual"] * 2, int(trial_seeds(1, 4, "test")[0])),
    )
    for seat, motion in enumerate([(0.75, -0.25), (-1, 0), (0.25, 0.5)]):
        bout.steer(seat, *motion)
    readings, sums = env.reset(4)[0], np.zeros(3)
    while env.agents:
        for seat, agent in enumerate(env.agents):
            assert readings[agent] in env.observation_space(agent)
            assert bout.robots["outcome"]["status"][seat] or np.array_equal(readings[agent], bout.observe(seat))
        readings, rewards, *_ = env.step(actions)
        bout.step()
        sums += list(rewards.values())
    cats, mouse = bout.outcomes[:2], bout.outcomes[2]
    assert sums == pytest.approx([*[(cats["pursuit"] + cats["distance"]).mean()] * 2, -mouse["x"]])
