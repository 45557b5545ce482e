"""From a table to samples: choose columns, filter, take logs, leave out and split by group."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from smoothers._arrays import Bools, Floats, Ints, as_floats, holds_dates
from smoothers._cache import cached_property
from smoothers._yes_no import yes_or_no
from smoothers.data.columns import labels, number_or_date
from smoothers.errors import InputError, rows_in_words
from smoothers.families import FAMILIES, are_whole, recognised
from smoothers.sample import Sample

MOST_GROUPS = 12
Numbers = tuple[float, ...]


@dataclass(frozen=True)
class Recipe:
    """Which rows and columns of a table to fit, and on what scales.

    Boxes and edits are in the units fitted: days for dates, and log₁₀ where a log is taken.

    Parameters
    ----------
    x, y, weight, group : str
        Column names. There is one curve for each value of `group`.
    filter : str, optional
        A column, whose value must pass the next three.
    keep : tuple of str
        The values to keep, as `labels` names them.
    low, high : str, optional
        The least and the greatest to keep, as typed.
    logx, logy : bool
        Take logs to base ten.
    exclude : tuple of tuples
        Boxes of points to leave out, each as (left, right, bottom, top).
    edits : tuple of tuples
        (row,) removes a row and (row, x, y) moves it. (row, x, y, like) adds the next row, in the
        group of row `like`.
    drop : tuple of str
        Values of the filter's column to leave out.
    total : str, optional
        A column of totals, of which y counts the successes. Their share is then fitted.
    yes : str, optional
        Where y is text with two values, the one that counts as 1.
    subject : str, optional
        A column that says whom or what each row was measured on. An added row is its own subject.
    """

    x: str
    y: str
    weight: str | None = None
    group: str | None = None
    filter: str | None = None
    keep: tuple[str, ...] = ()
    low: str | None = None
    high: str | None = None
    logx: bool = False
    logy: bool = False
    exclude: tuple[Numbers, ...] = ()
    edits: tuple[Numbers, ...] = ()
    drop: tuple[str, ...] = ()
    total: str | None = None
    yes: str | None = None
    subject: str | None = None


@dataclass(frozen=True, eq=False)
class Series:
    """One group's rows.

    Attributes
    ----------
    label : str
        The group's name; empty if there are no groups.
    sample : Sample
        Its rows, ready to fit.
    rows : ndarray
        The table's row for each of the sample's sorted rows.
    """

    label: str
    sample: Sample
    rows: Ints


class Dataset:
    """A table, made ready to fit.

    Parameters
    ----------
    frame : DataFrame
        The table.
    recipe : Recipe
        What to take from it.

    Attributes
    ----------
    series : list of Series
        One for each group.
    x, y : ndarray
        Every row of the table, and then any added ones, in the units fitted.
    used : ndarray
        Whether each of those rows is in a sample.
    answers : tuple of str
        Where y is text, the words for 1 and for 0.
    notes : list of str
        How many rows were left out, and why.
    """

    def __init__(self, frame: pd.DataFrame, recipe: Recipe) -> None:
        self.frame, self.recipe = frame, recipe
        self.notes: list[str] = []
        self.added_like: list[int] = []
        self.dated = holds_dates(self._column(recipe.x))
        self.answers: tuple[str, ...] = ()
        self.x, self.y = self._numbers(recipe.x), self._outcome(recipe.y)
        self.used: Bools = np.ones(len(frame), bool)
        if recipe.filter is not None:
            self._leave_out(~self._passes_filter(recipe.filter), "that the filter does not keep")
        self._leave_out(np.isnan(self.x) | np.isnan(self.y), "with no x or no y")
        weights = None if recipe.weight is None else self._numbers(recipe.weight)
        if weights is not None:
            self._leave_out(np.isnan(weights) | (weights == 0), "with a zero or missing weight")
        if recipe.total is not None:
            totals = self._divide_by(recipe.total)
            weights = totals if weights is None else weights * totals
        if recipe.logx and not self.dated:
            self.x = self._log(self.x, "x")
        if recipe.logy:
            self.y = self._log(self.y, "y")
        self._edit()
        boxed = self.in_boxes(recipe.exclude)
        self.excluded = np.flatnonzero(self.used & boxed)
        self._leave_out(boxed, "that you excluded")
        if weights is not None:
            typical = (
                np.mean(weights[self.used[: len(frame)]]) if self.used[: len(frame)].any() else 1
            )
            weights = np.append(weights, np.full(len(self.x) - len(frame), typical))
        if (left := np.count_nonzero(self.used)) < 2:
            raise InputError(
                f"A curve of “{recipe.y}” against “{recipe.x}” needs 2 rows, and has {left}. "
                + " ".join(self.notes)
            )
        self.series, self._weights = self._split(weights), weights

    @cached_property
    def family(self) -> str:
        """What y looks like, over all the groups: "gaussian", "binomial" or "poisson"."""
        if self.recipe.logy:
            return "gaussian"
        if self.answers or self.recipe.total:
            return "binomial"
        y = self.y[self.used]
        return recognised(y, np.ones(len(y)) if self._weights is None else self._weights[self.used])

    @cached_property
    def is_yes_no(self) -> bool:
        """Whether every y is 0 or 1."""
        return self.family == "binomial" and are_whole(self.y[self.used])

    @cached_property
    def possible_families(self) -> list[str]:
        """Those that y could sensibly be fitted as."""
        y = self.y[self.used]
        suits = {"gaussian": True, "binomial": y.max() <= 1, "poisson": are_whole(y)}
        return [name for name in suits if suits[name] and y.min() >= FAMILIES[name].lowest]

    def _column(self, name: str) -> pd.Series:
        if name not in self.frame.columns:
            raise InputError(f"There is no column “{name}”. Choose another.")
        return self.frame[name]

    def _numbers(self, name: str) -> Floats:
        return as_floats(self._column(name), f"“{name}”")

    def _outcome(self, name: str) -> Floats:
        column = self._column(name)
        if column.dtype.kind == "O" and (found := yes_or_no(column, self.recipe.yes)):
            self.answers = found.yes, found.no
            return found.values
        return self._numbers(name)

    def _divide_by(self, name: str) -> Floats:
        """Turn y into shares of this column, and give the totals."""
        totals = self._numbers(name)
        self._leave_out(~(totals > 0), "with a total that is missing, or not above zero")
        if len(wrong := np.flatnonzero(self.used & ((self.y < 0) | (self.y > totals)))):
            row = wrong[0]
            raise InputError(
                f"In row {row + 1:,}, “{self.recipe.y}” is {self.y[row]:g}, which cannot be out of "
                f"a “{name}” of {totals[row]:g}. Choose another total."
            )
        self.y /= np.where(totals > 0, totals, np.nan)
        return totals

    def _leave_out(self, rows: Bools, why: str) -> None:
        if count := np.count_nonzero(rows & self.used):
            self.notes.append(f"Left out {rows_in_words(int(count))} {why}.")
            self.used &= ~rows

    def _passes_filter(self, name: str) -> Bools:
        recipe, passes = self.recipe, np.ones(len(self.frame), bool)
        if recipe.keep or recipe.drop:
            codes, names = labels(self._column(name))
            passes &= (names.isin(recipe.keep or names) & ~names.isin(recipe.drop))[codes]
        dated = holds_dates(self._column(name))
        if recipe.low is not None:
            passes &= self._numbers(name) >= number_or_date(recipe.low, dated)
        if recipe.high is not None:
            passes &= self._numbers(name) <= number_or_date(recipe.high, dated, end=True)
        return passes

    def _log(self, values: Floats, name: str) -> Floats:
        self._leave_out(values <= 0, f"whose {name} is zero or less, and so has no log")
        return np.log10(np.where(values > 0, values, np.nan))

    def _edit(self) -> None:
        for row, *place in self.recipe.edits:
            if row == len(self.x) and len(place) == 3 and 0 <= place[2] < len(self.frame):
                self.added_like.append(int(place[2]))
                self.x, self.y = np.append(self.x, 0), np.append(self.y, 0)
                self.used = np.append(self.used, True)
            if not 0 <= row < len(self.x):
                raise InputError(
                    f"An edit names row {row + 1:g}, which is not there. Undo the edits."
                )
            if place:
                self.x[int(row)], self.y[int(row)] = place[:2]
            else:
                self.used[int(row)] = False

    def in_boxes(self, boxes: Iterable[Numbers]) -> Bools:
        """Whether each row lies in any box.

        Parameters
        ----------
        boxes : iterable of tuples
            Each is (left, right, bottom, top).
        """
        inside = np.zeros(len(self.x), bool)
        for left, right, bottom, top in boxes:
            inside |= (left <= self.x) & (self.x <= right) & (bottom <= self.y) & (self.y <= top)
        return inside

    def _split(self, weights: Floats | None) -> list[Series]:
        subjects = None
        if self.recipe.subject is not None:
            numbered = pd.factorize(self._column(self.recipe.subject))[0]
            numbered = np.append(numbered, np.full(len(self.added_like), -1))
            subjects = np.where(numbered < 0, np.nan, numbered)

        def series(label: str, rows: Ints) -> Series:
            more = (None if column is None else column[rows] for column in (weights, subjects))
            sample = Sample(self.x[rows], self.y[rows], *more)
            return Series(label, sample, rows[sample.order])

        rows = np.flatnonzero(self.used)
        if self.recipe.group is None:
            return [series("", rows)]
        codes, names = labels(self._column(self.recipe.group))
        codes = np.append(codes, codes[self.added_like])[rows]
        present = np.flatnonzero(np.bincount(codes))
        if len(present) > MOST_GROUPS:
            raise InputError(
                f"“{self.recipe.group}” has {len(present):,} different values. Split by a column "
                f"with at most {MOST_GROUPS}, or filter first."
            )
        groups = {names[int(code)]: rows[codes == code] for code in present}
        fit_for_use = {
            label: members for label, members in groups.items() if np.ptp(self.x[members])
        }
        for label in sorted(groups.keys() - fit_for_use.keys()):
            why = f"in group “{label}”, which has only one x"
            self._leave_out(np.isin(np.arange(len(self.x)), groups[label]), why)
        return [series(*group) for group in fit_for_use.items()] or [series("", rows[:0])]
