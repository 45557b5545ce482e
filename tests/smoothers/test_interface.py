"""What a user of scientific Python expects of a fit."""

import copy
import importlib.metadata
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import smoothers
from smoothers import METHODS, InputError, LocalPolynomial, Loess, Sample, score_curve, select
from smoothers.analysis import cached

EVERY = [*(method() for method in METHODS.values()), Loess(robust=True)]
each_method = pytest.mark.parametrize("smoother", EVERY, ids=repr)
AT = np.linspace(0.05, 0.95, 7)


def draw(n=200):
    random = np.random.default_rng(0)
    x = random.random(n)
    return x, np.sin(6 * x) + (0.05 + x / 2) * random.standard_normal(n), random.uniform(1, 2, n)


@each_method
def test_arrays_give_the_same_fit_as_their_sample(smoother):
    x, y, w = draw()
    assert_array_equal(smoother.fit(x, y, w).fitted, smoother.fit(Sample(x, y, w)).fitted)
    assert_array_equal(
        smoother.fit(list(x), pd.Series(y)).fitted, smoother.fit(Sample(x, y)).fitted
    )


def test_a_wrong_call_says_what_would_work():
    x, y, _ = draw()
    with pytest.raises(InputError, match="needs x and y"):
        Loess().fit(x)
    with pytest.raises(InputError, match="pass it alone"):
        Loess().fit(Sample(x, y), y)
    with pytest.raises(InputError, match=r"Sample\(x, y\), not a ndarray"):
        select(Loess(), x)


@each_method
@pytest.mark.parametrize("n", [200, 3000])
def test_a_used_fit_pickles_without_its_caches(smoother, n):
    fit = smoother.fit(*draw(n))
    results = fit.to_frame(AT), fit.summary(), fit.residuals
    stored = pickle.dumps(fit)
    assert len(stored) < 20_000 + 80 * n
    for twin in (pickle.loads(stored), copy.deepcopy(fit)):
        pd.testing.assert_frame_equal(twin.to_frame(AT), results[0], rtol=1e-12)
        assert (twin.summary(), twin.smoother) == (results[1], fit.smoother)
        assert_allclose(twin.residuals, results[2], atol=1e-12)


def test_a_score_curve_pickles():
    curve = score_curve(Loess(), Sample(*draw()), [0.3, 0.6])
    assert_array_equal(curve.auto, pickle.loads(pickle.dumps(curve)).auto)


def test_printing_names_the_method_the_rows_and_the_choice():
    x, y, w = draw()
    days = np.datetime64("2020-01-01") + np.arange(200)
    y[3] = np.nan
    assert repr(Sample(days, y, w)) == (
        "<Sample: 199 rows, x from 2020-01-01 to 2020-07-18, weighted, 1 left out>"
    )
    fit = LocalPolynomial().fit(x, y)
    assert repr(fit) == (
        f"<Fit: Local linear, bandwidth {fit.smoother.bandwidth:.4g}, {fit.df:.3g} df, 199 rows>"
    )
    for words in (f"GCV {fit.gcv:.4g}", "Chosen by corrected GCV", "Left out 1 row"):
        assert words in fit.summary()


def test_residuals_are_in_the_order_given():
    x, y, _ = draw()
    y[3] = np.nan
    fit = Loess(0.5).fit(x, y)
    assert_allclose(fit.residuals, y - fit.predict(x), atol=1e-12)
    assert np.flatnonzero(np.isnan(fit.residuals)).tolist() == [3]


def test_a_frame_holds_the_curve_and_its_band_in_the_users_units():
    days, y = pd.date_range("2020-01-01", periods=200), draw()[1]
    fit, at = Loess(0.5).fit(days, y), days[[90, 10]]
    frame = fit.to_frame(at, level=0.8, kind="prediction")
    assert list(frame.x) == list(at)
    expected = [fit.predict(at), fit.standard_error(at), *fit.band(at, 0.8, "prediction")]
    assert_array_equal(frame[["fit", "standard_error", "lower", "upper"]].T, expected)
    assert list(fit.to_frame().x.iloc[[0, -1]]) == [days[0], days[-1]]
    assert len(fit.to_frame(days[5])) == 1


def test_the_default_standard_error_follows_the_noise():
    x, at, random = draw(2000)[0], [0.15, 0.85], np.random.default_rng(1)
    fits = [
        LocalPolynomial(0.1).fit(x, (0.05 + x) * random.standard_normal(2000)) for _ in range(200)
    ]
    actual = np.std([fit.predict(at) for fit in fits], axis=0)
    assert np.mean([fit.standard_error(at) for fit in fits], axis=0) == pytest.approx(
        actual, rel=0.1
    )
    assert fits[0].standard_error(at, textbook=True)[0] > 2 * actual[0]


def test_a_fit_shows_only_what_is_documented():
    fit = Loess(0.5, robust=True).fit(*draw())
    assert {name for name in vars(fit) if not name.startswith("_")} == {"smoother", "sample"}


def test_the_version_is_the_installed_one():
    assert smoothers.__version__ == importlib.metadata.version("smoothscope")


def test_results_are_kept_by_every_argument_and_for_one_owner():
    calls = []

    @cached(size=2)
    def work(sample, first, second=0):
        calls.append((first, second))

    one, other = Sample(*draw()), Sample(*draw())
    for sample, first, second in [(one, 1, 1), (one, 1, 1), (one, 1, 2), (other, 1, 2)]:
        work(sample, first, second=second)
    assert calls == [(1, 1), (1, 2), (1, 2)]
