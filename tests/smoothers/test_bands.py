import numpy as np
import pytest
from scipy import stats

from benchmarks.trials import METHODS, Outcome, Setting, trial
from smoothers import InputError, KNearest, LocalPolynomial, Loess, Sample, SmoothingSpline
from smoothers.analysis import smoothing_scale
from smoothers.inference.bands import multiplier

FOUR = [LocalPolynomial(), Loess(), KNearest(), SmoothingSpline()]
each_family = pytest.mark.parametrize("smoother", FOUR, ids=lambda smoother: smoother.title)
each_method = pytest.mark.parametrize("smoother", METHODS.values(), ids=list(METHODS))


@pytest.mark.parametrize(
    ("noise", "most_ratio", "least_mean", "least_quarter"),
    [("constant", 1.15, 0.93, 0.9), ("growing", 1.15, 0.93, 0.9), ("correlated", 1.3, 0.91, 0.88)],
)
@each_family
def test_the_defaults_hold(smoother, noise, most_ratio, least_mean, least_quarter):
    """Over 75 samples of three curves."""
    outcomes = [
        trial(smoother, Setting(curve, noise).batches(1, seed))
        for seed, curve in enumerate(["sine", "bumps", "wave"])
    ]
    mean = Outcome(*(np.mean(column, axis=0) for column in zip(*outcomes, strict=True)))
    # A staircase strays from its band's smooth centre, so the band that holds both errs wide.
    most_mean = 0.98 if isinstance(smoother, KNearest) else 0.97
    assert mean.ratio < most_ratio
    assert least_mean <= mean.quarters.mean() <= most_mean
    assert mean.quarters.min() >= least_quarter
    assert mean.predicted == pytest.approx(0.95, abs=0.03)
    assert mean.whole >= 0.9
    if noise != "correlated":
        assert max(each.width for each in outcomes) < 1.5


@each_method
@pytest.mark.parametrize("spread", ["gap", "skewed"])
def test_bands_exist_where_the_fit_does_and_never_explode(smoother, spread):
    (batch,) = Setting("bumps", spread=spread, n=60).batches(1, seed=0)
    sample, at = Sample(batch.x, batch.y[0]), np.linspace(-0.2, 1.2, 300)
    for value in smoothing_scale(sample, smoother, 30).grid(per_doubling=1):
        fit = smoother.with_value(value).fit(sample)
        width, known = np.diff(fit.band(at), axis=0)[0], np.isfinite(fit.predict(at))
        assert (np.isfinite(width) == known).all()
        textbook = np.diff(fit.band(at, textbook=True), axis=0)[0]
        assert np.nanmax(width) < 10 * np.nanmax(textbook)


def test_a_curve_through_every_row_still_has_a_band():
    (batch,) = Setting("sine").batches(1, seed=0)
    fit = KNearest(1).fit(Sample(batch.x, batch.y[0]))
    assert np.diff(fit.band(batch.x), axis=0) == pytest.approx(2 * 1.96 * 0.3, rel=0.15)


def test_rows_entered_twice_do_not_narrow_the_band():
    (batch,) = Setting("sine").batches(1, seed=0)
    samples = [Sample(np.tile(batch.x, copies), np.tile(batch.y[0], copies)) for copies in (1, 2)]
    once, twice = (LocalPolynomial(0.1).fit(sample).band(batch.x) for sample in samples)
    assert np.array(twice) == pytest.approx(np.array(once), abs=0.005)


@each_family
def test_the_noise_is_followed_in_a_large_sample(smoother):
    random = np.random.default_rng(0)
    x, at = random.random(20_000), np.array([0.1, 0.5, 0.9])
    fit = smoother.fit(Sample(x, np.sin(6 * x) + (0.1 + x) * random.standard_normal(len(x))))
    lower, upper = fit.band(at, kind="prediction")
    assert upper - lower == pytest.approx(2 * 1.96 * (0.1 + at), rel=0.1)


def test_the_multiplier_is_students_t_and_grows_with_the_path():
    degrees = np.array([5.0, 50.0])
    assert multiplier(0.9, degrees) == pytest.approx(stats.t.ppf(0.95, degrees))
    times = multiplier(0.95, degrees, path=40)
    tube = 40 / np.pi * (1 + times**2 / degrees) ** (-degrees / 2) + 2 * stats.t.sf(times, degrees)
    assert tube == pytest.approx(0.05, abs=0.004)
    assert (tube <= 0.05).all()


def test_a_bad_level_or_kind_is_named():
    fit = Loess(1).fit(Sample(range(9), range(9)))
    with pytest.raises(InputError, match="level is 95"):
        fit.band([1], level=95)
    with pytest.raises(InputError, match="Use one of: confidence"):
        fit.band([1], kind="wide")
