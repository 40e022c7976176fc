"""Reading a run for the viewer, also while another process is writing it."""

import weakref
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...lab import Config, Matchup, Problem, RunReader, Tournament, matchup, read_tournament
from ...lab.analysis.matchups import Player
from ...lab.champions.score import run_champion
from ...lab.config.load import as_of
from ...lab.problems.evaluator import StoredChampion
from ...lab.runs.lookup import ChampionLike
from ...neat import Archive, Genome, Genomes
from .bout_spec import BoutSpec
from .history import History

GHOSTS = 100
"""At most this many genomes of a population are shown as ghosts."""
_SAMPLES_KEPT = 1000


@dataclass(frozen=True)
class MatchOptions:
    """The task, opponent and seed that the user asked for. None means the champion's own."""

    task: str | None = None
    vs: ChampionLike | None = None
    seed: int | None = None

    def match(self, player: ChampionLike) -> Matchup:
        """Unless the user names an opponent, a champion of one side meets the other side's."""
        match = matchup(player, self.task, self.vs, seed=self.seed)
        rival = match.player.champion.rival if match.player.champion else None
        if rival and self.vs is None and match.task.side_names:
            return replace(match, opponent=Player(match.task.side_names[1], rival))
        return match


NO_OPTIONS = MatchOptions()


