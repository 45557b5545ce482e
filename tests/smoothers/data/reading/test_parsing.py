import pandas as pd
import pytest

from smoothers.data.reading import parsing, records

TIMES = pd.date_range("2020-01-01", periods=400, freq="h")
ROWS = [f"{time};{i}.234,5;{i};a" for i, time in enumerate(TIMES, 1)]


@pytest.mark.parametrize(
    "odd",
    [
        "2021-01-01;NA;;",
        "soon;1.5;many;b",
        '2021-01-01;1;2;"a' + "\n;;;" * 300 + '"',
        "2021-01-01;1;2;a;;5",
        "when;y;n;g",
        "\n" * 700,
    ],
    ids=lambda odd: odd[:20],
)
@pytest.mark.parametrize("place", [201, 400])
def test_the_size_of_blocks_changes_nothing(read, monkeypatch, odd, place):
    text = "\n".join(["when;y;n;g", *ROWS[:place], odd, *ROWS[place:]])
    whole = read(text)
    monkeypatch.setattr(parsing, "CELLS_PER_BLOCK", 300)
    in_blocks = read(text)
    pd.testing.assert_frame_equal(in_blocks.frame, whole.frame)
    assert in_blocks.notes == whole.notes
    assert whole.frame.iloc[200].tolist() == [TIMES[200], 201_234.5, 201, "a"]


def test_empty_cells_past_the_last_column_are_no_loss(read):
    table = read("x,y\n1,2\n2,5,,,\n4,3\n")
    assert (table.frame["y"].tolist(), table.notes) == ([2, 5, 3], ())


@pytest.mark.parametrize(("cell", "value"), [("1,234", 1.234), ("1.001,125", 1001.125)])
def test_numbers_of_early_blocks_stay_right_when_later_blocks_hold_words(
    read, monkeypatch, cell, value
):
    cells = ["lost" if i > 120 and i % 7 == 0 else (cell, "2,5")[i % 2] for i in range(399)]
    cells[-1] = "2,5"
    monkeypatch.setattr(parsing, "CELLS_PER_BLOCK", 300)
    monkeypatch.setattr(records, "SAMPLE_LINES", 100)
    table = read("\n".join(["x;y", *(f"{2 * i};{y}" for i, y in enumerate(cells))]))
    assert set(table.frame["y"].dropna()) == {value, 2.5}
    assert table.frame["y"].isna().tolist() == [y == "lost" for y in cells]
