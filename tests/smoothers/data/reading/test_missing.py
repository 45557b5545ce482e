import numpy as np
import pytest

from smoothers.data.reading.missing import find_stand_ins


@pytest.mark.parametrize(
    ("values", "sure", "doubtful"),
    [
        ([315, 400, -99.99], [-99.99], []),
        ([-20, 35, -999, np.nan], [-999], []),
        ([0, 3000, -999], [-999], []),
        ([0, 360, 999], [999], []),
        ([1, 50, -999, -9999, 9999], [-9999, -999, 9999], []),
        ([0.1, 0.9, -9.99], [-9.99], []),
        ([1, 5, 99], [99], []),
        ([1, 5, 1e20], [1e20], []),
        ([-999, -999], [-999], []),
        ([0, 250, -1], [], [-1]),
        ([18, 70, 99, 99], [], [99]),
        ([9.99, 29.99, 99.99], [], [99.99]),
        ([0, 6000, 9999, 9999], [], [9999]),
        ([-1, 0, 1], [], []),
        ([-3, -1, 5], [], []),
        ([0, 97, 99], [], []),
        ([990, 994, 999], [], []),
        ([-950, 800, -999], [], []),
        ([999, 1020, 1030], [], []),
        ([-9, -2, 4], [], []),
        ([-9, 0, 1, 30], [], [-9]),
        ([1, 2, 5000], [], []),
        ([np.nan], [], []),
    ],
)
def test_stand_ins(values, sure, doubtful):
    assert tuple(map(sorted, find_stand_ins(np.array(values, float)))) == (sure, doubtful)


def test_stand_ins_are_left_out_counted_and_restored(read):
    text = "x,y\n1,315\n2,-99.99\n3,317\n4,-99.99\n"
    table = read(text)
    assert table.frame["y"].dropna().tolist() == [315, 317]
    assert "2 cells of −99.99" in table.notes[0]
    restored = read(text, table.offers[0].options)
    assert restored.frame["y"].tolist() == [315, -99.99, 317, -99.99]
    assert read(text, restored.offers[0].options).frame.equals(table.frame)


def test_a_doubtful_value_is_blanked_in_its_own_column_only(read):
    text = "count,celsius\n0,-1\n-1,-4\n12,3\n"
    table = read(text)
    (offer,) = table.offers
    assert (table.frame.count().tolist(), offer.column) == ([3, 3], "count")
    assert read(text, offer.options).frame.count().tolist() == [2, 3]


@pytest.mark.parametrize("marker", [77, 77.0, "77"])
def test_markers_of_the_users_own(read, marker):
    table = read("x,y,g\n1,77.0,a\n2,lost,lost\n3,5,b\n", missing=(marker, "lost"))
    assert table.notes == ("Missing cells: 2 in “y”, 1 in “g”.",)
