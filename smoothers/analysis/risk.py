"""Stand-ins for what real data do not come with: a truth, and rows to test on."""

import numpy as np

from smoothers._arrays import Floats
from smoothers.analysis.truth import Experiment
from smoothers.fit import Fit
from smoothers.methods import SmoothingSpline
from smoothers.sample import Sample
from smoothers.selection.rules import nearest_df, select
from smoothers.smoother import Smoother

_MOST_TEST_ROWS = 2000


def pilot_experiment(sample: Sample) -> Experiment:
    """A spline a little more flexible than the automatic one is the truth; its σ̂, the noise."""
    automatic = select(SmoothingSpline(), sample)
    spent = automatic.fit(sample).df
    df = min(1.25 * spent + 1, max(len(sample.design) / 2, 2.1))
    pilot = nearest_df(automatic, sample, max(df, spent))[0].fit(sample)
    return Experiment(sample, pilot.predict, float(np.nan_to_num(pilot.sigma)))


class HeldOut:
    """Rows to fit, and other rows to measure the prediction error on."""

    def __init__(self, train: Sample, x: Floats, y: Floats, weights: Floats | None = None) -> None:
        self.train, self.x, self.y = train, x, y
        self.weights = np.ones(len(x)) if weights is None else weights

    @classmethod
    def fresh(cls, sample: Sample, experiment: Experiment) -> "HeldOut":
        """New rows from the truth, at x drawn from the sample's own."""
        random = np.random.default_rng(1)
        x = random.choice(sample.x, _MOST_TEST_ROWS)
        return cls(sample, x, experiment.truth(x) + random.normal(0, experiment.noise_sd, len(x)))

    @classmethod
    def split(cls, sample: Sample) -> "HeldOut":
        """Every fifth row, or fewer in a large sample, and never the first or the last."""
        x, y, weights = sample.x, sample.y, sample.weights
        test = np.zeros(sample.n, bool)
        test[2 : -1 : max(5, -(-sample.n // _MOST_TEST_ROWS))] = True
        return cls(Sample(x[~test], y[~test], weights[~test]), x[test], y[test], weights[test])

    def error(self, smoother: Smoother) -> float:
        """The mean squared error; NaN if any row cannot be predicted."""
        if not len(self.x):
            return np.nan
        misses = self.y - Fit(smoother, self.train).predict(self.x)
        return float(np.average(misses**2, weights=self.weights))
