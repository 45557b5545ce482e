import itertools
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from scipy.special import expit

from benchmarks.questions import DEPARTURES, NULLS, SIZES, Setting
from smoothers import METHODS, InputError, LocalPolynomial, Loess, Sample, smooth
from smoothers.inference import wild_bootstrap

X = np.linspace(0, 1, 40)


def p_values(*rows, family="gaussian"):
    fit = LocalPolynomial(5.0, family=family).fit(Sample(*rows))
    return [fit.test(hypothesis).p_value for hypothesis in NULLS]


@pytest.fixture
def few_draws(monkeypatch):
    """The size does not depend on their number."""
    monkeypatch.setattr(wild_bootstrap, "_DRAWS", 200)


def by_every_pattern_of_signs(x, y, w, subject, terms):
    """The same test with whole matrices, a refit for each pattern, and no simulation."""
    distance = np.abs(x - np.median(x)) + 1e-12
    nearness = np.minimum(1.5 * np.quantile(distance, 0.9) / distance, 1) if terms == 2 else 1
    root, member = np.sqrt(w) * nearness, subject == np.unique(subject)[:, None]
    line, y = np.vander(x, terms) * root[:, None], y * root
    residual_maker = np.eye(len(x)) - line @ np.linalg.pinv(line)
    rank = (stats.rankdata(x) - 0.5) / len(x)
    waves = residual_maker @ (np.cos(np.pi * np.outer(rank, np.arange(1, 9))) * root[:, None])
    left_out = sum(own * (y - line @ np.linalg.lstsq(line[~own], y[~own])[0]) for own in member)

    def roots(values):
        scores = member @ (waves * (residual_maker @ values)[:, None])
        sizes = [scores[:, :k] for k in (1, 2, 4, 8)]
        return np.cbrt([np.sum(part.sum(axis=0) ** 2) / np.sum(part**2) for part in sizes])

    patterns = itertools.product([-1, 1], repeat=len(member))
    null = np.array([roots(left_out * (signs @ member)) for signs in patterns])
    z = (np.vstack([roots(y), null]) - null.mean(axis=0)) / null.std(axis=0)
    best = (z - 0.1 * np.arange(4)).max(axis=1)
    return np.mean(best[1:] >= best[0])


@pytest.mark.parametrize("seed", range(4))
def test_p_values_match_a_count_of_every_pattern_of_signs(seed, monkeypatch):
    monkeypatch.setattr(wild_bootstrap, "_DRAWS", 200_000)
    random, subject = np.random.default_rng(seed), np.repeat(np.arange(11), 3)
    x, w = random.lognormal(size=(2, 33)).round(1) + 0.1
    rows = x, 0.7 * np.log(x) + random.normal(size=33), w, subject
    for terms, found in enumerate(p_values(*rows), 1):
        exact = by_every_pattern_of_signs(*rows, terms)
        assert found == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize(
    ("name", "hypothesis", "n"),
    [
        ("Overdispersed counts", "flat", 30),
        ("The same, with lognormal x", "straight", 100),
        ("Exponential noise, with weights", "straight", 30),
        ("Subjects", "flat", 10),
    ],
)
@pytest.mark.usefixtures("few_draws")
def test_a_true_hypothesis_is_rejected_one_time_in_twenty(name, hypothesis, n):
    setting = SIZES[name][0]
    rejected = setting.p_values(n, hypothesis, NULLS[hypothesis], 300) <= 0.05
    assert stats.binomtest(int(rejected.sum()), 300, 0.05).pvalue > 0.01


@pytest.mark.usefixtures("few_draws")
def test_bundles_of_tied_rows_give_uniform_p_values():
    found = Setting("tied", growing=True).p_values(1100, "flat", NULLS["flat"], 60)
    assert stats.kstest(found, "uniform").pvalue > 0.01


@pytest.mark.usefixtures("few_draws")
def test_correlated_noise_is_not_taken_for_a_curve():
    assert np.sum(Setting(correlation=0.7).p_values(400, "flat", NULLS["flat"], 30) <= 0.05) <= 4


@pytest.mark.parametrize("name", DEPARTURES)
@pytest.mark.usefixtures("few_draws")
def test_gentle_and_wiggly_departures_are_found(name):
    assert np.mean(Setting().p_values(250, *DEPARTURES[name], 20) <= 0.05) >= 0.8


