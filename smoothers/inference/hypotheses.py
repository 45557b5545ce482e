"""Is the curve flat? Is it straight? Both are asked of the rows, so no smoothing enters.

The flat or straight line is fitted, and its residuals are searched for waves along x, as in
Neyman's (1937) smooth test. benchmarks/questions.py measures the size and the power.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import Floats, Ints
from smoothers._cache import cached
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.reweighting import maximise, mean_at
from smoothers._pauses import pause
from smoothers.errors import check_choice
from smoothers.families import GAUSSIAN, Family
from smoothers.inference.dependence import Dependence, dependence
from smoothers.inference.linear_fit import LinearFit
from smoothers.inference.outliers import without_spikes
from smoothers.inference.subjects import repeated_subjects
from smoothers.inference.wild_bootstrap import UnitScores, least_p_value, p_value
from smoothers.sample import Sample, indexed

_TERMS = {"flat": 1, "straight": 2}
_ROUNDING = 1e-18  # A line that leaves no more than this share of the variance fits exactly.
_ROWS_PER_WAVE = 4  # Shorter waves could not be told from slightly correlated noise.
_FEWEST_WAVES = 4  # Enough for one rise and fall about a slope.
_FAR = 1.5  # Times the distance from the median that holds 90% of x. Even x never reach it.
# These three bound the cost.
_MOST_WAVES = 256
_STRIPS = 2048  # A wave is taken as level across one of these, an eighth of its half period.
_MOST_UNITS = 512
_DOUBTS = 1.0  # Standard errors by which a serial correlation is raised. Chosen by the same study.


class Line(NamedTuple):
    """Flat or straight on the scale of the family's link. x is measured as in the design."""

    family: Family
    intercept: float
    slope: float

    def at(self, x: Floats) -> Floats:
        eta = self.intercept + self.slope * x
        return eta if self.family == GAUSSIAN else mean_at(self.family, eta)


class HypothesisTest:
    """Whether a flat or a straight line is enough, as `Fit.test` returns it.

    Attributes
    ----------
    hypothesis : {"flat", "straight"}
        What is tested.
    scale : str
        Where the line is straight: "y", "log odds" or "log mean".
    units : {"rows", "subjects"}
        What counts as a separate piece of evidence.
    """

    def __init__(self, hypothesis: str, _sample: Sample, _fit: LinearFit) -> None:
        check_choice("hypothesis", hypothesis, _TERMS)
        self.hypothesis, self.scale, self._sample = hypothesis, _fit.family.scale, _sample
        rows = _fit.sample if _fit.family == GAUSSIAN else indexed(_sample)
        if _fit.robustness_weights is not None:
            rows = _fit.sums.sample  # Pseudo-values, so outliers decide neither line nor answer.
        self.units = "rows" if repeated_subjects(rows) is None else "subjects"
        self._model = rows, _fit.family, _TERMS[hypothesis]

    def __repr__(self) -> str:
        return f"<HypothesisTest: {self.scale} is {self.hypothesis}, p = {self.p_value:.3g}>"

    @property
    def p_value(self) -> float:
        """How often the rows would stray this far from such a line, if it were the truth."""
        return _p_value(*self._model)

    @property
    def least_p_value(self) -> float:
        """The least that so few rows, or subjects, could give: 2 / 2ⁿ."""
        return least_p_value(_units(self._model[0]))

    @property
    def share_explained(self) -> float:
        """The line's R², adjusted for its df; in other families, the same for the deviance."""
        return _share_explained(*self._model)

    def predict(self, at: ArrayLike) -> Floats:
        """The best such line, on y's own scale.

        Parameters
        ----------
        at : array_like
            The points x₀.
        """
        return self._sample._along(at, _best_line(*self._model).at)


@cached()
def _units(rows: IndexedSample) -> int:
    return rows.n if (subjects := repeated_subjects(rows)) is None else int(subjects.max()) + 1


@cached()
def _p_value(rows: IndexedSample, family: Family, terms: int) -> float:
    mean = _best_line(rows, family, terms).at(rows.design.row_x)
    residuals = rows.centred_y - (mean - rows.centre)
    rounding = _ROUNDING * rows.variance + (4 * np.spacing(rows.centre)) ** 2
    exact = not rows.variance or rows.weights @ residuals**2 <= rounding * rows.n
    if exact or len(rows.design) <= terms:
        return 1.0
    return p_value(_unit_scores(rows, residuals, rows.weights * family.variance(mean), terms))


@cached()
def _best_line(rows: IndexedSample, family: Family, terms: int) -> Line:
    x, weight = rows.design.x, rows.weight.values
    with np.errstate(divide="ignore"):  # Every y may be 0.
        level = float(family.link(np.array(rows.centre + rows.centred_mean)))
    if terms == 1 or not rows.variance:
        return Line(family, level, 0)
    if family == GAUSSIAN:
        intercept, slope = _least_squares(x, weight, rows.response.values)
        return Line(family, intercept + rows.centre, slope)

    def fitted(working: Floats, total: Floats) -> Floats:
        intercept, slope = _least_squares(x, working, total)
        return intercept + slope * x

    total = rows.response.values + rows.centre * weight
    eta = maximise(family, weight, total, fitted, np.full(len(x), level))
    return Line(family, *_least_squares(x, weight, weight * eta))


