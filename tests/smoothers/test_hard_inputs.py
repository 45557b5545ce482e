"""Kinds of input on which other smoothers have gone wrong."""

import datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from smoothers import (
    InputError,
    KNearest,
    LocalPolynomial,
    Loess,
    Sample,
    SmoothingSpline,
    score_curve,
    select,
    with_df,
)
from tests import oracle

UNSET = [
    LocalPolynomial(),
    LocalPolynomial(kernel="gaussian"),
    Loess(),
    KNearest(),
    SmoothingSpline(),
]
every_method = pytest.mark.parametrize("smoother", UNSET, ids=repr)


def wobble(n):
    return 37 * np.arange(1, n + 1) ** 2 % 101 / 101 - 0.5


@pytest.mark.parametrize("smoother", [Loess(0.25), KNearest(3), LocalPolynomial(0.5, 2)])
@pytest.mark.parametrize("seed", range(3))
def test_ties_fill_the_window(smoother, seed):
    x = np.repeat([1, 2, 3], 4)
    y, order = 10 * (x - 1) + np.tile([1, 2, 3, 6], 3), np.random.default_rng(seed).permutation(12)
    fit = smoother.fit(Sample(x[order], y[order]))
    assert_allclose(fit.predict([1, 2, 3, 1.2]), [3, 13, 23, 3])


@pytest.mark.parametrize("nudge", [0, 1e-9])
def test_tied_and_nearly_tied_x(nudge):
    sample = Sample([1, 2, 2 + nudge, 3, 4, 5, 6], [1, 1, 3, 2, 5, 4, 6])
    curve = SmoothingSpline(0.4).fit(sample).predict([1, 2, 6])
    assert_allclose(curve, [1.01012, 1.87345, 5.78143], atol=6e-6)
    assert_allclose(LocalPolynomial(0.6).fit(sample).predict([2, 2.3]), 2)


@every_method
def test_most_x_equal(smoother):
    x = np.r_[np.zeros(16), 1, 2, 3, 4]
    fit = smoother.fit(Sample(x, x + 0.3 * wobble(20)))
    assert_allclose(fit.fitted[:16], 0, atol=0.1)
    assert (np.diff(fit.predict([0, 2, 4])) > 0.5).all()


def test_too_few_distinct_x_for_the_degree():
    y = np.array([3.0, 1, 4, 1, 5, 9])
    fit = Loess(0.5, 2).fit(Sample(np.arange(1, 7), y))
    assert_allclose(fit.fitted, y)
    assert fit.predict(1.5) == pytest.approx(2)
    assert any("too few distinct x" in note for note in fit.notes)


def test_gap():
    sample = Sample([0, 1, 2, 100, 101, 102], [5, 5, 5, 9, 9, 9])
    gaussian, compact = (LocalPolynomial(1, 0, k).fit(sample) for k in ("gaussian", "tricube"))
    assert gaussian.predict(51) == pytest.approx(7)
    assert list(gaussian.unsupported([51, 1])) == [True, False]
    assert any("unsupported" in note for note in gaussian.notes)
    assert np.isnan([compact.predict(51), *compact.band(51), compact.standard_error(51)]).all()


@every_method
@pytest.mark.parametrize("by", ["loocv", "gcv", "auto"])
def test_an_isolated_row_does_not_decide_the_choice(smoother, by):
    x = np.linspace(0, 1, 200)
    y = np.sin(2 * np.pi * x) + 0.6 * wobble(200)
    sample = Sample(x, y)
    alone = select(smoother, sample, by).fit(sample)
    joined = select(smoother, Sample(np.append(x, 50), np.append(y, 0)), by)
    beside = joined.fit(Sample(np.append(x, 50), np.append(y, 0)))
    assert beside.leverage[:200].sum() == pytest.approx(alone.df, rel=0.15)


@pytest.mark.parametrize("smoother", oracle.every_smoother(bandwidth=9, k=3)[:-1:5], ids=repr)
def test_loocv_of_an_isolated_row_equals_refitting(smoother):
    x = np.append(np.linspace(0, 1, 29) ** 1.1, 4)
    y, others = np.sin(3 * x) + wobble(30), ~np.eye(30, dtype=bool)
    refits = [
        oracle.local_weights(smoother, x[k], np.ones(29), x[i]) @ y[k] for i, k in enumerate(others)
    ]
    assert smoother.fit(Sample(x, y)).loocv == pytest.approx(np.mean((y - refits) ** 2), rel=1e-6)


def test_no_bandwidth_wins_by_leaving_rows_unpredicted():
    sample = Sample(np.arange(60.0) ** 1.5, wobble(60))
    curve = score_curve(LocalPolynomial(degree=0), sample, [0.5, 3, 200])
    assert curve.loocv.argmin() == 2
    assert any("blind guess" in note for note in LocalPolynomial(3, 0).fit(sample).notes)


@pytest.mark.parametrize("smoother", [LocalPolynomial(3), Loess(0.9), SmoothingSpline(0.5)])
@pytest.mark.parametrize("missing", [np.nan, None])
def test_missing_values(smoother, missing):
    fit = smoother.fit(Sample(range(1, 9), [2, 4, missing, 8, 10, 12, 14, 16]))
    assert_allclose(fit.fitted, [2, 4, np.nan, 8, 10, 12, 14, 16])
    assert (fit.sample.n, fit.sample.dropped) == (7, 1)


