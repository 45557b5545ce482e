"""The range of smoothings on a sample: the scores along it, and where it spends a given df."""

import numpy as np
from scipy.interpolate import PchipInterpolator

from smoothers._arrays import Floats, lowest_of_parabola
from smoothers._base.scale import Scale
from smoothers._cache import cached
from smoothers._engines.sums.all_rows import EXACT_UP_TO
from smoothers.analysis.fits import linear_stand_in
from smoothers.sample import Sample, indexed
from smoothers.selection.rules import Choice
from smoothers.selection.scores import ScoreCurve, score_curve
from smoothers.selection.target_df import search_for_df
from smoothers.smoother import Smoother

_MOST_WHOLE_NUMBERS = 300


def smoothing_scale(sample: Sample, smoother: Smoother, df: float) -> Scale:
    """The amounts of smoothing from a rough one to the smoothest of any use.

    Parameters
    ----------
    sample : Sample
        The rows.
    smoother : Smoother
        The method.
    df : float
        About what the rough end should spend.
    """
    return smoother._scale(indexed(sample), df)


@cached()
def searched_curve(sample: Sample, choice: Choice[Smoother]) -> ScoreCurve[Smoother]:
    """The scores on the grid searched, at the value chosen, and at each dip of LOOCV and GCV.

    Parameters
    ----------
    sample : Sample
        The rows.
    choice : Choice
        From `choose`.
    """
    scale, smoother = choice.scale, choice.smoother
    fewest, most = sorted([round(scale.rough), round(scale.smooth)])
    # A curve over whole numbers is jagged, so a grid would miss its lowest point.
    is_short = scale.step == 1 and most - fewest <= _MOST_WHOLE_NUMBERS
    grid = sorted(range(fewest, most + 1), key=scale.to_axis) if is_short else scale.grid()
    curve = score_curve(smoother, sample, grid)
    values = {*curve.values, smoother._chosen()}
    for score in ("loocv", "gcv"):
        heights = getattr(curve, score)
        values |= {bottom_of_dip(scale, curve.values, heights, dip) for dip in curve.minima(score)}
    return score_curve(smoother, sample, sorted(values, key=scale.to_axis))


def bottom_of_dip(scale: Scale, values: Floats, heights: Floats, dip: int) -> float:
    """The lowest point of the parabola through a dip and its two neighbours."""
    around = slice(max(dip - 1, 0), dip + 2)
    places = np.array([scale.to_axis(value) for value in values[around]])
    if len(places) < 3 or not np.isfinite(heights[around]).all() or not np.diff(places).all():
        return float(values[dip])
    before, after = np.diff(heights[around])
    if not before < 0 < after:
        return float(values[dip])
    return scale.from_axis(lowest_of_parabola(places, heights[around]))


@cached()
def nearest_df(sample: Sample, smoother: Smoother, df: float) -> Smoother:
    """As `with_df`, but a df that is out of reach gives the nearest end of the range.

    Parameters
    ----------
    sample : Sample
        The rows.
    smoother : Smoother
        The method.
    df : float
        The trace of the smoother matrix.
    """
    return search_for_df(smoother, smoother._scored(indexed(sample)), df)[0]


def matching_df(
    sample: Sample, choice: Choice[Smoother], df: float, corrected: bool = True
) -> Smoother:
    """A method at about this df, read off its `searched_curve`, so quick enough for a drag.

    Parameters
    ----------
    sample : Sample
        The rows.
    choice : Choice
        From `choose`.
    df : float
        The trace of the smoother matrix. Well beyond the curve, `nearest_df` searches for it.
    corrected : bool
        Fit what was read, and correct it until it is within 0.04 df or 0.1%, or the nearest that
        the method can get.
    """
    curve, scale = searched_curve(sample, choice), choice.scale
    spent, first = np.unique(curve.df.round(6), return_index=True)
    furthest = spent[-1] if sample.n_distinct <= EXACT_UP_TO else 2 * spent[-1]
    if len(spent) < 2 or df > furthest:
        return nearest_df(sample, choice.smoother, df)
    places = np.array([scale.to_axis(value) for value in curve.values[first]])

    def read_off(wanted: float) -> Smoother:
        place = PchipInterpolator(np.log(spent), places)(np.log(np.clip(wanted, *spent[[0, -1]])))
        # Beyond the curve, df goes as 1 / width.
        beyond = scale.doubling * max(np.log2(wanted / spent[-1]), 0)
        return curve.smoother.with_value(scale.from_axis(float(place) - beyond))

    def df_of(smoother: Smoother) -> float:
        return linear_stand_in(sample, smoother).df

    def is_close(smoother: Smoother) -> bool:
        return abs(df_of(smoother) - df) <= max(0.04, 0.001 * df)

    guess = read_off(df)
    if not corrected or is_close(guess):
        return guess
    second = read_off(df * df / df_of(guess))
    return second if is_close(second) else nearest_df(sample, choice.smoother, df)
