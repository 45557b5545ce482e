import numpy as np
import pytest

from smoothers import METHODS
from tests.visitor import box, values


def test_the_page_opens_on_a_finished_picture(visitor):
    visitor.open("")
    assert visitor.message == ""
    assert visitor.control("automatic") == ["1"]
    assert np.isfinite(values(visitor.trace("Fit")["y"])).all()
    assert "Chosen by" in visitor.readout


def test_moving_the_slider_ends_automatic_and_holds_the_axes(visitor):
    before = visitor.open("").fragments["panel.fit.layout"]
    rough = visitor.change(smoothing=40).scene.fit.df
    assert visitor.control("automatic") == []
    assert visitor.change(smoothing=200).scene.fit.df < rough / 5
    assert all(
        visitor.fragments["panel.fit.layout"][axis] == before[axis] for axis in ("xaxis", "yaxis")
    )
    assert "smooth" not in visitor.change(automatic=True).keys


def test_a_slider_move_sends_only_what_changed(visitor):
    visitor.open("n=5000&smooth=0.1").change(smoothing=100)
    assert "panel.fit.data" in visitor.fresh
    assert not {"panel.fit.images", "panel.scores.data", "control.kernel"} & set(visitor.fresh)


@pytest.mark.parametrize("method", METHODS)
def test_switching_method_keeps_the_df(visitor, method):
    df = visitor.open("data=mcycle&smooth=4").scene.fit.df
    assert visitor.change(method=method).scene.fit.df == pytest.approx(df, rel=0.05)
    settings = ("kernel", "degree", "knots", "robust", "widen")
    shown = {key for key in settings if visitor.fragments[f"control.{key}"]}
    assert shown == set(vars(METHODS[method]())) - {METHODS[method].parameter, "blend", "family"}


def test_typed_values(visitor):
    assert visitor.open("").change(typed=" 0.25").scene.smoother.bandwidth == 0.25
    assert visitor.change(typed="df 12").scene.fit.df == pytest.approx(12)
    assert visitor.change(at="0.5").scene.x0 == 0.5


@pytest.mark.parametrize(
    ("typed", "words"), [("wide", "not a number"), ("-1", "above zero"), ("1e-9", "at least")]
)
def test_a_bad_value_is_explained_beside_the_last_good_picture(visitor, typed, words):
    visitor.open("").change(typed=typed)
    assert words in visitor.message
    assert "panel.fit.data" not in visitor.fresh
    assert visitor.change(smoothing=100).message == ""


def test_each_marked_minimum_can_be_chosen(visitor):
    curve = visitor.open("data=co2&method=spline").scene.curve
    minima = curve.minima("gcv")
    assert len(minima) > 1
    assert set(curve.values[minima]) <= set(visitor.panel("layout", "scores")["meta"]["snaps"])
    for place in minima:
        visitor.change(pick=curve.values[place])
        assert visitor.scene.fit.df == pytest.approx(curve.df[place], rel=1e-3)


def test_zoom_recomputes_the_curve_and_survives_the_slider(visitor):
    visitor.open("").change(zoom=box(0.2, 0.3, 0, 1)).change(smoothing=90)
    x = values(visitor.trace("Fit")["x"])
    assert (x[0], x[-1]) == (0.2, 0.3)
    assert len(x) > 390
    assert visitor.fragments["panel.fit.layout"]["xaxis"]["range"] == [0.2, 0.3]
    assert "xrange" not in visitor.change(zoom=None).keys


def test_excluding_and_restoring_points(visitor):
    sample = visitor.open("data=cars").scene.sample
    visitor.change(select=box(0, 30, 100, 130))
    assert visitor.scene.sample.n == np.count_nonzero(sample.y < 100) == 49
    assert "Left out 1 row that you excluded" in visitor.readout
    assert visitor.change(select=box(20, 26, 110, 125)).scene.sample.n == 50


def test_editing_a_point_moves_the_fit_by_its_leverage(visitor):
    scene = visitor.open("n=30&view=inside").scene
    x, y = scene.dataset.x[0], scene.dataset.y[0]
    visitor.change(move={"row": 1, "x": x, "y": y + 0.5}).change(
        move={"row": 1, "x": x, "y": y + 1}
    )
    moved = visitor.scene.fit.fitted[0] - scene.fit.fitted[0]
    assert moved == pytest.approx(scene.fit.leverage[0], rel=0.01)
    assert len(visitor.scene.state.edits) == 1
    assert visitor.change(add={"x": 0.5, "y": 2}).scene.sample.n == 31
    assert visitor.change(remove=5).change(remove=31).scene.sample.n == 29
    assert visitor.change(edits=None).scene.sample.n == 30


def test_a_new_sample_changes_the_rows_and_keeps_the_smoothing(visitor):
    before = visitor.open("smooth=0.1").scene.sample.y
    visitor.change(resample=1)
    assert visitor.keys["smooth"] == "0.1"
    assert not np.allclose(visitor.scene.sample.y, before)


def test_a_simulations_noise_does_not_follow_to_other_data(visitor):
    assert visitor.open("noise=1.2").change(data="line").keys["noise"] == "1.2"
    assert visitor.change(data="exa").scene.experiment.noise_sd == 0.3
