"""Reads one number as any country writes it."""

import re
from typing import NamedTuple

_MISSING = re.compile(
    r"|na|n/a|nan|<na>|null|none|\?|-+|–|—|\.|#(n/a|nv|div/0!|value!|ref!|num!|name\?)",
    re.IGNORECASE,
)
_UNIT = re.compile(r"\s*([%$€£¥₹])\s*")
_SAME_SIGNS = str.maketrans("−–－．，\u00a0\u202f\u2009’'", "---.,     ")
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)"
        rf"(\d*|[1-9]\d{{0,2}}([ {thousands}]\d{{3}})+"  # 1234567 or 1,234,567
        rf"|[1-9]\d?({thousands}\d\d)+{thousands}\d{{3}})"  # 12,34,567, as in India
        rf"([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, thousands in {".": ",", ",": r"\."}.items()
}


class StoredNumber(str):
    """The text of a cell that a workbook holds as a number, so its point is a decimal point."""

    __slots__ = ()


class Numeral(NamedTuple):
    """A cell's value under each decimal mark; None where that mark does not fit."""

    with_point: float | None
    with_comma: float | None
    unit: str = ""


def read_numeral(cell: str) -> Numeral:
    if isinstance(cell, StoredNumber):
        return Numeral(float(cell), float(cell))
    units = _UNIT.findall(cell)
    digits = _UNIT.sub("", cell, count=1).translate(_SAME_SIGNS).strip()
    if digits.startswith("(") and digits.endswith(")"):  # An accountant's minus.
        digits = f"-{digits[1:-1]}"
    if units == ["%"] and "e" not in digits.lower():
        digits, units = f"{digits}e-2", []
    return Numeral(_value(digits, ".", ","), _value(digits, ",", "."), "".join(units))


def is_number(cell: str) -> bool:
    return read_numeral(cell)[:2] != (None, None)


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def _value(digits: str, mark: str, thousands: str) -> float | None:
    if not _SPELLINGS[mark].fullmatch(digits):
        return None
    return float(digits.replace(" ", "").replace(thousands, "").replace(mark, "."))
