"""What a picture and its words say must be so."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from layouts.plotting.axis import Axis
from layouts.plotting.text import rounded_within
from tests.visitor import box, values, words_in


def table_of(visitor):
    rows = visitor.panel("content")[0]["props"]["children"][1]["props"]["children"]
    return [[words_in(cell) for cell in row["props"]["children"]] for row in rows]


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def two_groups(rows):
    random = np.random.default_rng(0)
    lines = [
        f"{random.random()},{10 * (i % 2) + random.normal()},{'ab'[i % 2]}" for i in range(rows)
    ]
    return "\n".join(["x,y,g", *lines])


def test_every_group_of_a_large_sample_shows_in_its_own_colour(visitor):
    visitor.open("").upload(two_groups(1200)).change(group="g")
    exported = visitor.change(export="svg").reply.image["figure"]["layout"]["images"]
    for (image,) in (visitor.panel("images"), exported):
        pixels = np.array(Image.open(io.BytesIO(base64.b64decode(image["source"].split(",")[1]))))
        for place, half in enumerate(reversed(np.array_split(pixels, 2))):
            colours = {bytes(pixel[:3]) for pixel in half[half[..., 3] > 0]}
            assert colours == {visitor.scene.style.rgb(place)}


@pytest.mark.parametrize("link", ["df=10", "df=15&part=degrees", "df=7&part=kernels", "df=4"])
def test_compared_rows_are_at_the_titles_df_or_say_why_not(visitor, link):
    visitor.open(f"data=cars&view=compare&{link}")
    title = visitor.fragments["view"]["panels"][0]["title"]
    excused = re.search(r"([^.]*): no smoothing gives that df", visitor.readout)
    for name, _, df, *_ in table_of(visitor):
        assert df == title.split()[-1] or name in excused[1]
        if name in ("Local polynomial", "Smoothing spline", "Degree 1", "Epanechnikov"):
            assert df == title.split()[-1]
    assert re.search("Epanechnikov kernel|of degree 1", visitor.readout)


@pytest.mark.parametrize("n", [150, 7, 99_991])
def test_a_span_typed_as_shown_holds_as_many_neighbours(n):
    for count in np.unique(np.linspace(1, n, 200).astype(int)):
        for digits in (3, 4):
            assert int(n * rounded_within(count / n, 1 / n, digits) + 1e-5) == count
    assert rounded_within(17 / 150, 1 / 150, 4) == 0.1134


def test_typing_the_shown_smoothing_changes_nothing(visitor):
    for place in range(0, 250, 20):
        df = visitor.open("method=loess").change(smoothing=place).scene.fit.df
        assert visitor.change(typed=visitor.control("typed")).scene.fit.df == df


@pytest.mark.parametrize("link", ["method=knn&smooth=19", "method=loess&smooth=0.33", "smooth=3.3"])
def test_the_lowest_error_is_never_above_the_present_one(visitor, link):
    rows = table_of(visitor.open(f"data=mcycle&view=bias&part=estimates&{link}"))
    assert [row for row in rows if "–" not in row and number(row[2]) > number(row[1])] == []


def test_every_whole_k_is_on_the_curve(visitor):
    assert set(range(2, 134)) <= set(visitor.open("data=mcycle&method=knn").scene.curve.values)


def test_a_click_snaps_only_to_what_is_marked(visitor):
    visitor.open("view=bias")
    (dot,) = [one for one in visitor.panel("data", "u-curve") if one.get("mode") == "markers"]
    (snap,) = visitor.panel("layout", "u-curve")["meta"]["snaps"]
    assert visitor.change(pick=snap).scene.smoother.value == pytest.approx(values(dot["x"]), 1e-3)


def test_coverage_at_the_probe_does_not_depend_on_the_zoom(visitor):
    link = "view=bias&part=coverage&smooth=0.3&x0=0.4"
    for zoom in ("", "&xrange=0.72,0.9"):
        assert "At x₀ 2.2%" in visitor.open(link + zoom).readout


def test_a_rejected_row_is_not_shaded(visitor):
    visitor.open("method=loess&robust=1&smooth=0.3&edits=70,0.5,9&x0=0.5")
    rows = [one for one in visitor.panel("data") if "customdata" in one]
    assert [place for place, one in enumerate(rows) if 71 in values(one["customdata"])] == [0]


@pytest.mark.parametrize(
    ("link", "panel"),
    [
        ("data=mcycle&kernel=gaussian&degree=2&smooth=8.402&view=compare", "rival-bias"),
        ("data=mcycle&method=loess&view=boundary", "edge-bias"),
        ("method=loess&smooth=1.5&view=boundary", "edge-bias"),
        ("df=40&view=compare", "rival-sd"),
    ],
)
def test_error_curves_stay_on_their_plot(visitor, link, panel):
    low, high = visitor.open(link).panel("layout", panel)["yaxis"]["range"]
    drawn = np.concatenate([values(trace["y"]) for trace in visitor.panel("data", panel)])
    assert low <= np.nanmin(drawn) < np.nanmax(drawn) <= high


def test_the_boundary_captions_follow_the_picture(visitor):
    def captions(link):
        panels = visitor.open(f"view=boundary&{link}").fragments["view"]["panels"]
        return " ".join(panel.get("caption", "") for panel in panels)

    assert re.search("misses the slope.*errs most at an edge", captions("data=line"))
    assert "errs most further in" in (flat_edge := captions("data=mcycle"))
    assert "misses the slope" not in flat_edge


def test_a_kernel_does_not_dive_between_the_rows(visitor):
    scene = visitor.open("data=mcycle&view=boundary&degree=3&smooth=3.6").scene
    own, x = scene.fit.equivalent_kernel(scene.x0), np.linspace(2.4, 6, 99)
    assert scene.kernel.weights(x).min() < 5 * own.min()
    cubic = visitor.panel("data", "edge-kernels")[3]
    assert np.nanmin(values(cubic["y"])) == pytest.approx(own.min())


@pytest.mark.parametrize(("df", "nearest"), [(500, "94"), (1, "2")])
def test_a_df_out_of_reach_is_named(visitor, df, nearest):
    details = visitor.open(f"data=mcycle&df={df}").fragments["details"]
    assert details.startswith(f"{df} df is out of reach here. The nearest is {nearest}")
    assert visitor.open("data=mcycle&df=9").fragments["details"] == ""


def test_a_log_axis_labels_at_most_three_values_in_a_decade():
    assert [Axis("", -1.3, high, "log").layout()["dtick"] for high in (1.1, 3)] == ["D2", 1]


@pytest.mark.parametrize(
    "link", ["n=10&view=bias&part=estimates", "data=line&view=boundary", "data=line&noise=0"]
)
def test_rounding_error_is_shown_as_zero(visitor, link):
    assert not re.search(r"e−(1\d|[2-9]\d)", visitor.open(link).readout)


def test_a_small_group_is_named_and_blocks_no_other(visitor):
    visitor.open("").upload(two_groups(100) + "\n0.1,1,A\n0.2,2,A\n0.3,1,A")
    visitor.open("data=upload&group=g&method=knn&smooth=10")
    assert (visitor.message, bool(visitor.trace("a")), bool(visitor.trace("b"))) == ("", True, True)
    assert "“A” has no curve. k is 10 but there are 3 rows" in visitor.readout


def test_an_excluded_outlier_waits_at_the_edge_and_can_be_boxed_back(visitor):
    visitor.open("data=cars").change(select=box(22, 26, 100, 130))
    (x,), (y,) = (values(visitor.trace("Excluded")[axis]) for axis in "xy")
    assert y < visitor.panel("layout")["yaxis"]["range"][1] < 120
    assert visitor.change(select=box(x - 1, x + 1, y - 1, y + 1)).scene.sample.n == 50
