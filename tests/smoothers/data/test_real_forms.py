"""Forms that published files take, each of which was once read wrongly without a word."""

import cProfile

import numpy as np
import pandas as pd
import pytest

from smoothers.data import read_table
from smoothers.errors import InputError

HEAT = np.round(15 + 5 * np.sin(np.arange(36) / 2), 1)


def lines(*parts):
    return "\n".join(line for part in parts for line in ([part] if isinstance(part, str) else part))


@pytest.mark.parametrize("name", ["epoch", "Datenvolumen", "time"])
def test_a_name_that_only_hints_keeps_its_numbers_and_offers_dates(read, name):
    text = lines(f"{name},loss", (f"{10_000 * i},{1 / i}" for i in range(1, 8)))
    table = read(text)
    assert table.frame[name].tolist() == list(range(10_000, 80_000, 10_000))
    assert read(text, table.offers[0].options).frame[name][0] == pd.Timestamp("1927-05-18")


def test_any_column_can_be_given_a_type(read):
    text = lines(
        "date,zip,year,mixed", (f"{43831 + i},0853{i},{2000 + i},{'a5b'[i]}" for i in range(3))
    )
    types = {"date": "number", "zip": "text", "year": "date", "mixed": "number"}
    row = read(text, types=list(types.items())).frame.iloc[1]
    assert row.tolist() == [43832, "08531", pd.Timestamp("2001-01-01"), 5]
    with pytest.raises(InputError, match="No cell of “mixed” can be read as a date"):
        read(text, types=[("mixed", "date")])


@pytest.mark.parametrize(("code", "times"), [(-200, 1), (-47, 3), (555, 2)])
def test_any_far_code_is_offered_as_missing(read, code, times):
    table = read(lines("t,T", (f"{t},{y}" for t, y in enumerate([*HEAT, *[code] * times]))))
    assert [offer.options.missing_in for offer in table.offers] == [(("T", code),)]


def test_a_second_table_under_its_own_title_is_left_out_but_a_second_page_is_not(read):
    months = [f"{2001 + i // 12}{i % 12 + 1:02},{y}" for i, y in enumerate(HEAT)]
    top = lines("Monthly", "", ",Gain", months)
    table = read(lines(top, "", "Yearly", ",Gain", "2001,11.5", "2002,-8.1", "2003,4"))
    assert (len(table.frame), table.frame.iloc[1, 0]) == (36, pd.Timestamp("2001-02-01"))
    for title in ("Monthly", "Page 2"):
        assert (
            len(read(lines(top, "", title, ",Gain", "200401,1", "200402,2")).frame.dropna()) == 38
        )


def test_a_longer_block_of_results_does_not_take_over_the_table(read):
    readings = (f"0:{i:02}:00\t\t{y}\t{y / 2}" for i, y in enumerate(HEAT[:12]))
    results = (f"{'AB'[i % 2]}\t{i}.5\t3\t4" for i in range(30))
    table = read(lines("Time\tTemp\tA1\tA2", readings, "", "Results", "\t1\t2\t3", results))
    assert (len(table.frame), table.y) == (12, "A1")


@pytest.mark.parametrize("flag", ["#", "*", "   Provisional"])
@pytest.mark.parametrize("top", ["", "Sometown\nValues from the automatic sensor are estimates.\n"])
def test_a_weather_station_file(read, top, flag):
    rows = (
        f"   {2001 + i // 12}  {i % 12 + 1:2}   {y:4}   {100 + i}.5{flag if i > 30 else ''}"
        for i, y in enumerate(HEAT)
    )
    table = read(top + lines("   yyyy  mm   tmax     sun", "              degC   hours", rows))
    assert (table.x, table.y) == ("Date", "tmax")
    assert table.frame["sun"].tolist() == [100.5 + i for i in range(36)]


@pytest.mark.parametrize(
    "facts",
    [
        ["Title,Output", "Unit,m", "Released,04-02-2021", "Next release,6 May 2021", "Notes,"],
        ["#Exposure=,2", "#Acquired=,03.04.2021 10:15:00"],
    ],
)
def test_lines_about_the_file_are_not_its_header(read, facts):
    table = read(lines(facts, (f"{i},{y}" for i, y in enumerate(HEAT))))
    assert (list(table.frame), len(table.frame)) == (["Column 1", "Column 2"], 36)


