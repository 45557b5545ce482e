"""0/1 outcomes and counts, against R, a naive twin, and simulations."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import binomtest

from smoothers import (
    METHODS,
    InputError,
    LocalPolynomial,
    Loess,
    Sample,
    SmoothingSpline,
    analysis,
    score_curve,
    select,
    smooth,
    with_df,
)

R = json.loads((Path(__file__).parents[1] / "reference" / "families.json").read_text())
each_set = pytest.mark.parametrize("case", R.values(), ids=R)
each_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


def sample_of(case):
    return Sample(case["x"], case["y"], case["w"])


def chance(x):
    return expit(2.5 * np.sin(5 * x))


def coin_tosses(n, seed=0, curve=chance):
    rng = np.random.default_rng(seed)
    x = rng.random(n)
    return x, (rng.random(n) < curve(x)).astype(float)


def outbreak(x):
    return 0.1 + 30 * np.exp(-60 * (x - 0.4) ** 2)


def overdispersed_counts(n, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.random(n)
    return x, rng.poisson(outbreak(x) * rng.gamma(4, 1 / 4, n))


@each_set
def test_a_stiff_spline_and_a_wide_window_are_the_glm(case):
    family, glm, sample = case["family"], case["glm"], sample_of(case)
    for smoother in (
        SmoothingSpline(4, family=family),
        LocalPolynomial(1e4, 1, "uniform", family=family),
    ):
        fit = smoother.fit(sample)
        assert_allclose(fit.predict(case["at"]), glm["fit"], rtol=1e-4)
        deviance = analysis.fit_scores(fit).training * sum(case["w"])
        assert deviance == pytest.approx(glm["deviance"], rel=1e-5)
        if case is not R["menarche"]:  # There, glm holds the dispersion at 1 though it is more.
            assert_allclose(fit.standard_error(case["at"], textbook=True), glm["se"], rtol=5e-3)
            assert fit.sigma**2 == pytest.approx(glm["dispersion"], rel=5e-3)


@each_set
def test_local_likelihood_is_locfits(case):
    for one in case["locfit"]:
        method, value = (LocalPolynomial, one["h"]) if one["h"] else (Loess, one["span"])
        fit = method(value, one["degree"], family=case["family"]).fit(sample_of(case))
        assert_allclose(fit.predict(case["at"]), one["fit"], rtol=1e-4, atol=1e-6)


@each_set
def test_penalised_likelihood_is_mgcvs(case):
    sample, mgcv = sample_of(case), case["mgcv"]
    fit = with_df(SmoothingSpline(knots="all", family=case["family"]), sample, mgcv["df"]).fit(
        sample
    )
    assert_allclose(fit.predict(case["at"]), mgcv["fit"], rtol=1e-3)
    assert analysis.fit_scores(fit).training * sum(case["w"]) == pytest.approx(
        mgcv["deviance"], 1e-4
    )
    assert fit.details["λ"] * sum(case["w"]) == pytest.approx(mgcv["penalty"], rel=1e-2)


@pytest.mark.parametrize(("n", "tolerance"), [(15_000, 1e-5), (100_000, 2e-4)])
def test_proxies_and_strips_give_the_likelihood_of_every_row(n, tolerance):
    x, y = coin_tosses(n)
    fit = LocalPolynomial(0.1, 2, "gaussian", family="binomial").fit(x, y)
    for x0 in (0.01, 0.45):
        u = (x - x0) / 0.1
        powers, kernel = np.vander(u, 3), np.exp(-u * u / 2) / n

        def loss(beta, powers=powers, kernel=kernel):
            eta = powers @ beta
            return kernel @ (np.logaddexp(0, eta) - y * eta), kernel * (expit(eta) - y) @ powers

        _, slope, level = minimize(loss, np.zeros(3), jac=True, options={"gtol": 1e-10}).x
        assert fit.predict(x0) == pytest.approx(expit(level), abs=tolerance)
        expected = slope / 0.1 * expit(level) * expit(-level)
        assert fit.slope(x0) == pytest.approx(expected, abs=50 * tolerance)


@pytest.mark.parametrize(
    "smoother", [Loess(0.7, 1, family="poisson"), SmoothingSpline(0.9, family="poisson")]
)
def test_loocv_is_close_to_the_deviance_of_refitting(smoother):
    x, y = (np.array(R["discoveries"][name], float) for name in "xy")
    mean = np.array(
        [smoother.fit(np.delete(x, i), np.delete(y, i)).predict(x[i]) for i in range(100)]
    )
    refitted = 2 * np.mean(y * np.log(np.maximum(y, 1) / mean) - y + mean)
    fit = smoother.fit(x, y)
    assert fit.loocv == pytest.approx(refitted, rel=0.02)
    assert analysis.fit_scores(fit).training < 0.97 * refitted
    assert score_curve(smoother, fit.sample, [smoother.value]).loocv[0] == pytest.approx(fit.loocv)


@pytest.mark.parametrize("by", ["loocv", "gcv"])
def test_a_rule_minimises_the_deviances_score(by):
    sample = Sample(*coin_tosses(300))
    chosen = select(SmoothingSpline(family="binomial"), sample, by)
    near = getattr(score_curve(chosen, sample, chosen.spar + np.array([-0.03, 0, 0.03])), by)
    assert near.argmin() == 1


@pytest.mark.parametrize(
    ("y", "weights", "family"),
    [
        ([0, 1, 1, 0] * 10, None, "binomial"),
        ([True, False] * 20, None, "binomial"),
        (["Yes", "no", "yes ", None] * 10, None, "binomial"),
        ([0.25, 0.5, 0.2, 1] * 10, [4, 2, 5, 3] * 10, "binomial"),
        ([0.25, 0.5, 0.2, 1] * 10, None, "gaussian"),
        ([0, 3, 1, 7] * 10, None, "poisson"),
        ([0, 3e-9, 1e-9, 7e-9] * 10, None, "gaussian"),
        ([0, 3, 1, 7], None, "gaussian"),
        ([0, 3000, 1500, 720] * 10, None, "gaussian"),
        ([18, 30, 41, 27] * 10, None, "gaussian"),
        ([0, -1, 1, 2] * 10, None, "gaussian"),
        (range(40), None, "gaussian"),
        ([1] * 40, None, "gaussian"),
    ],
)
def test_the_family_is_recognised(y, weights, family):
    assert Sample(range(len(y)), y, weights).family == family


@pytest.mark.parametrize(
    "words", [("no", "yes"), ("FALSE", "TRUE"), ("unemployed", "employed"), ("a", "b")]
)
def test_the_affirmative_word_is_one(words):
    assert list(Sample([1, 2, 3], [words[1], words[0], words[0]]).y) == [1, 0, 0]


def test_a_given_smoothing_means_least_squares_unless_a_family_is_given():
    x, y = coin_tosses(200)
    plain = Loess(0.5).fit(x, y)
    assert plain.predict(0.3) == pytest.approx(plain.equivalent_kernel(0.3) @ y)
    assert [one.fit(x, y).family for one in (Loess(0.5), Loess(0.5, family="auto"), Loess())] == [
        "gaussian",
        "binomial",
        "binomial",
    ]
    assert (
        smooth(x, y, family="gaussian").family == Loess(robust=True).fit(x, y).family == "gaussian"
    )


def test_successes_out_of_a_total_are_the_rows_that_they_sum_up():
    x, y = coin_tosses(600)
    ages, totals = np.unique(x.round(1), return_counts=True)
    shares = np.bincount(np.searchsorted(ages, x.round(1)), y) / totals
    smoother = LocalPolynomial(0.25, family="binomial")
    assert_allclose(
        smoother.fit(ages, shares, totals).predict(ages), smoother.fit(x.round(1), y).predict(ages)
    )


def hard_outcomes():
    x = np.random.default_rng(1).lognormal(size=120)
    yield "parted", x, x > 1, 1
    yield "one event", x, x == np.sort(x)[70], 1
    yield "one miss, far out", x, x < x.max(), 1
    yield "two x", x > 1, np.arange(120) % 3 == 0, 1
    yield "five rows", x[:5], [0, 1, 0, 1, 1], 1
    yield "a spike", x, np.where(x == np.sort(x)[60], 5000, np.arange(120) % 3), np.inf
    yield "zeros, then counts", x, np.where(x > 2, np.arange(120) % 9, 0), np.inf


@each_method
@pytest.mark.parametrize("case", list(hard_outcomes()), ids=lambda case: case[0])
def test_by_default_no_curve_or_band_is_impossible(method, case):
    _, x, y, highest = case
    fit = method().fit(x, y)
    at = np.linspace(*fit.sample.ends, 101)
    curve = fit.predict(at)
    assert curve.max() <= 1.5 * np.max(y)
    for kind in ("confidence", "simultaneous"):
        lower, upper = fit.band(at, kind=kind)
        assert ((lower >= 0) & (lower <= curve) & (curve <= upper) & (upper <= highest)).all()


@pytest.mark.parametrize("method", [Loess, METHODS["adaptive"]])
@pytest.mark.parametrize(
    ("draw", "truth"),
    [
        (lambda seed: coin_tosses(600, seed, lambda x: 0.05 * x), lambda x: 0.05 * x),
        (lambda seed: overdispersed_counts(150, seed), outbreak),
    ],
    ids=["rare events", "overdispersed counts"],
)
def test_bands_cover(method, draw, truth):
    at = np.linspace(0.02, 0.98, 25)
    lower, upper = np.array([method().fit(*draw(seed)).band(at) for seed in range(16)]).swapaxes(
        0, 1
    )
    assert np.mean((lower <= truth(at)) & (truth(at) <= upper)) >= 0.9
    assert np.median(upper - lower) < 0.1 * max(1, truth(at).max())


def test_uneven_weights_widen_a_chances_band():
    x, y = coin_tosses(2000)
    weights = np.random.default_rng(2).lognormal(size=2000)
    smoother = LocalPolynomial(0.1, 0, family="binomial")
    exact = np.sqrt(
        smoother.linear.fit(x, y, weights).equivalent_kernel(0.63) ** 2
        @ (chance(x) * (1 - chance(x)))
    )
    assert smoother.fit(x, y, weights).standard_error(0.63) == pytest.approx(exact, rel=0.25)


def test_a_fit_prints_pickles_and_has_rows():
    x, y = overdispersed_counts(80)
    fit = Loess().fit(x, y)
    assert repr(fit.smoother).endswith("family='poisson')")
    assert "poisson" in fit.summary()
    assert fit.smoother.in_r(fit.sample) is None
    assert_allclose(fit.fitted, fit.predict(x))
    assert_allclose(fit.residuals, y - fit.fitted)
    assert_allclose(pickle.loads(pickle.dumps(fit)).band(x), fit.band(x))


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: smooth([1, 2, 3], [0, 2, 1], family="binomial"), "A value of y is 2"),
        (lambda: smooth([1, 2, 3], [0, -2, 1], family="poisson"), "cannot be below 0"),
        (lambda: smooth([1, 2, 3], [0, 1, 1], family="gamma"), "family is 'gamma'"),
        (lambda: smooth([1, 2, 3], ["red", "green", "blue"]), "y must hold numbers"),
        (
            lambda: select(LocalPolynomial(family="poisson"), Sample(*coin_tosses(50)), "plugin"),
            "on measurements",
        ),
        (lambda: Loess(robust=True, family="poisson"), "robust fit is for measurements"),
    ],
)
def test_bad_input_is_named(attempt, words):
    with pytest.raises(InputError, match=words):
        attempt()


def test_binned_means_have_wilsons_intervals():
    x, y = np.repeat([1, 2], 400), np.r_[np.zeros(400), np.arange(400) < 100]
    means = analysis.binned_means(Sample(x, y), "binomial")
    wilson = [binomtest(k, 400).proportion_ci(method="wilson") for k in (0, 100)]
    assert_allclose(means.y, [0, 0.25])
    assert_allclose(np.c_[means.lower, means.upper], wilson, atol=5e-4)


def test_binned_means_count_subjects_and_not_rows():
    subject = np.arange(400) % 4
    means = analysis.binned_means(Sample(np.arange(400) // 200, subject, subject=subject))
    half = 3.182446 * np.std(range(4), ddof=1) / 2  # Student's t on 3 degrees of freedom.
    assert_allclose(means.upper, 1.5 + half, rtol=1e-6)


def test_round_numbers_in_a_small_table_are_not_taken_for_repeated_rows():
    x, y = np.repeat([0, 0, 1, 1], [30, 20, 20, 30]), np.repeat([0, 1, 0, 1], [30, 20, 20, 30])
    assert smooth(x, y).standard_error(0) == pytest.approx((0.4 * 0.6 / 50) ** 0.5, rel=0.02)
