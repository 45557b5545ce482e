"""Standard errors and bands: the textbook ones, and ones that hold on real data.

The default band is centred on a less biased fit and uses that fit's own variance, which is the
robust bias correction of Calonico, Cattaneo and Farrell (2018). benchmarks/constants.md measures
the constants.
"""

import numpy as np
from scipy.special import stdtrit

from smoothers._arrays import Floats
from smoothers._engines.engine import Engine
from smoothers.errors import InputError, check_choice
from smoothers.inference.linear_fit import LinearFit
from smoothers.inference.prediction import prediction_limits, textbook_limits

BAND_KINDS = ("confidence", "prediction", "simultaneous")
# The length of the path that l(x) / ‖l(x)‖ traces, per unit of the fit's df.
_PATH_PER_DF = 4.0
_SHAKY = 4.0  # Times the fit's mean variance.
_MOST_WIDENING = 3.0  # What a quadratic costs over a mean, at an edge.


def standard_error(fit: LinearFit, at: Floats, textbook: bool) -> Floats:
    _, norm = _estimate_and_norm(fit.engine, fit, at)
    return fit.sigma * norm if textbook else np.sqrt(_variance(fit, at, norm))


def band(fit: LinearFit, at: Floats, level: float, kind: str, textbook: bool) -> Floats:
    check_choice("kind", kind, BAND_KINDS)
    path = _PATH_PER_DF * fit.sums.df if kind == "simultaneous" else 0
    own = _estimate_and_norm(fit.engine, fit, at)
    curve = fit.curve(at, own[0])
    if textbook:
        variance = fit.sigma**2 * own[1] ** 2
        times = multiplier(level, np.array(fit.t_degrees), path)
        if kind == "prediction":
            return textbook_limits(fit, curve, variance, times, level)
        return _around(curve, variance, times)
    path = path and fit.noise.path(fit.less_biased, path)
    times, variance = multiplier(level, fit.noise.degrees(at), path), _variance(fit, at, own[1])
    if kind == "prediction":
        return prediction_limits(fit, at, curve, variance, times, level)
    centre, norm = _debiased(fit, at, own)
    lower, upper = _around(centre + fit.sample.centre, _variance(fit, at, norm, True), times)
    # The band must hold the curve that is drawn, so it takes in that curve's own interval.
    below, above = _around(curve, variance, times)
    limits = np.array([np.minimum(lower, below), np.maximum(upper, above)])
    return fit.refined(limits, at, curve, times)


def _variance(fit: LinearFit, at: Floats, norm: Floats, debiased: bool = False) -> Floats:
    engine = fit.less_biased if debiased else None
    return fit.noise.of_estimate(at, norm**2, 1 / np.maximum(norm**2, 1e-300), engine)


def _estimate_and_norm(engine: Engine, fit: LinearFit, at: Floats) -> Floats:
    """The centred estimate, and ‖l‖."""
    found = engine.evaluate(at, [fit.sample.response], [fit.noise_summand])
    return np.vstack([found.sums, np.sqrt(np.maximum(found.squares, 0))])


def _debiased(fit: LinearFit, at: Floats, own: Floats) -> Floats:
    """The less biased estimate, drawn back towards the fit where too few rows carry it."""
    better = _estimate_and_norm(fit.less_biased, fit, at)
    shaky = (better[1] ** 2 > _SHAKY * fit.sums.norm / fit.sample.n) | fit.engine.unsupported(at)
    if shaky.any():
        plain = own[:, shaky]
        share = np.minimum(_MOST_WIDENING * plain[1] / better[1, shaky], 1)
        # Blending the norms overstates the blend's norm, so errs on the safe side.
        better[:, shaky] += (1 - share) * (plain - better[:, shaky])
    return better


def slope_band(fit: LinearFit, at: Floats, level: float, path: float = 0) -> Floats:
    found = fit.engine.evaluate(at, [fit.sample.response], [fit.noise_summand], derivative=1)
    window_rows = np.array(fit.sample.n / fit.sums.df)
    variance = fit.noise.of_estimate(at, found.squares[0], window_rows, derivative=1)
    return _around(found.sums[0], variance, multiplier(level, fit.noise.degrees(at), path))


def _around(centre: Floats, variance: Floats, times: Floats) -> Floats:
    half = times * np.sqrt(np.maximum(variance, 0))
    return np.array([centre - half, centre + half])


def multiplier(level: float, degrees: Floats, path: float = 0) -> Floats:
    """Student's t, raised to cover a whole path of this length.

    That is the tube formula (Hotelling, 1939), as Sun and Loader (1994) apply it to smoothers.
    """
    if not 0 < level < 1:
        raise InputError(f"level is {level:g}. It must lie between 0 and 1, as 0.95 does.")
    if not path:
        return stdtrit(degrees, (1 + level) / 2)
    # The path's two ends add no more than π to its length.
    crossings = (path + np.pi) / (np.pi * (1 - level))
    return np.sqrt(degrees * np.expm1(np.minimum(2 * np.log(crossings) / degrees, 100)))
