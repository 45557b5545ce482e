"""Values from an independent dense implementation, to the digits that it gave."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smoothers import LocalPolynomial, Loess, Sample, SmoothingSpline, bias_variance, with_df
from smoothers.data.examples import EXAMPLES


@pytest.fixture(scope="module")
def mcycle():
    example = EXAMPLES["mcycle"]
    return Sample(example.frame()[example.x], example.frame()[example.y])


@pytest.mark.parametrize(
    ("smoother", "curve", "se", "df", "scores"),
    [
        (
            LocalPolynomial(2, 0, "gaussian"),
            [-4.07977, -93.68262, 4.57814],
            4.96345,
            11.2837,
            [689.712, 720.314],
        ),
        (
            LocalPolynomial(2, 1, "gaussian"),
            [-3.86323, -100.22962, 4.75555],
            4.95505,
            12.6251,
            [584.284, 615.844],
        ),
        (Loess(0.3), [-1.52626, -110.23162, 5.34474], 6.94114, 12.5181, [539.577, 555.601]),
        (
            SmoothingSpline(0.6),
            [-0.92505, -112.53844, 2.57251],
            6.14877,
            15.2544,
            [548.411, 575.996],
        ),
    ],
)
def test_motorcycle(mcycle, smoother, curve, se, df, scores):
    fit = smoother.fit(mcycle)
    assert_allclose(fit.predict([10, 20, 40]), curve, rtol=0, atol=6e-6)
    assert fit.standard_error(20, textbook=True) == pytest.approx(se, abs=6e-6)
    assert fit.df == pytest.approx(df, abs=6e-5)
    assert [fit.loocv, fit.gcv] == pytest.approx(scores, abs=6e-4)


@pytest.mark.parametrize(("degree", "bandwidth"), [(0, 1.8732), (1, 2.1184), (2, 3.1181)])
def test_bandwidth_at_twelve_df(mcycle, degree, bandwidth):
    chosen = with_df(LocalPolynomial(degree=degree, kernel="gaussian"), mcycle, 12)
    assert chosen.bandwidth == pytest.approx(bandwidth, abs=6e-5)


@pytest.mark.parametrize(
    ("degree", "edge_bias", "edge_variance", "peak_bias"),
    [
        (0, 0.27868, 0.05893, -0.06253),
        (1, 0.00881, 0.20375, -0.06253),
        (2, -0.00205, 0.39228, -0.0008),
    ],
)
def test_bias_and_variance_of_a_sine(degree, edge_bias, edge_variance, peak_bias):
    x, at = np.linspace(0, 1, 100), [0, np.pi / 8]
    errors = bias_variance(LocalPolynomial(0.2, degree), x, lambda x: np.sin(4 * x), 2, at)
    assert errors.bias == pytest.approx([edge_bias, peak_bias], abs=6e-6)
    assert errors.variance[0] / 4 == pytest.approx(edge_variance, abs=6e-6)
    assert errors.mse == pytest.approx(errors.bias**2 + errors.variance)
