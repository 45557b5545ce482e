"""Numbers as people write them: 1.234,5 or $1,234.50 or (12) or 7 %."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import pandas as pd

from smoothers.data.reading.batches import in_batches, per_distinct

OTHER_MARK = {".": ",", ",": "."}
NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} ']\d{{2,3}})*[{other} ']\d{{3}})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in OTHER_MARK.items()
}
TO_PYTHON = {mark: str.maketrans(mark, ".", other + " '") for mark, other in OTHER_MARK.items()}
LOOKALIKES = str.maketrans("−–‐‑’", "----'")
SIGN = re.compile(r" ?((?:US|[ACR])?\$|[%‰€£¥₹₩₽₺₪¢]|\b(?:USD|EUR|GBP|CHF)\b) ?")
# Statistical offices flag values as provisional, estimated and so on: "12.3 p", "12.3 [r]".
FLAG = re.compile(r"(?<=\d)( [bcdefinprsuz]{1,3}| ?\[\w{1,4}\]| ?\*+)$")
UNIT = re.compile(r"(?<=\d) ?((?:°|[^\W\d])(?:[^\W\d]|[/°]){0,7}[23]?|°)$")


def parse(cell: str, mark: str, unit: str = "") -> float | None:
    """The number in a cell whose decimal mark is `mark`, if there is one."""
    found = NUMBER[mark].fullmatch(cell) or NUMBER[mark].fullmatch(_bare(cell, unit))
    return float(found[0].translate(TO_PYTHON[mark])) if found else None


def is_number(cell: str, unit: str = "") -> bool:
    return any(parse(cell, mark, unit) is not None for mark in OTHER_MARK)


def to_numbers(cells: pd.Series, mark: str, unit: str = "") -> pd.Series:
    def convert(batch: pd.Series) -> pd.Series:
        if mark == ",":
            return per_distinct(lambda cell: parse(cell, mark, unit), batch, "float64")
        plain = pd.to_numeric(batch, errors="coerce").astype(float)
        rest = batch[plain.isna()]
        return plain.fillna(per_distinct(lambda cell: parse(cell, mark, unit), rest, "float64"))

    return in_batches(convert, cells)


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
    cell = FLAG.sub("", SIGN.sub("", _normal(cell).removesuffix(unit))).strip().removeprefix("'")
    # Accountants write −12 as (12) or 12-.
    return re.sub(r"^\((.+)\)$|^(.+)-$|^- (.+)", r"-\1\2\3", cell)
