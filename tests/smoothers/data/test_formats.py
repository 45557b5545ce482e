"""The files that courses hand out, each written by a program other than the one that reads it."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
import xlwt

from smoothers.data.reading import formats
from smoothers.errors import InputError

FILES = Path(__file__).with_name("files")
FRAME = pd.DataFrame(
    {
        "day": pd.date_range("2020-01-01", periods=6).astype("datetime64[us]"),
        "dose": [1.234, 2.5, None, 4.125, 3.0, 6.5],
        "arm": ["control", "treated"] * 3,
    }
)
CSV = FRAME.to_csv(index=False).encode()


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def written_by(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def spss(tmp_path):
    coded, labels = FRAME.assign(arm=[1, 2] * 3), {"arm": {1: "control", 2: "treated"}}
    pyreadstat.write_sav(coded, tmp_path / "file", variable_value_labels=labels)
    return (tmp_path / "file").read_bytes()


def stata(version):
    labelled = FRAME.astype({"arm": "category"})
    return written_by(lambda to: labelled.to_stata(to, write_index=False, version=version))


WRITERS = {
    "gz": lambda _: gzip.compress(CSV),
    "bz2": lambda _: bz2.compress(CSV),
    "xz": lambda _: lzma.compress(CSV),
    "zip": lambda _: zipped(
        **{"a/data.csv": CSV, "__MACOSX/._data.csv": "", "README.txt": "Hello"}
    ),
    "json": lambda _: FRAME.to_json(orient="records", date_format="iso", indent=1).encode(),
    "jsonl": lambda _: FRAME.to_json(orient="records", date_format="iso", lines=True).encode(),
    "parquet": lambda _: FRAME.to_parquet(),
    "parquet with an index": lambda _: FRAME.set_index("day").to_parquet(),
    "old dta": lambda _: stata(114),
    "dta": lambda _: stata(118),
    "zipped dta": lambda _: zipped(data=stata(118)),
    "sav": spss,
    "rds": lambda _: (FILES / "trial.rds").read_bytes(),
    "rda": lambda _: (FILES / "trial.rda").read_bytes(),
    "ods": lambda _: written_by(lambda to: FRAME.to_excel(to, engine="odf", index=False)),
    "xlsx": lambda _: written_by(lambda to: FRAME.to_excel(to, engine="openpyxl", index=False)),
    "xls": lambda _: xls(),
}


def xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Trial")
    day = xlwt.easyxf(num_format_str="YYYY-MM-DD")
    for row, cells in enumerate([list(FRAME), *FRAME.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            if pd.notna(cell):
                sheet.write(row, column, cell, *([] if column else [day]))
    return written_by(book.save)


@pytest.mark.parametrize("kind", WRITERS)
def test_each_gives_the_same_table(read, kind, tmp_path):
    table = read(WRITERS[kind](tmp_path))
    pd.testing.assert_frame_equal(table.frame.astype({"arm": str}), FRAME)
    assert (table.x, table.y, table.notes) == ("day", "dose", ("Missing cells: 1 in “dose”.",))


@pytest.mark.parametrize("kind", WRITERS)
def test_each_names_its_damage(read, kind, tmp_path):
    whole = WRITERS[kind](tmp_path)
    with pytest.raises(InputError, match="is damaged"):
        read(whole[: len(whole) * 3 // 5])


def test_the_tables_of_an_r_workspace_are_its_sheets(read):
    table = read((FILES / "trial.rda").read_bytes(), sheet="monthly")
    assert table.sheets == ("trial", "monthly", "grid")
    assert table.frame[["Time", "Value"]].iloc[6].tolist() == [2001.5, 49]


def test_a_label_on_one_code_leaves_the_other_numbers(read, tmp_path):
    frame = pd.DataFrame({"age": [31.0, 45, 99, 52, 28], "pay": [3.0, 5, 4, 6, 2]})
    pyreadstat.write_sav(frame, tmp_path / "file", variable_value_labels={"age": {99: "Refused"}})
    table = read((tmp_path / "file").read_bytes())
    assert table.frame["age"].dropna().tolist() == [31, 45, 52, 28]
    assert "such as “Refused”" in table.notes[0]


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, lambda raw: zipped(data=raw)])
def test_the_limit_applies_to_what_is_unpacked(read, pack, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read(pack(b"1,2\n" * 10**6))


def test_a_parquet_file_is_measured_before_it_is_read(read):
    with pytest.raises(InputError, match="more than 5,000,000 rows"):
        read(pd.DataFrame({"x": 0}, index=range(6_000_000)).to_parquet())


def test_an_archive_of_several_tables_names_them(read):
    with pytest.raises(InputError, match="2 files, such as “one, two”"):
        read(zipped(one=CSV, two=CSV))


def test_a_missing_library_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdata", None)
    with pytest.raises(InputError, match=r"pip install rdata, or .* “formats” extra"):
        read((FILES / "trial.rds").read_bytes())
