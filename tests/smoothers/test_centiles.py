import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import smoothers.data
from smoothers import InputError, Sample, quantile_curves

LEVELS = np.array([0.1, 0.5, 0.9])
BY_RQ = json.loads((Path(__file__).parents[1] / "reference" / "centiles.json").read_text())
AT = np.linspace(0.05, 0.95, 19)
TRUTHS = {
    "normal": lambda x: stats.norm(np.sin(6 * x), 0.3),
    "growing": lambda x: stats.lognorm(0.6, scale=np.exp(2 * x)),
    "changing skew": lambda x: stats.skewnorm(12 * (x - 0.5), loc=x),
    "cauchy": lambda x: stats.cauchy(3 * np.sin(6 * x)),
}


def drawn(name, n):
    random = np.random.default_rng(0)
    x = random.random(n)
    return x, TRUTHS[name](x).rvs(random_state=random)


@pytest.mark.parametrize("n", [4000, 40_000])
@pytest.mark.parametrize("name", TRUTHS)
def test_each_curve_has_its_share_of_the_truth_below_it(name, n):
    below = TRUTHS[name](AT).cdf(quantile_curves(*drawn(name, n), LEVELS).predict(AT))
    # What the sample quantiles of 25 separate strips would miss by.
    allowed = np.sqrt(LEVELS * (1 - LEVELS) * 25 / n)
    assert (np.sqrt(np.mean((below - LEVELS[:, None]) ** 2, axis=1)) < allowed).all()


@pytest.mark.parametrize("name", BY_RQ)
def test_held_out_pinball_loss_is_no_worse_than_rq(name):
    path = Path(smoothers.data.__file__).with_name("examples") / f"{name}.csv"
    x, y = pd.read_csv(path).to_numpy().T
    loss, levels = 0, LEVELS[:, None]
    for fold in range(4):
        held = (np.arange(len(x)) % 4 == fold) & (x > x.min()) & (x < x.max())
        above = y[held] - quantile_curves(x[~held], y[~held], LEVELS).predict(x[held])
        loss += np.maximum(levels * above, (levels - 1) * above).sum()
    assert loss <= BY_RQ[name]


@pytest.mark.parametrize("n", [3, 8, 30, 300])
@pytest.mark.parametrize("name", TRUTHS)
def test_curves_never_cross_even_beyond_the_data(name, n):
    x, y = drawn(name, n)
    levels = [1e-6, *np.linspace(0.01, 0.99, 50), 1 - 1e-6]
    curves = quantile_curves(x**4, y, levels).predict(np.linspace(-1, 2, 200))
    assert np.isfinite(curves).all()
    assert (np.diff(curves, axis=0) >= 0).all()


def test_a_curve_depends_on_neither_the_other_levels_nor_the_units_nor_the_order_of_rows():
    x, y = drawn("changing skew", 500)
    x = x.round(1)
    curves = quantile_curves(Sample(x, y), levels=LEVELS).predict(AT)
    assert quantile_curves(x, y, [0.9, 0.33, 0.1]).predict(AT)[::2] == pytest.approx(curves[::-2])
    order = np.argsort(y)
    moved = quantile_curves(8 * x[order], 1000 * y[order] - 50, LEVELS).predict(8 * AT)
    assert (moved + 50) / 1000 == pytest.approx(curves, abs=1e-4)


def test_a_curve_lies_on_a_heap_of_zeros_for_as_long_as_the_heap_holds_its_share():
    random = np.random.default_rng(0)
    x = random.random(4000)
    y = random.exponential(size=4000) * (random.random(4000) < x)
    curves = quantile_curves(x, y, LEVELS)
    assert (curves.predict(AT) >= 0).all()
    assert (curves.predict(AT[AT < 0.8])[0] == 0).all()
    assert (curves.predict(AT[AT < 0.4])[1] == 0).all()
    assert curves.predict(0.8)[1:] == pytest.approx(np.log(0.8 / (1 - LEVELS[1:])), rel=0.15)


def test_a_few_crowded_x_each_keep_their_own_distribution():
    random = np.random.default_rng(0)
    groups = [random.normal(size=2000), 5 - random.exponential(2, 2000), random.random(2000)]
    curves = quantile_curves(np.repeat([0, 1, 5], 2000), np.concatenate(groups), LEVELS)
    assert curves.predict([0, 1, 5]) == pytest.approx(np.quantile(groups, LEVELS, 1), abs=0.05)


def test_how_far_out_an_outlier_lies_does_not_matter():
    x, y = drawn("normal", 300)
    spiked = quantile_curves(x, np.r_[1e9, y[1:]]).predict(AT)
    assert spiked == pytest.approx(quantile_curves(x, y).predict(AT), abs=0.1)


def test_rows_count_by_their_weights():
    random = np.random.default_rng(0)
    x, noise = random.random((2, 4000))
    curves = quantile_curves(x, x + noise, LEVELS, weights=noise)
    assert curves.predict(AT) == pytest.approx(AT + np.sqrt(LEVELS)[:, None], abs=0.03)


def test_dates_missing_values_and_pickles():
    days = pd.date_range("2020-01-01", periods=200)
    y = np.r_[np.nan, drawn("normal", 199)[1]]
    curves = pickle.loads(pickle.dumps(quantile_curves(days, y)))
    assert curves.predict(days[5:9]) == pytest.approx(
        quantile_curves(range(1, 200), y[1:]).predict(range(5, 9))
    )
    assert curves.predict(days[5]).shape == (3,)
    assert repr(curves) == "<QuantileCurves: 0.1, 0.5, 0.9; 199 rows>"


@pytest.mark.parametrize("slope", [0, 2])
def test_without_noise_every_curve_is_the_line(slope):
    x = np.arange(60.0)
    curves = quantile_curves(x, slope * x + 3).predict(x)
    assert curves == pytest.approx(np.tile(slope * x + 3, (3, 1)), abs=1e-6)


@pytest.mark.parametrize(
    ("levels", "words"),
    [([10, 50], "level is 10"), ([0], "level is 0"), ([np.nan], "is nan"), ([], "Give a list")],
)
def test_a_bad_level_is_named(levels, words):
    with pytest.raises(InputError, match=words):
        quantile_curves(range(9), range(9), levels)
