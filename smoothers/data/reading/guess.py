"""A first guess at which columns are x and y."""

import re

import numpy as np
import pandas as pd

from smoothers.data.reading.batches import spread
from smoothers.data.reading.report import quote
from smoothers.errors import InputError

ID = re.compile(
    r"(?i:(?<![a-z])(id|idnum|code|key|zip|fips)(?![a-z])|_no$)|[a-z](Id|ID)$"
    r"|(?i:^(#|no\.?|nr\.?|index|idx|obs|record|row ?(names?|number)?|unnamed.*)$)"
    r"|(?i:^(subject|patient|participant|case)$)"
    r"|(?i:^(run|rep|replicate|trial|batch|block|plate)([ _.]?(#|no\.?|nr\.?|num|number))?$)"
)
TIME = re.compile(
    r"(?i)(x|t|times?|years?|yr|jahr|days?|doy|weeks?|months?|hours?|age)( ?[(\[].*)?"
)
CALENDAR = re.compile(
    r"(?i)year|yr|yy|yyyy|jahr|month|mo|mm|monat|day|dd|tag|hour|hh|hr|minute|week|doy"
)
UNNAMED = re.compile(r"Column \d+")
_MOST_CANDIDATES = 100
_MOST_LEVELS = 3  # A column with no more values than this sorts rows into groups.


def _samples(frame: pd.DataFrame) -> dict[str, pd.Series]:
    """Of a very wide table, only its first columns of numbers, and any that could be x by name."""
    samples: dict[str, pd.Series] = {}
    for name, dtype in frame.dtypes.items():
        wanted = len(samples) < _MOST_CANDIDATES or dtype.kind == "M" or TIME.fullmatch(str(name))
        if (wanted or name == "y") and dtype.kind in "ifM" and len(sample := spread(frame[name])):
            samples[str(name)] = sample
    return samples


def guess_xy(frame: pd.DataFrame, successors: dict[str, str] | None = None) -> tuple[str, str]:
    """Time goes on x if there is any, and the next well-filled measurement on y."""
    samples = _samples(frame)
    # A column that was made from others takes their place, as long as that leaves a pair.
    names = dict.fromkeys((successors or {}).get(name, name) for name in samples)
    if len(fewer := {name: samples[name] for name in names if name in samples}) > 1:
        samples = fewer
    numbers = [name for name, sample in samples.items() if sample.dtype.kind != "M"]
    if len(samples) < 2 or not numbers:
        raise InputError(
            "A curve needs a column of numbers, in three rows or more. "
            f"None was found among {quote(', '.join(frame.columns))}."
        )
    distinct = {name: len(pd.unique(sample.to_numpy())) for name, sample in samples.items()}
    usable = {name: (not _is_id(name, frame), distinct[name] > 1) for name in samples}
    # Columns that only label rows are set aside, as long as that leaves a pair to plot.
    top = frame.iloc[:1000][list(samples)]
    kept = [name for name in samples if not _labels_rows(name, distinct[name], top)]
    measured = {name for name in kept if usable[name][0]}
    if len(measured) > 1 and measured.intersection(numbers):
        samples = {name: samples[name] for name in kept}
        numbers = [name for name in numbers if name in kept]
    calendar = [name for name in frame.columns if CALENDAR.fullmatch(name)]
    places = {name: place for place, name in enumerate(samples)}

    def as_x(name: str) -> tuple:
        is_part_of_a_date = name in calendar and len(calendar) > 1
        timeliness = _timeliness(name, samples[name], is_part_of_a_date)
        return usable[name], name.lower() == "x", timeliness

    def as_y(name: str) -> tuple:
        is_filled = frame[name].count() > len(frame) / 2
        has_fractions = (samples[name].to_numpy() % 1).any()
        is_varied = has_fractions or distinct[name] > min(12, len(samples[name]) / 4)
        is_after_x = places[name] > places[x]
        is_measure = not CALENDAR.fullmatch(name), not UNNAMED.fullmatch(name)
        return usable[name], name.lower() == "y", is_measure, is_filled, is_varied, is_after_x

    x = max((name for name in samples if [name] != numbers), key=as_x)
    y = max((name for name in numbers if name != x), key=as_y)
    if y.lower() != "y":
        y = _summary(frame[[name for name in numbers[numbers.index(y) :] if name != x]]) or y
    # With nothing else for x, a count of the rows at least keeps the measurement on y.
    return (y, x) if not usable[y][0] and usable[x][0] and x in numbers else (x, y)