@every_method
@pytest.mark.parametrize("by", ["auto", "loocv", "gcv"])
@pytest.mark.parametrize(
    ("origin", "unit", "lift"), [(1.7e9, 1, 0), (1.7e12, 8.64e7, 0), (0, 1e-9, 0), (0, 1, 1e9)]
)
def test_units_and_offsets(smoother, by, origin, unit, lift):
    i = np.arange(1, 61)
    y = np.sin(i / 6) + 0.3 * wobble(60)
    plain, moved = Sample(i, y), Sample(origin + unit * i, y + lift)
    fit, other = (select(smoother, sample, by).fit(sample) for sample in (plain, moved))
    assert other.df == pytest.approx(fit.df, rel=1e-4)
    assert_allclose(other.fitted - lift, fit.fitted, atol=1e-5)


def test_the_lowest_of_several_minima_is_chosen():
    x = np.linspace(0, 1, 20)
    sample, smoother = (
        Sample(x, np.sin(6 * np.pi * x) + 0.3 * wobble(20)),
        LocalPolynomial(None, 0, "gaussian"),
    )
    curve = score_curve(smoother, sample, np.geomspace(0.005, 2, 300))
    assert len(curve.minima("loocv")) > 1
    assert select(smoother, sample, "loocv").fit(sample).loocv <= curve.loocv.min() * (1 + 1e-3)


def test_a_spline_extrapolates_as_a_line():
    x = np.arange(1, 11)
    fit = SmoothingSpline(0.5).fit(Sample(x, x**2))
    assert_allclose(fit.predict([10, 20, 30]), [98.101, 270.213, 442.325], atol=6e-4)
    assert list(fit.extrapolated([10, 20, 0])) == [False, True, True]


def test_neighbour_ties_share_the_weight():
    assert KNearest(1).fit(Sample([0, 2], [0, 10])).predict(1) == pytest.approx(5)


def test_loocv_with_neighbours():
    fit = KNearest(3).fit(Sample([0, 1, 3, 7, 12, 20, 30], [1, 3, 2, 5, 4, 8, 6]))
    assert fit.loocv == pytest.approx(2.95238, abs=6e-6)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([], []), "at least 2 rows"),
        (([1], [1]), "at least 2 rows"),
        (([2, 2, 2], [1, 2, 3]), "two distinct x"),
        (([1, 2, 3], [1, 2]), "3 rows but y has 2"),
        (([1, 2], [1, 2], [1, -1]), "zero or more"),
        (([1, np.inf], [1, 2]), "finite"),
        ((["a", "b"], [1, 2]), "numbers or dates"),
        ((np.eye(2), [1, 2]), "one column"),
    ],
)
def test_unusable_samples(arguments, words):
    with pytest.raises(InputError, match=words):
        Sample(*arguments)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda s: LocalPolynomial(0), "above zero"),
        (lambda s: LocalPolynomial(1, 4), "0, 1, 2, 3"),
        (lambda s: LocalPolynomial(kernel="box"), "uniform"),
        (lambda s: KNearest(2.5), "whole number"),
        (lambda s: KNearest(11).fit(s), "10 rows"),
        (lambda s: Loess(0.01).fit(s), "at least 1/10"),
        (lambda s: SmoothingSpline(knots=1), "from 2 up"),
        (lambda s: select(Loess(), s, "best"), "loocv"),
        (lambda s: with_df(SmoothingSpline(), s, 1.2), "least 2"),
        (lambda s: Loess(1).fit(s).band([1], level=95), "between 0 and 1"),
    ],
)
def test_unusable_settings(attempt, words):
    with pytest.raises(InputError, match=words):
        attempt(Sample(np.arange(10), wobble(10)))


def test_dates_count_in_days():
    days, y = pd.date_range("2020-01-01", periods=60), wobble(60)
    expected = LocalPolynomial(14).fit(Sample(np.arange(60), y)).predict([31])
    smoother = LocalPolynomial(datetime.timedelta(weeks=2))
    for x in (days, days.to_numpy(), pd.Series(days.tz_localize("UTC")), list(days.date)):
        assert smoother.fit(Sample(x, y)).predict([datetime.date(2020, 2, 1)]) == pytest.approx(
            expected
        )


def test_points_come_back_in_the_order_and_shape_asked():
    fit = LocalPolynomial(3).fit(Sample(np.arange(10), 2 * np.arange(10)))
    assert_allclose(fit.predict([[7, np.nan], [1, 7]]), [[14, np.nan], [2, 14]])
    assert fit.predict([]).shape == (0,)


def test_a_nearly_interpolating_spline_keeps_its_variance_in_wide_gaps():
    x = np.random.default_rng(0).lognormal(size=100)
    fit, at = SmoothingSpline(0, "all").fit(Sample(x, wobble(100))), np.linspace(1, x.max(), 9)
    norms = [np.linalg.norm(fit.equivalent_kernel(x0)) for x0 in at]
    assert_allclose(fit.standard_error(at, textbook=True) / fit.sigma, norms, rtol=1e-6)
