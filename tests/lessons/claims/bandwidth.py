from dataclasses import replace

import numpy as np

from smoothers.analysis import check_residuals
from tests.lessons.measures import after, estimate, is_least_squares_line, residuals
from tests.lessons.text import checks


@checks("bandwidth", 1)
def _(text, s):
    text.says("bandwidth of {} ms", s.smoother.value)
    text.says("is {}: a lot for {} points", s.fit.df, s.sample.n)
    x, y = s.sample.x, s.sample.y
    tiny = replace(s.smoother, bandwidth=0.01).fit(s.sample)
    text.claims("through their mean", np.allclose(tiny.fitted, [y[x == at].mean() for at in x]))


@checks("bandwidth", 2)
def _(text, s):
    text.says("At {} ms", s.smoother.value)
    text.says("estimate is {} g", estimate(s))
    near = np.abs(s.sample.x - s.x0) <= text.number("within {} ms")
    assert s.sample.y[near].max() < text.number("below {} g")
    text.claims("least-squares line", is_least_squares_line(s.but(smooth=1e5)))
    text.says("with df {}", s.but(smooth=1e5).fit.df)


@checks("bandwidth", 3)
def _(text, s):
    def lag_one(scene):
        return check_residuals(scene.fit).autocorrelation[0]

    assert lag_one(s) > text.number("correlation above {}")
    better = after(s, "smooth", text.number("bandwidth of {}"))
    text.claims("the wave goes", lag_one(better) < 0.1)
    before, later = (residuals(better)[rows].std() for rows in (s.sample.x < 12, s.sample.x > 28))
    text.claims("far smaller before the dip", before < later / 5)


@checks("bandwidth", 4)
def _(text, s):
    text.says("bandwidth of {} year", s.smoother.value)
    text.claims("the steady rise", np.diff(s.fit.fitted) > 0)
    monthly = after(s, "smooth", text.number("Type {}"))
    peaks = (np.diff(np.sign(np.diff(monthly.fit.fitted))) < 0).sum()
    text.claims("follows the yearly cycle", peaks == s.sample.n // 12)
