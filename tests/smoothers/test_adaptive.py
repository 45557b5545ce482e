import pickle

import numpy as np
import pytest

from benchmarks.trials import Setting
from smoothers import (
    AdaptiveSpline,
    InputError,
    Sample,
    SmoothingSpline,
    bias_variance,
    score_curve,
    select,
    smooth,
    with_df,
)


def skewed(n=120, seed=0):
    """A curve that levels off, with noise that grows, on x with a long tail and some ties."""
    random = np.random.default_rng(seed)
    x = np.exp(random.normal(size=n)).round(3 if n > 1000 else 2)
    truth = np.log1p(3 * x)
    return x, truth + 0.25 * truth * random.normal(size=n), truth


def hat_matrix(smoother, x, weights=None):
    """By fitting each unit vector, so with no use of leverages or kernels."""
    return np.column_stack(
        [smoother.fit(Sample(x, unit, weights)).fitted for unit in np.eye(len(x))]
    )


@pytest.mark.parametrize("weighted", [False, True])
def test_a_chosen_smoother_is_linear_and_its_figures_follow_from_its_matrix(weighted):
    x, y, _ = skewed(40)
    w = np.linspace(0.5, 1.5, 40) if weighted else np.ones(40)
    fit = smooth(x, y, w)
    hat = hat_matrix(fit.smoother, x, w)
    residuals, df = y - hat @ y, np.trace(hat)
    assert fit.fitted == pytest.approx(hat @ y)
    assert fit.equivalent_kernel(x[7]) == pytest.approx(hat[7], abs=1e-9)
    assert hat.sum(axis=1) == pytest.approx(1)
    assert fit.leverage == pytest.approx(np.diag(hat))
    assert fit.df == pytest.approx(df)
    assert fit.gcv == pytest.approx(np.mean(w * residuals**2) / (1 - df / 40) ** 2)
    assert fit.loocv == pytest.approx(np.mean(w * (residuals / (1 - np.diag(hat))) ** 2))
    assert fit.standard_error(x, textbook=True) == pytest.approx(
        fit.sigma * np.sqrt(hat**2 @ (1 / w))
    )
    if not weighted:
        errors = bias_variance(fit.smoother, x, np.sin, 2.0, x)
        assert errors.bias == pytest.approx(hat @ np.sin(x) - np.sin(x), abs=1e-9)
        assert errors.variance == pytest.approx(4 * (hat**2).sum(axis=1))


def test_a_large_sample_is_summed_as_if_row_by_row():
    x, y, _ = skewed(30_000)
    fit = smooth(x, y)
    kernel = fit.equivalent_kernel(2.0)
    assert fit.predict(2.0) == pytest.approx(kernel @ y, rel=1e-9)
    assert fit.standard_error(2.0, textbook=True) == pytest.approx(
        fit.sigma * np.linalg.norm(kernel), rel=1e-6
    )
    assert fit.df == pytest.approx(fit.leverage.sum(), rel=1e-3)


@pytest.mark.parametrize("df", [2.1, 5, 12, 13, 95, 97, 400, 1500])
def test_any_df_can_be_asked_for(df):
    x = np.random.default_rng(0).random(3000)
    sample = Sample(x, np.sin(40 * x) + np.cos(1e4 * x))
    smoother = with_df(AdaptiveSpline(), sample, df)
    assert smoother.fit(sample).df == pytest.approx(df, rel=2e-3)
    assert 2 + 1 / smoother.stiffness == pytest.approx(df, rel=0.03)


def test_df_falls_all_along_the_slider():
    x, y, _ = skewed(600)
    assert (np.diff(score_curve(AdaptiveSpline(), Sample(x, y)).df) < 0).all()


def test_it_beats_the_smoothing_spline_on_skewed_data():
    def error(smoother, x, y, truth):
        return np.mean((smoother.fit(Sample(x, y)).fitted - truth) ** 2)

    samples = [skewed(seed=seed) for seed in range(20)]
    ratios = [error(AdaptiveSpline(), *one) / error(SmoothingSpline(), *one) for one in samples]
    assert np.median(ratios) < 0.7


def test_a_straight_line_is_kept():
    x, _, _ = skewed()
    at = np.linspace(-1, 20, 50)
    assert smooth(x, 3 - 2 * x).predict(at) == pytest.approx(3 - 2 * at, abs=1e-5)


def test_mirrored_data_give_the_mirrored_curve():
    x, y, _ = skewed()
    assert smooth(-x, -y).fitted == pytest.approx(-smooth(x, y).fitted, abs=0.01 * y.std())


def test_gross_outliers_and_a_far_row_leave_the_rest_of_the_curve_alone():
    (batch,) = Setting("wave", spread="random", n=150).batches(1, seed=0)
    x, y = batch.x, batch.y[0]
    clean, spiked = smooth(x, y), y.copy()
    spiked[[40, 110]] += [15, -200]
    assert smooth(x, spiked).df == pytest.approx(clean.df, rel=0.25)
    moved = smooth(np.r_[x, 50], np.r_[y, 0]).predict(x) - clean.fitted
    assert np.std(moved) < np.std(clean.fitted - batch.truth) / 2


def test_a_void_is_bridged_smoothly_and_marked():
    random = np.random.default_rng(0)
    x = np.r_[random.random(100), 9999]
    y = np.r_[5 * x[:-1] + random.normal(0, 0.1, 100), 2]
    fit, at = smooth(x, y), np.geomspace(0.9, 9990, 300)
    assert y.min() < fit.predict(at).min() < fit.predict(at).max() < y.max() + 2
    differences = (fit.predict(at * (1 + 1e-6)) - fit.predict(at)) / (at * 1e-6)
    assert fit.slope(at) == pytest.approx(differences, abs=1e-3)
    assert list(fit.unsupported([0.5, 5000])) == [False, True]


@pytest.mark.parametrize(
    "x",
    [
        np.exp(3 * np.random.default_rng(0).normal(size=400)),
        np.r_[-1e12, np.linspace(0, 1, 40), 1e12],
        np.arange(60) % 3 + 1e-6 * np.random.default_rng(0).random(60),
        np.arange(30) % 2,
        np.r_[np.zeros(50), 1, 2.5],
    ],
    ids=["many powers of ten", "two far rows", "tight clumps", "two values", "nearly all tied"],
)
def test_extreme_x_give_weights_that_sum_to_one(x):
    y = np.random.default_rng(1).normal(size=len(x))
    fit, at = smooth(x, y), np.linspace(x.min(), x.max(), 50)
    assert fit.equivalent_kernel(x[1]).sum() == pytest.approx(1)
    assert np.abs(fit.predict(at)).max() < np.abs(y).max()
    assert np.isfinite(fit.band(at)).all()


def test_choosing_again_learns_afresh():
    first, second = (Sample(*skewed(seed=seed)[:2]) for seed in (0, 1))
    chosen = pickle.loads(pickle.dumps(select(AdaptiveSpline(), first)))
    assert select(chosen, second) == select(AdaptiveSpline(), second) != chosen
    assert AdaptiveSpline(chosen.stiffness).fit(first).smoother == chosen


def test_a_bad_stiffness_is_refused():
    with pytest.raises(InputError, match="stiffness is 0"):
        AdaptiveSpline(0)
