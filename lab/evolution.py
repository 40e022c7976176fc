"""Evolution on a task, a generation at a time. `run.py` adds the folder, the clock and the signals."""

from dataclasses import asdict, dataclass

from ..neat import Generation, Genomes, Population
from ..neat.genes import Pool
from ..neat.streams import derive_seed
from .champion import Champion, Origin
from .contest import ContestJudge
from .evaluation import crowned
from .judges import BoutFitness, Judge, Rivals, SoloJudge, XorJudge
from .loading import as_of
from .store import Row, Store, damage_reported

_JUDGES: dict[str, type[Judge]] = {"xor": XorJudge, "solo": SoloJudge, "contest": ContestJudge}


@dataclass
class Totals:
    generations: int = 0
    evaluations: int = 0
    """Genomes scored, and gradients taken."""
    ticks: int = 0
    """pymunk steps taken."""
    seconds: float = 0.0
    merit: float | None = None
    """Of the last generation's best genome."""


class Evolution:
    """Goes on from the store's checkpoint, if it has one."""

    def __init__(self, store: Store, workers: int | None = None, fitness: BoutFitness | None = None) -> None:
        config = store.config
        self.store, self._workers, self._fitness = store, workers, fitness
        self.whole = True
        """False while a generation is half recorded, when a checkpoint would be wrong."""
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
                self._leaders[index] = Genomes(population.shape, leaders).checked()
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

    @property
    def end(self) -> str | None:
        """Why no more generations are due: `solved` or `generations`."""
        target, merit = self.config.fitness.target, self.totals.merit
        if self.config.stop_when_solved and target is not None and merit is not None and merit >= target:
            return "solved"
        return "generations" if self.totals.generations >= self.config.generations else None

    def step(self) -> list[Row]:
        """Score and breed one generation, and return its history: a row for each population."""
        number, steps_before = self.totals.generations + 1, self._judge.simulator.ticks
        measured = self.config.pruning.choose == "saliency"
        scores = []
        for index, population in enumerate(self.populations):
            genomes, other = population.ask(), len(self.populations) - 1 - index
            activity = genomes.new_activity() if measured else None
            scores.append((self._judge.score(number, genomes, Rivals(other, self._leaders[other]), activity), activity))

        self.whole = False
        rows = []
        for index, (fitness, activity) in enumerate(scores):
            generation = self.populations[index].tell(fitness, activity, self._judge.polisher(fitness))
            rows.append(self._record(index, generation))
        self.totals.generations = number
        self.totals.ticks += self._judge.simulator.ticks - steps_before
        self.whole = True
        if any(change.generation == number + 1 for change in self.config.changes):
            self.adopt_settings()
        return rows

    def _record(self, population: int, generation: Generation) -> Row:
        genomes, leader, size = generation.genomes, generation.leaders[0], len(generation.fitness)
        merit, champion, columns = self._judge.assess(generation)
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
        self.totals.merit = merit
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
        """The champion so far, which depends on the store alone, and the pymunk steps that finding it took."""
        last = self.totals.generations
        judge = self._judge_of(last)
        # Merits from before a change of the task say nothing about the task as it is now.
        changes = [change.generation for change in judge.config.changes if change.generation <= last]
        task = judge.config.task
        since = max([1, *(at for at in changes if not as_of(self.store.config, at - 1).task.scores_like(task))])
        entry = judge.choose_champion(since)
        origin = Origin(
            preset=self.config.preset,
            seed=self.config.seed,
            generation=entry.generation,
            population=entry.population,
        )
        champion = crowned(entry.genome, task, origin, judge.seed, judge.config.champion.test_trials, judge.simulator)
        return champion, judge.simulator.ticks
