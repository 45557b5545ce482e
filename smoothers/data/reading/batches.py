"""Working on long columns without stalling other threads."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

import pandas as pd
from pandas.api.types import union_categoricals

from smoothers._pauses import pause

BATCH = 50_000


def as_text(cell: object) -> str:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def batches_of(cells: pd.Series) -> Iterator[pd.Series]:
    """pandas holds the interpreter's lock through a call on text, so each call is kept short."""
    for start in range(0, max(len(cells), 1), BATCH):
        pause()
        yield cells.iloc[start : start + BATCH]


def in_batches(convert: Callable[[pd.Series], pd.Series], cells: pd.Series) -> pd.Series:
    parts = [convert(batch) for batch in batches_of(cells)]
    if parts[0].dtype == "category":
        return pd.Series(union_categoricals(parts, sort_categories=True), cells.index)
    return pd.concat(parts)


def per_distinct(convert: Callable[[str], object], cells: pd.Series, dtype: Any) -> pd.Series:
    """Convert each distinct cell of a batch once. Empty cells stay empty."""

    def convert_batch(batch: pd.Series) -> pd.Series:
        codes, distinct = batch.factorize()
        values: list = [convert(as_text(cell)) for cell in distinct.tolist()]
        # Categories can only be joined if all are text, even where a batch has none.
        converted = pd.Series([*values, None], dtype="str" if dtype == "category" else dtype)
        return converted.astype(dtype).take(codes).set_axis(batch.index)

    return in_batches(convert_batch, cells)


def spread(column: pd.Series, size: int = 500) -> pd.Series:
    """About `size` filled cells from all along a column."""
    picked = column.iloc[:: max(len(column) // size, 1)].dropna()
    return picked if len(picked) else column.dropna().iloc[:size]
