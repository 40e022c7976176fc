import itertools
import math
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from neatarena import lab
from neatarena.lab.reports.numerals import p_value, with_interval
from neatarena.lab.reports.study import estimates, statistics
from neatarena.lab.reports.study.comparisons import compare, findings
from neatarena.lab.reports.study.estimates import COUNT, SHARE, Limits
from neatarena.lab.reports.study.samples import CurveSums
from neatarena.lab.studies.plan import Arm, Experiment

# Cushny and Peebles' extra hours of sleep, drug 2 less drug 1: the example in Student's paper of 1908.
SLEEP = np.array([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4])


def test_the_interval_matches_the_worked_example():
    assert estimates.mean_of(SLEEP, Limits(-24, 24)) == pytest.approx((1.58, 0.7001142, 2.4598858, 10))


def test_an_interval_ends_where_the_possible_values_do():
    # Student's t for 3 degrees of freedom is 3.182446, and both standard errors are 0.25.
    assert estimates.mean_of(np.array([0.0, 0, 0, 1]), COUNT) == pytest.approx((0.25, 0, 0.25 + 3.182446 / 4, 4))
    assert estimates.mean_of(np.array([1.0, 1, 1, 0]), SHARE) == (0.75, 0, 1, 4)


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (estimates.mean_of(np.array([]), COUNT), ""),
        (estimates.mean_of(np.array([2.0]), COUNT), "2.00"),
        (estimates.mean_of(np.array([2.0, 2.0]), COUNT), "2.00\n(2.00 to 2.00)"),
        (estimates.share_of(3, 4), "0.750\n(0.194 to 0.994)"),
    ],
)
def test_estimates_are_printed_with_what_is_known(estimate, text):
    assert with_interval(*estimate) == text


def test_a_significant_p_never_prints_as_the_threshold():
    assert [p_value(p) for p in (0.0004, 0.0494, 0.0497, 0.05)] == ["< 0.001", "0.049", "< 0.050", "0.050"]


def test_a_share_s_interval_ends_where_the_binomial_tails_are_one_in_forty():
    def chance(share, successes):
        return sum(math.comb(12, k) * share**k * (1 - share) ** (12 - k) for k in successes)

    _, low, high, _ = estimates.superiority(9, 3)
    assert (chance(low, range(9, 13)), chance(high, range(10))) == pytest.approx((0.025, 0.025))
    assert estimates.share_of(3, 3) == pytest.approx((1, 0.025 ** (1 / 3), 1, 3))
    assert estimates.superiority(0, 0)[:3] == (0.5, 0, 1)


@pytest.mark.parametrize("seeds", [6, 20])
@pytest.mark.parametrize(("up", "down"), [(0.02, 0), (0.1, 0.05), (0.3, 0.3), (0.6, 0.1), (0.9, 0)])
def test_the_interval_of_a_difference_of_shares_holds_the_truth(seeds, up, down):
    coverage = 0
    for higher, lower in itertools.product(range(seeds + 1), repeat=2):
        if (tied := seeds - higher - lower) >= 0:
            mean, low, high, _ = estimates.difference_of_shares(higher, lower, seeds)
            assert -1 <= low <= mean <= high <= 1
            ways = math.comb(seeds, higher) * math.comb(seeds - higher, lower)
            coverage += (low <= up - down <= high) * ways * up**higher * down**lower * (1 - up - down) ** tied
    assert coverage > 0.93


def enumerated_p(differences):
    """By trying every choice of signs."""
    sizes = [abs(each) for each in differences if each]
    ranks = np.array([sum(other < size for other in sizes) + (sizes.count(size) + 1) / 2 for size in sizes])
    signs = np.array(list(itertools.product((1, -1), repeat=len(sizes))))
    return np.mean(abs(signs @ ranks) >= abs(np.sign([each for each in differences if each]) @ ranks))


def test_the_rank_test_is_exact_with_ties_and_zeros():
    assert statistics.signed_rank_test(np.repeat([1.0, -1.0, 0.0], [12, 4, 3])) == (2 * 2517 / 2**16, 1)
    random = np.random.default_rng(0)
    for _ in range(200):
        spread = random.choice([2, 4, 50])
        differences = random.integers(-spread, 2 * spread, random.integers(1, 13))
        assert statistics.signed_rank_test(differences / 10).p == pytest.approx(enumerated_p(differences), abs=1e-14)


