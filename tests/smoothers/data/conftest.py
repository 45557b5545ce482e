import io
import zipfile
from datetime import datetime
from xml.sax.saxutils import escape

import pytest

from smoothers.data import ReadOptions, read_table

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as an upload: from a file with no telling name."""
    path = tmp_path_factory.mktemp("uploads") / "upload"

    def read(content, options=None, **fields):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, options or ReadOptions(**fields))

    return read


@pytest.fixture(scope="session")
def xlsx():
    return write_xlsx


def write_xlsx(sheets, shared="", merged=(), is_calculated=True):
    """A workbook from {name: rows}, or {name: the XML of its rows}."""
    numbered = list(enumerate(sheets, 1))
    parts = {
        "_rels/.rels": links([("officeDocument", "xl/workbook.xml")]),
        "xl/_rels/workbook.xml.rels": links(
            [("worksheet", f"worksheets/sheet{n}.xml") for n, _ in numbered]
        ),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>'
        + "".join(f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in numbered)
        + f'</sheets><calcPr fullCalcOnLoad="{int(not is_calculated)}"/></workbook>',
        "xl/styles.xml": f'<styleSheet xmlns="{MAIN}"><cellXfs><xf numFmtId="0"/>'
        '<xf numFmtId="22"/><xf numFmtId="46"/></cellXfs></styleSheet>',
        "xl/sharedStrings.xml": f'<sst xmlns="{MAIN}">{shared}</sst>',
    }
    for n, name in numbered:
        rows = sheets[name] if isinstance(sheets[name], str) else rows_xml(sheets[name])
        parts[f"xl/worksheets/sheet{n}.xml"] = (
            f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData><mergeCells>'
            + "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
            + "</mergeCells></worksheet>"
        )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(zipfile.ZipInfo(name), xml, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def links(targets):
    items = "".join(
        f'<Relationship Id="rId{n}" Type="{LINKS}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{items}</Relationships>'


def rows_xml(rows):
    return "".join(
        f'<row r="{n}">'
        + "".join(cell_xml(f"{chr(65 + i)}{n}", cell) for i, cell in enumerate(row))
        + "</row>"
        for n, row in enumerate(rows, 1)
    )


def cell_xml(place, cell):
    if cell is None:
        return f'<c r="{place}"/>'
    if isinstance(cell, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(cell)}</t></is></c>'
    if isinstance(cell, datetime):
        days = (cell - datetime(1899, 12, 30)).total_seconds() / 86_400
        return f'<c r="{place}" s="1"><v>{days}</v></c>'
    return f'<c r="{place}"><v>{cell}</v></c>'
