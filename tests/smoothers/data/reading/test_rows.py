import numpy as np
import pytest

from smoothers.errors import InputError

TOP, BOTTOM = "x,y\n1,2.5\n2,3.5\n4,1.5\n5,1\n6,2\n", "7,0.5\n9,4.5\n"


@pytest.mark.parametrize(
    ("middle", "end", "note"),
    [
        ("\n , \n,\n", "", "3 empty rows"),
        ("# new sensor, 2, 3\n", "", "1 comment line"),
        ("x,y\n", "", "1 repeat of the header"),
        ("6,2,5\n", "", "1 row with more cells"),
        ("6,2,5,8,9\n", "", "1 row with more cells"),
        ("6,2,,5\n", "", "1 row with more cells"),
        (',,"", ,5\n', "", "1 row with more cells"),
        ('6,2,,"a,b"\n', "", "1 row with more cells"),
        ("", "Mean,5\nSD,1.5\n", "2 lines of totals or notes"),
        ("", "Total,15.5\n", "1 line of totals or notes"),
        ("", "Source: survey, 2020, part 2\nNotes\n", "2 lines of totals or notes"),
    ],
)
def test_other_lines_are_left_out_and_counted(read, middle, end, note):
    table = read(TOP + middle + BOTTOM + end)
    assert table.frame.equals(read(TOP + BOTTOM).frame)
    assert len(table.notes) == 1
    assert note in table.notes[0]


def test_a_second_table_is_not_mixed_into_the_first(read):
    text = TOP + "\nBy year\n,z\n2001,7\n2002,9\n"
    assert read(text).frame.equals(read(TOP).frame)
    assert "4 lines of further tables" in read(text).notes[1]
    assert read(text, header_row=9).frame["z"].tolist() == [7, 9]


def test_a_header_repeated_after_a_gap_continues_the_table(read):
    assert read(TOP + "\nx,y\n" + BOTTOM).frame.equals(read(TOP + BOTTOM).frame)


def test_total_is_a_footer_only_when_it_is_not_a_group(read):
    assert len(read("g,x,y\na,1,2\nb,2,3\nTotal,3,5\n").frame) == 2
    assert len(read("g,x,y\na,1,2\nTotal,1,3\na,2,4\nTotal,2,5\n").frame) == 4


def test_a_spoiled_last_row_is_kept(read):
    assert read(TOP + "7,broken\n").frame["x"].tolist() == [1, 2, 4, 5, 6, 7]


def test_labels_may_start_with_a_hash(read):
    assert read("tag,x,y\n#1,1,2\n#2,2,5\nc,4,3\n").frame["tag"].tolist() == ["#1", "#2", "c"]


def test_short_rows_have_missing_cells(read):
    table = read("x,y,z\n1,2,3\n2,4\n4,5,6\n")
    assert table.frame["z"].isna().tolist() == [False, True, False]
    assert table.notes == ("Missing cells: 1 in “z”.",)


def test_quoted_line_breaks_stay_in_their_cell(read):
    table = read('x,y,note\n1,2,"a\n3,4,b"\n2,5,c\n')
    assert table.frame["note"].tolist() == ["a\n3,4,b", "c"]
    assert "1 line break" in table.notes[0]


def test_an_unclosed_quote_is_named(read):
    with pytest.raises(InputError, match="never closed"):
        read(TOP + '7,"8\n' + BOTTOM)


def test_blank_cells_of_aligned_text_do_not_shift(read):
    frame = read(
        "town      rain   sun\nParis      1.5    20\nPau                7\nLe Mans   12.5     3\n"
        "Nice       2.5    11\n"
    ).frame
    assert frame["town"].tolist() == ["Paris", "Pau", "Le Mans", "Nice"]
    np.testing.assert_array_equal(
        frame[["rain", "sun"]].T, [[1.5, np.nan, 12.5, 2.5], [20, 7, 3, 11]]
    )


def test_text_deep_in_a_column_of_numbers(read):
    rows = [f"{i},{i / 4}" for i in range(90_000)]
    rows[80_000] = "80000,broken"
    table = read("x,y\n" + "\n".join(rows))
    expected = np.arange(90_000) / 4
    expected[80_000] = np.nan
    np.testing.assert_array_equal(table.frame["y"], expected)
    assert "1 unreadable cell taken as missing, such as “broken”" in table.notes[0]
