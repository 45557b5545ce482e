import numpy as np

from smoothers import Sample
from tests.lessons.measures import after, band, best, coverage, error, estimate, holds_truth, truth
from tests.lessons.text import checks


@checks("bands", 1)
def _(text, s):
    text.says("in about {}% of samples", coverage(s))
    x, y = s.sample.x, s.sample.y
    (lower, upper), (least, most) = band(s, x), band(after(s, "band", "prediction"), x)
    text.claims("most of the points lie outside", np.mean((y < lower) | (y > upper)) > 0.5)
    text.claims("hold a new point", np.mean((least < y) & (y < most)) > 0.9)


@checks("bands", 2)
def _(text, s):
    s = s.but(textbook=True)
    text.claims("has the lowest MSE", np.isclose(s.smoother.value, best(s), rtol=0.03))
    text.says("the “{}%” band covers the truth in only {}%", 100 * s.state.level, coverage(s))
    rough = after(s, "smooth", text.number("bandwidth of {}"))
    text.says("returns to {}%", coverage(rough))
    text.says("{}% wider", 100 * (np.ptp(band(rough, s.x0)) / np.ptp(band(s, s.x0)) - 1))


@checks("bands", 3)
def _(text, s):
    valley, default = 0.91, after(s, "textbook", False)
    text.claims("misses the truth there", not holds_truth(s, valley))
    text.claims("it is wider", np.ptp(band(default, valley)) > np.ptp(band(s, valley)))
    shift = band(default, valley).mean() - estimate(s, valley)
    text.claims("towards the truth", 0.2 < shift / (truth(s, valley) - estimate(s, valley)) < 1.5)
    oversmoothed = after(default, "smooth", text.number("Type {}"))
    text.claims("missing from the band too", not holds_truth(oversmoothed, valley))


@checks("bands", 4)
def _(text, s):
    x = np.linspace(0, 1, 101)
    text.claims("has no bias", np.abs(error(s, x).bias) < 1e-8)
    text.claims("escapes its band somewhere", not holds_truth(s, x).all())
    text.claims("widens to hold", holds_truth(after(s, "band", "simultaneous"), x))
    random, line, held = np.random.default_rng(0), truth(s, s.sample.x), []
    for y in line + s.state.noise * random.standard_normal((200, s.sample.n)):
        fit = s.smoother.fit(Sample(s.sample.x, y))
        bands = [fit.band(x, kind=kind, textbook=True) for kind in ("confidence", "simultaneous")]
        held.append([((low <= truth(s, x)) & (truth(s, x) <= high)).all() for low, high in bands])
    pointwise, simultaneous = 100 * np.mean(held, axis=0)
    text.claims("more than half of all samples", pointwise < 50)
    assert simultaneous >= text.number("at least {}%")