@pytest.mark.parametrize("n", [60, 1500])
@pytest.mark.parametrize("has_subjects", [False, True])
def test_neither_the_order_of_the_rows_nor_their_units_matter(n, has_subjects):
    random = np.random.default_rng(0)
    x, y, w = random.integers(1, [[9], [5], [3]], (3, n))
    subject = random.integers(0, n // 2, n) if has_subjects else np.arange(n)
    order = random.permutation(n)
    shuffled = 7 * x[order] + 1000, y[order] / 8 - 3, 5 * w[order], 9999 - subject[order]
    assert p_values(x, y, w, subject) == p_values(*shuffled)


def test_the_method_and_its_smoothing_do_not_matter():
    y = np.random.default_rng(0).normal(X)
    fits = [*(method().fit(X, y) for method in METHODS.values()), Loess(0.2).fit(X, y)]
    assert len({fit.test("flat").p_value for fit in fits}) == 1


def test_entering_every_row_four_times_adds_no_evidence():
    y = np.random.default_rng(1).normal(size=40)
    assert min(p_values(np.tile(X, 4), np.tile(y, 4))) > 0.05


def test_round_counts_in_a_table_are_not_taken_for_copies():
    counts = [[300, 200], [200, 300]]
    x, y = (np.repeat(values, np.ravel(counts)) for values in ([0, 0, 1, 1], [0, 1, 0, 1]))
    flat, straight = p_values(x, y, family="binomial")
    assert stats.fisher_exact(counts).pvalue / 10 < flat < 1e-5
    assert straight == 1


def test_a_robust_fit_looks_past_an_outlier():
    y = np.random.default_rng(0).normal(X, 0.1)
    y[3] = 500
    test = Loess(0.6, robust=True).fit(X, y).test("straight")
    assert_allclose(test.predict([0, 1]), [0, 1], atol=0.1)
    assert Loess(0.6, robust=True).fit(X, y).test("flat").p_value < 0.001


def test_the_line_is_weighted_least_squares_with_its_adjusted_r_squared():
    random = np.random.default_rng(0)
    y, w = random.normal(X), random.lognormal(size=40)
    fit = Loess(0.5).fit(X, y, w)
    line = np.polyval(np.polyfit(X, y, 1, w=w**0.5), X)
    assert_allclose(fit.test("straight").predict(X), line)
    assert_allclose(fit.test("flat").predict(0.3), np.average(y, weights=w))
    covariance = np.cov(X, y, aweights=w)
    r_squared = covariance[0, 1] ** 2 / covariance[0, 0] / covariance[1, 1]
    assert fit.test("straight").share_explained == pytest.approx(1 - (1 - r_squared) * 39 / 38)
    assert pickle.loads(pickle.dumps(fit.test("flat"))).p_value == fit.test("flat").p_value


@pytest.mark.parametrize(
    ("family", "mean", "law", "scale"),
    [
        ("binomial", expit, stats.bernoulli, "log odds"),
        ("poisson", np.exp, stats.poisson, "log mean"),
    ],
)
def test_in_other_families_the_line_maximises_the_likelihood(family, mean, law, scale):
    x = np.linspace(-1, 1, 400)
    y = law.rvs(mean(5 * x), random_state=0)
    best = optimize.minimize(lambda b: -law.logpmf(y, mean(b[0] + b[1] * x)).sum(), [0, 1]).x
    fit = Loess(0.5, family=family).fit(x, y)
    test = fit.test("straight")
    assert_allclose(test.predict(x), mean(best[0] + best[1] * x), rtol=1e-4)
    assert (test.scale, test.p_value > 0.05) == (scale, True)
    assert Loess(0.5, family="gaussian").fit(x, y).test("straight").p_value < 0.05


def test_constant_and_noiseless_y():
    assert p_values(X, np.full(40, 0.1)) == p_values(X, 0 * X, family="poisson") == [1, 1]
    flat, straight = p_values(X, 1e6 + 0.3 * X)
    assert (flat < 1e-4, straight) == (True, 1)
    assert max(p_values(X, X**2)) < 1e-4


@pytest.mark.parametrize("n", [2, 3, 5])
def test_a_few_rows_prove_nothing(n):
    test = smooth(range(n), np.arange(n) ** 2 + 0.5).test("flat")
    assert 1 >= test.p_value >= test.least_p_value == 2 / 2**n


def test_one_subject_is_judged_by_its_rows():
    y = np.random.default_rng(0).normal(X, 0.3)
    assert p_values(X, y, None, np.zeros(40)) == p_values(X, y)


def test_an_unknown_hypothesis_is_named():
    with pytest.raises(InputError, match="Use one of: flat, straight"):
        smooth(X, X).test("linear")
