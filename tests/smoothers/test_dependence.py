import numpy as np
import pytest
from scipy.signal import lfilter

from benchmarks.trials import CURVES
from smoothers import Sample
from smoothers.inference.dependence import Dependence, dependence
from smoothers.inference.outliers import without_spikes
from smoothers.sample import indexed


def rows(x, y):
    return indexed(Sample(x, y))


def autoregressive(random, rho, n):
    return lfilter([(1 - rho**2) ** 0.5], [1, -rho], random.standard_normal(n))


@pytest.mark.parametrize(("rho", "n"), [(0.3, 2000), (0.7, 2000), (0.7, 200_000), (0.95, 20_000)])
def test_recovers_the_correlation_and_the_variance(rho, n):
    x = np.linspace(0, 1, n)
    y = CURVES["bumps"](x) + 0.3 * autoregressive(np.random.default_rng(0), rho, n)
    found = dependence(rows(x, y))
    assert 1 - found.correlation == pytest.approx(1 - rho, rel=0.2)
    assert found.variance == pytest.approx(0.09, rel=0.2)


def test_a_yearly_cycle_does_not_add_to_the_correlation_of_days():
    days = np.arange(7000)
    y = 8 * np.sin(2 * np.pi * days / 365) + 3 * autoregressive(np.random.default_rng(0), 0.8, 7000)
    assert dependence(rows(days, y)).correlation == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize("even", [True, False])
@pytest.mark.parametrize("curve", ["sine", "bumps", "Doppler", "step", "seasons"])
def test_the_curve_is_rarely_taken_for_correlation(curve, even):
    random, false = np.random.default_rng(1), []
    truth = CURVES.get(curve, lambda x: np.sin(2 * np.pi * x * len(x) / 12) + 10 * x**2)
    for n in (200, 1000):
        for sd in np.repeat([0.3, 0.1, 0.01, 0.001, 0], 4):
            x = np.linspace(0, 1, n) if even else random.random(n)
            y = truth(x) + sd * random.standard_normal(n)
            false.append(dependence(rows(x, y)).correlation > 0)
    assert np.mean(false) <= 0.1


@pytest.mark.parametrize("rho", [0.3, 0.7, 0.95])
@pytest.mark.parametrize("width", [0.5, 1, 3, 30])
def test_inflation_is_close_to_the_sum_over_a_gaussian_window(rho, width):
    lags = np.arange(-300, 301)
    weights = np.exp(-0.5 * (lags / width) ** 2)
    weights /= weights.sum()
    exact = weights @ rho ** np.abs(lags) / weights.max()
    assert Dependence(1, rho, 0, 1, 1).inflation(1 / weights.max()) == pytest.approx(
        exact, rel=0.06
    )


def test_tells_copied_rows_from_honest_ties():
    random = np.random.default_rng(2)
    x = np.repeat(np.linspace(0, 1, 150), 3)
    step, fresh = CURVES["step"](x), 0.3 * random.standard_normal(450)
    shared = np.repeat(fresh[::3], 3)
    assert dependence(rows(x, step + fresh / 100)).repeats == 1
    assert dependence(rows(x, step + shared)).repeats == 3
    assert dependence(rows(x, step + shared + fresh / 20)).repeats == pytest.approx(3, rel=0.05)
    assert dependence(rows(x[1:], (step + shared)[1:])).repeats == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize("ties", [1, 3, 20])
def test_gross_outliers_are_found_at_the_ends_and_among_ties(ties):
    x = np.arange(240) // ties * ties / 240
    y = np.sin(4 * x) + 0.3 * np.random.default_rng(3).standard_normal(240)
    assert without_spikes(rows(x, y))[1] == 0
    y[[0, 100, 239]] += [30, -1e6, 40]
    tamed, count = without_spikes(rows(x, y))
    assert count == 3
    assert np.abs(tamed.y).max() < 3


@pytest.mark.parametrize("curve", [CURVES["step"], lambda x: np.exp(-20 * x), np.sqrt])
def test_jumps_and_steep_ends_are_not_outliers(curve):
    x = np.linspace(0, 1, 60)
    y = curve(x) + 0.01 * np.random.default_rng(4).standard_normal(60)
    assert without_spikes(rows(x, y))[1] == 0
