"""How the rows of one subject hang together, measured once from a pilot fit's residuals.

The sums over subjects are kept as matrices between strips of x. So whatever follows from them
costs the same for any number of rows or subjects, and owes nothing to their labels or order.
benchmarks/subjects.py measures what comes of the constants.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from smoothers._arrays import Floats, Ints
from smoothers._cache import cached, cached_property
from smoothers._engines.adaptive.modes import FREE, Profile, weighted_basis
from smoothers._engines.adaptive.penalties import PRIORS
from smoothers._engines.design import Design
from smoothers._engines.indexed import IndexedSample
from smoothers._pauses import pause

# These bound the work.
_MOST_STRIPS = 256
_PILOT_KNOTS = 96
_SUBJECTS_PER_PASS = 512
_FULL_ENOUGH = 0.05  # Of a table's cells. Beyond this, a dense product is the quicker.

_PILOT_SURCHARGE = 1.4  # On GCV's price of a df (Kim and Gu, 2004).
_MOST_LEVERAGE = 0.5  # So that correcting for it no more than doubles a variance.
_MODES_POOLED = 0.25  # The power of mode k is averaged over this many times k on each side.
_LEAST_POWER = 1e-4  # Two subjects with parallel tracks would otherwise show no noise at all.


class Subjects:
    """The pilot's residuals r, and their products within subjects."""

    def __init__(self, sample: IndexedSample, codes: Ints) -> None:
        self._codes, self._design, self.n = codes, sample.design, sample.n
        self.count = int(codes.max()) + 1
        self._strip = _strips(sample.design)
        self.weight = self._by_strip(sample.weight.values)
        self.x = self._by_strip(sample.weight.values * sample.design.x) / self.weight
        # Σ w w′ over the pairs of rows with one subject, between each two strips.
        self.pairs = self._within_subjects(sample.weights)
        self._modes, residuals, self.leverage = self._pilot(sample)
        # The same for Σ w r w′ r′, which is the filling of the sandwich.
        self.products = self._within_subjects(sample.weights * residuals)
        # What those two would hold, if each row were paired only with itself.
        self.own_pairs = self._by_strip(sample.weight_squared.values)
        self.own_products = self._by_strip(sample.summand(sample.weights * residuals**2).values)
        self.variance = float(sample.weights @ residuals**2) / sample.n + 1e-290

    @cached_property
    def correlation(self) -> float:
        """Between two rows of one subject, on average (Liang and Zeger, 1986)."""
        shared = self.products.sum() - self.own_products.sum()
        pairs = max(self.pairs.sum() - self.own_pairs.sum(), 1e-9)
        return float(np.clip(shared / pairs / self.variance, 0, 1))

    @cached_property
    def worth(self) -> float:
        """What one squared residual says about the variance, beside an independent one."""
        others = np.sum(np.bincount(self._codes) ** 2.0) / self.n - 1
        return float(1 / (1 + others * self.correlation**2))

    @cached_property
    def repeats(self) -> float:
        """How many copies of each other the rows at one x act like, as the rough modes show."""
        return max(float(np.median(self.power[len(self.power) // 2 :])), 1)

    def spectrum(self, frequency: Floats) -> Floats:
        """`power` beyond what `repeats` accounts for, at radians per distinct x."""
        modes = frequency * len(self._design) / np.pi
        return np.interp(modes, np.arange(len(self.power)), self.power) / self.repeats

    def inflation(self, window: Floats | float) -> Floats:
        """The same for tr SR / tr S, in a fit with one df to each `window` distinct x.

        A spline keeps about 1 / (1 + (k / c)⁴) of mode k, which sums to 1.11 c (Wahba, 1990).
        """
        df = len(self._design) / np.asarray(window)
        kept = 1 / (1 + (1.11 * (np.arange(len(self.power)) + 0.5) / df[..., None]) ** 4)
        beyond = np.maximum(df - len(self.power), 0)
        spent = kept @ self.power + beyond * self.power[-1]
        return spent / (kept.sum(axis=-1) + beyond) / self.repeats

    @cached_property
    def power(self) -> Floats:
        """The noise in each of a spline's modes, smoothest first, over that of independent rows.

        Subjects that differ in level and share their visits put nearly all of it in the first
        mode, so the curve's shape is better known than the scatter suggests.
        """
        alone = self._modes**2 @ self.own_products
        power = (quadratic(self._modes, self.products) + 1e-290) / (alone + 1e-290)
        k = np.arange(len(power))
        near = np.abs(k - k[:, None]) <= _MODES_POOLED * k[:, None]
        return np.maximum(near @ power / near.sum(axis=1), _LEAST_POWER)

    def _by_strip(self, per_x: Floats) -> Floats:
        return np.bincount(self._strip, per_x)

    def _within_subjects(self, per_row: Floats) -> Floats:
        table = csr_array((per_row, (self._codes, self._design.per_row(self._strip))))
        if table.nnz < _FULL_ENOUGH * self.count * len(self.x):
            return (table.T @ table).toarray()
        total = np.zeros((len(self.x), len(self.x)))
        for start in range(0, self.count, _SUBJECTS_PER_PASS):
            pause()
            part = table[start : start + _SUBJECTS_PER_PASS].toarray()
            total += part.T @ part
        return total

    def _pilot(self, sample: IndexedSample) -> tuple[Floats, Floats, float]:
        """A spline's modes at the strips, its residuals, and a subject's mean share in its own fit.

        GCV charges for that share and not for tr S, and so stands in for leaving out one subject
        at a time (Rice and Silverman, 1991).
        """
        design, prior = sample.design, PRIORS[0]
        weighted = weighted_basis(sample, min(_PILOT_KNOTS, len(design)), Profile())
        modes = weighted.modes(prior.penalty)
        at_strips = weighted.basis.spline(self.x, modes.vectors.T)
        if self._share_their_visits(sample):
            return at_strips, sample.centred_y - design.per_row(sample.means), 1 / self.count
        heights = weighted.projection(sample.response) @ modes.vectors
        kept = np.ones((1, len(heights)))
        if len(heights) > FREE:
            kept = np.pad(
                expit(modes.log_odds(prior.order)), [(0, 0), (FREE, 0)], constant_values=1
            )
        unexplained = max(sample.powers.times_y_squared.values.sum() - heights @ heights, 0)
        rss = unexplained + (1 - kept) ** 2 @ heights**2
        shares = kept @ quadratic(at_strips, self.pairs) / sample.n
        best = np.argmin(rss / np.maximum(1 - _PILOT_SURCHARGE * shares, 1e-9) ** 2)
        curve = weighted.basis.spline(design.x, modes.vectors @ (kept[best] * heights))
        leverage = min(float(shares[best]), _MOST_LEVERAGE)
        return at_strips, sample.centred_y - design.per_row(curve), leverage

    def _share_their_visits(self, sample: IndexedSample) -> bool:
        """Whether most subjects are seen at most x, so that the mean at each x is pilot enough."""
        possible = self.count * len(sample.design)
        if 2 * sample.n <= possible:
            return False
        places = sample.design.per_row(np.arange(len(sample.design)))
        return bool(2 * np.count_nonzero(np.bincount(places * self.count + self._codes)) > possible)


@cached()
def repeated_subjects(sample: IndexedSample) -> Ints | None:
    """Each row's subject; None unless there are several, and one of them has several rows."""
    codes = sample.subjects
    return codes if codes is not None and 0 < codes.max() < sample.n - 1 else None


@cached()
def subjects_of(sample: IndexedSample) -> Subjects | None:
    codes = repeated_subjects(sample)
    return None if codes is None else Subjects(sample, codes)


def quadratic(rows: Floats, matrix: Floats) -> Floats:
    """vᵀ M v for each row v."""
    return np.vecdot(rows @ matrix, rows)


def _strips(design: Design) -> Ints:
    """The strip of each distinct x. None is wide, and none holds many of the rows."""
    if len(design) <= _MOST_STRIPS:
        return np.arange(len(design))
    along = design.starts[:-1] / len(design.row_x) + (design.x - design.x[0]) / design.range
    return np.cumsum(np.diff((along * _MOST_STRIPS / 2).astype(np.intp), prepend=0) > 0)
