"""Whole files in the forms that publishers use, the limits, and arbitrary input."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smoothers.data import MAX_BYTES, MAX_ROWS, ReadOptions, read_table
from smoothers.errors import InputError

QUICK = settings(derandomize=True, deadline=None, max_examples=150)
DAYS = list(pd.date_range("2020-01-13", periods=3))
MONTHS = list(pd.date_range("2020-01-01", periods=3, freq="MS"))
YEARS = [2001, 2002, 2003]
PUBLISHED = {
    "R write.csv2": ('"";"a";"b"\n"1";1;1,5\n"2";3;2,5\n"3";4;4\n', [1, 3, 4]),
    "R print": ("   a   b\n1  1 1.5\n2  3 2.5\n3  4 4.0\n", [1, 3, 4]),
    "Excel": ("\ufeffsep=;\r\nYear;b;\r\n2001;1,5 €;\r\n2002;2,5 €;\r\n2003;4 €;\r\n;;\r\n", YEARS),
    "paste": ("Day\tShare\n1/13/2020\t1.5%\n1/14/2020\t2.5%\n1/15/2020\t4%", DAYS),
    "Markdown": ("| a | b |\n|---|---|\n| 1 | 1.5 |\n| 3 | 2.5 |\n| 4 | 4 |\n", [1, 3, 4]),
    "weather service": (
        "STATIONS_ID;MESS_DATUM;  FX;eor\n"
        "  44;20200113;  1.5;eor\n  44;20200114;  2.5;eor\n  44;20200115;  4.0;eor\n\x1a",
        DAYS,
    ),
    "Eurostat": (
        "freq,unit,geo\\TIME_PERIOD\t2001 \t2002 \t2003 \n"
        "A,PC,AT\t1.5 \t2.5 p\t4 ep\nA,PC,BE\t: \t: c\t3.1 \n",
        YEARS,
    ),
    "ONS": (
        '"Title","Index"\n"CDID","D7BT"\n"PreUnit",""\n"Unit","%"\n"Release date","14-02-2024"\n'
        '"Next release","20 March 2024"\n"Important notes",\n'
        '"2020","2.7"\n"2020 Q1","2.7"\n"2020 JAN","1.5"\n"2020 FEB","2.5"\n"2020 MAR","4"\n',
        MONTHS,
    ),
    "World Bank DataBank": (
        "Country Name,Series Code,2001 [YR2001],2002 [YR2002],2003 [YR2003]\n"
        "Chad,SP.POP,1.5,2.5,4\nMali,SP.POP,..,1,2\n,,,,\nData from database: WDI,,,,\n"
        "Last Updated: 01/02/2024,,,,\n",
        YEARS,
    ),
    "NOAA": (
        "Global temperature, January\nUnits: Degrees Celsius\nBase Period: 1901-2000\n"
        "Missing: -999\nYear,Anomaly\n2001,1.5\n2002,2.5\n2003,4\n2004,-999\n",
        YEARS,
    ),
    "Met Office": (
        "Station\nLocation 450900E 207200N, Lat 51.761 Lon -1.262, 63 metres amsl\n"
        "   yyyy   tmax    rain\n          degC      mm\n   2001    1.5    62.8\n"
        "   2002    2.5*    ---\n   2003    4.0    25.9  Provisional\n",
        YEARS,
    ),
    "data logger": (
        '"TOA5","Station","CR1000","1234","Std.32"\n"TIMESTAMP","RECORD","Air"\n"TS","RN","Deg C"\n'
        '"","","Avg"\n"2020-01-13",512,1.5\n"2020-01-14",513,2.5\n"2020-01-15",514,4\n',
        DAYS,
    ),
    "Google Trends": (
        "Category: All\n\nDay,term\n2020-01-09,<1\n2020-01-10,<1\n2020-01-11,<1\n2020-01-12,<1\n"
        "2020-01-13,1.5\n2020-01-14,2.5\n2020-01-15,4\n",
        DAYS,
    ),
    "year first": (
        "d,b\n20-01-31,1.5\n20-02-01,2.5\n20-02-02,4\n",
        list(pd.date_range("2020-01-31", periods=3)),
    ),
    "series": ("1.5\n2.5\n4\n", [1, 2, 3]),
    "series with gaps": ("b\n1.5\nNA\n2.5\n\n4\n", [1, 3, 5]),
    "series with commas": ("1,5\n2,5\n4\n", [1, 2, 3]),
    "series with a name": ("Body weight\n1,5\n2,5\n4,0\n", [1, 2, 3]),
    "series with labels": ("day,b\nJan 10,1.5\nJan 11,2.5\nJan 12,4\n", [1, 2, 3]),
    "series in a row": ("1.5\t2.5\t4\t-999\t-999\n", [1, 2, 3]),
    "Fama and French": (
        "This file was created using the 202003 database.\n\n,Mkt-RF,SMB\n"
        "202001,  1.5,  -2.5\n202002,  2.5,  -1.1\n202003,  4.0,  -1.4\n\nCopyright 2020\n",
        MONTHS,
    ),
}


@pytest.mark.parametrize(("text", "x"), PUBLISHED.values(), ids=PUBLISHED)
def test_published_forms(read, text, x):
    table = read(text)
    pairs = table.frame[[table.x, table.y]].dropna()
    assert (pairs[table.x].tolist(), pairs[table.y].tolist()) == (x, [1.5, 2.5, 4])
    assert read(text, table.options).frame.equals(table.frame)


def test_options_show_how_the_file_was_read(read):
    table = read("Größe\nTag;Wert\n13.01.2020;1,5\n14.01.2020;2,5\n".encode("cp1252"))
    assert table.options == ReadOptions(
        separator=";", decimal=",", header_row=2, encoding="cp1252", date_order="dmy", wide=False
    )


@QUICK
@given(
    seed=st.integers(0, 10**6),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(["", "Résumé of 2020\n\n", "# one, two; 3\n"]),
)
def test_what_pandas_writes_reads_back(read, seed, marks, encoding, line_end, title):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 30)
    frame = pd.DataFrame(
        {
            "when": pd.Timestamp(2020, 1, 1) + pd.to_timedelta(rng.integers(10**8, size=n), "s"),
            "Größe (°C)": rng.normal(size=n) * 10.0 ** rng.integers(-8, 8),
            "note": rng.choice(["a, b", 'say "hi"', "c; d", "é"], n),
        }
    )
    text = title + frame.to_csv(sep=marks[0], decimal=marks[1], index=False, lineterminator="\n")
    table = read(text.replace("\n", line_end).encode(encoding))
    assert table.frame.to_dict("list") == frame.to_dict("list")


PIECES = [*',,,;\t \n\n\n"#.-%(\r\0é٣', "1", "25", "1,234", "-999", "1e999", "9" * 30, "NA", "x"]
PIECES += ["2020", "2021", "1/2/2020", "0000-01-01", "20200101", "10:30", "Total", "sep=", "True"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=2).map("".join)
GRIDS = st.lists(st.lists(CELLS, min_size=2, max_size=4).map(",".join), max_size=8).map("\n".join)
OPTIONS = st.builds(
    ReadOptions,
    separator=st.sampled_from([None, None, ",", " "]),
    decimal=st.sampled_from([None, ".", ","]),
    header_row=st.sampled_from([None, None, 0, 1, 3]),
    missing=st.sampled_from([(), ("x", 1)]),
    wide=st.sampled_from([None, None, True]),
)


def assert_table_or_refusal(read, content, options=None):
    try:
        table = read(content, options)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert table.frame.columns.is_unique
        assert table.x != table.y
        assert table.frame[table.x].dtype.kind in "ifM"
        assert table.frame[table.y].dtype.kind in "if"


@QUICK
@given(st.binary() | GRIDS | GRIDS.map("x,y\n1,2\n3,4\n".__add__), OPTIONS)
def test_any_bytes_give_a_table_or_an_input_error(read, content, options):
    assert_table_or_refusal(read, content, options)


@QUICK
@given(st.integers(0, 1500), st.binary(min_size=1, max_size=4))
def test_any_damaged_workbook_gives_a_table_or_an_input_error(read, xlsx, place, damage):
    book = xlsx({"Data": [["x", "y"], [1, 2], [3, 5]]})
    place %= len(book)
    assert_table_or_refusal(read, book[:place] + damage + book[place + len(damage) :])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "No rows of numbers"),
        ("Dear reader,\nthis is a letter.\n", "No rows of numbers"),
        ("y\n1\n2\n", "needs a column"),
        ("1," * 2500 + "\n", "2,500 columns"),
        ("x,y\n" + "1,2\n" * (MAX_ROWS + 2000), "5,000,000 rows"),
        (("1," * 1000 + "\n") * 300 + "1\n" * 100_000, "far fewer cells"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_file_too_large_or_absent_is_refused(tmp_path):
    with pytest.raises(InputError, match="Cannot open"):
        read_table(tmp_path / "large")
    with (tmp_path / "large").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit is 250 MB"):
        read_table(tmp_path / "large")
