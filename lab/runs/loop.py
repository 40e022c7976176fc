"""Evolution on a task, a generation at a time. `run.py` adds the folder, the clock and the signals."""

import math
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...neat import Generation, Genomes, Population
from ...neat.genetics.arrays import Pool
from ...neat.jit.compile import Array
from ...neat.jit.random import derive_seed
from ...neat.loop import GenerationLoop
from ...neat.tuning.freeze import Polisher
from ..champions.file import Champion
from ..champions.score import run_champion
from ..config.load import as_of
from ..config.model import Config
from ..problems.evaluator import Evaluator, Rivals
from ..problems.fitness_function import BoutFitness
from .store import Row, Store, damage_reported


@dataclass
class Totals:
    generations: int = 0
    evaluations: int = 0
    """Genomes scored, and gradients taken."""
    ticks: int = 0
    """Simulated ticks, summed over all bouts."""
    seconds: float = 0.0
    merit: float | None = None
    """The validation score of the last generation's champion; in a contest, the higher of the two."""
    lowest: float | None = None
    """Like `highest`, an extreme of what a user's fitness function has given to a training bout."""
    highest: float | None = None
    function_since: int = 1
    """The first generation that the user's present fitness function scored."""


class Evolution(GenerationLoop[Row]):
    """Evolves a store's config, from its checkpoint if it has one, and adds each generation to the store."""

    def __init__(self, store: Store, workers: int | None = None, fitness: BoutFitness | None = None) -> None:
        config, (inputs, outputs, _) = store.config, store.config.shape
        ancestor = config.ancestor.built if config.ancestor else None
        seeds = [derive_seed(config.seed or 0, "population", index) for index in range(config.task.populations)]
        super().__init__([Population(inputs, outputs, config, seed=seed, ancestor=ancestor) for seed in seeds])
        self.store, self._workers, self._fitness = store, workers, fitness
        self.whole = True
        """False while a generation is half recorded, when a checkpoint would be wrong."""
        self._function_is_new = False
        self._solved: bool | None = None
        self._chosen: tuple[Champion, int] | None = None
        self._leaders = [each.ask() for each in self.populations] if len(seeds) == 2 else []
        """In a contest, the genomes of each population that the other one meets."""
        self._rivals: list[Rivals | None] = []
        self._trial_fitness: dict[int, Array] = {}
        with damage_reported(store.path):
            self.totals = Totals(**store.fact("totals") or {})
            self._restore(store.checkpoint())
        self.adopt_settings()

    def _restore(self, states: list[dict[str, Array]]) -> None:
        done = self.totals.generations
        for index, state in enumerate(states):
            population = self.populations[index]
            population.settings = as_of(self.store.config, done)
            population.restore(state)
            if self._leaders:
                self._leaders[index] = Genomes(
                    population.shape, Pool(*(state[f"leader_{name}"] for name in Pool._fields))
                )
        if done != self.store.last_generation() or any(each.generation != done for each in self.populations):
            raise ValueError("its checkpoint does not match its history")

    def adopt_settings(self) -> None:
        """Take up the store's settings for the next generation."""
        self.config = as_of(self.store.config, self.totals.generations + 1)
        self._evaluator = self._evaluator_of(self.totals.generations + 1)
        for population in self.populations:
            population.settings, population.fitness_range = self.config, self.config.task.fitness_range

    def _evaluator_of(self, generation: int) -> Evaluator:
        return as_of(self.store.config, generation).evaluator(self.store, self._workers, self._fitness)

    def notice_new_function(self) -> None:
        """If the user's fitness function now gives other scores, the stored ones are not compared with new ones."""
        last = self.totals.generations
        self._function_is_new = bool(self._fitness and last) and not self._evaluator_of(last).repeats_validation(last)

    @property
    def end(self) -> str | None:
        """Why no more generations are due: `solved` or `generations`."""
        if self.config.stop_when_solved and self.solved and self._keeps_its_target():
            return "solved"
        return "generations" if self.totals.generations >= self.config.generations else None

    @property
    def finished(self) -> bool:
        return self.end is not None

    def _keeps_its_target(self) -> bool:
        """Whether the next generation would have the task and the target of the last."""
        last, coming = as_of(self.store.config, self.totals.generations).task, self.config.task
        goals = [(task.fitness.target, task.fitness.yardstick) for task in (last, coming)]
        return goals[0] == goals[1] and last.scores_like(coming, self.config.custom_fitness)

    @property
    def solved(self) -> bool:
        """Whether the last generation's champion reaches the target, and the run's champion does too."""
        if self._solved is None:
            self._solved = self._reaches_target()
        return self._solved

    def _reaches_target(self) -> bool:
        """Each of the three checks costs far more than the one before it."""
        last, merit = self.totals.generations, self.totals.merit
        changed = any(change.generation == last + 1 for change in self.config.changes)
        target = (as_of(self.store.config, last) if changed else self.config).fitness.target
        if target is None or merit is None or merit < target:
            return False
        evaluator = self._evaluator_of(last)
        entries = [self.store.best_of(last, population) for population in range(len(self.populations))]
        promising = any(run_champion(entry, as_of(self.store.config, last), evaluator).solved for entry in entries)
        self.totals.ticks += evaluator.scorer.ticks
        return promising and self.choose_champion()[0].solved

    def step(self) -> list[Row]:
        """Score and breed one generation, and return its history: a row for each population."""
        scorer, ticks_before = self._evaluator.scorer, self._evaluator.scorer.ticks
        self._rivals = [Rivals(other, self._leaders[other]) for other in (1, 0)] if self._leaders else [None]
        rows = super().step()
        self.totals.generations += 1
        self.totals.ticks += scorer.ticks - ticks_before + (self._chosen[1] if self._chosen else 0)
        self._solved = self._chosen = None
        self.whole = True
        if any(change.generation == self.totals.generations + 1 for change in self.config.changes):
            self.adopt_settings()
        return rows

    def score(self, population: int, genomes: Genomes, activity: Array | None) -> Array:
        trials = self._evaluator.score(self.totals.generations + 1, genomes, self._rivals[population], activity)
        self._trial_fitness[population] = trials
        return trials.sum(axis=1) / trials.shape[1]

    def polisher(self, fitness: ArrayLike) -> Polisher | None:
        return self._evaluator.polisher(np.asarray(fitness))

    def breed(self, population: int, fitness: ArrayLike, activity: Array | None) -> Row:
        totals = self.totals
        if population == 0:
            self.whole, totals.merit = False, None
        if self._function_is_new:
            totals.function_since, totals.lowest, totals.highest = totals.generations + 1, None, None
            self._function_is_new = False
        if self._fitness:
            self.populations[population].fitness_range = self._range_with(self._trial_fitness[population])
        return super().breed(population, fitness, activity)

    def _range_with(self, bouts: Array) -> tuple[float, float]:
        """A user's function has no known range, so `pruning.scale_rates` goes by all that it has given so far."""
        totals = self.totals
        seen = [float(each) for each in (totals.lowest, totals.highest, bouts.min(), bouts.max()) if each is not None]
        low, high = totals.lowest, totals.highest = min(seen), max(seen)
        return (low, high) if low < high else (low, math.inf)

    def record(self, population: int, generation: Generation) -> Row:
        genomes, leader, size = generation.genomes, generation.leaders[0], len(generation.fitness)
        champion, score, columns = self._evaluator.validate(generation, self._rivals[population])
        row = {
            "generation": generation.number,
            "population": population,
            "size": size,
            "species": len(generation.species),
            "best_fitness": generation.best_fitness,
            "mean_fitness": float(generation.fitness.sum()) / size,
            "mean_hidden": int(genomes.hidden_counts.sum()) / size,
            "mean_links": int(genomes.link_counts.sum()) / size,
            "best_hidden": int(genomes.hidden_counts[leader]),
            "best_links": int(genomes.link_counts[leader]),
            "pruning_share": generation.pruning_share,
        } | columns
        self.store.add(row, generation.species, champion, score)
        self.totals.evaluations += generation.evaluations
        self.totals.merit = score if self.totals.merit is None else max(score, self.totals.merit)
        if self._leaders:
            self._leaders[population] = Genomes.of([genomes[each] for each in generation.leaders])
        return row

    def checkpoint(self) -> None:
        self.store.set_fact("totals", asdict(self.totals))
        states = [population.state() for population in self.populations]
        for state, leaders in zip(states, self._leaders, strict=False):
            state |= {f"leader_{name}": array for name, array in leaders.pool._asdict().items()}
        self.store.set_checkpoint(states)
        self.store.commit()

    def choose_champion(self) -> tuple[Champion, int]:
        """The champion so far, which depends on the store alone, and the ticks that finding it took."""
        if self._chosen is None:
            config, evaluator = (
                as_of(self.store.config, self.totals.generations),
                self._evaluator_of(self.totals.generations),
            )
            stored = evaluator.choose_champion(self._comparable_since(config))
            self._chosen = run_champion(stored, config, evaluator), evaluator.scorer.ticks
        return self._chosen

    def _comparable_since(self, config: Config) -> int:
        """Scores from before a change of the task or the fitness function say nothing about the task as it is now."""
        last, since = self.totals.generations, min(self.totals.function_since, self.totals.generations)
        for at in (change.generation for change in config.changes if since < change.generation <= last):
            if not as_of(self.store.config, at - 1).task.scores_like(config.task, config.custom_fitness):
                since = at
        return since
