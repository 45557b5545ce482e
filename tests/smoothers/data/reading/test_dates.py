import pandas as pd
import pytest

from smoothers.data.reading.coded_dates import decode_dates
from smoothers.data.reading.dates import spelling_of, to_dates

SPELLINGS = {
    "2020-03-25": (
        "2020-03-25|2020/3/25|2020.03.25|25/03/2020|25.03.20|25 Mar 2020|25-MAR-20|25MAR2020"
        "|March 25, 2020|Wednesday, March 25th, 2020|25. März 2020|25 mars 2020|2020-Mar-25"
        "|25 mrt 2020|2020年3月25日"
    ),
    "2020-03-25 14:05": (
        "2020-03-25T14:05|2020-03-25 14:05:00Z|2020-03-25T15:05:00+01:00|2020-03-25 14:05:00 UTC"
        "|2020-03-25 2:05 PM|25.03.2020 14:05|25/03/2020, 09:05 -0500|25 Mar 2020 15:05 CET"
        "|Wed, 25 Mar 2020 14:05:00 GMT|Wed Mar 25 14:05:00 2020|25MAR2020:14:05:00"
        "|25.03.2020 14:05 Uhr|Wed Mar 25 2020 15:05:00 GMT+0100 (Central European Time)"
    ),
    "2020-03-25 00:05:01.25": "2020-03-25 00:05:01.250|25.03.2020 12:05:01,25 am",
    "2020-03-26": "2020-03-25 24:00",
    "2020-04-01": (
        "2020-04|2020M04|2020-M04|04/2020|Apr 2020|Apr-20|2020 APR|2020 Q2|2020-Q2|2020Q2|Q2 2020"
    ),
    "2020-01-27": "2020-W05",
    "1962-01-13": "13/01/62",
    "1500-01-13": "1500-01-13",
}


@pytest.mark.parametrize(
    ("cell", "moment"),
    [(cell, moment) for moment, cells in SPELLINGS.items() for cell in cells.split("|")],
)
def test_spellings(cell, moment):
    assert to_dates(pd.Series([cell]), spelling_of([cell]))[0] == pd.Timestamp(moment)


def test_offsets_may_change_along_a_column():
    cells = pd.Series(["2020-03-29T01:00+01:00", "2020-03-29T03:00+02:00"])
    assert to_dates(cells, spelling_of(list(cells))).dt.hour.tolist() == [0, 1]


@pytest.mark.parametrize("cell", ["2020-02-30", "25/03/2020", "today", "2020-01-01 77:00"])
def test_cells_outside_the_columns_spelling_are_missing(cell):
    assert to_dates(pd.Series([cell]), spelling_of(["2020-01-01"])).isna().all()


@pytest.mark.parametrize(
    ("name", "values", "first"),
    [
        ("a", [19710301, 19710302], "1971-03-01"),
        ("a", [192607, 192608], "1926-07-01"),
        ("a", [2020010123, 2020010200], "2020-01-01 23:00"),
        ("a", [202001012350, 202001020000], "2020-01-01 23:50"),
        ("Date", [43831.5, 43832], "2020-01-01 12:00"),
        ("timestamp", [1577836800, 1577836860], "2020-01-01"),
        ("time", [1577836800500, 1577836860000], "2020-01-01 00:00:00.5"),
    ],
)
def test_dates_coded_as_numbers(name, values, first):
    assert decode_dates(name, pd.Series(values))[0][0] == pd.Timestamp(first)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("people", [19710301, 19719999]),
        ("price", [200001, 210005, 195010]),
        ("price", [43831, 43832]),
        ("updates", [43831, 43832]),
        ("a", [192607.5, 192608.5]),
    ],
)
def test_other_numbers_stay_numbers(name, values):
    coded = decode_dates(name, pd.Series(values))
    assert coded is None or not coded.is_sure
