"""Evolution on a task, a generation at a time. `run.py` adds the folder, the clock and the signals."""

import copy
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...neat import Generation, Genomes, PluginError, Population
from ...neat.archive.grid import MapTooLarge
from ...neat.genetics.arrays import Pool
from ...neat.jit.compile import Array
from ...neat.jit.random import derive_seed
from ...neat.loop import GenerationLoop
from ...neat.tuning.freeze import Polisher
from ..behaviours import behaviour_names, behaviour_ranges, behaviours_in
from ..champions.file import Champion
from ..champions.score import champion_with_rival, run_champion
from ..config.load import as_of
from ..config.model import Config
from ..errors import InputError
from ..io.sqlite import damage_reported
from ..plugins.changes import changed_since, digests_of
from ..problems.evaluator import Evaluator, Rivals
from ..problems.fitness_function import BoutFitness
from .store import Row, Store


class ChosenChampion(NamedTuple):
    champion: Champion
    ticks: int
    """How many ticks were simulated to choose it and to score it."""


class Evolution(GenerationLoop[Row]):
    """Evolves a store's config, from its checkpoint if it has one, and adds each generation to the store."""

    def __init__(self, store: Store, workers: int | None = None, fitness: BoutFitness | None = None) -> None:
        config = store.config
        super().__init__(
            [
                Population(
                    *config.shape_of(index)[:2],
                    config,
                    seed=derive_seed(config.seed or 0, "population", index),
                    ancestor=ancestor.built if ancestor else None,
                    coevolving=len(config.ancestors) == 2,
                )
                for index, ancestor in enumerate(config.ancestors)
            ]
        )
        self.store, self._workers, self._fitness = store, workers, fitness
        self.can_checkpoint = True
        """False while a generation is half recorded, when a checkpoint would be wrong."""
        self._function_is_new = False
        # These two take many bouts to find, so each is kept until the next generation.
        self._solved: bool | None = None
        self._chosen: ChosenChampion | None = None
        self._leaders = [each.ask() for each in self.populations] if len(self.populations) == 2 else []
        """In a contest, the genomes of each population that the other one meets."""
        self._rivals: list[Rivals | None] = []
        """For each population, the other population as it was when this generation began."""
        self._trial_fitness: dict[int, Array] = {}
        self._behaviours: dict[int, dict[str, Array]] = {}
        self.totals = store.totals()
        self._columns = list(next(store.history(max(self.totals.generations - 1, 0)), ()))
        with damage_reported(store.path):
            self._restore(store.checkpoint())
        self.adopt_settings()

    def _restore(self, states: list[dict[str, Array]]) -> None:
        done = self.totals.generations
        for index, state in enumerate(states):
            population = self.populations[index]
            population.settings = self._config_of(done)
            population.restore(state)
            if self._leaders:
                self._leaders[index] = Genomes(
                    population.shape, Pool(*(state[f"leader_{name}"] for name in Pool._fields))
                )
        if done != self.store.last_generation() or any(each.generation != done for each in self.populations):
            raise ValueError("its checkpoint does not match its history")

    def adopt_settings(self) -> None:
        """Take up the store's settings for the next generation."""
        self.config = self._config_of(self.totals.generations + 1)
        self._evaluator = self._evaluator_of(self.totals.generations + 1)
        self._digests = digests_of(self.config.used_plugins)
        tasks = [self.config.task.task_of(index) for index in range(len(self.populations))]
        self._knows_range = all(task.has_known_range for task in tasks) and not self._fitness
        for population, task in zip(self.populations, tasks, strict=True):
            population.settings, population.fitness_range = self.config, task.fitness_range
            population.behaviour_ranges = behaviour_ranges(task)

    def _config_of(self, generation: int) -> Config:
        return as_of(self.store.config, generation)

    def _settings_change_in(self, generation: int) -> bool:
        return any(change.generation == generation for change in self.config.changes)

    def _scores_change_in(self, generation: int) -> bool:
        if not self._settings_change_in(generation):
            return False
        before, after = (self._config_of(each).task for each in (generation - 1, generation))
        return not before.scores_like(after, self.config.custom_fitness)

    def _evaluator_of(self, generation: int) -> Evaluator:
        return self._config_of(generation).evaluator(self.store, self._workers, self._fitness)

    def notice_new_function(self) -> None:
        """If the user's code now gives other scores, the stored ones are not compared with new ones."""
        last, may_differ = self.totals.generations, self._fitness or changed_since(self.totals.plugins)
        self._function_is_new = bool(may_differ and last) and not self._evaluator_of(last).repeats_validation(last)

    @property
    def stop_reason(self) -> str | None:
        """Why no more generations are due: `solved` or `generations`."""
        if self.config.stop_when_solved and self.solved and self._keeps_its_target():
            return "solved"
        return "generations" if self.totals.generations >= self.config.generations else None

    @property
    def finished(self) -> bool:
        return self.stop_reason is not None

    def _keeps_its_target(self) -> bool:
        """Whether the next generation would have the task and the target of the last."""
        last, coming = self._config_of(self.totals.generations).task, self.config.task
        goals = [(task.fitness.target, task.fitness.yardstick) for task in (last, coming)]
        return goals[0] == goals[1] and last.scores_like(coming, self.config.custom_fitness)

    @property
    def solved(self) -> bool:
        """Whether the last generation's champion reaches the target, and the run's champion does too."""
        if self._solved is None:
            self._solved = self._reaches_target()
        return self._solved

    def _reaches_target(self) -> bool:
        """Checks the last validation score, then that genome's test score, then the final. Each costs far more."""
        last, score = self.totals.generations, self.totals.validation_score
        # `self.config` is for the coming generation. Working out another is too slow to do in every generation.
        config = self._config_of(last) if self._settings_change_in(last + 1) else self.config
        if config.fitness.target is None or score is None or score < config.fitness.target:
            return False
        evaluator = self._evaluator_of(last)
        entries = [self.store.best_of(last, population) for population in self._with_the_target]
        passes_test = any(run_champion(entry, config, evaluator).solved for entry in entries)
        self.totals.ticks += evaluator.ticks
        return passes_test and self.choose_champion().champion.solved

    @property
    def _with_the_target(self) -> range:
        """The populations that `fitness.target` is for. Of unequal sides, that is only the first."""
        return range(len(self.populations) // len(self._evaluator.sides))

    def step(self) -> list[Row]:
        """Score and breed one generation, and return its history: a row for each population."""
        evaluator, ticks_before = self._evaluator, self._evaluator.ticks
        self._rivals = [Rivals(other, self._leaders[other]) for other in (1, 0)] if self._leaders else [None]
        rows = self._step_or_undo() if self._digests else super().step()
        self.totals.generations += 1
        self.totals.ticks += evaluator.ticks - ticks_before
        if self._chosen:
            # A final that did not end the run was work too.
            self.totals.ticks += self._chosen.ticks
        self._solved = self._chosen = None
        self.can_checkpoint = True
        if self._settings_change_in(self.totals.generations + 1):
            self.adopt_settings()
        return rows

    def _step_or_undo(self) -> list[Row]:
        """A plug-in can fail halfway through a generation. All earlier generations must still be saved then."""
        totals, function_is_new, states = self.totals.model_copy(), self._function_is_new, copy.deepcopy(self._states())
        try:
            rows = super().step()
        except PluginError:
            self.store.discard_after(totals.generations)
            self.totals, self._function_is_new = totals, function_is_new
            self._restore(states)
            self.adopt_settings()
            self.can_checkpoint = True
            raise
        self.totals.plugins = self.totals.plugins | self._digests
        return rows

    def score(self, population: int, genomes: Genomes, activity: Array | None) -> Array:
        evaluator = self._evaluator.of_population(population)
        trials = evaluator.score(self.totals.generations + 1, genomes, self._rivals[population], activity)
        self._trial_fitness[population] = trials
        if (names := behaviour_names(self.config)) and (results := evaluator.scorer.last_results):
            self._behaviours[population] = behaviours_in(results, names)
        return trials.sum(axis=1) / trials.shape[1]

    def behaviours(self, population: int) -> dict[str, Array] | None:
        return self._behaviours.get(population)

    def polisher(self, fitness: ArrayLike) -> Polisher | None:
        return self._evaluator.polisher(np.asarray(fitness))

    def breed(self, population: int, fitness: ArrayLike, activity: Array | None) -> Row:
        totals = self.totals
        if population == 0:
            self.can_checkpoint, totals.validation_score = False, None
        if population == 0 and (self._function_is_new or self._scores_change_in(totals.generations + 1)):
            for each in self.populations:
                each.clear_archive()
        if self._function_is_new:
            totals.function_since, totals.lowest, totals.highest = totals.generations + 1, None, None
            self._function_is_new = False
        if not self._knows_range:
            self.populations[population].fitness_range = self._range_with(self._trial_fitness[population])
        try:
            return super().breed(population, fitness, activity)
        except MapTooLarge as error:
            raise InputError(str(error)) from None

    def _range_with(self, bouts: Array) -> tuple[float, float]:
        """Where fitness has no known range, `pruning.scale_rates` goes by all that it has given so far."""
        totals = self.totals
        seen = [float(each) for each in (totals.lowest, totals.highest, bouts.min(), bouts.max()) if each is not None]
        low, high = min(seen), max(seen)
        totals.lowest, totals.highest = low, high
        return (low, high) if low < high else (low, math.inf)

    def record(self, population: int, generation: Generation) -> Row:
        genomes, size = generation.genomes, len(generation.fitness)
        evaluator = self._evaluator.of_population(population)
        champion, score, columns = evaluator.validate(generation, self._rivals[population])
        row = {
            "generation": generation.number,
            "population": population,
            "size": size,
            "species": len(generation.species),
            "best_fitness": generation.best_fitness,
            "mean_fitness": float(generation.fitness.sum()) / size,
            "mean_hidden": int(genomes.hidden_counts.sum()) / size,
            "mean_links": int(genomes.link_counts.sum()) / size,
            "best_hidden": champion.hidden_count,
            "best_links": champion.link_count,
            "pruning_share": generation.pruning_share,
        } | columns
        if archive := generation.archive:
            row |= {"elites": len(archive.fitness), "coverage": archive.coverage}
        # A change of arena can give the task an aim or take it away, but the history's columns must stay the same.
        self._columns = self._columns or list(row)
        row = {name: row.get(name, 0.0) for name in self._columns}
        self.store.add(row, generation.species, champion, score)
        self.totals.evaluations += generation.evaluations
        best = self.totals.validation_score
        if population in self._with_the_target and (best is None or score > best):
            self.totals.validation_score = score
        if self._leaders:
            self._leaders[population] = Genomes.of([genomes[each] for each in generation.leaders])
        return row

    def checkpoint(self) -> None:
        self.store.set_totals(self.totals)
        self.store.set_checkpoint(self._states())
        self.store.commit()

    def _states(self) -> list[dict[str, Array]]:
        states = [population.state() for population in self.populations]
        for state, leaders in zip(states, self._leaders, strict=False):
            state |= {f"leader_{name}": array for name, array in leaders.pool._asdict().items()}
        return states

    def choose_champion(self) -> ChosenChampion:
        """The champion so far, which depends on the store alone, and the ticks that finding it took."""
        if self._chosen is None:
            last = self.totals.generations
            config, evaluator = self._config_of(last), self._evaluator_of(last)
            sides = [side.choose_champion(self._comparable_since(config)) for side in evaluator.sides]
            self._chosen = ChosenChampion(champion_with_rival(sides, config, evaluator), evaluator.ticks)
        return self._chosen

    def _comparable_since(self, config: Config) -> int:
        """The first generation that was scored on the present task and by the present fitness function."""
        last = self.totals.generations
        since = min(self.totals.function_since, last)
        for change in config.changes:
            if since < change.generation <= last:
                task_before = self._config_of(change.generation - 1).task
                if not task_before.scores_like(config.task, config.custom_fitness):
                    since = change.generation
        return since
