"""Yes/no outcomes, shares and counts on the page."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from layouts.export.code import python_code, r_code
from layouts.export.tables import TABLES, as_csv
from layouts.panels.views import VIEWS
from layouts.plotting.text import literal
from smoothers import METHODS, Loess, smooth
from tests.visitor import values, words_in


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    age = rng.integers(20, 80, 400)
    chance, tested = (age - 15) / 70, rng.integers(5, 30, 400)
    columns = {
        "age": age,
        "height": rng.normal(170, 8, 400),
        "ill": np.where(rng.random(400) < chance, rng.choice(["Yes", "yes"], 400), "no"),
        "died": (rng.random(400) < chance / 20).astype(int),
        "visits": rng.poisson(3 * chance),
        "positive": rng.binomial(tested, chance),
        "tested": tested,
        "site": rng.choice(["north", "south", "east"], 400),
        "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(age, "D"),
    }
    return pd.DataFrame(columns)


@pytest.fixture
def analyst(visitor, table):
    return visitor.open("").upload(table.to_csv(index=False)).change(x="age", y="height")


def options(visitor, key):
    return [one["value"] for one in visitor.fragments[f"control.{key}"]["props"]["options"]]


def test_a_measurement_brings_no_new_controls(analyst):
    assert [analyst.control(key) for key in ("family", "total", "yes")] == [None] * 3
    assert "ill" in options(analyst, "y")
    assert "site" not in options(analyst, "y")


def test_yes_and_no_are_fitted_as_a_chance_with_means_in_bins(analyst, table):
    analyst.change(y="ill")
    expected = smooth(table.age, table.ill.str.lower() == "yes")
    assert analyst.scene.fit.predict(50) == pytest.approx(expected.predict(50))
    assert "between 0 and 1" in analyst.readout
    means = analyst.trace(literal("Means in bins, with 95% intervals"))
    assert_allclose(values(means["y"]), (values(means["x"]) - 15) / 70, atol=0.2)
    assert 1 - analyst.change(yes="no").scene.fit.predict(50) == pytest.approx(
        expected.predict(50), abs=0.01
    )


def test_a_rare_event_gets_a_closer_axis_and_keeps_its_rows(analyst, table):
    assert analyst.change(y="died").scene.y_axis.high < 0.5
    assert len(values(analyst.trace("Rows with “1”")["x"])) == table.died.sum()


def test_a_total_is_offered_and_weights_the_shares(analyst, table):
    for y in ("tested", "positive"):
        assert "out of “tested”" in words_in(analyst.change(y=y).fragments["offers"])
    expected = smooth(table.age, table.positive / table.tested, table.tested)
    assert analyst.change(total="tested").scene.fit.predict(50) == pytest.approx(
        expected.predict(50)
    )
    assert "cannot be out of" in analyst.change(total="visits").message


def test_the_family_survives_the_slider_and_can_be_changed(analyst):
    assert analyst.change(y="visits", smoothing=100).scene.fit.family == "poisson"
    assert analyst.change(family="gaussian").scene.fit.family == "gaussian"
    assert analyst.change(y="died").scene.fit.family == "binomial"


def test_a_stored_link_with_a_fixed_smoothing_keeps_its_numbers(analyst, table):
    link = "data=upload&x=age&y=died&method=loess"
    fit = analyst.open(f"{link}&smooth=0.5").scene.fit
    assert fit.predict(50) == pytest.approx(Loess(0.5).fit(table.age, table.died).predict(50))
    assert analyst.open(link).change(smoothing=200).scene.fit.family == "binomial"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("data", ["pima", "discoveries"])
def test_every_view_draws_or_says_why_not(visitor, data, method):
    for key, view in VIEWS.items():
        for part in view.tabs or [""]:
            visitor.open(f"data={data}&method={method}&view={key}&part={part}")
            assert visitor.message == ""
            assert (visitor.panels == ["notice"]) == (key in ("boundary", "bias"))
    assert "only for measurements" in visitor.open(f"data={data}&view=bias").readout
    assert visitor.change(family="gaussian").has_drawn_every_panel()


@pytest.mark.parametrize(
    "keys", ["y=ill", "y=ill&group=site&weight=tested", "y=positive&total=tested", "y=visits&x=day"]
)
def test_the_exports_give_the_pages_curve(analyst, table, keys, tmp_path, monkeypatch):
    scene = analyst.open(f"data=upload&x=age&family=auto&method=loess&{keys}").scene
    monkeypatch.chdir(tmp_path)
    table.to_csv("data.csv", index=False)
    exec(python_code(scene), names := {})
    assert names["fit"].family == scene.family != "gaussian"
    assert_allclose(names["curve"], scene.fit.predict(names["at"]))
    assert r_code(scene) is None
    curve, rows = (
        pd.read_csv(io.StringIO("".join(as_csv(TABLES[kind](scene))))) for kind in ("curve", "rows")
    )
    assert (curve.iloc[:, -3:] >= 0).all(axis=None)
    assert list(rows.ill) == list(table.ill)
    assert rows.fitted.between(0, 1 if scene.family == "binomial" else 9).all()
