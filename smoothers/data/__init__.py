"""Where data comes from: users' files and the built-in examples."""

from smoothers.data.examples import EXAMPLES, Example
from smoothers.data.reader import read_table
from smoothers.data.table import MAX_BYTES, MAX_ROWS, Offer, ReadOptions, Table

__all__ = [
    "EXAMPLES",
    "MAX_BYTES",
    "MAX_ROWS",
    "Example",
    "Offer",
    "ReadOptions",
    "Table",
    "read_table",
]
