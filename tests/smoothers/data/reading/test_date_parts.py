import pandas as pd
import pytest


def test_dates_and_times_in_two_columns_are_joined(read):
    table = read("Date;Time;y\n16/12/2006;17:24:00;4.2\n16/12/2006;17:25:01;5.3\n")
    assert table.frame[table.x][1] == pd.Timestamp("2006-12-16 17:25:01")
    assert table.y == "y"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Year,Month,y\n2020,Nov,1\n2020,Dec,4\n", "2020-11-01"),
        ("YEAR,MO,DY,y\n2020,2,28,1\n2020,2,30,4\n2020,3,1,2\n", "2020-02-28"),
        (
            "#YY MM DD hh mm y\n#yr mo dy hr mn m/s\n2020 01 02 03 40 1\n2020 01 02 04 40 4\n",
            "2020-01-02 03:40",
        ),
    ],
)
def test_calendar_columns_are_joined(read, text, first):
    table = read(text)
    assert (table.frame[table.x][0], table.y) == (pd.Timestamp(first), "y")
    assert any(note.startswith("Added the column “Date”") for note in table.notes)


def test_nothing_is_added_beside_years_with_a_fraction(read):
    table = read("year,month,when,y\n2020,1,2020.04,1\n2020,2,2020.12,4\n")
    assert (table.x, table.notes) == ("when", ())
