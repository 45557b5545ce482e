"""From a file to a typed table."""

from pathlib import Path

import pandas as pd

from smoothers.data.table import ReadOptions, Table

DETECT = ReadOptions()


def read_table(path: str | Path, options: ReadOptions = DETECT) -> Table:
    frame = pd.read_csv(path, sep=options.separator or ",")
    x, y = frame.select_dtypes("number").columns[:2]
    return Table(frame, options, (), x, y, (), ())