def test_ten_thousand_differences_of_one_size_get_the_sign_test_s_exact_p():
    ways = itertools.accumulate(range(4900), lambda ways, k: ways * (10_000 - k) // (k + 1), initial=1)
    expected = float(Fraction(2 * sum(ways), 2**10_000))
    assert statistics.signed_rank_test(np.repeat([1.0, -1.0], [5100, 4900])).p == pytest.approx(expected, rel=1e-9)


def test_ten_thousand_differences_of_two_sizes_get_a_p_within_a_thousandth():
    # The mean ranks are 3000.5 for the 6,000 small differences and 8000.5 for the 4,000 large ones.
    small_down, large_down = 2950, 1955
    large = np.arange(4001)
    most_small = np.floor(small_down + (large_down - large) * 8000.5 / 3000.5)
    expected = 2 * stats.binom.pmf(large, 4000, 0.5) @ stats.binom.cdf(most_small, 6000, 0.5)
    differences = np.repeat([-1.0, 1, -2, 2], [small_down, 6000 - small_down, large_down, 4000 - large_down])
    assert 0.01 < expected < 0.1
    assert statistics.signed_rank_test(differences).p == pytest.approx(expected, abs=1e-3)


def test_a_few_equal_seeds_do_not_prove_arms_equivalent():
    # An arm that scores 0 instead of 1 at 3% of the seeds is at the bound, and looks equal at the other 97%.
    for seeds, verdict in [(6, "undecided"), (100, "equivalent")]:
        (comparison,) = compared(fitness=np.ones((2, seeds)))
        assert (comparison.p, comparison.p_equivalent) == pytest.approx((1, 0.97**seeds))
        assert comparison.verdict == verdict


@pytest.mark.parametrize("seeds", [1, 2])
def test_one_or_two_seeds_decide_nothing_and_give_no_nan(seeds):
    ahead = np.array([[0.1, 0.2], [0.9, 0.8]])[:, :seeds]
    for comparison in compared(fitness=ahead, solved=ahead.round()):
        row = comparison.row()
        assert (row["verdict"], row["p"]) == ("undecided", 2 / 2**seeds)
        assert all(-1 <= value <= 1 for value in row.values() if isinstance(value, float))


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
    _, low, high = sums.band(Limits(0, 10))
    expected = stats.ttest_1samp([[1, 2, 2], [2, 5, 9], [4, 4, 4]], 0).confidence_interval()
    np.testing.assert_allclose([low, high], np.clip(expected, 0, 10))


def compared(**columns):
    """Comparisons of made-up light seekers, from columns of (arms, seeds)."""
    names, config = list("abcdefg")[: len(columns["fitness"])], lab.load_config("paper-light-seeking")
    arms = [Arm(name=name, config=config) for name in names]
    experiment = Experiment(task="t", name="t", seeds=1, arms=arms, equivalence=0.03)
    return compare(
        SimpleNamespace(
            fitness_range=(0, 1), experiment=experiment, names=names, columns=columns, has=columns.__contains__
        )
    )


@pytest.mark.parametrize(
    ("shift", "noise", "seeds", "sentence"),
    [
        (0.1, 0.01, 30, "fitter (+0.100)"),
        (-0.1, 0.01, 30, "less fit (-0.100)"),
        (0.012, 0.001, 30, "fitter (+0.012, but too little to matter)"),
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
    differences = np.round(arm - control, 12)
    if shift:  # with no ties, scipy can be exact
        assert row["p"] == pytest.approx(stats.wilcoxon(differences, method="exact").pvalue)
    else:
        assert row["p"] == 1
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


@pytest.mark.parametrize(
    "draw",
    [
        lambda random, size: random.normal(0.5, 1, size),
        lambda random, size: random.exponential(1, size) - 0.55,
        lambda random, size: random.choice([-1.0, 0, 1], size, p=[0.1, 0.55, 0.35]),
    ],
)
def test_the_estimated_seeds_show_a_difference_in_about_four_studies_of_five(draw):
    random = np.random.default_rng(0)
    seeds = round(statistics.seeds_for_rank_test(draw(random, 100_000), tests=10))
    assert 0.72 < np.mean([10 * statistics.signed_rank_test(draw(random, seeds)).p < 0.05 for _ in range(200)]) < 0.88


def test_the_estimated_seeds_show_an_arm_no_worse_in_four_studies_of_five():
    differences = 0.01 + 0.1 * stats.norm.ppf((np.arange(1000) + 0.5) / 1000)
    seeds = math.ceil(statistics.seeds_for_above(differences, -0.03, -1, tests=6))
    assert stats.nct.sf(stats.t.isf(0.05 / 6, seeds - 1), seeds - 1, 0.4 * seeds**0.5) == pytest.approx(0.8, abs=0.01)


def test_only_an_undecided_result_asks_for_more_seeds():
    # 0.97 to the 99th is the first power below 0.05.
    (few,), (enough,) = (compared(fitness=np.ones((2, seeds))) for seeds in (6, 99))
    assert (few.row()["more_seeds"], enough.row()["more_seeds"]) == (93, None)
    assert few.words == "fitness undecided (needs about 93 more seeds)"
    assert compared(fitness=np.ones((2, 6)), links=np.ones((2, 6)))[1].more_seeds is None
