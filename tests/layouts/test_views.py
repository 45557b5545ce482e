import numpy as np
import pytest
from scipy import stats

from layouts.panels.views import VIEWS
from smoothers import METHODS, Sample
from smoothers.data import EXAMPLES, TRUTHS
from tests.visitor import box, values, words_in

PAGES = [f"view={key}&part={part}" for key, view in VIEWS.items() for part in view.tabs or [""]]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("data", ["data=wave&spread=gap", "data=mcycle", "n=4000&spread=skewed"])
def test_every_view_draws_for_every_method_across_the_slider(visitor, data, page, method):
    for change in (
        {"open": f"{data}&{page}&method={method}"},
        {"smoothing": 0},
        {"smoothing": 250},
    ):
        assert visitor.change(**change).message == ""
        assert visitor.has_drawn_every_panel()


@pytest.mark.parametrize("data", [*TRUTHS, *EXAMPLES])
def test_every_example_opens_and_says_what_its_truth_is(visitor, data):
    visitor.open(f"data={data}&view=boundary&family=gaussian")
    assert visitor.message == ""
    assert ("pilot fit stands in" in visitor.readout) == (data in EXAMPLES and data != "exa")
    assert ("Licence" in visitor.fragments["about"]) == (data in EXAMPLES)


def test_the_sine_figures_can_be_read_off_the_boundary_view(visitor):
    visitor.open("n=100&spread=even&smooth=0.2&view=boundary")
    for figure in ("0.27868", "0.00881", "−0.00205", "0.05893", "0.20375", "0.39228"):
        assert figure in visitor.readout
    assert visitor.change(at=str(np.pi / 8)).readout.count("−0.06253") == 2


def test_the_exa_figures_can_be_read_off_the_bias_view(visitor):
    visitor.open("data=exa&kernel=gaussian&view=bias&smooth=0.01")
    assert all(
        figure in visitor.readout for figure in ("0.000081", "0.010689", "0.00620, at 0.023")
    )
    assert all(figure in visitor.change(typed="0.1").readout for figure in ("0.043063", "0.001484"))


def test_exact_figures_agree_with_simulation(visitor):
    scene = visitor.open("n=60&smooth=0.25").scene
    x, at, random = scene.sample.x, np.array([0.05, 0.4, 0.8]), np.random.default_rng(0)
    fits = [
        scene.smoother.fit(Sample(x, np.sin(4 * x) + random.normal(0, 0.3, 60))) for _ in range(600)
    ]
    errors, risk = (
        scene.experiment.pointwise(scene.smoother, at),
        scene.experiment.averaged(scene.smoother),
    )
    bands = np.array([fit.band(at, textbook=True) for fit in fits])
    covered = ((bands[:, 0] < errors.truth) & (errors.truth < bands[:, 1])).sum(axis=0)
    for count, exact in zip(
        covered, scene.experiment.coverage(scene.fit, errors, 0.95), strict=True
    ):
        assert stats.binomtest(count, 600, exact).pvalue > 0.01
    assert np.mean([np.mean(fit.residuals**2) for fit in fits]) == pytest.approx(
        risk.expected_training, rel=0.03
    )
    cloud = scene.experiment.fresh_fits(scene.smoother, at)
    assert cloud.std(axis=0) == pytest.approx(np.sqrt(errors.variance), rel=0.3)


@pytest.mark.parametrize("part", ["methods", "degrees", "kernels"])
def test_rivals_are_compared_at_equal_df(visitor, part):
    visitor.open(f"n=600&df=12&view=compare&part={part}")
    rows = visitor.panel("content")[0]["props"]["children"][1]["props"]["children"]
    spent = [float(words_in(row["props"]["children"][2])) for row in rows]
    # Loess moves in whole neighbours, which here are 0.15 df apart.
    assert spent == pytest.approx([12] * 4, abs=0.11 if part == "methods" else 0)


@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_the_sums_vanish_up_to_the_degree(visitor, degree):
    visitor.open(f"view=inside&degree={degree}&smooth=0.2")
    assert f"1.00{' 0' * degree} " in visitor.readout
    assert f"derivative {degree + 1}" in visitor.readout


def test_the_kernel_drawn_is_the_rows_weights(visitor):
    scene = visitor.open("method=spline&df=12&x0=0.5").scene
    drawn = visitor.trace("Equivalent kernel", "kernel")
    at_rows = np.interp(scene.dataset.x, values(drawn["x"]), values(drawn["y"]))
    assert at_rows == pytest.approx(scene.fit.equivalent_kernel(0.5), abs=1e-3)
    assert visitor.trace("Negative", "kernel")
    assert np.nanmax(values(visitor.trace("Silverman's kernel", "kernel")["y"])) == pytest.approx(
        at_rows.max(), rel=0.25
    )


def test_real_bumps_are_significant_and_those_on_a_line_are_not(visitor):
    found = visitor.open("data=bumps&n=400&df=14&view=diagnostics&part=slope").readout
    assert found.count("Yes") == 2
    assert "Yes" not in visitor.open("data=line&n=400&df=30&view=diagnostics&part=slope").readout


def test_a_large_sample_is_a_density_whose_outliers_and_close_ups_are_points(visitor):
    random = np.random.default_rng(0)
    rows = [
        f"{x:.5f},{y:.3f}"
        for x, y in zip(random.random(20_000), random.normal(size=20_000), strict=True)
    ]
    visitor.open("").upload("\n".join(["a,b", *rows, "0.5,25"]))

    def drawn():
        return np.concatenate(
            [values(t["customdata"]) for t in visitor.panel("data") if "customdata" in t]
        )

    assert len(visitor.panel("images")) == 1
    assert 20_001 in drawn()
    assert len(drawn()) < 200
    visitor.change(zoom=box(0.1, 0.12, -5, 5))
    assert visitor.panel("images") == []
    assert len(drawn()) == np.count_nonzero(np.abs(visitor.scene.sample.x - 0.11) <= 0.01 + 1e-12)
    assert visitor.scene.sample.n == 20_001


def test_the_slope_can_be_read_at_any_smoothing(visitor):
    visitor.open("data=co2&method=spline&df=6&x0=1980&view=diagnostics&part=slope")
    low, high = visitor.panel("layout", "slope")["yaxis"]["range"]
    slope = visitor.scene.fit.slope(1980)
    assert low < slope < high < 5 * slope
    assert f"Slope at x₀ {slope:.2f}" in visitor.readout
