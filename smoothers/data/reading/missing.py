"""Numbers that mean "missing": those the user names, and stand-ins such as −999."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from smoothers.data.reading.numbers import parse
from smoothers.data.reading.words import count, figure, quote
from smoothers.data.table import Offer, ReadOptions, Remarks

STAND_IN = re.compile(r"-9(\.9+)?|-?99+(\.9+)?|-(888+|777+)|-3276[78]|-?(1|9\.9\d*)e\+[23]\d")
SMALL_STAND_INS = (-1, -0.99)
COLUMNS_NAMED = 25


def blank_missing(frame: pd.DataFrame, options: ReadOptions) -> tuple[pd.DataFrame, Remarks]:
    parsed = [parse(m, ".") if isinstance(m, str) else m for m in options.missing]
    marked = [number for number in parsed if number is not None]
    columns = {str(name): values for name, values in frame.items()}
    remarks: Remarks = []
    gaps = {}
    for name, values in columns.items():
        is_numbers = values.dtype.kind in "if"
        if is_numbers:
            own = [number for column, number in options.missing_in if column == name]
            values = _without(values, [np.inf, -np.inf, *own, *marked])
        gaps[name] = int(pd.isna(values.array).sum())
        if is_numbers:
            values, said = _blank_stand_ins(name, values, options)
            columns[name] = _whole_if_possible(values)
            remarks += said
    return pd.DataFrame(columns, copy=False), _count_gaps(gaps) + remarks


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


def _blank_stand_ins(
    name: str, values: pd.Series, options: ReadOptions
) -> tuple[pd.Series, Remarks]:
    sure, doubtful = find_stand_ins(values.to_numpy(float))

    def cells(numbers: list[float]) -> str:
        spelled = " or ".join(map(figure, numbers))
        return f"{quote(name)}: {count(int(values.isin(numbers).sum()), 'cell')} of {spelled}"

    remarks: Remarks = [
        Offer(
            f"{cells([value])} may stand for missing values.",
            f"Treat {figure(value)} as missing",
            replace(options, missing_in=(*options.missing_in[-99:], (name, value))),
            name,
        )
        for value in doubtful
    ]
    for pair in options.missing_in:
        if pair[0] == name:
            message = f"{quote(name)}: {figure(pair[1])} is treated as missing."
            others = tuple(other for other in options.missing_in if other != pair)
            remarks.append(Offer(message, "Undo", replace(options, missing_in=others), name))
    if not sure:
        return values, remarks
    keep = options.keep_stand_ins
    message = f"{cells(sure)}, far outside the rest, {'kept' if keep else 'left out as missing'}."
    label = "Leave stand-ins out" if keep else "Restore stand-ins"
    offer = Offer(message, label, replace(options, keep_stand_ins=not keep), name)
    return (values if keep else _without(values, sure)), [message, offer, *remarks]


def _without(values: pd.Series, numbers: list[float]) -> pd.Series:
    found = np.isin(values.to_numpy(), np.array(numbers, dtype=float))
    return values.mask(found) if found.any() else values


def _whole_if_possible(values: pd.Series) -> pd.Series:
    """Whole numbers are integers, whether or not an empty row or a footer came between them."""
    for part in (values.to_numpy()[:100], values.to_numpy()):
        if not ((np.abs(part) < 2**53) & (part == part.round())).all():
            return values
    return values.astype("int64")


def _count_gaps(gaps: dict[str, int]) -> Remarks:
    counts = [(name, number) for name, number in gaps.items() if number]
    named, others = counts[:COLUMNS_NAMED], counts[COLUMNS_NAMED:]
    parts = [f"{number:,} in {quote(name)}" for name, number in named]
    if others:
        parts.append(f"{sum(n for _, n in others):,} in {count(len(others), 'other column')}")
    return [f"Missing cells: {', '.join(parts)}."] if parts else []
