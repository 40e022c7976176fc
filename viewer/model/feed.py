"""Reading a run, perhaps while it is written. One thread may refresh while another makes bills."""

import weakref
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...lab import Champion, Config, Matchup, Problem, RunReader, Tournament, matchup, read_tournament
from ...lab.analysis.matchups import Player
from ...lab.config.load import as_of
from ...lab.runs.lookup import ChampionLike
from ...neat import Genome, Genomes
from .bill import Bill
from .history import History

GHOSTS = 100
_CROWDS_KEPT = 1000


@dataclass(frozen=True)
class Terms:
    """What the user chose in place of a champion's own task, opponent and seed."""

    task: str | None = None
    vs: ChampionLike | None = None
    seed: int | None = None

    def match(self, player: ChampionLike) -> Matchup:
        return matchup(player, self.task, self.vs, seed=self.seed)


OWN_TERMS = Terms()


class Feed:
    config: Config
    """The settings for the next generation."""

    def __init__(self, folder: Path, terms: Terms = OWN_TERMS) -> None:
        self.folder, self._terms = folder.absolute(), terms
        self.history = History()
        self.tournament: Tournament | None = read_tournament(folder)
        self._crowds: dict[int, Genomes] = {}
        self.crowned = False
        """Whether the run's champion was chosen after its last checkpoint."""
        self.solved = False
        """Whether that champion reaches the target."""
        self._revision: int | None = None
        self.refresh()

    def refresh(self) -> None:
        if self._revision is not None and self._revision == self._reader.store.revision:
            return
        # A reader keeps the settings that it was opened with. Bills share the newest, since opening one is slow.
        reader = RunReader(self.folder)
        weakref.finalize(reader, reader.store.close)
        revision, crowned = reader.store.revision, reader.has_champion_file
        history = self.history.extended(reader.store)
        # A run stores only its newest population, so the ghosts of the others are those that were seen here.
        if history.generations + 1 not in self._crowds and (genomes := reader.genomes()):
            sample = np.linspace(0, len(genomes) - 1, min(len(genomes), GHOSTS)).round().astype(int).tolist()
            self._crowds[history.generations + 1] = Genomes.of([genomes[at] for at in sample])
            if len(self._crowds) > _CROWDS_KEPT:
                del self._crowds[min(self._crowds)]
        self._reader, self.config, self.history = reader, as_of(reader.config, history.generations + 1), history
        self._revision, self.crowned, self.solved = revision, crowned, crowned and reader.champion().solved

    def bill(self, generation: int) -> Bill:
        """A generation's champion, which in a contest meets the other population's."""
        contest = self.config.task.populations == 2 and not self._terms.vs
        sides = [(generation, population) for population in range(1 + contest)]
        return self._bill(sides, self._terms.seed, self._terms.task)

    def tournament_bill(self, row: int, column: int) -> Bill:
        """One of the bouts behind a cell of the tournament's matrix."""
        result = self.tournament
        assert result
        sides = [(result.generations[at], result.populations[at]) for at in (row, column)]
        return self._bill(sides, result.seed, as_of(self._reader.config, result.generations[-1]).task)

    def champion_bill(self, match: Matchup | None = None) -> Bill:
        """The run's champion, or the player of a match if that came from this run."""
        match = match or self._terms.match(self.folder)
        assert match.player.champion
        origin = match.player.champion.origin
        crowd = self._crowd(origin.generation)
        if "@" not in match.player.name:
            crowd = crowd or self._crowd(self.history.generations)
            match = replace(match, player=replace(match.player, name=f"{self.folder.resolve().name} champion"))
        forebear = self._forebear(origin.generation, origin.population)
        crowd = crowd if match.task.input_names == self.config.task.input_names else None
        return Bill(match, generation=origin.generation, forebears=(forebear, None), crowd=crowd)

    def _bill(self, sides: list[tuple[int, int]], seed: int | None, task: str | Problem | None) -> Bill:
        # Nothing shows these champions' scores, so one trial is enough.
        champions = [self._reader.champion_of(*side, trials=1) for side in sides]
        forebears = [*(self._forebear(*side) for side in sides), None]
        vs = champions[1] if len(champions) == 2 else self._terms.vs
        trials = as_of(self._reader.config, sides[0][0]).evaluator(self._reader.store, 1, None).test_trials
        match = matchup(champions[0], task, vs, trials, seed)
        player, opponent = [*map(self._contender, champions), match.opponent][:2]
        assert player
        generation, population = sides[0]
        fits = population == 0 and match.task.input_names == self.config.task.input_names
        return Bill(
            Matchup(match.task, player, opponent, match.seed, match.trials),
            generation=generation,
            forebears=(forebears[0], forebears[1]),
            crowd=self._crowd(generation) if fits else None,
        )

    def _contender(self, champion: Champion) -> Player:
        side = f" {'AB'[champion.origin.population]}" if self.config.task.populations == 2 else ""
        return Player(f"Generation {champion.origin.generation}{side}", champion)

    def _crowd(self, generation: int) -> Genomes | None:
        return self._crowds.get(generation) or self._crowds.get(generation + 1)

    def _forebear(self, generation: int, population: int) -> Genome | None:
        return self._reader.store.best_of(generation - 1, population).genome if generation > 1 else None
