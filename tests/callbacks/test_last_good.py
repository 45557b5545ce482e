"""Controls do what they say, and a bad value never stays."""

import io

import numpy as np
import pandas as pd
import pytest

from layouts.export.tables import TABLES, as_csv
from tests.visitor import box

GERMAN = "Datum;Umsatz;Kosten\n" + "\n".join(
    f"{day:%d.%m.%Y};{10 + i}.{i:03},50;{i % 7},25"
    for i, day in enumerate(pd.date_range("2020-04-01", periods=40))
)


def many_labels(count):
    return "x,y,place\n" + "\n".join(f"{i},{i % 9},p{i % count}" for i in range(3 * count))


@pytest.mark.parametrize(
    ("link", "bad"), [("smooth=0.1", ("typed", "0")), ("method=knn&smooth=60", ("size", 0))]
)
def test_the_last_good_value_stands(visitor, link, bad):
    before = visitor.open(link).link
    assert (bool(visitor.send([bad]).message), visitor.link) == (True, before)
    visitor.send([bad, ("view", "inside")])
    assert (visitor.link, visitor.has_drawn_every_panel()) == (f"{before}&view=inside", True)


def test_a_filter_that_keeps_nothing_is_refused_and_one_that_moves_the_rows_ends_the_zoom(visitor):
    visitor.open("").upload(many_labels(30)).change(filter="x", zoom=box(0, 10, 0, 9))
    assert "has 0" in visitor.change(low="1000").message
    assert ("low" in visitor.keys, "xrange" in visitor.keys) == (False, True)
    assert "xrange" not in visitor.change(low="50").keys


def test_values_are_typed_as_the_file_writes_them(visitor):
    visitor.open("").upload(GERMAN).change(filter="Umsatz", low="30.000")
    assert (visitor.keys["low"], visitor.scene.sample.n) == ("30000", 20)
    assert visitor.change(filter="Datum", high="15.04.2020").scene.sample.n == 15
    assert visitor.change(at="3.4.2020").control("at").startswith("2020-04-03")
    assert visitor.change(method="local", typed="2,5").scene.smoother.bandwidth == 2.5


def test_any_of_many_values_can_be_kept_or_left_out(visitor):
    visitor.open("").upload(many_labels(700)).change(filter="place")
    offered = [one["value"] for one in visitor.fragments["control.keep"]["props"]["options"]]
    assert len(offered) == 700
    assert (visitor.change(keep=offered).message, visitor.scene.sample.n) == ("", 2100)
    assert "to leave out" in visitor.change(keep=offered[1:]).message
    assert visitor.change(drop=["p699"]).scene.sample.n == 2097
    visitor.upload(many_labels(2500)).change(filter="place")
    assert visitor.control("keep") is None
    assert visitor.change(kept="p1; p2499").scene.sample.n == 6


def test_compare_can_show_no_curve(visitor):
    visitor.open("view=compare").change(show=[])
    assert (visitor.control("show"), visitor.panel("data", "rival-sd"), visitor.message) == (
        [],
        [],
        "",
    )
    assert visitor.change(show=["knn"]).control("show") == ["knn"]


def test_undoing_edits_leaves_the_smoothing_automatic(visitor):
    before = visitor.open("view=inside").link
    value = visitor.scene.smoother.value
    assert visitor.change(add={"x": 0.5, "y": 3}).scene.smoother.value == value
    assert visitor.change(edits=None).link == before


def test_a_value_treated_as_missing_can_be_restored(visitor):
    visitor.open("").upload("t,n\n" + "\n".join(f"{t},{t % 7 - 1}" for t in range(30)))
    assert visitor.change(blank=["n:-1"]).scene.sample.n == 25
    (offer,) = visitor.fragments["offers"]
    assert offer["props"]["children"][1]["props"]["data-change"] == '{"blank":[]}'


def test_play_counts_the_samples_that_there_are(visitor):
    visitor.open("n=1000000&view=bias&drawn=7")
    assert visitor.change(play=None).keys["drawn"] == "8"
    assert "drawn" not in visitor.change(play=None).keys


def test_quick_turns_all_count(visitor):
    visitor.open("lesson=kernels&step=3").send([("turn", 1)] * 3)
    assert (visitor.keys["lesson"], visitor.keys["step"]) == ("bandwidth", "2")
    assert "step" not in visitor.send([("turn", -1)] * 9).keys


def exported(visitor, name):
    return pd.read_csv(io.StringIO("".join(as_csv(TABLES[name](visitor.scene)))))


def test_every_turn_can_be_exported(visitor):
    turns = exported(visitor.open("data=co2&method=spline&df=160"), "turns")
    peaks = np.sort(turns[turns.turn == "peak"].Year)
    assert len(peaks) == 39
    assert np.diff(peaks) == pytest.approx(1, abs=0.15)
    assert exported(visitor.open("data=line&df=2"), "turns").empty


def test_the_curve_of_daily_data_is_exported_on_whole_days(visitor):
    curve = exported(visitor.open("").upload(GERMAN), "curve")
    assert list(curve.Datum) == [f"{day:%F}" for day in pd.date_range("2020-04-01", periods=40)]


def test_too_many_rough_curves_are_refused_before_any_is_fitted(visitor):
    visitor.open("n=30000&df=4000&view=compare&part=kernels")
    assert "Smooth to 1,000 df or fewer" in visitor.message
    assert ("df" in visitor.keys, visitor.has_drawn_every_panel()) == (False, True)
