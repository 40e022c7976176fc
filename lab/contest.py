"""Competitive coevolution: whom a genome meets, and which champion is the strongest."""

from collections.abc import Callable, Sequence

import numpy as np

from ..agents import SCRIPTS, Brain, Sensor
from ..neat import Generation, Genome, Genomes
from ..neat.compiling import Array
from ..neat.streams import derive_seed
from ..simulator import Simulator, trial_seeds
from .behaviour import behaviour, points
from .judges import Assessment, Judge, Rivals
from .store import Entry, Store

_PLAY_OFF_TRIALS = 96


class ContestJudge(Judge):
    def score(self, generation: int, genomes: Genomes, rivals: Rivals, activity: Array | None) -> Array:
        opponents = [self._brain(genome) for genome in self._opponents(generation, rivals)]
        # Each opponent is met on layouts of its own, so that a genome is judged on many.
        count = self.config.fitness.trials
        trials = np.array([trial_seeds(count, self.seed, "training", generation, at) for at in range(len(opponents))])
        return self._fitness(self.simulator.play(self._brain(genomes), trials, opponents, activity=activity))

    def _opponents(self, generation: int, rivals: Rivals) -> list[Genome]:
        settings = self.config.opponents
        opponents = rivals.leaders[: settings.species_champions]
        # The last generation's champion is among the leaders already.
        earlier = generation - 2
        places = min(settings.hall_of_fame, earlier)
        for place in range(places):
            # One from each stretch of the past, so that no era is left out by chance.
            first, end = place * earlier // places, (place + 1) * earlier // places
            drawn = first + derive_seed(self.seed, "hall of fame", generation, place) % (end - first)
            opponents.append(self.store.best_of(1 + drawn, rivals.population).genome)
        return opponents

    def assess(self, generation: Generation) -> Assessment:
        trials = trial_seeds(self.config.champion.validation_trials, self.seed, "validation")
        genome = self._champion_of(generation)
        own = self.simulator.play(self._brain(genome), trials, SCRIPTS).own
        shares = points(own.reshape(len(SCRIPTS), -1)).tolist()
        conduct = behaviour(own)
        columns = {f"vs_{script}": share for script, share in zip(SCRIPTS, shares, strict=True)}
        columns |= {name: conduct[name] for name in ("lights", "spinning", "idle", "forced_stalls")}
        return Assessment(generation.best_fitness, genome, columns)

    def choose_champion(self, since: int) -> Entry:
        settings, last = self.config.champion, self.store.last_generation()
        # Denser towards the end, where the strongest is likely to be.
        ages = np.linspace(0, 1, max(1, settings.finalists // 2)) ** 2 * (last - since)
        generations = sorted({last - round(age) for age in ages}, reverse=True)
        finalists = [self.store.best_of(generation, side) for generation in generations for side in (0, 1)]
        trials = trial_seeds(settings.final_trials, self.seed, "final")
        matrix = cross_play(self.simulator, [entry.genome for entry in finalists], self.config.robot.sensors, trials)
        return finalists[int(matrix.sum(axis=1).argmax())]


def play_off(store: Store, generation: int, simulator: Simulator) -> Entry:
    """The champion of a generation: the stronger of its two populations' best."""
    entries = [store.best_of(generation, population) for population in (0, 1)]
    trials = trial_seeds(_PLAY_OFF_TRIALS, store.config.seed or 0, "play-off")
    matrix = cross_play(simulator, [entry.genome for entry in entries], store.config.robot.sensors, trials)
    return entries[int(matrix[1, 0] > 0.5)]


def cross_play(
    simulator: Simulator,
    genomes: Sequence[Genome],
    sensors: tuple[Sensor, ...],
    trials: Array,
    progress: Callable[[float], None] | None = None,
) -> Array:
    """Element [i, j] is the share of the points that genome i takes from genome j, a draw being half a win."""
    matrix = np.full((len(genomes), len(genomes)), 0.5)
    for index in range(len(genomes) - 1):
        later = Brain(Genomes.of(genomes[index + 1 :]), sensors)
        shares = points(simulator.play(later, trials, [Brain(genomes[index], sensors)]).own)
        matrix[index + 1 :, index], matrix[index, index + 1 :] = shares, 1 - shares
        if progress:
            progress(1 - (1 - (index + 1) / (len(genomes) - 1)) ** 2)
    return matrix
