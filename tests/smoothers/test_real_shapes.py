"""Small samples with the shapes that real files have, under each method's defaults."""

import numpy as np
import pytest

from smoothers import METHODS, LocalPolynomial, Loess, Sample, choose, select, smooth
from smoothers.analysis import EquivalentKernel, turns

each_method = pytest.mark.parametrize("method", METHODS.values(), ids=list(METHODS))
each_curved_method = pytest.mark.parametrize("key", ["local", "loess", "spline", "adaptive"])


def noise(n, seed=0):
    return np.random.default_rng(seed).normal(size=n)


def visits():
    x = np.repeat([0, 0.25, 0.5, 1, 2, 3.5, 5, 7, 9, 12, 24], 10) * (1 + 0.01 * noise(110, 1))
    return x, 10 * (np.exp(-x / 12) - np.exp(-2 * x)) + noise(110)


def doubling_doses():
    x = np.repeat(2.0 ** np.arange(-4, 4), 6)
    return x, x / (2 + x) + 0.02 * noise(48)


def long_noisy_tail():
    x = np.exp(0.6 * noise(200, 1))
    return x, x**0.8 * (1 + 0.15 * noise(200))


def two_clusters():
    x = np.r_[np.linspace(0, 2, 60), np.linspace(8, 10, 60)]
    return x, 0.5 * np.sin(2 * x) + 0.2 * noise(120)


def mostly_zero():
    x = np.r_[np.zeros(150), np.sort(10 * np.random.default_rng(1).random(20))]
    return x, x / 2 + 0.3 * noise(170)


SHAPES = [visits, doubling_doses, long_noisy_tail, two_clusters, mostly_zero]


@each_method
@pytest.mark.parametrize("shape", SHAPES)
def test_the_curve_is_whole_near_the_rows_and_inside_its_band(method, shape):
    x, y = shape()
    fit, at = method().fit(Sample(x, y)), np.linspace(x.min(), x.max(), 801)
    curve, margin = fit.predict(at), np.ptp(y) / 4
    assert ((y.min() - margin < curve) & (curve < y.max() + margin)).all()
    for kind in ("confidence", "simultaneous", "prediction"):
        lower, upper = fit.band(at, kind=kind)
        assert ((lower < curve) & (curve < upper)).all()


@each_curved_method
def test_rows_crowded_at_one_x_do_not_bend_a_line(key):
    x, y = mostly_zero()
    at = np.linspace(0, x.max(), 200)
    assert METHODS[key]().fit(Sample(x, y)).predict(at) == pytest.approx(at / 2, abs=0.3)


@each_curved_method
def test_one_high_row_in_a_thin_tail_does_not_decide_the_smoothing(key):
    random = np.random.default_rng(0)
    x = np.r_[random.binomial(50, 0.4, 4000) + random.integers(-10, 11, 4000), 46, 48, 50]
    y = np.r_[np.exp(0.6 * noise(4000)), 1, 15, 1]
    assert METHODS[key]().fit(Sample(x, y)).predict(48) < 5


@each_curved_method
@pytest.mark.parametrize("n", [7, 9, 12])
def test_a_few_clean_points_get_their_curve(key, n):
    x = np.linspace(0, 2 * np.pi, n)
    y = np.sin(x) + 0.01 * noise(n)
    assert METHODS[key]().fit(Sample(x, y)).fitted == pytest.approx(y, abs=0.25)


@each_curved_method
def test_an_irregular_cycle_is_not_taken_for_noise(key):
    y = np.zeros(300)
    for t, shock in enumerate(noise(298), 2):
        y[t] = 1.55 * y[t - 1] - 0.85 * y[t - 2] + shock
    assert np.std(METHODS[key]().fit(Sample(np.arange(300), y)).fitted - y) < y.std() / 3


def test_robust_loess_passes_one_outlier_in_clean_data():
    x = np.arange(20.0)
    truth = 10 * np.sin(0.3 * x)
    sample = Sample(x, truth + 0.02 * noise(20) + 30 * (x == 15))
    lower, upper = Loess(robust=True).fit(sample).band(15)
    assert truth[15] - 1 < lower < upper < truth[15] + 1
    # With a short span given, a whole window is rejected, as it is in R.
    assert np.abs(Loess(0.3, robust=True).fit(sample).band(x)).max() < 100


def test_peaks_come_by_prominence_and_ripples_do_not_make_them_doubtful():
    x = np.linspace(0, 100, 6000)
    peaks = [(70, 0.15, 100), (20, 0.1, 40), (45, 3, 10)]
    y = sum(height * np.exp(-0.5 * ((x - at) / width) ** 2) for at, width, height in peaks)
    found = turns(smooth(x, y + 0.2 * noise(6000)), x, 0.95)[:3]
    assert [turn.x for turn in found] == pytest.approx([70, 20, 45], abs=0.5)
    assert all(turn.peak and turn.significant for turn in found)


def test_only_a_series_is_said_to_have_serial_correlation():
    random, errors = np.random.default_rng(0), noise(500)
    for t in range(1, 500):
        errors[t] += 0.8 * errors[t - 1]
    x, shuffled = np.sort(random.random(500)), random.permutation(500)
    assert "serial correlation" in choose(Loess(), Sample(x, errors)).reason
    reason = choose(Loess(), Sample(x[shuffled], errors[shuffled])).reason
    assert "likeness between neighbouring rows" in reason
    assert (
        choose(Loess(), Sample(x, np.sin(6 * x) + noise(500))).reason == "Chosen by corrected GCV."
    )


def test_a_given_bandwidth_keeps_its_gaps_unless_widened():
    sample = Sample(*two_clusters())
    assert np.isnan(LocalPolynomial(0.5).fit(sample).predict(5))
    assert np.isfinite(LocalPolynomial(0.5, widen=True).fit(sample).predict(5))
    assert np.isnan(LocalPolynomial(widen=False).fit(sample).predict(5))
    assert not select(LocalPolynomial(), sample, "gcv").widen


@pytest.mark.parametrize("smoother", [LocalPolynomial(0.1), LocalPolynomial(0.1, 2), Loess(0.2)])
def test_widening_changes_nothing_where_x_is_even(smoother):
    x = np.linspace(0, 1, 200)
    sample, at = Sample(x, noise(200)), np.linspace(0, 1, 333)
    widened = smoother.with_switches_set(automatic=True).fit(sample)
    assert widened.smoother.widen
    assert widened.predict(at) == pytest.approx(smoother.fit(sample).predict(at))


def test_a_widened_window_is_still_a_weighted_least_squares_fit():
    x, y = visits()
    fit = LocalPolynomial(0.5, widen=True).fit(Sample(x, y))
    for x0 in (6, 12.4, 18):
        radius = EquivalentKernel(fit, x0).reach
        weights = np.clip(1 - ((x - x0) / radius) ** 2, 0, None)
        assert radius > 0.5
        assert fit.predict(x0) == pytest.approx(np.polyfit(x - x0, y, 1, w=weights**0.5)[1])
