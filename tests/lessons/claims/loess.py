import numpy as np

from tests.lessons.measures import after, error, estimate, reach, rivals, truth, weights
from tests.lessons.text import checks


@checks("loess", 1)
def _(text, s):
    text.says("here {}", np.count_nonzero(weights(s)))
    text.claims("the window shrinks", reach(s, 0.05) < reach(s, s.x0) / 3)
    variance = s.state.noise**2 / s.smoother.value
    text.claims("everywhere", np.isclose(error(s, s.grid()).variance, variance))
    text.claims("go flat", np.isclose(estimate(s, [0.85, 0.95]), s.sample.y[-15:].mean()))


@checks("loess", 2)
def _(text, s):
    text.says("{} of these {} makes {}", s.smoother.value, s.sample.n, s.fit.details["neighbours"])
    text.claims("the window narrows", reach(s, 20) < reach(s, s.x0) / 2)


@checks("loess", 3)
def _(text, s):
    fixed, loess = (error(one, [s.x0, 0.05]) for one in rivals(s, "method"))
    noisier, more_biased = fixed.variance > loess.variance, abs(fixed.bias) > abs(loess.bias)
    text.claims("its Standard deviation is higher", noisier[0])
    text.claims("pays in Bias", not more_biased[0])
    text.claims("They swap", more_biased[1] and not noisier[1])


@checks("loess", 4)
def _(text, s):
    robust = after(s, "robust", True)
    text.claims("Two points", len(s.state.edits) == 2)
    text.says("from {} to {}, where the truth is {}", estimate(s), estimate(robust), truth(s))
    other = robust.but(seed=2)
    text.claims("now depend on the $y_i$", not np.allclose(weights(robust), weights(other)))