def test_dotted_times_and_stray_commas(read):
    rows = (
        f"13/05/2011;{i:02}.00.00;{y:.0f},5;4{i},5;;{',' * (i % 2)}"
        for i, y in enumerate(HEAT[:24])
    )
    table = read(lines("Date;Time;T;RH,,", rows, ";;;;;,,", ";;;;;,,"))
    assert (list(table.frame)[3], len(table.frame), table.y) == ("RH", 24, "T")
    assert table.frame[table.x][23] == pd.Timestamp("2011-05-13 23:00")


def test_unnamed_years_and_months_are_joined_and_codes_are_not_measurements(read):
    months = pd.date_range("2001", periods=36, freq="MS")
    table = read(lines(";;Index", (f"{m:%Y;%B};{y}" for m, y in zip(months, HEAT, strict=True))))
    assert (table.frame[table.x].tolist(), table.y) == (list(months), "Index")
    regions = (f"{2010 + i // 6};0{i % 6};Region;{y}" for i, y in enumerate(HEAT))
    assert read(lines(";;;Total", regions)).y == "Total"


def test_thousands_and_millions_are_told_from_kelvins(read):
    frame = read("t,volume,heat\n1,51.5K,290K\n2,1.2M,291K\n3,900,292K").frame
    assert frame.iloc[:, 1:].to_numpy().T.tolist() == [[51_500, 1_200_000, 900], [290, 291, 292]]


def test_a_date_against_a_date_is_the_days_between(read):
    table = read("sent,done\n2022-01-01,2022-01-08\n2022-01-04,2022-01-10\n2022-01-07,2022-01-12")
    assert (table.x, table.frame[table.y].tolist()) == ("sent", [7, 6, 5])


def test_only_times_that_were_converted_are_in_utc(read):
    assert read("depth,Temp 12 UTC\n1,\n,2\n3,4\n4,5").in_utc == ()


@pytest.mark.parametrize(
    ("written", "step"),
    [
        (lambda i: f"2024-05-01 12:00:00.{20 * i:06}", 2e-5),
        (lambda i: f"2024-05-01T12:00:00.{i:04}", 1e-4),
        (lambda i: 2**62 + 3 * i, 3),
    ],
)
def test_fine_steps_on_a_large_offset_are_kept_apart(read, written, step):
    table = read(lines("t,v", (f"{written(i)},{y}" for i, y in enumerate(HEAT)), ""))
    assert table.frame[table.x].to_numpy() == pytest.approx(step * np.arange(36))
    assert table.y == "v"


def test_an_empty_column_and_a_vast_header_are_named(read):
    assert "“y” is empty" in " ".join(read("x,y\n1,\n2,\n3,\n4,\n").notes)
    row = ",".join(["12345"] * 100_000)
    with pytest.raises(InputError, match="at most 2,000 columns"):
        read(lines(row, row, row))


def test_the_work_grows_with_the_columns_and_not_with_their_square(read):
    def calls(width):
        rows = (",".join(f"{i * j % 17}.5" for j in range(width)) for i in range(30))
        with cProfile.Profile() as profile:
            read(lines(",".join(f"c{j}" for j in range(width)), rows, ""))
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(400) < 4.4 * calls(100)


def test_cells_can_be_had_as_they_were_written(tmp_path):
    rows = [["1", "2,5", "08537", "<0.5", "1234567890123456781", "-999", "NA"]] * 3
    rows = [[str(i), *row[1:4], f"{row[4][:-1]}{i}", *row[5:]] for i, row in enumerate(rows)]
    (path := tmp_path / "file").write_text(
        lines("x;y;zip;lead;id;code;note", map(";".join, rows), "", "")
    )
    assert read_table(path, as_written=True).frame.to_numpy().tolist() == rows
    assert read_table(path).frame["id"].nunique() == 3


def test_the_code_of_a_region_is_not_x_even_beside_few_years(read):
    rows = (f"{2019 - i // 6};0{i % 6};Site {'ABCDEF'[i % 6]};{y}" for i, y in enumerate(HEAT[:18]))
    table = read(lines(";;;Total", rows))
    assert (table.x, table.y) == ("Column 1", "Total")


@pytest.mark.parametrize(
    ("words", "pair"), [(("Yes", "no"), ("age", "ill")), (("north", "south"), ("Row", "age"))]
)
def test_beside_a_lone_column_of_numbers_yes_and_no_are_y(read, words, pair):
    table = read("ill,age\n" + "".join(f"{words[i % 2]},{20 + i * 7 % 31}\n" for i in range(30)))
    assert (table.x, table.y) == pair


def test_long_integers_keep_their_digits_beside_decimal_commas(read):
    table = read("x;y;serial\n" + "".join(f"{i};{i},5;{10**18 + i}\n" for i in range(30)))
    assert list(table.frame["serial"] - 10**18) == list(range(30))
