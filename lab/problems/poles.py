"""Balancing two poles on one cart, with the fitness and the test of Stanley and Miikkulainen (2002)."""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from ...agents import Brain, Driver
from ...neat import Generation, Genome, Genomes
from ...neat.genetics.activity import NO_ACTIVITY
from ...neat.genetics.network import new_values
from ...neat.jit.compile import Array
from ...neat.jit.random import stream_of
from ...neat.sections import Rate, Section
from ...simulator.poles import LENGTHS, balance
from .base import Problem
from .evaluator import DirectEvaluator, Evaluator, Rivals, RunContext, Validation
from .fitness_function import BoutFitness
from .scorer import DirectScorer
from .search_refiner import SearchRefiner

SHORT_TRIAL, LONG_TRIAL = 1000, 100_000
LEANING = np.array([0, 0, math.radians(4), 0, 0, 0])
_TEST_RANGES = np.array([2.16, 1.35, math.radians(3.6), math.radians(8.6), 0, 0])
_TEST_STARTS = _TEST_RANGES * [[*each, 0, 0] for each in itertools.product((-0.9, -0.5, 0, 0.5, 0.9), repeat=4)]

PoleLength = Annotated[float, Field(ge=0.05, le=10)]


class Cart(Section):
    """The cart and the poles of the problem `poles`."""

    poles: tuple[PoleLength, PoleLength] = LENGTHS
    """The lengths of the two poles, in metres. The more alike they are, the harder they are to balance."""
    velocities: bool = False
    """If true, the network sees how fast the cart and the poles move. If false, it needs a memory to work that out."""
    noise: Rate = 0.0
    """The largest random error of a reading, as a fraction of it. Every trial has the same series of errors."""

    if TYPE_CHECKING:

        def __hash__(self) -> int: ...  # pydantic adds it to a frozen model, where pyright does not see it


class Balancers:
    """Genomes that take turns at one cart."""

    def __init__(self, cart: Cart, genomes: Genomes) -> None:
        self._cart, self._networks, self._values = cart, genomes.networks, new_values(genomes.pool)

    def trial(self, index: int, steps: int, start: Array = LEANING, seen: Array = NO_ACTIVITY) -> tuple[int, float]:
        """How many of the steps a genome lasts, and how much the cart and the first pole moved in the last 100."""
        cart, motion, self._values[:] = self._cart, np.zeros(100), 0
        lasted = balance(
            self._networks, index, self._values, seen, start.copy(), steps, cart.poles, cart.noise, stream_of(0), motion
        )
        return lasted, float(motion.cumsum()[-1])

    def calmness(self, index: int, seen: Array = NO_ACTIVITY) -> float:
        """Lasting earns little, since a network with no memory can do that by shaking the cart."""
        steps, motion = self.trial(index, SHORT_TRIAL, seen=seen)
        return 0.1 * steps / SHORT_TRIAL + (0.9 * 0.75 / motion if steps >= 100 else 0)


# A population often keeps its best genome for many generations, and a test is as much work as one of those.
@lru_cache(maxsize=4)
def champion_score(cart: Cart, genome: Genome) -> float:
    """The share of the long trial that it lasts. If that is all of it, plus the share of the other starts."""
    balancer = Balancers(cart, Genomes.of([genome]))
    if (lasted := balancer.trial(0, LONG_TRIAL)[0]) < LONG_TRIAL:
        return lasted / LONG_TRIAL
    passed = sum(balancer.trial(0, SHORT_TRIAL, start)[0] == SHORT_TRIAL for start in _TEST_STARTS)
    return (len(_TEST_STARTS) + passed) / len(_TEST_STARTS)


class Poles(Problem):
    """Genomes breed by how calmly they balance. A champion is chosen and scored by a far longer test."""

    problem: str = "poles"
    cart: Cart = Field(default_factory=Cart)
    """The cart and the poles of the problem `poles`."""

    purpose = "balances two poles"
    measures = ("balance",)
    config_defaults: ClassVar[dict[str, dict[str, Any]]] = {"network": {"recurrent": True}}

    @property
    def input_names(self) -> tuple[str, ...]:
        names = "position", "speed", "angle 1", "spin 1", "angle 2", "spin 2"
        return names if self.cart.velocities else names[::2]

    @property
    def output_names(self) -> tuple[str, ...]:
        return ("push",)

    @property
    def fitness_range(self) -> tuple[float, float]:
        return 0.0, math.inf

    def output_usage(self, genome: Genome) -> str:
        return "The output pushes the cart for 0.02 seconds: with 10 newtons to the left at 0, and to the right at 1."

    def settings_for_noise(self, noise: float) -> dict[str, Any]:
        return {"cart": {"noise": max(noise, self.cart.noise)}}

    def score(self, genomes: Genomes, activity: Array | None) -> Array:
        balancers, starts = Balancers(self.cart, genomes), genomes.pool.node_starts
        seen = [NO_ACTIVITY] * len(genomes) if activity is None else np.split(activity, starts[1:-1])
        return np.array([balancers.calmness(index, own) for index, own in enumerate(seen)])

    def scorer(self, workers: int | None = None, function: BoutFitness | None = None) -> DirectScorer:
        self._refuse_function(function)
        return _PoleScorer(self)

    def evaluator(self, run: RunContext) -> Evaluator:
        return _PoleEvaluator(self, run)


class _PoleScorer(DirectScorer):
    def __init__(self, problem: Poles) -> None:
        super().__init__(problem.score)
        self._problem = problem

    def test(self, players: Sequence[Driver], seed: int, trials: int) -> dict[str, Any]:
        (player,) = players
        assert isinstance(player, Brain) and isinstance(player.genome, Genome)
        return {"fitness": champion_score(self._problem.cart, player.genome)}

    def refiner(self, genome: Genome, seed: int) -> SearchRefiner:
        return _PoleRefiner(self._problem, seed)


class _PoleRefiner(SearchRefiner):
    def __init__(self, problem: Poles, seed: int) -> None:
        super().__init__(lambda genomes, trials, activity: problem.score(genomes, activity)[:, None], seed)
        self._cart = problem.cart

    def precise_fitness(self, genome: Genome) -> Array:
        return np.array([champion_score(self._cart, genome)])


class _PoleEvaluator(DirectEvaluator):
    def __init__(self, problem: Poles, run: RunContext) -> None:
        super().__init__(problem.scorer(run.workers, run.function), run)
        self._cart = problem.cart

    def validate(self, generation: Generation, rivals: Rivals | None) -> Validation:
        score = champion_score(self._cart, generation.best)
        return Validation(generation.best, score, {"validation_fitness": score})

    def repeats_validation(self, generation: int) -> bool:
        archive = self.run.archive
        return champion_score(self._cart, archive.best_of(generation).genome) == archive.validation_score_of(generation)
