from datetime import datetime

import pytest

from smoothers.data.reading import workbook
from smoothers.errors import InputError
from tests.smoothers.data.conftest import rows_xml

ROWS = [["when", "y"], [datetime(2020, 1, 2), 1.234], [datetime(2020, 1, 3, 12), 2.345]]


def test_the_first_sheet_with_data_is_read(read, xlsx):
    cover = [["Notes"], ["Published", datetime(2024, 1, 1)]]
    table = read(xlsx({"Empty": [], "Cover": cover, "Data": ROWS, "More": ROWS}))
    assert (table.options.sheet, table.sheets) == ("Data", ("Empty", "Cover", "Data", "More"))
    assert table.frame.to_numpy().tolist() == ROWS[1:]
    assert table.notes == table.offers == ()


def test_a_sheet_can_be_chosen(read, xlsx):
    book = xlsx({"One": ROWS, "Two": [["p", "q"], [1, 2], [3, 5]]})
    assert list(read(book, sheet="Two").frame) == ["p", "q"]
    with pytest.raises(InputError, match="“One”, “Two”"):
        read(book, sheet="Three")


def test_line_numbers_are_row_numbers(read, xlsx):
    rows = [[], [None, "A title\non two lines"], [], *([None, *row] for row in ROWS)]
    table = read(xlsx({"Data": rows}))
    assert (table.options.header_row, list(table.frame)) == (4, ["when", "y"])


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_true_numbers_do_not_depend_on_the_decimal_mark(read, xlsx, decimal):
    rows = [["x", "y"], [1.234, "1,5"], [2.345, "2,5"]]
    frame = read(xlsx({"Data": rows}), decimal=decimal).frame
    assert frame.to_numpy().tolist() == [[1.234, 1.5], [2.345, 2.5]]


def test_a_workbook_may_not_unpack_past_the_limit(read, xlsx, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(xlsx({"Data": " " * 10**6}))
    repeats = "".join(f'<row><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 200))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(xlsx({"Data": repeats}, shared=f"<si><t>{'a' * 10_000}</t></si>"))


def test_a_far_stray_cell_is_refused_before_memory_is_taken(read, xlsx):
    cells = '<row><c r="A1"><v>1</v></c></row><row><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(InputError, match="1,048,576 rows by 16,384 columns"):
        read(xlsx({"Data": cells}))


def test_damage_is_named(read, xlsx):
    with pytest.raises(InputError, match="damaged"):
        read(xlsx({"Data": ROWS})[:-40])


def test_a_cell_merged_over_rows_belongs_to_each(read, xlsx):
    rows = [["site", "x", "y"], ["A", 1, 2], [None, 2, 5], [None, 4, 3], ["B", 5, 1]]
    book = xlsx({"Data": [[], *([None, *row] for row in rows)]}, merged=["B3:B4"])
    assert read(book).frame["site"].dropna().to_dict() == {0: "A", 1: "A", 3: "B"}


def test_durations_keep_their_days(read, xlsx):
    rows = (f'<row><c r="A{n}" s="2"><v>{n * 0.75}</v></c></row>' for n in (1, 2, 3))
    table = read(xlsx({"Data": "".join(rows)}))
    assert table.frame[table.y].tolist() == [18, 36, 54]


@pytest.mark.parametrize("is_calculated", [True, False])
def test_formulas_that_were_never_calculated_are_pointed_out(read, xlsx, is_calculated):
    rows = (f'<row><c r="A{n}"><f>1+1</f><v>0</v></c></row>' for n in (1, 2, 3))
    table = read(xlsx({"Data": "".join(rows)}, is_calculated=is_calculated))
    assert (workbook.STALE in table.notes) != is_calculated


def test_a_list_of_contents_is_not_the_data(read, xlsx):
    contents = [[1, "Prices"], [2, "Wages"], [3, "Jobs"]]
    assert read(xlsx({"Contents": contents, "Data": ROWS})).options.sheet == "Data"


def test_a_stray_cell_on_another_sheet_does_no_harm(read, xlsx):
    stray = '<row><c r="A1"><v>1</v></c></row><row><c r="XFD1048576"><v>1</v></c></row>'
    assert read(xlsx({"Notes": stray, "Data": ROWS})).options.sheet == "Data"


def test_times_of_day_run_on_past_midnight(read, xlsx):
    rows = (f'<row><c r="A{n}" s="1"><v>{0.5 + n / 8}</v></c></row>' for n in range(1, 8))
    table = read(xlsx({"Data": "".join(rows)}))
    assert table.frame[table.y].tolist() == [15, 18, 21, 24, 27, 30, 33]


def test_an_impossible_date_gets_a_table_or_a_message(read, xlsx):
    rows = rows_xml(ROWS) + '<row><c r="A4" s="1"><v>-1e15</v></c><c r="B4"><v>1</v></c></row>'
    try:
        assert read(xlsx({"Data": rows})).frame["y"].tolist()[:2] == [1.234, 2.345]
    except InputError as error:
        assert "damaged" in str(error)


def test_typed_cells_keep_every_digit_and_text_among_them_is_read_to_match(read, xlsx):
    rows = [["x", "y"], [1, 0.1 + 0.2], [2, 1.234], [3, "4,5"], [4, 1e-300], [5, "<0.5"]]
    assert read(xlsx({"Data": rows})).frame["y"].tolist()[:4] == [0.1 + 0.2, 1.234, 4.5, 1e-300]


def test_a_typed_number_among_text_is_not_read_as_thousands(read, xlsx):
    rows = [["x", "y"], [1, "1,5"], [2, 1.234], [3, "4,5"], [4, "2,25"]]
    assert read(xlsx({"Data": rows})).frame["y"].tolist() == [1.5, 1.234, 4.5, 2.25]


def test_doubtful_text_among_typed_numbers_is_offered_both_ways(read, xlsx):
    book = xlsx({"Data": [["x", "y"], [1, 1.5], [2, "1,234"], [3, 4.5], [4, 2.25]]})
    table = read(book)
    assert table.frame["y"][1] == 1234
    assert read(book, table.offers[0].options).frame["y"].tolist() == [1.5, 1.234, 4.5, 2.25]


@pytest.mark.parametrize("word", ["May", "10:30"])
def test_a_month_or_a_time_among_typed_numbers_is_no_number(read, xlsx, word):
    table = read(xlsx({"Data": [["x", "y"], [1, 1.5], [2, word], [3, 4.5], [4, 2.25]]}))
    assert table.frame["y"].dropna().tolist() == [1.5, 4.5, 2.25]
    assert "1 unreadable cell" in table.notes[0]