def _least_squares(x: Floats, weight: Floats, total: Floats) -> tuple[float, float]:
    """The intercept and the slope, from Σ w and Σ w·y at each x."""
    middle, level = weight @ x / weight.sum(), total.sum() / weight.sum()
    slope = (x - middle) @ (total - level * weight) / (weight @ (x - middle) ** 2)
    return float(level - slope * middle), float(slope)


@cached()
def _share_explained(rows: IndexedSample, family: Family, terms: int) -> float:
    if rows.n <= terms or not rows.variance:
        return np.nan
    left, whole = (
        rows.weights @ family.deviance(rows.y, _best_line(rows, family, k).at(rows.design.row_x))
        for k in (terms, 1)
    )
    return float(1 - left / whole * (rows.n - 1) / (rows.n - terms))


def _unit_scores(rows: IndexedSample, residuals: Floats, weights: Floats, terms: int) -> UnitScores:
    """`weights` are the working ones: each row's own, times the variance at its mean."""
    design, scores, unit, repeats = (
        rows.design,
        rows.weights * residuals,
        repeated_subjects(rows),
        1.0,
    )
    if unit is None:
        noise = dependence(without_spikes(rows)[0])
        if noise.correlation:
            scores = _innovations(rows, scores, weights, noise)
            unit = design.per_row(np.arange(len(design)))
        else:
            repeats = noise.repeats
    if terms > 1:
        nearness = _nearness(design.row_x)
        scores, weights = nearness * scores, nearness * weights
    unit = _bundles(rows, unit)
    units = int(unit.max()) + 1

    # The line's terms, orthonormal under the weights.
    x = design.row_x / design.range
    line = np.array([np.ones(rows.n), x - weights @ x / weights.sum()][:terms])
    line /= np.sqrt(line**2 @ weights)[:, None]
    scores = scores - weights * (line @ scores @ line)
    strip, waves = _waves(rows)
    cell = unit * len(waves) + strip

    def against_waves(per_row: Floats) -> Floats:
        pause()
        return np.bincount(cell, per_row, units * len(waves)).reshape(units, -1) @ waves

    def against_line(per_row: Floats) -> Floats:
        return np.column_stack([np.bincount(unit, per_row * term) for term in line])

    # Each wave counts only for its part that no line can follow.
    leverage = np.array([against_line(weights * term) for term in line])
    overlaps = np.array([against_waves(weights * term) for term in line])
    in_line, on_line = overlaps.sum(axis=1), against_line(scores)
    on_waves = against_waves(scores) - on_line @ in_line
    return UnitScores(on_waves, on_line, overlaps - leverage @ in_line, leverage, repeats)


def _nearness(x: Floats) -> Floats | float:
    """Less weight for far x (Mallows, 1975), which would tilt the line and so hide their noise."""
    distance = np.abs(x)
    far = _FAR * np.quantile(distance, 0.9)
    return (far / np.maximum(distance, far)) ** 2 if far else 1.0


def _waves(rows: IndexedSample) -> tuple[Ints, Floats]:
    """Each row's strip of x, and a column of cos(π j u) by strip for each j.

    u is the rank of x, from 0 to 1, so that a few far rows do not take up most of each wave.
    """
    design = rows.design
    u = (design.starts[:-1] + design.starts[1:]) / (2 * rows.n)
    strip = np.cumsum(np.diff((u * _STRIPS).astype(np.intp), prepend=-1) > 0) - 1
    middles = np.bincount(strip, u) / np.bincount(strip)
    count = np.clip(rows.n // _ROWS_PER_WAVE, _FEWEST_WAVES, _MOST_WAVES)
    return design.per_row(strip), np.cos(np.pi * np.outer(middles, np.arange(1, count + 1)))


def _innovations(rows: IndexedSample, scores: Floats, weights: Floats, noise: Dependence) -> Floats:
    """What each x adds to the noise that it inherits from the one before (Prais and Winsten, 1954).

    Too low a correlation costs more than too high a one, so it is raised for the doubt in it.
    """
    design = rows.design
    rho = np.tanh(np.arctanh(noise.correlation) + _DOUBTS * noise.doubt**0.5 / 2)
    spread = np.sqrt(design.pooled(weights))
    series = design.pooled(scores) / spread
    fresh = np.r_[series[0] * np.sqrt(1 - rho**2), series[1:] - rho * series[:-1]]
    return weights * design.per_row(fresh / spread)


def _bundles(rows: IndexedSample, unit: Ints | None) -> Ints:
    """Each row's unit, numbered whatever the rows' order. Too many are bundled at random.

    Bundles of independent units are independent too, so the test holds for them.
    """
    random, keys = np.random.default_rng(0), [rows.weights, rows.centred_y, rows.design.row_x]
    order = np.lexsort(keys) if rows.design.tied else np.arange(rows.n)
    if unit is None:
        unit = np.arange(rows.n)
    else:
        # Equal rows get equal marks. Sums of whole numbers do not depend on the order of adding.
        differs = np.diff(np.array(keys)[:, order]).any(axis=0)
        marks = random.integers(2**30, size=rows.n)[np.r_[0, np.cumsum(differs)]]
        order = np.argsort(np.bincount(unit[order], marks))
    bundle = np.empty_like(order)
    bundle[order] = random.permutation(len(order)) % _MOST_UNITS
    return bundle[unit]
