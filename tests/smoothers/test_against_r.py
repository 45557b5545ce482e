import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import make_smoothing_spline

from smoothers import LocalPolynomial, Loess, Sample, SmoothingSpline
from smoothers._engines.spline.basis import default_knot_count

R = json.loads((Path(__file__).parents[1] / "reference" / "smoothers.json").read_text())


def data_of(case):
    data = R["sets"][case["set"]]
    weights = data["weights"] if case.get("weighted") else None
    return Sample(data["x"], data["y"], weights), data["at"], np.std(data["y"])


def test_every_case_is_there():
    assert [len(R[name]) for name in ("ksmooth", "loess", "spline")] == [8, 54, 24]


@pytest.mark.parametrize("case", R["ksmooth"])
def test_ksmooth(case):
    sample, at, spread = data_of(case)
    kernel, factor, tolerance = {
        "box": ("uniform", 0.5, 1e-10),
        "normal": ("gaussian", 0.3706506, 1e-3),
    }[case["kernel"]]
    fit = LocalPolynomial(factor * case["bandwidth"], 0, kernel).fit(sample)
    assert_allclose(fit.predict(at), case["fit"], rtol=0, atol=tolerance * spread)


@pytest.mark.parametrize("case", R["loess"])
def test_loess(case):
    sample, at, spread = data_of(case)
    fit = Loess(case["span"], case["degree"]).fit(sample)
    assert_allclose(fit.predict(at), case["fit"], rtol=0, atol=1e-8 * spread)
    assert_allclose(fit.standard_error(at, textbook=True), case["se"], rtol=1e-8)
    ours = {"sigma": fit.sigma, "df": fit.df, "t_degrees": fit._linear.t_degrees}
    assert ours == pytest.approx({name: case[name] for name in ours}, rel=1e-8)


@pytest.mark.parametrize("case", R["spline"])
def test_smooth_spline(case):
    sample, at, spread = data_of(case)
    fit = SmoothingSpline(case["spar"]).fit(sample)
    assert_allclose(fit.predict(at), case["fit"], rtol=0, atol=2e-3 * spread)
    assert (fit.df, fit.gcv) == pytest.approx((case["df"], case["gcv"]), rel=2e-3)
    assert fit.details["knots"] == case["knots"]
    scaled = fit.details["λ"] * sample.n / np.ptp(sample.x) ** 3
    # R's 0.333 for 1/3 lowers its penalty's diagonal, and so raises its λ, by about 0.24%.
    assert case["lambda"] / scaled == pytest.approx(1.0024, abs=2e-4)


def test_knot_rule():
    assert [default_knot_count(m) for m in R["knot_rule"]["distinct"]] == R["knot_rule"]["knots"]


@pytest.mark.parametrize("spar", [0.2, 0.6, 0.9])
def test_spline_with_all_knots_equals_scipy(spar):
    random = np.random.default_rng(3)
    x = np.cumsum(random.uniform(0.3, 1, 120))
    y, w = np.sin(x / 6) + random.normal(size=120), random.uniform(0.5, 2, 120)
    fit = SmoothingSpline(spar, "all").fit(Sample(x, y, w))
    expected = make_smoothing_spline(x, y, w / w.mean(), lam=fit.details["λ"] * 120)
    at = np.linspace(x[0], x[-1], 77)
    assert_allclose(fit.predict(at), expected(at), rtol=0, atol=1e-8)
    assert_allclose(fit.slope(at), expected(at, 1), rtol=0, atol=1e-8)
