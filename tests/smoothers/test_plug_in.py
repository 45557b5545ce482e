import json
from pathlib import Path

import numpy as np
import pytest

from smoothers import InputError, LocalPolynomial, Loess, Sample, select

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/defaults.json").read_text())
GAUSSIAN = LocalPolynomial(kernel="gaussian")
X, Y = (np.array(REFERENCE["sine"][column]) for column in "xy")


def plug_in(x, y, smoother=GAUSSIAN, weights=None):
    return select(smoother, Sample(x, y, weights), by="plugin").value


# dpill bins x and cuts its kernels short, which tells most in the gap in faithful's x.
@pytest.mark.parametrize(
    ("name", "tolerance"),
    [("mcycle", 0.005), ("cars", 0.005), ("sine", 0.005), ("heavy", 0.005), ("faithful", 0.03)],
)
def test_agrees_with_dpill(name, tolerance):
    case = REFERENCE[name]
    assert plug_in(case["x"], case["y"]) == pytest.approx(case["dpill"], rel=tolerance)


def test_nears_the_asymptotically_best_bandwidth():
    random = np.random.default_rng(0)
    x = random.random(20_000)
    y = np.sin(2 * np.pi * x) + 0.3 * random.standard_normal(len(x))
    best = (0.3**2 / (2 * np.pi**0.5) / ((2 * np.pi) ** 4 / 2) / len(x)) ** (1 / 5)
    assert plug_in(x, y) == pytest.approx(best, rel=0.06)


def test_other_kernels_get_the_equivalent_bandwidth():
    ratio = plug_in(X, Y, LocalPolynomial()) / plug_in(X, Y)
    assert ratio == pytest.approx((30 * np.pi**0.5) ** (1 / 5))


def test_follows_the_units_of_x_and_ignores_those_of_y():
    assert plug_in(1e9 + 1e4 * X, 5 - 1e-6 * Y) == pytest.approx(1e4 * plug_in(X, Y), rel=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, Y, Loess()), "degree 1"),
        ((X, Y, LocalPolynomial(degree=2)), "degree 1"),
        ((X[:9], Y[:9]), "at least 10 distinct x"),
        ((X, Y, GAUSSIAN, 1 + X), "no weights"),
        ((X, 0 * Y), "no noise or no curvature"),
    ],
)
def test_says_when_it_does_not_apply(arguments, message):
    with pytest.raises(InputError, match=message):
        plug_in(*arguments)
