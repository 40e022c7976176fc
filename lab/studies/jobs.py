"""The work that is sent to a worker. A job holds all that it needs, and touches no file."""

import itertools
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ...neat import PluginError
from ...neat.jit.compile import Array
from ...simulator import trial_seeds
from ..analysis.evaluation import evaluate
from ..champions.file import Champion
from ..config.model import Config
from ..plugins.sending import receive
from ..problems.base import Problem
from ..runs.loop import Evolution
from ..runs.store import Row, Store
from .engine import engine_name
from .plan import RETESTED
from .store import Curves, Entrants, Points, RunResult

CROSS_PLAY_TRIALS = 400

_CURVES = (
    *("best_fitness", "mean_fitness", "validation_fitness", "species", "pruning_share"),
    *("best_hidden", "best_links", "mean_hidden", "mean_links"),
)


class Failure(NamedTuple):
    message: str


@dataclass(frozen=True)
class RunJob:
    label: str
    number: int
    """Of its config in the store."""
    seed: int
    settings: dict[str, Any]
    plugins: bytes = b""
    """The code of the plug-ins that the settings name."""

    def perform(self) -> RunResult:
        """The very run that `evolve` makes of these settings and this seed."""
        config = Config.model_validate(self.settings | {"seed": self.seed})
        curves: Curves = {}
        with Store.create(None, config) as store:
            evolution, solving, effort = Evolution(store, workers=1), None, None
            for all_rows in evolution:
                # The fitness of unequal sides cannot be averaged, so the curves are those of the first.
                rows = all_rows[:1] if config.task.side_names else all_rows
                for name in (name for name in _CURVES if name in rows[0]):
                    curves.setdefault(name, []).append(round(fmean(row[name] for row in rows), 6))
                target, score = evolution.config.fitness.target, evolution.totals.validation_score
                if solving is None and target is not None and score is not None and score >= target:
                    solving = rows[-1]
                if effort is None and evolution.solved:
                    effort = evolution.totals.evaluations
            champion = evolution.choose_champion().champion
        figures = _figures(config, champion, curves, solving) | {"evaluations": evolution.totals.evaluations}
        if champion.task.fitness.target is not None:
            figures["evaluations_to_solve"] = effort or figures["evaluations"]
        return RunResult(figures, curves, champion.to_json())


def first_links(config: Config) -> int:
    """How many links each genome of the first generation has."""
    return config.ancestor.built.link_count if config.ancestor else config.shape.inputs * config.shape.outputs


def _figures(config: Config, champion: Champion, curves: Curves, solving: Row | None) -> Row:
    genome, target, score = champion.genome, champion.task.fitness.target, evaluate(champion, workers=1)
    first = first_links(config)
    if config.task.has_trials:
        # A genome can pass the target by luck. Only the champion was tested on trials that nothing was chosen on.
        solving = {"generation": champion.origin.generation, "best_hidden": score.hidden, "best_links": score.links}
    names = ("fitness", "hidden", "links", "lights", "spinning", "idle", "forced_stalls", "success")
    figures = {name: getattr(score, name) for name in names}
    if rival := champion.rival:
        sizes = {"rival_hidden": rival.genome.hidden_count, "rival_links": rival.genome.link_count}
        figures |= {"rival_fitness": rival.score.fitness} | sizes
    return figures | {
        "added_links": genome.link_count - first,
        "champion_generation": champion.origin.generation,
        "generations": len(curves["best_fitness"]),
        "last_fitness": curves["best_fitness"][-1],
        "last_hidden": curves["best_hidden"][-1],
        "last_added_links": curves["best_links"][-1] - first,
        "solved": None if target is None else int(score.fitness >= target),
        "solved_generation": solving and solving["generation"],
        "solved_hidden": solving and solving["best_hidden"],
        "solved_added_links": solving and solving["best_links"] - first,
        "engine": engine_name(),
    }


@dataclass(frozen=True)
class RetestJob:
    label: str
    number: int
    """Of the run's config in the store."""
    seed: int
    retest: int
    """The number of the config with these `settings`."""
    settings: dict[str, Any]
    champion: str
    plugins: bytes = b""

    def perform(self) -> Row:
        # A champion brings its own task's sensors, so it is given the whole task, and not just asked to play it.
        task = Config.model_validate(self.settings).task
        score = evaluate(Champion.model_validate_json(self.champion).model_copy(update={"task": task}), workers=1)
        return {name: getattr(score, name) for name in RETESTED}


@dataclass(frozen=True)
class CrossPlayJob:
    label: str
    entrants: Entrants
    seed: int
    settings: dict[str, Any]
    """The control's, in whose arena they meet."""
    champions: dict[int, str]
    """The text of each champion's file, by its arm's position."""
    plugins: bytes = b""

    def perform(self) -> Points:
        task = Config.model_validate(self.settings).task
        champions = {arm: Champion.model_validate_json(text) for arm, text in self.champions.items()}
        # Of each pair, the later brain in the list takes the first seat.
        arms, trials = list(champions)[::-1], trial_seeds(CROSS_PLAY_TRIALS, self.seed, "cross-play")
        if task.side_names:
            shares = _points_of_pairs(task, [champions[arm] for arm in arms], trials)
        else:
            shares = task.cross_play([champions[arm].brain for arm in arms], trials, 1)
        matrix: Points = [[None] * len(self.entrants) for _ in self.entrants]
        for (row, first), (column, second) in itertools.permutations(enumerate(arms), 2):
            matrix[first][second] = float(shares[row, column])
        return matrix


def _points_of_pairs(task: Problem, champions: list[Champion], trials: Array) -> Array:
    """Cross-play with unequal sides, where each arm has a champion for both.

    On each side and in each trial, an arm takes the point if its champion is fitter against the other arm's opponent
    than that arm's champion is against its own.
    """
    brains = [each.brain for each in champions], [each.rival.brain for each in champions if each.rival]
    leads = []
    for side, own_task in enumerate(task.side_tasks):
        played = own_task.bouts_against(brains[side], brains[1 - side], trials, 1)
        fitness = np.stack([scores for scores, _ in played], axis=1)
        leads.append(np.sign(fitness - fitness.swapaxes(0, 1)).mean(axis=2))
    return (np.mean(leads, axis=0) + 1) / 2


Job = RunJob | RetestJob | CrossPlayJob
Outcome = RunResult | Row | Points | Failure


def attempt(job: Job) -> Outcome:
    """Whatever goes wrong in one job must not stop the others."""
    try:
        receive(job.plugins)
        return job.perform()
    except PluginError as error:
        return Failure(str(error))
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}")
