import numpy as np

from smoothers.analysis import EquivalentKernel
from tests.lessons.measures import after, error, estimate, truth
from tests.lessons.text import checks


@checks("boundary", 1)
def _(text, s):
    text.says("average is {}, though the truth is {}", estimate(s), truth(s))
    text.claims("Too high again", [error(s, 1).bias > 0.2, estimate(s, 1) > truth(s, 1)])


@checks("boundary", 2)
def _(text, s):
    mean = s.but(degree=0)
    text.says("bias at the edge is {}", error(mean).bias)
    first_order = 4 * EquivalentKernel(mean.fit, 0).moments()[1]
    text.claims("To first order", np.isclose(first_order, error(mean).bias, rtol=0.05))
    text.says("would be {}", error(after(mean, "n", text.number("Would {} rows"))).bias)


@checks("boundary", 3)
def _(text, s):
    narrow, wide = s.but(degree=0), s.but(degree=0, smooth=2 * s.smoother.value)
    text.says("bandwidth from {} to {}", wide.smoother.value, narrow.smoother.value)
    text.says("at the edge, to {}", error(narrow).bias)
    text.claims("only halves", np.isclose(error(narrow).bias / error(wide).bias, 0.5, atol=0.02))
    before, now = (error(one, np.pi / 8).bias for one in (wide, narrow))
    text.says("from {} to {}. The", before, now)
    text.claims("a quarter", np.isclose(now / before, 0.25, atol=0.01))


@checks("boundary", 4)
def _(text, s):
    text.claims("pulled towards", [error(s, 0.37).bias < -0.1, error(s, 0.63).bias > 0.1])
    text.claims("None", np.abs(error(after(s, "degree", 1), s.grid()).bias) < 1e-8)
