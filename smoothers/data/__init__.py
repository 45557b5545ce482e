"""Where data come from: users' files, the built-in examples, and simulations."""

from smoothers._arrays import as_dates
from smoothers.data.columns import (
    in_standard_form,
    labels,
    number_or_date,
    of_kinds,
    possible_totals,
    yes_no_columns,
)
from smoothers.data.dataset import Dataset, Recipe, Series
from smoothers.data.examples import EXAMPLES, Example
from smoothers.data.reader import read_table
from smoothers.data.simulated import NOISES, SPREADS, TRUTHS, simulate
from smoothers.data.skew import skewed_axes
from smoothers.data.subjects import likely_subject
from smoothers.data.table import MAX_BYTES, MAX_ROWS, TYPES, Offer, ReadOptions, Table

__all__ = [
    "EXAMPLES",
    "MAX_BYTES",
    "MAX_ROWS",
    "NOISES",
    "SPREADS",
    "TRUTHS",
    "TYPES",
    "Dataset",
    "Example",
    "Offer",
    "ReadOptions",
    "Recipe",
    "Series",
    "Table",
    "as_dates",
    "in_standard_form",
    "labels",
    "likely_subject",
    "number_or_date",
    "of_kinds",
    "possible_totals",
    "read_table",
    "simulate",
    "skewed_axes",
    "yes_no_columns",
]
