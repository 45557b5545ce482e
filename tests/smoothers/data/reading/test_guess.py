import numpy as np
import pandas as pd
import pytest

from smoothers.data.reading.guess import guess_xy
from smoothers.errors import InputError

RNG = np.random.default_rng(0)
COUNT = np.arange(48)
COLUMNS = {
    **{name: RNG.normal(size=48) for name in ("a", "b", "x", "y", "humidity", "valid")},
    **dict.fromkeys(("Column 1", "row", "day"), COUNT + 1),
    **{name: RNG.permutation(48) for name in ("idnum", "STATION_ID", "userId")},
    "constant": np.ones(48),
    "flag": COUNT % 3,
    "label": ["text"] * 48,
    "sparse": np.where(COUNT < 9, COUNT / 7, np.nan),
    "year": 2000 + COUNT // 12,
    "month": COUNT % 12 + 1,
    "fraction": 2000 + COUNT / 12,
    "date": pd.date_range("2020", periods=48),
}


def guess(names):
    return ",".join(guess_xy(pd.DataFrame({name: COLUMNS[name] for name in names.split(",")})))


@pytest.mark.parametrize(
    ("names", "pair"),
    [
        ("label,a,b", "a,b"),
        ("y,a,x", "x,y"),
        ("Column 1,a,b", "a,b"),
        ("row,idnum,STATION_ID,userId,constant,humidity,valid", "humidity,valid"),
        ("day,a,b", "day,a"),
        ("a,date", "date,a"),
        ("date,flag,sparse,a", "date,a"),
        ("year,month,a", "year,a"),
        ("year,month,fraction,a", "fraction,a"),
        ("row,a", "row,a"),
    ],
)
def test_guess(names, pair):
    assert guess(names) == pair


@pytest.mark.parametrize("names", ["a", "label,a", "label,date"])
def test_a_curve_needs_two_columns(names):
    with pytest.raises(InputError, match="needs a column of numbers"):
        guess(names)


@pytest.mark.parametrize("summary", [np.sum, np.mean])
def test_a_summary_of_the_columns_before_it_is_y(summary):
    parts = pd.DataFrame({name: COLUMNS[name] for name in ("a", "b", "humidity")})
    frame = parts.assign(all=summary(parts.to_numpy(), axis=1).round(2), date=COLUMNS["date"])
    assert guess_xy(frame) == ("date", "all")
    assert guess_xy(frame.assign(all=COLUMNS["valid"])) == ("date", "a")