class RunMonitor:
    """A run's history and champions, as of the last call of `refresh`.

    One thread may call `refresh` while another asks for a `BoutSpec`.
    """

    config: Config
    """The settings for the next generation."""

    def __init__(self, folder: Path, options: MatchOptions = NO_OPTIONS) -> None:
        self.folder, self._options = folder.absolute(), options
        self.history = History()
        self.tournament: Tournament | None = read_tournament(folder)
        self.archive: Archive | None = None
        """What novelty search or MAP-Elites has found. In a contest, it is the first population's."""
        self._samples: dict[int, Genomes] = {}
        self.has_champion = False
        """Whether the run has stopped and chosen its champion from all its generations."""
        self.solved = False
        """Whether that champion reaches the task's target fitness."""
        self._revision: int | None = None
        self.refresh()

    def refresh(self) -> None:
        """Read what has been added to the run since the last call."""
        if self._revision is not None and self._revision == self._reader.store.revision:
            return
        # A reader keeps the settings that it was opened with. The newest is kept, since opening one is slow.
        reader = RunReader(self.folder)
        weakref.finalize(reader, reader.store.close)
        revision, has_champion = reader.store.revision, reader.has_champion_file
        history = self.history.extended(reader.store)
        # A run stores only its newest population, so earlier ones have ghosts only if they were sampled here.
        if history.generations + 1 not in self._samples and (genomes := reader.genomes()):
            sample = np.linspace(0, len(genomes) - 1, min(len(genomes), GHOSTS)).round().astype(int).tolist()
            self._samples[history.generations + 1] = Genomes.of([genomes[at] for at in sample])
            if len(self._samples) > _SAMPLES_KEPT:
                del self._samples[min(self._samples)]
        if reader.config.selection.objective != "fitness":
            self.archive = reader.archive()
        self._reader, self.config, self.history = reader, as_of(reader.config, history.generations + 1), history
        self._revision, self.has_champion, self.solved = (
            revision,
            has_champion,
            has_champion and reader.champion().solved,
        )

    def spec(self, generation: int) -> BoutSpec:
        """A bout of a generation's champion. With two populations, their two champions play each other."""
        populations = 1 if self._options.vs else self.config.task.populations
        sides = [(generation, population) for population in range(populations)]
        return self._spec(sides, self._options.seed, self._options.task)

    def tournament_spec(self, row: int, column: int) -> BoutSpec:
        """One of the bouts behind a cell of the tournament's matrix."""
        result = self.tournament
        assert result
        sides = [(result.generations[at], result.populations[at]) for at in (row, column)]
        if result.sides:
            sides = [(generation, population) for population, (generation, _) in enumerate(sides)]
        return self._spec(sides, result.seed, as_of(self._reader.config, result.generations[-1]).task)

    def elite_spec(self, archive: Archive, index: int) -> BoutSpec:
        """A bout of one of the elites in an archive that this run has had."""
        store, options, last = self._reader.store, self._options, self.history.generations
        config = as_of(store.config, last)
        evaluator = config.evaluator(store, 1, None)
        elite = run_champion(StoredChampion(last, 0, archive.elites[index]), config, evaluator, trials=1)
        match = matchup(elite, options.task, options.vs, evaluator.test_trials, options.seed)
        behaviour = tuple(archive.behaviours[index].tolist())
        return BoutSpec(replace(match, player=Player("Elite", elite)), generation=last, elite=behaviour)

    def champion_spec(self, match: Matchup | None = None) -> BoutSpec:
        """A bout of the run's champion, or of the player of `match`, which must come from this run."""
        match = match or self._options.match(self.folder)
        assert match.player.champion
        origin = match.player.champion.origin
        ghost_genomes = self._ghost_genomes(origin.generation)
        if "@" not in match.player.name:
            ghost_genomes = ghost_genomes or self._ghost_genomes(self.history.generations)
            name = match.task.side_names[0] if match.task.side_names else f"{self.folder.resolve().name} champion"
            match = replace(match, player=replace(match.player, name=name))
        # The run's champion won a final among all generations, so the one before it is no ancestor to compare with.
        previous_champion = (
            self._previous_champion(origin.generation, origin.population) if "@" in match.player.name else None
        )
        ghost_genomes = ghost_genomes if match.task.input_names == self.config.task.input_names else None
        return BoutSpec(
            match,
            generation=origin.generation,
            previous_champions=(previous_champion, None),
            ghost_genomes=ghost_genomes,
            marks_losses=self._prunes_in(origin.generation),
        )

    def _spec(self, sides: list[tuple[int, int]], seed: int | None, task: str | Problem | None) -> BoutSpec:
        """A bout of one or two champions, each given as its generation and its population."""
        player, trials = self._player(*sides[0])
        rival = self._player(*sides[1])[0] if len(sides) == 2 else None
        match = matchup(player.source, task, rival.source if rival else self._options.vs, trials, seed)
        generation, population = sides[0]
        fits = population == 0 and match.task.input_names == self.config.task.input_names
        return BoutSpec(
            replace(match, player=player, opponent=rival or match.opponent),
            generation=generation,
            previous_champions=(
                self._previous_champion(*sides[0]),
                self._previous_champion(*sides[1]) if rival else None,
            ),
            ghost_genomes=self._ghost_genomes(generation) if fits else None,
            marks_losses=self._prunes_in(generation),
        )

    def _player(self, generation: int, population: int) -> tuple[Player, int]:
        """A stored champion as a player, and the number of test trials that its run gives a champion."""
        store = self._reader.store
        config = as_of(store.config, generation)
        evaluator = config.evaluator(store, 1, None)
        # Nothing shows this champion's score, so one trial is enough.
        champion = run_champion(store.best_of(generation, population), config, evaluator, trials=1)
        side = f" {(config.task.side_names or 'AB')[population]}" if config.task.populations == 2 else ""
        return Player(f"Generation {generation}{side}", champion), evaluator.test_trials

    def _prunes_in(self, generation: int) -> bool:
        return as_of(self._reader.config, generation).pruning.strategy != "none"

    def _ghost_genomes(self, generation: int) -> Genomes | None:
        """A sample of the generation, or else of its offspring, if either was seen."""
        return self._samples.get(generation) or self._samples.get(generation + 1)

    def _previous_champion(self, generation: int, population: int) -> Genome | None:
        return self._reader.store.best_of(generation - 1, population).genome if generation > 1 else None
