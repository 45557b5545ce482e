import numpy as np
import pandas as pd
import pytest

from smoothers.errors import InputError

ROWS = "Aruba,ABW,64.1,64.5,..\nChad,TCD,38.3,38.6,38.8\n"


@pytest.mark.parametrize("form", ["{0}", "{0} [YR{0}]", "X{0}", "{0} "])
def test_years_across_the_header_become_x(read, form):
    table = read(f"Country,Code,{','.join(map(form.format, (1960, 1961, 1962)))}\n{ROWS}")
    assert (list(table.frame), table.x, table.y) == (["Year", "Aruba", "Chad"], "Year", "Aruba")
    np.testing.assert_array_equal(
        table.frame.T, [[1960, 1961, 1962], [64.1, 64.5, np.nan], [38.3, 38.6, 38.8]]
    )


@pytest.mark.parametrize("heads", ["2020-01,2020-02,2020-03", "1/1/20,1/22/20,1/23/20"])
def test_dates_across_the_header_become_x(read, heads):
    table = read(f"Country,Code,{heads}\n{ROWS}")
    assert table.frame[table.x][0] == pd.Timestamp(2020, 1, 1)


def test_one_click_keeps_the_rows_and_another_turns_them(read):
    text = f"Country,Code,1960,1961,1962\n{ROWS}"
    kept = read(text, read(text).offers[0].options)
    assert kept.frame["Country"].tolist() == ["Aruba", "Chad"]
    assert read(text, kept.offers[0].options).x == "Year"


def test_a_table_with_its_own_x_is_not_turned(read):
    table = read("Day,2019,2020,2021\n1,5,6,7\n2,6,7,9\n3,4,4,4\n")
    assert (table.x, table.y, table.offers[0].options.wide) == ("Day", "2019", True)


def test_values_that_look_like_years_are_not_a_header(read):
    frame = read("geo,2001,2002,2003\nAT,1990,1995,2000\nBE,5,6,7\nCZ,1800,1900,1950\n").frame
    assert frame.iloc[0].tolist() == [2001, 1990, 5, 1800]


def test_series_are_named_by_the_labels_that_differ(read):
    table = read("unit,geo,sex,2001,2002,2003\nyr,AT,F,1,2,3\nyr,AT,M,2,3,4\nyr,BE,F,3,4,5\n")
    assert list(table.frame) == ["Year", "AT, F", "AT, M", "BE, F"]


def test_very_many_series_are_stacked(read):
    rows = "".join(f"place {chr(65 + i % 26)},{i}.5,1,2\n" for i in range(2500))
    frame = read("geo,2001,2002,2003\n" + rows).frame
    assert frame.shape == (7500, 3)
    assert frame.iloc[3].tolist() == [2001, 1.5, "place B"]


def test_a_header_of_words_cannot_be_x(read):
    with pytest.raises(InputError, match="across its header"):
        read("x,y\n1,2\n2,3\n", wide=True)
