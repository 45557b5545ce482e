"""The page's numbers from a notebook, against direct formulas, with x far from zero."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from smoothers import LocalPolynomial, Loess, Sample, SmoothingSpline, analysis, choose
from tests import oracle

RANDOM = np.random.default_rng(0)
X = 1900 + np.sort(RANDOM.uniform(0, 100, 120))


def truth(x):
    return 50 + np.sin((x - 1900) / 12)


Y, W = truth(X) + RANDOM.normal(0, 0.2, 120), RANDOM.uniform(0.5, 2, 120)
W /= W.mean()
SAMPLE, PLAIN = Sample(X, Y, W), Sample(X, Y)
SMOOTHERS = [*oracle.every_smoother(20, 0.4, 15)[:-1], SmoothingSpline(0.7, "all")]


@pytest.mark.parametrize("smoother", SMOOTHERS, ids=repr)
def test_the_matrix_its_diagonal_and_its_rows(smoother):
    fit, direct = smoother.fit(SAMPLE), oracle.matrix(smoother, SAMPLE, X, W, X)
    rows = np.array([0, 7, 60])
    assert_allclose(analysis.smoother_matrix(fit), direct, atol=1e-6)
    assert_allclose(analysis.leverage_at(fit, rows), np.diag(direct)[rows], atol=1e-6)
    kernel = analysis.EquivalentKernel(fit, X[7])
    assert_allclose(kernel.weights(X[::-1])[::-1] * W, direct[7], atol=1e-6)
    assert kernel.moments(2)[2] == pytest.approx(direct[7] @ (X - X[7]) ** 2, abs=1e-3)


def test_the_local_polynomial_and_the_edges():
    fit, weights = LocalPolynomial(10, 2).fit(PLAIN), np.clip(1 - ((X - 1950) / 10) ** 2, 0, None)
    direct = np.polyval(np.polyfit(X - 1950, Y, 2, w=weights**0.5), [5, -3])
    assert_allclose(analysis.EquivalentKernel(fit, 1950).polynomial([1955, 1947]), direct)
    assert_allclose(analysis.edge_zones(fit), [(X[0], X[0] + 10), (X[-1] - 10, X[-1])])


def test_residual_checks():
    fit = Loess(0.4).fit(SAMPLE)
    checks = analysis.check_residuals(fit)
    assert_allclose([checks.x, checks.residuals], [X, fit.residuals], atol=1e-9)
    scaled = fit.residuals * W**0.5 / analysis.noise_sd(fit, X)
    assert_allclose(checks.scaled, scaled, atol=1e-9)
    centred = scaled - scaled.mean()
    assert checks.autocorrelation[1] == pytest.approx(
        centred[2:] @ centred[:-2] / np.sum(centred**2)
    )
    expected, seen = analysis.normal_quantiles(scaled)
    assert_allclose([expected[0], seen[0]], [stats.norm.ppf(0.5 / 120), scaled.min()])


def test_a_lines_share_is_the_adjusted_r_squared():
    adjusted = 1 - (1 - stats.linregress(X, Y).rvalue ** 2) * 119 / 118
    line = LocalPolynomial(1e6, kernel="uniform").fit(PLAIN)
    assert analysis.share_explained(line) == pytest.approx(adjusted)


def test_the_risk_curve_and_its_lowest_point():
    choice, experiment = choose(Loess(widen=False), PLAIN), analysis.Experiment(PLAIN, truth, 0.2)
    curve = analysis.searched_curve(PLAIN, choice)
    risks = analysis.risk_curve(experiment, curve)
    for place in (5, -5):
        matrix = oracle.matrix(curve.smoothers[place], PLAIN, X, np.ones(120), X)
        error = np.mean((matrix @ truth(X) - truth(X)) ** 2) + 0.04 * np.sum(matrix**2) / 120
        assert risks.risk[place] == pytest.approx(0.04 + error)
    value, lowest = analysis.lowest_risk(experiment, curve, choice.scale)
    assert lowest.risk == pytest.approx(risks.risk.min(), rel=2e-3)
    tested = analysis.held_out_curve(analysis.HeldOut.fresh(experiment), curve)
    assert np.interp(value, curve.values, tested) == pytest.approx(lowest.risk, rel=0.15)


def test_the_significance_map_finds_the_rises_and_the_fall():
    signs = analysis.significance_map(LocalPolynomial(), PLAIN, [0.5, 15], [1975, 1938, 1905])
    assert np.isnan(signs[0]).all()
    assert signs[1].tolist() == [1, -1, 1]


def test_a_quick_fit_stands_in_only_until_the_robust_one_is_made():
    y = Y + 5 * (np.arange(120) % 17 == 8)
    sample, robust = Sample(X, y), Loess(0.4, robust=True)
    stand_in, exact = analysis.quick_fit(sample, robust), analysis.recent_fit(sample, robust)
    assert stand_in.robustness_weights is None
    assert_allclose(stand_in.residuals, exact.residuals, atol=0.1)
    assert analysis.quick_fit(sample, robust) is exact
