import json
import os
import time

import numpy as np
import pandas as pd
import pytest

from callbacks.server import uploads
from tests.visitor import Visitor, box, words_in


def weather(days=120):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"day": pd.date_range("2020-01-13", periods=days).strftime("%d.%m.%Y")})
    frame["heat"] = np.round(10 + np.arange(days) / 10 + random.normal(size=days), 2)
    frame["site"], frame["count"] = (
        np.resize(["north", "south"], days),
        random.integers(0, 90, days),
    )
    return frame


@pytest.fixture
def analyst(visitor):
    return visitor.open("").upload(weather().to_csv(index=False, sep=";", decimal=","))


def test_dates_stay_dates(analyst):
    assert (analyst.control("x"), analyst.control("y")) == ("day", "heat")
    assert analyst.change(typed="2 weeks").control("typed") == "14 days"
    assert analyst.panel("layout")["xaxis"]["type"] == "date"
    assert analyst.trace("Fit")["x"][0].startswith("2020-01-13")
    assert analyst.change(at="2020-02-01").control("at") == "2020-02-01"
    assert "not a length of time" in analyst.change(typed="3 m").message


def test_filters_count_what_they_leave_out(analyst):
    assert analyst.change(filter="site", keep=["north"]).scene.sample.n == 60
    assert "Left out 60 rows that the filter does not keep" in analyst.readout
    assert analyst.change(filter="day", low="2020-02-01", high="2020-02-10").scene.sample.n == 10
    assert "120 rows, 10 in the fit" in analyst.change(view="table").readout


def test_groups_get_a_curve_each(analyst):
    analyst.change(group="site", typed="df 5")
    assert analyst.trace("north")["y"] != analyst.trace("south")["y"]
    assert [group.fit.df for group in analyst.scene.groups] == pytest.approx([5, 5])
    assert "at most 12" in analyst.change(group="count").message


def test_weights_and_logs(analyst):
    frame = weather()
    kept = frame["count"] > 0
    sample = analyst.change(weight="count", logy=True).scene.sample
    assert sample.y == pytest.approx(np.log10(frame["heat"][kept]))
    assert sample.weights == pytest.approx(frame["count"][kept] / frame["count"][kept].mean())
    assert analyst.panel("layout")["yaxis"]["type"] == "log"
    analyst.change(weight=None, x="count", logx=True)
    assert analyst.scene.sample.n == kept.sum()


@pytest.mark.parametrize(
    ("marker", "rows_before", "rows_after"), [(-999, 118, 120), (-1, 120, 118)]
)
def test_one_click_restores_a_stand_in_or_drops_a_doubtful_one(
    visitor, marker, rows_before, rows_after
):
    frame = weather()[["day", "count"]]
    frame.loc[[5, 50], "count"] = marker
    assert visitor.open("").upload(frame.to_csv(index=False)).scene.sample.n == rows_before
    (offer,) = visitor.fragments["offers"]
    assert str(abs(marker)) in words_in(offer)
    click = json.loads(offer["props"]["children"][1]["props"]["data-change"])
    assert visitor.change(**click).scene.sample.n == rows_after


def test_a_wrong_override_can_be_undone(analyst):
    assert analyst.change(view="table", encoding="utf-16-le").message
    assert (analyst.control("encoding"), "encoding" in analyst.keys) == ("", False)
    analyst.open("data=upload&view=table&encoding=utf-16-le")
    assert analyst.control("encoding") == "utf-16-le"
    assert analyst.change(encoding="").message == ""


def test_users_text_cannot_reach_plotly_as_markup(visitor):
    name = "<a href='https://example.org'>%{x}</a> $y$"
    frame = weather().rename(columns={"heat": name}).assign(site=np.resize([name, "b"], 120))
    visitor.open("").upload(frame.to_csv(index=False)).change(group="site")
    drawn = json.dumps([visitor.panel("data"), visitor.panel("layout")])
    assert "example.org" in drawn
    assert not any(markup in drawn for markup in ("<a ", "%{x}", "$"))


def test_another_browser_cannot_read_an_upload(analyst):
    assert analyst.token not in analyst.link
    for token in ("", "0" * 32, f"../{analyst.supply.uploads.folder.name}/{analyst.token}"):
        stranger = Visitor(analyst.supply)
        stranger.token = token
        stranger.open(analyst.link)
        assert "Open the file again" in stranger.message
        assert "heat" not in json.dumps(stranger.fragments)
        assert "Open the file again" in stranger.readout


def test_an_expired_upload_asks_for_the_file_and_keeps_the_settings(analyst):
    link, path = (
        analyst.change(y="count", typed="9 days").link,
        analyst.supply.uploads.find(analyst.token)[0],
    )
    long_ago = time.time() - 3600 * uploads.HOURS_KEPT - 1
    os.utime(path, (long_ago, long_ago))
    assert "Open the file again" in analyst.change(view="fit").message
    assert not analyst.reply.upload
    analyst.upload(weather().to_csv(index=False), replaces_lost=True)
    assert (analyst.link, analyst.message) == (link, "")
    assert not path.exists()


def test_a_different_file_in_place_of_a_lost_one_drops_the_columns_it_lacks(visitor):
    visitor.open("data=upload&group=gender&degree=2")
    visitor.upload(weather().to_csv(index=False), replaces_lost=True)
    assert visitor.keys == {"data": "upload", "degree": "2"}
    assert visitor.trace("Fit")["x"][0].startswith("2020")


def test_an_added_point_joins_the_group_being_inspected(analyst):
    day = analyst.change(group="site", view="inside").scene.x0 * 86_400_000
    for focus, sizes in [("north", [61, 60]), ("south", [61, 61])]:
        analyst.change(focus=focus, add={"x": day, "y": 15})
        assert [group.sample.n for group in analyst.scene.groups] == sizes
        assert analyst.control("focus") == focus


def test_excluded_rows_stay_out_on_a_log_scale(visitor):
    visitor.open("data=cars").change(select=box(22, 30, 100, 130))
    for change in ({"logy": True}, {"logx": True}, {"logy": False}):
        assert list(visitor.change(**change).scene.dataset.excluded) == [48]


def test_hourly_times_with_a_zone(visitor):
    hours = pd.date_range("2020-03-01", periods=120, freq="h", tz="Asia/Tokyo")
    visitor.open("").upload(weather().assign(day=hours).to_csv(index=False))
    assert visitor.panel("layout")["xaxis"]["title"]["text"] == "day (UTC)"
    assert visitor.change(filter="day", low="2020-03-02", high="2020-03-03").scene.sample.n == 48
    assert "filter does not keep" in visitor.change(low="2021").message
