"""A p-value for score tests at several resolutions at once, by flipping the signs of residuals.

That is the wild bootstrap under the null (Davidson and Flachaire, 2008), by whole subjects where
there are any (Cameron, Gelbach and Miller, 2008). Each unit keeps the size of its own noise.
Taking the most telling of several resolutions follows Horowitz and Spokoiny (2001).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from smoothers._arrays import Floats
from smoothers._pauses import pause

_DRAWS = 4000  # With the sample itself. A p-value of 0.05 then has a standard error of 0.0035.
_HANDICAP = 0.1  # In standard deviations, for each doubling of the waves: most curves are gentle.
_SAME = 1e-6  # Figures of order one that are this close differ by rounding alone.


class UnitScores(NamedTuple):
    """Sums over each independent unit: a row, a subject, or a bundle of them."""

    waves: Floats  # Σ w · residual · wave, by unit and wave, from the longest wave down.
    line: Floats  # Σ w · residual · term, by unit and term of the line.
    pulls: Floats  # Σ w · term · wave, by term, unit and wave: how refitting moves `waves`.
    leverage: Floats  # Σ w · term · term, by term, unit and term.
    repeats: float  # Each unit counts as this many copies of others.


def p_value(scores: UnitScores) -> float:
    units = len(scores.waves)
    signs = np.random.default_rng(1).choice([-1.0, 1.0], (_DRAWS - 1, units))
    observed = _statistics(scores, np.ones((1, units))) / scores.repeats
    # The cube root of a chi-square is close to normal (Wilson and Hilferty, 1931).
    roots = np.cbrt(np.vstack([observed, _statistics(_left_out(scores), signs)]))
    z = (roots - roots[1:].mean(axis=0)) / (roots[1:].std(axis=0) + _SAME)
    best = (z - _HANDICAP * np.arange(z.shape[1])).max(axis=1)
    found = np.count_nonzero(best >= best[0] - _SAME) / _DRAWS
    if found == 1 / _DRAWS:  # Beyond every draw, go by the normal tail and Bonferroni's bound.
        found = min(found, z.shape[1] * ndtr(-z[0].max()))
    return float(max(found, least_p_value(units)))


def least_p_value(units: int) -> float:
    """Of all the patterns of signs, the sample's own and its opposite are always as extreme."""
    return 2.0 ** (1 - units)


def _left_out(scores: UnitScores) -> UnitScores:
    """Each unit's residuals from the line fitted without it (MacKinnon, Nielsen and Webb, 2023).

    A far unit draws the line to itself, so that its plain residuals understate its noise.
    """
    others = (1 + _SAME) * np.eye(len(scores.leverage)) - scores.leverage.transpose(1, 0, 2)
    shifts = np.linalg.solve(others, scores.line[:, :, None])[:, :, 0]
    waves = scores.waves + np.einsum("ut,tuw->uw", shifts, scores.pulls)
    return scores._replace(waves=waves, line=shifts)


def _statistics(scores: UnitScores, signs: Floats) -> Floats:
    """By draw, for the first 1, 2, 4, … waves: Σ score², over its variance as the units give it."""
    pause()
    waves, pulls = scores.waves, scores.pulls
    count = waves.shape[1]
    sizes = np.unique(np.minimum(2 ** np.arange(count.bit_length() + 1), count))
    among = np.arange(count)[:, None] < sizes
    # Refitting the line to a draw takes shifts · pulls from its units' scores.
    shifts = signs @ scores.line
    before = np.sum(waves**2, axis=0) @ among
    crossed = signs @ ((pulls * waves) @ among)
    paired = np.einsum("suw,tuw->stw", pulls, pulls) @ among
    taken = np.einsum("ds,sdk->dk", shifts, 2 * crossed - shifts @ paired)
    return (signs @ waves) ** 2 @ among / np.maximum(before - taken, 1e-9 * before[-1] + 1e-300)
