import io
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from layouts.export.code import python_code
from layouts.export.tables import TABLES, as_csv
from smoothers.analysis import could_be_level
from tests.visitor import values

GROUPED = "data=upload&x=x&y=y&group=kind&method=adaptive"


@pytest.fixture
def analyst(visitor, tmp_path, monkeypatch):
    """b is twice a for x above 5. c has x of its own."""
    random, x = np.random.default_rng(0), np.linspace(0, 10, 120)
    curves = {"a": (x, 10), "b": (x, 10 + 10 / (1 + np.exp(10 - 2 * x))), "c": (x + 20, 10)}
    frame = pd.concat(
        pd.DataFrame({"x": at, "y": random.normal(mean, 0.5, 120), "kind": kind})
        for kind, (at, mean) in curves.items()
    )
    frame["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta((30 * frame.x).round(), "D")
    monkeypatch.chdir(tmp_path)
    frame.to_csv("data.csv", index=False)
    return visitor.open("").upload(frame.to_csv(index=False))


def words(visitor):
    return " ".join(visitor.readout.split())


@pytest.mark.parametrize("explain", [0, 1])
def test_the_line_is_drawn_and_both_questions_are_answered(visitor, explain):
    assert "Is it flat" not in words(visitor.open(f"data=cars&explain={explain}"))
    line, sample = visitor.change(line=["1"]).trace("Straight line"), visitor.scene.sample
    assert_allclose(
        values(line["y"]), np.polyval(np.polyfit(sample.x, sample.y, 1), values(line["x"]))
    )
    assert re.search(r"Is it flat\? No, .* \(p < 0.001\)", words(visitor))
    # R's lm gives an adjusted R² of 0.6438.
    assert re.search(
        r"enough\? It may be.*\(p = 0.\d\d\). The line accounts for 64%", words(visitor)
    )
    assert "bend with y on a log scale" in words(visitor.change(logy=["1"])).replace(
        "bends", "bend"
    )


@pytest.mark.parametrize("height", [0, 2])
def test_no_clear_change_is_said_only_if_the_test_finds_none(visitor, height):
    x = np.linspace(0, 1, 200)
    y = np.random.default_rng(0).normal(height * np.cos(12 * np.pi * x))
    visitor.open("").upload(pd.DataFrame({"x": x, "y": y}).to_csv(index=False))
    visitor.open("data=upload&x=x&y=y&smooth=5&explain=0&line=1")
    assert could_be_level(visitor.scene.fit, x)
    assert ("no clear change" in words(visitor)) == (height == 0)
    assert ("Is it flat? No" in words(visitor)) == (height > 0)


def test_too_few_rows_are_said_to_be_too_few(visitor):
    assert words(visitor.open("n=5&line=1")).count("too few rows to tell") == 2


def test_the_menu_offers_the_other_groups_only_where_there_are_groups(analyst):
    assert analyst.control("versus") is None
    offered = analyst.open(GROUPED).fragments["control.versus"]["props"]["options"]
    assert [one["value"] for one in offered] == ["", "b", "c"]
    assert "difference" in analyst.change(versus="b").panels
    assert analyst.change(focus="b").control("versus") == "a"
    assert "difference" not in analyst.change(versus="").panels
    assert "versus" not in analyst.change(versus="a").change(group="").keys


@pytest.mark.parametrize("explain", [0, 1])
def test_the_sentence_names_the_stretch_and_the_difference_at_the_probe(analyst, explain):
    analyst.open(f"{GROUPED}&versus=b&x0=9&explain={explain}")
    pattern = (
        r"with b, a is clearly lower for “x” from (\S+) to 10.0. At 9.0, the difference is −(\S+) "
    )
    start, size = map(float, re.search(pattern, words(analyst)).groups())
    assert (3 < start < 4.5, 9.5 < size < 10.5) == (True, True)
    (shaded,) = [s for s in analyst.panel("layout", "difference")["shapes"] if s["type"] == "rect"]
    assert (shaded["x0"], shaded["x1"]) == pytest.approx((start, 10), abs=0.05)
    zoomed = re.search(r"“x” from (\S+) to 10.00\. ", words(analyst.change(xrange="8,9.5")))
    assert float(zoomed[1]) == pytest.approx(start, abs=0.05)


def test_with_log_y_it_is_a_ratio_and_dates_stay_dates(analyst):
    analyst.open(f"{GROUPED.replace('x=x', 'x=day')}&focus=b&versus=a&logy=1").change(
        at="2020-10-01"
    )
    found = re.search(r"from 2020-0.* At 2020-10-01, the ratio is (\S+) ", words(analyst))
    assert float(found[1]) == pytest.approx(2, abs=0.1)


def test_groups_that_share_no_x_are_said_to(analyst):
    analyst.open(f"{GROUPED}&versus=c")
    assert analyst.message == ""
    assert "share no stretch" in analyst.fragments["view"]["panels"][1]["caption"]


@pytest.mark.parametrize("logy", [0, 1])
def test_the_table_and_the_code_give_the_same_line_and_difference(analyst, logy, capsys):
    scene, made = analyst.open(f"{GROUPED}&focus=b&versus=a&line=1&logy={logy}").scene, {}
    exec(python_code(scene), made)
    assert str(scene.fit.test("straight").p_value) in capsys.readouterr().out
    table = pd.read_csv(io.StringIO("".join(as_csv(TABLES["curve"](scene)))))
    ours = table[table.kind == "b"]
    expected = [made[name] for name in ("line", "gap", "gap_lower", "gap_upper")]
    assert_allclose(ours.iloc[:, 5:9].T, scene.y_axis.shown(np.array(expected)), atol=1e-9)
    assert ours.columns[6] == ("b divided by a" if logy else "b minus a")
    assert table[table.kind != "b"].iloc[:, 6:].isna().all(axis=None)
