import numpy as np

from smoothers import KERNELS
from tests.lessons.measures import biggest_gap, biggest_jump, estimate, mean_error, rivals, weights
from tests.lessons.text import checks


@checks("kernels", 1)
def _(text, s):
    inside = np.abs(s.sample.x - s.x0) <= s.smoother.value
    text.says("the {} in the shaded window give {}", inside.sum(), s.sample.y[inside].mean())
    text.claims(
        "that average traces out the fit", np.isclose(estimate(s), s.sample.y[inside].mean())
    )
    text.claims("the average jumps", biggest_jump(s) > 0.05)


@checks("kernels", 2)
def _(text, s):
    text.claims("the jumps are gone", biggest_jump(s) < 0.005)
    everywhere = [k for k in KERNELS if (weights(s.but(kernel=k), 0.5) > 0).all()]
    text.claims("The Gaussian.", everywhere == ["gaussian"])


@checks("kernels", 3)
def _(text, s):
    text.says("add up to {}", weights(s).sum())
    text.claims("a linear smoother", np.isclose(weights(s) @ s.sample.y, estimate(s)))
    text.claims("depend on the $x_i$ alone", np.allclose(weights(s), weights(s.but(seed=2))))


@checks("kernels", 4)
def _(text, s):
    kernels = rivals(s, "kernel")
    text.claims("four kernels", len(kernels) == 4)
    text.claims("hard to tell apart", biggest_gap(kernels) < 0.02)
    risk = [mean_error(one).risk for one in kernels]
    assert max(risk) / min(risk) < 1 + text.number("within {}%") / 100
