"""Prediction error along a range of smoothings: exact against a truth, or on rows held out."""

import numpy as np

from smoothers._arrays import Floats
from smoothers._base.scale import Scale
from smoothers._cache import cached
from smoothers.analysis.smoothing import bottom_of_dip
from smoothers.analysis.truth import Experiment, Risk
from smoothers.errors import InputError
from smoothers.sample import Sample
from smoothers.selection.scores import ScoreCurve
from smoothers.smoother import Smoother

_MOST_TEST_ROWS = 2000


@cached()
def risk_curve(experiment: Experiment, curve: ScoreCurve[Smoother]) -> Risk:
    """The U-curve: a `Risk` of arrays, with one entry for each of a score curve's values.

    Parameters
    ----------
    experiment : Experiment
        The truth and the noise.
    curve : ScoreCurve
        It gives the method and the values.
    """
    return Risk(*np.transpose([experiment.averaged(smoother) for smoother in curve.smoothers]))


@cached()
def lowest_risk(
    experiment: Experiment, curve: ScoreCurve[Smoother], scale: Scale
) -> tuple[float, Risk]:
    """The smoothing at the bottom of the U-curve, and its risk.

    Parameters
    ----------
    experiment, curve
        As for `risk_curve`.
    scale : Scale
        Along which to look between the curve's values, as a `Choice` gives it.
    """
    along = risk_curve(experiment, curve).risk
    value = bottom_of_dip(scale, curve.values, along, int(np.argmin(along)))
    return value, experiment.averaged(curve.smoother.with_value(value))


class HeldOut:
    """Rows to fit, and other rows to measure the prediction error on.

    Parameters
    ----------
    train : Sample
        The rows to fit.
    x, y : ndarray
        The rows to test on.
    weights : ndarray, optional
        Of those rows, in the mean.
    """

    def __init__(self, train: Sample, x: Floats, y: Floats, weights: Floats | None = None) -> None:
        self.train, self.x, self.y = train, x, y
        self.weights = np.ones(len(x)) if weights is None else weights

    @classmethod
    def fresh(cls, experiment: Experiment) -> "HeldOut":
        """Test on 2,000 new rows from the truth, at x drawn from the sample's own.

        Parameters
        ----------
        experiment : Experiment
            Its sample is fitted.
        """
        random = np.random.default_rng(1)
        x = random.choice(experiment.sample.x, _MOST_TEST_ROWS)
        y = experiment.truth(x) + random.normal(0, experiment.noise_sd, len(x))
        return cls(experiment.sample, x, y)

    @classmethod
    def split(cls, sample: Sample) -> "HeldOut":
        """Test on every fifth row, up to 2,000, but never on the first or the last.

        Parameters
        ----------
        sample : Sample
            Its other rows are fitted.
        """
        x, y, weights = sample.x, sample.y, sample.weights
        test = np.zeros(sample.n, bool)
        test[2 : -1 : max(5, int(np.ceil(sample.n / _MOST_TEST_ROWS)))] = True
        return cls(Sample(x[~test], y[~test], weights[~test]), x[test], y[test], weights[test])

    def error(self, smoother: Smoother) -> float:
        """The mean squared error; NaN if any row cannot be predicted.

        Parameters
        ----------
        smoother : Smoother
            The method. A robust one's plain counterpart is measured.
        """
        if not len(self.x):
            return np.nan
        try:
            fit = smoother.linear.fit(self.train)
        except InputError:  # More neighbours than the rows that are left to fit.
            return np.nan
        return float(np.average((self.y - fit.predict(self.x)) ** 2, weights=self.weights))


@cached()
def held_out_curve(held_out: HeldOut, curve: ScoreCurve[Smoother]) -> Floats:
    """The held-out error at each of a score curve's values.

    Parameters
    ----------
    held_out : HeldOut
        The rows to fit and to test on.
    curve : ScoreCurve
        It gives the method and the values.
    """
    return np.array([held_out.error(smoother) for smoother in curve.smoothers])
