import numpy as np
import pygame
import pytest

from neatarena.lab.envs import ArenaEnv, ArenaVectorEnv, parallel_env


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


def test_a_picture_changes_around_the_robot_and_each_world_of_a_vector_has_its_own():
    env, vector = ArenaEnv(render_mode="rgb_array"), ArenaVectorEnv(6, render_mode="rgb_array")
    _, info = env.reset(seed=5)
    vector.reset(seed=0)
    before = env.render()
    for _ in range(3):
        env.step([1, 1])
        vector.step(np.ones((6, 2)))
    after, pictures = env.render(), vector.render()
    assert after.shape == (640, 640, 3) and after.dtype == np.uint8
    assert [np.array_equal(picture, after) for picture in pictures] == [False] * 5 + [True]
    rows, columns = np.nonzero((before != after).any(axis=2))
    assert [np.median(columns) / 640 * 7, 7 - np.median(rows) / 640 * 7] == pytest.approx([info["x"], info["y"]], abs=1)


def test_the_window_shows_the_same_picture_and_the_episode_outlives_it():
    shown, drawn = (parallel_env("coevolution", {"rules.tick": 0.01}, mode) for mode in ("human", "rgb_array"))
    actions = dict.fromkeys(shown.possible_agents, np.ones(2))
    for env in (shown, drawn):
        env.reset(1)
        env.step(actions)
    window = shown._episodes.renderer._window
    assert np.array_equal(pygame.surfarray.array3d(window.get_surface()).swapaxes(0, 1), drawn.render())
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=window))
    for _ in range(2):
        assert shown.step(actions)[4] == drawn.step(actions)[4]
    assert shown.render() is None and not shown._episodes.renderer._window
    shown.close()
