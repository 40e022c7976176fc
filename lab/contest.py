"""Competitive coevolution: whom a genome meets, and which champion is the strongest."""

import itertools
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np

from ..agents import SCRIPTS, Brain
from ..neat import Generation, Genome, Genomes
from ..neat.compiling import Array
from ..neat.streams import derive_seed
from ..simulator import trial_seeds
from .behaviour import behaviour, points
from .judges import Assessment, Judge, Rivals
from .scoring import Scorer
from .store import Entry, Store

_PLAY_OFF_TRIALS = 96


class ContestJudge(Judge):
    def score(self, generation: int, genomes: Genomes, rivals: Rivals, activity: Array | None) -> Array:
        opponents = [self._brain(genome) for genome in self._opponents(generation, rivals)]
        trials = self._trials(self.config.fitness.trials, len(opponents), "training", generation)
        return self.scorer.play(self._brain(genomes), trials, opponents, activity).fitness

    def _trials(self, count: int, opponents: int, purpose: str, generation: int) -> Array:
        """Each opponent is met on layouts of its own, so that a genome is judged on many."""
        return np.array([trial_seeds(count, self.seed, purpose, generation, at) for at in range(opponents)])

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

    def assess(self, generation: Generation, rivals: Rivals) -> Assessment:
        genome = generation.best
        if self.config.selection.inherit == "average":
            # The champion enters the hall of fame, so the scripted drivers must have no say in its choice.
            opponents = [self._brain(each) for each in self._opponents(generation.number, rivals)]
            layouts = max(1, _PLAY_OFF_TRIALS // (2 * len(opponents)))
            trials = self._trials(2 * layouts, len(opponents), "averaging", generation.number)
            genome, _ = self._champion_of(generation, trials, opponents)
        own, _, fitness = self.scorer.play(self._brain(genome), self._validation_trials, SCRIPTS)
        merit = float(fitness.reshape(len(SCRIPTS), -1)[SCRIPTS.index(self.config.fitness.yardstick)].mean())
        shares = points(own.reshape(len(SCRIPTS), -1)).tolist()
        conduct = behaviour(own)
        columns = {f"vs_{script}": share for script, share in zip(SCRIPTS, shares, strict=True)}
        columns |= {name: conduct[name] for name in ("lights", "spinning", "idle", "forced_stalls")}
        return Assessment(merit, genome, columns)

    def choose_champion(self, since: int) -> Entry:
        settings, last = self.config.champion, self.store.last_generation()
        # Denser towards the end, where the strongest is likely to be.
        ages = np.linspace(0, 1, max(1, settings.finalists // 2)) ** 2 * (last - since)
        generations = sorted({last - round(age) for age in ages}, reverse=True)
        finalists = [self.store.best_of(generation, side) for generation in generations for side in (0, 1)]
        trials = trial_seeds(settings.final_trials, self.seed, "final")
        matrix = cross_play(self.scorer, [self._brain(entry.genome) for entry in finalists], trials)
        return finalists[int(matrix.sum(axis=1).argmax())]


def play_off(store: Store, generation: int, scorer: Scorer) -> Entry:
    """The stronger of a generation's two champions. The scorer must have that generation's task."""
    entries = [store.best_of(generation, population) for population in (0, 1)]
    trials = trial_seeds(_PLAY_OFF_TRIALS, store.config.seed or 0, "play-off")
    matrix = cross_play(scorer, [Brain(entry.genome, scorer.task.robot.sensors) for entry in entries], trials)
    return entries[int(matrix[1, 0] > 0.5)]


def cross_play(
    scorer: Scorer, brains: Sequence[Brain], trials: Array, progress: Callable[[float], None] | None = None
) -> Array:
    """Element [i, j] is the share of the points that brain i takes from brain j, a draw being half a win."""
    matrix = np.full((len(brains), len(brains)), 0.5)
    for index in range(len(brains) - 1):
        batches = itertools.groupby(brains[index + 1 :], lambda brain: brain.sensors)
        shares = np.concatenate([_points_against(scorer, list(batch), brains[index], trials) for _, batch in batches])
        matrix[index + 1 :, index], matrix[index, index + 1 :] = shares, 1 - shares
        if progress:
            progress(1 - (1 - (index + 1) / (len(brains) - 1)) ** 2)
    return matrix


def _points_against(scorer: Scorer, players: list[Brain], opponent: Brain, trials: Array) -> Array:
    """The players have equal sensors. With a fitness function, a bout goes to the robot that it scores higher."""
    genomes = Genomes.of([cast(Genome, player.genome) for player in players])
    bouts = scorer.play(Brain(genomes, players[0].sensors), trials, [opponent])
    if not scorer.function:
        return points(bouts.own)
    # Trials come in pairs that differ only in who starts where, so these are the same bouts from the other seat.
    opposed = scorer.play(opponent, trials ^ 1, players).fitness.reshape(bouts.fitness.shape)
    return (np.sign(bouts.fitness - opposed).mean(axis=1) + 1) / 2
