"""Scoring a champion or a scripted driver on trials that nothing was chosen on."""

from dataclasses import dataclass

from ..arguments import FitnessFunction, PositiveCount, Seed, TrialCount, checked
from ..champions.file import Engine
from ..config.load import TaskLike
from ..problems.base import Problem
from ..runs.lookup import ChampionLike
from .matchups import matchup


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` returns. A figure that does not apply is None, such as `lights` for XOR or `wins` with no
    opponent.
    """

    fitness: float
    """The mean fitness over the trials, by the task's `fitness.measure`."""
    trials: int
    """How many trials were played."""
    seed: int
    """The seed from which the trials were drawn."""
    hidden: int | None = None
    """How many hidden nodes the champion has."""
    links: int | None = None
    """How many enabled links the champion has."""
    lights: float | None = None
    """The mean number of lights eaten in a bout."""
    lights_error: float | None = None
    """The standard error of `lights`, which is its standard deviation ÷ √trials."""
    ticks: float | None = None
    """The mean number of ticks in a bout for which the robot was active, or of steps in an episode."""
    stalls: float | None = None
    """The mean number of times in a bout that it drove into something solid."""
    forced_stalls: float | None = None
    """The mean number of times in a bout that its opponent stalled against it."""
    spinning: float | None = None
    """The share of its active ticks, from 0 to 1, in which it turned more than it advanced."""
    idle: float | None = None
    """The share of its active ticks, from 0 to 1, in which it hardly moved or turned."""
    opponent: str | None = None
    """The opponent's name."""
    opponent_lights: float | None = None
    """The mean number of lights that the opponent ate in a bout."""
    wins: int | None = None
    """How many of the bouts it won."""
    draws: int | None = None
    """How many of the bouts were drawn."""
    losses: int | None = None
    """How many of the bouts it lost."""
    stored_fitness: float | None = None
    """The fitness stored in the champion's file, if these were the same trials. It should then equal `fitness`."""
    stored_engine: str | None = None
    """The versions and the platform that worked out `stored_fitness`, if they differ from those in use now."""
    custom_fitness: float | None = None
    """The mean score by the function that was passed to `evaluate` as `fitness`."""
    stored_custom_fitness: float | None = None
    """The score by a fitness function that is stored in the champion's file, if these were the same trials."""
    chosen_by_function: bool | None = None
    """True if a Python function chose the champion. `fitness` is then not the score that it was evolved for."""
    other_body: str | None = None
    """If the task gave a champion another body than it was evolved in, such as a faster one, this text says how."""
    fitness_error: float | None = None
    """The standard error of `fitness`, which is its standard deviation ÷ √trials."""
    success: float | None = None
    """The share of the trials, from 0 to 1, in which it met the aim of `rules.success` or reached `fitness.goal`.

    Where the aim is to deliver pucks, it is the share of the pucks. It is None for a task with no aim and no goal."""
    side: str | None = None
    """In a contest with unequal sides, the side that it played on."""
    approach_ahead: float | None = None
    """In a contest with fights, its mean speed towards its opponent while it has more energy, from -1 to 1 of its top
    speed. Only the first 1,000 trials count, and in them the ticks in which the robots are within 15 radii of each
    other and the lead is over a tenth of the starting energy. It is None if there was no such tick."""
    approach_behind: float | None = None
    """The same while it has less energy. Below 0, it flees."""
    lights_in_arena: int | None = None
    """How many lights a bout starts with that can be eaten and are not poison."""
    changed_plugins: list[str] | None = None
    """The kind and name of each plug-in whose code has changed since the champion's stored score was worked out."""


@checked
def evaluate(
    player: ChampionLike,
    task: TaskLike | Problem | None = None,
    vs: ChampionLike | None = None,
    trials: TrialCount | None = None,
    seed: Seed | None = None,
    workers: PositiveCount | None = None,
    fitness: FitnessFunction | None = None,
    *,
    training_arenas: bool = False,
) -> Evaluation:
    """Score a champion or a scripted driver over many trials, and return an `Evaluation`.

    With only a champion given, it plays the same trials that gave the score in its file.

    - `player` is a champion, in any form that `load_champion` takes, or a driver's name, such as `"forager"` or
      that of a plug-in.
    - `task` is a preset's name, a config file, a `Config` or a `Problem`. With None, it is the player's own task, or
      else the opponent's. For scripted drivers alone, it is `light-seeking` for one and `coevolution` for two.
    - `vs` is an opponent, in the same forms as `player`. With None, a contest uses its `fitness.yardstick`.
    - `trials` is how many bouts are played, and `seed` decides their layouts. With None, they are those of the
      champion's stored score, or for a scripted driver 1,000 and 0.
    - `workers` is how many threads play the bouts. With None, all cores are used.
    - `fitness` is your own function for scoring bouts. Its mean is returned as `custom_fitness`.
    - `training_arenas` plays in the arenas that evolution uses, even if the task has `arena.test_variants`.

    If a contest's sides are unequal, each champion plays on its own side, and `vs` is taken from the other side.

    Raises InputError if a player cannot be found, or does not fit the task.

    ```python
    result = lab.evaluate("duel", vs="hunter", trials=200)
    print(result.wins, result.draws, result.losses)
    ```
    """
    match = matchup(player, task, vs, trials, seed, fitness, training_arenas=training_arenas)
    figures = match.task.scorer(workers, fitness).test(match.drivers, match.seed, match.trials)
    figures |= match.task.tactics(match.drivers, match.seed, match.trials)
    figures["other_body"] = " ".join(match.other_bodies) or None
    figures["side"] = names[0] if (names := match.task.side_names) else None
    if match.opponent:
        figures["opponent"] = match.opponent.name
    if champion := match.player.champion:
        figures |= {"hidden": champion.genome.hidden_count, "links": champion.genome.link_count}
        figures["chosen_by_function"] = champion.origin.custom_fitness or None
        figures["changed_plugins"] = champion.changed_plugins or None
        score, engine = champion.score, champion.engine
        played = match.task, match.seed, match.trials, match.opponent.source if match.opponent else None
        if played == (champion.task.for_testing(), score.seed, score.trials, score.opponent):
            figures |= {"stored_fitness": score.fitness, "stored_custom_fitness": score.custom_fitness}
            if engine != Engine.current():
                figures["stored_engine"] = f"neatarena {engine.neatarena}, pymunk {engine.pymunk}, {engine.platform}"
    return Evaluation(trials=match.trials, seed=match.seed, **figures)
