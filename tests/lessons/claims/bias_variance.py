import numpy as np
import pytest

from tests.lessons.measures import after, best, error, mean_error, truth
from tests.lessons.text import checks


@checks("bias-variance", 1)
def _(text, s):
    now = mean_error(s)
    text.says("Mean variance is {}, while Mean bias² is only {}", now.variance, now.squared_bias)


@checks("bias-variance", 2)
def _(text, s):
    now = mean_error(s)
    text.says("bandwidth of {}", s.smoother.value)
    text.says("fallen to {}, but Mean bias² has risen to {}", now.variance, now.squared_bias)
    text.claims("all miss the peak", s.experiment.fresh_fits(s.smoother, [s.x0]) < truth(s) - 0.2)
    text.claims("Not at this bandwidth", np.isclose(error(s.but(noise=0.1)).bias, error(s).bias))


@checks("bias-variance", 3)
def _(text, s):
    lowest = mean_error(s.but(smooth=best(s)))
    text.says("at {}, near a bandwidth of {}", lowest.squared_bias + lowest.variance, best(s))
    text.claims("gain from a wider", error(s.but(smooth=0.05), 0.15).mse < error(s, 0.15).mse)
    text.claims("from a narrower", error(s.but(smooth=0.015), 0.91).mse < error(s, 0.91).mse)


@checks("bias-variance", 4)
def _(text, s):
    text.says("Rows from {}", s.sample.n)
    more = after(s, "n", text.number("to {}:"))
    text.claims("the cloud tightens", error(more).variance < error(s).variance / 20)
    text.claims("the bias stays", np.isclose(error(more).bias, error(s).bias, rtol=0.01))
    text.says("from about {} to about {}", best(s), best(more))
    most = after(s, "n", s.sample.n * text.number("About {} times"))
    assert best(most) / best(s) == pytest.approx(0.5, abs=0.05)
