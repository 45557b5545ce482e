"""Typing of columns, and the offers made where a column reads two ways."""

import pandas as pd
import pytest


def with_cells(cells, separator=";"):
    rows = [separator.join((str(2 * i), f'"{cell}"', str(i * i))) for i, cell in enumerate(cells)]
    return "\n".join([separator.join("xyz"), *rows])


@pytest.mark.parametrize(
    ("cells", "separator", "first", "other"),
    [
        (["1,234", "2,500"], ",", 1234, 1.234),
        (["1,234", "2,500"], "\t", 1234, 1.234),
        (["1,234", "2,500"], ";", 1.234, 1234),
        (["1,234", "950"], ";", 1234, 1.234),
        (["1.234", "2.500"], "\t", 1.234, 1234),
        (["1.234", "950"], ";", 1234, 1.234),
        (["01/02/2020", "01/03/2020"], ",", pd.Timestamp(2020, 1, 2), pd.Timestamp(2020, 2, 1)),
        (["01.02.2020", "01.03.2020"], ",", pd.Timestamp(2020, 2, 1), pd.Timestamp(2020, 1, 2)),
    ],
)
def test_ambiguity_is_offered_and_one_click_settles_it(read, cells, separator, first, other):
    text = with_cells(cells, separator)
    table = read(text)
    (offer,) = table.offers
    assert (table.frame["y"][0], offer.column) == (first, "y")
    assert cells[0] in offer.message
    settled = read(text, offer.options)
    assert (settled.frame["y"][0], settled.offers) == (other, ())


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["1,234"] * 3000 + ["1,5"], 1.234),
        (["1.234"] * 3000 + ["1.234.567"], 1234),
        (["01/02/2020"] * 3000 + ["01/13/2020"], pd.Timestamp(2020, 1, 2)),
        (["01/02/2020"] * 3000 + ["13/02/2020"], pd.Timestamp(2020, 2, 1)),
    ],
    ids=["comma", "thousands", "mdy", "dmy"],
)
def test_one_late_cell_settles_a_column(read, cells, first):
    table = read(with_cells(cells))
    assert (table.frame["y"][0], table.offers) == (first, ())


def test_ambiguity_that_starts_late_is_still_offered(read):
    table = read(with_cells(["950"] * 3000 + ["1.234"]))
    assert (table.frame["y"].iloc[-1], len(table.offers)) == (1234, 1)


def test_a_stray_word_does_not_turn_points_into_thousands_in_a_file_with_commas(read):
    table = read(with_cells(["1.234", "950", "broken", "2.125"], ","))
    assert (table.frame["y"].dropna().tolist(), table.offers) == ([1.234, 950, 2.125], ())


def test_one_column_settles_another(read):
    table = read(
        "a\tb\tc\td\n01/02/2020\t13/02/2020\t1,234\t0,5\n01/03/2020\t13/03/2020\t2,345\t1\n"
    )
    assert table.frame.loc[0, ["a", "c"]].tolist() == [pd.Timestamp(2020, 2, 1), 1.234]
    assert (table.options.date_order, table.options.decimal, table.offers) == ("dmy", ",", ())


def test_monthly_dates_default_to_even_steps(read):
    months = pd.date_range("2019-01-01", periods=24, freq="MS")
    for form in ("%d/%m/%Y", "%m/%d/%Y"):
        table = read(with_cells(months.strftime(form), ","))
        assert (table.frame["y"].tolist(), len(table.offers)) == (list(months), 1)


@pytest.mark.parametrize("marker", ["NA", "n/a", ".", "..", "***", ":", ": c", "-", "#N/A", "inf"])
@pytest.mark.parametrize("number", ["1.5", "$1.5"])
def test_missing_markers(read, marker, number):
    table = read(with_cells([number, marker, marker, marker, number]))
    assert table.frame["y"].dropna().tolist() == [1.5, 1.5]
    assert "Missing cells: 3 in “y”." in table.notes
    assert not any("unreadable" in note for note in table.notes)


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["5%", "7%"], "without “%”"),
        (["5 mm", "7 mm"], "without “mm”"),
        (["2020-01-01T00:00Z", "2020-01-02T00:00Z"], "UTC"),
        (["13/01/62", "14/01/62"], "1940 to 2039"),
        (["10:30", "11:45"], "as hours"),
        (["1", "2", "<5"], "1 unreadable cell"),
        (["North", "North", "north"], "“North” and “north” were kept as two labels"),
    ],
)
def test_what_was_assumed_is_noted(read, cells, note):
    assert note in read(with_cells(cells)).notes[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["NA", "ZA", "None"],
        ["True", "False"],
        ["=1+1", "<b>a</b>"],
        ["5 kg", "300 g"],
        ["1-4", "5-9"],
    ],
)
def test_text_stays_text(read, cells):
    assert read(with_cells(cells)).frame["y"].tolist() == cells


def test_labels_ignore_padding_and_how_accents_are_stored(read):
    assert read(with_cells(["é", " e\u0301 "])).frame["y"].tolist() == ["é", "é"]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["2009-10", "2010-11"], [2009, 2010]),
        (["1999/2000", "2019/20"], [1999, 2019]),
        (["Jan", "February"], [1, 2]),
        (["23:30:00", "48:15:00"], [23.5, 48.25]),
        (["10:30", "1:45 PM"], [10.5, 13.75]),
    ],
)
def test_named_periods_become_numbers(read, cells, numbers):
    assert read(with_cells(cells)).frame["y"].tolist() == numbers
