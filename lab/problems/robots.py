"""What all problems with robots share."""

import math
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Annotated, Any, ClassVar, Self, cast

import numpy as np
from pydantic import Field, model_validator

from ...agents import SCRIPTS, Brain, Driver
from ...neat import Generation, Genome, Genomes, plugins
from ...neat.jit.compile import Array
from ...neat.sections import Section
from ...simulator import Bout, Measures, Scenario, trial_seeds
from ...simulator.measures import GOAL_MEASURES, WORLD_MEASURES
from ..errors import InputError
from .base import Problem, RunOptions
from .bout_scorer import BoutScorer, ScoredBouts
from .evaluator import Evaluator, RunContext
from .fitness_function import BoutFitness, Results, plugin_fitness
from .settings import MEASURES_AS_TERMS, TERMS, Trials, term_names

MAX_OUTLINE_BYTES = 1_500_000
MAX_BOUTS = 20_000_000
"""The most bouts that one population may play in one generation."""
SHARE_MEASURES = ("success", "avoidance", "roaming", "lap_progress", "delivered")
"""Fields of an outcome that are from 0 to 1, and can each be the fitness as they are."""
CHASE_MEASURES = ("pursuit", "evasion")
"""The same, for contests only."""
_FIELDS = SHARE_MEASURES + CHASE_MEASURES


class ChampionSettings(Section):
    """How the run's champion is chosen and scored. A few training bouts can flatter a genome, so it plays many more."""

    validation_trials: Trials = 32
    """After each generation, its champion plays this many trials. They are the same in every generation, so that the
    scores show progress. In a contest, it plays this many against each scripted driver."""
    finalists: Annotated[int, Field(ge=1, le=1000)] = 16
    """At the end of the run, up to this many of the generations' champions play a final, whose winner is the run's
    champion. They are those with the best validation scores, and with `auto` also the best of the smaller ones. In a
    contest, they are both populations' champions from a sample of the generations, mostly late ones."""
    final_trials: Trials = 500
    """How many trials each finalist plays in the final. In a contest, each pair of finalists plays this many."""
    test_trials: Trials = 1000
    """How many new trials the run's champion plays to get the score stored in its file. They played no part in choosing
    it, so the score is a fair estimate of how good it is."""


class RobotRunOptions(RunOptions):
    champion: ChampionSettings = Field(default_factory=ChampionSettings)
    """How the run's champion is chosen and scored."""

    def cheapest(self) -> dict[str, Any]:
        return {"champion": self.champion.model_copy(update={"validation_trials": 1})}

    @property
    def opponent_count(self) -> int:
        """How many times each genome plays its `fitness.trials` in a generation."""
        return 1


