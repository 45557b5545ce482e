"""How a sample's noise departs from independence, judged before any smoothing is chosen."""

from typing import NamedTuple

import numpy as np
from scipy.special import erfcx

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.working import WorkingSample
from smoothers.inference.serial import Serial, serial
from smoothers.inference.subjects import Subjects, subjects_of

MEDIAN_SQUARE = 0.455  # Of unit normal noise: the median of chi-square on one degree of freedom.
# benchmarks/constants.md measures these.
_FEWEST_DISTINCT = 30  # With fewer, noise that tied rows share cannot be told from the curve.
_CEILING_ERRORS = 4.0  # Standard errors by which a score may exceed the noise by chance.
_UNEVEN_GAIN = 0.05  # How much less noise is found by allowing for x, where its steps matter.
_AGREEMENT_ERRORS = 3.0  # Standard errors by which tied rows must be more alike than the rest.


class Dependence(NamedTuple):
    repeats: float  # Rows at one x act like this many copies of each other.
    correlation: float  # The AR(1) coefficient between neighbouring x.
    doubt: float  # The variance of log(inflation), from having estimated that coefficient.
    variance: float  # The noise variance of one row under this account.
    independent_variance: float  # The same, if rows are taken to be independent.
    tails: float = 1  # The noise's kurtosis over the normal's: how much less sure those two are.
    subjects: Subjects | None = None  # If there are any, they account for all the dependence.

    def inflation(self, window: Floats | float) -> Floats:
        """How much dependence multiplies the variance of a mean over `window` distinct x.

        A closed form close to Σ ρ^|lag| exp(−π (lag / window)²), and exact at both extremes.
        """
        if self.subjects:
            return self.repeats * self.subjects.inflation(window)
        rho, others = self.correlation, np.maximum(window - 1, 0)
        return self.repeats * (1 + rho * others * erfcx(others * (1 - rho) / (2 * np.pi**0.5)))

    def marginal_inflation(self, window: float) -> Floats:
        """The same for the last df that a fit spends. Subjects' levels tell only on the first."""
        return self.spectrum(np.array(np.pi / window)) if self.subjects else self.inflation(window)

    def spectrum(self, frequency: Floats) -> Floats:
        """How much dependence multiplies the noise's power, at radians per distinct x."""
        if self.subjects:
            return self.repeats * self.subjects.spectrum(frequency)
        rho = self.correlation
        return self.repeats * (1 - rho**2) / (1 + rho**2 - 2 * rho * np.cos(frequency))

    @property
    def worth(self) -> float:
        """What one squared residual says about the variance, beside an independent one."""
        if self.subjects:
            return self.subjects.worth
        return (1 - self.correlation**2) / (1 + self.correlation**2) / self.repeats

    def ceiling(self, sample: IndexedSample, df: float) -> float:
        """The most that a fit with these df could score, if it left nothing but this noise."""
        inflation = float(self.inflation(len(sample.design) / max(df, 1)))
        chance = _CEILING_ERRORS * (inflation * self.tails / sample.n) ** 0.5 + self.doubt**0.5
        rounding = 1e-9 * sample.variance + 1e-300
        return self.variance * (1 + inflation * df / sample.n + chance) + rounding


def pseudo_residuals(x: Floats, y: Floats, weight: Floats | None = None) -> Floats:
    """Each inner y less the line through its two neighbours, scaled to the noise's variance.

    From Gasser, Sroka and Jennen-Steinmetz (1986).
    """
    right = (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
    left = 1 - right
    if weight is None:
        spread = 1 + left * left + right * right
    else:
        spread = 1 / weight[1:-1] + left * left / weight[:-2] + right * right / weight[2:]
    return (y[1:-1] - left * y[:-2] - right * y[2:]) / np.sqrt(spread)


@cached()
def dependence(sample: IndexedSample) -> Dependence:
    design, means = sample.design, sample.means
    weight = sample.weight.values if design.tied or sample.weighted else None
    squares = pseudo_residuals(design.x, means, weight) ** 2
    between, within = (
        float(squares.sum()),
        float(sample.spread_within.sum()) if design.tied else 0.0,
    )
    independent = (between + within) / max(sample.n - 2, 1)
    if isinstance(sample, WorkingSample):
        return _from_the_real_rows(sample, independent)
    if subjects := subjects_of(sample):
        return Dependence(subjects.repeats, 0.0, 0.0, independent, independent, subjects=subjects)
    copies = _copies(sample)
    if len(design) < _FEWEST_DISTINCT:
        return Dependence(copies, 0.0, 0.0, independent, independent)
    # Uneven steps along a steep curve look like a random walk, until x is taken into account.
    uneven = squares.mean() < (1 - _UNEVEN_GAIN) * _differences(means, weight, order=2).mean()
    rho, doubt = Serial() if uneven else serial(means)
    shares = squares / (between or 1)
    tails = max(1, len(shares) * (shares @ shares) / 3)
    between *= 3 / ((1 - rho) * (3 - rho))  # AR(1) noise, over its second differences.
    variance, repeats = (between + within) / (sample.n - 2), float(copies)
    if sample.n > copies * len(design) and _tied_rows_agree(sample, squares, within, copies):
        repeats = max(repeats, between / len(squares) / variance)
    return Dependence(repeats, rho, doubt, variance, independent, tails)


def _from_the_real_rows(sample: WorkingSample, independent: float) -> Dependence:
    """A working response has tails too long to show how its rows hang together."""
    real = dependence(sample.source)
    variance = independent * real.variance / (real.independent_variance or 1)
    # A 0/1 row is no less noisy for a high weight, so uneven weights waste rows (Kish, 1965).
    waste = sample.source.weight_squared.values.sum() / sample.n if sample.dispersion_known else 1
    return real._replace(
        repeats=real.repeats * waste, variance=variance, independent_variance=independent
    )


def _copies(sample: IndexedSample) -> int:
    """How many times every row was entered."""
    design = sample.design
    if len(design) < _FEWEST_DISTINCT and sample.family != "gaussian":
        return 1  # A small table of outcomes often has round numbers in every cell.
    copies = np.gcd.reduce(np.diff(design.starts)) if design.tied else 1
    for stop in (design.starts[1], sample.n):  # The first x usually settles it.
        if copies > 1:
            # As complex numbers, pairs sort many times faster than as rows of a matrix.
            pairs = design.row_x[:stop] + 1j * sample.centred_y[:stop]
            copies = np.gcd.reduce(np.unique(pairs, return_counts=True)[1])
    return int(copies)


def _differences(means: Floats, weight: Floats | None, order: int) -> Floats:
    """Squared differences of this order, scaled to the noise's variance. They ignore x."""
    pattern = np.diff(np.eye(order + 1), order)[:, 0] ** 2
    spread = pattern.sum() if weight is None else np.convolve(1 / weight, pattern, "valid")
    return np.diff(means, order) ** 2 / spread


def _tied_rows_agree(sample: IndexedSample, squares: Floats, within: float, copies: int) -> bool:
    """Whether rows at one x are clearly more alike than the means at neighbouring x suggest."""
    distinct = len(sample.design)
    spare = sample.n / copies - distinct
    rough = _differences(sample.means, sample.weight.values, order=4)
    # Medians and the lesser of two measures, so that neither jumps nor bends count as noise.
    between = min(np.median(rough), np.median(squares)) / MEDIAN_SQUARE
    error_of_log_ratio = np.sqrt(8 / distinct + 2 / spare)
    return bool(between > within / spare * np.exp(_AGREEMENT_ERRORS * error_of_log_ratio))
