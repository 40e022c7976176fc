"""A task: what is played, and how it is scored."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ..agents import Script
from ..neat.compiling import Array
from ..neat.sections import Rate, Section
from ..simulator import Scenario

MAX_TRIALS = 1_000_000
Trials = Annotated[int, Field(ge=1, le=10_000)]

_XOR_MEASURES = ("squared_error", "rmse")


class Fitness(Section):
    measure: Literal["survival", "lights", "share", "wins", "squared_error", "rmse"] = "survival"
    """Robots: how long energy lasts, lights eaten, their share, or wins. XOR: 4 - Σ error², or 1 - RMSE."""
    trials: Trials = 3
    """Bouts for each genome, and in a contest for each opponent, from alternate sides."""
    draw: Rate = 0.5
    """wins: what a draw is worth."""
    light_bonus: Rate = 0.0
    """wins: the part of the fitness that goes by the share of lights eaten."""
    target: float | None = None
    """A champion with this fitness on its test trials has solved the task; null for none."""
    yardstick: Script = "forager"
    """The scripted driver against which a contest's champion gets its stored score."""


class Task(Scenario):
    problem: Literal["xor", "solo", "contest"] = "solo"
    """XOR, one robot, or two robots from two populations."""
    fitness: Fitness = Field(default_factory=Fitness)

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        measure = self.fitness.measure
        if (self.problem == "xor") != (measure in _XOR_MEASURES) or (measure == "wins" and self.problem == "solo"):
            raise ValueError(f"fitness.measure: {measure} cannot score the problem {self.problem}")
        return self

    @property
    def input_names(self) -> tuple[str, ...]:
        return ("a", "b") if self.problem == "xor" else self.robot.input_names

    @property
    def output_names(self) -> tuple[str, ...]:
        return ("a xor b",) if self.problem == "xor" else self.robot.output_names

    @property
    def fitness_range(self) -> tuple[float, float]:
        tops = {"lights": max(self.arena.lights.total, 1), "squared_error": 4}
        return 0.0, float(tops.get(self.fitness.measure, 1))

    def scores_like(self, other: "Task", by_function: bool = False) -> bool:
        """Whether a bout has the same fitness in both. A user's function ignores the `fitness` section."""
        ignored = {"fitness": True if by_function else {"trials", "target", "yardstick"}}
        return self.model_dump(exclude=ignored) == other.model_dump(exclude=ignored)

    def bout_fitness(self, outcomes: Array) -> Array:
        """The fitness of each `OUTCOME`."""
        fitness, lights, eaten = self.fitness, self.arena.lights.total, outcomes["lights"]
        share = eaten / max(lights, 1)
        if fitness.measure == "survival":
            # Ticks lived plus those that the energy left would pay for. Without a cost for moving, that
            # is all the energy ever held, and counting it so gives equal robots exactly equal scores.
            energy = self.rules.energy
            held = energy.start + energy.per_light * eaten
            if energy.per_move:
                held = outcomes["ticks"] * energy.per_tick + outcomes["energy"]
            return held / (energy.start + energy.per_light * lights)
        if fitness.measure == "wins":
            points = np.array([0.0, fitness.draw, 1.0])[outcomes["result"] + 1]
            return (1 - fitness.light_bonus) * points + fitness.light_bonus * share
        return share if fitness.measure == "share" else eaten.astype(np.float64)


def unused_sections(problem: str) -> set[str]:
    """The parts of a config that mean nothing to a problem."""
    return {
        "xor": {"arena", "robot", "rules", "champion", "opponents", "custom_fitness"},
        "solo": {"opponents"},
    }.get(problem, set())