class RobotProblem(Problem, Scenario):
    purpose = "drives a robot"
    has_trials = True
    run_options: ClassVar[type[RunOptions]] = RobotRunOptions

    @property
    def scenario(self) -> Scenario:
        return self

    def for_testing(self) -> Self:
        return cast(Self, Scenario.for_testing(self))

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.robot.input_names

    @property
    def output_names(self) -> tuple[str, ...]:
        return self.robot.output_names

    @classmethod
    def known_measures(cls) -> list[str]:
        return [*cls.measures, TERMS, *plugins.names("fitness", built_in=False)]

    @property
    def fitness_plugin(self) -> plugins.Plugin | None:
        """The plug-in that `fitness.measure` names, or None for a built-in measure."""
        return next(iter(plugins.of_users("fitness", self.fitness.measure)), None)

    @property
    def used_plugins(self) -> list[plugins.Plugin]:
        return self.own_plugins

    @property
    def own_plugins(self) -> list[plugins.Plugin]:
        """Those of the first side."""
        return [
            *super().used_plugins,
            *plugins.of_users("sensor", *(sensor.kind for sensor in self.robot.sensors)),
            *plugins.of_users("reward", *self._needed_measures),
            *plugins.of_users("fitness", self.fitness.measure),
            *plugins.of_users("driver", self.fitness.yardstick),
        ]

    @property
    def _needed_measures(self) -> Sequence[str]:
        if plugin := self.fitness_plugin:
            return plugin.options["uses"]
        return [measure] if (measure := self.fitness.measure) in _FIELDS else list(self.fitness.weights)

    @property
    def extra_measures(self) -> Measures:
        return self.measures_with(())

    def measures_with(self, more: Sequence[str]) -> Measures:
        """`extra_measures`, and whatever else gives `Results.own` these fields."""
        needed, fitness = [*self._needed_measures, *more], self.fitness
        rewards = tuple(name for name in needed if name not in plugins.names("reward", built_in=True))
        world = any(name in WORLD_MEASURES for name in needed)
        return Measures(fitness.goal, fitness.goal_radius, "area" in needed, rewards, world)

    @property
    def reference_drivers(self) -> list[str]:
        # With nobody to hunt, the hunter only forages. With nothing to eat, the forager stands still.
        scripts = list(SCRIPTS if self.default_opponent else SCRIPTS[: 2 if self.arena.food else 1])
        return scripts + [plugin.name for plugin in plugins.of_users("driver", self.fitness.yardstick)]

    def check_fitness(self) -> None:
        super().check_fitness()
        if goal := self.fitness.goal:
            for width, height in (layout.size for _, layout in self.arena.keyed_layouts()):
                if goal[0] > width or goal[1] > height:
                    place = f"({goal[0]:g}, {goal[1]:g})"
                    raise ValueError(f"fitness.goal: {place} is outside the arena of {width:g} × {height:g}")
        for name in self._needed_measures:
            if name not in term_names():
                raise plugins.missing("reward", name, term_names(), key="fitness.measure")
            if name in GOAL_MEASURES and not self.has_goal:
                key = "fitness.measure" if self.fitness_plugin else f"fitness.terms.{name}"
                raise ValueError(f"{key}: this needs a point; give one as fitness.goal, such as [6, 6], or a goal zone")

    @property
    def fitness_range(self) -> tuple[float, float]:
        if plugin := self.fitness_plugin:
            return plugin.options["range"]
        if self.fitness.measure == TERMS:
            return -math.inf, math.inf
        if self.fitness.measure == "lights":
            return 0.0, float(max(self.most_lights, 1))
        comes_back = math.isinf(self.most_lights)
        if self.fitness.measure == "survival":
            return 0.0, math.inf if comes_back or self._has_zone("charger") else 1.0
        return 0.0, math.inf if comes_back and self.fitness.measure in ("share", "wins") else 1.0

    @property
    def has_goal(self) -> bool:
        """Whether the measures of a goal can be taken in every bout."""
        return bool(self.fitness.goal) or self._has_zone("goal", everywhere=True)

    def _has_zone(self, kind: str, everywhere: bool = False) -> bool:
        """In any of its arenas, or in all."""
        layouts = (layout for _, layout in self.arena.keyed_layouts())
        return (all if everywhere else any)(kind in {zone.kind for zone in layout.zones} for layout in layouts)

    @property
    def network_defaults(self) -> dict[str, Any]:
        """A memory, and outputs that span just what the motors take."""
        lowest = min(self.robot_of(side).output_range[0] for side in (0, 1))
        return {"recurrent": True, "output_activation": "tanh" if lowest < 0 else "sigmoid"}

    def settings_for_noise(self, noise: float) -> dict[str, Any]:
        sensors = [each.model_dump(mode="json") | {"noise": max(noise, each.noise)} for each in self.robot.sensors]
        return {"robot": {"sensors": sensors}}

    def brain(self, genome: Genome | Genomes) -> Brain:
        return Brain(genome, self.robot.sensors)

    def scorer(self, workers: int | None = None, function: BoutFitness | None = None) -> BoutScorer:
        return BoutScorer(self, workers, function)

    def check_players(self, count: int) -> None:
        drivers: list[Driver] = ["manual" for _ in range(count)]
        try:
            Bout(self, drivers, 0)
        except ValueError as error:
            raise InputError(str(error)) from None

    def check_run_size(self, population: int, options: Any) -> None:
        if population * self.fitness.trials * options.opponent_count > MAX_BOUTS:
            raise ValueError(
                f"fitness.trials: a generation would have more than the limit of {MAX_BOUTS:,} bouts; "
                "use fewer trials or opponents, or a smaller population"
            )

    @model_validator(mode="after")
    def _can_be_saved(self) -> Self:
        """A run's `config.yaml` must stay small enough to be read again."""
        arenas = self.arena, *self.arena.variants, *self.arena.test_variants
        if (size := sum(len(each.map or "") for each in arenas)) > MAX_OUTLINE_BYTES:
            raise ValueError(
                f"arena.variants: the maps' outlines take {size / 1e6:.1f} MB, but the limit is "
                f"{MAX_OUTLINE_BYTES / 1e6:g} MB; use fewer or simpler pictures"
            )
        return self

    def key_that_changes_network(self, other: Problem) -> tuple[str, ...] | None:
        if self.input_names != other.input_names:
            return "robot", "sensors"
        return ("robot", "drive") if self.output_names != other.output_names else None

    def why_fitness_is_constant(self) -> str | None:
        measure, energy, arena = self.fitness.measure, self.rules.energy, self.arena
        if measure in _FIELDS:
            lack = self._lack_for(measure)
            return lack and f"fitness.measure: {measure} needs {lack}, or every robot would have the same fitness"
        lacks = {term: self._lack_for(term) for term in self.fitness.weights} if measure == TERMS else {}
        if lacks and all(lacks.values()):
            term, lack = next(iter(lacks.items()))
            return f"fitness.terms: {term} needs {lack}, or every robot would have the same fitness"
        only_counts_lights = measure == TERMS and self.fitness.weights.keys() <= {"lights", "share"}
        if self.has_own_fitness and not only_counts_lights:
            return None
        if measure == "survival" and not self._energy_follows_lights:
            return None
        if measure == "wins" and (self.rules.on_contact != "block" or self.aim in ("goal", "laps")):
            return None
        if not arena.food:
            other = "set fitness.measure to success, or " if self.aim else ""
            return f"arena.lights: with no lights, every robot would have the same fitness; {other}see fitness.terms"
        if measure == "survival" and not energy.per_light:
            return (
                "rules.energy.per_light: with lights that give no energy, and survival as fitness.measure, "
                "every robot would have the same fitness"
            )
        return None

    def _lack_for(self, measure: str) -> str | None:
        """What one of the measures of a world needs, if the task does not have it."""
        has_pucks = any(layout.pucks for layout in self.arena.layouts)
        laps = self._has_zone("checkpoint"), "checkpoints among arena.zones"
        pucks = has_pucks and self._has_zone("depot"), "pucks, and a depot among arena.zones"
        needs = {
            "success": (self.aim, "an aim, such as a goal zone or rules.success"),
            "lap_progress": laps,
            "checkpoints": laps,
            "delivered": pucks,
            "puck_progress": pucks,
        }
        has, what = needs.get(measure, (True, None))
        return None if has else what

    @property
    def _energy_follows_lights(self) -> bool:
        """Whether all the energy that a robot ever holds is its start, and `per_light` for each light that it eats."""
        energy, layouts = self.rules.energy, self.arena.layouts
        own_values = any(group.energy is not None for layout in layouts for group in layout.light_groups)
        by_zones = self._has_zone("charger") or self._has_zone("hazard")
        varies = energy.per_move or energy.least_start or energy.capacity
        return not (own_values or by_zones or varies or self.robot.count > 1)

    @property
    def _energy_of_all_lights(self) -> float:
        """Of those that are not poison. With several arenas, it is the most that any has."""
        per_light = self.rules.energy.per_light
        return max(
            sum((per_light if each.energy is None else each.energy) * each.total for each in groups if each.is_food)
            for groups in (layout.light_groups for layout in self.arena.layouts)
        )

    @property
    def has_own_fitness(self) -> bool:
        return self.fitness.measure not in self.measures

    @property
    def counts_lights(self) -> bool:
        return self.fitness.measure in ("survival", "lights", "share") and self.arena.food > 0

    @property
    def most_lights(self) -> float:
        layouts = [layout for _, layout in self.arena.keyed_layouts()]
        groups = (group for layout in layouts for group in layout.light_groups)
        if any(group.respawn and group.total and group.is_food for group in groups):
            return math.inf
        return max(layout.food for layout in layouts)

    def fitness_of(self, results: Results) -> Array:
        """Returns the fitness by `fitness.measure` of each bout, in the shape (genomes, bouts)."""
        if plugin := self.fitness_plugin:
            return plugin_fitness(plugin, results)
        return self.bout_fitness(results.own)

    def bout_fitness(self, outcomes: Array) -> Array:
        """Returns the fitness by `fitness.measure` of each bout in an array of outcomes, such as `Results.own`.

        A fitness plug-in needs whole `Results`, so with one this raises InputError. Use `fitness_of` then.
        """
        if plugin := self.fitness_plugin:
            raise InputError(f"{plugin} scores whole bouts, so it cannot score their outcomes alone")
        return self.fitness_formula()(outcomes)

    def fitness_formula(self, key: Callable[[str], Any] = str) -> Callable[[Any], Any]:
        """Returns `bout_fitness` as a function with the settings built in, which is quicker to call in every tick.

        It reads the field `name` of an outcome as `outcome[key(name)]`, so it can also take one outcome as a tuple.
        """
        if self.fitness.measure != TERMS:
            return self._formula_of(self.fitness.measure, key)
        terms = [
            (weight, self._formula_of(name, key) if name in MEASURES_AS_TERMS else itemgetter(key(name)))
            for name, weight in self.fitness.weights.items()
        ]

        def weighted_sum(outcome: Any) -> Any:
            total = 0.0
            for weight, term in terms:
                total = total + weight * term(outcome)
            return total

        return weighted_sum

    def _formula_of(self, measure: str, key: Callable[[str], Any]) -> Callable[[Any], Any]:
        if measure in _FIELDS:
            return itemgetter(key(measure))
        eaten, ticks, left, result = map(key, ("lights", "ticks", "energy", "result"))
        lights = 1 if measure == "lights" else max(self.arena.food, 1)
        if measure == "survival":
            # Ticks lived plus those that the energy left would pay for. Where only lights change the energy, that
            # is all the energy ever held, and counting it so gives equal robots exactly equal scores.
            energy, most = self.rules.energy, self.rules.energy.start + self._energy_of_all_lights
            if self._energy_follows_lights:
                return lambda outcome: (energy.start + energy.per_light * outcome[eaten]) / most
            return lambda outcome: (outcome[ticks] * energy.per_tick + outcome[left]) / most
        if measure == "wins":
            bonus = self.fitness.light_bonus
            points = (1 - bonus) * np.array([0.0, self.fitness.draw, 1.0])
            return lambda outcome: points[outcome[result] + 1] + bonus * (outcome[eaten] / lights)
        return lambda outcome: outcome[eaten] / lights


class RobotEvaluator(Evaluator):
    def __init__(self, problem: RobotProblem, run: RunContext) -> None:
        self.bouts = problem.scorer(run.workers, run.function)
        if run.measures:
            self.bouts.take_measures(problem.measures_with(run.measures))
        super().__init__(self.bouts, run)
        self.problem = problem
        self.settings: ChampionSettings = run.options.champion

    @property
    def test_trials(self) -> int:
        return self.settings.test_trials

    @property
    def validation_trials(self) -> Array:
        return trial_seeds(self.settings.validation_trials, self.run.seed, "validation")

    def best_or_average(
        self, generation: Generation, trials: Array, opponents: Sequence[Driver] = ()
    ) -> tuple[Genome, ScoredBouts]:
        """The best genome, or its averaged copy if that does better on these trials, with its bouts."""
        candidates = self.candidates_of(generation)
        bouts = self.bouts.play(self.problem.brain(Genomes.of(candidates)), trials, opponents)
        winner = int(bouts.fitness.mean(axis=1).argmax())
        return candidates[winner], ScoredBouts(*(array[winner : winner + 1] for array in bouts))
