"""Every step opens, and what its text says is true. A number that no check reads is a failure."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from plotly.io.json import to_json_plotly
from scipy.optimize import minimize_scalar

from callbacks.changes import changed, opened, scene_of
from layouts.controls import CONTROLS
from layouts.lessons import FOLDER, lessons
from layouts.page import page
from layouts.state import State
from layouts.views.estimates import risks
from smoothers import Sample
from smoothers.diagnostics import autocorrelation
from smoothers.kernels import KERNELS
from smoothers.probe import Probe

STEPS = [(key, n) for key, lesson in lessons().items() for n in range(1, len(lesson.steps) + 1)]
NUMBER = r"(−?[0-9]+(?:[.,][0-9]+)*)"
# A formula without decimals, or a name such as “degree 2”, quotes no result.
NO_RESULT = re.compile(r"[Dd]egrees? [0-3](?: and [0-3])?|Degree to [0-3]|Lag 1")
CHECKS = {}


def prose(step):
    return " ".join(f"{step.text} {step.question} {step.answer}".split())


class Text:
    """A step's words, with a record of the numbers that no check has read yet."""

    def __init__(self, words):
        self.words = self.unread = words.replace("*", "")

    def _quoted(self, phrase):
        found = re.search(NUMBER.join(map(re.escape, phrase.split("{}"))), self.words)
        assert found, f"The text no longer says “{phrase}”."
        start, end = found.span()
        self.unread = self.unread[:start] + re.sub("[0-9]", "_", found[0]) + self.unread[end:]
        return [number.replace("−", "-").replace(",", "") for number in found.groups()]

    def number(self, phrase):
        (quoted,) = self._quoted(phrase)
        return float(quoted)

    def says(self, phrase, *values):
        """Each {} is its value, rounded. A single digit stands for an exact value."""
        for quoted, value in zip(self._quoted(phrase), values, strict=True):
            places = 3 if len(quoted) == 1 else len(quoted.partition(".")[2])
            assert float(quoted) == round(float(value), places), f"“{phrase}”: it is {value}."

    def claims(self, phrase, holds):
        self.says(phrase)
        assert np.all(holds), f"“{phrase}” is not true."

    @property
    def unchecked(self):
        plain = re.sub(
            r"\$[^$]+\$", lambda m: m[0] * bool(re.search(r"\.[0-9]", m[0])), self.unread
        )
        return re.findall(NUMBER, NO_RESULT.sub("", plain))


def checks(key, number):
    return lambda check: CHECKS.setdefault((key, number), check)


@pytest.mark.parametrize(("key", "number"), STEPS)
def test_a_step_opens_with_what_it_names(visitor, key, number):
    step = lessons()[key].steps[number - 1]
    visitor.open(f"lesson={key}&step={number}&present=1")
    assert visitor.message == ""
    assert visitor.parts["fit-plot.data"]
    assert step.link.startswith("data=")
    assert bool(step.question) == bool(step.answer)
    assert step.controls and set(step.controls) <= {control.key for control in CONTROLS}
    assert all(visitor.parts[f"control.{control}"] for control in step.controls)
    shown = [json.loads(to_json_plotly(page())), visitor.parts | {"lesson": None}]
    labels = json.dumps(shown, ensure_ascii=False)
    assert [name for name in re.findall(r"\*\*(.+?)\*\*", prose(step)) if name not in labels] == []


@pytest.mark.parametrize(("key", "number"), STEPS)
def test_a_step_tells_the_truth(shared_supply, key, number):
    text = Text(prose(lessons()[key].steps[number - 1]))
    state, _ = opened(f"lesson={key}&step={number}", State(), State())
    if check := CHECKS.get((key, number)):
        check(text, scene_of(state, shared_supply))
    assert text.unchecked == []


def test_every_check_has_its_step_and_every_file_its_own_key():
    assert set(CHECKS) <= set(STEPS)
    assert len(lessons()) == len(list(FOLDER.glob("*.md")))


def test_a_wrong_or_unchecked_number_is_caught():
    text = Text("At degree 2, $h^2$ gives **0.25** and $x=0.5$ gives −3.")
    assert text.unchecked == ["0.25", "0.5", "−3"]
    text.says("gives {} and", 0.2549)
    assert text.unchecked == ["0.5", "−3"]
    with pytest.raises(AssertionError):
        text.says("gives {} and", 0.2551)


def after(scene, control, value):
    return scene_of(changed(scene, control, value), scene.supply)


def estimate(scene, x=None):
    return scene.fit.predict(scene.x0 if x is None else x)


def truth(scene, x=None):
    return scene.experiment.truth(np.asarray(scene.x0 if x is None else x))


def error(scene, x=None):
    return scene.experiment.pointwise(scene.smoother, scene.x0 if x is None else x)


def mean_error(scene):
    return scene.experiment.averaged(scene.smoother)


def weights(scene, x=None):
    return scene.fit.equivalent_kernel(scene.x0 if x is None else x)


def reach(scene, x):
    return Probe(scene.fit, x).reach


def residuals(scene):
    return scene.sample.y - scene.fit.fitted


def best(scene):
    """The smoothing with the lowest true risk."""
    near = scene.curve.values[np.argmin(risks(scene).risk)]
    bounds = near / 1.5, near * 1.5
    return minimize_scalar(lambda h: mean_error(scene.but(smooth=h)).risk, bounds=bounds).x


def rivals(scene, key):
    """The curves of the Compare view, in the order that the link names them."""
    others = [scene.but(**{key: int(v) if v.isdigit() else v}) for v in scene.state.show]
    return [other.but(smooth=other.at_df(scene.fit.df).value, df=None) for other in others]


