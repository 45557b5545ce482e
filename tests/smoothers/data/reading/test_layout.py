"""Separators, headers and names, through the records, header, aligned and layout steps."""

from types import SimpleNamespace

import pytest

from smoothers.data import ReadOptions
from smoothers.data.reading.aligned import cells_by_position, column_spans
from smoothers.data.reading.header import unique_names
from smoothers.data.reading.layout import find_layout
from smoothers.data.reading.records import find_separator
from smoothers.data.reading.report import Report
from smoothers.errors import InputError

DATA = "1,2.5,3\n2,3.5,4\n4,1.5,9\n7,0.5,2\n"
NAMES = ["t", "a", "b"]


def layout_of(text, **options):
    report = Report(ReadOptions(**options))
    layout = find_layout(text.split("\n"), report)
    return SimpleNamespace(**vars(layout), header_line=report.found.header_row, notes=report.notes)


@pytest.mark.parametrize(
    ("line", "separator"),
    [
        ("1,2", ","),
        ("1, 2", ","),
        ("1,5;2,5", ";"),
        ("1,5\t2,5", "\t"),
        ("1,5 2,5", " "),
        ("1|2", "|"),
        ("  1   2", " "),
        ("1 2\t3", " "),
        ("1 234,5;2 345,6", ";"),
        ("2020-01-01 10:00\t3", "\t"),
        ("2020-01-01 10:00,3", ","),
        ("5 Jan 2020,3", ","),
        ("Jan 5, 2020;3", ";"),
        ("room 12 or 14,1,2", ","),
        ('"a;1;2;b",1,2', ","),
    ],
)
def test_separator(line, separator):
    assert find_separator([line] * 5) == separator


@pytest.mark.parametrize(
    ("top", "header_line"),
    [
        ("t,a,b\n", 1),
        ("\n\nt,a,b\n\n", 3),
        ("sep=,\nt,a,b\n", 2),
        ("A title\nt,a,b\n", 2),
        ("A title,,\n,,\nt,a,b\n", 3),
        ('# say, "hi\n# 1,2,3\nt,a,b\n', 3),
        ("# about\n# t,a,b\n", 2),
        ("#t,a,b\n#yr,m/s,degC\n", 1),
        ("Exported,2024-01-01\nRows,4\nt,a,b\n", 3),
        ("Exported,2024-01-01,\nRows,4,\nt,a,b\n", 3),
        ("lat,lon,height\n52.5,13.4,38\n\nt,a,b\n", 4),
        ("t,a,b\ns,mm,°C\n", 1),
        ("t,a,b\n,(kg),(m)\n", 1),
        ("t,a,b\nTicker,ABC,ABC\nDate,,\n", 1),
        (",Group,\nt,a,b\n", 2),
        ("Time,Group,Group\nt,a,b\n", 2),
        ("t,a,b\n-----,-----,-----\n", 1),
        ('"A title\non two lines"\nt,a,b\n', 3),
    ],
)
def test_header_is_found_among_other_lines(top, header_line):
    layout = layout_of(top + DATA)
    assert (layout.names, layout.header_line) == (NAMES, header_line)
    assert layout.data_line == top.count("\n") + 1


@pytest.mark.parametrize("first", ["0,,\n", "0,NA,NA\n", "0,about 2,3\n", "0,1\n", "0,lost,lost\n"])
def test_a_sparse_or_spoiled_first_row_is_data(first):
    layout = layout_of("t,a,b\n" + first + DATA)
    assert (layout.names, layout.data_line) == (NAMES, 2)


@pytest.mark.parametrize("top", ["", "Sunspots\n", "# Counts by day\n"])
def test_no_header(top):
    layout = layout_of(top + DATA)
    assert (layout.header_line, layout.data_line) == (0, top.count("\n") + 1)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("t,10,20\n" + DATA, ["t", "10", "20"]),
        ("#,a,b\n" + DATA, ["#", "a", "b"]),
        ("% fat,a,b\n" + DATA, ["% fat", "a", "b"]),
        ('"a" "b"\n"3" 1.5 2\n"7" 2.5 4\n', ["Row name", "a", "b"]),
        ("a,b\n1,1.5,2\n2,2.5,4\n", ["Row name", "a", "b"]),
        ("a,b\n1958,1.5,2\n1959,2.5,4\n", ["a", "b", ""]),
        ("a,b\n1,2,\n2,4,\n", ["a", "b"]),
        ("a,b,\n1,2,\n2,4,\n", ["a", "b"]),
        ("a,b,note\n1,2\n2,4\n3,5,odd\n", ["a", "b", "note"]),
        ("when y\n2020-01-01 10:00 2\n2020-01-01 11:00 4\n", ["when", "Time", "y"]),
        ("Year   Wind speed\n2001         12.5\n2002          9.5\n", ["Year", "Wind speed"]),
        ("Year   Wind speed  n\n2001         12.5  1\n", ["Year", "Wind speed", "n"]),
    ],
)
def test_names(text, names):
    assert layout_of(text).names == names


def test_header_row_can_be_chosen():
    assert layout_of("t,a,b\np,q,r\n" + DATA, header_row=1).names == NAMES
    assert layout_of(DATA, header_row=1).names == ["1", "2.5", "3"]
    assert layout_of("t,a,b\n" + DATA, header_row=0).names == ["", "", ""]


def test_without_a_header_every_row_of_values_is_data():
    assert layout_of("2001,2002,2003\n" + DATA, header_row=0).data_line == 1


@pytest.mark.parametrize(("line", "cause"), [(2, "Line 2 is empty"), (99, "below line 99")])
def test_impossible_header_row(line, cause):
    with pytest.raises(InputError, match=cause):
        layout_of("t,a,b\n\n" + DATA, header_row=line)


def test_skipped_lines_are_counted():
    assert layout_of(f"Title\n\nt,a,b\ns,mm,kg\n{DATA}").notes == [
        "Skipped 2 lines above the table, starting “Title”.",
        "Skipped 1 line between the header and the data, starting “s,mm,kg”.",
    ]


def test_names_are_made_unique():
    assert unique_names(["a", "", "a", "a (2)", " b\n c"]) == [
        *("a", "Column 2", "a (2)", "a (2) (2)", "b c")
    ]


def test_words_go_to_the_column_they_sit_in():
    spans = column_spans(["Paris      1.5   20", "Lyon      12.5    3"])
    assert cells_by_position("Le Mans           7", spans) == ["Le Mans", "", "7"]
    assert column_spans(["1  22 3", "111 2  3"]) == []


def test_a_line_that_may_be_one_number_or_two_is_offered_both_ways(read):
    text = "72,5\n73,1\n71,8\n"
    table = read(text)
    assert table.frame[table.y].tolist() == [5, 1, 8]
    series = read(text, table.offers[0].options)
    assert series.frame[series.y].tolist() == [72.5, 73.1, 71.8]
    assert "the rows were numbered" in series.notes[-1]


def test_a_line_cut_short_does_not_make_one_column():
    assert layout_of("t,a,b\n" + DATA + "8").names == NAMES


def test_spaces_in_an_unknown_spelling_are_no_separator():
    assert find_separator(["2020-01-01 10:00 XYZ,3"] * 5) == ","


@pytest.mark.parametrize("top", ["t,N,,S,\n,lo,hi,lo,hi\n", ",N,N,S,S\nt,lo,hi,lo,hi\n"])
def test_headings_that_span_columns_are_joined_to_the_names_below(top):
    assert layout_of(top + "1,2,3,4,5\n" * 3).names == ["t", "N lo", "N hi", "S lo", "S hi"]
