"""Files whose columns already have names and types: R's, Stata's, SPSS's, Parquet and JSON."""

import io
import re
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from smoothers.data.reading.header import unique_names
from smoothers.data.reading.parsing import Reader
from smoothers.data.reading.report import Report
from smoothers.data.table import MAX_CELLS, MAX_ROWS, check_shape
from smoothers.errors import InputError

Frames = dict[str, pd.DataFrame]


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        needs = f"pip install {name.split('.')[0]}, or Smoothscope's “formats” extra"
        raise InputError(f"This kind of file needs one more library: {needs}.") from None


def _time_series(values: Any, attributes: Any) -> pd.DataFrame:
    start, _, frequency = attributes["tsp"]
    frame = values.to_pandas() if hasattr(values, "to_pandas") else pd.DataFrame({"Value": values})
    return frame.assign(Time=start + np.arange(len(frame)) / frequency)


def _r(raw: bytes) -> Frames:
    rdata = _library("rdata")
    classes = rdata.conversion.DEFAULT_CLASS_MAP | {
        "Date": lambda days, _: pd.to_datetime(days, unit="D"),
        "POSIXct": lambda seconds, _: pd.to_datetime(seconds, unit="s", utc=True),
        "ts": _time_series,
    }
    is_workspace = raw.startswith(b"RD")
    with warnings.catch_warnings(action="ignore"):  # About classes such as a tibble's.
        found = (rdata.read_rda if is_workspace else rdata.read_rds)(
            io.BytesIO(raw), constructor_dict=classes
        )
    named = found if is_workspace else {"": found}
    tables = {str(name): one for name, one in named.items() if getattr(one, "ndim", 0) == 2}
    frames = {
        name: pd.DataFrame(getattr(one, "to_pandas", one.copy)()) for name, one in tables.items()
    }
    return {
        name: one.mask(one.isna()) for name, one in frames.items()
    }  # R's NA is a NaN that traps.


def _spss(raw: bytes) -> Frames:
    read = _library("pyreadstat").read_sav
    width = read(io.BytesIO(raw), metadataonly=True)[1].number_columns
    most = min(MAX_ROWS, MAX_CELLS // width) + 1
    options = {"apply_value_formats": True, "dates_as_pandas_datetime": True, "row_limit": most}
    return {"": read(io.BytesIO(raw), **options)[0]}


def _parquet(raw: bytes) -> Frames:
    parts = (about := _library("pyarrow.parquet").read_metadata(io.BytesIO(raw))).num_row_groups
    size = sum(about.row_group(part).total_byte_size for part in range(parts))
    check_shape(about.num_rows, about.num_columns, size)
    # As categories, a long text that is stored once is not copied into every row.
    frame = pd.read_parquet(io.BytesIO(raw), read_dictionary=about.schema.names)
    return {"": frame.reset_index(drop=not any(frame.index.names))}


def _json(raw: bytes) -> Frames:
    one_to_a_line = bool(re.match(rb"[^\[\n]*\{.*\}\s*\n\s*\{", raw))
    exactly: Any = {"dtype": False, "precise_float": True}
    return {"": pd.read_json(io.StringIO(raw.decode("utf-8-sig")), lines=one_to_a_line, **exactly)}


FORMATS: dict[bytes, tuple[str, Callable[[bytes], Frames]]] = {
    rb"RD[XA][23]\n|X\n\x00{3}[\x02\x03]": ("R file", _r),
    rb"<stata_dta>|[f-s][\x01\x02]\x01": (
        "Stata file",
        lambda raw: {"": pd.read_stata(io.BytesIO(raw))},
    ),
    rb"\$FL[23]": ("SPSS file", _spss),
    rb"PAR1\x15": ("Parquet file", _parquet),
    rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")': ("JSON file", _json),
}


def frame_sheets(frames: Frames) -> dict[str, Reader]:
    return {name: partial(_cells, frame) for name, frame in frames.items()}


def _cells(frame: pd.DataFrame, report: Report) -> pd.DataFrame:
    check_shape(*frame.shape)
    report.settle(separator=None, encoding=None, header_row=1)
    names = unique_names(list(map(str, frame.columns)))
    return frame.set_axis(names, axis=1).reset_index(drop=True)
