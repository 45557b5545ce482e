"""Numbers that mean "missing": those the user names, and stand-ins such as −999."""

import re
from typing import Any

import numpy as np
import pandas as pd

from smoothers.data.reading.numbers import parse
from smoothers.data.reading.report import Report, count, figure, quote

STAND_IN = re.compile(r"-9(\.9+)?|-?99+(\.9+)?|-(888+|777+)|-3276[78]|-?(1|9\.9\d*)e\+[23]\d")
SMALL_STAND_INS = (-1, -0.99)
COLUMNS_NAMED = 25


def blank_missing(frame: pd.DataFrame, report: Report) -> pd.DataFrame:
    parsed = [parse(m, ".") if isinstance(m, str) else m for m in report.asked.missing]
    marked = [number for number in parsed if number is not None]
    # As arrays, since the cost of a Series adds up over thousands of columns.
    columns: dict[str, Any] = {str(name): values.array for name, values in frame.items()}
    numeric = [name for name, values in columns.items() if values.dtype.kind in "if"]
    for name in numeric:
        own = [number for column, number in report.asked.missing_in if column == name]
        columns[name] = _without(columns[name].to_numpy(), [np.inf, -np.inf, *own, *marked])
    _count_gaps(columns, report)
    for name in numeric:
        columns[name] = _whole_if_possible(_blank_stand_ins(name, columns[name], report))
    return pd.DataFrame(columns, copy=False)


def find_stand_ins(values: np.ndarray) -> tuple[list[float], list[float]]:
    """The sure stand-ins and the doubtful ones. Only a column's extremes can be either."""
    sure: list[float] = []
    doubtful: list[float] = []
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    suspects = [float(end) for end in dict.fromkeys((low, high)) if _looks_like_stand_in(end)]
    if not suspects:
        return sure, [float(end) for end in (low, high) if _stands_apart(end, values)]
    rest = values[~np.isin(values, suspects) & ~np.isnan(values)]
    inner, inner_doubtful = find_stand_ins(rest)  # as with −999 behind −9999
    rest = rest[~np.isin(rest, inner)]
    for suspect in suspects:
        verdict = _judge(suspect, rest, repeats=int((values == suspect).sum()) > 1)
        if verdict:
            (sure if verdict == "sure" else doubtful).append(suspect)
    return (sure + inner, doubtful + inner_doubtful) if sure else ([], doubtful)


def _looks_like_stand_in(value: float) -> bool:
    return value in SMALL_STAND_INS or bool(STAND_IN.fullmatch(f"{value:.15g}"))


def _stands_apart(value: float, values: np.ndarray) -> bool:
    """A whole number far from varied values may be a code, if it repeats or is like −200."""
    if not (np.isfinite(value) and value.is_integer()):
        return False
    is_value = values == value
    rest = values[~is_value & np.isfinite(values)]
    if len(np.unique(rest[:1000])) < 8 or not (
        is_value.sum() > 1 or (value < 0 and value % 100 == 0)
    ):
        return False
    return max(rest.min() - value, value - rest.max()) > 3 * np.ptp(rest)


def _judge(value: float, rest: np.ndarray, repeats: bool) -> str | None:
    if not rest.size:
        return "sure" if value <= -99 else None
    low, high = float(rest.min()), float(rest.max())
    gap, span = (low - value if value < 0 else value - high), high - low
    is_only_negative = value < 0 <= low
    if value in SMALL_STAND_INS:
        is_a_code = np.isin(rest, (0, 1)).all()  # as in −1, 0, 1
        return "doubtful" if is_only_negative and not is_a_code else None
    # −9 and 99 are often real, so they must be much further out than −99 or 999.
    needed = 5 if -99 < value < 999 else 1
    if gap <= abs(value) / 5:
        return None
    if gap > needed * span and gap > abs(value) / 2:
        return "sure"
    if is_only_negative and value <= -99 and (repeats or value <= -999):
        return "sure"
    return "doubtful" if is_only_negative or gap > span / (4 if repeats else 0.5) else None


def _blank_stand_ins(name: str, values: np.ndarray, report: Report) -> np.ndarray:
    sure, doubtful = find_stand_ins(values.astype(float, copy=False))
    keep, pairs = report.asked.keep_stand_ins, report.asked.missing_in

    def cells(numbers: list[float]) -> str:
        spelled = " or ".join(map(figure, numbers))
        return f"{quote(name)}: {count(int(np.isin(values, numbers).sum()), 'cell')} of {spelled}"

    if sure:
        outcome = "kept" if keep else "left out as missing"
        report.notes.append(message := f"{cells(sure)}, far outside the rest, {outcome}.")
        label = "Leave stand-ins out" if keep else "Restore stand-ins"
        report.offer(message, label, name, keep_stand_ins=not keep)
    for value in doubtful:
        message = f"{cells([value])} may stand for missing values."
        label = f"Treat {figure(value)} as missing"
        report.offer(message, label, name, missing_in=(*pairs[-99:], (name, value)))
    for pair in pairs:
        if pair[0] == name:
            message = f"{quote(name)}: {figure(pair[1])} is treated as missing."
            report.offer(message, "Undo", name, missing_in=[one for one in pairs if one != pair])
    return _without(values, sure) if sure and not keep else values


def _without(values: np.ndarray, numbers: list[float]) -> np.ndarray:
    found = np.isin(values, np.array(numbers, dtype=float))
    return np.where(found, np.nan, values) if found.any() else values


def _whole_if_possible(values: np.ndarray) -> np.ndarray:
    """Whole numbers are integers, whether or not an empty row or a footer came between them."""
    for part in (values[:100], values):
        if not ((np.abs(part) < 2**53) & (part == part.round())).all():
            return values
    return values.astype("int64", copy=False)


def _count_gaps(columns: dict[str, Any], report: Report) -> None:
    gaps = [(name, int(pd.isna(values).sum())) for name, values in columns.items()]
    counts = [(name, number) for name, number in gaps if number]
    parts = [f"{number:,} in {quote(name)}" for name, number in counts[:COLUMNS_NAMED]]
    if others := counts[COLUMNS_NAMED:]:
        parts.append(f"{sum(n for _, n in others):,} in {count(len(others), 'other column')}")
    if parts:
        report.notes.append(f"Missing cells: {', '.join(parts)}.")