def degrees(scene):
    return [scene.but(degree=degree) for degree in range(4)]


def is_least_squares_line(scene):
    x, y = scene.sample.x, scene.sample.y
    return np.allclose(scene.fit.fitted, np.polyval(np.polyfit(x, y, 1), x), atol=1e-4 * y.std())


def biggest_gap(scenes):
    """Between their curves, as a share of the range of y."""
    return np.ptp([one.fit.fitted for one in scenes], axis=0).max() / np.ptp(scenes[0].sample.y)


def holds_truth(scene, x):
    lower, upper = scene.fit.band(x, kind=scene.state.band, textbook=scene.state.textbook)
    return (lower <= truth(scene, x)) & (truth(scene, x) <= upper)


def coverage(scene):
    return 100 * scene.experiment.coverage(scene.fit, error(scene, [scene.x0]), 0.95)[0]


def band(scene, x):
    return np.array(scene.fit.band(x, kind=scene.state.band, textbook=scene.state.textbook))


def biggest_jump(scene):
    return np.abs(np.diff(estimate(scene, np.linspace(0.1, 0.9, 8001)))).max()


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
        x = scene.sample.sites.row_x
        scaled = residuals(scene) / np.sqrt(scene.fit.noise.variance(x))
        return autocorrelation(scaled, np.arange(len(x)), 1)[0]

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


@checks("boundary", 1)
def _(text, s):
    text.says("average is {}, though the truth is {}", estimate(s), truth(s))
    text.claims("Too high again", [error(s, 1).bias > 0.2, estimate(s, 1) > truth(s, 1)])


@checks("boundary", 2)
def _(text, s):
    mean = s.but(degree=0)
    text.says("bias at the edge is {}", error(mean).bias)
    first_order = 4 * Probe(mean.fit, 0).moments()[1]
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


@checks("local-linear", 1)
def _(text, s):
    text.says("estimate is {}, where the truth is {}", estimate(s), truth(s))
    text.says("jumps back to {}", estimate(after(s, "degree", 0)))


@checks("local-linear", 2)
def _(text, s):
    text.claims("the far ones turn negative", weights(s)[np.flatnonzero(weights(s))[:5]] < 0)
    text.claims("coincide", np.allclose(weights(s, 0.5), weights(s.but(degree=0), 0.5)))


@checks("local-linear", 3)
def _(text, s):
    text.says("exactly {} wherever", max(abs(Probe(s.fit, x).moments()[1]) for x in (0, 0.1, 0.47)))
    sums = [Probe(one.fit, s.x0).moments() for one in degrees(s)]
    text.says("at the edge is {}", sums[0][1])
    vanishing = [[k for k, total in enumerate(one) if total == 0] for one in sums]
    text.claims("$M_1$ and $M_2$. Degree $p$", vanishing == [[], [1], [1, 2], [1, 2, 3]])


@checks("local-linear", 4)
def _(text, s):
    mean, line = degrees(s)[:2]
    text.says("cuts the bias from {} to {}", error(mean).bias, error(line).bias)
    text.says("rises from {} to {}", *((weights(one) ** 2).sum() for one in (mean, line)))
    text.says("falls from {} to {}", error(mean).mse, error(line).mse)
    same = [np.allclose(weights(mean, x), weights(line, x), atol=1e-4) for x in (0.2, 0.43, 0.8)]
    text.claims("the two are the same", same)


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


@checks("cross-validation", 1)
def _(text, s):
    now, noise = mean_error(s), s.state.noise**2
    text.says("Training error of {}", np.mean(residuals(s) ** 2))
    text.says("True risk is {}", now.risk)
    hidden = 2 * noise * s.fit.df / s.sample.n
    text.claims("on average", np.isclose(now.risk - now.expected_training, hidden))
    left = s.curve.values <= s.smoother.value
    text.claims("keeps falling", np.diff(s.curve.training[left]) > 0)
    text.claims("the risk climbs", np.diff(risks(s).risk[left]) < 0)
    text.says("which is {} here", noise)


@checks("cross-validation", 2)
def _(text, s):
    x, y, leverage = s.sample.x, s.sample.y, s.fit.leverage
    refits = [
        s.smoother.fit(Sample(np.delete(x, i), np.delete(y, i))).predict(x[i])
        for i in range(0, len(x), 12)
    ]
    shortcut = residuals(s) / (1 - leverage)
    text.claims("no refitting", np.allclose(y[::12] - refits, shortcut[::12]))
    text.claims("that is LOOCV", np.isclose(np.mean(shortcut**2), s.fit.loocv))
    text.says("near a bandwidth of {}", after(s, "by", "loocv").smoother.value)
    gcv = np.mean((residuals(s) / (1 - leverage.mean())) ** 2)
    text.claims("with their mean", np.isclose(gcv, s.fit.gcv))


@checks("cross-validation", 3)
def _(text, s):
    samples = [s.but(seed=seed) for seed in range(1, 16)]
    for one in samples[:2]:
        text.says("lowest near {}", best(one))
    chosen = np.array([one.smoother.value for one in samples])
    text.claims("its minimum wanders", chosen.max() > 2 * chosen.min())
    excess = [mean_error(one).risk / risks(s).risk.min() for one in samples]
    text.claims("a near miss costs little", np.median(excess) < 1.02)
    text.claims("far too rough", chosen.min() < best(s) / 3)


@checks("cross-validation", 4)
def _(text, s):
    assert s.fit.df > text.number("picks over {} df")
    assert after(s, "by", "auto").fit.df < text.number("picks under {}")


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
