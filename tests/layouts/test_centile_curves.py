import numpy as np
import pandas as pd
import pytest

from layouts.export.code import python_code
from layouts.export.tables import TABLES
from layouts.panels.fit import curve_alone
from smoothers import quantile_curves


@pytest.fixture
def analyst(visitor, tmp_path, monkeypatch):
    x, noise = np.random.default_rng(0).random((2, 400))
    frame = pd.DataFrame({"x": x, "y": 1 + x + noise, "diet": np.resize(list("abcd"), 400)})
    monkeypatch.chdir(tmp_path)
    frame.to_csv("data.csv", index=False)
    return visitor.open("").upload(frame.to_csv(index=False))


def marks(visitor):
    return curve_alone.draw(visitor.scene).plot.marks


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("90 10, 50", "10,50,90"), ("3rd, 97th", "3,97"), ("2,5%; 97,5%", "2.5,97.5"), ("", None)],
)
def test_centiles_can_be_typed_as_people_write_them(visitor, typed, kept):
    assert visitor.open("data=cars&centiles=5").change(centiles=typed).keys.get("centiles") == kept


@pytest.mark.parametrize("typed", ["100", "0.1, 0.9", "median", "1 2 3 4 5 6 7 8 9 10"])
def test_bad_centiles_are_refused(visitor, typed):
    visitor.open("data=cars&centiles=5").change(centiles=typed)
    assert "centiles cannot be" in visitor.message
    assert visitor.keys["centiles"] == "5"


def test_curves_are_labelled_read_out_and_can_be_hidden(visitor):
    visitor.open("data=mcycle&centiles=3,11,50,92&x0=30")
    assert [label["text"] for label in marks(visitor).labels] == ["3rd", "11th", "50th", "92nd"]
    (median,) = quantile_curves(visitor.scene.sample, levels=0.5).predict(30)
    assert f"50th\xa0{visitor.scene.y_axis.text(median)}" in visitor.readout
    assert "too few to place the 3rd" in visitor.readout
    drawn = len(marks(visitor).traces)
    assert len(marks(visitor.change(hide=["centiles"])).traces) == drawn - 4


def test_a_zoom_beyond_the_rows_draws_no_label(visitor):
    visitor.open("data=cars&centiles=10,90&xrange=40,50")
    assert (visitor.message, marks(visitor).labels) == ("", [])


@pytest.mark.parametrize(("centiles", "curves"), [("10,90", 8), ("10,50,90", 3)])
def test_many_curves_are_drawn_only_for_the_group_in_focus(analyst, centiles, curves):
    plain = len(marks(analyst.open("data=upload&group=diet")).traces)
    assert len(marks(analyst.change(centiles=centiles)).traces) == plain + curves


def test_a_yes_or_no_has_no_centiles(visitor):
    visitor.open("data=pima&centiles=10,90")
    assert visitor.control("centiles") is None
    assert "entile" not in visitor.readout + python_code(visitor.scene)


@pytest.mark.parametrize("link", ["data=cars", "data=upload&group=diet&focus=c&logy=1"])
def test_the_table_and_the_code_give_the_same_curves(analyst, link):
    scene, results = analyst.open(f"{link}&centiles=2.5,50").scene, {}
    exec(python_code(scene), results)
    table = TABLES["curve"](scene)
    if scene.state.group:
        table = table[table["diet"] == "c"]
    shown = scene.y_axis.shown(results["centiles"])
    np.testing.assert_allclose(table[["2.5th centile", "50th centile"]].T, shown)
