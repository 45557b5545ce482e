from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from smoothers import LocalPolynomial, smooth
from tests.visitor import Visitor, values, words_in

NOISE = np.random.default_rng(0).normal(size=200)
HOURS = np.linspace(0, 10, 200)


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def test_a_file_opens_on_one_plot_of_the_adaptive_curve(visitor):
    level = 20 - (HOURS - 4) ** 2 + 0.3 * NOISE
    visitor.open("method=knn&view=compare").upload(table(hours=HOURS, level=level))
    assert visitor.link == "data=upload&family=auto&method=adaptive&explain=0"
    assert visitor.panels == ["curve", "plain-words"]
    drawn = visitor.trace("Fit")
    assert values(drawn["y"]) == pytest.approx(smooth(HOURS, level).predict(values(drawn["x"])))
    assert "rises to 20.0 at 4.0" in visitor.readout
    assert "then falls to" in visitor.readout
    assert visitor.change(explain=True).panels == ["fit", "kernel", "scores", "fit-figures"]


@pytest.mark.parametrize(
    ("y", "words"),
    [
        (NOISE, "shows no clear change"),
        (np.sin(4 * HOURS) + 0.1 * NOISE, "rises and falls several times"),
        (-HOURS + NOISE, "and falls to"),
    ],
)
def test_the_words_follow_the_curve(visitor, y, words):
    assert words in visitor.upload(table(hours=HOURS, level=y)).readout


def test_only_an_empty_link_opens_a_served_file_in_the_new_way(shared_supply, tmp_path):
    (path := tmp_path / "served.csv").write_text(table(hours=HOURS, level=NOISE))
    visitor = Visitor(replace(shared_supply, file=path))
    assert visitor.open("").link == "data=file&family=auto&method=adaptive&explain=0"
    assert visitor.open("data=file&smooth=2").scene.smoother == LocalPolynomial(2, widen=False)


def test_skewed_axes_get_an_offer_of_logs(visitor):
    body = np.exp(3 * NOISE)
    visitor.upload(table(body=body, brain=body**0.7 * np.exp(0.3 * NOISE[::-1])))
    assert "“body” and “brain”" in words_in(visitor.fragments["offers"])
    assert visitor.change(logx=True, logy=True).fragments["offers"] == []
    assert visitor.upload(table(body=body - 1, brain=HOURS)).fragments["offers"] == []


def test_widening_stays_on_under_the_slider_and_off_in_an_older_link(visitor):
    def has_gaps():
        return np.isnan(visitor.scene.fit.predict(np.linspace(0.1, 0.9, 99))).any()

    assert visitor.open("data=bumps&spread=gap").control("widen")
    assert visitor.change(smoothing=60).control("widen")
    assert not has_gaps()
    assert not visitor.change(widen=False).control("widen")
    assert has_gaps()
    assert not visitor.open("data=bumps&spread=gap&smooth=0.02").control("widen")
    assert has_gaps()


@pytest.mark.parametrize(
    ("link", "shown"),
    [("", False), ("textbook=1", True), ("textbook=1&band=prediction", False), ("band=none", True)],
)
def test_a_standard_error_stands_only_beside_an_interval_built_from_it(visitor, link, shown):
    assert ("(se)" in visitor.open(f"data=mcycle&{link}").readout) == shown


@pytest.mark.parametrize(
    ("columns", "pair"),
    [
        ({"Run": np.arange(200) // 20, "conc": HOURS, "density": NOISE}, ("conc", "density")),
        (
            {"weight": NOISE, "Time": np.arange(200) % 10, "Chick": 1 + np.arange(200) // 10},
            ("Time", "weight"),
        ),
        (
            {"Tree": 1 + np.arange(200) // 10, "dose": np.arange(200) % 10 / 2, "girth": NOISE},
            ("dose", "girth"),
        ),
        ({"bill": HOURS, "mass": NOISE, "year": 2007 + np.arange(200) % 3}, ("bill", "mass")),
        ({"dose": np.arange(200) % 3, "response": NOISE}, ("dose", "response")),
    ],
)
def test_the_first_guess_passes_over_columns_that_only_label_rows(visitor, columns, pair):
    visitor.upload(table(**columns))
    assert (visitor.control("x"), visitor.control("y")) == pair
