from pathlib import Path

import numpy as np
import pytest

from benchmarks.trials import METHODS, Setting
from smoothers import (
    AdaptiveSpline,
    InputError,
    KNearest,
    LocalPolynomial,
    Loess,
    Sample,
    SmoothingSpline,
    choose,
    score_curve,
    select,
    with_df,
)
from smoothers._engines.spline.basis import default_knot_count

CO2 = Path(__file__).parents[2] / "smoothers/data/examples/co2.csv"
GAUSSIAN = LocalPolynomial(kernel="gaussian")
FAMILIES = [LocalPolynomial(), Loess(), KNearest(), SmoothingSpline(), AdaptiveSpline()]
each_family = pytest.mark.parametrize("smoother", FAMILIES, ids=lambda smoother: smoother.title)
each_method = pytest.mark.parametrize("smoother", METHODS.values(), ids=list(METHODS))


def draw(curve="wave", noise="constant", spread="random", n=150):
    batch = Setting(curve, noise, spread, n).batches(1, seed=0)[0]
    return batch.x, batch.y[0]


def chosen_df(smoother, x, y):
    return smoother.fit(Sample(x, y)).df


def seasonal(n):
    x = np.arange(1.0, n + 1)
    truth = np.sin(2 * np.pi * x / 12)
    return Sample(x, truth + 0.1 * np.random.default_rng(0).standard_normal(n)), truth


def test_plain_gcv_chases_correlated_noise_and_the_default_does_not():
    sample = Sample(*draw(noise="correlated", spread="even", n=200))
    gcv, auto = (select(SmoothingSpline(), sample, by).fit(sample).df for by in ("gcv", "auto"))
    assert auto < 15 < 40 < gcv


@each_family
def test_the_choice_ignores_units_offsets_and_row_order(smoother):
    x, y = draw(noise="correlated", spread="even")
    x, y[70] = np.round(100 * x), 9
    order = np.random.default_rng(0).permutation(len(x))
    forms = [(1.7e12 + 8.64e7 * x, y), (1e-9 * x, -1e-9 * y), (x, y + 1e9), (x[order], y[order])]
    expected = chosen_df(smoother, x, y)
    assert [chosen_df(smoother, *form) for form in forms] == pytest.approx([expected] * 4, rel=1e-4)


@each_family
@pytest.mark.parametrize("copies", [2, 3])
def test_rows_entered_more_than_once_change_nothing(smoother, copies):
    x, y = draw()
    repeated = Sample(np.tile(x, copies), np.tile(y, copies))
    choice = choose(smoother, repeated)
    assert choice.smoother.fit(repeated).df == pytest.approx(chosen_df(smoother, x, y), rel=0.1)
    assert f"repeated rows (×{copies})" in choice.reason


@pytest.mark.parametrize("smoother", FAMILIES[:-1], ids=lambda smoother: smoother.title)
def test_ties_outliers_and_a_far_row_change_little(smoother):
    x, y = draw()
    spiked = y.copy()
    spiked[[40, 110]] += [15, -200]
    forms = [(np.round(x, 2), y), (x, spiked), (np.r_[x, 50], np.r_[y, 0])]
    expected = chosen_df(smoother, x, y)
    assert [chosen_df(smoother, *form) for form in forms] == pytest.approx([expected] * 3, rel=0.25)
    assert "2 gross outliers" in choose(smoother, Sample(x, spiked)).reason


@each_family
def test_small_noisy_samples_are_never_interpolated(smoother):
    (batch,) = Setting("sine", spread="random", n=15).batches(1, seed=0)
    assert max(chosen_df(smoother, batch.x, y) for y in batch.y) < 10


@each_method
def test_tiny_samples_get_a_curve(smoother):
    for n in (2, 3, 4, 5, 7, 10):
        x, y = draw(n=n)
        fit = smoother.fit(Sample(x, y))
        assert np.isfinite(fit.fitted).all()
        assert fit.df < max(4.1, n - 2)


@each_method
def test_data_without_noise_are_followed_and_no_more(smoother):
    x = np.linspace(0, 1, 100)
    assert chosen_df(smoother, x, np.full(100, 3.0)) < 4.1
    assert smoother.fit(Sample(x, np.sin(5 * x))).fitted == pytest.approx(np.sin(5 * x), abs=0.05)


@each_family
@pytest.mark.parametrize("n", [1000, 12_000])
def test_a_fast_cycle_is_found(smoother, n):
    sample, truth = seasonal(n)
    choice = choose(smoother, sample)
    assert np.std(choice.smoother.fit(sample).fitted - truth) < 0.09
    assert choice.reason == "Chosen by corrected GCV."


def test_knots_are_raised_only_when_the_data_or_the_df_call_for_it():
    sample, _ = seasonal(1000)
    assert select(SmoothingSpline(), sample, "gcv").knots > 2 * default_knot_count(1000)
    assert with_df(SmoothingSpline(), sample, 400).fit(sample).df == pytest.approx(400)
    assert with_df(SmoothingSpline(), sample, 12).knots is None
    assert select(SmoothingSpline(knots=30), sample).knots == 30
    assert select(SmoothingSpline(), Sample(*draw(n=1000))).knots is None


@pytest.mark.parametrize("smoother", [GAUSSIAN, Loess(), SmoothingSpline()])
def test_the_scores_on_co2_dip_at_the_seasons_and_at_the_trend(smoother):
    table = np.loadtxt(CO2, delimiter=",", skiprows=1)
    curve = score_curve(smoother, Sample(*table.T))
    for score in ("auto", "gcv", "loocv"):
        seasons, trend = curve.df[curve.minima(score)]
        assert seasons > 2 * 39  # Two for each year.
        assert 4 < trend < 12


@pytest.mark.parametrize("by", ["aicc", "gcv", "loocv"])
def test_a_named_score_is_minimised(by):
    sample = Sample(*draw(n=60))
    chosen = select(GAUSSIAN, sample, by).value
    scores = getattr(score_curve(GAUSSIAN, sample, [chosen, *np.geomspace(0.01, 1, 150)]), by)
    assert scores[0] <= scores.min() * (1 + 1e-5)


def test_aicc_follows_its_definition():
    x, y = draw(n=40)
    weights = np.exp(-0.5 * ((x[:, None] - x) / 0.05) ** 2)
    hat = weights / weights.sum(axis=1, keepdims=True)
    df = np.trace(hat)
    expected = np.log(np.mean((y - hat @ y) ** 2)) + (1 + df / 40) / (1 - (df + 2) / 40)
    curve = score_curve(LocalPolynomial(degree=0, kernel="gaussian"), Sample(x, y), [0.05])
    assert np.log(curve.aicc[0]) + 1 == pytest.approx(expected)


def test_the_reason_names_correlation_and_the_end_of_the_range():
    assert "serial correlation" in choose(Loess(), Sample(*draw(noise="correlated", n=500))).reason
    assert "smooth end" in choose(GAUSSIAN, Sample(range(30), range(30))).reason
    with pytest.raises(InputError, match="Use one of: auto"):
        select(GAUSSIAN, Sample(*draw()), by="eye")
