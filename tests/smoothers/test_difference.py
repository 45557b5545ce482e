import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from benchmarks.questions import Setting, coverage
from smoothers import InputError, LocalPolynomial, Loess, difference, smooth

X = np.linspace(0, 1, 300)


def noisy(curve, seed):
    return np.random.default_rng(seed).normal(curve, 0.1, len(X))


def test_between_two_plain_means_it_is_welchs_interval():
    mean = LocalPolynomial(10.0, degree=0, kernel="uniform")
    a, b = noisy(1, 0), 3 * noisy(0, 1)
    between = difference(mean.fit(X, a), mean.fit(X, b))
    assert between.predict(0.5) == pytest.approx(a.mean() - b.mean())
    welch = stats.ttest_ind(a, b, equal_var=False).confidence_interval(0.9)
    assert_allclose(between.band(0.5, 0.9, textbook=True), welch, atol=1e-4)


def test_it_is_on_the_scale_of_y_and_reverses_with_the_order():
    random = np.random.default_rng(0)
    a, b = (smooth(X, 1.0 * (random.random(300) < chance)) for chance in (X, 0.05))
    assert_allclose(difference(a, b).predict([0.2, 0.8]), [0.15, 0.75], atol=0.1)
    lower, upper = difference(a, b).band(X, kind="simultaneous")
    assert -1 <= lower.min() < upper.max() <= 1
    assert_allclose(difference(b, a).band(X, kind="simultaneous"), [-upper, -lower])


def test_both_bands_cover_the_true_difference():
    pointwise, whole = coverage(Setting(growing=True), 60, LocalPolynomial(0.2), 100)
    assert 0.93 < pointwise < 0.99
    assert whole >= 0.92


def test_stretches_end_where_the_simultaneous_band_meets_zero():
    between = difference(smooth(X, noisy(np.sin(2 * np.pi * X), 0)), smooth(X, noisy(0, 1)))
    up, down = between.stretches()
    assert (up.higher, down.higher) == (True, False)
    assert 0.45 < up.stop < 0.5 < down.start < 0.55
    lower, upper = between.band([up.stop, down.start], kind="simultaneous")
    assert_allclose([lower[0], upper[1]], 0, atol=1e-4)


def test_equal_curves_have_no_stretches_even_without_noise():
    assert difference(smooth(X, noisy(X, 0)), smooth(X, noisy(X, 1))).stretches() == []
    assert difference(Loess(0.3).fit(X, 3 + X), Loess(0.7).fit(X, 3 + X)).stretches() == []


def test_stretches_keep_to_where_both_groups_have_rows():
    split = np.where(X < 0.5, X, X + 3)
    between = difference(smooth(split, noisy(2, 0)), smooth(5 * X + 0.25, noisy(0, 1)))
    assert between.ends == pytest.approx((0.25, 4))
    left, right = between.stretches(np.linspace(-1, 6, 701))
    assert 0.25 <= left.start < left.stop < 1.5 < 2.5 < right.start < right.stop <= 4


def test_the_steps_between_visits_do_not_break_a_stretch():
    days = np.resize([*range(0, 21, 2), 21], len(X))
    (whole,) = difference(smooth(days, noisy(2, 0)), smooth(days, noisy(0, 1))).stretches()
    assert whole == (0, 21, True)


def test_dates_can_be_asked_for():
    days = pd.date_range("2020-01-01", periods=len(X))
    between = difference(smooth(days, noisy(2, 0)), smooth(days, noisy(0, 1)))
    assert_allclose(between.predict(days[[5, 200]]), 2, atol=0.1)
    assert len(between.stretches(days)) == 1
    with pytest.raises(InputError, match="dates"):
        difference(between.a, smooth(X, X))


def test_what_cannot_be_compared_is_refused():
    fit = smooth(X, noisy(0, 0))
    with pytest.raises(InputError, match="share no stretch"):
        difference(fit, smooth(X + 2, X))
    with pytest.raises(InputError, match="two fits, not a ndarray"):
        difference(fit, X)
    with pytest.raises(InputError, match="kind"):
        difference(fit, fit).band(X, kind="whole")
