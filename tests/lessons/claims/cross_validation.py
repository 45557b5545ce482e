import numpy as np

from smoothers import Sample
from smoothers.analysis import risk_curve
from tests.lessons.measures import after, best, mean_error, residuals
from tests.lessons.text import checks


@checks("cross-validation", 1)
def _(text, s):
    now, noise = mean_error(s), s.state.noise**2
    text.says("Training error of {}", np.mean(residuals(s) ** 2))
    text.says("True risk is {}", now.risk)
    hidden = 2 * noise * s.fit.df / s.sample.n
    text.claims("on average", np.isclose(now.risk - now.expected_training, hidden))
    left = s.curve.values <= s.smoother.value
    text.claims("keeps falling", np.diff(s.curve.training[left]) > 0)
    text.claims("the risk climbs", np.diff(risk_curve(s.experiment, s.curve).risk[left]) < 0)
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
    excess = [
        mean_error(one).risk / risk_curve(s.experiment, s.curve).risk.min() for one in samples
    ]
    text.claims("a near miss costs little", np.median(excess) < 1.02)
    text.claims("far too rough", chosen.min() < best(s) / 3)


@checks("cross-validation", 4)
def _(text, s):
    assert s.fit.df > text.number("picks over {} df")
    assert after(s, "by", "auto").fit.df < text.number("picks under {}")
