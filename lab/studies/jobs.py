"""The work that is sent to a worker. A job holds all that it needs, and touches no file."""

import itertools
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from ...neat import PluginError
from ...simulator import trial_seeds
from ..analysis.evaluation import evaluate
from ..champions.file import Champion
from ..config.model import Config
from ..plugins.sending import receive
from ..runs.loop import Evolution
from ..runs.store import Row, Store
from .engine import engine_name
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
            evolution, solving = Evolution(store, workers=1), None
            for rows in evolution:
                for name in (name for name in _CURVES if name in rows[0]):
                    curves.setdefault(name, []).append(round(fmean(row[name] for row in rows), 6))
                target, score = evolution.config.fitness.target, evolution.totals.validation_score
                if solving is None and target is not None and score is not None and score >= target:
                    solving = rows[-1]
            champion = evolution.choose_champion().champion
        figures = _figures(config, champion, curves, solving) | {"evaluations": evolution.totals.evaluations}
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
    names = ("fitness", "hidden", "links", "lights", "spinning", "idle", "forced_stalls")
    return {name: getattr(score, name) for name in names} | {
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
        brains = {arm: Champion.model_validate_json(text).brain for arm, text in self.champions.items()}
        # Of each pair, the later brain in the list takes the first seat.
        arms = list(brains)[::-1]
        shares = task.cross_play(
            [brains[arm] for arm in arms], trial_seeds(CROSS_PLAY_TRIALS, self.seed, "cross-play"), 1
        )
        matrix: Points = [[None] * len(self.entrants) for _ in self.entrants]
        for (row, first), (column, second) in itertools.permutations(enumerate(arms), 2):
            matrix[first][second] = float(shares[row, column])
        return matrix


Job = RunJob | CrossPlayJob
Outcome = RunResult | Points | Failure


def attempt(job: Job) -> Outcome:
    """Whatever goes wrong in one job must not stop the others."""
    try:
        receive(job.plugins)
        return job.perform()
    except PluginError as error:
        return Failure(str(error))
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}")
