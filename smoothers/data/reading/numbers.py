"""Numbers as people write them: 1.234,5 or $1,234.50 or (12) or 7 %."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from smoothers.data.reading.batches import in_batches

OTHER_MARK = {".": ",", ",": "."}
NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} ']\d{{2,3}})*[{other} ']\d{{3}})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in OTHER_MARK.items()
}
TO_PYTHON = {mark: str.maketrans(mark, ".", other + " '") for mark, other in OTHER_MARK.items()}
SHAPE = bytes.maketrans(b"23456789", b"11111111")
NOT_DIGITS = {
    mark: bytes(range(1, 256)).translate(None, b"0123456789-eE" + mark.encode())
    for mark in OTHER_MARK
}
LOOKALIKES = str.maketrans("−–‐‑’", "----'")
SIGN = re.compile(r" ?((?:US|[ACR])?\$|[%‰€£¥₹₩₽₺₪¢]|\b(?:USD|EUR|GBP|CHF)\b) ?")
# Statistical offices flag values as provisional, estimated and so on: "12.3 p", "12.3 [r]".
FLAG = re.compile(
    r"(?<=\d)( [bcdefinprsuz]{1,3}| ?\[\w{1,4}\]| ?\([A-Za-z]{1,4}\.?\)| ?[*#]+"
    r"| (?i:provisional|preliminary|estimated?|revised))$"
)
MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}
UNIT = re.compile(r"(?<=\d) ?((?:°|[^\W\d])(?:[^\W\d]|[/°]){0,7}[23]?|°)$")


def parse(cell: str, mark: str, unit: str = "") -> float | None:
    """The number in a cell whose decimal mark is `mark`, if there is one."""
    if cell[:1].isalpha() and not SIGN.match(cell):  # Such as a name, which need not be tidied.
        return None
    found = NUMBER[mark].fullmatch(cell) or NUMBER[mark].fullmatch(_bare(cell, unit))
    return float(found[0].translate(TO_PYTHON[mark])) if found else None


def is_number(cell: str, unit: str = "") -> bool:
    return any(parse(cell, mark, unit) is not None for mark in OTHER_MARK)


def to_numbers(cells: pd.Series, mark: str, unit: str = "") -> pd.Series:
    return in_batches(partial(_by_shape, mark=mark, unit=unit), cells)


def _by_shape(cells: pd.Series, mark: str, unit: str) -> pd.Series:
    """Cells come in a few shapes, such as $1,111.11. Where just keeping the digits reads a shape
    as `parse` does, all its cells are read that way at once."""
    text = "\0".join(cells.to_numpy(object, na_value="")).encode()
    codes, shapes = pd.factorize(np.array(text.translate(SHAPE).split(b"\0"), object))
    unit_shape = unit.encode().translate(SHAPE).decode()
    careful = np.array([parse(shape.decode(), mark, unit_shape) for shape in shapes], float)
    bare = (_digits(shape, mark).decode() for shape in shapes)
    quick = np.array([digits if NUMBER["."].fullmatch(digits) else "nan" for digits in bare], float)
    is_quick, is_odd = (careful == quick)[codes], (~np.isnan(careful) & (careful != quick))[codes]
    values = np.full(len(cells), np.nan)
    if len(cells):
        values[is_quick] = np.array(_digits(text, mark).split(b"\0"), object)[is_quick]
        values[is_odd] = np.array([parse(cell, mark, unit) for cell in cells[is_odd]], float)
    return pd.Series(values, cells.index)


def _digits(text: bytes, mark: str) -> bytes:
    return text.translate(None, NOT_DIGITS[mark]).replace(b",", b".")


def with_multiples(cell: str, mark: str) -> float | None:
    """The number in a cell such as 51.5K."""
    times = MULTIPLES.get(cell[-1:], 1)
    number = parse(cell[:-1] if times > 1 else cell, mark)
    return number and float(f"{number * times:.15g}")


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of cells that read only one way, such as 1,5 or 0.123 but not 1,234."""
    votes: Counter[str] = Counter()
    for cell in cells:
        unit = common_unit([cell])
        marks = [mark for mark in OTHER_MARK if parse(cell, mark, unit) is not None]
        if len(marks) == 1:
            votes.update(marks)
    return votes.most_common(1)[0][0] if votes else None


def common_unit(cells: list[str]) -> str:
    """The unit beside most numbers. Mixed units, as in 5 kg and 300 g, cannot just be dropped."""
    units = [found[1] for cell in cells if (found := UNIT.search(_normal(cell)))]
    return units[0] if len(set(units)) == 1 and len(units) > len(cells) / 2 else ""


def decorations(cells: list[str], unit: str) -> list[str]:
    """The signs, flags and unit that `parse` drops from these cells."""
    numbers = [_normal(cell) for cell in cells if is_number(cell, unit)]
    found = {text.strip() for cell in numbers for text in SIGN.findall(cell) + FLAG.findall(cell)}
    return sorted((found | {unit}) - {""})


def _normal(cell: str) -> str:
    cell = re.sub("[⁰¹²³⁴-⁹]+$", "", cell)  # a footnote's number must not become a digit
    return unicodedata.normalize("NFKC", cell).translate(LOOKALIKES).strip()


def _bare(cell: str, unit: str) -> str:
    if re.fullmatch(r"\s*([$€£]\s*-|-\s*[$€£])\s*", cell):
        return "0"  # in the accounting format
    cell = FLAG.sub("", SIGN.sub("", _normal(cell).removesuffix(unit))).strip()
    # Spreadsheets are told to keep a number as text by '12 or ="12". Fortran writes 1.2D+01.
    cell = re.sub(r"""^'|^="(.*)"$""", r"\1", re.sub(r"D(?=[-+]\d+$)", "e", cell))
    # Accountants write −12 as (12) or 12-.
    return re.sub(r"^\((.+)\)$|^(.+)-$|^- (.+)", r"-\1\2\3", cell)
