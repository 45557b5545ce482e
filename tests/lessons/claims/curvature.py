import numpy as np

from tests.lessons.measures import (
    after,
    degrees,
    error,
    estimate,
    mean_error,
    rivals,
    truth,
    weights,
)
from tests.lessons.text import checks


@checks("curvature", 1)
def _(text, s):
    text.claims("above the floor of a valley", estimate(s) > truth(s) + 1)
    text.claims("below the top of a hill", estimate(s, 0.45) < truth(s, 0.45) - 0.5)
    text.claims("drop into the valley", abs(estimate(after(s, "degree", 2)) - truth(s)) < 0.25)


@checks("curvature", 2)
def _(text, s):
    errors, kernels = ([read(one) for one in degrees(s)] for read in (error, weights))
    text.claims(r"$x_0=\pi/8$", np.isclose(s.x0, np.pi / 8))
    for degree in (0, 1):
        text.says("share a bias of {}", errors[degree].bias)
    text.says("cuts it to {}", errors[2].bias)
    text.says("{} times the variance", errors[2].variance / errors[1].variance)
    text.claims("negative side lobes", kernels[2].min() < 0 <= kernels[1].min())
    matched = np.allclose(kernels[::2], kernels[1::2], atol=2e-4)
    text.claims("degree 1 matches 0, and 3 matches 2", matched)


@checks("curvature", 3)
def _(text, s):
    errors = [error(one) for one in degrees(s)]
    variances = [one.variance / s.state.noise**2 for one in errors]
    text.says("only from {} to {}", errors[1].bias, errors[2].bias)
    text.says("nearly doubles, from {} to {}", *variances[1:3])
    text.claims("more with each degree", np.diff(variances) > 0)
    text.says("Degree {}. That", np.argmin([one.mse for one in errors]))


@checks("curvature", 4)
def _(text, s):
    pair = rivals(s, "degree")
    line, parabola = map(mean_error, pair)
    text.says("window, {} against {}", pair[1].smoother.value, pair[0].smoother.value)
    text.claims("much the same variance", np.isclose(parabola.variance, line.variance, rtol=0.15))
    text.claims("far less bias", parabola.squared_bias < line.squared_bias / 10)
    text.says("from {} to {}, of which {}", line.risk, parabola.risk, s.state.noise**2)