def _labels_rows(name: str, distinct: int, frame: pd.DataFrame) -> bool:
    is_a_label = distinct <= _MOST_LEVELS or _numbers_subjects(name, frame)
    return is_a_label and name.lower() not in ("x", "y")


def _numbers_subjects(name: str, frame: pd.DataFrame) -> bool:
    """It counts 1, 2, 3… in runs of rows, and another column starts afresh in every run."""
    if frame[name].dtype.kind != "i" or TIME.fullmatch(name) or CALENDAR.fullmatch(name):
        return False
    steps = np.diff(frame[name], prepend=0)
    starts = np.flatnonzero(steps)
    if len(starts) < 2 or (steps[starts] != 1).any() or len(starts) > len(steps) / 4:
        return False
    others = frame.drop(columns=name)
    repeats = (others.iloc[starts].nunique() == 1) & (others.nunique() > _MOST_LEVELS)
    return any(not ID.search(str(other)) for other in others.columns[repeats])


def _summary(frame: pd.DataFrame) -> str | None:
    """The first column that is the sum or the mean of three or more before it."""
    values = frame.iloc[:: len(frame) // 200 + 1].to_numpy(float)
    for place in range(3, min(values.shape[1], 60)):
        rows = values[np.abs(values[:, : place + 1]).max(axis=1) < 1e100]
        total, own = rows[:, :place].sum(axis=1), rows[:, place]
        # Columns that all but repeat each other, as a day's prices do, sum up nothing.
        if len(rows) >= 5 and any(
            np.abs(own - summary).max() < 0.1 * min(own.std(), np.abs(own - rows[:, 0]).max())
            for summary in (total, total / place)
        ):
            return str(frame.columns[place])
    return None


def _is_id(name: str, frame: pd.DataFrame) -> bool:
    values = frame[name].iloc[:1000]
    if ID.search(name):
        return values.dtype.kind != "M"
    if values.dtype.kind != "i" or TIME.fullmatch(name) or name == "y":
        return False
    counts_rows = values.iloc[0] in (0, 1) and bool((np.diff(values) == 1).all())
    return counts_rows or (bool(UNNAMED.fullmatch(name)) and _codes_next_column(name, frame))


def _codes_next_column(name: str, frame: pd.DataFrame) -> bool:
    """As 01 does "North": each value repeats, and always beside a text of its own."""
    pair = frame.loc[:1000, name:].iloc[:, :2]
    is_one_to_one = pair.nunique().min() == len(pair.drop_duplicates()) <= len(pair) / 2
    return is_one_to_one and pair.dtypes.iloc[-1].kind == "O"


def _timeliness(name: str, sample: pd.Series, is_part_of_a_date: bool) -> tuple[int, int]:
    """Dates, then years, the finer the better; then columns named as a time."""
    if sample.dtype.kind == "M":
        return 3, int((sample != sample.dt.normalize()).any())
    is_sorted = sample.is_monotonic_increasing or sample.is_monotonic_decreasing
    if sample.between(1600, 2200).all() and (is_sorted or CALENDAR.fullmatch(name)):
        return 2, int(sample.dtype.kind == "f")
    fewest = min(31, len(sample) / 2) if is_part_of_a_date else _MOST_LEVELS
    return int(bool(TIME.fullmatch(name)) and sample.nunique() > fewest), 0
