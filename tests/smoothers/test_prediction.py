"""Each band is judged by the true distribution's chance of falling on either side of it."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from smoothers import METHODS, Loess

AT = np.linspace(0.01, 0.99, 99)


def wages(x):
    return stats.lognorm(0.7, scale=100 * np.exp(np.sin(3 * x)))


def wave(x):
    return stats.expon(np.sin(6 * x), 0.3)


def fits(smoother, truth, n, count):
    random = np.random.default_rng(0)
    for x in random.random((count, n)):
        yield smoother.fit(x, truth(x).rvs(random_state=random))


def misses(smoother, truth, n, count, **options):
    limits = np.array(
        [fit.band(AT, kind="prediction", **options) for fit in fits(smoother, truth, n, count)]
    )
    return truth(AT).cdf(limits[:, 0] - 1e-9).mean(), truth(AT).sf(limits[:, 1]).mean()


@pytest.mark.parametrize("method", METHODS.values(), ids=list(METHODS))
def test_each_tail_of_skewed_noise_gets_its_share(method):
    assert misses(method(), wages, 2000, 3) == pytest.approx((0.025, 0.025), abs=0.01)


@pytest.mark.parametrize(
    "smoother", [Loess(0.3), Loess(0.3, robust=True), Loess(0.3, degree=0)], ids=repr
)
def test_other_levels_hold_in_a_large_sample(smoother):
    assert misses(smoother, wages, 30_000, 1, level=0.8) == pytest.approx((0.1, 0.1), abs=0.02)


def test_wages_stay_above_zero():
    for fit in fits(Loess(), wages, 200, 5):
        assert (fit.band(AT, kind="prediction")[0] > 0).all()


@pytest.mark.parametrize("n", [10, 25, 60])
def test_normal_noise_keeps_its_coverage_with_few_rows(n):
    found = misses(Loess(1, degree=1), lambda x: stats.norm(x), n, 100)
    assert found == pytest.approx((0.025, 0.025), abs=0.01)


@pytest.mark.parametrize("smoother", [Loess(0.03), Loess(5, degree=0)], ids=["rough", "stiff"])
def test_the_band_stays_about_a_poor_fit_and_still_holds_new_rows(smoother):
    assert sum(misses(smoother, wave, 1000, 4)) == pytest.approx(0.05, abs=0.02)
    (fit,) = fits(smoother, wave, 1000, 1)
    lower, upper = fit.band(AT, kind="prediction")
    place = (fit.predict(AT) - lower) / (upper - lower)
    assert ((place > 0.1) & (place < 0.9)).all()


def test_the_band_is_for_a_row_of_average_weight():
    random = np.random.default_rng(0)
    x, weights = random.random(5000), random.choice([0.2, 1.8], 5000)
    fit = Loess(1).fit(x, random.normal(size=5000) / weights**0.5, weights)
    assert fit.band(0.5, kind="prediction") == pytest.approx((-1.96, 1.96), abs=0.12)


@pytest.mark.parametrize("textbook", [False, True])
@pytest.mark.parametrize(
    "truth",
    [
        lambda x: stats.poisson(0.2 * np.exp(x)),
        lambda x: stats.poisson(20 * np.exp(x)),
        lambda x: stats.nbinom(1.5, 1.5 / (1.5 + 8 * np.exp(x))),
    ],
    ids=["rare", "common", "overdispersed"],
)
def test_counts_get_whole_limits_that_hold(truth, textbook):
    smoother = Loess(0.8, family="poisson")
    assert 0.005 < sum(misses(smoother, truth, 500, 4, textbook=textbook)) < 0.06
    (fit,) = fits(smoother, truth, 500, 1)
    limits = np.array(fit.band(AT, kind="prediction", textbook=textbook))
    assert ((limits >= 0) & (limits % 1 == 0)).all()


def test_shares_of_a_total_stay_possible_and_are_held():
    random = np.random.default_rng(0)
    x, truth = random.random(1000), lambda x: stats.binom(40, expit(6 * x - 3))
    shares = truth(x).rvs(random_state=random) / 40
    fit = Loess(0.8, family="binomial").fit(x, shares, np.full(1000, 40))
    lower, upper = fit.band(AT, kind="prediction")
    assert ((lower >= 0) & (upper <= 1)).all()
    held = truth(AT).cdf(40 * upper) - truth(AT).cdf(40 * lower - 1e-9)
    assert held.mean() == pytest.approx(0.95, abs=0.02)


def test_a_yes_or_a_no_is_left_out_only_where_it_is_rare():
    family = Loess(1, degree=1, family="binomial")
    (fit,) = fits(family, lambda x: stats.bernoulli(expit(12 * x - 6)), 2000, 1)
    lower, upper = fit.band([0.1, 0.5, 0.9], kind="prediction")
    assert list(lower == 0) == [True, True, False]
    assert list(upper == 1) == [False, True, True]


def test_a_constant_has_a_band_of_no_width():
    assert Loess(1).fit(range(60), np.full(60, 3)).band(7, kind="prediction") == (3, 3)
