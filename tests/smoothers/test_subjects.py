"""Rows that belong to subjects: standard errors, bands and the choice of smoothing."""

import pickle

import numpy as np
import pytest
from scipy import stats

from benchmarks.subjects import AT, draw, study
from smoothers import METHODS, InputError, KNearest, LocalPolynomial, Loess, Sample, SmoothingSpline
from smoothers.analysis import subject_count, subject_tracks
from smoothers.families import FAMILIES

FIXED = [LocalPolynomial(0.25), LocalPolynomial(0.25, degree=0), Loess(0.6), SmoothingSpline(0.4)]


def test_a_mean_at_one_visit_has_students_standard_error():
    x, y, subject = draw("shared-fanning", 10, 0)
    fit = LocalPolynomial(0.05, degree=0).fit(Sample(x, y, subject=subject))
    by_visit = y.reshape(10, -1)
    assert fit.standard_error(x[:10]) == pytest.approx(stats.sem(by_visit))


@pytest.mark.parametrize("smoother", FIXED, ids=repr)
def test_with_shared_visits_the_band_is_students_for_the_subjects_own_curves(smoother):
    x, y, subject = draw("shared-slopes", 12, 0)
    fit, at = smoother.fit(Sample(x, y, subject=subject)), x[:10]
    alone = [fit.smoother.fit(x, np.tile(own, 12)) for own in y.reshape(12, -1)]
    assert fit.standard_error(at) == pytest.approx(stats.sem([one.predict(at) for one in alone]))
    slopes = np.array([one.slope(at) for one in alone])
    expected = stats.t.interval(0.95, 11, slopes.mean(axis=0), stats.sem(slopes))
    assert np.array(fit.slope_band(at)) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("count", [300, 3000])
def test_strips_give_the_sandwich_that_the_rows_do(count):
    x, y, subject = draw("random-slopes", count, 0)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(x))
    fit = Loess(0.3).fit(Sample(x, y, weights, subject))
    for x0 in (0.02, 0.4, 0.9):
        totals = np.bincount(subject, fit.equivalent_kernel(x0) * fit.residuals)
        assert fit.standard_error(x0) == pytest.approx(np.linalg.norm(totals), rel=0.03)


@pytest.mark.parametrize("design", ["dropout", "unequal"])
def test_the_band_covers_with_ten_subjects(design):
    found = study(LocalPolynomial(0.2), design, 10, runs=120)
    assert 0.92 < found.coverage < 0.98
    assert found.whole > 0.92
    assert found.slope > 0.92


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_repeated_outcomes_and_counts_are_covered_too(family):
    named, ignored = (
        study(SmoothingSpline(0.8, family=family), "random-levels", 15, 40, named)
        for named in (True, False)
    )
    assert named.coverage > max(ignored.coverage, 0.92)


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_likelihood_fits_error_is_the_sandwich_of_its_scores(family):
    x, y, subject = draw("random-levels", 400, 0, family)
    fit = SmoothingSpline(1.0, family=family).fit(x, y, subject=subject)
    spread = FAMILIES[family].variance
    working_residuals = (y - fit.fitted) / spread(fit.fitted)
    totals = np.bincount(subject, fit.equivalent_kernel(0.5) * working_residuals)
    expected = np.linalg.norm(totals) * spread(fit.predict(0.5))
    assert fit.standard_error(0.5) == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("method", METHODS.values())
def test_subjects_at_one_x_each_are_not_taken_for_a_curve(method):
    x, y, subject = draw("one-x-each", 25, 0)
    named = method().fit(Sample(x, y, subject=subject))
    assert named.df < method().fit(x, y).df / 2
    assert "rows that belong to 25 subjects" in named.summary()


@pytest.mark.parametrize("method", [METHODS["adaptive"], Loess])
def test_detail_that_the_subjects_levels_would_hide_is_found(method):
    random, x = np.random.default_rng(0), np.tile(np.linspace(0, 1, 30), 15)
    subject, ripple = np.repeat(np.arange(15), 30), 0.15 * np.sin(20 * x)
    y = ripple + random.normal(size=15)[subject] + random.normal(0, 0.1, len(x))
    named, ignored = (method().fit(Sample(x, y, subject=one)) for one in (subject, None))
    assert np.std(named.fitted - ripple) < 0.3 * np.std(ignored.fitted - ripple)


@pytest.mark.parametrize("design", ["dropout", "random-ar1"])
@pytest.mark.parametrize("method", [METHODS["adaptive"], KNearest])
def test_spelling_and_order_change_nothing(method, design):
    x, y, subject = draw(design, 15, 0)
    order = np.random.default_rng(0).permutation(len(x))
    respelt = [f"no. {99 - one}" for one in subject[order]]
    first = method().fit(Sample(x, y, subject=subject))
    second = method().fit(Sample(x[order], y[order], subject=respelt))
    assert np.array(second.band(AT)) == pytest.approx(np.array(first.band(AT)))


@pytest.mark.parametrize("labels", [np.arange(100), np.zeros(100), np.full(100, np.nan)])
def test_labels_that_say_nothing_change_nothing(labels):
    x, y, _ = draw("random-levels", 10, 0)
    assert np.array_equal(
        Loess().fit(Sample(x, y, subject=labels)).band(AT), Loess().fit(x, y).band(AT)
    )


def test_the_textbook_band_stays_as_it_is():
    x, y, subject = draw("random-levels", 10, 0)
    named, ignored = (Loess(0.5).fit(Sample(x, y, subject=one)) for one in (subject, None))
    assert np.array_equal(named.band(AT, textbook=True), ignored.band(AT, textbook=True))


@pytest.mark.parametrize("smoother", [*(one() for one in METHODS.values()), Loess(robust=True)])
@pytest.mark.parametrize(
    ("x", "y", "subject"),
    [
        ([0, 1, 0, 1], [1, 2, 4, 3], [0, 0, 1, 1]),
        (range(12), np.ones(12), [0, 1, 2] * 4),
        (range(12), np.sin(np.arange(12)), [0] * 11 + [1]),
        (range(12), np.sin(np.arange(12)), [0] * 6 + [1] * 6),
    ],
)
def test_awkward_samples_still_have_a_band(smoother, x, y, subject):
    fit = smoother.fit(Sample(x, y, subject=subject))
    lower, upper = pickle.loads(pickle.dumps(fit)).band(x)
    assert np.isfinite([lower, upper]).all()
    assert (lower <= fit.predict(x) + 1e-9).all() and (fit.predict(x) <= upper + 1e-9).all()


def test_labels_must_match_the_rows():
    with pytest.raises(InputError, match="subject has shape"):
        Sample([1, 2, 3], [1, 2, 3], subject=["a", "b"])


def test_tracks_are_bounded_and_each_keeps_to_one_subject():
    subject = np.repeat(np.arange(500), 80)
    sample = Sample(np.random.default_rng(0).random(len(subject)), subject, subject=subject)
    tracks = subject_tracks(sample)
    assert (subject_count(sample), tracks.shown, tracks.complete) == (500, 100, False)
    assert len(tracks.x) <= 3100
    assert (np.nanmin(tracks.y), np.nanmax(tracks.y)) == (0, 499)
    joined = ~np.isnan(np.diff(tracks.y))
    assert (np.diff(tracks.y)[joined] == 0).all() and (np.diff(tracks.x)[joined] > 0).all()
