from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from neatarena import lab
from neatarena.lab.reports import statistics
from neatarena.lab.reports.comparisons import compare, findings
from neatarena.lab.reports.samples import CurveSums
from neatarena.lab.studies.plan import Arm, Experiment

# Cushny and Peebles' extra hours of sleep, drug 2 less drug 1: the example in Student's paper of 1908.
SLEEP = np.array([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4])


def test_the_interval_matches_the_worked_example():
    mean, margin, size = statistics.Estimate.of(np.append(SLEEP, np.nan))
    assert (mean - margin, mean + margin, size) == pytest.approx((0.7001142, 2.4598858, 10))


def test_the_rank_test_matches_a_count_by_hand():
    # Nine differences that are not 0, all positive: 2 of the 512 choices of signs are as extreme.
    assert statistics.signed_rank_test(SLEEP) == pytest.approx((2 / 512, 1))
    assert statistics.signed_rank_test(-SLEEP).direction == -1
    assert statistics.signed_rank_test(np.zeros(9)) == (1, 0)


def test_holm_matches_a_worked_example():
    assert statistics.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert statistics.holm([0.9, 0.8]) == [1, 1]
    assert statistics.holm([]) == []


@pytest.mark.parametrize("tests", [1, 5, 54])
def test_the_seeds_needed_are_just_enough(tests):
    needed = statistics.seeds_needed(tests)
    enough, too_few = (tests * statistics.signed_rank_test(np.arange(1.0, n + 1)).p for n in (needed, needed - 1))
    assert enough < 0.05 <= too_few


def test_bands_match_scipy_and_hold_the_last_value_of_a_short_run():
    sums = CurveSums()
    for curve in ([1.0, 2.0], [2.0, 5.0, 9.0], [4.0]):
        sums.add(curve)
    mean, margin = sums.band()
    expected = stats.ttest_1samp([[1, 2, 2], [2, 5, 9], [4, 4, 4]], 0).confidence_interval()
    np.testing.assert_allclose([mean - margin, mean + margin], expected)


def compared(**columns):
    """Comparisons of made-up light seekers, from columns of (arms, seeds)."""
    names, config = list("abcdefg")[: len(columns["fitness"])], lab.load_config("paper-light-seeking")
    arms = [Arm(name=name, config=config) for name in names]
    experiment = Experiment(task="t", name="t", seeds=1, arms=arms, equivalence=0.03)
    return compare(SimpleNamespace(experiment=experiment, names=names, columns=columns, has=columns.__contains__))


@pytest.mark.parametrize(
    ("shift", "noise", "seeds", "sentence"),
    [
        (0.1, 0.01, 30, "fitter (+0.100)"),
        (-0.1, 0.01, 30, "less fit (-0.100)"),
        (0.012, 0.001, 30, "fitter (+0.012, but within the bound)"),
        (0.0, 0.01, 30, "as fit"),
        (0.02, 0.1, 30, "at least as fit"),
        (0.0, 0.3, 30, "fitness undecided"),
        (0.0, 0.001, 4, "undecided, with too few seeds"),
    ],
)
def test_verdicts_follow_the_data(shift, noise, seeds, sentence):
    control = np.random.default_rng(0).random(seeds)
    arm = control + shift + noise * stats.norm.ppf((np.arange(seeds) + 0.5) / seeds)
    (comparison,) = found = compared(fitness=np.array([control, arm]))
    assert findings(found)[0][1].startswith(sentence)
    row = comparison.row()
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(
        stats.ttest_rel(arm, control).confidence_interval()
    )
    assert row["p"] == pytest.approx(stats.wilcoxon(np.round(arm - control, 12)).pvalue)
    sides = (
        stats.ttest_rel(arm + 0.03, control, alternative="greater"),
        stats.ttest_rel(arm - 0.03, control, alternative="less"),
    )
    assert row["p_equivalent_holm"] == pytest.approx(max(side.pvalue for side in sides))


def test_equal_arms_seldom_get_a_false_verdict_however_many_tests_there_are():
    random, uncorrected, corrected = np.random.default_rng(0), 0, 0
    for _ in range(60):
        found = compared(**{name: random.random((4, 20)) for name in ("fitness", "hidden", "links")})
        uncorrected += any(each.p < 0.05 for each in found)
        corrected += any(each.verdict in ("higher", "lower") for each in found)
    assert corrected <= 6 < 15 <= uncorrected


def test_many_arms_meet_only_the_control_and_missing_runs_drop_their_seed():
    fitness = np.random.default_rng(0).random((5, 8))
    fitness[2, 3] = np.nan
    found = [(each.arm, each.against, each.difference.size) for each in compared(fitness=fitness)]
    assert found == [("b", "a", 8), ("c", "a", 7), ("d", "a", 8), ("e", "a", 8)]
