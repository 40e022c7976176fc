import numpy as np
import pytest

from neatarena.neat.auto.gaussian import MAX_CORRELATED, Draws, Gaussian, Moments


def random_moments(size=5):
    random = np.random.default_rng(0)
    root = random.normal(size=(size, size))
    return Moments(random.normal(size=size), root @ root.T)


def test_a_gaussian_has_the_moments_that_it_was_made_of():
    moments = random_moments()
    gaussian = Gaussian.of(moments)
    assert gaussian.factor == pytest.approx(np.linalg.cholesky(moments.covariance))
    samples = gaussian.steps(np.random.default_rng(1).normal(size=(200_000, 5)))
    assert np.cov(samples.T) == pytest.approx(moments.covariance, abs=0.08)


def test_a_direction_with_no_variance_gets_none():
    covariance = np.outer([1.0, 2, 0], [1, 2, 0])
    assert Gaussian.of(Moments(np.zeros(3), covariance)).moments.covariance == pytest.approx(covariance)


def test_fixing_a_parameter_at_zero_gives_the_conditional_distribution():
    moments = random_moments()
    precision, rest = np.linalg.inv(moments.covariance), np.arange(5) != 2
    covariance = np.linalg.inv(precision[np.ix_(rest, rest)])
    fixed = moments.with_zero_at(2, most_deviations=np.inf).kept(rest)
    assert fixed.covariance == pytest.approx(covariance)
    assert fixed.mean == pytest.approx(moments.mean[rest] + covariance @ precision[rest, 2] * moments.mean[2])


@pytest.mark.parametrize(("size", "steepest", "generations"), [(8, 100, 150), (MAX_CORRELATED + 1, 8, 900)])
def test_it_finds_the_bottom_of_a_narrow_valley(size, steepest, generations):
    random = np.random.default_rng(0)
    # Only a full covariance can follow a valley that does not lie along an axis.
    rotation = np.linalg.qr(random.normal(size=(size, size)))[0] if size <= MAX_CORRELATED else np.eye(size)
    widths, bottom = np.geomspace(1, steepest, size), random.normal(size=size)
    gaussian = Gaussian.of(Moments.independent(np.zeros(size), np.ones(size)))
    assert gaussian.factor.ndim == (2 if size <= MAX_CORRELATED else 1)
    for _ in range(generations):
        normals = random.normal(size=(60, size))
        heights = np.square((gaussian.mean + gaussian.steps(normals) - bottom) @ rotation * widths).sum(axis=1)
        gaussian.learn(Draws(normals, np.zeros(60)).chosen(heights.argsort()[:15]))
    assert gaussian.mean == pytest.approx(bottom, abs=0.05)


@pytest.mark.parametrize(("variety", "least", "most"), [(0.0, 1e-2, 1), (0.5, 0, 1e-3)])
def test_varied_step_lengths_shrink_a_far_too_wide_gaussian_quickly(variety, least, most):
    random, gaussian = np.random.default_rng(0), Gaussian.of(Moments.independent(np.zeros(40), np.ones(40)))
    for _ in range(12):
        draws = Draws.mirrored(40, 40, variety, random)
        gaussian.learn(draws.chosen(np.square(gaussian.samples(draws) - gaussian.mean).sum(axis=1).argsort()[:2]))
    assert least < np.sqrt(gaussian.variances.mean()) < most


def test_moments_around_samples_have_their_covariance():
    moments = random_moments()
    samples = np.random.default_rng(1).multivariate_normal(moments.mean, moments.covariance, 200_000)
    assert Moments.around(moments.mean, samples).covariance == pytest.approx(moments.covariance, abs=0.08)


def test_moments_around_two_samples_still_spread_in_every_direction():
    samples = np.random.default_rng(1).normal(size=(2, 5))
    assert np.linalg.eigvalsh(Moments.around(np.zeros(5), samples).covariance).min() > 1e-7
