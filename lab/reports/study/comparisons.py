"""Verdicts on pairs of arms, computed from their runs."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from ...runs.store import Row
from ...studies.plan import MAX_RUNS
from ..numerals import numeral
from .estimates import ALPHA, Estimate, difference_of_shares, mean_of, superiority
from .limits import limits_of
from .measures import Measure, compared
from .samples import Samples
from .statistics import above, holm, seeds_for_above, seeds_for_rank_test, seeds_needed, signed_rank_test

ALL_PAIRS_UP_TO = 4
"""With more arms than this, each is compared with the control only."""
FEWEST_SEEDS = seeds_needed(tests=1)
_LONG_NAME = 30


@dataclass(frozen=True)
class Comparison:
    arm: str
    against: str
    measure: Measure
    difference: Estimate
    higher: int
    lower: int
    """Like `higher`, a count of seeds."""
    direction: int
    p: float
    bound: float | None
    p_equivalent: float
    p_no_worse: float
    p_holm: float = 1.0
    """This and the two above are corrected for the experiment's other tests of their kind."""
    seeds_to_decide: float = math.inf
    """An estimate of how many seeds in all would give a verdict."""

    @property
    def verdict(self) -> str:
        """`higher`, `lower`, `equivalent`, `no worse` or `undecided`."""
        if self.difference.size < FEWEST_SEEDS:
            return "undecided"
        if self.p_holm < ALPHA and self.direction * self.difference.mean > 0:
            return "higher" if self.direction > 0 else "lower"
        if self.p_equivalent < ALPHA:
            return "equivalent"
        return "no worse" if self.p_no_worse < ALPHA else "undecided"

    @property
    def more_seeds(self) -> int | None:
        """For an undecided result, about how many more would decide it, unless no study could have so many."""
        if self.verdict != "undecided" or self.seeds_to_decide > MAX_RUNS:
            return None
        more = math.ceil(max(self.seeds_to_decide - self.difference.size, FEWEST_SEEDS - self.difference.size, 1))
        return int(float(f"{more:.2g}"))

    @property
    def words(self) -> str:
        measure, verdict = self.measure, self.verdict
        subject = "cross-play" if measure.column == "cross_play" else f"fitness{measure.place}"
        seeds = f" (needs about {more:,} more seed{'s' * (more > 1)})" if (more := self.more_seeds) else ""
        if verdict in ("higher", "lower"):
            slight = ", but too little to matter" if self.p_equivalent < ALPHA else ""
            return f"{getattr(measure, verdict)} ({numeral(self.difference.mean, '+')}{slight})"
        return {
            "equivalent": f"as {measure.quality}{measure.place}",
            "no worse": f"at least as {measure.quality}{measure.place}",
            "undecided": f"{subject} undecided{seeds}" if measure.quality else "",
        }[verdict]

    def row(self) -> Row:
        mean, low, high, seeds = self.difference
        share = superiority(self.higher, self.lower)
        return {
            "arm": self.arm,
            "against": self.against,
            "measure": self.measure.column,
            "verdict": self.verdict,
            "seeds": seeds,
            "difference": mean,
            "difference_low": None if math.isnan(low) else low,
            "difference_high": None if math.isnan(high) else high,
            "superiority": share.mean,
            "superiority_low": share.low,
            "superiority_high": share.high,
            "p": self.p,
            "p_holm": self.p_holm,
            "bound": self.bound,
            "p_equivalent_holm": None if self.bound is None else self.p_equivalent,
            "p_no_worse_holm": None if self.bound is None else self.p_no_worse,
            "more_seeds": self.more_seeds,
        }


def compare(samples: Samples) -> list[Comparison]:
    arms = range(len(samples.names))
    pairs = itertools.combinations(arms, 2) if len(arms) <= ALL_PAIRS_UP_TO else ((0, arm) for arm in arms[1:])
    tests = list(itertools.product(pairs, compared(samples)))
    counts = len(tests), sum(bool(measure.quality) for _, measure in tests)
    found = [
        comparison
        for (against, arm), measure in tests
        if (comparison := _comparison(samples, arm, against, measure, *counts))
    ]
    bounded = [at for at, each in enumerate(found) if each.bound is not None]
    for source, target, family in (
        ("p", "p_holm", range(len(found))),
        ("p_equivalent", "p_equivalent", bounded),
        ("p_no_worse", "p_no_worse", bounded),
    ):
        for at, p in zip(family, holm([getattr(found[at], source) for at in family]), strict=True):
            found[at] = replace(found[at], **{target: p})
    return found


def _comparison(
    samples: Samples, arm: int, against: int, measure: Measure, tests: int, bounded_tests: int
) -> Comparison | None:
    """The last two count the experiment's tests of a difference, and of equivalence."""
    column, experiment = samples.columns[measure.column], samples.experiment
    # Rounded, so that equal differences tie in rank.
    differences = np.round(column[arm] - column[against], 12)
    differences = differences[np.isfinite(differences)]
    if not len(differences):
        return None
    own, other = (limits_of(experiment.arms[each], measure.column) for each in (arm, against))
    limits = own.minus(other)
    higher, lower = int((differences > 0).sum()), int((differences < 0).sum())
    if measure.column == "solved":
        difference = difference_of_shares(higher, lower, len(differences))
    else:
        difference = mean_of(differences, limits)
    bound, no_worse, no_better = None, 1.0, 1.0
    needed = seeds_for_rank_test(differences, tests)
    if measure.quality:
        low, high = (0, 1) if measure.column == "cross_play" else samples.fitness_range
        bound = experiment.equivalence * (high - low)
        no_worse, no_better = above(differences, -bound, limits.low), above(-differences, -bound, -limits.high)
        needed = min(needed, seeds_for_above(differences, -bound, limits.low, bounded_tests))
    test = signed_rank_test(differences)
    return Comparison(
        arm=samples.names[arm],
        against=samples.names[against],
        measure=measure,
        difference=difference,
        higher=higher,
        lower=lower,
        direction=test.direction,
        p=test.p,
        bound=bound,
        p_equivalent=max(no_worse, no_better),
        p_no_worse=no_worse,
        seeds_to_decide=needed if len(differences) > 2 else math.inf,
    )


def opposite(against: str, comparisons: list[Comparison]) -> str:
    """A long name, as a grid makes them, is not repeated on every line."""
    is_only = all(each.against == against for each in comparisons)
    return "the control" if is_only and len(against) > _LONG_NAME else against


def findings(comparisons: list[Comparison]) -> list[tuple[str, str]]:
    """For each pair of arms, its name and a sentence."""
    sentences, needed = [], seeds_needed(max(len(comparisons), 1))
    for (arm, against), group in itertools.groupby(comparisons, lambda each: (each.arm, each.against)):
        group = list(group)
        seeds, parts = max(each.difference.size for each in group), [each.words for each in group if each.words]
        sizes = [each for each in group if each.measure.column.endswith(("hidden", "links"))]
        if not any(each.higher or each.lower for each in group):
            parts = ["no difference at any seed"]
        elif seeds < FEWEST_SEEDS:
            parts = [f"undecided, with too few seeds (a difference takes at least {needed} seeds to show)"]
        elif seeds < needed and not any(each.verdict in ("higher", "lower") for each in group):
            parts.append(f"a difference takes at least {needed} seeds to show")
        elif not any(each.words for each in sizes):
            parts.append("no clear difference in size")
        sentences.append((f"{arm} against {opposite(against, comparisons)}", "; ".join(parts) + "."))
    return sentences
