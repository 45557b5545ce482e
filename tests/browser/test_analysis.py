"""An analyst's journeys, from a file to an answer."""

import pandas as pd

from smoothers.data.examples import FOLDER


def unfold(tab, title):
    tab.page.locator("summary", has_text=title).click()
    return tab


def test_a_yes_no_outcome_opens_as_a_chance_and_is_tested(tab):
    tab.open().upload(FOLDER / "pima.csv")
    assert tab.page.text_content("#fit-plot .ytitle") == "Diabetes = Yes"
    chance = tab.curve()
    assert 0 < min(chance) < 0.1 < 0.8 < max(chance) < 1
    unfold(tab, "Add to the plot").page.locator("#line").get_by_text("A straight line").click()
    assert "Is it flat? No" in tab.settled().text("#view")
    assert tab.choose("yes", "No").curve()[0] > 0.9
    assert "only for measurements" in tab.click("Boundary").text("#view")
    assert tab.click("Treat y as a measurement").keys["family"] == "gaussian"


def test_repeated_measures_are_found_compared_and_exported(tab):
    tab.open().upload(FOLDER / "chicks.csv")
    assert tab.keys["subject"] == "Chick"
    assert "repeated measures of 50 subjects" in tab.text("#view")
    unfold(tab, "Filter, groups and scales").choose("group", "Diet")
    tab.choose("focus", "3").choose("versus", "1").type("at", "20")
    assert "Compared with Diet 1, Diet 3 is clearly higher" in tab.text("#view")
    unfold(tab, "Add to the plot").type("centiles", "10, 90")
    curve = pd.read_csv(tab.download("Curve and band as CSV")).query("Diet == 3")
    assert (curve["10th centile"] < curve["90th centile"]).all()
    at_20 = curve.iloc[(curve["Age (days)"] - 20).abs().argmin()]
    means = pd.read_csv(FOLDER / "chicks.csv").groupby(["Age (days)", "Diet"])["Weight (g)"].mean()
    assert abs(at_20["Diet 3 minus Diet 1"] - (means[20, 3] - means[20, 1])) < 5
