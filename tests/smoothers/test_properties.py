"""What must hold for every method, kernel and degree."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.integrate import quad

from smoothers import KERNELS, KNearest, LocalPolynomial, Sample, SmoothingSpline
from tests import oracle

every_smoother = pytest.mark.parametrize("smoother", oracle.every_smoother(), ids=repr)


def on_random_samples(test):
    drawn = given(seed=st.integers(0, 10**6), tied=st.booleans(), weighted=st.booleans())
    quick = settings(max_examples=4, derandomize=True, deadline=None, database=None)
    return every_smoother(quick(drawn(test)))


def draw(seed, tied, weighted, n=40):
    random = np.random.default_rng(seed)
    x = (random.permutation(n) + random.uniform(0.1, 0.9, n)) / n
    if tied:
        x[: n // 4] = x[n // 4 : n // 2]
    w = random.uniform(0.2, 3, n) if weighted else np.ones(n)
    return x, np.sin(6 * x) + random.normal(0, 0.3, n), w / w.mean()


@pytest.mark.parametrize("name", KERNELS)
def test_kernels_integrate_to_one(name):
    area = quad(lambda u: KERNELS[name](np.array(u)), -9, 9, points=[-1, 0, 1])[0]
    assert area == pytest.approx(1)
    assert set(KERNELS) == set(oracle.PROFILES)


@on_random_samples
def test_everything_equals_the_direct_formulas(smoother, seed, tied, weighted):
    x, y, w = draw(seed, tied, weighted)
    sample, at = Sample(x, y, w), np.array([0.7, 0.2, 0.41])
    fit = smoother.fit(sample)
    hat, rows = (oracle.matrix(smoother, sample, x, w, points) for points in (x, at))
    assert_allclose(fit.predict(at), rows @ y, atol=1e-8)
    assert_allclose(fit.equivalent_kernel(at[0]), rows[0], atol=1e-8)
    assert_allclose(fit.fitted, hat @ y, atol=1e-8)
    assert_allclose(fit.leverage, np.diag(hat), atol=1e-8)
    rss, maker = w @ (y - hat @ y) ** 2, (np.eye(40) - hat) @ (np.eye(40) - hat).T
    sigma = np.sqrt(rss / np.trace(maker))
    gcv = rss / 40 / (1 - np.trace(hat) / 40) ** 2
    assert_allclose([fit.df, fit.sigma, fit.gcv], [np.trace(hat), sigma, gcv], rtol=1e-7)
    se, t = (
        sigma * np.sqrt(rows**2 @ (1 / w)),
        stats.t.ppf(0.95, np.trace(maker) ** 2 / np.sum(maker**2)),
    )
    assert_allclose(fit.standard_error(at, textbook=True), se, rtol=1e-7)
    for kind, half in [("confidence", t * se), ("prediction", t * np.hypot(se, sigma))]:
        band = fit.band(at, 0.9, kind, textbook=True)
        assert_allclose(band, [rows @ y - half, rows @ y + half], atol=1e-7)


@on_random_samples
def test_weights_sum_to_one_and_reproduce_polynomials(smoother, seed, tied, weighted):
    x, y, w = draw(seed, tied, weighted)
    degree = getattr(smoother, "degree", int(isinstance(smoother, SmoothingSpline)))
    fit = smoother.fit(Sample(x, y, w))
    for x0 in (x.min(), 0.37, x.max()):
        sums = fit.equivalent_kernel(x0) @ np.vander(x - x0, degree + 1, increasing=True)
        assert_allclose(sums, np.eye(degree + 1)[0], atol=1e-9)


@on_random_samples
def test_row_order_and_units_do_not_matter(smoother, seed, tied, weighted):
    x, y, w = draw(seed, tied, weighted)
    fit, order = smoother.fit(Sample(x, y, w)), np.random.default_rng(seed).permutation(40)
    if smoother.in_x_units:
        smoother = smoother.with_value(smoother.value * 1e6)
    other = smoother.fit(Sample(1e6 * x[order] - 3e7, 5 * y[order] + 100, 7 * w[order]))
    assert_allclose(other.fitted, 5 * fit.fitted[order] + 100, atol=1e-7)
    assert_allclose(
        [other.df, other.loocv, other.gcv], [fit.df, 25 * fit.loocv, 25 * fit.gcv], 1e-7
    )


@on_random_samples
def test_loocv_equals_refitting(smoother, seed, tied, weighted):
    x, y, w = draw(seed, tied, weighted)
    sample = Sample(x, y, w)
    if isinstance(smoother, SmoothingSpline):
        lam, knots = smoother.fit(sample).details["λ"] * 40, np.unique(x)
        refits = [
            oracle.spline_matrix(knots, lam, x, w * keep, x[i]) @ y
            for i, keep in enumerate(1 - np.eye(40))
        ]
    else:
        others = ~np.eye(40, dtype=bool)
        refits = [
            oracle.local_weights(smoother, x[k], w[k], x[i]) @ y[k] for i, k in enumerate(others)
        ]
    assert smoother.fit(sample).loocv == pytest.approx(np.mean(w * (y - refits) ** 2), rel=1e-6)


@every_smoother
def test_a_weight_of_zero_deletes_the_row(smoother):
    x, y, w = draw(0, tied=False, weighted=True)
    w[:5] = 0
    fit, without = smoother.fit(Sample(x, y, w)), smoother.fit(Sample(x[5:], y[5:], w[5:]))
    assert_allclose(fit.fitted, np.r_[[np.nan] * 5, without.fitted])
    assert fit.loocv == pytest.approx(without.loocv)
    assert "5 rows" in fit.notes[0]


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_slope_is_the_local_polynomials_first_coefficient(degree):
    x, y, w = draw(1, tied=True, weighted=True)
    smoother = LocalPolynomial(0.3, degree)
    expected = [oracle.local_weights(smoother, x, w, x0, derivative=1) @ y for x0 in (0.9, 0.1)]
    assert_allclose(smoother.fit(Sample(x, y, w)).slope([0.9, 0.1]), expected)


@pytest.mark.parametrize("smoother", [KNearest(9), LocalPolynomial(0.2, 0), SmoothingSpline(0.5)])
def test_every_method_finds_the_slope_of_a_line(smoother):
    x = draw(2, tied=False, weighted=False)[0]
    assert_allclose(smoother.fit(Sample(x, 3 * x)).slope([0.05, 0.5]), 3)
