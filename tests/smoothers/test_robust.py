import json
from pathlib import Path

import numpy as np
import pytest

from smoothers import Loess, Sample

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/defaults.json").read_text())


def contaminated(n):
    random = np.random.default_rng(1)
    x = np.linspace(0, 1, n)
    truth, wild = np.sin(2 * np.pi * x), random.random(n) < 0.08
    return x, truth + 0.2 * random.standard_normal(n) + 5 * wild, truth, wild


@pytest.mark.parametrize("name", REFERENCE)
def test_agrees_with_the_symmetric_family_in_r(name):
    data = REFERENCE[name]
    sample = Sample(data["x"], data["y"])
    assert len(data["robust"]) == 4
    for case in data["robust"]:
        fit = Loess(case["span"], case["degree"], robust=True).fit(sample)
        assert fit.predict(data["at"]) == pytest.approx(case["fit"], abs=1e-8 * np.std(data["y"]))
        assert np.sum(fit.robustness_weights < 0.5) == case["down_weighted"]


@pytest.mark.parametrize("n", [300, 8000])
def test_the_automatic_fit_rejects_wild_rows_and_says_so(n):
    x, y, truth, wild = contaminated(n)
    fit = Loess(robust=True).fit(Sample(x, y))
    assert np.mean((fit.fitted - truth) ** 2) < 0.2**2 * 25 / n
    assert fit.robustness_weights[wild].max() < 1e-9
    assert np.mean(fit.robustness_weights[~wild] > 0.5) > 0.95
    assert "approximate" in fit.notes[-1]
    lower, upper = fit.band(x)
    assert np.mean((lower < truth) & (truth < upper)) > 0.8
    assert np.mean(upper - lower) < 4 / n**0.5


def test_reweighting_stops_when_the_residual_scale_is_zero():
    x = np.arange(1.0, 21)
    for span in (0.3, 0.5, 0.75):
        fit = Loess(span, robust=True).fit(Sample(x, x == 10))
        assert np.isfinite([fit.predict(x), *fit.band(x)]).all()
        assert "stopped early" in fit.notes[-1]


def test_it_is_off_by_default():
    x, y, truth, _ = contaminated(300)
    assert np.mean(Loess(0.5).fit(Sample(x, y)).fitted - truth) > 0.2
