"""Problems that score a genome by running Python code on it, one episode at a time."""

from . import gym as gym
