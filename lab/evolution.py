"""Evolution on a task, a generation at a time. `run.py` adds the folder, the clock and the signals."""

import math
from dataclasses import asdict, dataclass

from ..neat import Generation, Genomes, Population
from ..neat.compiling import Array
from ..neat.genes import Pool
from ..neat.streams import derive_seed
from .champion import Champion
from .config import Config
from .contest import ContestJudge
from .evaluation import run_champion
from .judges import Judge, Rivals, SoloJudge, XorJudge
from .loading import as_of
from .scoring import BoutFitness
from .store import Row, Store, damage_reported

_JUDGES: dict[str, type[Judge]] = {"xor": XorJudge, "solo": SoloJudge, "contest": ContestJudge}


@dataclass
class Totals:
    generations: int = 0
    evaluations: int = 0
    """Genomes scored, and gradients taken."""
    ticks: int = 0
    """Simulated ticks, summed over all bouts."""
    seconds: float = 0.0
    merit: float | None = None
    """Of the last generation's champion; in a contest, the higher of the two."""
    lowest: float | None = None
    """Like `highest`, an extreme of what a user's fitness function has given to a training bout."""
    highest: float | None = None
    function_since: int = 1
    """The first generation that the user's present fitness function scored."""


class Evolution:
    """Goes on from the store's checkpoint, if it has one."""

    def __init__(self, store: Store, workers: int | None = None, fitness: BoutFitness | None = None) -> None:
        config = store.config
        self.store, self._workers, self._fitness = store, workers, fitness
        self.whole = True
        """False while a generation is half recorded, when a checkpoint would be wrong."""
        self._function_is_new = False
        self._solved: bool | None = None
        self._crowned: tuple[Champion, int] | None = None
        self.populations = [
            Population(
                len(config.input_names),
                len(config.output_names),
                config,
                seed=derive_seed(config.seed or 0, "population", index),
                ancestor=config.ancestor.built if config.ancestor else None,
            )
            for index in range(2 if config.problem == "contest" else 1)
        ]
        self._leaders = [Genomes.of(each.ask()[: config.opponents.species_champions]) for each in self.populations]
        with damage_reported(store.path):
            self.totals = Totals(**store.fact("totals") or {})
            for index, state in enumerate(store.checkpoint()):
                population = self.populations[index]
                population.settings = as_of(config, self.totals.generations)
                population.restore(state)
                leaders = Pool(*(state[f"leader_{name}"] for name in Pool._fields))
                self._leaders[index] = Genomes(population.shape, leaders)
            if self.totals.generations != store.last_generation() or any(
                population.generation != self.totals.generations for population in self.populations
            ):
                raise ValueError("its checkpoint does not match its history")
        self.adopt_settings()

    def adopt_settings(self) -> None:
        """Take up the store's settings for the next generation."""
        self.config = as_of(self.store.config, self.totals.generations + 1)
        self._judge = self._judge_of(self.totals.generations + 1)
        for population in self.populations:
            population.settings, population.fitness_range = self.config, self.config.fitness_range

    def _judge_of(self, generation: int) -> Judge:
        config = as_of(self.store.config, generation)
        return _JUDGES[config.problem](config, self.store, self._workers, self._fitness)

    def notice_new_function(self) -> None:
        """If the user's fitness function no longer gives the stored merit, it is compared only with itself from now."""
        last = self.totals.generations
        self._function_is_new = bool(self._fitness and last) and not self._judge_of(last).repeats_merit(last)

    @property
    def end(self) -> str | None:
        """Why no more generations are due: `solved` or `generations`."""
        if self.config.stop_when_solved and self.solved and self._keeps_its_target():
            return "solved"
        return "generations" if self.totals.generations >= self.config.generations else None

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
        judge = self._judge_of(last)
        entries = [self.store.best_of(last, population) for population in range(len(self.populations))]
        promising = any(run_champion(entry, judge.config, judge.scorer).solved for entry in entries)
        self.totals.ticks += judge.scorer.simulator.ticks
        return promising and self.crown()[0].solved

    def step(self) -> list[Row]:
        """Score and breed one generation, and return its history: a row for each population."""
        number, simulator = self.totals.generations + 1, self._judge.scorer.simulator
        measured, ticks_before = self.config.pruning.choose == "saliency", simulator.ticks
        scores = []
        for index, population in enumerate(self.populations):
            genomes, other = population.ask(), len(self.populations) - 1 - index
            activity, rivals = genomes.new_activity() if measured else None, Rivals(other, self._leaders[other])
            scores.append((self._judge.score(number, genomes, rivals, activity), activity, rivals))

        self.whole = False
        rows = []
        self.totals.merit = None
        if self._function_is_new:
            self.totals.function_since, self.totals.lowest, self.totals.highest = number, None, None
            self._function_is_new = False
        for index, (bouts, activity, rivals) in enumerate(scores):
            population, fitness = self.populations[index], bouts.sum(axis=1) / bouts.shape[1]
            if self._fitness:
                population.fitness_range = self._range_with(bouts)
            rows.append(self._record(index, population.tell(fitness, activity, self._judge.polisher(fitness)), rivals))
        self.totals.generations = number
        self.totals.ticks += simulator.ticks - ticks_before + (self._crowned[1] if self._crowned else 0)
        self._solved = self._crowned = None
        self.whole = True
        if any(change.generation == number + 1 for change in self.config.changes):
            self.adopt_settings()
        return rows

    def _range_with(self, bouts: Array) -> tuple[float, float]:
        """A user's function has no known range, so `pruning.scale_rates` goes by all that it has given so far."""
        totals = self.totals
        seen = [float(each) for each in (totals.lowest, totals.highest, bouts.min(), bouts.max()) if each is not None]
        low, high = totals.lowest, totals.highest = min(seen), max(seen)
        return (low, high) if low < high else (low, math.inf)

    def _record(self, population: int, generation: Generation, rivals: Rivals) -> Row:
        genomes, leader, size = generation.genomes, generation.leaders[0], len(generation.fitness)
        merit, champion, columns = self._judge.assess(generation, rivals)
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
        self.store.add(row, generation.species, champion, merit)
        self.totals.evaluations += generation.evaluations
        self.totals.merit = merit if self.totals.merit is None else max(merit, self.totals.merit)
        if len(self.populations) == 2:
            self._leaders[population] = Genomes.of([genomes[each] for each in generation.leaders])
        return row

    def checkpoint(self) -> None:
        self.store.set_fact("totals", asdict(self.totals))
        self.store.set_checkpoint(
            [
                population.state() | {f"leader_{name}": array for name, array in leaders.pool._asdict().items()}
                for population, leaders in zip(self.populations, self._leaders, strict=True)
            ]
        )
        self.store.commit()

    def crown(self) -> tuple[Champion, int]:
        """The champion so far, which depends on the store alone, and the ticks that finding it took."""
        if self._crowned is None:
            judge = self._judge_of(self.totals.generations)
            entry = judge.choose_champion(self._comparable_since(judge.config))
            self._crowned = run_champion(entry, judge.config, judge.scorer), judge.scorer.simulator.ticks
        return self._crowned

    def _comparable_since(self, config: Config) -> int:
        """Merits from before a change of the task or the fitness function say nothing about the task as it is now."""
        last, since = self.totals.generations, min(self.totals.function_since, self.totals.generations)
        for at in (change.generation for change in config.changes if since < change.generation <= last):
            if not as_of(self.store.config, at - 1).task.scores_like(config.task, config.custom_fitness):
                since = at
        return since
