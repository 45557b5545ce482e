import csv
import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from layouts.export.code import POINTS_FILE, python_code, r_code
from layouts.export.tables import TABLES, as_csv
from layouts.panels.layers import band_at

NAME = "=cmd|'\"\\\n); import os #"


@pytest.fixture
def analyst(visitor, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"day": random.permutation(pd.date_range("2020-01-01", periods=90))})
    frame[NAME], frame["w"] = random.lognormal(size=90).round(3), random.integers(1, 4, 90)
    frame["kind"] = np.resize(["@SUM(A1)", "+b", "plain"], 90)
    frame.loc[7, NAME] = np.nan
    monkeypatch.chdir(tmp_path)
    frame.to_csv("it's.csv", index=False)
    return visitor.open("").upload(frame.to_csv(index=False), "it's.csv")


def sheet(visitor, name):
    return pd.read_csv(io.StringIO("".join(as_csv(TABLES[name](visitor.scene)))))


@pytest.mark.parametrize(
    "link",
    [
        "data=wave&spread=gap&seed=4&method=spline&textbook=1",
        "data=mcycle&method=loess&robust=1&band=prediction&level=0.8",
        "data=cars&method=knn&exclude=0,30,100,130&edits=3,9,50&logy=1",
        "data=upload&weight=w&kernel=gaussian",
        "data=upload&group=kind&focus=plain&logy=1&filter=w&high=2&missing=0.5",
    ],
)
def test_the_python_code_gives_the_curve_and_band_of_the_page(analyst, link, capsys):
    scene, results = analyst.open(link).scene, {}
    exec(python_code(scene), results)
    at = results["at"]
    shown = [scene.fit.predict(at), *band_at(scene, at)]
    np.testing.assert_allclose([results[name] for name in ("curve", "lower", "upper")], shown)
    assert "standard_error" in capsys.readouterr().out

    curve, fits = sheet(analyst, "curve"), results.get("fits", {"": results["fit"]})
    assert len(fits) == len(scene.groups)
    groups = curve.groupby("kind") if len(fits) > 1 else [("", curve)]
    for label, rows in groups:
        x, fitted = rows.iloc[:, -4], rows.iloc[:, -3]
        if scene.dataset.dated:
            x = (pd.to_datetime(x) - pd.Timestamp(0)).dt.days
        computed = fits[label.lstrip("'")].predict(x)
        np.testing.assert_allclose(scene.y_axis.shown(computed), fitted, rtol=1e-9)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize(
    ("link", "tolerance"),
    [
        ("data=mcycle&degree=0&kernel=uniform&smooth=3.03", 1e-10),
        ("data=mcycle&degree=0&kernel=gaussian&smooth=2", 1e-3),
        ("data=mcycle&kernel=gaussian&smooth=2", 5e-3),
        ("data=mcycle&method=loess&robust=1&smooth=0.3", 1e-8),
        ("data=upload&weight=w&method=loess&degree=1&logy=1", 1e-8),
        ("data=upload&weight=w&method=spline&df=6", 2e-3),
        ("data=co2&method=spline&by=gcv", 2e-3),
    ],
)
def test_the_r_code_gives_the_same_curve(analyst, link, tolerance):
    scene = analyst.open(link).scene
    sheet(analyst, "points").to_csv(POINTS_FILE, index=False)
    script = r_code(scene) + 'cat(sprintf("%.15g", fit))'
    printed = subprocess.run(
        ["Rscript", "-"], input=script, capture_output=True, text=True, check=True
    )
    ours = scene.fit.predict(np.linspace(*scene.sample.ends, 401))
    theirs = np.array(printed.stdout.split(), float)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * scene.sample.y.std())


def test_columns_that_are_not_fitted_leave_exactly_as_they_came(visitor):
    cells = [
        ["08537", "<0.5", f"123456789012345678{i % 3}", "-1,5", "NA", "-999"] for i in range(9)
    ]
    rows = [";".join([str(i), f"{i % 4},5", *row]) for i, row in enumerate(cells)]
    visitor.open("").upload("\n".join(["x;y;zip;lead;id;heat;note;code", *rows, "", ""]))
    assert len(visitor.change(group="id").scene.groups) == 3
    text = "".join(as_csv(TABLES["rows"](visitor.scene)))
    assert [row[2:8] for row in csv.reader(io.StringIO(text))][1:] == cells


def test_rows_keep_their_order_and_nothing_runs_as_a_formula(analyst):
    original, rows = pd.read_csv("it's.csv"), sheet(analyst.change(group="kind"), "rows")
    assert list(rows["day"]) == list(original["day"])
    assert rows.columns[1].startswith("'=cmd")
    assert (
        set(rows["kind"]) == set(sheet(analyst, "curve")["kind"]) == {"'@SUM(A1)", "'+b", "plain"}
    )
    np.testing.assert_allclose(rows["fitted"] + rows["residual"], original[NAME])
    assert list(rows.index[rows["fitted"].isna()]) == [7]
    assert rows["leverage"].sum() == pytest.approx(
        sum(group.fit.df for group in analyst.scene.groups)
    )
