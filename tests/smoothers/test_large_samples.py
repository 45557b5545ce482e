"""The proxies and the interpolated sums, against direct formulas, where they come into play."""

import tracemalloc
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smoothers import KNearest, LocalPolynomial, Loess, Sample, SmoothingSpline
from smoothers._engines.sums import all_rows
from tests import oracle

DESIGNS = {
    "uniform": lambda random, n: random.random(n),
    "even": lambda random, n: np.arange(n) / 4096,
    "lognormal": lambda random, n: random.lognormal(size=n) / 8,
    "tied": lambda random, n: random.integers(0, 2048, n) / 2048,
    "clustered": lambda random, n: random.integers(0, 9, n) / 9 + random.normal(0, 0.004, n),
    "outlier": lambda random, n: np.append(random.random(n - 1), 1e4),
}


@cache
def draw(design, n=6000, weighted=False):
    random = np.random.default_rng(5)
    x = DESIGNS[design](random, n)
    y, w = np.sin(12 * x) + random.normal(0, 0.3, n), random.uniform(0.2, 3, n) ** weighted
    return x, y, w / w.mean(), Sample(x, y, w)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("smoother", oracle.every_smoother(0.17, 0.3, 700)[:-1], ids=repr)
def test_curves_equal_the_direct_formula(smoother, design):
    x, y, w, sample = draw(design, weighted=True)
    at = np.quantile(x, [0, 0.013, 0.4, 0.77, 0.99])
    rows, fit = oracle.matrix(smoother, sample, x, w, at), smoother.fit(sample)
    assert_allclose(fit.predict(at), rows @ y, rtol=0, atol=1e-6 * y.std())
    norms = (fit.standard_error(at, textbook=True) / fit.sigma) ** 2
    assert_allclose(norms, rows**2 @ (1 / w), rtol=1e-6)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "smoother",
    [
        LocalPolynomial(0.07),
        LocalPolynomial(0.03, 2, "gaussian"),
        LocalPolynomial(0.05, 0, "triangular"),
        LocalPolynomial(0.4, 1, "uniform"),
        Loess(0.25),
        KNearest(1200),
        SmoothingSpline(0.8),
    ],
    ids=repr,
)
def test_sums_are_close_to_those_over_every_row(smoother, design, weighted, monkeypatch):
    sample = draw(design, weighted=weighted)[3]
    quick = smoother.fit(sample)._linear.sums
    monkeypatch.setattr(all_rows, "EXACT_UP_TO", 10**9)
    full = smoother.fit(sample)._linear.sums
    assert not len(full.nodes)
    assert (quick.df, quick.norm) == pytest.approx((full.df, full.norm), rel=1e-3)
    assert (quick.loocv, quick.gcv) == pytest.approx((full.loocv, full.gcv), rel=1e-4)
    assert np.std(quick.fitted() - full.fitted()) < 0.01 * 0.3


@pytest.mark.parametrize("design", ["uniform", "lognormal", "outlier"])
def test_a_very_stiff_spline_on_close_knots_is_the_least_squares_line(design):
    x, y, _, sample = draw(design)
    fit = SmoothingSpline(5, "all").fit(sample)
    assert_allclose(fit.predict(x[:50]), np.polyval(np.polyfit(x, y, 1), x[:50]), atol=1e-6)
    assert (fit.df, fit._linear.sums.norm) == pytest.approx((2, 2), rel=1e-3)


@pytest.mark.parametrize(
    "smoother", [LocalPolynomial(0.07), Loess(0.3), KNearest(20_000), SmoothingSpline(0.9)]
)
def test_a_new_smoothing_allocates_less_than_one_column(smoother):
    sample, at = draw("uniform", n=1_000_000)[3], np.linspace(0, 1, 401)

    def move(value):
        fit = smoother.with_value(value).fit(sample)
        return fit.predict(at), fit.band(at, textbook=True), fit.df, fit.loocv, fit.gcv

    move(smoother.value)
    tracemalloc.start()
    move(smoother.value * 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * sample.n
