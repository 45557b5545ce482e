import numpy as np

from smoothers import Sample
from tests.lessons.measures import after, biggest_gap, is_least_squares_line, rivals, weights
from tests.lessons.text import checks


@checks("splines", 1)
def _(text, s):
    steps = np.diff(np.log([s.but(smooth=spar).fit.details["λ"] for spar in (0.4, 0.6, 0.8)]))
    text.claims("on a log scale", np.isclose(*steps))
    text.claims("least-squares line", is_least_squares_line(s.but(smooth=2)))


@checks("splines", 2)
def _(text, s):
    x, y, leverage = s.sample.x, s.sample.y, s.fit.leverage
    text.says("here {}", leverage.sum())
    text.says("it has leverage {}", leverage[0])
    text.says("is only {}", leverage[np.argmin(np.abs(x - text.number("crowd near {}")))])
    moved = s.smoother.fit(Sample(x, y + (x == x[0])))
    text.claims("share of a move", np.isclose(moved.fitted[0] - s.fit.fitted[0], leverage[0]))
    text.says("Exactly {}", s.but(smooth=2).fit.df)


@checks("splines", 3)
def _(text, s):
    local, spline = map(weights, rivals(s, "method"))
    text.claims("small negative lobes", -0.1 < spline.min() / spline.max() < -0.01)
    text.claims("almost matches", np.abs(local - spline) < 0.06 * spline.max())


@checks("splines", 4)
def _(text, s):
    methods = rivals(s, "method")
    text.says("of {}, a span of {} and a spar of {}", *(one.smoother.value for one in methods))
    text.claims("much the same curve", biggest_gap(methods) < 0.1)
    for one in methods:
        text.says("about {} df", one.fit.df)
    for phrase in ("Type “df {}”", "then “df {}”"):
        others = rivals(after(s, "df", text.number(phrase)), "method")
        worse = [new.fit.gcv > old.fit.gcv for new, old in zip(others, methods, strict=True)]
        text.claims("too smooth, then too rough", worse)
