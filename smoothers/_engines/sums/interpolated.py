"""Sums over a node from the fit at a few probes, with an estimate of their error."""

import numpy as np
from numpy.polynomial.chebyshev import chebpts2, chebvander

from smoothers._arrays import Floats, Ints
from smoothers._engines.design import Design
from smoothers._engines.engine import Smoothness
from smoothers._engines.indexed import IndexedSample, Powers
from smoothers._engines.sums.partial import PartialSums, Values
from smoothers._engines.tree import PROXIES

_DEGREE = 6  # Its square is about as much as a node's proxies can sum.
_PROBES = chebpts2(_DEGREE + 1)
_SERIES_AT_PROXIES = chebvander(PROXIES, _DEGREE).T
# Well under the accuracy promised, since the errors are only estimated.
_SCORE_TOLERANCE = 1.5e-5
_DF_TOLERANCE = 5e-4


def probes(design: Design, nodes: Ints) -> Ints:
    """The places of distinct x near each node's Chebyshev points.

    On evenly spaced x a window between two rows differs from one at a row, every time the same
    way, so the probes must be at rows.
    """
    steps = np.arange(_DEGREE + 1)
    near = np.searchsorted(design.x, design.tree.spread(nodes, _PROBES)) - steps
    last = design.tree.extent(nodes)[1][:, None] - 1
    return np.minimum(np.maximum.accumulate(near, axis=1), last - _DEGREE) + steps


class Nodes:
    def __init__(self, sample: IndexedSample, nodes: Ints, at: Ints, probed: Values) -> None:
        self.sample, self.nodes = sample, nodes
        # Lowered degrees and high leverage make the fit jump about between the probes.
        highest = 0.01 if sample.weighted else 0.25
        calm = (sample.heaviest_weight * probed.leverage < highest) & (probed.lowered == 0)
        self.wild = ~np.all(calm, axis=1)
        vandermonde = chebvander(sample.design.tree.unit(nodes, sample.design.x[at]), _DEGREE)
        known = np.where(self.wild[:, None], 0, probed).transpose(1, 2, 0)
        series = np.linalg.solve(vandermonde, known).transpose(2, 0, 1)
        self.fit_series = series[0]
        self.at = Values(*(series @ _SERIES_AT_PROXIES))
        # The last two terms of the series stand for those that follow.
        self.error = Values(*np.linalg.norm(series[:, :, -2:], axis=2))
        self.amounts = self._amounts(sample.powers)
        self.partial = self._sums()

    def _amounts(self, powers: Powers) -> list[Floats]:
        tree = self.sample.design.tree
        return [table[tree.slot[self.nodes]] for table in tree.tables(powers)]

    def _sums(self) -> PartialSums:
        sample, at, tree = self.sample, self.at, self.sample.design.tree
        count = tree.tables([sample.count])[0][tree.slot[self.nodes]]
        cv_squares = _squares(self.amounts, at.cv_fit)
        leverage = at.cv_leverage
        if sample.weighted:  # Small leverages let one typical weight stand for the node's rows.
            twice = _squares(self._amounts(sample.powers_weighted_twice), at.cv_fit).sum(axis=1)
            typical = twice / np.maximum(cv_squares.sum(axis=1), 1e-200)
            leverage = leverage * np.clip(typical, 0, sample.heaviest_weight)[:, None]
        return PartialSums(
            first_place=tree.extent(self.nodes)[0],
            rows=np.round(count.sum(axis=1)),
            df=np.vecdot(self.amounts[0], at.leverage),
            norm=np.vecdot(count, at.norm),
            rss=_squares(self.amounts, at.fit).sum(axis=1),
            press=(cv_squares / (1 - leverage) ** 2).sum(axis=1),
            lowered=np.zeros(len(count)),
            unpredicted=np.zeros(len(count)),
        )

    def halvings(
        self, smoothness: Smoothness, other_rss: float, other_df: float, others: int
    ) -> Ints:
        """How many times each node must be halved before its sums can be trusted."""
        sample, partial, error = self.sample, self.partial, self.error
        df = max(other_df + partial.df.sum(), 1)
        rss = max(other_rss + partial.rss[~self.wild].sum(), 1e-9 * sample.n * sample.variance)
        # Scores of neighbouring smoothings differ by about df / n, which must stay visible.
        tolerance = min(_SCORE_TOLERANCE, 0.5 * df / sample.n)
        allowed = tolerance * rss + 1e-290
        # A small node gets a fair part of the allowance, or one corner would be chased for long.
        share = np.maximum(partial.rows / sample.n, 0.5 / (others + len(self.nodes)))
        weight, times_y, _ = self.amounts
        misfit = np.abs(times_y - weight * self.at.fit).sum(axis=1)
        either_sign = (2 if smoothness.steps else 0.5) * error.fit * misfit
        either_sign += (error.leverage + error.cv_leverage) * np.abs(partial.rss)
        excesses = [
            either_sign / (allowed * share**0.5),  # These add up as a root of squares.
            weight.sum(axis=1) * error.fit**2 / (allowed * share),
            weight.sum(axis=1) * error.leverage / (_DF_TOLERANCE * df * share**0.5),
        ]
        if smoothness.cusps:
            # Interpolation rounds off the cusp with which each row pulls the fit towards itself.
            excesses.append(0.05 * partial.df**2 / partial.rows / tolerance)
        halvings = np.ceil(np.log2(np.clip(np.max(excesses, axis=0), 1, 150)) / 2.5)
        halvings = np.maximum(halvings, self.wild).astype(np.intp)
        # Another round costs as much as thirty nodes, so a few failures are cut finer at once.
        return (
            np.where(halvings > 0, halvings + 1, 0) if np.count_nonzero(halvings) <= 4 else halvings
        )


def _squares(amounts: list[Floats], fit: Floats) -> Floats:
    total, times_y, times_y_squared = amounts
    return times_y_squared - fit * (2 * times_y - fit * total)
